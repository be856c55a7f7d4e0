"""The instances behind an answer, found on demand: a small first one, and then the others."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from typing import TYPE_CHECKING

from alloy_kernel.diagnostics import AlloyError
from alloy_kernel.instances.confirm import confirm
from alloy_kernel.instances.trace import Trace
from alloy_kernel.sat.encoding import Encoding
from alloy_kernel.search.decode import Contents, Solution, contents, decode, recall
from alloy_kernel.search.options import Move, Options, Undecided
from alloy_kernel.search.shrink import shrink
from alloy_kernel.search.working import working

if TYPE_CHECKING:
    from alloy_kernel.search.variety import Variety


class Tour:
    """Starts from a solution of this encoding, or from the `Contents` of one found elsewhere.

    If its confirmed trace is given as `first`, that is shown as it is, and not made small.
    """

    def __init__(
        self, encoding: Encoding, start: Solution | Contents, first: Trace | None = None
    ) -> None:
        self._encoding, self._start = encoding, start
        self._lock = threading.RLock()
        self._traces: list[Trace] = [first] if first else []
        self._variety: Variety | None = None

    @property
    def contents(self) -> Contents:
        start = self._start
        return contents(self._encoding, start) if isinstance(start, Solution) else start

    def start(self) -> Contents:
        """`contents`, for a caller that comes later: the verdict's time limit may have passed."""
        with self._working(Options()):
            return self.contents

    def afresh(self, options: Options) -> Tour:
        """The same first solution, under another effort."""
        return Tour(Encoding(self._encoding.problem, options.started_watch()), self.contents)

    def traces(self, options: Options) -> Iterator[Trace]:
        """Each shape once. Every call starts again, with the same traces in the same order."""
        self._find_first(options)
        for index in count():
            with self._working(options):
                if index == len(self._traces):
                    trace = self._others().next()
                    if trace is None:
                        return
                    self._traces.append(trace)
            yield self._traces[index]

    def move(self, options: Options, move: Move, start: Trace, state: int) -> Trace | None:
        """A trace unlike all that were given so far; `start` is one of those."""
        self._find_first(options)
        with self._working(options):
            return self._others().move(move, start, state)

    @contextmanager
    def _working(self, options: Options) -> Iterator[None]:
        problem, watch = self._encoding.problem, self._encoding.circuit.watch
        with self._lock:
            options.restart(watch, lambda: self._start.length if problem.scopes.steps else None)
            try:
                with working(problem.command, watch):
                    yield
            except AlloyError as limit:  # the first instance may have needed only a few atoms
                if not self._traces:
                    raise
                raise Undecided(limit.diagnostics[0].message) from None

    def _find_first(self, options: Options) -> None:
        """Shrinking takes a fixed effort and has no time limit, so a slow machine gives no less."""
        with self._working(replace(options, timeout=None)):
            if self._traces:
                return
            self._start = shrink(self._encoding, self._solution())
            first = decode(self._encoding, self._start)
            confirm(first, self._encoding.problem.command)
            self._traces.append(first)

    def _solution(self) -> Solution:
        if isinstance(self._start, Contents):
            self._start = recall(self._encoding, self._start)
        return self._start

    def _others(self) -> Variety:
        from alloy_kernel.search.variety import Variety

        if self._variety is None:
            # The verdict's encoding may pin skolems or lack atoms, and Next needs every choice.
            if (pinned := self._encoding).translator.unknowns.has_narrowed:
                pinned.solver.rest()
                free = Encoding(pinned.problem, pinned.circuit.watch)
                self._encoding, self._start = free, recall(free, self.contents)
            self._variety = Variety(self._encoding, self._solution(), self._traces[0])
        return self._variety
