"""The small relational language that commands are lowered into.

Terms are interned, so equal terms are one object. `or`, `some x |` and `eventually` are written
with `not`. A bound variable is a slot, numbered by depth (a de Bruijn level).
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

# fmt: off
Op = Literal[
    # Formulas
    "true", "not", "and", "iff", "subset", "within", "equal", "some", "lone", "forall", "choose",
    "at_most", "less", "same", "holds", "fits", "given", "surely", "every", "cut", "hope",
    "always", "until", "since", "before", "step",
    # Sets
    "relation", "variable", "atoms", "integers", "int_next", "string", "strings", "union",
    "intersection", "difference", "override", "product", "join", "suffixes", "prefixes",
    "restrict_first", "restrict_last", "transpose", "closure", "star", "identity", "collect",
    "atom", "closed", "column", "indices", "index_next",
    # Numbers
    "number", "count", "total", "sum", "arithmetic",
    # Any sort. An "either" is a number in one branch and a set in the other.
    "if", "either", "next", "apply", "unfinished",
]
# fmt: on
# "choose" is a skolemized existential under `all`; "collect" a comprehension; "total" the sum of a
# set; "atom" a number as a set; "holds" is `set = number`; "within" is `in` a product; "fits" says
# that a number has an atom. `formulas.py` explains "given" and "step", `TermTable` "closed".
# "every" is `all` over the subsets of a domain. "apply", "unfinished" and "cut" are for recursion
# (`unrolling.py`), and "hope" says what a formula that was cut short counts as.

# A term's sort is one of these two, or the arity of a set.
FORMULA = 0
NUMBER = -1

# The slots that time takes: the state, the lap of the loop, and the length of the trace.
STATE, LAP, LENGTH, FIRST_VARIABLE = range(4)
VARYING = 1 << STATE
ON_LASSO = VARYING | 1 << LAP | 1 << LENGTH

# Flags, which a term inherits from its operands.
PARTIAL = 1  # may be undefined or unknown, with exact integers
OPEN = 2  # would hold more integers if the bit width were greater
LOOPS = 4  # has a binder or a closure, so its circuit may be large
FALLIBLE = 8  # may have no value at any bit width: it divides, shifts or recurs
CUT = 16  # may need deeper calls than were unrolled


@dataclass(eq=False, repr=False)
class Relation:
    """What the solver is asked to find: a set between two bounds, in each state if it varies."""

    name: str
    upper: Term
    lower: Term | None = None
    varies: bool = False
    unique: int = 0  # a bit for each column whose atom the other columns determine
    given: dict[int, Term] | None = None  # by state: a constant that stands in for it there


class Term:
    """`free` has a bit for each slot that the value depends on.

    `ahead` is how many states past its own it reads directly, and `behind` how deeply its past
    operators nest, which is how many laps of the loop can differ.
    """

    __slots__ = ("ahead", "args", "behind", "data", "flags", "free", "op", "sort", "uses")

    def __init__(self, op: Op, sort: int, args: tuple[Term, ...], data: Any) -> None:
        self.op = op
        self.sort = sort
        self.args = args
        self.data = data
        self.uses = 0
        free = flags = ahead = behind = 0
        for arg in args:
            arg.uses += 1
            free |= arg.free
            flags |= arg.flags
        if free & VARYING:
            ahead = max(arg.ahead for arg in args)
            behind = max(arg.behind for arg in args)
        self.free: int = free
        self.flags: int = flags
        self.ahead: int = ahead
        self.behind: int = behind

    @property
    def on_lasso(self) -> bool:
        """Whether it depends on where the trace ends and loops, not just on a few next states."""
        return bool(self.free >> LENGTH & 1)

    def __repr__(self) -> str:
        data = self.data.name if isinstance(self.data, Relation) else self.data
        parts = [self.op, *([] if data is None else [str(data)]), *map(repr, self.args)]
        return f"({' '.join(parts)})"


class TermTable:
    """Interns terms, and makes the leaves and binders, whose attributes are not just inherited."""

    def __init__(self) -> None:
        self._terms: dict[tuple[Any, ...], Term] = {}
        self.true = self.make("true", FORMULA)
        self.false = self.make("not", FORMULA, self.true)

    def make(self, op: Op, sort: int, *args: Term, data: Any = None) -> Term:
        key = (op, sort, args, data)
        term = self._terms.get(key)
        if term is None:
            term = self._terms[key] = Term(op, sort, args, data)
        return term

    def operators(self) -> set[Op]:
        """Of the terms that some other term uses."""
        return {term.op for term in self._terms.values() if term.uses}

    def flagged(self, flags: int, term: Term) -> Term:
        term.flags |= flags
        return term

    def relation(self, relation: Relation) -> Term:
        term = self.make("relation", relation.upper.sort, data=relation)
        term.free = VARYING if relation.varies else 0
        return term

    def variable(self, slot: int, arity: int) -> Term:
        term = self.make("variable", arity, data=slot)
        term.free = 1 << slot
        return term

    def atoms(self, tuples: frozenset[tuple[int, ...]], arity: int = 1) -> Term:
        return self.make("atoms", arity, data=tuples)

    def nothing(self, arity: int) -> Term:
        return self.atoms(frozenset(), arity)

    def number(self, value: int) -> Term:
        return self.make("number", NUMBER, data=value)

    def binder(
        self, op: Op, sort: int, slot: int, domain: Term, body: Term, tag: Any = None
    ) -> Term:
        term = self.make(op, sort, domain, body, data=(slot, tag))
        term.flags |= LOOPS
        term.free = domain.free | body.free & ~(1 << slot)
        return term

    def apply(self, body: Term, arguments: Sequence[Term], changes: tuple[bool, ...]) -> Term:
        """The body, with the arguments in the first slots. `changes` marks those not fixed."""
        term = self.make("apply", body.sort, body, *arguments, data=changes)
        term.free, term.flags = body.free & ON_LASSO, body.flags | LOOPS
        for argument in arguments:
            term.free |= argument.free
            term.flags |= argument.flags
        return term

    def closed(self, term: Term) -> Term:
        """The same set without the flag `OPEN`: a greater bit width would add nothing to it."""
        if not term.flags & OPEN:
            return term
        closed = self.make("closed", term.sort, term)
        closed.flags &= ~OPEN
        return closed

    def next(self, term: Term) -> Term:
        """The value in the next state."""
        if not term.free & VARYING:
            return term
        later = self.make("next", term.sort, term)
        later.ahead = term.ahead + (not term.on_lasso)
        return later

    def temporal(self, op: Literal["always", "until", "since", "before"], *args: Term) -> Term:
        term = self.make(op, FORMULA, *args)
        term.free |= ON_LASSO
        term.behind = max(arg.behind for arg in args) + (op in ("since", "before"))
        return term


def subterms(terms: Iterable[Term], within: Callable[[Term], bool] = bool) -> Iterator[Term]:
    """Each once. Only the operands of terms that `within` accepts are looked at."""
    pending = list(terms)[::-1]
    seen: set[Term] = set()
    while pending:
        term = pending.pop()
        if term not in seen:
            seen.add(term)
            yield term
            pending += reversed(term.args) if within(term) else ()


def conjuncts(formulas: Iterable[Term]) -> list[Term]:
    return [part for f in formulas for part in (f.args if f.op == "and" else (f,))]
