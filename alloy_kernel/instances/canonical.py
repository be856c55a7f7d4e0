"""Canonical labelling of a set of labelled tuples, by individualisation and refinement.

Colour refinement separates atoms by how they occur. Those still alike are split into connected
components. Only a component that will not split needs a search: each atom of one colour is singled
out in turn, and the least result is kept.
"""

from collections import Counter
from collections.abc import Hashable, Iterator
from itertools import product
from math import perm, prod
from typing import Any

Atoms = tuple[int, ...]
Fact = tuple[Any, Atoms]  # a sortable label, and the tuple that has it
Colours = dict[int, int]


def canonical_form(facts: list[Fact]) -> Hashable:
    """Equal for two sets of facts just when a renaming of atoms turns one into the other."""
    labels, ranked = _ranked(facts)
    return labels, _renamed(ranked, _order(ranked, _uncoloured(facts)))


def canonical_order(facts: list[Fact]) -> list[int]:
    """The atoms, in the order in which `canonical_form` numbers them."""
    return _order(_ranked(facts)[1], _uncoloured(facts))


def _ranked(facts: list[Fact]) -> tuple[tuple[Any, ...], list[Fact]]:
    labels = sorted({label for label, _ in facts})
    ranks = {label: rank for rank, label in enumerate(labels)}
    return tuple(labels), [(ranks[label], atoms) for label, atoms in facts]


def _uncoloured(facts: list[Fact]) -> Colours:
    return {atom: 0 for _, atoms in facts for atom in atoms}


def _renamed(facts: list[Fact], order: list[int]) -> tuple[Fact, ...]:
    place = {atom: index for index, atom in enumerate(order)}.__getitem__
    return tuple(sorted([(label, tuple(map(place, atoms))) for label, atoms in facts]))


def _order(facts: list[Fact], colours: Colours) -> list[int]:
    """The atoms by colour, in an order that is the same up to symmetry under any renaming."""
    colours = _refined(facts, colours)
    cells: dict[int, list[int]] = {}
    for atom, colour in colours.items():
        cells.setdefault(colour, []).append(atom)
    if len(cells) == len(colours):
        return sorted(colours, key=colours.__getitem__)
    parts = _parts(list(_telling_facts(facts, colours, cells)))
    if len(parts) == 1 and len(parts[0][1]) == len(colours):
        _, colour = min((len(cell), colour) for colour, cell in cells.items())
        return _least_order(parts[0][0], colours, cells[colour])
    ordered = []
    for part, atoms in parts:
        order = _order(part, {atom: colours[atom] for atom in atoms})
        ordered.append(([colours[atom] for atom in order], _renamed(part, order), order))
    tied = [atom for _, _, order in sorted(ordered) for atom in order]
    return sorted(dict.fromkeys([*tied, *colours]), key=colours.__getitem__)


def _refined(facts: list[Fact], colours: Colours) -> Colours:
    count = len(set(colours.values()))
    while count < len(colours):
        uses: dict[int, list[Any]] = {atom: [] for atom in colours}
        colour_of = colours.__getitem__
        for label, atoms in facts:
            seen = (label, *map(colour_of, atoms))
            for column, atom in enumerate(atoms):
                uses[atom].append((column, seen))
        profiles = {atom: (colours[atom], *sorted(found)) for atom, found in uses.items()}
        ranks = {profile: rank for rank, profile in enumerate(sorted(set(profiles.values())))}
        if len(ranks) == count:
            break
        colours, count = {atom: ranks[profile] for atom, profile in profiles.items()}, len(ranks)
    return colours


def _telling_facts(
    facts: list[Fact], colours: Colours, cells: dict[int, list[int]]
) -> Iterator[Fact]:
    """The facts about atoms that share a colour, with all other atoms moved into the labels.

    A label that most possible tuples have is replaced by its complement, which splits better.
    """
    groups: dict[Any, set[Atoms]] = {}
    for label, atoms in facts:
        pattern = tuple([(colours[atom], atoms.index(atom)) for atom in atoms])
        alike = [atom for atom in dict.fromkeys(atoms) if len(cells[colours[atom]]) > 1]
        if alike:
            groups.setdefault((label, pattern), set()).add(tuple(alike))
    for rank, key in enumerate(sorted(groups)):
        rows = groups[key]
        columns = [colours[atom] for atom in next(iter(rows))]
        possible = prod(perm(len(cells[colour]), n) for colour, n in Counter(columns).items())
        if len(rows) == possible:
            continue
        if 2 * len(rows) > possible:
            every = product(*[cells[colour] for colour in columns])
            rows = {row for row in every if len(set(row)) == len(row)} - rows
        for row in rows:
            yield rank, row


def _parts(facts: list[Fact]) -> list[tuple[list[Fact], set[int]]]:
    """The facts and the atoms of each connected part."""
    classes = _Classes()
    for _, atoms in facts:
        for atom in atoms[1:]:
            classes.merge(atoms[0], atom)
    parts: dict[int, tuple[list[Fact], set[int]]] = {}
    for fact in facts:
        members, atoms_in_part = parts.setdefault(classes.find(fact[1][0]), ([], set()))
        members.append(fact)
        atoms_in_part.update(fact[1])
    return list(parts.values())


def _least_order(facts: list[Fact], colours: Colours, cell: list[int]) -> list[int]:
    orders: dict[tuple[Fact, ...], list[int]] = {}
    orbits = _Classes()
    tried: list[int] = []
    doubled = {atom: 2 * colour + 1 for atom, colour in colours.items()}
    for atom in cell:
        if any(orbits.find(atom) == orbits.find(other) for other in tried):
            continue
        tried.append(atom)
        order = _order(facts, doubled | {atom: 2 * colours[atom]})
        # Two orders that give one form differ by a symmetry, which spares trying its images.
        for one, other in zip(order, orders.setdefault(_renamed(facts, order), order), strict=True):
            orbits.merge(one, other)
    return orders[min(orders)]


class _Classes:
    """Union-find."""

    def __init__(self) -> None:
        self._parents: dict[int, int] = {}

    def find(self, atom: int) -> int:
        parents = self._parents
        while atom in parents:
            parent = parents[atom]
            parents[atom] = atom = parents.get(parent, parent)
        return atom

    def merge(self, one: int, other: int) -> None:
        one, other = self.find(one), self.find(other)
        if one != other:
            self._parents[other] = one
