"""The expressions that bind a name: quantifiers, comprehensions, `CHOOSE` and functions."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from alloy_kernel.pluscal.parse.pluscal_tree import AstNode, mistake, records_refused, unsupported
from alloy_kernel.pluscal.translate.tla import alloy
from alloy_kernel.pluscal.translate.tla.alloy import AlloyText
from alloy_kernel.pluscal.translate.tla.casts import as_element, as_relation, set_type
from alloy_kernel.pluscal.translate.tla.operands import Operands
from alloy_kernel.pluscal.translate.tla.value_types import (
    INTEGER,
    TEXT,
    Kinds,
    Scalar,
    Set,
    columns,
    function_type,
    kinds_text,
)
from alloy_kernel.pluscal.translate.tla.values import Check, TlaValue, for_all, formula
from alloy_kernel.pluscal.translate.translation_context import Env
from alloy_kernel.semantics.typecheck.wording import quoted

Bounds = Sequence[tuple[AstNode, AstNode]]  # each name, and the set that it ranges over


class Bound(NamedTuple):
    scope: Env
    names: list[str]
    domains: list[TlaValue]
    checks: tuple[Check, ...]

    @property
    def declarations(self) -> list[str]:
        pairs = zip(self.names, self.domains, strict=True)
        return [f"{name}: {domain.as_bound.at(alloy.SUM)}" for name, domain in pairs]

    def around(self, body: TlaValue) -> tuple[Check, ...]:
        return (*self.checks, *for_all(self.declarations, body.checks))


class Binders:
    def __init__(self, operands: Operands) -> None:
        self._operands = operands
        self._context = operands.context

    def bind(self, bounds: Bounds, scope: Env) -> Bound:
        bound = Bound(scope, [], [], ())
        for name, node in bounds:
            domain = self._operands.value(node, bound.scope)
            kinds, checks = set_type(domain, node.span).kinds, bound.around(domain)
            own, scope = self._context.bound_name(name.text, bound.scope)
            member = TlaValue(AlloyText(own), Scalar(kinds), among=domain.members)
            scope = scope.naming(name.text, member)
            bound = Bound(scope, [*bound.names, own], [*bound.domains, domain], checks)
        return bound

    def quantifier(self, node: AstNode, scope: Env) -> TlaValue:
        *groups, body = node.args
        bound = self.bind([(n, each.args[-1]) for each in groups for n in each.args[:-1]], scope)
        holds = self._operands.formula(body, bound.scope)
        word = "all" if node.kind == "forall" else "some"
        return formula(alloy.quantified(word, bound.declarations, holds.code), bound.around(holds))

    def comprehension(self, node: AstNode, scope: Env) -> TlaValue:
        head, *rest = node.args
        if _is_bound(head) and len(rest) == 1:
            return self._filtered(_bounds([head]), rest[0], scope)
        bound = self.bind(_bounds(rest), scope)
        element = as_element(self._context, self._operands.value(head, bound.scope), head.span)
        name, _ = self._context.bound_name("v", bound.scope)
        [kinds] = columns(element.type)
        made = alloy.quantified(
            "some", bound.declarations, alloy.infix(AlloyText(name), "=", element.code)
        )
        code = AlloyText(f"{{{name}: {_atoms(kinds)} | {made.text}}}")
        return TlaValue(code, Set(kinds), bound.around(element))

    def _filtered(self, bounds: Bounds, test: AstNode, scope: Env) -> TlaValue:
        bound = self.bind(bounds, scope)
        holds = self._operands.formula(test, bound.scope)
        code = AlloyText(f"{{{bound.declarations[0]} | {holds.code.text}}}")
        return TlaValue(code, bound.domains[0].type, bound.around(holds))

    def choose(self, node: AstNode, scope: Env) -> TlaValue:
        """`CHOOSE` picks the least value that satisfies it. TLA+ allows any fixed choice."""
        (*names, domain), test = node.args[0].args, node.args[1]
        if len(names) > 1:
            raise mistake(names[1].span, "`CHOOSE` picks one value.")
        fit = self._filtered([(names[0], domain)], test, scope)
        type_ = Scalar(columns(fit.type)[0])
        if type_ not in (INTEGER, TEXT, Scalar(frozenset())):
            raise unsupported(node.span, "`CHOOSE` among anything but integers, or strings")
        code = self._context.helper("firstString" if type_ == TEXT else "least", fit.code)
        message = f"no value will do for {quoted(node.span)}"
        check = Check(AlloyText(f"some {fit.code.text}", alloy.TEST), "error", node.span, message)
        return TlaValue(code, type_, (*fit.checks, check))

    def function(self, node: AstNode, scope: Env) -> TlaValue:
        """A function constructor. One with several arguments is curried."""
        *heads, body = node.args
        if heads[-1].kind == "NAME":
            raise records_refused(node.span)
        bound = self.bind(_bounds(heads), scope)
        result = as_relation(self._context, self._operands.value(body, bound.scope), body.span)
        type_ = result.type
        for domain in reversed(bound.domains):
            type_ = function_type(columns(domain.type)[0], domain.members, type_, node.span)
        return TlaValue(self._graph(bound, result), type_, bound.around(result))

    def _graph(self, bound: Bound, result: TlaValue) -> AlloyText:
        factors = [*(domain.code for domain in bound.domains), result.code]
        if set(bound.names).isdisjoint(re.findall(r"\w+", " ".join(f.text for f in factors))):
            return alloy.product(*factors)
        scope, names, declarations = bound.scope, [], bound.declarations
        for kinds in columns(result.type):
            name, scope = self._context.bound_name("v", scope)
            names.append(AlloyText(name))
            declarations.append(f"{name}: {_atoms(kinds)}")
        word = "=" if isinstance(result.type, Scalar) else "in"
        holds = alloy.infix(alloy.product(*names), word, result.code)
        return AlloyText(f"{{{', '.join(declarations)} | {holds.text}}}", alloy.TIGHT)


def _atoms(kinds: Kinds) -> str:
    return kinds_text(kinds) if kinds else "none"


def _is_bound(node: AstNode) -> bool:
    return node.kind == "\\in" and node.args[0].kind == "NAME"


def _bounds(nodes: Sequence[AstNode]) -> Bounds:
    """`x, y \\in S, z \\in T`, which was parsed as a list of expressions."""
    bounds: list[tuple[AstNode, AstNode]] = []
    waiting: list[AstNode] = []
    for node in nodes:
        if _is_bound(node):
            bounds += ((name, node.args[1]) for name in (*waiting, node.args[0]))
            waiting.clear()
        elif node.kind == "NAME" and node is not nodes[-1]:
            waiting.append(node)
        else:
            raise mistake(node.span, "A name and its set are needed here, such as `i \\in 1..N`.")
    return bounds
