"""Gives a state's atoms the names that all its renamed copies get too."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping

from alloy_kernel.instances.canonical import Fact, canonical_form, canonical_order
from alloy_kernel.instances.trace import Atom, State, Tuples, atom_order, sorted_tuples
from alloy_kernel.logic.atoms import Order, total_orders
from alloy_kernel.semantics.typed import Module

Renaming = Mapping[Atom, Atom]  # a permutation, without the atoms that it leaves alone


def kind_of(atom: Atom) -> str | None:
    """The name of an atom's signature. None for a number or a string, which no renaming moves."""
    return None if isinstance(atom, int) or atom[0] == '"' else atom.rpartition("$")[0]


def renamed_tuples(tuples: Tuples, renaming: Renaming) -> Tuples:
    if not renaming:
        return tuples
    return frozenset([tuple([renaming.get(atom, atom) for atom in row]) for row in tuples])


def renamed_state(state: State, renaming: Renaming) -> State:
    return {relation: renamed_tuples(tuples, renaming) for relation, tuples in state.items()}


def composed(first: Renaming, then: Renaming) -> Renaming:
    images = {atom: then.get(first.get(atom, atom), first.get(atom, atom)) for atom in first}
    return {old: new for old, new in {**then, **images}.items() if old != new}


def inverted(renaming: Renaming) -> Renaming:
    return {new: old for old, new in renaming.items()}


def in_order(order: Order, state: State) -> list[Atom]:
    following = {row[1]: row[2] for row in state[order.next]}
    atoms = [row[1] for row in state[order.first]]
    while atoms and atoms[-1] in following:
        atoms.append(following[atoms[-1]])
    return atoms


def sameness(relations: Iterable[Tuples]) -> Hashable:
    """Equal for two lists of relations just when a renaming turns one into the other."""
    return canonical_form(_facts(relations)[0])


class Namer:
    def __init__(self, module: Module) -> None:
        self._orders = list(total_orders(module))

    def naming(self, state: State) -> Renaming:
        """Numbers the atoms of each signature from 0, and those of an ordered one in its order."""
        facts, atoms = _facts(state.values())
        ranks = {a: rank for each in self._orders for rank, a in enumerate(in_order(each, state))}
        counts: Counter[str | None] = Counter()
        names: dict[Atom, Atom] = {}
        ordered = (atoms[number] for number in canonical_order(facts))
        for atom in sorted(ordered, key=lambda atom: ranks.get(atom, 0)):
            kind = kind_of(atom)
            names[atom] = f"{kind}${counts[kind]}"
            counts[kind] += 1
        # An atom of a `var` signature that is not in this state takes a name that has come free.
        displaced = sorted(set(names.values()) - set(names), key=atom_order)
        freed = sorted(set(names) - set(names.values()), key=atom_order)
        names.update(zip(displaced, freed, strict=True))
        return {old: new for old, new in names.items() if old != new}


def _facts(relations: Iterable[Tuples]) -> tuple[list[Fact], list[Atom]]:
    numbers: dict[Atom, int] = {}
    facts: list[Fact] = []
    for index, tuples in enumerate(relations):
        for row in sorted_tuples(tuples):  # so that no choice among equals depends on hashing
            kinds = [kind_of(atom) for atom in row]
            label = (index, *[kind or repr(atom) for kind, atom in zip(kinds, row, strict=True)])
            moving = (atom for kind, atom in zip(kinds, row, strict=True) if kind)
            facts.append((label, tuple([numbers.setdefault(a, len(numbers)) for a in moving])))
    return facts, list(numbers)
