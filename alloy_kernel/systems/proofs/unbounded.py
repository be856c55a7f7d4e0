"""Decides a command with `1.. steps`. Three engines take turns, and the first to know answers.

Longer and longer bounded searches find most counterexamples. Listing the states settles a small
system, however deep it is. IC3 proves the rest.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from math import inf

from alloy_kernel.logic.problem import Problem
from alloy_kernel.logic.room import needed_room
from alloy_kernel.logic.scopes import MOST_STEPS
from alloy_kernel.logic.switches import SWITCHES
from alloy_kernel.sat.encoding import Encoding
from alloy_kernel.sat.recursive_calls import CutShort, TooDeep, deepened
from alloy_kernel.sat.solving.watch import Exhausted, OutOfEffort, OutOfTime, TooLarge, Watch
from alloy_kernel.search.bounded import Settled
from alloy_kernel.search.decode import Solution
from alloy_kernel.semantics.typecheck.wording import counted
from alloy_kernel.systems.proofs.engine import Engine, GaveUp
from alloy_kernel.systems.proofs.listed_states import list_states
from alloy_kernel.systems.proofs.symbolic import prove

_FIRST_CONFLICTS = 500
_EFFORT_TO_SHORTEN = 200_000_000  # conflicts times gates, for each length
_MOST_CONFLICTS_TO_SHORTEN = 50_000
_HEAD_START = 30  # for the bounded search
_SHARE_OF_PROOF = 3  # IC3 gets so many times the effort of each other engine


def settle(
    problem: Problem, watch: Watch, effort: int | None, on_cleared: Callable[[int], None]
) -> Settled:
    """`effort` is in conflicts. `on_cleared` hears of each length up to which there is no trace."""
    deepening = _Deepening(problem, watch, on_cleared)
    try:
        answer = _take_turns(deepening, watch, effort / 10 if effort else inf)
        if isinstance(answer, Settled):
            return deepening.shortened(answer, effort) if answer.found else answer
        why = answer.reason
    except Exhausted as error:
        why = str(error)
    so_far = f"No {problem.command.sought} of up to {counted(deepening.cleared, 'step')} was found"
    may_differ = problem.may_widen and needed_room(problem).width > problem.scopes.bitwidth
    so_far += f" with `{problem.scopes.bitwidth} Int`." if may_differ else "."
    return Settled("undecided", f"{so_far if deepening.cleared else ''} {why}".strip())


def _take_turns(deepening: _Deepening, watch: Watch, most_cost: float) -> Settled | GaveUp:
    """The engine that has had least goes next, so the outcome is the same on any machine."""
    problem, reasons = deepening.problem, []
    shares: dict[Engine, int] = {}
    spent: dict[Engine, float] = {}
    is_proving = SWITCHES.proves or SWITCHES.lists_tableau
    with ExitStack() as stack:
        for is_on, engine, share, start in (
            (SWITCHES.searches_bounded, deepening.search(), 1, -_HEAD_START),
            (SWITCHES.lists_states, list_states(problem, watch), 1, 0),
            (is_proving, _deep_enough(prove, problem, watch), _SHARE_OF_PROOF, 0),
        ):
            if is_on:
                shares[engine], spent[engine] = share, start
                stack.enter_context(closing(engine))
        while spent:
            engine = min(spent, key=spent.__getitem__)
            if spent[engine] > most_cost:
                raise OutOfEffort
            try:
                spent[engine] += next(engine) / shares[engine]
                continue
            except StopIteration as end:
                answer: Settled | GaveUp = end.value
            except (OutOfTime, OutOfEffort):
                raise
            except (Exhausted, TooLarge) as limit:
                if isinstance(limit, TooLarge) and not deepening.cleared:
                    raise
                answer = GaveUp(str(limit))
            finally:
                watch.stop()  # the engines share the solver processes
            if isinstance(answer, Settled) or answer.is_final:
                return answer
            reasons.append(answer.reason)
            del spent[engine]
    return GaveUp(" ".join(dict.fromkeys(filter(None, reasons))))


def _deep_enough(
    engine: Callable[[Problem, Watch], Engine], problem: Problem, watch: Watch
) -> Engine:
    """Starts the engine again with deeper calls, for as long as it needs those."""
    while True:
        try:
            return (yield from engine(problem, watch))
        except CutShort as error:
            problem = deepened(problem, error)


class _Deepening:
    """The bounded search. A lasso can be unrolled, so a length with none clears all below it."""

    def __init__(self, problem: Problem, watch: Watch, on_cleared: Callable[[int], None]) -> None:
        assert problem.scopes.steps
        self.problem, self._watch, self._on_cleared = problem, watch, on_cleared
        self._encoding = Encoding(problem, watch, pins=True)
        self._least, self._usual = problem.scopes.steps
        self.cleared = 0

    def search(self) -> Engine:
        circuit, conflicts = self._encoding.circuit, _FIRST_CONFLICTS
        while self.cleared < MOST_STEPS:
            length = self._next_length()
            gates, before = len(circuit.gates), self._watch.conflicts
            try:
                outcome, solution = _ask(self._encoding, length, conflicts)
            except TooDeep as error:
                deeper = deepened(self._encoding.problem, error)
                self._encoding = Encoding(deeper, self._watch, pins=True)
                circuit = self._encoding.circuit
                continue
            if outcome:
                return Settled("sat", found=(self._encoding, solution))
            if outcome is None:
                conflicts *= 2
            else:
                self.cleared = length
                self._on_cleared(length)
            size = len(circuit.gates)
            solving = (self._watch.conflicts - before) * (1 + size / 3_000) / 50
            yield 1 + (size - gates) / 100 + solving
        return GaveUp()

    def _next_length(self) -> int:
        if self.cleared < self._least + 2:
            return max(self._least, self.cleared + 1)
        longer = min(2 * self.cleared, MOST_STEPS)
        return min(longer, self._usual) if self.cleared < self._usual else longer

    def shortened(self, answer: Settled, effort: int | None) -> Settled:
        """Halves the gap to the lengths that are cleared, until none is left."""
        assert answer.found
        encoding, solution = answer.found
        found, own = encoding.problem.scopes, self._encoding.problem.scopes
        is_same = (found.bitwidth, found.unrolling) == (own.bitwidth, own.unrolling)
        asked = self._encoding if is_same else encoding
        cleared = max(self._least - 1, self.cleared if is_same else 0)
        with suppress(OutOfEffort, TooLarge, TooDeep):
            while cleared + 1 < solution.length:
                length = (cleared + solution.length + 1) // 2
                conflicts = _EFFORT_TO_SHORTEN // len(asked.circuit.gates) + _FIRST_CONFLICTS
                conflicts = min(conflicts, effort or _MOST_CONFLICTS_TO_SHORTEN)
                outcome, shorter = _ask(asked, length, conflicts)
                if outcome:
                    encoding, solution = asked, shorter
                else:  # one that is too hard most likely has none
                    cleared = length
        encoding.problem = encoding.problem.with_room_for(solution.length)
        return answer._replace(found=(encoding, solution))


def _ask(encoding: Encoding, length: int, conflicts: int) -> tuple[bool | None, Solution]:
    goal = encoding.goal(length)
    answer = encoding.solve(
        [goal, encoding.lasting_canonical(length, is_thorough=False)], conflicts
    )
    return answer.outcome, Solution(length, frozenset(answer.literals))
