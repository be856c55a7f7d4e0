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
from alloy_kernel.logic.lower import check_width, lower
from alloy_kernel.logic.problem import Problem
from alloy_kernel.logic.scopes import stages
from alloy_kernel.sat.encoding import Encoding
from alloy_kernel.sat.operations import NeedsWidth
from alloy_kernel.sat.watch import Watch
from alloy_kernel.search.decode import Solution, decode
from alloy_kernel.search.options import Move, Options, Outcome, Progress, Undecided
from alloy_kernel.search.shortest import find_shortest
from alloy_kernel.search.working import working
from alloy_kernel.semantics.typed import Command, Module

if TYPE_CHECKING:
    from alloy_kernel.search.variety import Variety


class Verdict(NamedTuple):
    """What a search found, as plain data that another process can go on from."""

    outcome: Outcome
    reason: str | None
    seconds: float
    stage: int  # of the scope's ranges
    bitwidth: int
    length: int
    cells: list[bool]


class Search:
    """Solves on construction, unless the verdict is `known`.

    With `like`, the integers and strings are those of another command's scopes.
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
        self._watch = Watch()
        self._length: int | None = None
        self._solution: Solution | None = None
        self._variety: Variety | None = None
        self._traces: list[Trace] = []
        self._first: Solution | None = None
        self.found: Trace | None = None  # as the solver gave it, before any shrinking
        self.reason: str | None = None
        if known is None:
            started = monotonic()
            self.outcome = self._decide()
            self.seconds = monotonic() - started
        else:
            self.outcome, self.reason, self.seconds, self._stage = known[:4]
            self._encode(next(islice(stages(command), known.stage, None)), known.bitwidth)

    @property
    def scopes(self) -> Scopes:
        return self._encoding.problem.scopes

    @property
    def problem(self) -> Problem:
        return self._encoding.problem

    def _report(self, seconds: float) -> None:
        if self.options.progress is not None:
            length = self._length if self.scopes.steps else None
            self.options.progress(
                Progress("solving" if self._watch.solving else "translating", length, seconds)
            )

    @contextmanager
    def _working(self) -> Iterator[None]:
        with self._lock:
            self._watch.start(self.options.timeout, self._report)
            with working(self.command, self._watch):
                yield

    def _encode(self, command: Command, least_width: int) -> None:
        problem = lower(self.module, command, self.options.ints, least_width, self._like)
        self._encoding = Encoding(problem, self._watch)

    def _decide(self) -> Outcome:
        try:
            with self._working():
                self._solve_stages()
        except Undecided as error:
            self.reason = str(error)
            return "undecided"
        if self._solution is not None:
            return "sat"
        if self.command.scope.unbounded_steps and self.scopes.steps:
            self.reason = (
                f"No trace of up to {self.scopes.steps[1]} steps was found, "
                "and longer ones were not searched."
            )
            return "undecided"
        return "unsat"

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
            self.found = decode(self._encoding, self._solution)
            confirm(self.found, self.command)

    def _solve(self, command: Command) -> Solution | None:
        least_width = 0
        while True:
            self._watch.stop()  # an earlier encoding gives its processes back
            self._encode(command, least_width)
            try:
                return find_shortest(self._encoding, self.options.effort, self._trying)
            except NeedsWidth as wider:
                least_width = wider.bitwidth
                check_width(least_width, command.span)

    def _trying(self, length: int) -> None:
        self._length = length

    @property
    def verdict(self) -> Verdict:
        length, cells = 0, []
        if self._solution is not None:
            length = self._solution.length
            holds = self._encoding.circuit.valuation(self._solution.inputs)
            cells = [holds(x) for x in self._encoding.cells(length, length)]
        width = self.scopes.bitwidth
        return self._known or Verdict(
            self.outcome, self.reason, self.seconds, self._stage, width, length, cells
        )

    def _recall(self, known: Verdict) -> Solution:
        encoding, length = self._encoding, known.length
        goal, cells = encoding.goal(length), encoding.cells(length, length)
        fixed = [x if value else -x for x, value in zip(cells, known.cells, strict=True)]
        return Solution(length, frozenset(encoding.solve([goal, *fixed]).literals))

    def traces(self) -> Iterator[Trace]:
        """Each shape once. Every call starts again, with the same traces in the same order."""
        if self.outcome != "sat":
            return
        for index in count():
            with self._working():
                if index == len(self._traces):
                    trace = self._others().next() if index else self._readable()
                    if trace is None:
                        return
                    self._traces.append(trace)
            yield self._traces[index]

    def _readable(self) -> Trace:
        from alloy_kernel.search.shrink import shrink

        if self._solution is None:
            assert self._known is not None
            self._solution = self._recall(self._known)
        self._first = shrink(self._encoding, self._solution)
        trace = decode(self._encoding, self._first)
        confirm(trace, self.command)
        return trace

    def _others(self) -> Variety:
        from alloy_kernel.search.variety import Variety

        if self._variety is None:
            assert self._first is not None
            self._variety = Variety(self._encoding, self._first, self._traces[0])
        return self._variety

    def move(self, move: Move, start: Trace, state: int = 0) -> Trace | None:
        """A trace unlike all that were given so far; `start` is one of those."""
        with self._working():
            return self._others().move(move, start, state)
