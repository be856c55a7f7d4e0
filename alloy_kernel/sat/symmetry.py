"""Lex-leader symmetry breaking: of instances that differ by a renaming of atoms, keep one."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise

from alloy_kernel.logic.switches import SWITCHES
from alloy_kernel.sat.gates import FALSE, TRUE
from alloy_kernel.sat.matrix import Algebra, Cells, Matrix

Renaming = dict[int, int]  # of the atoms that it moves
_Holding = dict[int, list[tuple[int, list[int]]]]  # for each atom, its tuples: index and atoms


def lex_leader_rules(
    algebra: Algebra, renamings: Sequence[Renaming], matrices: Iterable[Matrix], longest: int
) -> list[int]:
    """Literals that say: the cells are lexicographically no less than after any of the renamings.

    Comparing only a prefix is sound, so each comparison stops after `longest` cells for each pair
    of atoms swapped. With more matrices or more cells, the same rules come, and then others.
    """
    comparisons: list[list[tuple[int, int]]] = [[] for _ in renamings]
    for matrix in matrices:
        holding: _Holding | None = None
        for renaming, compared in zip(renamings, comparisons, strict=True):
            if room := longest * len(renaming) // 2 - len(compared):
                holding = _tuples_by_atom(algebra, matrix) if holding is None else holding
                compared += islice(_differing_cells(algebra, matrix.cells, holding, renaming), room)
    circuit = algebra.circuit
    rules = []
    for compared in comparisons:
        is_tied = TRUE
        for x, y in compared:
            rules.append(-circuit.all((is_tied, -x, y)))
            is_tied = circuit.pairs((is_tied, -x, is_tied, y))
    return rules


def swaps(classes: Sequence[Sequence[int]]) -> list[Renaming]:
    """Each exchange of two neighbours in a class of interchangeable atoms."""
    return [{a: b, b: a} for atoms in classes for a, b in pairwise(atoms)]


def joint_swaps(
    algebra: Algebra, classes: Sequence[Sequence[int]], matrices: Iterable[Matrix]
) -> list[Renaming]:
    """Exchanges of two neighbours on both sides of a function at once.

    Single swaps sort an injection from pigeons to holes into `P0->H0, P1->H1, …`. That leaves every
    renaming that moves a pigeon together with its hole, and those make pigeonhole arguments hard.
    """
    large = [atoms for atoms in classes if len(atoms) >= SWITCHES.least_for_joint_swaps]
    linked: dict[tuple[int, int], None] = {}
    for matrix in (each for each in matrices if each.arity == 2 and each.unique):
        for i, sources in enumerate(large):
            for j, targets in enumerate(large):
                if i != j and algebra.index((sources[0], targets[0])) in matrix.cells:
                    linked[min(i, j), max(i, j)] = None
    pairs = (zip(swaps([large[i]]), swaps([large[j]]), strict=False) for i, j in linked)
    return [one | other for each in pairs for one, other in each]


def _tuples_by_atom(algebra: Algebra, matrix: Matrix) -> _Holding:
    holding: _Holding = {}
    for index in matrix.cells:
        atoms = algebra.atoms(index, matrix.arity)
        for atom in atoms:
            holding.setdefault(atom, []).append((index, atoms))
    return holding


def _differing_cells(
    algebra: Algebra, cells: Cells, holding: _Holding, renaming: Renaming
) -> Iterator[tuple[int, int]]:
    places = set()
    for moved in renaming:
        for index, atoms in holding.get(moved, ()):
            image = algebra.index(map(renaming.get, atoms, atoms))
            places.add((index, image) if index < image else (image, index))
    # Equal pairs are dropped before the list is cut: the next matrix may be compared only once
    # all of this one has been, or what is kept is no prefix of the order.
    pairs = ((cells.get(index, FALSE), cells.get(image, FALSE)) for index, image in sorted(places))
    return ((x, y) for x, y in pairs if x != y)
