"""From three-valued formulas to two-valued ones.

With exact integers a term can be undefined for two reasons. A *fault*, such as a division by zero,
has no value at any bit width. A number that is used as a set and has no atom lies *outside* the
scope. Either makes the nearest formula unknown, and `UnknownAs` says what that counts as.
A recursive call that never ends is a fault, and one that was cut short counts as outside.

The circuit gives an undefined term an arbitrary value. So `div[a, b] > 0` in a fact becomes `b != 0
and div[a, b] > 0`: each comparison is guarded by "its operands are defined".
"""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

from alloy_kernel.logic.builder import Builder
from alloy_kernel.logic.integers import LONGEST_SHIFT, PARTIAL_OPERATORS
from alloy_kernel.logic.terms import CUT, FALLIBLE, FIRST_VARIABLE, FORMULA, PARTIAL, Term


class UnknownAs(NamedTuple):
    """The truth value that an unknown formula takes, for each reason."""

    fault: bool
    outside: bool
    hopes: bool = False  # where recursion was cut, "hope" turns `outside` into its opposite

    def negated(self) -> UnknownAs:
        return UnknownAs(not self.fault, not self.outside, self.hopes)


SURELY = UnknownAs(fault=False, outside=False)  # for what must hold: a fact, or a run's formula
REFUTING = UnknownAs(fault=True, outside=False)  # for a negated assertion, which a fault refutes


class Definedness:
    def __init__(self, build: Builder) -> None:
        self._build = build
        self._read = cache(self._reading)
        self._undefined = cache(self._is_undefined)
        self._outside = cache(self._is_outside)

    def read(self, formula: Term, reading: UnknownAs) -> Term:
        return self._part(formula, reading._replace(hopes=True))

    def _part(self, formula: Term, reading: UnknownAs) -> Term:
        if not formula.flags & PARTIAL:
            return formula
        return self._read(formula, reading if formula.flags & CUT else UnknownAs(*reading[:2]))

    def _reading(self, formula: Term, reading: UnknownAs) -> Term:
        build, args = self._build, formula.args
        if not formula.flags & FALLIBLE and reading.fault != reading.outside:
            return self._part(formula, reading._replace(fault=reading.outside))
        match formula.op:
            case "not":
                return build.not_(self._part(args[0], reading.negated()))
            case "surely":
                return self._part(
                    args[0], reading._replace(fault=False) if reading.hopes else SURELY
                )
            case "and":
                return build.all_of([self._part(part, reading) for part in args])
            case "next":
                return build.next(self._part(args[0], reading))
            case "step":
                return build.step(self._part(args[0], reading))
            case "always" | "until" | "since" | "before":
                return build.temporal(formula.op, *[self._part(part, reading) for part in args])
            case "choose" | "every":
                slot, tag = formula.data
                body = self._part(args[1], reading)
                return build.binder(formula.op, FORMULA, slot, args[0], body, tag)
            case "apply":
                value = self._applied(self._part(args[0], reading), formula)
                return self._guarded(value, args[1:], reading)
            case "forall":
                value = build.forall(formula.data[0], args[0], self._part(args[1], reading))
                return self._guarded(value, args[:1], reading)
            case "if":
                branches = [self._part(branch, reading) for branch in args[1:]]
                return self._guarded(build.if_(args[0], *branches), args[:1], reading)
            case "given":
                return self._guarded(self._part(args[0], reading), args[1:], reading)
        return self._guarded(formula, args, reading)

    def _guarded(self, value: Term, operands: tuple[Term, ...], reading: UnknownAs) -> Term:
        """`value` if the operands are defined, else as `reading` says. Outside beats a fault."""
        build = self._build

        def unless(doubt: Term, truth: bool, rest: Term) -> Term:
            return build.or_(doubt, rest) if truth else build.and_(build.not_(doubt), rest)

        value = unless(build.any_of(map(self._undefined, operands)), reading.fault, value)
        if reading.fault == reading.outside and not reading.hopes:
            return value
        is_outside = build.any_of(map(self._outside, operands))
        if reading.hopes and any(operand.flags & CUT for operand in operands):
            hope = build.signed(build.make("hope", FORMULA), not reading.outside)
            return build.if_(is_outside, hope, value)
        return unless(is_outside, reading.outside, value)

    def _applied(self, body: Term, call: Term) -> Term:
        """Another body with the same arguments."""
        reads_them = body.free >> FIRST_VARIABLE
        return self._build.apply(body, call.args[1:], call.data) if reads_them else body

    def _can_go_either_way(self, formula: Term, reading: UnknownAs) -> Term:
        build = self._build
        otherwise = self._part(formula, reading.negated())
        return build.and_(self._part(formula, reading), build.not_(otherwise))

    def _is_undefined(self, term: Term) -> Term:
        """That a set or number is undefined, or a formula unknown, for either reason."""
        build, args = self._build, term.args
        if not term.flags & PARTIAL:
            return build.false
        if term.sort == FORMULA:
            return self._can_go_either_way(term, SURELY.negated())
        doubts = list(map(self._undefined, args))
        match term.op:
            case "next":
                return build.next(doubts[0])
            case "if":
                return build.or_(doubts[0], build.if_(args[0], doubts[1], doubts[2]))
            case "apply":
                return build.or_(*doubts[1:], self._applied(doubts[0], term))
            case "collect" | "sum":
                return build.or_(doubts[0], build.exists(term.data[0], args[0], doubts[1]))
        return build.or_(*doubts, self._is_fault(term), self._lacks_atom(term))

    def _is_outside(self, term: Term) -> Term:
        """That it is undefined for lack of an atom. What is computed from a fault lacks none."""
        build, args = self._build, term.args
        if not term.flags & FALLIBLE:
            return self._undefined(term)
        if term.sort == FORMULA:
            is_fault = self._can_go_either_way(term, REFUTING)
            return build.and_(self._undefined(term), build.not_(is_fault))
        inner = list(map(self._outside, args))
        match term.op:
            case "next":
                return build.next(inner[0])
            case "if":
                operands, own = args[:1], build.if_(args[0], inner[1], inner[2])
            case "collect" | "sum":
                operands, own = args[:1], build.exists(term.data[0], args[0], inner[1])
            case "apply":
                operands, own = args[1:], self._applied(inner.pop(0), term)
            case _:
                operands, own = args, self._lacks_atom(term)
        are_defined = build.not_(build.any_of(map(self._undefined, operands)))
        return build.or_(*inner[: len(operands)], build.and_(are_defined, own))

    def _is_fault(self, term: Term) -> Term:
        build = self._build
        if term.op == "unfinished":
            return build.signed(build.true, not term.data)
        if term.op != "arithmetic" or term.data not in PARTIAL_OPERATORS:
            return build.false
        right, zero = term.args[1], build.number(0)
        if term.data in ("div", "rem"):
            return build.same(right, zero)
        return build.or_(build.less(right, zero), build.less(build.number(LONGEST_SHIFT), right))

    def _lacks_atom(self, term: Term) -> Term:
        build = self._build
        if term.op == "unfinished" and term.data:
            return build.make("cut", FORMULA, data=term.data)
        if (term.op, term.data) not in (("atom", "needed"), ("arithmetic", ">>>")):
            return build.false
        number = term.args[0]
        lacks = build.not_(build.make("fits", FORMULA, number))
        if term.op == "atom":
            return lacks
        # `>>>` reads a negative number's bits, and only one with an atom has so many.
        is_negative = build.less(number, build.number(0))
        return build.and_(is_negative, lacks, build.not_(self._is_fault(term)))
