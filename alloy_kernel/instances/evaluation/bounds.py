"""The value of a declaration's right side: sets joined by arrows, with their multiplicities."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, combinations
from typing import NamedTuple

from alloy_kernel.instances.evaluation.relations import ALLOWS, EMPTY, product
from alloy_kernel.instances.evaluation.vast import size_of
from alloy_kernel.instances.trace import Row, Tuples
from alloy_kernel.semantics.typed import Arrow


class Counted(NamedTuple):
    """`lone A`, or a bare set, whose multiplicity is "set"."""

    multiplicity: str
    tuples: Tuples


class Arrowed(NamedTuple):
    """`left m -> n right`. The product is built only when something must range over it."""

    arrow: Arrow
    left: Bound
    right: Bound

    @property
    def tuples(self) -> Tuples:
        return product(self.left.tuples, self.right.tuples)


Bound = Counted | Arrowed


def fits(value: Tuples, bound: Bound) -> bool:
    if isinstance(bound, Counted):
        return value <= bound.tuples and ALLOWS[bound.multiplicity](size_of(value))
    arrow, left, right = bound
    split = arrow.left.type.arity
    fronts, backs = slice(split), slice(split, None)
    if not all(_holds_row(bound, row) for row in value):
        return False
    if arrow.is_seq and {row[0] for row in value} != set(range(len(value))):
        return False
    return _images_fit(value, fronts, left, backs, right, arrow.right_multiplicity) and _images_fit(
        value, backs, right, fronts, left, arrow.left_multiplicity
    )


def _holds_row(bound: Bound, row: Row) -> bool:
    if isinstance(bound, Counted):
        return row in bound.tuples
    split = bound.arrow.left.type.arity
    return _holds_row(bound.left, row[:split]) and _holds_row(bound.right, row[split:])


def _images_fit(
    value: Tuples, key: slice, keys: Bound, image: slice, images: Bound, multiplicity: str
) -> bool:
    """What `value` pairs with each tuple of `keys` has the multiplicity, and fits `images`."""
    if multiplicity == "set" and not _counts(images):
        return True
    groups: dict[Row, set[Row]] = {}
    for row in value:
        groups.setdefault(row[key], set()).add(row[image])

    def suits(rows: Tuples) -> bool:
        return ALLOWS[multiplicity](len(rows)) and fits(rows, images)

    # As in the Analyzer, a key is exempt unless it meets the multiplicities of `keys` by itself.
    return all(
        suits(frozenset(groups.get(row, EMPTY))) or not fits(frozenset([row]), keys)
        for row in (groups if suits(EMPTY) else keys.tuples)
    )


def _counts(bound: Bound) -> bool:
    if isinstance(bound, Counted):
        return bound.multiplicity != "set"
    arrow = bound.arrow
    plain = arrow.left_multiplicity == arrow.right_multiplicity == "set"
    return not plain or _counts(bound.left) or _counts(bound.right)


def count_candidates(bound: Bound) -> int:
    """How many values `candidates` gives, or 2^64 if more."""
    size = _size(bound)
    return size + 1 if _is_lone(bound) else 1 << min(size, 64)


def candidates(bound: Bound) -> Iterator[Tuples]:
    """Subsets of the bound, the smallest first, among which is every one that fits it."""
    rows = sorted(bound.tuples, key=repr)
    sizes = range(2 if _is_lone(bound) else len(rows) + 1)
    return map(frozenset, chain.from_iterable(combinations(rows, size) for size in sizes))


def _size(bound: Bound) -> int:
    if isinstance(bound, Counted):
        return size_of(bound.tuples)
    return _size(bound.left) * _size(bound.right)


def _is_lone(bound: Bound) -> bool:
    return isinstance(bound, Counted) and bound.multiplicity == "lone"
