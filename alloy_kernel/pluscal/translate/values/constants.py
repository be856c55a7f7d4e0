"""TLA+ values that are known: integers, other atoms as they are spelled, sets and functions."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal

TRUE, FALSE, UNSET = "TRUE", "FALSE", "defaultInitValue"
NO_VALUE = "?"
# Tuples and records are functions too. The style only says how one is shown.
Style = Literal["", "tuple", "record"]


class Graph(Mapping["Constant", "Constant"]):
    """A function."""

    def __init__(self, pairs: Iterable[tuple[Constant, Constant]], style: Style = "") -> None:
        self._pairs, self.style = dict(pairs), style
        self._hash = hash(frozenset(self._pairs.items()))

    def __getitem__(self, key: Constant) -> Constant:
        return self._pairs[key]

    def __iter__(self) -> Iterator[Constant]:
        return iter(self._pairs)

    def __len__(self) -> int:
        return len(self._pairs)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Graph) and self._pairs == other._pairs


Constant = int | str | frozenset[Any] | Graph
Constants = frozenset[Constant]


def indices(length: int) -> Constants:
    return frozenset(range(1, length + 1))


def is_string(constant: Constant) -> bool:
    return isinstance(constant, str) and constant.startswith('"')


def is_compound(constant: Constant) -> bool:
    return not isinstance(constant, int | str)


def in_order(constants: Iterable[Constant]) -> list[Constant]:
    return sorted(constants, key=_rank)


def _rank(constant: Constant) -> tuple[Any, ...]:
    if isinstance(constant, Graph):
        return (
            3,
            len(constant),
            sorted((_rank(key), _rank(value)) for key, value in constant.items()),
        )
    if isinstance(constant, frozenset):
        return 2, len(constant), sorted(map(_rank, constant))
    return isinstance(constant, str), constant


def spelled(constant: Constant) -> str:
    if isinstance(constant, frozenset):
        return f"{{{', '.join(map(spelled, in_order(constant)))}}}"
    if not isinstance(constant, Graph):
        return NO_VALUE if constant == UNSET else str(constant)
    pairs = [(spelled(key), spelled(constant[key])) for key in in_order(constant)]
    if constant.style == "tuple" and set(constant) == indices(len(pairs)):
        return f"<<{', '.join(value for _, value in pairs)}>>"
    if constant.style == "record" and all(map(is_string, constant)):
        return f"[{', '.join(f'{key[1:-1]} |-> {value}' for key, value in pairs)}]"
    return f"[{', '.join(f'{key}: {value}' for key, value in pairs)}]"
