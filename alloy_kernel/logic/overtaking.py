"""Estimates how great an unknown must be for one side of a comparison to overtake the other.

`div[n, 2]` gets 100 ahead of `div[n, 3]` only near 100 * 6, and a recursive sum of `div[n, 20]`
passes `mul[9, n]` only near 2 * 20 * 9. This follows Cauchy's bound on the roots of a polynomial:
the sum of its coefficients, over the least that its leading one can be.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable
from fractions import Fraction
from functools import cache
from math import ceil, lcm
from typing import NamedTuple

from alloy_kernel.logic.integers import LONGEST_SHIFT
from alloy_kernel.logic.scopes import WIDEST
from alloy_kernel.logic.terms import Term, subterms

BEYOND = 1 << WIDEST  # stands for every magnitude that no width holds
_COMPARISONS = ("less", "same", "holds")


class _Coefficients(NamedTuple):
    total: Fraction  # of their magnitudes
    denominator: int = 1  # that they have in common


def overtaking_point(calls: Collection[Term], comparisons: Iterable[Term], atoms: int) -> int:
    """`calls` are the recursive ones on unknowns, and `comparisons` those outside them."""
    reader = _CoefficientReader(calls, atoms)
    stored, compared = [1], [1]
    in_calls = {*calls, *(argument for call in calls for argument in call.args[1:])}
    for comparison in comparisons:
        total, denominator = reader.read(comparison, 1)
        # A call's result or factor may be stored in a field, which another comparison then reads.
        is_stored = calls and comparison.op == "holds" and comparison.args[0] not in in_calls
        (stored if is_stored else compared).append(ceil(total * denominator))
    return min(max(stored) * max(compared), BEYOND)


class _CoefficientReader:
    def __init__(self, calls: Collection[Term], atoms: int) -> None:
        self._calls, self._atoms = calls, atoms
        self.read = cache(self._read)

    def _read(self, term: Term, unknown: int) -> _Coefficients:
        """`unknown` is what each variable counts as."""
        if term in self._calls:
            return self._summed(term)
        if term.op == "number":
            return _Coefficients(Fraction(abs(term.data)))
        if term.op in ("count", "apply") or not term.args:
            return _Coefficients(Fraction({"count": self._atoms, "apply": 1}.get(term.op, unknown)))
        parts = [self.read(each, unknown) for each in term.args]
        if term.op == "arithmetic" or term.op in _COMPARISONS:
            total, denominator = _combined(term.data or "sub", *parts)
            return _Coefficients(min(total, Fraction(BEYOND)), min(denominator, BEYOND))
        total = max(each.total for each in parts[term.op in ("if", "either") :])
        return _Coefficients(total, lcm(*(each.denominator for each in parts)))

    def _summed(self, call: Term) -> _Coefficients:
        """A call, read as a sum of what its body gives for each argument on the way down."""
        within = list(subterms(call.args[:1]))
        inner = [term for term in within if term.op == "apply"]
        # Up to the last case that the body tells apart, the result may gain a head start.
        cases = _greatest_literal(
            a for term in within if term.op in _COMPARISONS for a in term.args
        )
        stride = _greatest_literal(subterms(a for each in inner for a in each.args[1:]))
        bodies = _CoefficientReader((), self._atoms)
        gains = [bodies.read(each.args[0], cases) for each in (call, *inner)]
        passed = [self.read(each, 1) for each in call.args[1:]]
        # The sum of `n / 5` numbers of degree k starts with `(n / 5) ** (k + 1) / (k + 1)`.
        own = subterms(call.args[:1], lambda term: term.op != "apply")
        degree = 2 + sum(term.op == "arithmetic" and term.data == "mul" for term in own)
        denominator = degree * stride * lcm(*(each.denominator for each in passed)) ** degree
        denominator *= _greatest_literal(call.args[1:])  # which may be a divisor
        return _Coefficients(
            max(each.total for each in gains) * cases * ceil(max(each.total for each in passed)),
            denominator * lcm(*(each.denominator for each in gains)),
        )


def _greatest_literal(terms: Iterable[Term]) -> int:
    return max([1, *(abs(term.data) for term in terms if term.op == "number")])


def _combined(operator: str, a: _Coefficients, b: _Coefficients) -> _Coefficients:
    factor = max(1, ceil(b.total))
    if operator in ("<<", ">>", ">>>"):
        factor = 1 << min(factor, LONGEST_SHIFT)
    match operator:
        case "add" | "sub":
            return _Coefficients(a.total + b.total, lcm(a.denominator, b.denominator))
        case "mul":
            return _Coefficients(a.total * b.total, a.denominator * b.denominator)
        case "<<":
            return _Coefficients(a.total * factor, a.denominator)
        case "rem":  # a condition on it may hold only once in so many calls
            return _Coefficients(b.total, a.denominator * factor)
    return _Coefficients(a.total / factor, a.denominator * factor)
