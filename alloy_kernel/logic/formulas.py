"""Builds formulas, simplifying as it goes.

Each simplification is valid in three-valued logic too, or else skips `PARTIAL` terms.
"""

from collections.abc import Iterable

from alloy_kernel.logic.switches import SWITCHES
from alloy_kernel.logic.terms import FORMULA, PARTIAL, VARYING, Term, TermTable


class FormulaBuilder(TermTable):
    def not_(self, formula: Term) -> Term:
        return formula.args[0] if formula.op == "not" else self.make("not", FORMULA, formula)

    def signed(self, formula: Term, positive: bool) -> Term:
        return formula if positive else self.not_(formula)

    def all_of(self, formulas: Iterable[Term]) -> Term:
        parts: dict[Term, None] = {}
        for formula in formulas:
            if formula.op == "and":
                parts.update(dict.fromkeys(formula.args))
            elif formula is not self.true:
                parts[formula] = None
        if self.false in parts:
            return self.false
        if len(parts) < 2:
            return next(iter(parts), self.true)
        return self.make("and", FORMULA, *parts)

    def any_of(self, formulas: Iterable[Term]) -> Term:
        return self.not_(self.all_of(map(self.not_, formulas)))

    def and_(self, *formulas: Term) -> Term:
        return self.all_of(formulas)

    def or_(self, *formulas: Term) -> Term:
        return self.any_of(formulas)

    def implies(self, premise: Term, conclusion: Term) -> Term:
        return self.not_(self.and_(premise, self.not_(conclusion)))

    def iff(self, left: Term, right: Term) -> Term:
        return self.make("iff", FORMULA, left, right)

    def given(self, formula: Term, *values: Term) -> Term:
        """The formula, but unknown when one of the values is undefined."""
        doubtful = [value for value in values if value.flags & PARTIAL]
        return self.make("given", FORMULA, formula, *doubtful) if doubtful else formula

    def forall(self, slot: int, domain: Term, body: Term) -> Term:
        """Miniscoped: `all x | p and q[x]` becomes `(some domain => p) and all x | q[x]`."""
        if domain.flags & PARTIAL or not SWITCHES.pushes_quantifiers:
            return self.binder("forall", FORMULA, slot, domain, body)
        bit = 1 << slot
        if not body.free & bit:
            return self.implies(self.make("some", FORMULA, domain), body)
        if body.op == "and":
            groups: dict[int, list[Term]] = {}
            for part in body.args:
                groups.setdefault(part.free, []).append(part)
            if len(groups) > 1 or body.on_lasso:
                parts = body.args if body.on_lasso else map(self.all_of, groups.values())
                return self.all_of([self.forall(slot, domain, part) for part in parts])
        elif body.op == "not" and body.args[0].op == "and":
            negated = body.args[0].args
            outside = [part for part in negated if not part.free & bit]
            if outside:
                inside = self.not_(self.all_of(part for part in negated if part.free & bit))
                return self.implies(self.all_of(outside), self.forall(slot, domain, inside))
        elif body.op == "always" and not domain.free & VARYING:
            return self.always(self.forall(slot, domain, body.args[0]))
        return self.binder("forall", FORMULA, slot, domain, body)

    def exists(self, slot: int, domain: Term, body: Term) -> Term:
        return self.not_(self.forall(slot, domain, self.not_(body)))

    def step(self, formula: Term) -> Term:
        """The formula, marked as a rule about a step: a path's last state need not obey it."""
        if formula.op == "and" or formula is self.true:
            return self.all_of(map(self.step, formula.args))
        marked = self.make("step", FORMULA, formula)
        marked.free |= VARYING
        marked.ahead = max(formula.ahead, 1)
        return marked

    def always(self, formula: Term) -> Term:
        if not formula.free & VARYING or formula.op == "always":
            return formula
        if formula.op == "and":
            return self.all_of([self.always(part) for part in formula.args])
        return self.temporal("always", formula)

    def eventually(self, formula: Term) -> Term:
        negated = self.not_(formula)
        if not formula.free & VARYING or negated.op == "always":
            return formula
        return self.not_(self.temporal("always", negated))
