"""Using a value as a formula, a number, an atom, a set or a function, and what that risks."""

from __future__ import annotations

from dataclasses import replace

from alloy_kernel.diagnostics import AlloyError, Span
from alloy_kernel.pluscal.parse.pluscal_tree import mistake, unsupported
from alloy_kernel.pluscal.translate.tla import alloy
from alloy_kernel.pluscal.translate.tla.alloy import Text
from alloy_kernel.pluscal.translate.tla.value_types import (
    BOOL,
    BOOLEAN,
    INT,
    INTEGER,
    UNSET,
    Function,
    Scalar,
    Set,
    described,
)
from alloy_kernel.pluscal.translate.tla.values import FALSE, TRUE, Check, Value, truth
from alloy_kernel.pluscal.translate.translation_context import Context
from alloy_kernel.semantics.typecheck.wording import quoted


def as_formula(value: Value, span: Span) -> Value:
    if value.form == "formula":
        return value
    value = _of_kind(value, BOOL, span)
    if value.known is not None:
        return truth(value.known == TRUE).after(value.checks)
    return Value(alloy.infix(value.code, "=", Text(TRUE)), BOOLEAN, value.checks, "formula")


def as_number(value: Value, span: Span) -> Value:
    return replace(_of_kind(value, INT, span), type=INTEGER)


def _of_kind(value: Value, kind: str, span: Span) -> Value:
    wanted = described(Scalar(frozenset([kind])))
    if not isinstance(value.type, Scalar):
        raise wrong_type(value, span, wanted)
    others = value.type.kinds - {kind}
    if not others:
        return value
    if kind not in value.type.kinds and others != {UNSET}:
        raise wrong_type(value, span, wanted)
    what = "has no value yet" if others == {UNSET} else f"is not {wanted}"
    has_kind = alloy.infix(value.code, "in", Text(kind))
    check = Check(has_kind, "error", span, f"{quoted(span)} {what}")
    return replace(value, checks=(*value.checks, check))


def comparable(value: Value) -> Value:
    """A relation or a number."""
    if value.form != "formula":
        return value
    if isinstance(value.known, str):
        return replace(value, code=Text(value.known), form="relation")
    return Value(alloy.conditional(value.code, Text(TRUE), Text(FALSE)), BOOLEAN, value.checks)


def as_relation(context: Context, value: Value, span: Span) -> Value:
    """To be stored, or put in a set: a number then needs an atom."""
    if value.form != "number":
        return comparable(value)
    if isinstance(value.known, int):
        context.need_atoms([value.known], span)
        return replace(value, form="relation")
    check = Check(context.helper("fits", value.code), "overflow", span, quoted(span))
    return replace(value, checks=(*value.checks, check), form="relation")


def as_element(context: Context, value: Value, span: Span) -> Value:
    if not isinstance(value.type, Scalar):
        raise unsupported(span, f"sets of {'sets' if isinstance(value.type, Set) else 'functions'}")
    return as_relation(context, value, span)


def scalar_type(value: Value, span: Span) -> Scalar:
    if not isinstance(value.type, Scalar):
        raise wrong_type(value, span, "an integer, a boolean or a string")
    return value.type


def set_type(value: Value, span: Span) -> Set:
    if not isinstance(value.type, Set):
        raise wrong_type(value, span, "a set")
    return value.type


def function_of(value: Value, span: Span) -> Function:
    if not isinstance(value.type, Function):
        raise wrong_type(value, span, "a function")
    return value.type


def wrong_type(value: Value, span: Span, wanted: str) -> AlloyError:
    return mistake(span, f"{quoted(span)} is {described(value.type)}, but {wanted} is needed here.")
