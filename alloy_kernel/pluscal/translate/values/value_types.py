"""A type is a finite set of values that holds all that an expression can be.

A type with just one value is a constant, so the rules that infer types also fold constants.

In Alloy a value is a few relations, its *parts*. A part's first columns are the keys that lead into
nested functions, and its last holds what is found there: an atom, the members of a set, or a tag
that tells a set from a function. `[a |-> 1, b |-> {2}]` has the atoms `"a" -> 1` and the members
`"b" -> 2`. A part that the type determines is left out, so most values have only one.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, combinations, product
from math import inf, prod
from typing import Literal, NamedTuple

from alloy_kernel.pluscal.translate.values.constants import (
    FALSE,
    TRUE,
    Constant,
    Constants,
    Graph,
    Style,
    in_order,
    indices,
    is_string,
)

SET_TAG, FUNCTION_TAG = "a set", "a function"
FEW_INTEGERS = 32  # more are known only by their least and greatest
_FEW_DOMAINS = 100

Row = tuple[Constant, ...]


class Slot(NamedTuple):
    """Names a part."""

    depth: int  # how many keys lead to it
    kind: Literal["atoms", "members", "tags"]

    def moved(self, by: int) -> Slot:
        return Slot(self.depth + by, self.kind)


ATOM, MEMBERS, TAG = Slot(0, "atoms"), Slot(0, "members"), Slot(0, "tags")


class SetType(NamedTuple):
    sure: Constants
    possible: Constants


class FunctionType(NamedTuple):
    entries: Mapping[Constant, ValueType]  # for each key that it may have
    sure: Constants  # the keys that it always has
    domains: frozenset[Constants] | None  # None if it may have any of the other keys
    style: Style = ""

    @classmethod
    def of(
        cls, entries: Mapping[Constant, ValueType], domains: Iterable[Constants], style: Style = ""
    ) -> FunctionType | None:
        """None if no function has one of these domains."""
        filled = {key for key, entry in entries.items() if entry.size}
        if not (kept := frozenset(each for each in domains if each <= filled)):
            return None
        used, sure = frozenset().union(*kept), frozenset.intersection(*kept)
        entries = {key: entries[key] for key in in_order(used)}
        return cls(entries, sure, kept if len(kept) <= _FEW_DOMAINS else None, style)

    @property
    def lengths(self) -> list[int]:
        """Of the sequences among these functions."""
        prefixes = map(indices, range(len(self.entries) + 1))
        return [len(each) for each in prefixes if self.allows(each)]

    def allows(self, domain: Constants) -> bool:
        if self.domains is None:
            return self.sure <= domain <= self.entries.keys()
        return domain in self.domains


@dataclass(frozen=True)
class ValueType:
    integers: Sequence[int] = ()  # in order, as `integers_of` gives them
    atoms: Constants = frozenset()  # strings, booleans and model values
    sets: SetType | None = None
    functions: FunctionType | None = None

    @cached_property
    def size(self) -> int:
        size = count(self.integers) + len(self.atoms)
        if self.sets:
            size += 1 << len(self.sets.possible) - len(self.sets.sure)
        if functions := self.functions:
            sizes = {key: entry.size for key, entry in functions.entries.items()}
            if functions.domains is None:
                return size + prod(n + (key not in functions.sure) for key, n in sizes.items())
            size += sum(prod(map(sizes.__getitem__, each)) for each in functions.domains)
        return size

    def values(self) -> Iterator[Constant]:
        yield from chain(self.integers, in_order(self.atoms))
        if self.sets:
            yield from _between(*self.sets)
        if functions := self.functions:
            domains = functions.domains or _between(functions.sure, frozenset(functions.entries))
            for keys in sorted(map(in_order, domains), key=len):
                for row in product(*(functions.entries[key].values() for key in keys)):
                    yield Graph(zip(keys, row, strict=True), functions.style)

    @cached_property
    def known(self) -> Constant | None:
        return next(self.values()) if self.size == 1 else None

    def __contains__(self, value: Constant) -> bool:
        if isinstance(value, frozenset):
            return self.sets is not None and self.sets.sure <= value <= self.sets.possible
        if not isinstance(value, Graph):
            return value in (self.integers if isinstance(value, int) else self.atoms)
        if not (self.functions and self.functions.allows(frozenset(value))):
            return False
        return all(each in self.functions.entries[key] for key, each in value.items())

    @property
    def is_scalar(self) -> bool:
        return not (self.sets or self.functions)

    @cached_property
    def variants(self) -> list[ValueType]:
        """Its scalars, its sets and its functions, as far as it has any."""
        kinds = (
            ValueType(self.integers, self.atoms),
            ValueType(sets=self.sets),
            ValueType(functions=self.functions),
        )
        return [each for each in kinds if each.size]

    @cached_property
    def depth(self) -> int:
        entries = self.functions.entries.values() if self.functions else ()
        return max((entry.depth + 1 for entry in entries), default=0)

    @cached_property
    def slots(self) -> list[Slot]:
        """Of the parts that it does not determine."""
        return [slot for slot in every_slot(self.depth) if self.rows(slot) is None]

    def rows(self, slot: Slot) -> frozenset[Row] | None:
        """The tuples of a part, if all its values agree on them."""
        if slot not in self._rows:
            self._rows[slot] = self._common_rows(slot)
        return self._rows[slot]

    @cached_property
    def _rows(self) -> dict[Slot, frozenset[Row] | None]:
        return {}

    def _common_rows(self, slot: Slot) -> frozenset[Row] | None:
        rows: list[Row] = []
        if slot.depth and self.functions:
            for key, entry in self.functions.entries.items():
                inner = entry.rows(slot.moved(-1))
                if inner is None or (inner and key not in self.functions.sure):
                    return None
                rows += ((key, *row) for row in inner)
        elif slot == ATOM:
            if count(self.integers) + len(self.atoms) > 1:
                return None
            rows += zip([*self.integers, *self.atoms])
        elif slot == MEMBERS and self.sets:
            if self.sets.sure != self.sets.possible:
                return None
            rows += zip(self.sets.sure)
        elif slot == TAG:
            rows += zip([SET_TAG] * bool(self.sets) + [FUNCTION_TAG] * bool(self.functions))
        return None if rows and len(self.variants) > 1 else frozenset(rows)


NOTHING = ValueType()
BOOLEAN = ValueType(atoms=frozenset([TRUE, FALSE]))


def every_slot(depth: int) -> list[Slot]:
    return [slot.moved(by) for by in range(depth + 1) for slot in (ATOM, MEMBERS, TAG)]


def count(integers: Sequence[int]) -> int:
    """`len` refuses a very long range."""
    return integers.stop - integers.start if isinstance(integers, range) else len(integers)


def integers_of(*groups: Iterable[int]) -> Sequence[int]:
    """At least all of these. Equal sets get equal forms."""
    is_long = any(isinstance(each, range) and count(each) > FEW_INTEGERS for each in groups)
    ends = (
        (*each[:1], *each[-1:]) if is_long and isinstance(each, range) else each for each in groups
    )
    numbers = tuple(sorted({number for each in ends for number in each}))
    return range(numbers[0], numbers[-1] + 1) if is_long or numbers[FEW_INTEGERS:] else numbers


def _between(least: Constants, most: Constants) -> Iterator[Constants]:
    others = in_order(most - least)
    sizes = range(len(others) + 1)
    return (least.union(each) for size in sizes for each in combinations(others, size))


def type_of(constant: Constant) -> ValueType:
    if isinstance(constant, Graph):
        entries = {key: type_of(value) for key, value in constant.items()}
        return ValueType(functions=FunctionType.of(entries, [frozenset(entries)], constant.style))
    if isinstance(constant, frozenset):
        return ValueType(sets=SetType(constant, constant))
    return (
        ValueType((constant,))
        if isinstance(constant, int)
        else ValueType(atoms=frozenset([constant]))
    )


def union(types: Iterable[ValueType]) -> ValueType:
    """A type that has the values of all of them."""
    filled = [each for each in types if each.size]
    if len(filled) < 2:
        return filled[0] if filled else NOTHING
    sets = [each.sets for each in filled if each.sets]
    return ValueType(
        integers_of(*(each.integers for each in filled)),
        frozenset().union(*(each.atoms for each in filled)),
        SetType(
            frozenset.intersection(*(each.sure for each in sets)),
            frozenset().union(*(each.possible for each in sets)),
        )
        if sets
        else None,
        _function_union([each.functions for each in filled if each.functions]),
    )


def _function_union(types: list[FunctionType]) -> FunctionType | None:
    if len(types) < 2:
        return types[0] if types else None
    keys = in_order(frozenset().union(*(each.entries for each in types)))
    entries = {key: union(each.entries.get(key, NOTHING) for each in types) for key in keys}
    style = max(each.style for each in types)
    if all(each.domains for each in types):
        return FunctionType.of(entries, (d for each in types for d in each.domains or ()), style)
    return FunctionType(entries, frozenset.intersection(*(e.sure for e in types)), None, style)


def at_depth(type_: ValueType, depth: int) -> ValueType:
    """What so many keys can lead to."""
    for _ in range(depth):
        type_ = union(type_.functions.entries.values()) if type_.functions else NOTHING
    return type_


def may_meet(a: ValueType, b: ValueType) -> bool:
    """False only if they have no value in common."""
    if (known := a.known if a.known is not None else b.known) is not None:
        return known in a and known in b
    if a.integers and b.integers:
        fewer, more = sorted((a.integers, b.integers), key=count)
        if count(fewer) > FEW_INTEGERS or any(each in more for each in fewer):
            return True
    return bool(a.atoms & b.atoms or (a.sets and b.sets) or (a.functions and b.functions))


def leapt(old: ValueType, new: ValueType, allowed: range) -> ValueType:
    """`new`, with integers that keep growing taken as far as they may go, to save passes."""
    integers, before = new.integers, old.integers
    if before and count(integers) > max(count(before), FEW_INTEGERS // 4):
        least = min(allowed[0] if integers[0] < before[0] else inf, integers[0])
        greatest = max(allowed[-1] if integers[-1] > before[-1] else -inf, integers[-1])
        integers = integers_of(range(int(least), int(greatest) + 1))
    functions = new.functions
    if functions and old.functions:
        earlier = old.functions.entries.get
        entries = {k: leapt(earlier(k, NOTHING), e, allowed) for k, e in functions.entries.items()}
        functions = functions._replace(entries=entries)
    return replace(new, integers=integers, functions=functions)


def kinds(type_: ValueType) -> list[str]:
    """What its values are, in words. Model values are left out: they may stand for anything."""
    tests = {
        "an integer": type_.integers,
        "a boolean": type_.atoms & BOOLEAN.atoms,
        "a string": any(map(is_string, type_.atoms)),
        "a set": type_.sets,
        "a function": type_.functions,
    }
    return [word for word, holds in tests.items() if holds]
