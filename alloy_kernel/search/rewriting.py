"""Small rewritings of typed formulas, for the questions that we ask about a model."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal

from alloy_kernel.diagnostics import Span
from alloy_kernel.instances.evaluator import Value
from alloy_kernel.instances.trace import sorted_tuples
from alloy_kernel.semantics import typed
from alloy_kernel.semantics.library import is_in_library
from alloy_kernel.semantics.typed import FORMULA, INT, Claim, Command, Expr, Module, nodes_of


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


def named_in_facts(module: Module) -> set[object]:
    """What the user's own facts name, through calls too."""
    names = (node for node in nodes_of(_facts(module)) if isinstance(node, typed.Name))
    return {node.target for node in names if not is_in_library(node.span)}


def ranges_over_integers(module: Module) -> bool:
    """Whether more integers might make a fact or a declaration false: `all i: Int | …`."""
    defined = [each.bound for each in module.fields if each.is_defined]
    arrows = (
        node
        for node in nodes_of([each.bound for each in module.fields])
        if isinstance(node, typed.Arrow)
        and {node.left_multiplicity, node.right_multiplicity} & {"one", "some"}
    )
    return any(
        is_extreme(node)
        or (isinstance(node, typed.Name) and node.target is INT and not is_in_library(node.span))
        for node in nodes_of([*_facts(module), *defined, *arrows])
    )


def is_extreme(node: Expr) -> bool:
    return isinstance(node, typed.Constant) and node.op in ("int_min", "int_max")


def _facts(module: Module) -> list[Expr]:
    appended = (fact for sig in module.sigs for fact in sig.facts)
    return [*(fact.body for fact in module.facts), *appended]
