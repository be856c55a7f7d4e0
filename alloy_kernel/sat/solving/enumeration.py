"""All-solutions SAT: asks a solver process for every solution, for many inputs at a time."""

from collections.abc import Sequence
from queue import SimpleQueue
from typing import NamedTuple

from alloy_kernel.sat.circuit import Circuit
from alloy_kernel.sat.solving import process as pool
from alloy_kernel.sat.solving.clauses import Clause, Encoder
from alloy_kernel.sat.solving.watch import Exhausted, Watch

# An assignment to a list of literals, given as the indices of the true ones.
Valuation = tuple[int, ...]

_NO_CIRCUIT = -1


class Question(NamedTuple):
    """With the `pinned` inputs given, which values can the `shown` ones have?"""

    circuit: Circuit
    required: Sequence[int]
    pinned: Sequence[int]
    shown: Sequence[int]


class Enumeration:
    """Holds a solver process until the watch stops."""

    def __init__(self, watch: Watch) -> None:
        self._watch = watch
        self._process = pool.borrow(_NO_CIRCUIT)
        self._process.inbox = SimpleQueue()
        self._process.share(watch.memory)
        self._told: dict[int, Question] = {}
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
        """Like `solutions`, but may answer only the first few inputs, if the reply grows large."""
        key = id(question)
        if key not in self._told:
            self._told[key] = question
            self._process.send("pose", key, *_encoded(question))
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
    encoder = Encoder(clauses.append)
    encoder.extend(question.circuit.gates)
    # Both signs, so that the solver's literal equals the circuit's and does not just imply it.
    shown = [(encoder[literal], encoder[-literal])[0] for literal in question.shown]
    encoder.finish()
    encoder.require(question.required)
    pinned = [encoder.get(literal, 0) for literal in question.pinned]
    return clauses, encoder.variables, pinned, shown
