"""Lex-leader symmetry breaking: of instances that differ by swapping two atoms, keep one."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise

from alloy_kernel.sat.gates import FALSE, TRUE
from alloy_kernel.sat.matrix import Algebra, Cells, Matrix


def break_symmetries(
    algebra: Algebra, classes: Sequence[Sequence[int]], matrices: Iterable[Matrix], longest: int
) -> int:
    """A literal: the cells are lexicographically no less than after any swap of neighbours.

    `classes` lists interchangeable atoms. Comparing only a prefix is sound, so each comparison
    stops after `longest` cells.
    """
    swaps: dict[tuple[int, int], list[tuple[int, int]]] = {
        swap: [] for atoms in classes for swap in pairwise(atoms)
    }
    unfinished = list(swaps)
    for matrix in matrices:
        if not unfinished:
            break
        holding = _tuples_by_atom(algebra, matrix)
        for swap in unfinished:
            if swap[0] in holding or swap[1] in holding:
                touched = holding.get(swap[0], []) + holding.get(swap[1], [])
                differing = _differing_cells(algebra, matrix.cells, touched, swap)
                swaps[swap] += islice(differing, longest - len(swaps[swap]))
        unfinished = [swap for swap in unfinished if len(swaps[swap]) < longest]
    circuit = algebra.circuit
    rules = []
    for compared in swaps.values():
        rest = TRUE
        for x, y in reversed(compared):
            rest = -circuit.pairs((-x, y, -x, -rest, y, -rest))
        rules.append(rest)
    return circuit.all(rules)


def _tuples_by_atom(algebra: Algebra, matrix: Matrix) -> dict[int, list[tuple[int, list[int]]]]:
    holding: dict[int, list[tuple[int, list[int]]]] = {}
    for index in matrix.cells:
        atoms = algebra.atoms(index, matrix.arity)
        for atom in atoms:
            holding.setdefault(atom, []).append((index, atoms))
    return holding


def _differing_cells(
    algebra: Algebra, cells: Cells, touched: list[tuple[int, list[int]]], swap: tuple[int, int]
) -> Iterator[tuple[int, int]]:
    renamed = {swap[0]: swap[1], swap[1]: swap[0]}.get
    places = set()
    for index, atoms in touched:
        image = algebra.index(map(renamed, atoms, atoms))
        places.add((index, image) if index < image else (image, index))
    # Equal pairs are dropped before the list is cut: the next matrix may be compared only once
    # all of this one has been, or what is kept is no prefix of the order.
    pairs = ((cells.get(index, FALSE), cells.get(image, FALSE)) for index, image in sorted(places))
    return ((x, y) for x, y in pairs if x != y)
