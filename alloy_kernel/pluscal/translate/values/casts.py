"""Takes a value for one of a kind, such as a set, with the runtime check that it is one."""

from dataclasses import replace
from functools import partial

from alloy_kernel.diagnostics import Span
from alloy_kernel.pluscal.parse.pluscal_tree import mistake
from alloy_kernel.pluscal.translate.values import alloy
from alloy_kernel.pluscal.translate.values.alloy_atoms import AlloyAtoms
from alloy_kernel.pluscal.translate.values.constants import TRUE, UNSET, Graph
from alloy_kernel.pluscal.translate.values.tla_value import TlaValue, demand, formula, made, truth
from alloy_kernel.pluscal.translate.values.value_types import (
    ATOM,
    BOOLEAN,
    FUNCTION_TAG,
    SET_TAG,
    TAG,
    ValueType,
    integers_of,
    kinds,
)
from alloy_kernel.semantics.typecheck.wording import quoted


def narrowed(atoms: AlloyAtoms, value: TlaValue, type_: ValueType) -> tuple[TlaValue, TlaValue]:
    """Whether it has a type that is some of its scalars, or all its sets or functions; and what it
    is then.
    """
    if type_.size == value.type.size:
        return truth(True), value.bare
    narrow = made(type_, partial(atoms.part, value))
    if not type_.size:
        return truth(False), narrow
    if type_.is_scalar:
        shared = alloy.infix(atoms.part(value, ATOM), "&", atoms.scalars(type_))
        return formula(alloy.counted("some", shared)), narrow
    tag = atoms.atom(SET_TAG if type_.sets else FUNCTION_TAG)
    return formula(alloy.infix(atoms.part(value, TAG), "=", tag)), narrow


def _cast(
    atoms: AlloyAtoms, value: TlaValue, type_: ValueType, wanted: str, span: Span
) -> TlaValue:
    found, functions = kinds(value.type), value.type.functions
    if functions and functions.style:
        found[-1] = "a sequence" if functions.style == "tuple" else "a record"
    if found and not type_.size and not atoms.is_lenient:
        raise mistake(span, f"{quoted(span)} is {' or '.join(found)}, but {wanted} is needed here.")
    test, narrow = narrowed(atoms, value, type_)
    is_only_unset = value.type.size == type_.size + (UNSET in value.type.atoms)
    message = f"{quoted(span)} {'has no value yet' if is_only_unset else f'is not {wanted}'}"
    return narrow.after([*value.checks, *demand(test, "error", span, message)])


def as_formula(atoms: AlloyAtoms, value: TlaValue, span: Span) -> TlaValue:
    value = _cast(
        atoms, value, ValueType(atoms=value.type.atoms & BOOLEAN.atoms), "a boolean", span
    )
    if value.form == "formula":
        return value
    if not value.parts:
        return truth(value.known == TRUE).after(value.checks)
    return formula(alloy.infix(value.code, "=", atoms.atom(TRUE)), value.checks)


def as_number(atoms: AlloyAtoms, value: TlaValue, span: Span) -> TlaValue:
    value = _cast(atoms, value, ValueType(value.type.integers), "an integer", span)
    return value if value.type.size else replace(value, form="number")


def as_set(atoms: AlloyAtoms, value: TlaValue, span: Span) -> TlaValue:
    return _cast(atoms, value, ValueType(sets=value.type.sets), "a set", span)


def as_function(
    atoms: AlloyAtoms, value: TlaValue, span: Span, wanted: str = "a function"
) -> TlaValue:
    return _cast(atoms, value, ValueType(functions=value.type.functions), wanted, span)


def within_room(atoms: AlloyAtoms, value: TlaValue, span: Span) -> TlaValue:
    """A constant made from what a set only might hold, which gets more room only if it does."""
    pending = [] if value.known is None else [value.known]
    for each in pending:  # grows as it goes
        is_long = isinstance(each, Graph) and each.style == "tuple" and len(each) > atoms.longest
        if is_long or (isinstance(each, int) and each not in atoms.integers):
            lack = demand(truth(False), "length" if is_long else "overflow", span, quoted(span))
            return TlaValue(ValueType(), checks=(*value.checks, *lack))
        pending += each.values() if isinstance(each, Graph) else ()
        pending += each if isinstance(each, frozenset) else ()
    return value


def as_relation(atoms: AlloyAtoms, value: TlaValue, span: Span) -> TlaValue:
    """The value as it is stored, or put in another. A computed number must fit the bit width."""
    numbers, allowed = value.type.integers, atoms.integers
    type_, checks = value.type, value.checks
    if (
        value.form == "number"
        and value.parts
        and not allowed[0] <= numbers[0] <= numbers[-1] <= allowed[-1]
    ):
        inside = range(max(numbers[0], allowed.start), min(numbers[-1] + 1, allowed.stop))
        kept = inside if isinstance(numbers, range) else filter(inside.__contains__, numbers)
        type_ = ValueType(integers_of(kept))
        checks += demand(formula(atoms.helper("fits", value.code)), "overflow", span, quoted(span))
    return replace(made(type_, partial(atoms.part, value), checks), member=value.member)
