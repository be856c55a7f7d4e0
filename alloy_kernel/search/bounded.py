"""The strategy for a command as it is written: search its scope for a shortest instance."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from alloy_kernel.instances.confirm import answers, confirm
from alloy_kernel.instances.trace import Scopes, Trace, Unrolling
from alloy_kernel.logic.lower import lower
from alloy_kernel.logic.problem import Problem
from alloy_kernel.logic.scopes import stages
from alloy_kernel.logic.switches import SWITCHES
from alloy_kernel.sat.circuit import WEIGHED_AT_ONCE
from alloy_kernel.sat.encoding import Encoding
from alloy_kernel.sat.recursive_calls import TooDeep
from alloy_kernel.sat.solving.watch import OutOfEffort, TooLarge, Watch, timing
from alloy_kernel.search.answer import Answer, Outcome
from alloy_kernel.search.cost import Cost
from alloy_kernel.search.decode import Solution, contents, decode, recall
from alloy_kernel.search.options import Effort, Options, Undecided
from alloy_kernel.search.shortest import find_shortest
from alloy_kernel.search.tour import Tour
from alloy_kernel.search.widths import Found, NoRoom, search_wider
from alloy_kernel.search.working import working
from alloy_kernel.semantics.typed import Command, Module

_SMALL = Effort(conflicts=100, work=8_000)
_PHASES = ("lowering", "translating", "solving", "searching", "confirming")


class Settled(NamedTuple):
    """The answer for traces of any length."""

    outcome: Outcome
    reason: str | None = None
    found: tuple[Encoding, Solution] | None = None
    bitwidth: int = 0  # that a proof used
    longest_dead_end: int | None = 0  # as in `Answer`


# Answers a command with `1.. steps`. The int limits conflicts, and the function hears of progress.
Settle = Callable[[Problem, Watch, int | None, Callable[[int], None]], Settled]


def search(
    module: Module, command: Command, options: Options, settle: Settle, like: Scopes | None
) -> Answer:
    """With `like`, the strings and the widest integers are those of another command's scopes."""
    return Search(module, options, settle, like, command.scope.unbounded_steps).answer(command)


class Search:
    _encoding: Encoding  # the last that counts: of the solution, or of the widest search

    def __init__(
        self, module: Module, options: Options, settle: Settle, like: Scopes | None, is_proof: bool
    ) -> None:
        self._module, self._options, self._settle, self._like = module, options, settle, like
        if like:  # each search finds out for itself how deep its calls go
            self._like = replace(like, unrolling=None)
        self._watch = options.started_watch(lambda: self._length, is_proof)
        self._length: int | None = None  # of the traces being tried
        self._reason: str | None = None
        self._is_exhaustive = True
        self._unrolling: Unrolling | None = None
        self._longest_dead_end: int | None = 0

    def answer(self, command: Command) -> Answer:
        trace = tour = None
        try:
            with timing(self._watch.phases, "total"), working(command, self._watch):
                if solution := self._solve_stages(command):
                    trace = self._confirmed(solution, command)
                    self._reason = None
                    tour = Tour(self._encoding, solution)
        except Undecided as error:
            self._is_exhaustive, self._reason = False, str(error)
        self._watch.mute()
        return Answer(
            command,
            self._options,
            self._encoding.problem,
            "sat" if trace else "unsat" if self._is_exhaustive else "undecided",
            self._reason,
            self._watch.seconds,
            trace,
            instances=tour,
            work=self._watch.work + len(self._encoding.circuit.gates) % WEIGHED_AT_ONCE,
            longest_dead_end=self._longest_dead_end,
            cost=self._cost(),
        )

    def _cost(self) -> Cost:
        """Translating is woven through the search, so it is the time that no other phase took."""
        phases = dict(self._watch.phases)
        phases["translating"] = max(0.0, phases.pop("total") - sum(phases.values()))
        seconds = {phase: phases[phase] for phase in _PHASES if phase in phases}
        is_told = self._is_exhaustive and "searching" not in phases
        return Cost.of(self._encoding, seconds, self._watch.conflicts if is_told else None)

    def _confirmed(self, solution: Solution, command: Command) -> Trace:
        with timing(self._watch.phases, "confirming"):
            trace = decode(self._encoding, solution)
            confirm(trace, command, self._watch.check)
        return trace

    def _solve_stages(self, command: Command) -> Solution | None:
        """Tries each size of a scope range such as `2..5 A`.

        A check stops at its first counterexample, and a run gives its last instance.
        """
        last = solution = None
        for stage in stages(command):
            solution = self._solve(stage)
            if (solution is None) == (stage.kind == "run"):
                break
            last = self._encoding, solution
        if solution is None and last is not None:
            self._encoding, solution = last
        return solution

    def _solve(self, command: Command) -> Solution | None:
        self._encoding = self._encoded(command, 0)
        if command.scope.unbounded_steps:
            settled = self._solve_unbounded(command)
            return settled.found[1] if settled.found else None
        if solution := self._solve_small(command):
            return solution
        # Deeper calls are no reason for wider integers, which would need deeper calls again.
        problem = self._lowered(command, 0, None) if self._unrolling else self._encoding.problem
        self._encoding, solution = self._deep_enough(self._encoding, None)
        if solution is None and problem.may_widen:
            self._encoding, solution = self._solve_wider(problem) or (self._encoding, None)
        return solution

    def _attempt(self, command: Command, width: int, conflicts: int | None) -> Found:
        return self._deep_enough(self._encoded(command, width), conflicts)

    def _deep_enough(self, encoding: Encoding, conflicts: int | None) -> Found:
        """Unrolls recursion further for as long as the answer hangs on deeper calls."""
        command, width = encoding.problem.command, encoding.problem.scopes.bitwidth
        if encoding.problem.recurs_freely and SWITCHES.shallow_depth and not self._unrolling:
            problem = self._lowered(command, width, Unrolling(SWITCHES.shallow_depth))
            shallow = Encoding(problem, self._watch, pins=True)
            with suppress(TooDeep):
                if (solution := self._shortest(shallow, conflicts)) is None:
                    return shallow, None
                return encoding, recall(encoding, contents(shallow, solution))  # for Next
            self._watch.stop()
        while True:
            try:
                return encoding, self._shortest(encoding, conflicts)
            except TooDeep as error:
                # The evaluator follows calls to their end, and sees which have none.
                guess = Solution(self._length or 1, frozenset(error.inputs))
                if answers(decode(encoding, guess), command, self._watch.check):
                    return encoding, guess
                if (deeper := error.remedy(self._unrolling)) is None:
                    raise OutOfEffort if conflicts else error from None
                self._unrolling = deeper
                encoding = self._encoded(command, width)

    def _solve_small(self, command: Command) -> Solution | None:
        """A glance at a run with few atoms. Not for a trace, which might then not be shortest."""
        problem = self._encoding.problem
        if (
            problem.surplus
            and command.kind == "run"
            and not (problem.scopes.steps or self._options.effort)
        ):
            small = Encoding(problem, self._watch, pins=True, is_small=True)
            with suppress(OutOfEffort, TooLarge, TooDeep), self._watch.limited(_SMALL.work):
                if solution := self._shortest(small, _SMALL.conflicts):
                    self._encoding = small
                    return solution
            self._watch.stop()
        return None

    def _encoded(self, command: Command, least_width: int) -> Encoding:
        self._watch.stop()  # an earlier encoding gives its processes back
        return Encoding(
            self._lowered(command, least_width, self._unrolling), self._watch, pins=True
        )

    def _lowered(self, command: Command, least_width: int, unrolling: Unrolling | None) -> Problem:
        with timing(self._watch.phases, "lowering"):
            ints, like = self._options.ints, self._like
            return lower(self._module, command, ints, least_width, like, unrolling=unrolling)

    def _shortest(self, encoding: Encoding, conflicts: int | None) -> Solution | None:
        def trying(length: int) -> None:
            self._length = length if encoding.problem.scopes.steps else None

        try:
            return find_shortest(encoding, conflicts or self._options.conflicts, trying)
        finally:
            encoding.translator.forget()  # frees most of the memory

    def _solve_wider(self, problem: Problem) -> Found | None:
        command = problem.command
        attempt = partial(self._attempt, command)
        if self._like:
            width = self._like.bitwidth
            return attempt(width, None) if width > problem.scopes.bitwidth else None
        try:
            return search_wider(problem, attempt, self._watch)
        except NoRoom as limit:
            if command.kind == "check" or command.expect == 0:
                raise
            self._reason = self._reason or str(limit)  # "no instance" is a failure, and no pass
            return None

    def _solve_unbounded(self, command: Command) -> Settled:
        def cleared(length: int) -> None:
            self._length = length

        self._length, problem = None, self._encoding.problem
        phases, self._watch.phases = self._watch.phases, {}  # its solving is part of its search
        try:
            with timing(phases, "searching"):
                settled = self._settle(problem, self._watch, self._options.conflicts, cleared)
        finally:
            self._watch.phases = phases
        known, longest = self._longest_dead_end, settled.longest_dead_end
        self._longest_dead_end = None if known is None or longest is None else max(known, longest)
        if self._is_exhaustive:
            self._is_exhaustive, self._reason = settled.outcome != "undecided", settled.reason
        if settled.found:
            self._encoding = settled.found[0]
        elif settled.bitwidth > problem.scopes.bitwidth:
            self._encoding = self._encoded(command, settled.bitwidth)
        return settled
