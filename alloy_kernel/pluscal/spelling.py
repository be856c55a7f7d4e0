"""A state's variables, spelled as PlusCal does."""

from collections.abc import Iterable

from alloy_kernel.instances.trace import Atom, Row, State, sorted_tuples
from alloy_kernel.pluscal.translate import variables
from alloy_kernel.pluscal.translate.tla.value_types import UNSET, Constant, FunctionType, Set, Type
from alloy_kernel.pluscal.translate.tla.values import in_order
from alloy_kernel.pluscal.translate.translation_context import TlaContext, Variable

NO_VALUE = "?"


def spelled(context: TlaContext, constant: Constant) -> str:
    if constant == UNSET:
        return NO_VALUE
    names = {atom: name for name, atom in context.model_values.items()}
    return (context.spellings | names).get(str(constant), str(constant))


def state_values(context: TlaContext, state: State) -> dict[Variable, dict[Constant | None, str]]:
    """For each variable, its value: under each process's id if it has one for each, else None."""
    fields = {relation.name: rows for relation, rows in state.items() if "." in repr(relation)}
    values: dict[Variable, dict[Constant | None, str]] = {}
    for variable in context.variables:
        rows = [tuple(map(_constant, row[1:])) for row in fields[variable.field]]
        type_ = variables.own_type(variable)
        if variable.owner and variable.has_copies:
            ids = in_order(context.identities[variable.owner])
            values[variable] = {each: _value(context, type_, _under(rows, each)) for each in ids}
        elif variable.name == "pc" and isinstance(type_, FunctionType):
            values[variable] = {key: spelled(context, at) for key, at in sorted_tuples(rows)}
        else:
            values[variable] = {None: _value(context, type_, rows)}
    return values


def _constant(atom: Atom) -> Constant:
    return atom if isinstance(atom, int) or atom.startswith('"') else atom.partition("$")[0]


def _under(rows: Iterable[Row], key: Constant) -> list[Row]:
    return [row[1:] for row in rows if row[0] == key]


def _value(context: TlaContext, type_: Type, rows: list[Row]) -> str:
    firsts = in_order({row[0] for row in rows})
    if firsts == [UNSET]:
        return NO_VALUE
    if isinstance(type_, FunctionType):
        keys = firsts if type_.domain is None else in_order(type_.domain)
        pairs = [(key, _value(context, type_.result, _under(rows, key))) for key in keys]
        return f"[{', '.join(f'{spelled(context, key)}: {value}' for key, value in pairs)}]"
    members = ", ".join(spelled(context, each) for each in firsts)
    return f"{{{members}}}" if isinstance(type_, Set) else members
