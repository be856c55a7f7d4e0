"""Builds arithmetic, and the casts between numbers and sets, for exact and wrapping integers."""

from alloy_kernel.diagnostics import Span
from alloy_kernel.logic.builder import Builder
from alloy_kernel.logic.places import Places
from alloy_kernel.logic.ranges import Ranges
from alloy_kernel.logic.terms import FALLIBLE, FORMULA, NUMBER, OPEN, PARTIAL, Op, Term

LONGEST_SHIFT = 255
PARTIAL_OPERATORS = ("div", "rem", "<<", ">>", ">>>")


def bits_for(value: int) -> int:
    """The least two's-complement width that holds the value."""
    return (value if value >= 0 else ~value).bit_length() + 1


class Integers:
    """Builds numbers and casts. Remembers the widest literal, since that decides the width."""

    def __init__(self, build: Builder, bitwidth: int, exact: bool, in_binary: bool) -> None:
        self.build = build
        self.bitwidth = bitwidth
        self.exact = exact
        self.in_binary = in_binary
        self.ranges = Ranges(build, in_binary)
        self.places = Places()
        half = (1 << bitwidth) >> 1
        self.least, self.greatest = -half, half - 1
        self.operators: set[str] = set()
        self.widest_literal: tuple[int, Span | None] = (0, None)

    def literal(self, value: int, span: Span) -> Term:
        if bits_for(value) > self.widest_literal[0]:
            self.widest_literal = (bits_for(value), span)
        return self.build.number(value)

    def arithmetic(self, operator: str, left: Term, right: Term) -> Term:
        build = self.build
        self.operators.add(operator)
        operands = self.as_number(left), self.as_number(right)
        result = build.make("arithmetic", NUMBER, *operands, data=operator)
        if self.exact and operator in PARTIAL_OPERATORS:
            return build.flagged(PARTIAL | FALLIBLE, result)
        return result

    def as_number(self, term: Term) -> Term:
        if term.sort == NUMBER:
            return term
        if term.op == "either":
            return self.build.in_each_case(term, self.as_number)
        return self.build.make("total", NUMBER, term)

    def as_set(self, term: Term) -> Term:
        if term.op == "either":
            return self.build.in_each_case(term, self.as_set)
        if term.sort != NUMBER:
            return term
        if not self.exact or self._has_atom(term):
            return self._atom_if_any(term)
        self._note_atom(term)
        return self.build.flagged(PARTIAL, self.build.make("atom", 1, term, data="needed"))

    def _atom_if_any(self, number: Term) -> Term:
        self._note_atom(number)
        return self.build.make("atom", 1, number)

    def _has_atom(self, number: Term) -> bool:
        return number.op == "number" and bits_for(number.data) <= self.bitwidth

    def _note_atom(self, number: Term) -> None:
        if not self._has_atom(number):
            self.operators.add("atom")

    def key_into(self, table: Term, key: Term) -> Term:
        """`key` as a set, to join with `table`.

        Unless the table is `OPEN`, a number with no atom matches nothing, and is not undefined.
        """
        if key.op == "either":
            return self.build.in_each_case(key, lambda case: self.key_into(table, case))
        if key.sort == NUMBER and not table.flags & OPEN:
            return self._atom_if_any(key)
        return self.as_set(key)

    def member(self, element: Term, container: Term) -> Term:
        """`element in container`, where the container is a set."""
        build = self.build
        if element.op == "either":
            return build.in_each_case(element, lambda case: self.member(case, container))
        if element.sort == NUMBER and self.exact and not container.flags & OPEN:
            return build.some(build.like("intersection", self._atom_if_any(element), container))
        element = self.as_set(element)
        return build.subset(element, self.ranges.among(container, element))

    def combined(self, op: Op, left: Term, right: Term) -> Term:
        """An intersection, a difference or an override."""
        left, right, among = self.as_set(left), self.as_set(right), self.ranges.among
        if op == "intersection":
            left = among(left, right)
        return self.build.like(op, left, right if op == "override" else among(right, left))

    def equal(self, left: Term, right: Term) -> Term:
        build = self.build
        if left.op == "either":
            return build.in_each_case(left, lambda case: self.equal(case, right))
        if right.op == "either" or right.sort != NUMBER == left.sort:
            return self.equal(right, left)
        if left.sort == NUMBER:
            return build.same(left, right)
        if right.sort == NUMBER:
            self._note_atom(right)
            return build.make("holds", FORMULA, left, right)
        return build.equal(left, right)
