"""`Int`, `univ` and `iden` at a bit width too great to list their tuples."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass
from itertools import chain
from typing import Any

from alloy_kernel.diagnostics import BUILT_IN
from alloy_kernel.instances.evaluation.arithmetic import Undefined
from alloy_kernel.instances.trace import Row, Tuples

_MOST_LISTED = 1 << 20


@dataclass(frozen=True, eq=False)
class Vast(Set[Row]):
    """The `listed` tuples, plus (n,) or (n, n) for every integer n, without storing those."""

    integers: range
    arity: int
    listed: Tuples  # none of the integers' own

    def __contains__(self, row: Any) -> bool:
        return row in self.listed or (self.covers(row[0]) and row[0] == row[-1])

    def __len__(self) -> int:
        return len(self.integers) + len(self.listed)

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


class Unlistable(Undefined):
    """There is a value, but too many integers take part to work it out."""


def require_listable(integers: range) -> None:
    if len(integers) > _MOST_LISTED:
        raise Unlistable(BUILT_IN, f"it would list all {len(integers):,} integers of the bit width")
