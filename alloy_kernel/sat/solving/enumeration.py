"""All-solutions SAT for many inputs at a time: by simulation if that pays, or by the solver."""

from collections.abc import Sequence
from functools import cached_property, partial
from itertools import takewhile
from operator import is_not
from queue import SimpleQueue
from typing import cast

from alloy_kernel.logic.switches import SWITCHES
from alloy_kernel.sat.solving import process as pool
from alloy_kernel.sat.solving.clauses import Clause, Encoder
from alloy_kernel.sat.solving.lane_search import LaneSearch
from alloy_kernel.sat.solving.lanes import Valuation
from alloy_kernel.sat.solving.question import Question
from alloy_kernel.sat.solving.watch import Exhausted, Watch

_NO_CIRCUIT = -1
_SOLVED_AT_ONCE = 256  # inputs, whose answers a time limit would lose
_CLAUSES_BETWEEN_CHECKS = 4096
_USUAL_ROUNDS = 4
_ROUNDS_TO_PROBE = 25  # what the solver may spend on a question with no input
_ROUNDS_AFTER_PROBE = 100


class _Simulation:
    """Decides when to simulate. It counts work and never time, so that every run is the same."""

    def __init__(self, question: Question) -> None:
        self._question = question
        self._calls_per_input = 1.0  # that the last batch would have taken the solver
        self._failures = 0  # in a row
        self._pause = 0.0  # in calls of the solver

    @cached_property
    def _search(self) -> LaneSearch:
        return LaneSearch(self._question)

    def may_pay(self, inputs: int) -> bool:
        usual = _USUAL_ROUNDS * SWITCHES.calls_per_round
        return inputs * self._calls_per_input >= usual and self._pause <= 0

    def attempt(self, inputs: Sequence[Valuation], most: int) -> list[list[Valuation] | None]:
        calls = len(inputs) * self._calls_per_input
        answers = self._search.solutions(inputs[: self._search.most_lanes], most, calls)
        self._failures = self._failures + 1 if _is_mostly_open(answers) else 0
        self._pause = calls * (4**self._failures - 1)
        return answers

    def note(self, answers: list[list[Valuation]]) -> None:
        calls = len(answers) + sum(map(len, answers))
        self._calls_per_input = calls / len(answers)
        self._pause -= calls


def _is_mostly_open(answers: list[list[Valuation] | None]) -> bool:
    return 2 * answers.count(None) > len(answers)


class Enumeration:
    """Holds a solver process until the watch stops."""

    def __init__(self, watch: Watch) -> None:
        self._watch = watch
        self._process = pool.borrow(_NO_CIRCUIT)
        self._process.inbox = SimpleQueue()
        self._process.share(watch.memory)
        self._told: dict[int, Question] = {}
        self._simulations: dict[int, _Simulation] = {}
        watch.on_stop.append(self._release)

    def solutions(
        self, question: Question, inputs: Sequence[Valuation], most: int
    ) -> list[list[Valuation]]:
        """Up to `most` solutions for each input."""
        answers: list[list[Valuation]] = []
        while len(answers) < len(inputs):
            answers += self.first_solutions(question, inputs[len(answers) :], most)
        return answers

    def first_solutions(
        self, question: Question, inputs: Sequence[Valuation], most: int
    ) -> list[list[Valuation]]:
        """Like `solutions`, but may answer only the first few inputs. There must be one."""
        if id(question) not in self._simulations:
            self._simulations[id(question)] = _Simulation(question)
        simulation = self._simulations[id(question)]
        if simulation.may_pay(len(inputs)):
            answers = self._completed(question, inputs, most, simulation.attempt(inputs, most))
        else:
            answers = self._solved(question, inputs[:_SOLVED_AT_ONCE], most)
        simulation.note(answers)
        return answers

    def _completed(
        self,
        question: Question,
        inputs: Sequence[Valuation],
        most: int,
        answers: list[list[Valuation] | None],
    ) -> list[list[Valuation]]:
        """The solver fills in those that are open, as far as one reply goes."""
        if left := [at for at, answer in enumerate(answers) if answer is None]:
            left = left[:_SOLVED_AT_ONCE] if _is_mostly_open(answers) else left
            solved = self._solved(question, [inputs[at] for at in left], most)
            for at, answer in zip(left, solved, strict=False):
                answers[at] = answer
        return cast(list[list[Valuation]], list(takewhile(partial(is_not, None), answers)))

    def all_solutions(self, question: Question, most: int) -> list[Valuation]:
        """Up to `most`, of a question with no input. The solver shows whether there are many."""
        few = min(most, 1 + int(_ROUNDS_TO_PROBE * SWITCHES.calls_per_round))
        [found] = self._solved(question, [()], few)
        if len(found) < few or few == most:
            return found
        credit = _ROUNDS_AFTER_PROBE * SWITCHES.calls_per_round
        [simulated] = LaneSearch(question).solutions([()], most, credit)
        return simulated or self._solved(question, [()], most)[0]

    def _solved(
        self, question: Question, inputs: Sequence[Valuation], most: int
    ) -> list[list[Valuation]]:
        key = id(question)
        if key not in self._told:
            encoded = _encoded(question)
            self._told[key] = question
            self._process.send("pose", key, *encoded)
        request = self._process, ("enumerate", key, list(inputs), most)
        reply = pool.first_reply([request], "solutions", self._watch)
        if reply is None:
            raise Exhausted("The solver process was killed, or ran out of memory.")
        answers: list[list[Valuation]] = reply[0]
        return answers

    def _release(self) -> None:
        for key in self._told:
            self._process.send("drop", key)
        pool.give_back(self._process)


def _encoded(question: Question) -> tuple[list[Clause], int, list[int], list[int]]:
    clauses: list[Clause] = []
    check = question.circuit.watch.check

    def add(clause: Clause) -> None:
        clauses.append(clause)
        if not len(clauses) % _CLAUSES_BETWEEN_CHECKS:
            check()

    encoder = Encoder(add)
    encoder.extend(question.circuit.gates)
    # Both signs, so that the solver's literal equals the circuit's and does not just imply it.
    shown = [(encoder[literal], encoder[-literal])[0] for literal in question.shown]
    encoder.finish()
    encoder.require(question.required)
    pinned = [encoder.get(literal, 0) for literal in question.pinned]
    return clauses, encoder.variables, pinned, shown
