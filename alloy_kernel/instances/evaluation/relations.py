"""The relational operators, on plain sets of tuples."""

from collections.abc import Callable, Iterable
from typing import Any, cast

from alloy_kernel.instances.evaluation.vast import Described, Steps, Unlistable, Vast, size_of
from alloy_kernel.instances.trace import Atom, Row, Tuples

EMPTY: Tuples = frozenset()
Index = dict[Atom, Tuples]

_MOST_INDEXES = 4096


class Joiner:
    """Joins relations, and keeps the index of each relation that it has looked into."""

    def __init__(self) -> None:
        self._by_first: dict[Tuples, Index] = {}
        self._by_last: dict[Tuples, Index] = {}

    def join(self, left: Tuples, right: Tuples) -> Tuples:
        if not left or not right:
            return EMPTY
        if type(right) is not frozenset or type(left) is not frozenset:
            return self._join_vast(left, right)
        if len(left) == 1:
            (row,) = left
            if len(row) == 1:
                return self._rests(right).get(row[0], EMPTY)
        if len(right) == 1:
            (row,) = right
            if len(row) == 1:
                return self._fronts(left).get(row[0], EMPTY)
        rests = self._rests(right).get
        return frozenset([row[:-1] + rest for row in left for rest in rests(row[-1], EMPTY)])

    def _join_vast(self, left: Tuples | Vast, right: Tuples | Vast) -> Tuples:
        if isinstance(right, Steps):
            return right.after(frozenset(left))
        if isinstance(left, Steps):
            return transpose(left.reversed().after(transpose(frozenset(right))))
        if isinstance(right, Vast):
            through = [row[: len(row) + right.arity - 2] for row in left if right.covers(row[-1])]
            return self.join(frozenset(left), right.listed).union(through)
        assert isinstance(left, Vast)
        through = [row[2 - left.arity :] for row in right if left.covers(row[0])]
        return self.join(left.listed, right).union(through)

    def _rests(self, relation: Tuples) -> Index:
        return self._by_first.get(relation) or _index(self._by_first, relation, 0, slice(1, None))

    def _fronts(self, relation: Tuples) -> Index:
        return self._by_last.get(relation) or _index(self._by_last, relation, -1, slice(-1))


def _index(kept: dict[Tuples, Index], relation: Tuples, column: int, others: slice) -> Index:
    groups: dict[Atom, list[Row]] = {}
    for row in relation:
        groups.setdefault(row[column], []).append(row[others])
    if len(kept) == _MOST_INDEXES:
        kept.clear()
    index = kept[relation] = {atom: frozenset(rows) for atom, rows in groups.items()}
    return index


def unary(atoms: Iterable[Atom]) -> Tuples:
    return frozenset([(atom,) for atom in atoms])


def product(left: Tuples, right: Tuples) -> Tuples:
    return frozenset([front + back for front in left for back in right])


def union(*relations: Tuples) -> Tuples:
    try:
        return EMPTY.union(*relations)
    except Unlistable:
        vast, *others = [each for each in relations if not isinstance(each, frozenset)]
        if not others and isinstance(vast, Vast):
            return vast | EMPTY.union(*[each for each in relations if each is not vast])
        return cast(Tuples, Described(lambda row: any(row in each for each in relations)))


def transpose(relation: Tuples) -> Tuples:
    if isinstance(relation, Steps):
        return cast(Tuples, relation.reversed())
    return frozenset([row[::-1] for row in relation])


def closure(relation: Tuples) -> Tuples:
    successors: dict[Atom, set[Atom]] = {}
    for source, target in relation:
        successors.setdefault(source, set()).add(target)
    for middle, beyond in successors.items():
        for reached in successors.values():
            if middle in reached:
                reached |= beyond
    return frozenset([(start, end) for start, reached in successors.items() for end in reached])


def override(old: Tuples, new: Tuples) -> Tuples:
    replaced = {row[0] for row in new}
    return EMPTY.union(new, [row for row in old if row[0] not in replaced])


def restrict_domain(domain: Tuples, relation: Tuples) -> Tuples:
    if type(relation) is not frozenset and size_of(domain) < size_of(relation):
        relation = _vast_within(relation, domain)
    return frozenset([row for row in relation if row[:1] in domain])


def restrict_range(relation: Tuples, allowed: Tuples) -> Tuples:
    if type(relation) is not frozenset and size_of(allowed) < size_of(relation):
        relation = _vast_within(relation, allowed)
    return frozenset([row for row in relation if row[-1:] in allowed])


def _vast_within(relation: Any, atoms: Tuples) -> Tuples:
    """A `Vast` relation without the tuples of the integers that are not among `atoms`."""
    listed: Tuples = relation.listed
    return listed.union([row * relation.arity for row in atoms if relation.covers(row[0])])


def are_disjoint(*relations: Tuples) -> bool:
    return len(EMPTY.union(*relations)) == sum(map(len, relations))


def is_total_order(elements: Tuples, first: Tuples, successor: Tuples) -> bool:
    """`first` is one element, and `successor` is just the chain from it through all the others."""
    if len(first) != 1 or len(successor) != len(elements) - 1:
        return False
    following = {row[:1]: row[1:] for row in successor}
    chain = list(first)
    while chain[-1] in following:
        chain.append(following.pop(chain[-1]))
    return elements == set(chain)


# Whether a number of tuples suits a multiplicity.
ALLOWS: dict[str, Callable[[int], bool]] = {
    "set": lambda count: True,
    "no": lambda count: count == 0,
    "one": lambda count: count == 1,
    "lone": lambda count: count <= 1,
    "some": lambda count: count >= 1,
}
