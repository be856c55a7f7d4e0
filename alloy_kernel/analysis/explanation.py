"""All that can be said about a command that found nothing. Each part is worked out when asked."""

from __future__ import annotations

from functools import cached_property

from alloy_kernel.analysis import coverage, larger_scopes
from alloy_kernel.analysis.inquiry import Inquiry
from alloy_kernel.analysis.vacuity import Vacuity, find_vacuity
from alloy_kernel.diagnostics import AlloyError, Span
from alloy_kernel.instances.trace import Trace
from alloy_kernel.search.conflicts import Conflict, find_conflict
from alloy_kernel.search.options import Effort
from alloy_kernel.search.search import Search
from alloy_kernel.semantics.typed import Command, Scope
from alloy_kernel.systems.actions import Action

_FOR_VACUITY = Effort(conflicts=10_000, work=3_000_000)  # the most, since it decides an exit code
_FOR_PROOFS = Effort(conflicts=2_000, work=600_000)
_FOR_HINTS = Effort(conflicts=500, work=250_000)


class Explanation:
    """For a run with no instance, or a check with no counterexample. What is said is proved."""

    def __init__(self, search: Search) -> None:
        self.module = search.module
        self.command = search.command
        self.scopes = search.scopes
        self._needs_atoms = "atom" in search.problem.operators
        self._search = search
        self._traces: list[Trace] = []  # of the model, in this scope

    def _inquiry(self, effort: Effort) -> Inquiry:
        return Inquiry(self._search, effort)

    @cached_property
    def _vacuity(self) -> tuple[Vacuity | None, bool]:
        if self.command.kind != "check":
            return None, True
        inquiry = self._inquiry(_FOR_VACUITY)
        self._traces = inquiry.found
        return find_vacuity(self._search, inquiry)

    @property
    def vacuity(self) -> Vacuity | None:
        return self._vacuity[0]

    @property
    def is_vacuity_settled(self) -> bool:
        """False if the effort ran out before the check was shown to be vacuous, or not to be."""
        return self._vacuity[1]

    @property
    def impossible(self) -> Command | None:
        """The run that has no instance: the command, or what a vacuous check had to speak of."""
        if self.command.kind == "run":
            return self.command
        return self.vacuity.question if self.vacuity else None

    @cached_property
    def conflict(self) -> Conflict | None:
        """Constraints that leave `impossible` no instance."""
        # What conflicts in traces up to some length need not conflict in longer ones.
        if self.impossible is None or self.command.scope.unbounded_steps:
            return None
        options = self._inquiry(_FOR_PROOFS).options
        try:
            return find_conflict(self.module, self.impossible, options, self.scopes)
        except AlloyError:  # told apart, the constraints can pass a limit that the whole did not
            return None

    @cached_property
    def larger_scope(self) -> Scope | None:
        """One with more atoms or steps, in which `impossible` has an instance."""
        return (
            larger_scopes.larger_scope(self._inquiry(_FOR_HINTS), self.impossible)
            if self.impossible
            else None
        )

    @cached_property
    def wider_scope(self) -> Scope | None:
        """One that differs only in its bit width, in which the command finds something."""
        return larger_scopes.wider_scope(self._inquiry(_FOR_HINTS), self._needs_atoms)

    @cached_property
    def division_by_zero(self) -> Span | None:
        """A formula that would let something be found, if dividing by zero gave a value."""
        return larger_scopes.division_by_zero(self._inquiry(_FOR_HINTS))

    @cached_property
    def dead_actions(self) -> list[Action]:
        if self.impossible or self.vacuity:
            return []
        return coverage.dead_actions(self._inquiry(_FOR_PROOFS), self._traces)
