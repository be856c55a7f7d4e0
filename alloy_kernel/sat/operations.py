"""What each operator that simply needs all of its operands' values does with them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from alloy_kernel.logic.problem import Problem
from alloy_kernel.logic.terms import NUMBER, Term
from alloy_kernel.sat.gates import TRUE
from alloy_kernel.sat.matrix import Matrix
from alloy_kernel.sat.numbers import Arithmetic, Number
from alloy_kernel.sat.universe import Universe


class NeedsWidth(Exception):
    """A count is stored in a relation, and can be greater than any integer that has an atom."""

    def __init__(self, bitwidth: int) -> None:
        self.bitwidth = bitwidth


class Operations:
    def __init__(self, problem: Problem, universe: Universe, arithmetic: Arithmetic) -> None:
        self._problem = problem
        self._universe = universe
        self._arithmetic = arithmetic
        self.may_widen = False

    def of(self, term: Term) -> Callable[..., Any]:
        universe, arithmetic, op, data = self._universe, self._arithmetic, term.op, term.data
        algebra = universe.algebra
        circuit = algebra.circuit
        operation: Callable[..., Any] | None = getattr(algebra, op, None)
        match op:
            case "atoms":
                return lambda: algebra.constant(sorted(map(algebra.index, data)), term.sort)
            case _ if operation is not None:
                return operation
            case "integers" | "int_next" | "strings" | "indices":
                return lambda: getattr(universe, op)
            case "string":
                return lambda: universe.string(data)
            case "true":
                return lambda: TRUE
            case "number":
                return lambda: arithmetic.constant(data)
            case "column":
                return lambda a: algebra.projection(a, data)
            case "star":
                return lambda closure, univ: algebra.union(closure, algebra.identity(univ))
            case "iff":
                return circuit.iff
            case "at_most":
                return lambda a: -circuit.at_least(algebra.summands(a), data + 1)
            case "less":
                return arithmetic.less
            case "same":
                return arithmetic.same
            case "fits":
                return arithmetic.fits
            case "count":
                return lambda a: arithmetic.count(algebra.summands(a))
            case "total":
                return lambda a: arithmetic.sum_of(universe.integers_in(a), a.unique & 1 == 1)
            case "arithmetic":
                return lambda a, b: arithmetic.apply(data, a, b)
            case "atom":
                return self._atom_for(term.args[0])
            case "holds":
                atom_of = self._atom_for(term.args[1])
                return lambda a, n: circuit.both(algebra.equal(a, atom_of(n)), arithmetic.fits(n))
        raise NotImplementedError(op)

    def _atom_for(self, number: Term) -> Callable[[Number], Matrix]:
        if _leaves(number) - {"number"} != {"count"}:
            return self._universe.atom_of

        def atom_of(value: Number) -> Matrix:
            if self.may_widen and value.width > self._problem.scopes.bitwidth:
                raise NeedsWidth(value.width)
            return self._universe.atom_of(value)

        return atom_of


def _leaves(number: Term) -> set[str]:
    """The kinds of number that a number is computed from."""
    kinds: set[str] = set()
    seen, pending = {number}, [number]
    while pending:
        term = pending.pop()
        if term.op in ("arithmetic", "next", "sum", "if"):
            operands = {arg for arg in term.args if arg.sort == NUMBER} - seen
            seen |= operands
            pending += operands
        else:
            kinds.add(term.op)
    return kinds
