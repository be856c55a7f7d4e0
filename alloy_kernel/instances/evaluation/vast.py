"""`Int`, `univ`, `iden`, `next` and ranges, at a bit width too great to list their tuples."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator, Set
from dataclasses import dataclass
from itertools import chain
from typing import Any, NoReturn

from alloy_kernel.diagnostics import BUILT_IN, Span
from alloy_kernel.instances.evaluation.arithmetic import Undefined
from alloy_kernel.instances.trace import Row, Tuples

_MOST_LISTED = 1 << 20
MOST_FILTERED = 1 << 16  # past so many integers, a comprehension or `next` is `Described`


@dataclass(frozen=True, eq=False)
class Vast(Set[Row]):
    """The `listed` tuples, plus (n,) or (n, n) for every integer n, without storing those."""

    integers: range
    arity: int
    listed: Tuples  # none of the integers' own

    def __contains__(self, row: Any) -> bool:
        return row in self.listed or (self.covers(row[0]) and row[0] == row[-1])

    def __len__(self) -> int:
        if self.size > sys.maxsize:
            require_listable(self.integers)
        return self.size

    def __bool__(self) -> bool:
        return True

    @property
    def size(self) -> int:
        return self.integers.stop - self.integers.start + len(self.listed)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Set) and self <= other and self >= other

    def __le__(self, other: Set[Any]) -> bool:
        if isinstance(other, Vast):
            return self.listed <= other.listed
        is_small = isinstance(other, frozenset) and len(other) < self.size
        return not is_small and all(row in other for row in self)

    def __ge__(self, other: Set[Any]) -> bool:
        return other <= self if isinstance(other, Vast) else all(row in self for row in other)

    def __and__(self, other: Set[Any]) -> Set[Row]:
        if isinstance(other, Vast):
            return Vast(self.integers, self.arity, self.listed & other.listed)
        return other & self if isinstance(other, Described) else super().__and__(other)

    def __sub__(self, other: Set[Any]) -> Set[Row]:
        if isinstance(other, Vast):
            return self.listed - other.listed
        if isinstance(other, frozenset) and not any(self.covers(row[0]) for row in other):
            return Vast(self.integers, self.arity, self.listed - other)
        if self.size > MOST_FILTERED:
            return Described(lambda row: row in self and row not in other)
        return super().__sub__(other)

    def __iter__(self) -> Iterator[Row]:
        require_listable(self.integers)
        return chain(self.listed, ((number,) * self.arity for number in self.integers))

    def __hash__(self) -> int:
        return hash(self.listed)

    def __or__(self, other: Iterable[Any]) -> Vast:
        more = [row for row in other if row not in self]
        return Vast(self.integers, self.arity, self.listed.union(more))

    @classmethod
    def _from_iterable(cls, rows: Iterable[Any]) -> frozenset[Any]:
        return frozenset(rows)

    def covers(self, atom: object) -> bool:
        return type(atom) is int and atom in self.integers


class Described(Set[Row]):
    """A set that can only say whether it has a tuple. All else about it is `Unlistable`."""

    def __init__(self, has: Callable[[Row], bool], span: Span = BUILT_IN) -> None:
        self._has = has
        self.refusal = Unlistable(span, "it would have to try every integer of the bit width")

    def __contains__(self, row: Any) -> bool:
        return self._has(row)

    def __iter__(self) -> NoReturn:
        raise self.refusal

    def __len__(self) -> NoReturn:
        raise self.refusal

    def __hash__(self) -> int:
        return id(self)

    def __ge__(self, other: Set[Any]) -> bool:
        return all(row in self for row in other)

    def __and__(self, other: Set[Any]) -> Set[Row]:
        if isinstance(other, frozenset):
            return frozenset(filter(self._has, other))
        return Described(lambda row: row in self and row in other, self.refusal.span)

    __rand__ = __and__

    def __sub__(self, other: Set[Any]) -> Described:
        return Described(lambda row: row in self and row not in other, self.refusal.span)

    def __rsub__(self, other: Tuples) -> Tuples:
        return frozenset(row for row in other if row not in self)


class Steps(Described):
    """Relates each integer to the one that is `by` greater: `next`, or `prev`."""

    def __init__(self, integers: range, by: int) -> None:
        super().__init__(lambda row: row[1:] in self.after(frozenset([row[:1]])))
        self.integers, self.by = integers, by

    def __bool__(self) -> bool:
        return True

    def reversed(self) -> Steps:
        return Steps(self.integers, -self.by)

    def after(self, rows: Tuples) -> Tuples:
        moved = ((*front, last + self.by) for *front, last in rows if type(last) is int)
        return frozenset(row for row in moved if row[-1] in self.integers)


def size_of(tuples: Set[Row]) -> int:
    """`len`, which Python allows only below 2^63."""
    return tuples.size if type(tuples) is Vast else len(tuples)


class Unlistable(Undefined):
    """There is a value, but too many integers take part to work it out."""


def require_listable(integers: range) -> None:
    if (count := integers.stop - integers.start) > _MOST_LISTED:
        raise Unlistable(BUILT_IN, f"it would list all {count:,} integers of the bit width")
