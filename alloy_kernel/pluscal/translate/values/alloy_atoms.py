"""Gives each constant an Alloy atom, and writes the relations that hold constants.

A set or a function that is a member of a set, or a key, needs an atom too: its *box*, which is a
string. One table for each slot leads from the boxes to their parts.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache

from alloy_kernel.logic.integers import bits_for
from alloy_kernel.pluscal.translate.values import alloy
from alloy_kernel.pluscal.translate.values.alloy import AlloyText
from alloy_kernel.pluscal.translate.values.constants import (
    FALSE,
    TRUE,
    Constant,
    Constants,
    in_order,
    is_compound,
    is_string,
    spelled,
)
from alloy_kernel.pluscal.translate.values.tla_value import Element, TlaValue, made
from alloy_kernel.pluscal.translate.values.value_types import (
    ATOM,
    FEW_INTEGERS,
    FUNCTION_TAG,
    SET_TAG,
    Row,
    Slot,
    ValueType,
    at_depth,
    count,
    type_of,
    union,
)

_LONGEST_LABEL = 40


class AlloyAtoms:
    def __init__(
        self, width: int, room: int, new_name: Callable[[str], str], tick: Callable[[], None]
    ) -> None:
        self.tick = tick  # raises once the time is up
        self.width, self.room = width, room  # of integers, and of recursion
        self.longest = room  # of sequences
        self.needed_bits = 0  # for the integers that were written as atoms
        self.is_lenient = False  # a value of the wrong kind fails only when it is reached
        self.helpers: set[str] = set()
        self.texts: dict[Constant, str] = {TRUE: TRUE, FALSE: FALSE}
        self.signatures: list[str] = []
        self._new_name = new_name
        self._tables: dict[Slot, str] = {}
        self.type_among = cache(lambda among: union(map(type_of, among)))

    @property
    def integers(self) -> range:
        return range(-(1 << self.width - 1), 1 << self.width - 1)

    def helper(self, name: str, *arguments: AlloyText) -> AlloyText:
        """A call of one of the functions that are written out only if they are needed."""
        self.helpers.add(name)
        return AlloyText(f"{name}[{', '.join(each.text for each in arguments)}]")

    def atom(self, constant: Constant) -> AlloyText:
        self.tick()
        if isinstance(constant, int):
            self.needed_bits = max(self.needed_bits, bits_for(constant))
            return alloy.number(constant)
        if constant not in self.texts:
            self.texts[constant] = self._new_atom(constant)
        return AlloyText(self.texts[constant])

    def _new_atom(self, constant: Constant) -> str:
        """Alloy has no empty string, and fewer escapes."""
        if is_string(constant):
            inside = re.sub(r'[\\"%#]|[^ -~]', _escaped, str(constant)[1:-1])
            return f'"{inside or "%"}"'
        if is_compound(constant):
            label = re.sub(r'[\\"]|[^ -~]', "", spelled(constant))[:_LONGEST_LABEL]
            return f'"#{len(self.texts)} {label}"'
        self.signatures.append(self._new_name(str(constant)))
        return self.signatures[-1]

    def listed(self, constants: Iterable[Constant]) -> AlloyText:
        return alloy.joined("+", [self.atom(each) for each in in_order(constants)])

    def relation(self, rows: Collection[Row], arity: int) -> AlloyText:
        """Keys with the same rest are written together: `(1 + 2) -> 0`."""
        if arity == 1 or not rows:
            return self.listed(row[0] for row in rows) if rows else alloy.empty(arity)
        rests: dict[Constant, set[Row]] = {}
        for key, *rest in rows:
            rests.setdefault(key, set()).add(tuple(rest))
        keys: dict[frozenset[Row], list[Constant]] = {}
        for key in in_order(rests):
            keys.setdefault(frozenset(rests[key]), []).append(key)
        products = (
            (self.listed(own), self.relation(rest, arity - 1)) for rest, own in keys.items()
        )
        return alloy.joined("+", [alloy.product(*each) for each in products])

    def part(self, value: TlaValue, slot: Slot) -> AlloyText:
        """Any part of a value, whether or not its type determines it."""
        if (rows := value.type.rows(slot)) is not None:
            return self.relation(rows, slot.depth + 1)
        if value.form == "formula":
            return alloy.conditional(value.code, AlloyText(TRUE), AlloyText(FALSE))
        return value.parts[slot]

    def bound(self, type_: ValueType, slot: Slot) -> AlloyText:
        """What a part may hold, as the right side of a declaration."""
        *keys, last = _columns(type_, slot)
        word = "set" if slot.kind == "members" else "one" if type_.is_scalar else "lone"
        held = (
            self.scalars(at_depth(type_, slot.depth)) if slot.kind == "atoms" else self.listed(last)
        )
        columns = [
            *(self.listed(each).at(alloy.TIGHT) for each in keys),
            f"{word} {held.at(alloy.TIGHT)}",
        ]
        return AlloyText(" -> ".join(columns), alloy.ARROW)

    def signature(self, type_: ValueType, slot: Slot) -> str:
        """A part's type, for a parameter or a result."""
        return self.typed(_columns(type_, slot))

    def typed(self, columns: Sequence[Iterable[Constant]]) -> str:
        def sig(constant: Constant) -> str:
            if is_string(constant) or is_compound(constant):
                return "String"
            return "Int" if isinstance(constant, int) else self.atom(constant).text

        sigs = ([AlloyText(each) for each in sorted(set(map(sig, own)))] for own in columns)
        whole = alloy.product(*(alloy.joined("+", own or [AlloyText("univ")]) for own in sigs))
        return whole.text if columns[1:] else f"set {whole.at(alloy.TIGHT)}"

    def scalars(self, type_: ValueType) -> AlloyText:
        """At least its atoms."""
        if count(type_.integers) <= FEW_INTEGERS:
            return self.listed([*type_.integers, *type_.atoms])
        least, greatest = (self.atom(type_.integers[end]).text for end in (0, -1))
        numbers = AlloyText(f"{{each: Int | each >= {least} and each <= {greatest}}}")
        return alloy.joined("+", [numbers, *map(self.atom, in_order(type_.atoms))])

    def unboxed(self, code: AlloyText, among: Constants) -> TlaValue:
        """The value of an atom that is one of these."""
        type_ = self.type_among(among)

        def part(slot: Slot) -> AlloyText:
            if slot == ATOM:
                return code if type_.is_scalar else alloy.infix(code, "&", self.scalars(type_))
            if slot not in self._tables:
                self._tables[slot] = self._new_name(f"boxed_{slot.kind}_{slot.depth}")
            return alloy.image(AlloyText(self._tables[slot]), code)

        return TlaValue(type_, made(type_, part).parts, member=Element(code, among))

    def tables(self) -> Iterator[str]:
        texts, known = {}, 0
        while self._tables and known < (known := len(self.texts)):  # a table may box more
            types = {box: type_of(box) for box in self.texts if is_compound(box)}
            for slot, name in self._tables.items():
                rows = [(box, *row) for box, own in types.items() for row in own.rows(slot) or ()]
                columns = [{row[at] for row in rows} for at in range(slot.depth + 2)]
                body = self.relation(rows, len(columns)).text
                texts[name] = f"fun {name}: {self.typed(columns)} {{ {body} }}"
        return iter(texts.values())


def _columns(type_: ValueType, slot: Slot) -> list[Collection[Constant]]:
    """What each column of a part may hold. Of its scalars' integers, only the first."""
    *outer, last = (at_depth(type_, depth) for depth in range(slot.depth + 1))
    held: dict[str, Collection[Constant]] = {
        "atoms": [*last.integers[:1], *last.atoms],
        "members": last.sets.possible if last.sets else (),
        "tags": [SET_TAG, FUNCTION_TAG],
    }
    return [*(each.functions.entries for each in outer if each.functions), held[slot.kind]]


def _escaped(character: re.Match[str]) -> str:
    return character[0] if character[0].isalpha() else f"%{ord(character[0]):x};"
