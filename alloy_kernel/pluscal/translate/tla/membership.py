"""The right side of `\\in`, where a set may be infinite, or hold sets or functions."""

from typing import NamedTuple

from alloy_kernel.diagnostics import Span
from alloy_kernel.pluscal.parse.pluscal_tree import AstNode
from alloy_kernel.pluscal.translate.tla import alloy, functions, sets, values
from alloy_kernel.pluscal.translate.tla.alloy import AlloyText
from alloy_kernel.pluscal.translate.tla.casts import comparable, function_of, scalar_type, set_type
from alloy_kernel.pluscal.translate.tla.operands import Operands
from alloy_kernel.pluscal.translate.tla.scalars import connected, equality, negation
from alloy_kernel.pluscal.translate.tla.value_types import (
    STRING,
    Constant,
    Scalar,
    Set,
    Type,
    function_type,
)
from alloy_kernel.pluscal.translate.tla.values import TRUE, Check, TlaValue
from alloy_kernel.pluscal.translate.translation_context import Env

INFINITE = ("Nat", "Int", "STRING")
_SHAPES = ("SUBSET", "function_set", "..")


class Choices(NamedTuple):
    """The members of a set, as the bound of an Alloy variable."""

    multiplicity: str  # "one", "set", or nothing for a function
    bound: AlloyText
    type: Type
    checks: tuple[Check, ...]
    among: frozenset[Constant] | None = None

    @property
    def declared(self) -> str:
        return f"{'set ' if self.multiplicity == 'set' else ''}{self.bound.at(alloy.SUM)}"


class Membership:
    def __init__(self, operands: Operands) -> None:
        self._operands = operands
        self._context = operands.context

    def test(self, element: TlaValue, span: Span, node: AstNode, scope: Env) -> TlaValue:
        """`element \\in node`, where `span` is the element's text."""
        operands = self._operands
        shape, inner = self._shape(node, scope)
        match shape.kind:
            case "SUBSET":
                return self.subset(element, span, shape.args[0], inner)
            case "function_set":
                return self._is_function(element, span, shape, inner)
            case "set" if not isinstance(element.type, Scalar):
                items = (operands.value(item, inner) for item in shape.args)
                tests = [equality(element.bare, item, span) for item in items]
                return connected("or", tests).after(element.checks)
            case "\\cup" | "\\cap" | "\\":
                left, right = (self.test(element.bare, span, part, inner) for part in shape.args)
                tests = [left, negation(right) if shape.kind == "\\" else right]
                word = "or" if shape.kind == "\\cup" else "and"
                return connected(word, tests).after(element.checks)
        kinds = scalar_type(element, span).kinds
        if shape.kind == "..":
            return sets.between(element, *(operands.number(end, inner) for end in shape.args))
        if self._is_infinite(shape, inner):
            if shape.text == "STRING":
                code = alloy.infix(comparable(element).code, "in", AlloyText(STRING))
                return (values.formula(code) if STRING in kinds else values.truth(False)).after(
                    element.checks
                )
            return sets.between(element, values.integer(0) if shape.text == "Nat" else None, None)
        return sets.contains(self._context, operands.set(node, scope), element, span)

    def _is_infinite(self, node: AstNode, scope: Env) -> bool:
        return node.text in INFINITE and not self._operands.is_declared(node, scope)

    def _shape(self, node: AstNode, scope: Env) -> tuple[AstNode, Env]:
        """Unfold a name whose definition uses `SUBSET`, `[S -> T]`, `..` or an infinite set."""
        seen = []
        shape, inner = node, scope
        while shape not in seen and (meaning := self._operands.unfolded(shape, inner)):
            seen.append(shape)
            shape, inner = meaning
        is_special = any(each.kind in _SHAPES or each.text in INFINITE for each in shape.walk())
        return (shape, inner) if is_special else (node, scope)

    def subset(self, value: TlaValue, span: Span, node: AstNode, scope: Env) -> TlaValue:
        kinds = set_type(value, span).kinds
        name, inner = self._context.bound_name("e", scope)
        inside = self.test(TlaValue(AlloyText(name), Scalar(kinds)), span, node, inner)
        head, _, container = inside.code.text.partition(" in ")
        if head == name and inside.code.binding == alloy.TEST and not inside.checks:
            return values.formula(
                AlloyText(f"{value.code.at(alloy.SUM)} in {container}", alloy.TEST), value.checks
            )
        return self._of_each(name, value, inside)

    def _is_function(self, value: TlaValue, span: Span, shape: AstNode, scope: Env) -> TlaValue:
        result = function_of(value, span).result
        domain = self._operands.set(shape.args[0], scope)
        name, inner = self._context.bound_name("k", scope)
        inside = self.test(
            TlaValue(alloy.image(value.code, AlloyText(name)), result), span, shape.args[1], inner
        )
        same = equality(functions.domain_of(self._context, value, span), domain, span)
        return connected("and", [same, self._of_each(name, domain.bare, inside)])

    @staticmethod
    def _of_each(name: str, domain: TlaValue, holds: TlaValue) -> TlaValue:
        declarations = [f"{name}: {domain.as_bound.at(alloy.SUM)}"]
        checks = (*domain.checks, *values.for_all(declarations, holds.checks))
        if holds.known == TRUE:
            return values.truth(True).after(checks)
        return values.formula(alloy.quantified("all", declarations, holds.code), checks)

    def choices(self, node: AstNode, scope: Env) -> Choices:
        shape, inner = self._shape(node, scope)
        if shape.kind == "SUBSET":
            whole = self._operands.set(shape.args[0], inner)
            return Choices("set", whole.code, Set(set_type(whole, node.span).kinds), whole.checks)
        if shape.kind != "function_set":
            whole = self._operands.set(node, scope)
            kinds = set_type(whole, node.span).kinds
            return Choices("one", whole.as_bound, Scalar(kinds), whole.checks, whole.members)
        domain = self._operands.set(shape.args[0], inner)
        results = self.choices(shape.args[1], inner)
        keys = set_type(domain, node.span).kinds
        type_ = function_type(keys, domain.members, results.type, node.span)
        rest = f"{results.multiplicity} {results.bound.at(alloy.TIGHT)}".lstrip()
        code = AlloyText(f"{domain.code.at(alloy.TIGHT)} -> {rest}", alloy.ARROW)
        return Choices("", code, type_, (*domain.checks, *results.checks))
