"""Variables as fields of the signature `State`: one for each part. A copy is under its id."""

from collections.abc import Iterator

from alloy_kernel.diagnostics import Span
from alloy_kernel.pluscal.parse.pluscal_tree import mistake
from alloy_kernel.pluscal.translate.translation_context import Env, TlaContext, Variable
from alloy_kernel.pluscal.translate.values import alloy
from alloy_kernel.pluscal.translate.values.alloy import AlloyText
from alloy_kernel.pluscal.translate.values.functions import overridden
from alloy_kernel.pluscal.translate.values.sets import as_member
from alloy_kernel.pluscal.translate.values.tla_value import TlaValue, made
from alloy_kernel.pluscal.translate.values.value_types import FunctionType, Slot, ValueType, union

_DEEPEST = 8


def field(context: TlaContext, variable: Variable, slot: Slot, primed: bool = False) -> AlloyText:
    if slot not in variable.fields:
        suffix = f"_{slot.kind}_{slot.depth}" * (len(variable.type.slots) > 1)
        variable.fields[slot] = context.global_name(variable.name + suffix)
    return AlloyText(f"State.{variable.fields[slot]}" + "'" * primed)


def fields(context: TlaContext, variable: Variable) -> list[AlloyText]:
    return [field(context, variable, slot) for slot in variable.type.slots]


def _key(context: TlaContext, variable: Variable, scope: Env) -> AlloyText:
    assert scope.identity
    return as_member(context.atoms, scope.identity, variable.ids).code


def own(context: TlaContext, variable: Variable, scope: Env, primed: bool = False) -> TlaValue:
    """The running process's copy."""

    def part(slot: Slot) -> AlloyText:
        whole = field(context, variable, slot, primed)
        return alloy.image(whole, _key(context, variable, scope)) if variable.ids else whole

    return made(variable.type, part)


def read(context: TlaContext, variable: Variable, scope: Env, span: Span) -> TlaValue:
    """Outside its own process, a variable with copies is a function of the id. So is `pc`."""
    if variable in context.unready:
        raise mistake(span, f"`{variable.name}` has no first value yet at this point.")
    if variable in scope.changed:
        return scope.changed[variable]
    is_own = scope.process and variable.owner in (None, scope.process) and variable.name != "pc"
    if is_own or not variable.ids:
        return own(context, variable, scope)
    type_ = FunctionType.of(dict.fromkeys(variable.ids, variable.type), [variable.ids])
    return made(ValueType(functions=type_), lambda slot: field(context, variable, slot.moved(-1)))


def admit(variable: Variable, type_: ValueType, span: Span) -> None:
    """Widen the variable's type to hold these values."""
    if type_.depth > _DEEPEST:
        message = f"The values of `{variable.name}` might nest over {_DEEPEST} deep."
        fix = "A value cannot hold an earlier one of its own. Use a sequence, or link by ids."
        raise mistake(span, message, fix)
    if (wider := union([variable.type, type_])) != variable.type:
        variable.type = wider


def becomes(
    context: TlaContext, variable: Variable, value: TlaValue, scope: Env
) -> Iterator[AlloyText]:
    for slot in variable.type.slots:
        new = context.atoms.part(value, slot)
        if variable.ids:
            old, key = field(context, variable, slot), _key(context, variable, scope)
            new = overridden(context.atoms, old, key, value, slot)
        yield alloy.infix(field(context, variable, slot, primed=True), "=", new)


def declarations(context: TlaContext, variable: Variable) -> Iterator[str]:
    """They list what each column may hold, so that the solver need not try anything else."""
    ids = f"{context.atoms.listed(variable.ids).at(alloy.TIGHT)} -> " * bool(variable.ids)
    for slot in variable.type.slots:
        name = field(context, variable, slot).text.removeprefix("State.")
        yield f"var {name}: {ids}{context.atoms.bound(variable.type, slot).text}"
