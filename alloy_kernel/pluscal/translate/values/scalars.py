"""The operators on booleans and integers, and those that any values have: `=` and `IF`."""

import operator
from collections.abc import Callable, Iterable, Sequence

from alloy_kernel.diagnostics import Span
from alloy_kernel.pluscal.parse.pluscal_tree import mistake, unsupported
from alloy_kernel.pluscal.translate.values import alloy
from alloy_kernel.pluscal.translate.values.alloy import AlloyText
from alloy_kernel.pluscal.translate.values.alloy_atoms import AlloyAtoms
from alloy_kernel.pluscal.translate.values.casts import as_formula, as_relation
from alloy_kernel.pluscal.translate.values.constants import FALSE, TRUE
from alloy_kernel.pluscal.translate.values.tla_value import (
    TlaValue,
    checks_of,
    constant,
    demand,
    formula,
    made,
    number,
    only_if,
    truth,
)
from alloy_kernel.pluscal.translate.values.value_types import (
    BOOLEAN,
    FEW_INTEGERS,
    NOTHING,
    Slot,
    count,
    every_slot,
    integers_of,
    may_meet,
    union,
)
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


def connected(word: str, operands: Iterable[TlaValue]) -> TlaValue:
    """Short-circuit `and` or `or`: an operand is taken, and checked, only if it is needed."""
    neutral = TRUE if word == "and" else FALSE
    result = truth(word == "and")
    for operand in operands:
        checks = (*result.checks, *only_if(result, operand.checks, word == "and"))
        if result.known == neutral or operand.known not in (None, neutral):
            result = operand
        elif operand.known is None:
            result = formula(alloy.joined(word, [result.code, operand.code]))
        result = result.bare.after(checks)
        if result.known not in (None, neutral):
            break
    return result


def negation(value: TlaValue) -> TlaValue:
    if value.known is not None:
        return truth(value.known == FALSE).after(value.checks)
    return formula(alloy.negated(value.code), value.checks)


def implication(premise: TlaValue, conclusion: TlaValue) -> TlaValue:
    either = connected("or", [negation(premise), conclusion])
    if premise.known is None and conclusion.known is None:
        return formula(alloy.implies(premise.code, conclusion.code), either.checks)
    return either


def equality(atoms: AlloyAtoms, left: TlaValue, right: TlaValue) -> TlaValue:
    checks = checks_of(left, right)
    if not may_meet(left.type, right.type):
        return truth(False).after(checks)
    if left.member and right.member:
        return formula(alloy.infix(left.member.code, "=", right.member.code), checks)
    if left.form == right.form == "formula":
        both = f"{left.code.at(alloy.TEST)} iff {right.code.at(alloy.TEST)}"
        return formula(AlloyText(both, alloy.LOOSE), checks)
    if not (left.type.atoms or right.type.atoms) and left.type.is_scalar and right.type.is_scalar:
        return ordering("=", left, right)
    slots = every_slot(max(left.type.depth, right.type.depth))
    return connected("and", (has_part(atoms, left, s, right) for s in slots)).after(checks)


def has_part(atoms: AlloyAtoms, left: TlaValue, slot: Slot, right: TlaValue) -> TlaValue:
    """Whether the two agree in one slot."""
    rows = [each.type.rows(slot) for each in (left, right)]
    if None not in rows:
        return truth(rows[0] == rows[1])
    if frozenset() in rows:
        return formula(alloy.counted("no", atoms.part(right if rows[1] is None else left, slot)))
    return formula(alloy.infix(atoms.part(left, slot), "=", atoms.part(right, slot)))


def ordering(symbol: str, left: TlaValue, right: TlaValue) -> TlaValue:
    """Compares two integers, by `=` or one of `ORDERS`."""
    checks, a, b = checks_of(left, right), left.type.integers, right.type.integers
    if not (a and b):
        return truth(False).after(checks)
    if symbol == "=":
        outcomes = {a[0] == b[0]} if count(a) == count(b) == 1 else {True, False}
    else:
        outcomes = {ORDERS[symbol](a[0], b[-1]), ORDERS[symbol](a[-1], b[0])}
    if len(outcomes) == 1:
        return truth(*outcomes).after(checks)
    return formula(alloy.infix(left.code, symbol, right.code), checks)


def arithmetic(
    atoms: AlloyAtoms, symbol: str, left: TlaValue, right: TlaValue, span: Span
) -> TlaValue:
    checks = checks_of(left, right)
    if symbol in ("\\div", "%"):
        zero, divisor = constant(0), right.bare
        is_fit = (
            ordering(">", divisor, zero)
            if symbol == "%"
            else negation(equality(atoms, divisor, zero))
        )
        what = "a number that is not positive" if symbol == "%" else "zero"
        checks += demand(is_fit, "error", span, f"{quoted(span)} divides by {what}")
    results = _results(symbol, left.type.integers, right.type.integers)
    if count(results) == 1:
        return limited(results[0], span).after(checks)
    return number(results, atoms.helper(ARITHMETIC[symbol][0], left.code, right.code), checks)


def _results(symbol: str, a: Sequence[int], b: Sequence[int]) -> Sequence[int]:
    compute = ARITHMETIC[symbol][1]
    if not (a and b):
        return ()
    if count(a) * count(b) <= FEW_INTEGERS**2:
        usable = [y for y in b if {"%": y > 0, "\\div": y != 0}.get(symbol, True)]
        return integers_of(compute(x, y) for x in a for y in usable)
    if symbol == "%":
        return integers_of(range(max(0, b[-1])))
    divisors = [y for y in (b[0], b[-1], -1, 1) if y and b[0] <= y <= b[-1]]
    ends = divisors if symbol == "\\div" else (b[0], b[-1])
    corners = [compute(x, y) for x in (a[0], a[-1]) for y in ends]
    return integers_of(range(min(corners), max(corners) + 1)) if corners else ()


def power(atoms: AlloyAtoms, base: TlaValue, exponent: TlaValue, span: Span) -> TlaValue:
    exponents, checks = exponent.type.integers, checks_of(base, exponent)
    if count(exponents) > FEW_INTEGERS or (base.known is None and max(exponents, default=0) > 8):
        raise unsupported(span, "`^` with an exponent that may be this large")
    is_natural = ordering(">=", exponent.bare, constant(0))
    checks += demand(is_natural, "error", span, f"{quoted(span)} has a negative exponent")
    result = TlaValue(NOTHING)
    for times in (each for each in exponents if each >= 0):
        own = constant(1)
        if isinstance(base.known, int):  # as far past the limit, and of the same sign
            own = limited(base.known ** min(times, LONGEST_NUMBER + 2 - times % 2), span)
        for _ in range(times if base.known is None else 0):
            own = arithmetic(atoms, "*", own, base.bare, span)
        result = choice(atoms, ordering("=", exponent.bare, constant(times)), own, result, span)
    return result.after(checks)


def limited(value: int, span: Span) -> TlaValue:
    if value.bit_length() > LONGEST_NUMBER:
        raise mistake(span, f"This number has more than the limit of {LONGEST_NUMBER} bits.")
    return constant(value)


def choice(
    atoms: AlloyAtoms, test: TlaValue, then: TlaValue, otherwise: TlaValue, span: Span
) -> TlaValue:
    """`IF test THEN then ELSE otherwise`."""
    if test.known is not None:
        return (then if test.known == TRUE else otherwise).after(test.checks)
    type_ = union([then.type, otherwise.type])
    if type_ == BOOLEAN:
        then, otherwise = (as_formula(atoms, each, span) for each in (then, otherwise))
    elif type_.atoms or not type_.is_scalar:
        then, otherwise = (as_relation(atoms, each, span) for each in (then, otherwise))
        type_ = union([then.type, otherwise.type])
    checks = (*test.checks, *only_if(test, then.checks), *only_if(test, otherwise.checks, False))
    if type_ == BOOLEAN:
        return formula(alloy.conditional(test.code, then.code, otherwise.code), checks)
    if type_.is_scalar and not type_.atoms:
        codes = (each.code if each.type.size else alloy.number(0) for each in (then, otherwise))
        return number(type_.integers, alloy.conditional(test.code, *codes), checks)

    def part(slot: Slot) -> AlloyText:
        return alloy.conditional(test.code, atoms.part(then, slot), atoms.part(otherwise, slot))

    return made(type_, part, checks)
