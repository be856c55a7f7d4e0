"""Sets that filter all of `Int`, such as `{i: Int | lo <= i and i < hi}` and `Int - 0`.

Where integers are bit vectors, a test of membership filters only the candidates, and lists nothing.
"""

from functools import cache

from alloy_kernel.logic.builder import Builder
from alloy_kernel.logic.switches import SWITCHES
from alloy_kernel.logic.terms import OPEN, PARTIAL, Term


class Ranges:
    def __init__(self, build: Builder, in_binary: bool) -> None:
        self._build = build
        self._applies = in_binary and SWITCHES.filters_candidates
        self._spans_integers = cache(self._draws_on_every_integer)
        self._unfiltered = cache(self._without_filters)
        self._among = cache(self._filter_only)

    def is_range(self, term: Term) -> bool:
        return self.superset(term) is not term

    def superset(self, term: Term) -> Term:
        """A range without its filters, as a bound for an unknown. Any other set is itself."""
        # One integer for which the filter has no value leaves the whole set without one.
        return self._unfiltered(term) if self._applies and not term.flags & PARTIAL else term

    def among(self, term: Term, candidates: Term) -> Term:
        """A set that has just those of the `candidates` that `term` has."""
        if self.is_range(term) and not self._spans_integers(candidates):
            return self._among(term, candidates)
        return term

    def _draws_on_every_integer(self, term: Term) -> bool:
        if term.sort != 1 or not term.flags & OPEN:
            return False
        match term.op:
            case "union":
                return any(map(self._spans_integers, term.args))
            case "intersection":
                return all(map(self._spans_integers, term.args))
            case "difference" | "collect":
                return self._spans_integers(term.args[0])
        return term.op == "integers"

    def _without_filters(self, term: Term) -> Term:
        if term.op == "integers" or not self._spans_integers(term):
            return term
        if term.op == "union":
            return self._build.union(map(self._unfiltered, term.args), 1)
        return self._unfiltered(term.args[0])

    def _filter_only(self, term: Term, candidates: Term) -> Term:
        build = self._build
        if not self._spans_integers(term):
            return term
        if term.op == "integers":
            return build.like("intersection", candidates, term)
        if term.op == "collect":
            domain, body = term.args
            return build.binder("collect", 1, term.data[0], self._among(domain, candidates), body)
        parts = [self._among(part, candidates) for part in term.args]
        return build.union(parts, 1) if term.op == "union" else build.like(term.op, *parts)
