"""All that can be said about a command that found nothing. Each part is worked out when asked."""

from __future__ import annotations

from functools import cached_property

from alloy_kernel.analysis import coverage, scopes
from alloy_kernel.analysis.actions import Action
from alloy_kernel.analysis.inquiry import Inquiry
from alloy_kernel.analysis.vacuity import Vacuity, find_vacuity
from alloy_kernel.diagnostics import AlloyError, Span
from alloy_kernel.search.conflicts import Conflict, find_conflict
from alloy_kernel.search.search import Search
from alloy_kernel.semantics.typed import Command, Scope

# The longest that each part may take on a large model.
_VACUITY_SECONDS = 3.0
_SECONDS = 1.0


class Explanation:
    """For a run with no instance, or a check with no counterexample. What is said is proved."""

    def __init__(self, search: Search) -> None:
        self.module = search.module
        self.command = search.command
        self.scopes = search.scopes
        self._needs_atoms = "atom" in search.problem.operators

    def _inquiry(self, seconds: float = _SECONDS) -> Inquiry:
        return Inquiry(self.module, self.command, self.scopes, seconds)

    @cached_property
    def vacuity(self) -> Vacuity | None:
        is_check = self.command.kind == "check"
        return find_vacuity(self._inquiry(_VACUITY_SECONDS)) if is_check else None

    @property
    def impossible(self) -> Command | None:
        """The run that has no instance: the command, or what a vacuous check had to speak of."""
        if self.command.kind == "run":
            return self.command
        return self.vacuity.question if self.vacuity else None

    @cached_property
    def conflict(self) -> Conflict | None:
        """Constraints that leave `impossible` no instance."""
        if self.impossible is None:
            return None
        options = self._inquiry().options
        try:
            return find_conflict(self.module, self.impossible, options, self.scopes)
        except AlloyError:  # told apart, the constraints can pass a limit that the whole did not
            return None

    @cached_property
    def larger_scope(self) -> Scope | None:
        """One with more atoms or steps, in which `impossible` has an instance."""
        return scopes.larger_scope(self._inquiry(), self.impossible) if self.impossible else None

    @cached_property
    def wider_scope(self) -> Scope | None:
        """One that differs only in its bit width, in which the command finds something."""
        return scopes.wider_scope(self._inquiry(), self._needs_atoms)

    @cached_property
    def division_by_zero(self) -> Span | None:
        """A formula that would let something be found, if dividing by zero gave a value."""
        return scopes.division_by_zero(self._inquiry())

    @cached_property
    def dead_actions(self) -> list[Action]:
        return [] if self.impossible else coverage.dead_actions(self._inquiry())
