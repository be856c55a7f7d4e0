"""What one statement computes: its new values, or the names that a `with` binds."""

from alloy_kernel.pluscal.parse.pluscal_tree import AstNode, mistake
from alloy_kernel.pluscal.parse.statements import Statement
from alloy_kernel.pluscal.translate import variables
from alloy_kernel.pluscal.translate.tla.membership import Pick
from alloy_kernel.pluscal.translate.tla.tla_expressions import TlaTranslator
from alloy_kernel.pluscal.translate.translation_context import Env, Variable
from alloy_kernel.pluscal.translate.values.tla_value import TlaValue, truth

_LONGEST_UNNAMED = 100


def new_values(
    expressions: TlaTranslator, statement: Statement, scope: Env
) -> dict[Variable, TlaValue]:
    """The assigned values. In `a := b || c[i] := d`, every expression reads the old state."""
    context = expressions.context
    values: dict[Variable, TlaValue] = {}
    for assignment, name in zip(statement.parts, statement.assigned, strict=True):
        target, body = assignment.args
        variable = _assignable(expressions, name, scope)
        if variable.name == "pc" and statement.kind != "jump":
            raise mistake(name.span, "`pc` cannot be assigned.", "Use `goto`.")
        keys = _keys_of(target)
        if variable in values and not keys:
            raise mistake(name.span, f"`{name.text}` is assigned twice in one statement.")
        old = values.get(variable) or variables.read(context, variable, scope, name.span)
        value = expressions.changed(old, keys, body, scope, name)
        values[variable] = expressions.shared(value, 3 * _LONGEST_UNNAMED, "part", scope, body.span)
    return values


def _keys_of(target: AstNode) -> list[AstNode]:
    return [*_keys_of(target.args[0]), target.args[1]] if target.kind == "apply" else []


def _assignable(expressions: TlaTranslator, name: AstNode, scope: Env) -> Variable:
    is_free = name.kind == "NAME" and name.text not in scope.names
    variable = expressions.context.variable(name, scope.process) if is_free else None
    if variable is None:
        expressions.value(name, scope)  # an unknown name has a better message
        raise mistake(name.span, f"`{name.text}` is no variable, so it cannot be assigned.")
    if variable.owner not in (None, scope.process):
        raise mistake(name.span, f"`{name.text}` belongs to another process.")
    return variable


def bind(expressions: TlaTranslator, binding: AstNode, scope: Env) -> Pick:
    """Its scope has the new name. `with x = e` declares nothing."""
    name, node = binding.args
    if name.kind != "NAME" or expressions.context.variable(name, scope.process):
        raise mistake(name.span, "`with` needs a new name here.")
    if binding.kind == "equal_to":
        value = expressions.value(node, scope)
        value = expressions.shared(value, _LONGEST_UNNAMED, name.text, scope, node.span)
        # As a `LET`, it is checked only where it is used: a guard may come after it.
        pick = Pick([], truth(True), value, scope, truth(True))
    else:
        pick = expressions.membership.pick(name, node, scope)
    return pick._replace(scope=pick.scope.naming(name.text, pick.value))
