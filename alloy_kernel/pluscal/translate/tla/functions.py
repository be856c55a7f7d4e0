"""Functions as relations: applying one, changing one, and its domain."""

from collections.abc import Callable, Sequence

from alloy_kernel.diagnostics import Span
from alloy_kernel.pluscal.translate.tla import alloy
from alloy_kernel.pluscal.translate.tla.alloy import AlloyText
from alloy_kernel.pluscal.translate.tla.casts import as_relation, function_of
from alloy_kernel.pluscal.translate.tla.sets import constant_set, contains
from alloy_kernel.pluscal.translate.tla.value_types import (
    Set,
    Type,
    columns,
    either_type,
    function_type,
    is_never_empty,
)
from alloy_kernel.pluscal.translate.tla.values import TRUE, Check, TlaValue, checks_of
from alloy_kernel.pluscal.translate.translation_context import TlaContext
from alloy_kernel.semantics.typecheck.wording import quoted

Key = tuple[TlaValue, Span]
Update = Callable[[TlaValue], TlaValue]  # from `@`, the old value at a key, to the new one


def domain_of(context: TlaContext, function: TlaValue, span: Span) -> TlaValue:
    type_ = function_of(function, span)
    if type_.domain is not None:
        return constant_set(context, type_.domain, span).after(function.checks)
    code = function.code.at(alloy.TIGHT) + ".univ" * len(columns(type_.result))
    return TlaValue(AlloyText(code), Set(type_.keys), function.checks)


def applied(context: TlaContext, function: TlaValue, key: Key, span: Span) -> TlaValue:
    """`function[key]`, checked against the domain. `span` is the function's text."""
    result = function_of(function, span).result
    inside = contains(context, domain_of(context, function, span), *key)
    checks = inside.checks
    if inside.known != TRUE:
        message = f"{quoted(key[1])} is outside the domain of {quoted(span)}"
        checks += (Check(inside.code, "error", key[1], message),)
    return TlaValue(alloy.image(function.code, _key_text(context, key)), result, checks)


def _key_text(context: TlaContext, key: Key) -> AlloyText:
    """A number needs no overflow check here: if it is in the domain, it fits the bit width."""
    value, span = key
    return value.code if value.form == "number" else as_relation(context, value, span).code


def excepted(
    context: TlaContext, old: TlaValue, keys: Sequence[Key], new: Update, span: Span
) -> TlaValue:
    """`[old EXCEPT ![k1][k2] = new(@)]`."""
    if not keys:
        return new(old.bare).after(old.checks)
    before = applied(context, old, keys[0], span)
    after = excepted(context, before.bare, keys[1:], new, span)
    type_ = function_of(old, span)
    result = either_type(type_.result, after.type, span)
    code = overridden(old.code, _key_text(context, keys[0]), after.code, result)
    changed = function_type(type_.keys, type_.domain, result, span)
    return TlaValue(code, changed, checks_of(before, after))


def overridden(function: AlloyText, key: AlloyText, value: AlloyText, result: Type) -> AlloyText:
    if is_never_empty(result):
        return alloy.infix(function, "++", alloy.product(key, value))
    others = alloy.infix(function, "-", alloy.product(key, alloy.image(function, key)))
    return alloy.infix(others, "+", alloy.product(key, value))
