"""The matrices that the solver fills in: one for each relation, and for each state if it varies."""

from bisect import bisect
from collections.abc import Callable, Collection, Iterable

from alloy_kernel.logic.problem import Problem
from alloy_kernel.logic.terms import Relation, Term
from alloy_kernel.sat.gates import FALSE, TRUE
from alloy_kernel.sat.matrix import Matrix
from alloy_kernel.sat.universe import Universe


class Unknowns:
    """With `pins`, symmetry is broken on the skolem constants, and much of the formula folds.

    For `some x, y: A` with interchangeable atoms, x may only be A0, and y only A0 or A1. Every
    instance has a renaming of that form.
    """

    def __init__(
        self,
        problem: Problem,
        universe: Universe,
        value: Callable[[Term], Matrix],
        pins: bool,
        absent: frozenset[int],
    ) -> None:
        self._universe = universe
        self._value = value
        self._matrices: dict[tuple[Relation, int], Matrix] = {}
        self._uppers: dict[Relation, Collection[int]] = {}
        self._places: dict[int, tuple[Relation, int]] = {}  # by the first of a matrix's inputs
        self._starts: list[int] = []
        skolems = (*problem.witnesses, *problem.skolems) if pins else ()
        self._pinnable = {skolem.term.data for skolem in skolems if skolem.is_atom}
        self._untaken = [list(atoms) for atoms in problem.interchangeable]
        self.pinned: list[Relation] = []
        self._absent = absent  # atoms that no relation may hold
        self.has_narrowed = bool(absent)

    def matrix(self, relation: Relation, state: int) -> Matrix:
        key = (relation, state if relation.varies else 0)
        matrix = self._matrices.get(key)
        if matrix is None and relation.given and key[1] in relation.given:
            matrix = self._matrices[key] = self._value(relation.given[key[1]])
        if matrix is None:
            upper = self.upper(relation)
            lower = self._support(relation.lower, relation.name) if relation.lower else ()
            start = len(self._universe.algebra.circuit.gates)
            matrix = self._universe.unknown(
                relation.name, relation.upper.sort, upper, relation.unique, lower
            )
            self._matrices[key], self._places[start] = matrix, key
            self._starts.append(start)
        return matrix

    def upper(self, relation: Relation) -> Collection[int]:
        if relation not in self._uppers:
            upper = self._support(relation.upper, relation.name)
            self._uppers[relation] = (
                self._pin(relation, upper) if relation in self._pinnable else upper
            )
        return self._uppers[relation]

    def _pin(self, relation: Relation, upper: Collection[int]) -> Collection[int]:
        allowed = set(upper)
        kinds = [atoms for atoms in self._untaken if not allowed.isdisjoint(atoms)]
        for atoms in kinds:
            del atoms[0]
            allowed.difference_update(atoms)
        self.pinned.append(relation)
        self.has_narrowed |= len(allowed) < len(upper)
        return sorted(allowed)

    def _support(self, term: Term, name: str) -> Collection[int]:
        """The tuples that a term may hold, in order."""
        if term.op == "product":
            left, right = (self._support(arg, name) for arg in term.args)
            self._universe.reserve(len(left) * len(right), name)
            stride = self._universe.algebra.size ** term.args[1].sort
            return [i * stride + j for i in left for j in right]
        if term.op == "union":
            return sorted(set().union(*[self._support(arg, name) for arg in term.args]))
        if term.op == "relation" and term.data.varies:
            return self.upper(term.data)
        cells, atoms = self._value(term).cells, self._universe.algebra.atoms
        if self._absent:
            return sorted(i for i in cells if self._absent.isdisjoint(atoms(i, term.sort)))
        return sorted(cells)

    def settle(self, required: Iterable[int]) -> None:
        """Replaces inputs by constants, given input literals that are known to hold."""
        values = {abs(x): TRUE if x > 0 else FALSE for x in required}
        algebra = self._universe.algebra
        places = {bisect(self._starts, x) - 1 for x in values}
        for key in [self._places[self._starts[place]] for place in places if place >= 0]:
            old = self._matrices[key]
            cells = {index: values.get(x, x) for index, x in old.cells.items()}
            self._matrices[key] = algebra.matrix(old.arity, cells, old.unique)
