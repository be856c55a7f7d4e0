"""Variables as fields of the signature `State`. Each process's copy is under its id."""

from alloy_kernel.diagnostics import Span
from alloy_kernel.pluscal.parse.pluscal_tree import mistake
from alloy_kernel.pluscal.translate.tla import alloy
from alloy_kernel.pluscal.translate.tla.alloy import AlloyText
from alloy_kernel.pluscal.translate.tla.functions import overridden
from alloy_kernel.pluscal.translate.tla.value_types import (
    INT,
    NOT_SET,
    UNSET,
    FunctionType,
    Kinds,
    Scalar,
    Set,
    Type,
    columns,
    described,
    either_type,
    function_type,
    kinds_text,
)
from alloy_kernel.pluscal.translate.tla.values import Check, TlaValue, constants_text
from alloy_kernel.pluscal.translate.translation_context import Env, TlaContext, Variable

SELF = AlloyText("self")


def own_type(variable: Variable) -> Type:
    """The type of one process's copy of the variable."""
    type_ = variable.type or NOT_SET
    if variable.starts_unset and isinstance(type_, Scalar):
        return Scalar(type_.kinds | NOT_SET.kinds)
    return type_


def unset_text(variable: Variable) -> AlloyText:
    """The value of an unset variable: a tuple of `defaultInitValue`, as wide as its type."""
    return alloy.product(*[AlloyText(UNSET)] * len(columns(own_type(variable))))


def whole(variable: Variable, primed: bool = False) -> AlloyText:
    return AlloyText(f"State.{variable.field}" + "'" * primed)


def own(variable: Variable, primed: bool = False) -> AlloyText:
    """The running process's copy."""
    return (
        alloy.image(whole(variable, primed), SELF)
        if variable.has_copies
        else whole(variable, primed)
    )


def read(context: TlaContext, variable: Variable, scope: Env, span: Span) -> TlaValue:
    """Outside its own process, a variable with copies is a function of the id."""
    if variable in context.unready:
        raise mistake(span, f"`{variable.name}` has no first value yet at this point.")
    if variable in scope.changed:
        return scope.changed[variable]
    type_, code, ids = own_type(variable), own(variable), []
    checks = []
    if variable.has_copies and variable.owner is not scope.process:
        assert variable.owner
        domain = context.identities[variable.owner]
        ids = [f"self: {constants_text(domain).at(alloy.TIGHT)}"]
        code, type_ = whole(variable), function_type(context.kinds_of(domain), domain, type_, span)
    if variable.starts_unset and not isinstance(own_type(variable), Scalar):
        is_set = alloy.quantified(
            "all", ids, alloy.infix(own(variable), "!=", unset_text(variable))
        )
        checks.append(Check(is_set, "error", span, f"`{variable.name}` has no value yet"))
    return TlaValue(code, type_, tuple(checks))


def admit(variable: Variable, value: TlaValue, span: Span) -> None:
    """Widen the variable's type to hold the value."""
    if variable.type is None or (variable.type == NOT_SET and variable.starts_unset):
        variable.type = value.type
    elif type(variable.type) is not type(value.type):
        both = f"{described(variable.type)} elsewhere, but {described(value.type)} here"
        raise mistake(span, f"`{variable.name}` is {both}.")
    else:
        variable.type = either_type(variable.type, value.type, span)


def becomes(variable: Variable, value: AlloyText) -> AlloyText:
    if variable.has_copies:
        value = overridden(whole(variable), SELF, value, own_type(variable))
    return alloy.infix(whole(variable, primed=True), "=", value)


def declaration(context: TlaContext, variable: Variable) -> str:
    """The variable's field. A constant domain is listed, so the solver need not try other keys."""
    type_: Type = own_type(variable)
    unset = NOT_SET.kinds if variable.starts_unset else frozenset()
    keys = []
    if variable.has_copies:
        assert variable.owner
        keys.append(constants_text(context.identities[variable.owner]).at(alloy.TIGHT))
    multiplicity = "one" if isinstance(type_, Scalar) else "lone"
    while isinstance(type_, FunctionType):
        listed = constants_text(type_.domain | unset).at(alloy.TIGHT) if type_.domain else None
        keys.append(listed or _atoms(type_.keys | unset))
        type_ = type_.result
    last = f"{'set' if isinstance(type_, Set) else multiplicity} {_atoms(type_.kinds | unset)}"
    return f"var {variable.field}: {' -> '.join([*keys, last])}"


def _atoms(kinds: Kinds) -> str:
    """The union of the kinds. With no real kind `Int` is added, as Alloy refuses an empty type."""
    return kinds_text(kinds if kinds - NOT_SET.kinds else kinds | {INT})
