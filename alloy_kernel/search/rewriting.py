"""Small rewritings of typed formulas, for the questions that we ask about a model."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal

from alloy_kernel.diagnostics import Span
from alloy_kernel.instances.evaluator import Value
from alloy_kernel.instances.trace import sorted_tuples
from alloy_kernel.semantics import typed
from alloy_kernel.semantics.typed import FORMULA, Claim, Command, Expr, Module, nodes_of


def conjunction(span: Span, formulas: Sequence[Expr]) -> Expr:
    return typed.Nary(span, FORMULA, "and", tuple(formulas))


def negation(formula: Expr) -> Expr:
    return typed.Unary(formula.span, FORMULA, "not", formula)


def temporal(operator: Literal["always", "eventually"], claim: Claim) -> Claim:
    return replace(claim, body=typed.Unary(claim.span, FORMULA, operator, claim.body))


def inlined(call: typed.Call) -> Expr:
    """The called body under a `let` for each parameter."""
    body = call.function.body
    for variable, argument in zip(call.function.variables, call.arguments, strict=True):
        body = typed.Let(call.span, body.type, variable, argument, body)
    return body


def spelled(value: Value | None) -> str:
    """A value as an argument of a call would spell it."""
    if value is None or isinstance(value, int):
        return "?" if value is None else str(value).lower()
    return " + ".join("->".join(map(str, row)) for row in sorted_tuples(value)) or "none"


def existential(binder: typed.Quantified | typed.Let, body: Expr) -> Expr:
    """That `body` holds for some value of the binder's variables."""
    if isinstance(binder, typed.Quantified):
        return replace(binder, op="some", body=body)
    return replace(binder, body=body)


def reached(module: Module, command: Command) -> Iterator[Expr]:
    """Each node that the declarations, the facts or the command mention, through calls too."""
    pending = [command.formula, *(fact.body for fact in module.facts)]
    pending += [member.bound for member in module.fields]
    pending += [fact for sig in module.sigs for fact in sig.facts]
    return nodes_of(pending)
