"""A command as a relational problem: what the solver is asked."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from alloy_kernel.diagnostics import Span
from alloy_kernel.instances.trace import Given, Scopes
from alloy_kernel.logic.builder import Builder
from alloy_kernel.logic.places import Places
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
    "premise",  # of an assertion, where it states the system: `init and always step implies …`
    "command",
]


@dataclass(frozen=True, eq=False)
class Constraint:
    """One thing that must hold, with the text that says so and the declaration it belongs to."""

    kind: Kind
    owner: Sig | Field | Claim | Command
    span: Span
    formula: Term


class AsSystem(NamedTuple):
    """Asks `lower` to read the model as a transition system, and mark the rules about steps."""

    step: Claim | None = None  # a fact that is the transition relation
    violations: Collection[Claim] = ()  # negated invariants; a division by zero satisfies them


@dataclass(frozen=True, eq=False)
class Problem:
    build: Builder  # of all its terms
    module: Module
    command: Command
    scopes: Scopes
    atom_count: int  # of signatures; the strings come next, and then the integers
    interchangeable: Sequence[Sequence[int]]
    surplus: frozenset[int]  # optional atoms that most instances can do without
    meanings: Mapping[Sig | Field, Term]
    constraints: Sequence[Constraint]
    witnesses: Sequence[Skolem]  # of the command
    skolems: Sequence[Skolem]  # of the facts
    operators: Set[str]  # the arithmetic used, and "atom" if a number must have an atom
    in_binary: bool  # stored integers are bit vectors, not a choice among atoms
    as_system: AsSystem | None
    premises: Set[Term]  # the "premise" formulas, those nested under an `or` too
    places: Places
    measure: Term | None = None  # the number of the command's objective
    recurs_freely: bool = False  # the scope gives no bound on the depth of some calls
    given: Given | None = None  # of an example, as are the names of some atoms
    names: Mapping[int, str] | None = None

    def with_room_for(self, length: int) -> Problem:
        """The same problem, with its greatest trace length raised to `length`."""
        assert self.scopes.steps
        least, greatest = self.scopes.steps
        return replace(self, scopes=replace(self.scopes, steps=(least, max(greatest, length))))

    @property
    def may_widen(self) -> bool:
        return self.scopes.ints == "exact" and self.command.scope.bitwidth is None
