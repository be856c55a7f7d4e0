"""Small rewritings of typed formulas, for the questions that we ask about a model."""

from __future__ import annotations

from collections.abc import Sequence

from alloy_kernel.diagnostics import Span
from alloy_kernel.instances.evaluator import Value
from alloy_kernel.instances.trace import sorted_tuples
from alloy_kernel.semantics.typed import FORMULA, Call, Expr, Let, Nary, Unary


def unwrapped(formula: Expr) -> Expr:
    """The formula without the blocks that hold nothing else."""
    while isinstance(formula, Nary) and formula.op == "and" and len(formula.operands) == 1:
        formula = formula.operands[0]
    return formula


def conjunction(span: Span, formulas: Sequence[Expr]) -> Expr:
    return Nary(span, FORMULA, "and", tuple(formulas))


def negation(formula: Expr) -> Expr:
    return Unary(formula.span, FORMULA, "not", formula)


def inlined(call: Call) -> Expr:
    """The called body under a `let` for each parameter."""
    body = call.function.body
    for variable, argument in zip(call.function.variables, call.arguments, strict=True):
        body = Let(call.span, body.type, variable, argument, body)
    return body


def spelled(value: Value | None) -> str:
    """A value as an argument of a call would spell it."""
    if value is None or isinstance(value, int):
        return "?" if value is None else str(value).lower()
    return " + ".join("->".join(map(str, row)) for row in sorted_tuples(value)) or "none"
