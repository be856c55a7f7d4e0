"""The step, narrowed to the ways in which it takes one action with given arguments."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from alloy_kernel.diagnostics import Source, Span
from alloy_kernel.logic.switches import SWITCHES
from alloy_kernel.search.rewriting import conjunction, inlined, negation
from alloy_kernel.semantics import typed
from alloy_kernel.semantics.typed import FORMULA, Expr, Function, Var, nodes_of, unwrapped


class _Way(NamedTuple):
    formula: Expr
    pins: Mapping[Var, Var]  # a variable that must equal an argument, and that argument


def narrowed(step: Expr, calls: Collection[typed.Call], arguments: Mapping[str, Var]) -> Expr:
    """That the step holds, and one of the calls in it does with these values of its parameters."""
    ways = tuple(way.formula for way in _Narrower(calls, arguments).ways(step, frozenset()))
    formula = ways[0] if len(ways) == 1 else typed.Nary(step.span, FORMULA, "or", ways)
    return formula if SWITCHES.narrows_steps else conjunction(step.span, [formula, step])


class _Narrower:
    def __init__(self, calls: Collection[typed.Call], arguments: Mapping[str, Var]) -> None:
        self._calls, self._arguments = calls, arguments
        self._leads_on = cache(lambda node: any(each in calls for each in nodes_of([node])))

    def ways(self, formula: Expr, inside: frozenset[Function]) -> Iterator[_Way]:
        match node := unwrapped(formula):
            case typed.Call() if node in self._calls:
                yield self._taken(node)
            case _ if not self._leads_on(node):
                return
            case typed.Call() if node.function not in inside:
                yield from self.ways(inlined(node), inside | {node.function})
            case typed.Nary(op="or"):
                for operand in node.operands:
                    yield from self.ways(operand, inside)
            case typed.Nary(op="and"):
                for at, operand in enumerate(node.operands):
                    for inner, pins in self.ways(operand, inside):
                        operands = (*node.operands[:at], inner, *node.operands[at + 1 :])
                        yield _Way(replace(node, operands=operands), pins)
            case typed.Conditional():
                test = node.condition
                for guard, branch in ((test, node.then), (negation(test), node.otherwise)):
                    yield from self.ways(conjunction(node.span, [guard, branch]), inside)
            case typed.Let():
                for body, pins in self.ways(node.body, inside):
                    passed = _variable(node.value) if node.variable in pins else None
                    outer = {**pins, passed: pins[node.variable]} if passed else pins
                    yield _Way(replace(node, body=body), outer)
            case typed.Quantified(op="some" | "one" | "all"):
                for body, pins in self.ways(node.body, inside):
                    chosen = _chosen(node, body, pins)
                    whole = chosen if node.op == "some" else conjunction(node.span, [chosen, node])
                    yield _Way(whole, pins)

    def _taken(self, call: typed.Call) -> _Way:
        tests: list[Expr] = []
        pins = {}
        for parameter, passed in zip(call.function.variables, call.arguments, strict=True):
            if given := self._arguments.get(parameter.name):
                span = _written(passed.span, f"{passed.span.text} = args.{parameter.name}")
                logged = _name(given, _written(span, f"args.{parameter.name}"))
                tests.append(typed.Binary(span, FORMULA, "=", passed, logged))
                if SWITCHES.narrows_steps and (variable := _variable(passed)):
                    pins[variable] = given
        return _Way(conjunction(call.span, [*tests, call]), pins)


def _chosen(node: typed.Quantified, body: Expr, pins: Mapping[Var, Var]) -> Expr:
    """`some` over the node's variables, but a pinned one is just tested against its bound."""
    if not any(each in pins for decl in node.decls for each in decl.variables):
        return replace(node, op="some", body=body)
    for decl in reversed(node.decls):
        names = tuple(_name(each, each.span) for each in decl.variables)
        if decl.disjoint:
            span = _written(node.span, f"disj[{', '.join(each.name for each in decl.variables)}]")
            body = conjunction(node.span, [typed.Nary(span, FORMULA, "disj", names), body])
        for variable, name in reversed(list(zip(decl.variables, names, strict=True))):
            if variable in pins:
                span = _written(variable.span, f"{variable.name}: {decl.bound.span.text}")
                fits = typed.Binary(span, FORMULA, "in", name, decl.bound)
                value = _name(pins[variable], variable.span)
                body = conjunction(node.span, [fits, body])
                body = typed.Let(node.span, FORMULA, variable, value, body)
            else:
                own = (typed.Decl((variable,), decl.bound),)
                body = typed.Quantified(node.span, FORMULA, "some", own, body)
    return body


def _variable(node: Expr) -> Var | None:
    return node.target if isinstance(node, typed.Name) and isinstance(node.target, Var) else None


def _name(variable: Var, span: Span) -> Expr:
    return typed.Name(span, variable.type, variable)


def _written(place: Span, text: str) -> Span:
    """A text of our own, which an explanation quotes as if it stood on the place's line."""
    source = Source(place.source.name, "\n" * (place.line - 1) + text)
    return Span(source, place.line - 1, len(source.text))
