"""The operators on booleans and integers, and equality. Constants are folded."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import replace

from alloy_kernel.diagnostics import Span
from alloy_kernel.pluscal.parse.pluscal_tree import mistake, unsupported
from alloy_kernel.pluscal.translate.tla import alloy, values
from alloy_kernel.pluscal.translate.tla.alloy import AlloyText
from alloy_kernel.pluscal.translate.tla.casts import as_relation, comparable
from alloy_kernel.pluscal.translate.tla.value_types import (
    BOOL,
    INT,
    INTEGER,
    STRING,
    FunctionType,
    Scalar,
    Type,
    described,
    either_type,
)
from alloy_kernel.pluscal.translate.tla.values import FALSE, TRUE, Check, TlaValue
from alloy_kernel.pluscal.translate.translation_context import TlaContext
from alloy_kernel.semantics.typecheck.wording import quoted

ORDERS: dict[str, Callable[[int, int], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
ARITHMETIC: dict[str, tuple[str, Callable[[int, int], int]]] = {
    "+": ("plus", operator.add),
    "-": ("minus", operator.sub),
    "*": ("mul", operator.mul),
    "\\div": ("quotient", operator.floordiv),
    "%": ("modulo", operator.mod),
}
LONGEST_NUMBER = 60  # bits
_ORDINARY = frozenset([INT, BOOL, STRING])


def connected(word: str, operands: Sequence[TlaValue]) -> TlaValue:
    """Short-circuit `and` or `or`: an operand's checks apply only if it is evaluated."""
    neutral = TRUE if word == "and" else FALSE
    result = values.truth(word == "and")
    for operand in operands:
        checks = (*result.checks, *values.only_if(result, operand.checks, word == "and"))
        if result.known == neutral or operand.known not in (None, neutral):
            result = operand
        elif result.known is None and operand.known is None:
            result = values.formula(alloy.joined(word, [result.code, operand.code]))
        result = replace(result, checks=checks)
    return result


def negation(value: TlaValue) -> TlaValue:
    if value.known is not None:
        return values.truth(value.known == FALSE).after(value.checks)
    return values.formula(alloy.negated(value.code), value.checks)


def implication(premise: TlaValue, conclusion: TlaValue) -> TlaValue:
    either = connected("or", [negation(premise), conclusion])
    if either.known is not None:
        return either
    checks = (*premise.checks, *values.only_if(premise, conclusion.checks))
    return values.formula(alloy.implies(premise.code, conclusion.code), checks)


def equality(left: TlaValue, right: TlaValue, span: Span, holds: bool = True) -> TlaValue:
    left, right = comparable(left), comparable(right)
    checks = values.checks_of(left, right)
    if _cannot_compare(left.type, right.type):
        kinds = f"{described(left.type)} with {described(right.type)}"
        raise mistake(span, f"This compares {kinds}.")
    if left.known is not None and right.known is not None:
        return values.truth((left.known == right.known) == holds).after(checks)
    if _domains_differ(left.type, right.type):
        return values.truth(not holds).after(checks)
    either_type(left.type, right.type, span)
    return values.formula(alloy.infix(left.code, "=" if holds else "!=", right.code), checks)


def _cannot_compare(left: Type, right: Type) -> bool:
    if isinstance(left, Scalar) and isinstance(right, Scalar):
        is_ordinary = left.kinds and right.kinds and left.kinds | right.kinds <= _ORDINARY
        return bool(is_ordinary) and left.kinds.isdisjoint(right.kinds)
    return type(left) is not type(right)


def _domains_differ(left: Type, right: Type) -> bool:
    if not (isinstance(left, FunctionType) and isinstance(right, FunctionType)):
        return False
    return None not in (left.domain, right.domain) and left.domain != right.domain


def ordering(symbol: str, left: TlaValue, right: TlaValue) -> TlaValue:
    checks = values.checks_of(left, right)
    if isinstance(left.known, int) and isinstance(right.known, int):
        return values.truth(ORDERS[symbol](left.known, right.known)).after(checks)
    return values.formula(alloy.infix(left.code, symbol, right.code), checks)


def arithmetic(
    context: TlaContext, symbol: str, left: TlaValue, right: TlaValue, span: Span
) -> TlaValue:
    name, compute = ARITHMETIC[symbol]
    checks = values.checks_of(left, right)
    if symbol in ("\\div", "%"):
        zero = values.integer(0)
        is_fit = ordering(">", right, zero) if symbol == "%" else equality(right, zero, span, False)
        if is_fit.known != TRUE:
            divisor = "a number that is not positive" if symbol == "%" else "zero"
            checks += (Check(is_fit.code, "error", span, f"{quoted(span)} divides by {divisor}"),)
            right = replace(right, known=None)
    if isinstance(left.known, int) and isinstance(right.known, int):
        return limited(compute(left.known, right.known), span).after(checks)
    return TlaValue(context.helper(name, left.code, right.code), INTEGER, checks, "number")


def power(base: TlaValue, exponent: TlaValue, span: Span) -> TlaValue:
    if not (isinstance(exponent.known, int) and isinstance(base.known, int)) or exponent.known < 0:
        raise unsupported(span, "`^` on anything but a constant and a constant of 0 or more")
    least = LONGEST_NUMBER + 2 - exponent.known % 2  # as far past the limit, and of the same sign
    return limited(base.known ** min(exponent.known, least), span).after(
        values.checks_of(base, exponent)
    )


def limited(number: int, span: Span) -> TlaValue:
    if number.bit_length() > LONGEST_NUMBER:
        raise mistake(span, f"This number has more than the limit of {LONGEST_NUMBER} bits.")
    return values.integer(number)


def choice(
    context: TlaContext, test: TlaValue, then: TlaValue, otherwise: TlaValue, span: Span
) -> TlaValue:
    """`IF test THEN then ELSE otherwise`."""
    if test.known is not None:
        return (then if test.known == TRUE else otherwise).after(test.checks)
    type_ = either_type(then.type, otherwise.type, span)
    form = then.form
    if type_ == INTEGER and "number" in (then.form, otherwise.form):
        form = "number"
    elif then.form != otherwise.form:
        form = "relation"
        then, otherwise = (as_relation(context, each, span) for each in (then, otherwise))
    checks = (
        *test.checks,
        *values.only_if(test, then.checks),
        *values.only_if(test, otherwise.checks, False),
    )
    return TlaValue(alloy.conditional(test.code, then.code, otherwise.code), type_, checks, form)


def equivalence(left: TlaValue, right: TlaValue) -> TlaValue:
    code = AlloyText(f"{left.code.at(alloy.TEST)} iff {right.code.at(alloy.TEST)}", alloy.LOOSE)
    return values.formula(code, values.checks_of(left, right))
