"""The value of a declaration's right side: sets joined by arrows, with their multiplicities."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, combinations
from itertools import product as choices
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
    if isinstance(bound, Arrowed) and _is_function(bound):
        keys, images = min(_size(bound.left), 64), _size(bound.right)
        if bound.arrow.is_seq:
            count: int = sum(images**length for length in range(keys + 1))
        else:
            count = (images + (bound.arrow.right_multiplicity == "lone")) ** keys
        return min(count, 1 << 64) if images and keys else 1
    size = _size(bound)
    return size + 1 if _is_lone(bound) else 1 << min(size, 64)


def candidates(bound: Bound) -> Iterator[Tuples]:
    """Subsets of the bound, the smallest first, among which is every one that fits it."""
    if isinstance(bound, Arrowed) and _is_function(bound):
        return _functions(bound)
    rows = sorted(bound.tuples, key=repr)
    sizes = range(2 if _is_lone(bound) else len(rows) + 1)
    return map(frozenset, chain.from_iterable(combinations(rows, size) for size in sizes))


def _is_function(bound: Arrowed) -> bool:
    is_single = bound.arrow.is_seq or bound.arrow.right_multiplicity in ("one", "lone")
    return is_single and not _counts(bound.left)


def _functions(bound: Arrowed) -> Iterator[Tuples]:
    if not _size(bound):
        yield EMPTY
        return
    keys, images = (sorted(side.tuples, key=repr) for side in (bound.left, bound.right))
    sizes = range(len(keys) + 1)
    domains: Iterable[Sequence[Row]]
    if bound.arrow.is_seq:
        domains = ([(index,) for index in range(size)] for size in sizes)
    elif bound.arrow.right_multiplicity == "lone":
        domains = chain.from_iterable(combinations(keys, size) for size in sizes)
    else:
        domains = [keys]
    for domain in domains:
        for chosen in choices(images, repeat=len(domain)):
            yield frozenset(key + image for key, image in zip(domain, chosen, strict=True))


def _size(bound: Bound) -> int:
    if isinstance(bound, Counted):
        return size_of(bound.tuples)
    return _size(bound.left) * _size(bound.right)


def _is_lone(bound: Bound) -> bool:
    return isinstance(bound, Counted) and bound.multiplicity == "lone"
