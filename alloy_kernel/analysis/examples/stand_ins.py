"""Unknowns that stand in for a large closure, and are tied to it only where a solution needs it."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from itertools import pairwise

from alloy_kernel.sat.circuit import Holds
from alloy_kernel.sat.gates import FALSE, TRUE
from alloy_kernel.sat.matrix import Algebra, Matrix

Rows = dict[int, Matrix]


def fixed(algebra: Algebra, matrix: Matrix, holds: Holds) -> Matrix:
    """The constant that a matrix is in one solution."""
    return algebra.constant([at for at, x in matrix.cells.items() if holds(x)], matrix.arity)


class StandIn:
    """A closure has a gate for every three atoms, and its stand-in an input for every two."""

    def __init__(self, algebra: Algebra, edges: Matrix) -> None:
        self._algebra, self._circuit, self._edges = algebra, algebra.circuit, edges
        sure, possible = self._follow(TRUE.__eq__), self._follow(FALSE.__ne__)
        unsure = [at for at in possible.cells if at not in sure.cells]
        self.places = dict(zip(self._circuit.inputs(len(unsure)), unsure, strict=True))
        self.matrix = algebra.matrix(2, sure.cells | {at: x for x, at in self.places.items()})

    def _follow(self, holds: Holds) -> Matrix:
        scratch = Algebra(self._circuit, self._algebra.size)  # an algebra keeps every closure
        self._taken = fixed(scratch, self._edges, holds)
        self._reach = scratch.closure(self._taken)
        return self._reach

    def true_inputs(self, holds: Holds) -> list[int]:
        """Those that the closure itself would make true in a solution."""
        reached = self._follow(holds).cells
        return [x for x, at in self.places.items() if at in reached]

    def definition(self) -> int:
        return self._algebra.equal(self.matrix, self._algebra.closure(self._edges))

    def lemmas(self, wrong: Collection[int]) -> Iterator[int]:
        """True of any closure, but not of the last solution, which had these inputs wrong."""
        algebra = self._algebra
        cells = algebra.matrix(2, {at: x for x, at in self.places.items() if x in wrong})
        missed = algebra.intersection(cells, self._reach)
        claimed = algebra.difference(cells, self._reach)
        yield from self._paths(algebra.rows(missed), algebra.rows(self._taken))
        for view in (algebra.rows, algebra.upturned):
            yield from self._cuts(view(claimed), view(self._edges), view(self._reach))

    def _paths(self, missed: Rows, taken: Rows) -> Iterator[int]:
        """From each atom, a shortest path to one that it was said not to reach."""
        circuit, size = self._circuit, self._algebra.size
        for source, targets in missed.items():
            paths, seen = [[source]], set[int]()
            for path in paths:  # grows on the way
                if len(path) > 1 and path[-1] in targets.cells:
                    steps = [self._edges.cells[a * size + b] for a, b in pairwise(path)]
                    yield circuit.either(-circuit.all(steps), targets.cells[path[-1]])
                    break
                onward = taken[path[-1]].cells if path[-1] in taken else {}
                paths += ([*path, atom] for atom in onward if atom not in seen)
                seen.update(onward)

    def _cuts(self, claimed: Rows, edges: Rows, reach: Rows) -> Iterator[int]:
        """For an atom to reach more than it did, some edge must lead out of what it reached."""
        reached = {atom: set(reach[atom].cells if atom in reach else ()) for atom in claimed}
        circuit, told = self._circuit, set[int]()
        for source in sorted(claimed, key=lambda atom: len(reached[atom])):
            if told.isdisjoint(inside := reached[source]):  # else it gains what those gain
                told.add(source)
                rows = (edges[atom].cells for atom in inside | {source} if atom in edges)
                leaving = (x for row in rows for atom, x in row.items() if atom not in inside)
                yield circuit.either(-self._algebra.some(claimed[source]), circuit.any(leaving))
