"""A state's variables, spelled as PlusCal does."""

from collections.abc import Iterable, Mapping

from alloy_kernel.instances.trace import Atom, State
from alloy_kernel.pluscal.translate.translation_context import TlaContext, Variable
from alloy_kernel.pluscal.translate.values.constants import Constant, Graph, in_order, spelled
from alloy_kernel.pluscal.translate.values.value_types import (
    ATOM,
    MEMBERS,
    SET_TAG,
    TAG,
    Row,
    Slot,
    ValueType,
    every_slot,
)

Parts = Mapping[Slot, Iterable[Row]]


def state_values(context: TlaContext, state: State) -> dict[Variable, dict[Constant | None, str]]:
    """For each variable, its value: under each process's id if it has one for each, else None."""
    constants = {text: constant for constant, text in context.atoms.texts.items()}

    def constant(atom: Atom) -> Constant:
        if isinstance(atom, int):
            return atom
        return constants[atom if atom.startswith('"') else atom.partition("$")[0]]

    fields = {relation.name: rows for relation, rows in state.items() if "." in repr(relation)}
    values: dict[Variable, dict[Constant | None, str]] = {}
    for variable in context.variables:
        type_, names = variable.type, variable.fields.items()
        stored = {slot: [tuple(map(constant, row[1:])) for row in fields[n]] for slot, n in names}
        fixed = {slot: type_.rows(slot) or () for slot in every_slot(type_.depth)}
        copies: dict[Constant | None, Parts] = {None: stored}
        if variable.ids:
            copies = {each: _under(stored, each, 0) for each in in_order(variable.ids)}
        values[variable] = {
            at: spelled(_value(type_, {**fixed, **own})) for at, own in copies.items()
        }
    return values


def _under(parts: Parts, key: Constant, deeper: int) -> Parts:
    return {
        slot.moved(-deeper): [row[1:] for row in rows if row[0] == key]
        for slot, rows in parts.items()
        if slot.depth >= deeper
    }


def _value(type_: ValueType, parts: Parts) -> Constant:
    for (atom,) in parts[ATOM]:
        return atom
    if (SET_TAG,) in parts[TAG]:
        return frozenset(member for (member,) in parts[MEMBERS])
    assert type_.functions
    entries, keys = type_.functions.entries, {row[0] for s in parts if s.depth for row in parts[s]}
    pairs = ((key, _value(entries[key], _under(parts, key, 1))) for key in keys)
    return Graph(pairs, type_.functions.style)
