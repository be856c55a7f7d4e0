"""One command: its verdict, and then its instances, one shape at a time."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count, islice
from time import monotonic
from typing import TYPE_CHECKING, NamedTuple

from alloy_kernel.instances.confirm import confirm
from alloy_kernel.instances.trace import Scopes, Trace
from alloy_kernel.logic.lower import lower
from alloy_kernel.logic.problem import Problem
from alloy_kernel.logic.scopes import stages
from alloy_kernel.sat.circuit import WEIGHED_AT_ONCE
from alloy_kernel.sat.encoding import Encoding
from alloy_kernel.search.decode import Contents, Solution, contents, decode, recall
from alloy_kernel.search.options import Move, Options, Outcome, Progress, Undecided
from alloy_kernel.search.shortest import find_shortest
from alloy_kernel.search.widths import Found, NoRoom, search_wider
from alloy_kernel.search.working import working
from alloy_kernel.semantics.typed import Command, Module

if TYPE_CHECKING:
    from alloy_kernel.search.tour import Tour


class Verdict(NamedTuple):
    """What a search found, as plain data that another process can go on from."""

    outcome: Outcome
    reason: str | None
    seconds: float
    stage: int  # of the scope's ranges
    bitwidth: int
    found: Contents | None
    longest_dead_end: int


class Search:
    """Solves on construction, unless the verdict is `known`.

    With `like`, the strings and the widest integers are those of another command's scopes.
    """

    def __init__(
        self,
        module: Module,
        command: Command,
        options: Options,
        known: Verdict | None = None,
        like: Scopes | None = None,
    ) -> None:
        if options.ints not in ("exact", "wrap"):
            raise ValueError(f'ints must be "exact" or "wrap", not {options.ints!r}')
        self.module, self.command, self.options = module, command, options
        self._known = known
        self._like = like
        self._lock = threading.RLock()
        self._watch = options.started_watch()
        self._length: int | None = None
        self._solution: Solution | None = None
        self._tour: Tour | None = None
        self.found: Trace | None = None  # as the solver gave it, before any shrinking
        self.reason: str | None = None
        self._is_exhaustive = True
        # For `1.. steps`: the most states of a path that gets to the goal and leads nowhere.
        self.longest_dead_end = known.longest_dead_end if known else 0
        if known is None:
            started = monotonic()
            self.outcome = self._decide()
            self.seconds = monotonic() - started
        else:
            self.outcome, self.reason, self.seconds, self._stage = known[:4]
            stage = next(islice(stages(command), known.stage, None))
            self._encoding = self._encoded(stage, known.bitwidth)
            if command.scope.unbounded_steps and known.found:
                self._encoding.problem = self.problem.with_room_for(known.found.length)

    @property
    def scopes(self) -> Scopes:
        return self._encoding.problem.scopes

    @property
    def problem(self) -> Problem:
        return self._encoding.problem

    @property
    def work(self) -> int:
        return self._watch.work + len(self._encoding.circuit.gates) % WEIGHED_AT_ONCE

    def _report(self, seconds: float) -> None:
        if self.options.progress is not None:
            length = self._length if self.scopes.steps else None
            self.options.progress(
                Progress("solving" if self._watch.solving else "translating", length, seconds)
            )

    @contextmanager
    def _working(self, timeout: float | None) -> Iterator[None]:
        with self._lock:
            self._watch.start(timeout, self._report)
            with working(self.command, self._watch):
                yield

    def _encoded(self, command: Command, least_width: int) -> Encoding:
        problem = lower(self.module, command, self.options.ints, least_width, self._like)
        return Encoding(problem, self._watch, pins=True)

    def _decide(self) -> Outcome:
        try:
            with self._working(self.options.timeout):
                self._solve_stages()
        except Undecided as error:
            self.reason = str(error)
            return "undecided"
        if self._solution is not None:
            self.reason = None
            return "sat"
        return "unsat" if self._is_exhaustive else "undecided"

    def _solve_stages(self) -> None:
        """Along a scope range, a check stops at a counterexample, a run at its last instance."""
        last = None
        for stage, command in enumerate(stages(self.command)):
            self._stage = stage
            self._solution = self._solve(command)
            if (self._solution is None) == (command.kind == "run"):
                break
            last = self._stage, self._encoding, self._solution
        if self._solution is None and last is not None:
            self._stage, self._encoding, self._solution = last
        if self._solution is not None:
            trace = decode(self._encoding, self._solution)
            confirm(trace, self.command, self._watch.check)
            self.found = trace

    def _solve(self, command: Command) -> Solution | None:
        self._watch.stop()  # an earlier encoding gives its processes back
        self._encoding = self._encoded(command, 0)
        solution = self._shortest(self._encoding, None)
        if solution is None and command.scope.unbounded_steps:
            solution, is_decided = self._solve_unbounded(command)
            if is_decided:
                return solution
        if solution is None and self.problem.may_widen:
            self._encoding, solution = self._solve_wider(command) or (self._encoding, None)
        return solution

    def _shortest(self, encoding: Encoding, conflicts: int | None) -> Solution | None:
        try:
            return find_shortest(encoding, conflicts or self.options.conflicts, self._trying)
        finally:
            encoding.translator.forget()  # frees most of the memory

    def _solve_wider(self, command: Command) -> Found | None:
        def attempt(width: int, conflicts: int | None) -> Found:
            self._watch.stop()
            encoding = self._encoded(command, width)
            return encoding, self._shortest(encoding, conflicts)

        if self._like:
            width = self._like.bitwidth
            return attempt(width, None) if width > self.scopes.bitwidth else None
        try:
            return search_wider(self.problem, attempt, self._watch)
        except NoRoom as limit:
            if command.kind == "check" or command.expect == 0:
                raise
            self.reason = self.reason or str(limit)  # "no instance" is a failure, and no pass
            return None

    def _solve_unbounded(self, command: Command) -> tuple[Solution | None, bool]:
        """The solution if there is one, and whether that is decided."""
        from alloy_kernel.systems.unbounded import settle

        self._watch.stop()
        self._length = None
        settled = settle(self.problem, self._watch, self.options.conflicts)
        self.longest_dead_end = max(self.longest_dead_end, settled.longest_dead_end)
        if self._is_exhaustive:
            self._is_exhaustive, self.reason = settled.outcome != "undecided", settled.reason
        if settled.found:
            self._encoding, solution = settled.found
            return solution, True
        if settled.bitwidth > self.scopes.bitwidth:
            self._encoding = self._encoded(command, settled.bitwidth)
        return None, settled.outcome != "undecided"

    def _trying(self, length: int) -> None:
        self._length = length

    @property
    def verdict(self) -> Verdict:
        found = None if self._solution is None else contents(self._encoding, self._solution)
        return self._known or Verdict(
            self.outcome,
            self.reason,
            self.seconds,
            self._stage,
            self.scopes.bitwidth,
            found,
            self.longest_dead_end,
        )

    def traces(self) -> Iterator[Trace]:
        """Each shape once. Every call starts again, with the same traces in the same order."""
        if self.outcome != "sat":
            return
        tour = self._start_tour()
        for index in count():
            with self._working(self.options.timeout):
                if index == len(tour.traces):
                    trace = tour.others().next()
                    if trace is None:
                        return
                    tour.traces.append(trace)
            yield tour.traces[index]

    def _start_tour(self) -> Tour:
        from alloy_kernel.search.tour import Tour

        with self._working(None):
            if self._solution is None:
                assert self._known is not None and self._known.found is not None
                self._encoding = Encoding(self.problem, self._watch)
                self._solution = recall(self._encoding, self._known.found)
            if self._tour is None:
                self._tour = Tour(self._encoding, self._solution)
            return self._tour

    def move(self, move: Move, start: Trace, state: int = 0) -> Trace | None:
        """A trace unlike all that were given so far; `start` is one of those."""
        tour = self._start_tour()
        with self._working(self.options.timeout):
            return tour.others().move(move, start, state)
