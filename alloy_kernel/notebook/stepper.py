"""Where a user stands among a command's instances. Widgets, `%next` and the evaluator share it."""

from __future__ import annotations

import threading
from collections.abc import Callable, Hashable, Iterator
from copy import copy
from dataclasses import replace
from itertools import count
from typing import TYPE_CHECKING

from alloy_kernel.diagnostics import Source
from alloy_kernel.notebook.standing import Standing

if TYPE_CHECKING:
    from alloy_kernel.analysis.evidence import Evidence
    from alloy_kernel.instances.trace import Tuples
    from alloy_kernel.model import Instance, Result
    from alloy_kernel.pictures.theme.theme import Theme
    from alloy_kernel.search.options import Move

# Widget messages may arrive on another thread while a cell runs, and there is one solver.
SOLVER_LOCK = threading.RLock()
now = count().__next__  # a clock that only tells which came first


class Stepper:
    """The instances shown so far, and which of them, in which state, is shown now.

    `next` and `move` raise `Undecided` when time runs out, and then change nothing.
    """

    def __init__(
        self,
        result: Result,
        theme: Theme | None = None,
        heading: str | None = None,
        explains: bool = True,
        standing: Standing | None = None,
        cell: str = "",
    ) -> None:
        self.result = result
        self.theme = theme
        self.clicked: Theme | None = None  # the part of `theme` that was set in the widget
        self.facts = result.facts
        self.standing = standing or Standing()
        self.cell = cell  # the name of the one that shows it
        self._explains = explains
        self.heading = heading  # stands in place of the verdict and scopes, as in an exercise
        self.shown: list[Instance] = [result.instance] if result.instance else []
        self.index = 0
        self.state = self._first_state
        self.is_exhausted = not self.shown
        self.is_stale = False  # the module has changed since the command ran
        self.origin: Stepper | None = None  # the one that it was copied from
        self.touched = now()
        self._watchers: list[Callable[[], None]] = []
        self._moved: frozenset[Hashable] = frozenset()  # the shapes that moves have shown
        self._remaining: Iterator[Instance] | None = None

    @property
    def instance(self) -> Instance | None:
        return self.shown[self.index] if self.shown else None

    @property
    def explanation(self) -> str:
        """Why there is no instance, or why the one shown is a counterexample. May be empty."""
        return self.result.explain(self.instance) if self._explains and not self.heading else ""

    @property
    def evidence(self) -> Evidence | None:
        """What the picture lights up. Like the explanation, it is not given in an exercise."""
        instance = self.instance
        return instance.evidence if instance and self._explains and not self.heading else None

    @property
    def _first_state(self) -> int:
        if self.instance and (recording := self.instance.trace.recording):
            return recording.opening
        evidence = self.evidence if self.result.scopes.steps else None
        return evidence.first_state if evidence else 0

    def text(self) -> str:
        """The whole `text/plain` form of what is shown now."""
        if self.heading:
            return f"{self.heading}\n\n{self.instance}"
        return self.standing.around(self.result.describe(self.instance, explains=self._explains))

    def copy(self) -> Stepper:
        """One that goes on from here for a new output, and leaves this one's output as it is."""
        other = copy(self)
        other.origin, other.touched, other.shown = self, now(), list(self.shown)
        other.standing = replace(self.standing, for_page=None)  # that was about another cell
        other._watchers, other._remaining = [], None
        return other

    def touch(self) -> None:
        """Make it the picture that expressions read."""
        self.touched = now()

    def watch(self, watcher: Callable[[], None]) -> None:
        """Call `watcher` after each change, whoever makes it."""
        self._watchers.append(watcher)

    def next(self) -> bool:
        """Show the following instance. False if there are no more."""
        with SOLVER_LOCK:
            if self.index + 1 == len(self.shown) and not self.is_exhausted:
                self._find_another()
            return self._show(self.index + 1)

    def previous(self) -> bool:
        return self._show(self.index - 1)

    def move(self, move: Move) -> bool:
        """Show a new trace that differs from this one as `move` says. False if there is none."""
        from alloy_kernel.instances.shape import shape_of

        with SOLVER_LOCK:
            found = self.instance and self.result.move(move, self.instance, self.state)
            if not found:
                return False
            self.shown.append(found)
            self._moved |= {shape_of(found.trace)}
            return self._show(len(self.shown) - 1, self.state if move == "fork" else None)

    def show_state(self, state: int) -> None:
        self._show(self.index, state)

    def evaluate(self, text: str | Source) -> Tuples | bool | int:
        """The value of an expression in the instance and state now shown."""
        from alloy_kernel.instances.query import evaluate_source

        assert self.instance is not None
        source = Source("expression", text) if isinstance(text, str) else text
        return evaluate_source(self.instance.trace, source, self.state)

    def set_stale(self, is_stale: bool) -> None:
        if is_stale != self.is_stale:
            self.is_stale = is_stale
            self._tell_watchers()

    def _find_another(self) -> None:
        from alloy_kernel.instances.shape import shape_of

        # A generator that raised is finished, and would then pass for "no more instances".
        remaining, self._remaining = self._remaining or self.result.instances(), None
        seen = {instance.trace for instance in self.shown}
        fresh = (each for each in remaining if each.trace not in seen)
        if self._moved:  # a move finds its own copy of a trace, perhaps with other atom names
            fresh = (each for each in fresh if shape_of(each.trace) not in self._moved)
        found = next(fresh, None)
        self._remaining = remaining
        if found:
            self.shown.append(found)
        else:
            self.is_exhausted = True

    def _show(self, index: int, state: int | None = None) -> bool:
        exists = 0 <= index < len(self.shown)
        if exists:
            self.index, self.touched = index, now()
            state = self._first_state if state is None else state
            self.state = max(0, min(state, self.shown[index].length - 1))
        self._tell_watchers()
        return exists

    def _tell_watchers(self) -> None:
        for watcher in self._watchers:
            watcher()
