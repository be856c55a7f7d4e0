"""A command as a relational problem: what the solver is asked."""

from __future__ import annotations

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, replace
from typing import Literal

from alloy_kernel.diagnostics import Span
from alloy_kernel.instances.trace import Scopes
from alloy_kernel.logic.skolems import Skolem
from alloy_kernel.logic.terms import Term
from alloy_kernel.semantics.typed import Claim, Command, Field, Module, Sig

Kind = Literal[
    "structure",  # what makes an instance an instance; never to blame
    "hierarchy",  # a signature lies in its parents, and apart from its siblings
    "abstract",
    "multiplicity",  # of a signature
    "scope",  # a subsignature has no more atoms than its scope
    "exact-scope",
    "field",  # a field's declaration
    "disj",
    "appended-fact",
    "fact",
    "command",
]


@dataclass(frozen=True, eq=False)
class Constraint:
    """One thing that must hold, with the text that says so and the declaration it belongs to."""

    kind: Kind
    owner: Sig | Field | Claim | Command
    span: Span
    formula: Term


@dataclass(frozen=True, eq=False)
class Problem:
    module: Module
    command: Command
    scopes: Scopes
    atom_count: int  # of signatures; the strings come next, and then the integers
    interchangeable: Sequence[Sequence[int]]
    meanings: Mapping[Sig | Field, Term]
    constraints: Sequence[Constraint]
    witnesses: Sequence[Skolem]  # of the command
    skolems: Sequence[Skolem]  # of the facts
    operators: Set[str]  # the arithmetic used, and "atom" if a number must have an atom

    def with_room_for(self, length: int) -> Problem:
        """With its traces allowed to be so long, as `1.. steps` does."""
        assert self.scopes.steps
        least, greatest = self.scopes.steps
        return replace(self, scopes=replace(self.scopes, steps=(least, max(greatest, length))))

    @property
    def may_widen(self) -> bool:
        return self.scopes.ints == "exact" and self.command.scope.bitwidth is None
