"""Finite sets of atoms. Constants are folded, since processes and domains must be known."""

from collections.abc import Callable, Sequence

from alloy_kernel.diagnostics import Span
from alloy_kernel.pluscal.translate.tla import alloy, casts, values
from alloy_kernel.pluscal.translate.tla.alloy import AlloyText
from alloy_kernel.pluscal.translate.tla.scalars import connected, ordering
from alloy_kernel.pluscal.translate.tla.value_types import INT, INTEGER, Constant, Set, columns
from alloy_kernel.pluscal.translate.tla.values import TlaValue
from alloy_kernel.pluscal.translate.translation_context import Env, TlaContext

Constants = frozenset[Constant]
OPERATIONS: dict[str, tuple[str, Callable[[Constants, Constants], Constants]]] = {
    "\\cup": ("+", frozenset.union),
    "\\cap": ("&", frozenset.intersection),
    "\\": ("-", frozenset.difference),
}


def constant_set(context: TlaContext, constants: Constants, span: Span) -> TlaValue:
    context.need_atoms(constants, span)
    return TlaValue(
        values.constants_text(constants), Set(context.kinds_of(constants)), known=constants
    )


def listed(context: TlaContext, items: Sequence[tuple[TlaValue, Span]], span: Span) -> TlaValue:
    elements = [casts.as_element(context, *item) for item in items]
    constants = [each.known for each in elements if isinstance(each.known, int | str)]
    if len(constants) == len(elements):
        return constant_set(context, frozenset(constants), span).after(values.checks_of(*elements))
    kinds = frozenset(kind for each in elements for kind in columns(each.type)[0])
    return TlaValue(
        alloy.joined("+", [each.code for each in elements]), Set(kinds), values.checks_of(*elements)
    )


def interval(
    context: TlaContext, low: TlaValue, high: TlaValue, scope: Env, span: Span
) -> TlaValue:
    if isinstance(low.known, int) and isinstance(high.known, int):
        context.need_atoms([low.known, high.known], span)
        constants: Constants = frozenset(range(low.known, high.known + 1))
        return constant_set(context, constants, span).after(values.checks_of(low, high))
    name, _ = context.bound_name("n", scope)
    inside = between(TlaValue(AlloyText(name), INTEGER), low.bare, high.bare)
    checks = values.checks_of(
        casts.as_relation(context, low, span), casts.as_relation(context, high, span)
    )
    return TlaValue(AlloyText(f"{{{name}: Int | {inside.code.text}}}"), Set(INTEGER.kinds), checks)


def between(number: TlaValue, low: TlaValue | None, high: TlaValue | None) -> TlaValue:
    """The formula that a value, of any type, is an integer within the given bounds."""
    if INT not in columns(number.type)[0]:
        return values.truth(False).after(number.checks)
    tests = (
        []
        if number.type == INTEGER
        else [values.formula(AlloyText(f"{number.code.at(alloy.SUM)} in Int", alloy.TEST))]
    )
    bounds = [(symbol, bound) for symbol, bound in ((">=", low), ("<=", high)) if bound]
    tests += (ordering(symbol, number.bare, bound.bare) for symbol, bound in bounds)
    return connected("and", tests).after(values.checks_of(number, *(bound for _, bound in bounds)))


def combined(
    context: TlaContext, symbol: str, left: tuple[TlaValue, Span], right: tuple[TlaValue, Span]
) -> TlaValue:
    word, compute = OPERATIONS[symbol]
    kinds, others = casts.set_type(*left).kinds, casts.set_type(*right).kinds
    (first, span), (second, _) = left, right
    checks = values.checks_of(first, second)
    if isinstance(first.known, frozenset) and isinstance(second.known, frozenset):
        return constant_set(context, compute(first.known, second.known), span).after(checks)
    code = alloy.infix(first.code, word, second.code)
    return TlaValue(code, Set(kinds | others if word == "+" else kinds), checks)


def cardinality(value: TlaValue, span: Span) -> TlaValue:
    casts.set_type(value, span)
    if isinstance(value.known, frozenset):
        return values.integer(len(value.known)).after(value.checks)
    return TlaValue(
        AlloyText(f"#{value.code.at(alloy.OVERRIDE)}", alloy.COUNT), INTEGER, value.checks, "number"
    )


def contains(context: TlaContext, container: TlaValue, element: TlaValue, span: Span) -> TlaValue:
    """Whether `element` is in `container`. `span` is the element's text."""
    casts.scalar_type(element, span)
    element, constants = casts.comparable(element), container.known
    checks = values.checks_of(container, element)
    if isinstance(constants, frozenset):
        if element.known is not None:
            return values.truth(element.known in constants).after(checks)
        if element.among is not None and element.among <= constants:
            return values.truth(True).after(checks)
        if element.form == "number" and (numbers := values.as_range(constants)):
            return between(
                element.bare, values.integer(numbers[0]), values.integer(numbers[-1])
            ).after(checks)
    element = casts.as_relation(context, element, span)
    return values.formula(
        alloy.infix(element.code, "in", container.code), values.checks_of(container, element)
    )
