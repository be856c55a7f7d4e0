"""For each operator that evaluates all its operands, the function that builds its circuit."""

from collections.abc import Callable
from functools import partial
from typing import Any

from alloy_kernel.logic.switches import SWITCHES
from alloy_kernel.logic.terms import NUMBER, Term
from alloy_kernel.sat.gates import TRUE
from alloy_kernel.sat.universe import Universe


def integer_step(join: Term, universe: Universe) -> tuple[Callable[..., Any], Term] | None:
    """For a set joined with `next` or `prev`: the function that moves its integers, and the set."""
    left, right = join.args
    for keys, table, by in ((left, right, 1), (right, left, -1)):
        if table.op == "transpose":
            table, by = table.args[0], -by
        if table.op == "int_next" and keys.sort == 1 and SWITCHES.steps_by_adding:
            return partial(universe.stepped, by=by), keys
    return None


def operation_for(term: Term, universe: Universe) -> Callable[..., Any]:
    op, data = term.op, term.data
    algebra, arithmetic = universe.algebra, universe.arithmetic
    circuit = algebra.circuit
    operation: Callable[..., Any] | None = getattr(algebra, op, None)
    match op:
        case "atoms":
            return lambda: algebra.constant(sorted(map(algebra.index, data)), term.sort)
        case "total":
            return universe.total
        case _ if operation is not None:
            return operation
        case "integers" | "int_next" | "strings" | "indices" | "index_next":
            return lambda: getattr(universe, op)
        case "string":
            return lambda: universe.string(data)
        case "true":
            return lambda: TRUE
        case "number":
            return lambda: arithmetic.constant(data)
        case "unfinished":  # its value is arbitrary, as that of a division by zero is
            return lambda: arithmetic.zero if term.sort == NUMBER else algebra.empty(term.sort)
        case "column":
            return lambda a: algebra.projection(a, data)
        case "star":
            return lambda closure, univ: algebra.union(closure, algebra.identity(univ))
        case "iff":
            return circuit.iff
        case "at_most":
            return lambda a: -circuit.at_least(algebra.summands(a), data + 1)
        case "less" | "same" | "fits":
            test: Callable[..., int] = getattr(arithmetic, op)
            return test
        case "count":
            return lambda a: arithmetic.count(algebra.summands(a))
        case "arithmetic":
            return lambda a, b: arithmetic.apply(data, a, b)
        case "atom":
            return universe.atom_of
        case "holds":
            atom_of = universe.atom_of
            return lambda a, n: circuit.both(algebra.equal(a, atom_of(n)), arithmetic.fits(n))
    raise NotImplementedError(op)
