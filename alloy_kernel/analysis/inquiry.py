"""Side questions about a command, each put to the solver with a small, fixed effort."""

from __future__ import annotations

import time
from dataclasses import replace
from typing import NamedTuple

from alloy_kernel.analysis.formulas import negation
from alloy_kernel.diagnostics import AlloyError
from alloy_kernel.instances.trace import Ints, Scopes, Trace
from alloy_kernel.search.options import Options
from alloy_kernel.search.search import Search
from alloy_kernel.semantics.typed import Command, Expr, Module, Scope

_SECONDS_FOR_A_HINT = 0.03


class Effort(NamedTuple):
    """Conflicts give the same answer on a busy machine; seconds bound what a large model costs."""

    conflicts: int  # for each question
    seconds: float  # for all of them


class Inquiry:
    """Questions in the setting of a command. `found` holds the instances that they gave."""

    def __init__(self, module: Module, command: Command, scopes: Scopes, effort: Effort) -> None:
        self.module = module
        self.command = command
        self.scopes = scopes
        self.found: list[Trace] = []
        self._effort = effort
        self._started = time.monotonic()
        self._costs: list[float] = []  # in our own processor time

    @property
    def options(self) -> Options:
        seconds = max(self._started + self._effort.seconds - time.monotonic(), 0.001)
        return Options(self.scopes.ints, seconds, effort=self._effort.conflicts)

    @property
    def has_time(self) -> bool:
        """Whether one more question, a little dearer than the others, fits the time for a hint."""
        allowed = _SECONDS_FOR_A_HINT * (2 if len(self._costs) < 2 else 1)
        is_early = time.monotonic() - self._started < allowed
        foreseen = sum(self._costs) + 1.5 * max(self._costs, default=0)
        return is_early and foreseen < _SECONDS_FOR_A_HINT

    def run(self, formula: Expr) -> Command:
        """A `run` of another formula among the same atoms."""
        if any(stated.up_to is not None for stated in self.command.scope.sigs):
            # Along a scope range only a check goes on until it finds something.
            return replace(self.command, kind="check", formula=negation(formula), expect=None)
        return replace(self.command, kind="run", formula=formula, expect=None)

    def ask(
        self, command: Command, scope: Scope | None = None, ints: Ints | None = None
    ) -> Search | None:
        """None if the question cannot be analysed, or is not settled within the effort."""
        scope = scope or command.scope
        if self.scopes.steps and not scope.unbounded_steps:
            # The longest lassos include the shorter ones, unrolled.
            longest = scope.max_steps or self.scopes.steps[1]
            scope = replace(scope, min_steps=longest, max_steps=longest)
        command = replace(command, scope=scope)
        options = replace(self.options, ints=ints or self.scopes.ints)
        started = time.thread_time()
        try:
            search = Search(self.module, command, options, like=self.scopes)
        except AlloyError:
            return None
        finally:
            self._costs.append(time.thread_time() - started)
        self.found += [search.found] if search.found else []
        return None if search.outcome == "undecided" else search

    def is_impossible(self, command: Command) -> bool:
        search = self.ask(command)
        return search is not None and search.outcome == "unsat"
