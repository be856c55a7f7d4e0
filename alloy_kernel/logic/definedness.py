"""From three-valued formulas to two-valued ones, so that no instance rests on an undefined value.

Where a term is defined, reading it as if everything were gives the same value. So it is enough
to guard each comparison by "its operands are defined".
"""

from __future__ import annotations

from alloy_kernel.logic.builder import Builder
from alloy_kernel.logic.integers import LONGEST_SHIFT, PARTIAL_OPERATORS
from alloy_kernel.logic.terms import FORMULA, PARTIAL, Term


class Definedness:
    def __init__(self, build: Builder) -> None:
        self._build = build
        self._readings: dict[tuple[Term, bool], Term] = {}
        self._undefined: dict[Term, Term] = {}

    def surely(self, formula: Term) -> Term:
        """That the formula is true, and not merely unknown."""
        return self._read(formula, unknown=False)

    def _read(self, formula: Term, unknown: bool) -> Term:
        """The formula, with `unknown` as its value wherever it has none."""
        if not formula.flags & PARTIAL:
            return formula
        key = (formula, unknown)
        if key not in self._readings:
            self._readings[key] = self._reading(formula, unknown)
        return self._readings[key]

    def _reading(self, formula: Term, unknown: bool) -> Term:
        build, args = self._build, formula.args
        match formula.op:
            case "not":
                return build.not_(self._read(args[0], not unknown))
            case "surely":
                return self.surely(args[0])
            case "and":
                return build.all_of([self._read(part, unknown) for part in args])
            case "next":
                return build.next(self._read(args[0], unknown))
            case "always" | "until" | "since" | "before":
                return build.temporal(formula.op, *[self._read(part, unknown) for part in args])
            case "choose":
                slot, tag = formula.data
                body = self._read(args[1], unknown)
                return build.binder("choose", FORMULA, slot, args[0], body, tag)
            case "forall":
                value = build.forall(formula.data[0], args[0], self._read(args[1], unknown))
                doubt = self.undefined(args[0])
            case _:
                value, doubt = formula, self._doubt(formula)
        return build.or_(doubt, value) if unknown else build.and_(build.not_(doubt), value)

    def undefined(self, term: Term) -> Term:
        """That a set or number is undefined, or a formula unknown."""
        build = self._build
        if not term.flags & PARTIAL:
            return build.false
        if term not in self._undefined:
            if term.sort == FORMULA:
                doubt = build.and_(self._read(term, True), build.not_(self._read(term, False)))
            else:
                doubt = self._doubt(term)
            self._undefined[term] = doubt
        return self._undefined[term]

    def _doubt(self, term: Term) -> Term:
        build, args = self._build, term.args
        doubts = [self.undefined(arg) for arg in args]
        match term.op:
            case "next":
                return build.next(doubts[0])
            case "if":
                return build.or_(doubts[0], build.if_(args[0], doubts[1], doubts[2]))
            case "collect" | "sum":
                return build.or_(doubts[0], build.exists(term.data[0], args[0], doubts[1]))
            case "atom" if term.data:
                doubts.append(build.not_(build.make("fits", FORMULA, args[0])))
            case "arithmetic" if term.data in PARTIAL_OPERATORS:
                doubts.append(self._outside_domain(term.data, *args))
        return build.any_of(doubts)

    def _outside_domain(self, operator: str, left: Term, right: Term) -> Term:
        build = self._build
        zero = build.number(0)
        if operator in ("div", "rem"):
            return build.same(right, zero)
        bad = build.or_(build.less(right, zero), build.less(build.number(LONGEST_SHIFT), right))
        if operator != ">>>":
            return bad
        has_no_atom = build.not_(build.make("fits", FORMULA, left))
        return build.or_(bad, build.and_(build.less(left, zero), has_no_atom))
