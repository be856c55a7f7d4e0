"""What one statement computes: its new values, or the names that a `with` binds."""

from functools import partial
from typing import NamedTuple

from alloy_kernel.pluscal.parse.pluscal_tree import AstNode, mistake
from alloy_kernel.pluscal.parse.statements import Statement
from alloy_kernel.pluscal.translate import variables
from alloy_kernel.pluscal.translate.tla.alloy import AlloyText
from alloy_kernel.pluscal.translate.tla.functions import excepted
from alloy_kernel.pluscal.translate.tla.tla_expressions import TlaTranslator
from alloy_kernel.pluscal.translate.tla.values import Check, TlaValue
from alloy_kernel.pluscal.translate.translation_context import Env, Variable


class Binding(NamedTuple):
    declaration: str | None  # for `with x \in S`; None for `with x = e`, which is inlined
    checks: tuple[Check, ...]
    scope: Env


def new_values(
    expressions: TlaTranslator, statement: Statement, scope: Env
) -> dict[Variable, TlaValue]:
    """The assigned values. In `a := b || c[i] := d`, every expression reads the old state."""
    context = expressions.context
    values: dict[Variable, TlaValue] = {}
    for assignment, name in zip(statement.parts, statement.assigned, strict=True):
        target, body = assignment.args
        variable = _assignable(expressions, name, scope)
        keys = expressions.keys(_keys_of(target), scope)
        if variable in values and not keys:
            raise mistake(name.span, f"`{name.text}` is assigned twice in one statement.")
        value = expressions.stored(body, scope)
        if keys:
            old = values.get(variable) or variables.read(context, variable, scope, name.span)
            value = excepted(context, old, keys, partial(_first, value), name.span)
        variables.admit(variable, value, assignment.span)
        values[variable] = value
    return values


def _first(value: TlaValue, _old: TlaValue) -> TlaValue:
    return value


def _keys_of(target: AstNode) -> tuple[AstNode, ...]:
    return (*_keys_of(target.args[0]), *target.args[1:]) if target.kind == "apply" else ()


def _assignable(expressions: TlaTranslator, name: AstNode, scope: Env) -> Variable:
    is_free = name.kind == "NAME" and name.text not in scope.names
    variable = expressions.context.variable(name, scope.process) if is_free else None
    if variable is None:
        expressions.value(name, scope)  # an unknown name has a better message
        raise mistake(name.span, f"`{name.text}` is no variable, so it cannot be assigned.")
    if variable.name == "pc":
        raise mistake(name.span, "`pc` cannot be assigned.", "Use `goto`.")
    if variable.owner not in (None, scope.process):
        raise mistake(name.span, f"`{name.text}` belongs to another process.")
    return variable


def bind(expressions: TlaTranslator, binding: AstNode, scope: Env) -> Binding:
    name, node = binding.args
    if name.kind != "NAME" or expressions.context.variable(name, scope.process):
        raise mistake(name.span, "`with` needs a new name here.")
    if binding.kind == "equal_to":
        value = expressions.value(node, scope)
        return Binding(None, value.checks, scope.naming(name.text, value.bare))
    choices = expressions.membership.choices(node, scope)
    own, inner = expressions.context.bound_name(name.text, scope)
    value = TlaValue(AlloyText(own), choices.type, among=choices.among)
    return Binding(f"{own}: {choices.declared}", choices.checks, inner.naming(name.text, value))
