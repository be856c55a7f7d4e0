"""An example as a problem in which each relation that it gives is a constant."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce

from alloy_kernel.analysis.examples.example_reading import Example
from alloy_kernel.instances.trace import Ints, Scopes, Tuples, Unrolling
from alloy_kernel.logic.atoms import total_orders
from alloy_kernel.logic.integers import bits_for
from alloy_kernel.logic.lower import lower
from alloy_kernel.logic.problem import Constraint, Kind, Problem
from alloy_kernel.logic.scopes import WIDEST
from alloy_kernel.logic.terms import Relation, Term
from alloy_kernel.sat.solving.watch import TooLarge
from alloy_kernel.search.named_atoms import MOST_ORDERED, PinnedAtoms
from alloy_kernel.semantics.hierarchy import top_level
from alloy_kernel.semantics.typed import Field, Scope, Sig


def lower_example(
    example: Example, scope: Scope, ints: Ints, width: int = 0, unrolling: Unrolling | None = None
) -> Problem:
    naming = example.naming
    if ints == "exact" and scope.bitwidth is None:
        width = min(WIDEST, max([width, *map(bits_for, naming.integers)]))
    else:
        width = 0
    like = Scopes({}, frozenset(), ints, 0, 0, tuple(naming.strings), None, unrolling=unrolling)
    command = replace(example.command, scope=scope)
    problem = lower(example.module, command, ints, width, like, named=frozenset(naming.atoms))
    _require_short_orders(example, problem)
    return _Bounding(example, problem).problem()


def _require_short_orders(example: Example, problem: Problem) -> None:
    for order in total_orders(example.module):
        sig, size = order.elements, problem.scopes.limits.get(order.elements, 0)
        is_sought = top_level(sig) in example.naming.atoms and not sig.is_enum
        if is_sought and size > MOST_ORDERED and example.given.value(order.next, 0) is None:
            raise TooLarge(
                f"The order of {size:,} atoms of `{sig.name}` would have to be searched for, and "
                f"the limit is {MOST_ORDERED}. Give it, as in `next = a -> b + b -> c`."
            )


def stored_relation(problem: Problem, declared: Sig | Field) -> Relation | None:
    """None if it is a constant, or is written in terms of others."""
    term = problem.meanings[declared]
    is_own = term.op == "relation" and term.data.name == repr(declared)
    return term.data if is_own else None


class _Bounding:
    def __init__(self, example: Example, problem: Problem) -> None:
        self._example, self._problem, self._build = example, problem, problem.build
        lines = example.lines
        self._pins = PinnedAtoms(problem, example.naming, lambda at: lines[at].relation.span)

    def problem(self) -> Problem:
        example, problem = self._example, self._problem
        rules = list(self._existence())
        for (declared, state), rows in example.given.values.items():
            rules += self._give(declared, state or 0, rows)
        for field in example.module.fields:
            self._narrow(field)
        atoms = {atom for rows in example.given.values.values() for row in rows for atom in row}
        names = {
            number: atom
            for atom in atoms
            if isinstance(atom, str) and (number := self._pins.number(atom)) < problem.atom_count
        }
        classes = ([atom for atom in each if atom not in names] for each in problem.interchangeable)
        return replace(
            problem,
            constraints=[*rules, *problem.constraints],
            interchangeable=[each for each in classes if len(each) > 1],
            surplus=frozenset(),
            given=example.given,
            names=names,
        )

    def _constant(self, rows: Tuples, arity: int = 1) -> Term:
        numbered = frozenset(tuple(map(self._pins.number, row)) for row in rows)
        return self._build.atoms(numbered, arity)

    def _existence(self) -> Iterator[Constraint]:
        """A named atom is in its signature, though no line says so."""
        for root, atoms in self._example.naming.atoms.items():
            if root.is_var or self._example.value(root) is not None:
                continue
            named = self._constant(frozenset((atom,) for atom in atoms))
            if (relation := stored_relation(self._problem, root)) and relation.lower:
                relation.lower = self._build.atoms(relation.lower.data | named.data)
            else:
                formula = self._build.subset(named, self._problem.meanings[root])
                yield Constraint("structure", root, root.span, formula)

    def _give(self, declared: Sig | Field, state: int, rows: Tuples) -> Iterator[Constraint]:
        """What the bounds of a signature had built in becomes a rule, which can be blamed."""
        build, term = self._build, self._problem.meanings[declared]
        value = self._constant(rows, term.sort)
        if relation := stored_relation(self._problem, declared):
            relation.given = (relation.given or {}) | {state: value}
            if relation.lower and not relation.lower.data <= value.data <= relation.upper.data:
                yield Constraint("hierarchy", declared, declared.span, build.false)
            return
        for _ in range(state):
            term = build.next(term)
        kind: Kind = "field" if isinstance(declared, Field) else "hierarchy"
        if isinstance(declared, Sig) and declared in self._problem.scopes.exact:
            kind = kind if declared.multiplicity == "one" else "exact-scope"
        yield Constraint(kind, declared, declared.span, build.equal(term, value))

    def _narrow(self, field: Field) -> None:
        """A field can hold only atoms that its signatures are given, and those that it is given."""
        relation, build, example = stored_relation(self._problem, field), self._build, self._example
        products = [(field.sig, *product[1:]) for product in field.type.products]
        if not relation or any(sig.is_builtin for product in products for sig in product):
            return
        given = list((relation.given or {}).values())
        if example.loop is None or len(given) < example.given.length:
            given += (reduce(build.product, map(self._upper, product)) for product in products)
        relation.upper = build.union(given, field.type.arity)

    def _upper(self, sig: Sig) -> Term:
        if not sig.is_var and (atoms := self._example.given.value(sig, 0)) is not None:
            return self._constant(atoms)
        if relation := stored_relation(self._problem, sig):
            return relation.upper
        term = self._problem.meanings[sig]
        if term.op == "atoms":
            return term
        return self._build.union(map(self._upper, sig.children or sig.subset_of), 1)
