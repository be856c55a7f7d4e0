"""The conjuncts of a module's facts, sorted by the states that they read, as typed formulas."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from math import inf
from typing import Literal, NamedTuple

from alloy_kernel.instances.evaluation.compiler import may_vary
from alloy_kernel.search.rewriting import inlined
from alloy_kernel.semantics import typed
from alloy_kernel.semantics.typed import (
    FORMULA,
    Claim,
    Expr,
    Function,
    children,
    nodes_of,
    unwrapped,
)

Kind = Literal["static", "first state", "every state", "every step", "other"]

_NEXT = ("'", "after")
_FURTHER = ("always", "eventually", "until", "releases")
_PAST = ("before", "historically", "once", "since", "triggered")


class Fact(NamedTuple):
    kind: Kind
    formula: Expr  # without its `always`, if it is about every state or every step

    @property
    def claim(self) -> Claim:
        span, is_lasting = self.formula.span, self.kind in ("every state", "every step")
        body = typed.Unary(span, FORMULA, "always", self.formula) if is_lasting else self.formula
        return Claim(None, span, body)


def sorted_facts(
    formula: Expr, inside: frozenset[Function] = frozenset(), *, with_past: bool = False
) -> Iterator[Fact]:
    """`with_past` lets a fact about a state or a step read earlier states too."""
    match node := unwrapped(formula):
        case typed.Nary(op="and"):
            for operand in node.operands:
                yield from sorted_facts(operand, inside, with_past=with_past)
        case _ if not is_temporal(node):
            yield Fact("first state" if _varies(node) else "static", node)
        case typed.Unary(op="always"):
            yield from _lasting(node.operand, with_past)
        case _ if with_past and states_ahead(node) <= 0:
            yield Fact("first state", node)
        case typed.Call() if node.function not in inside:
            yield from sorted_facts(inlined(node), inside | {node.function}, with_past=with_past)
        case typed.Let() if not is_temporal(node.value):
            for fact in sorted_facts(node.body, inside, with_past=with_past):
                yield Fact(fact.kind, replace(node, span=fact.formula.span, body=fact.formula))
        case typed.Quantified(op="all") if not any(_varies(each.bound) for each in node.decls):
            for fact in sorted_facts(node.body, inside, with_past=with_past):
                yield Fact(fact.kind, replace(node, span=fact.formula.span, body=fact.formula))
        case _:
            yield Fact("other", node)


def _lasting(formula: Expr, with_past: bool) -> Iterator[Fact]:
    match node := unwrapped(formula):
        case typed.Nary(op="and"):
            for operand in node.operands:
                yield from _lasting(operand, with_past)
        case typed.Unary(op="always"):
            yield from _lasting(node.operand, with_past)
        case _ if not is_temporal(node):
            yield Fact("every state", node)
        case _ if reads_one_step(node):
            yield Fact("every step", node)
        case _ if with_past and (ahead := states_ahead(node)) <= 1:
            yield Fact("every step" if ahead == 1 else "every state", node)
        case _:
            yield Fact("other", typed.Unary(node.span, FORMULA, "always", node))


def is_temporal(formula: Expr) -> bool:
    return any(_operator(node) in (*_NEXT, *_FURTHER, *_PAST) for node in nodes_of([formula]))


def states_ahead(formula: Expr) -> float:
    """How far past its own state it reads. `before` takes back what a prime adds."""
    entered: set[Function] = set()

    @cache
    def called(function: Function, *arguments: float) -> float:
        entered.add(function)
        body = ahead(function.body, dict(zip(function.variables, arguments, strict=True)))
        entered.remove(function)
        return body

    def ahead(node: Expr, named: dict[typed.Var, float]) -> float:
        match node:
            case typed.Name(target=typed.Var() as variable):
                return named.get(variable, 0)
            case typed.Let():
                return ahead(node.body, named | {node.variable: ahead(node.value, named)})
            case typed.Call() if node.function not in entered:
                return called(node.function, *(ahead(each, named) for each in node.arguments))
        operator = _operator(node)
        shift = inf if operator in _FURTHER else (operator in _NEXT) - (operator == "before")
        return shift + max((ahead(child, named) for child in children(node)), default=0)

    return ahead(formula, {})


def reads_one_step(formula: Expr) -> bool:
    """Whether no prime is under another, even by way of a parameter or a `let`."""
    nodes = list(nodes_of([formula]))
    if any(_operator(node) in (*_FURTHER, *_PAST) for node in nodes):
        return False
    bound = [pair for node in nodes for pair in substitutions(node)]
    primed = [child for node in nodes if _operator(node) in _NEXT for child in children(node)]
    while primed and not any(map(is_temporal, primed)):
        named = {node.target for node in nodes_of(primed) if isinstance(node, typed.Name)}
        primed = [value for variable, value in bound if variable in named]
        bound = [pair for pair in bound if pair[0] not in named]
    return not primed


def substitutions(node: Expr) -> list[tuple[typed.Var, Expr]]:
    """The names for which a node substitutes an expression."""
    if isinstance(node, typed.Call):
        return list(zip(node.function.variables, node.arguments, strict=True))
    return [(node.variable, node.value)] if isinstance(node, typed.Let) else []


def _operator(node: Expr) -> str | None:
    return node.op if isinstance(node, typed.Unary | typed.Binary | typed.Constant) else None


def _varies(formula: Expr) -> bool:
    """Whether it may differ between states. A name that is bound outside it may."""
    nodes = list(nodes_of([formula]))
    own = {variable for node in nodes for variable, _ in substitutions(node)}
    quantified = (node for node in nodes if isinstance(node, typed.Quantified))
    own.update(each for node in quantified for decl in node.decls for each in decl.variables)
    names = [node.target for node in nodes if isinstance(node, typed.Name)]
    return any(_operator(node) in ("iden", "*") for node in nodes) or any(
        name not in own if isinstance(name, typed.Var) else name is typed.UNIV or may_vary(name)
        for name in names
    )
