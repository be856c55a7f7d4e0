"""What one statement computes: its new values, or the names that a `with` binds."""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

from alloy_kernel.pluscal.parse.pluscal_tree import Node, mistake
from alloy_kernel.pluscal.parse.statements import Statement
from alloy_kernel.pluscal.translate import variables
from alloy_kernel.pluscal.translate.tla.alloy import Text
from alloy_kernel.pluscal.translate.tla.functions import excepted
from alloy_kernel.pluscal.translate.tla.tla_expressions import Expressions
from alloy_kernel.pluscal.translate.tla.values import Check, Value
from alloy_kernel.pluscal.translate.translation_context import Scope, Variable


class Binding(NamedTuple):
    declaration: str | None  # of a name that is chosen; one that is defined is written out
    checks: tuple[Check, ...]
    scope: Scope


def new_values(
    expressions: Expressions, statement: Statement, scope: Scope
) -> dict[Variable, Value]:
    """All of `a := b || c[i] := d` read the old values."""
    context = expressions.context
    values: dict[Variable, Value] = {}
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


def _first(value: Value, _old: Value) -> Value:
    return value


def _keys_of(target: Node) -> tuple[Node, ...]:
    return (*_keys_of(target.args[0]), *target.args[1:]) if target.kind == "apply" else ()


def _assignable(expressions: Expressions, name: Node, scope: Scope) -> Variable:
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


def bind(expressions: Expressions, binding: Node, scope: Scope) -> Binding:
    name, node = binding.args
    if name.kind != "NAME" or expressions.context.variable(name, scope.process):
        raise mistake(name.span, "`with` needs a new name here.")
    if binding.kind == "equal_to":
        value = expressions.value(node, scope)
        return Binding(None, value.checks, scope.naming(name.text, value.bare))
    choices = expressions.membership.choices(node, scope)
    own, inner = expressions.context.bound_name(name.text, scope)
    value = Value(Text(own), choices.type, among=choices.among)
    return Binding(f"{own}: {choices.declared}", choices.checks, inner.naming(name.text, value))
