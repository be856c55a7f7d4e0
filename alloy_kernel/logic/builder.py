"""Builds sets and numbers and the tests on them, simplifying as it goes."""

from collections.abc import Callable, Iterable

from alloy_kernel.logic.formulas import FormulaBuilder
from alloy_kernel.logic.terms import FORMULA, LOOPS, NUMBER, OPEN, PARTIAL, VARYING, Op, Term


class Builder(FormulaBuilder):
    def __init__(self) -> None:
        super().__init__()
        self.integers = self.flagged(OPEN, self.make("integers", 1))
        self.int_next = self.flagged(OPEN, self.make("int_next", 2))
        self.index_next = self.make("index_next", 2)
        self.strings = self.make("strings", 1)

    def union(self, sets: Iterable[Term], arity: int) -> Term:
        parts = dict.fromkeys(sets)
        if len(parts) < 2:
            return next(iter(parts)) if parts else self.nothing(arity)
        return self.make("union", arity, *parts)

    def like(self, op: Op, left: Term, right: Term) -> Term:
        """An operator whose result has the arity of its left operand."""
        return self.make(op, left.sort, left, right)

    def product(self, left: Term, right: Term) -> Term:
        return self.make("product", left.sort + right.sort, left, right)

    def join(self, left: Term, right: Term) -> Term:
        if right.op == "star":
            closure, univ = right.args
            kept = self._in_univ("restrict_last", left, univ)
            return self.flagged(OPEN, self.union((kept, self.join(left, closure)), left.sort))
        if left.op == "star":
            closure, univ = left.args
            kept = self._in_univ("restrict_first", right, univ)
            return self.flagged(OPEN, self.union((kept, self.join(closure, right)), right.sort))
        return self.make("join", left.sort + right.sort - 2, left, right)

    def _in_univ(self, restrict: Op, relation: Term, univ: Term) -> Term:
        # Unless atoms come and go, every set already lies in univ.
        return self.like(restrict, relation, univ) if univ.free & VARYING else relation

    def column(self, relation: Term, index: int) -> Term:
        """The atoms in one column."""
        return self.make("column", 1, relation, data=index)

    def closure(self, relation: Term) -> Term:
        return self.flagged(LOOPS, self.make("closure", 2, relation))

    def star(self, relation: Term, univ: Term) -> Term:
        return self.make("star", 2, self.closure(relation), univ)

    def some(self, relation: Term) -> Term:
        return self.make("some", FORMULA, relation)

    def no(self, relation: Term) -> Term:
        return self.not_(self.some(relation))

    def disjoint(self, left: Term, right: Term) -> Term:
        return self.no(self.like("intersection", left, right))

    def counted(self, multiplicity: str, relation: Term) -> Term:
        """That a set has as many tuples as `one`, `lone`, `some` or `set` allows."""
        some = self.some(relation) if multiplicity in ("one", "some") else self.true
        if multiplicity in ("one", "lone"):
            return self.and_(some, self.make("lone", FORMULA, relation))
        return some

    def subset(self, left: Term, right: Term) -> Term:
        if right.op == "product":
            return self.make("within", FORMULA, left, *factors(right))
        return self.make("subset", FORMULA, left, right)

    def equal(self, left: Term, right: Term) -> Term:
        if left is right and not left.flags & PARTIAL:
            return self.true
        return self.make("equal", FORMULA, left, right)

    def less(self, left: Term, right: Term) -> Term:
        return self.make("less", FORMULA, left, right)

    def same(self, left: Term, right: Term) -> Term:
        return self.make("same", FORMULA, left, right)

    def count(self, relation: Term) -> Term:
        return self.make("count", NUMBER, relation)

    def if_(self, condition: Term, then: Term, otherwise: Term) -> Term:
        """A choice between two terms of any sort; undefined when the condition is unknown."""
        if then.sort == otherwise.sort and "either" not in (then.op, otherwise.op):
            return self.make("if", then.sort, condition, then, otherwise)
        return self.make("either", 1, condition, then, otherwise)

    def in_each_case(self, term: Term, use: Callable[[Term], Term]) -> Term:
        """`use` of a term, or of each of its branches if only some of them are numbers."""
        if term.op != "either":
            return use(term)
        condition, then, otherwise = term.args
        return self.if_(condition, self.in_each_case(then, use), self.in_each_case(otherwise, use))

    def primed(self, term: Term) -> Term:
        if term.op == "either":
            return self.if_(*map(self.primed, term.args))
        return self.next(term)


def factors(term: Term) -> list[Term]:
    """The sets that a product multiplies; just the term if it is no product."""
    if term.op != "product":
        return [term]
    return factors(term.args[0]) + factors(term.args[1])
