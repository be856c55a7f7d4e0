"""Casts of a value to a formula, number, atom, set or function, with their runtime checks."""

from dataclasses import replace

from alloy_kernel.diagnostics import AlloyError, Span
from alloy_kernel.pluscal.parse.pluscal_tree import mistake, unsupported
from alloy_kernel.pluscal.translate.tla import alloy
from alloy_kernel.pluscal.translate.tla.alloy import AlloyText
from alloy_kernel.pluscal.translate.tla.value_types import (
    BOOL,
    BOOLEAN,
    INT,
    INTEGER,
    UNSET,
    FunctionType,
    Scalar,
    Set,
    described,
)
from alloy_kernel.pluscal.translate.tla.values import FALSE, TRUE, Check, TlaValue, truth
from alloy_kernel.pluscal.translate.translation_context import TlaContext
from alloy_kernel.semantics.typecheck.wording import quoted


def as_formula(value: TlaValue, span: Span) -> TlaValue:
    if value.form == "formula":
        return value
    value = _of_kind(value, BOOL, span)
    if value.known is not None:
        return truth(value.known == TRUE).after(value.checks)
    return TlaValue(alloy.infix(value.code, "=", AlloyText(TRUE)), BOOLEAN, value.checks, "formula")


def as_number(value: TlaValue, span: Span) -> TlaValue:
    return replace(_of_kind(value, INT, span), type=INTEGER)


def _of_kind(value: TlaValue, kind: str, span: Span) -> TlaValue:
    wanted = described(Scalar(frozenset([kind])))
    if not isinstance(value.type, Scalar):
        raise wrong_type(value, span, wanted)
    others = value.type.kinds - {kind}
    if not others:
        return value
    if kind not in value.type.kinds and others != {UNSET}:
        raise wrong_type(value, span, wanted)
    what = "has no value yet" if others == {UNSET} else f"is not {wanted}"
    has_kind = alloy.infix(value.code, "in", AlloyText(kind))
    check = Check(has_kind, "error", span, f"{quoted(span)} {what}")
    return replace(value, checks=(*value.checks, check))


def comparable(value: TlaValue) -> TlaValue:
    """The value as an operand of `=`: a formula becomes the atom TRUE or FALSE."""
    if value.form != "formula":
        return value
    if isinstance(value.known, str):
        return replace(value, code=AlloyText(value.known), form="relation")
    return TlaValue(
        alloy.conditional(value.code, AlloyText(TRUE), AlloyText(FALSE)), BOOLEAN, value.checks
    )


def as_relation(context: TlaContext, value: TlaValue, span: Span) -> TlaValue:
    """The value as a relation, to store or put in a set. A number must fit the bit width."""
    if value.form != "number":
        return comparable(value)
    if isinstance(value.known, int):
        context.need_atoms([value.known], span)
        return replace(value, form="relation")
    check = Check(context.helper("fits", value.code), "overflow", span, quoted(span))
    return replace(value, checks=(*value.checks, check), form="relation")


def as_element(context: TlaContext, value: TlaValue, span: Span) -> TlaValue:
    if not isinstance(value.type, Scalar):
        raise unsupported(span, f"sets of {'sets' if isinstance(value.type, Set) else 'functions'}")
    return as_relation(context, value, span)


def scalar_type(value: TlaValue, span: Span) -> Scalar:
    if not isinstance(value.type, Scalar):
        raise wrong_type(value, span, "an integer, a boolean or a string")
    return value.type


def set_type(value: TlaValue, span: Span) -> Set:
    if not isinstance(value.type, Set):
        raise wrong_type(value, span, "a set")
    return value.type


def function_of(value: TlaValue, span: Span) -> FunctionType:
    if not isinstance(value.type, FunctionType):
        raise wrong_type(value, span, "a function")
    return value.type


def wrong_type(value: TlaValue, span: Span, wanted: str) -> AlloyError:
    return mistake(span, f"{quoted(span)} is {described(value.type)}, but {wanted} is needed here.")
