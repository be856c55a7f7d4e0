"""Finds a shortest solution, and brings in stronger means as the question proves harder."""

from collections.abc import Callable
from contextlib import suppress
from enum import IntEnum
from functools import partial

from alloy_kernel.instances.confirm import prepare
from alloy_kernel.logic.switches import SWITCHES
from alloy_kernel.sat.encoding import Encoding
from alloy_kernel.sat.solving.solver import SatAnswer
from alloy_kernel.sat.solving.watch import Exhausted, OutOfEffort, TooLarge
from alloy_kernel.search.decode import Solution

_SHARE_TO_GUESS_IN = 16  # a length that may not be needed is translated only in this part of memory


class _Stage(IntEnum):
    """Each lasts for the conflicts in `SWITCHES.stage_conflicts`, and the last has no end."""

    PLAIN = 0  # most questions are settled in less time than breaking their symmetry would take
    SHORT = 1  # symmetry is broken by short comparisons, which hide few instances from the solver
    RACED = 2  # a rival solver joins, with another order of comparison
    THOROUGH = 3  # long comparisons, and joint swaps
    HEAVY = 4  # MiniSat gives way to CaDiCaL


def lengths(encoding: Encoding) -> range:
    least, greatest = encoding.problem.scopes.steps or (1, 1)
    return range(least, greatest + 1)


def find_shortest(
    encoding: Encoding, effort: int | None, on_length: Callable[[int], None] = lambda _: None
) -> Solution | None:
    """Lengths are tried in one solver: what it learns at one speeds up the next.

    Unrolling a lasso's loop by one state gives a longer lasso for the same trace. So finding none
    of some length clears all the shorter ones, and lengths may be skipped.

    With an `effort`, in conflicts for each length, there is no race, so the outcome never varies.
    """
    search = _Lengths(encoding, effort, on_length)
    cleared = lengths(encoding).start - 1
    while (length := search.length_after(cleared)) is not None:
        if found := search.solution(length, is_ascending=True):
            while found.length > cleared + 1 and (shorter := search.solution(found.length - 1)):
                found = shorter
            return found
        cleared = length
    return None


def find_of_length(encoding: Encoding, length: int) -> Solution | None:
    """For a question that most likely has no solution."""
    search = _Lengths(encoding, None, lambda _: None)
    search.expects_one = False
    return search.solution(length)


class _Lengths:
    def __init__(
        self, encoding: Encoding, effort: int | None, on_length: Callable[[int], None]
    ) -> None:
        self._encoding, self._effort, self._on_length = encoding, effort, on_length
        self._stage = _Stage.PLAIN
        command = encoding.problem.command
        self.expects_one = command.kind == "run" if command.expect is None else command.expect > 0

    def length_after(self, length: int) -> int | None:
        """The next to try. A large formula skips none, since a longer one might not fit."""
        allowed = lengths(self._encoding)
        if length + 1 not in allowed:
            return None
        is_small = self._has_room(length, length + SWITCHES.length_stride)
        may_skip = (
            is_small
            and not self._effort
            and length >= max(SWITCHES.lengths_unskipped, allowed.start)
        )
        stride = (SWITCHES.length_stride + 1) // 2 if self.expects_one else SWITCHES.length_stride
        return length + 1 + may_skip * ((allowed[-1] - length - 1) % stride)

    def _has_room(self, length: int, longer: int) -> bool:
        circuit = self._encoding.circuit
        return circuit.weigh() * longer * _SHARE_TO_GUESS_IN <= circuit.most_megabytes * length

    def solution(self, length: int, is_ascending: bool = False) -> Solution | None:
        self._on_length(length)
        while (answer := self._ask(length, is_ascending)).outcome is None:
            if self._effort and self._stage is _Stage.THOROUGH:
                raise OutOfEffort
            self._stage = _Stage.THOROUGH if self._effort else _Stage(self._stage + 1)
        return Solution(length, frozenset(answer.literals)) if answer.outcome else None

    def _ask(self, length: int, is_ascending: bool) -> SatAnswer:
        encoding, stage, effort = self._encoding, self._stage, self._effort
        conflicts = effort if effort and stage else (*SWITCHES.stage_conflicts, None)[stage]
        if conflicts == 0:
            return SatAnswer(None, [])
        goal = encoding.goal(length)
        assumed = [goal]
        # Where a static instance is expected, its many renamings make one easier to hit.
        is_puzzle = self.expects_one and not encoding.problem.scopes.steps
        if stage >= (_Stage.THOROUGH if is_puzzle else _Stage.SHORT):
            assumed.append(encoding.lasting_canonical(length, is_thorough=stage >= _Stage.THOROUGH))
        if effort:
            return encoding.solve(assumed, conflicts)
        if stage is _Stage.HEAVY:
            encoding.solver.bring_in_heavy()

        def rival() -> list[int]:
            return [goal, encoding.mirrored_canonical(length)]

        return encoding.solve(
            assumed,
            conflicts,
            rival=rival if stage >= _Stage.RACED else None,
            meanwhile=partial(self._prepare, length) if is_ascending else None,
        )

    def _prepare(self, length: int) -> None:
        """While the solver works, gets ready for the answer that is likelier."""
        problem = self._encoding.problem
        if self.expects_one:
            prepare(problem.module, problem.command)
        elif (following := self.length_after(length)) and self._has_room(length, following):
            with suppress(Exhausted, TooLarge):  # it comes again if this length is ever needed
                self._encoding.goal(following)
