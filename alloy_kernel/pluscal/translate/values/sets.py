"""Finite sets. Each member is one atom: a scalar's own, or the box of a set or a function."""

from collections.abc import Iterable, Sequence

from alloy_kernel.diagnostics import AlloyError, Span
from alloy_kernel.pluscal.translate.values import alloy
from alloy_kernel.pluscal.translate.values.alloy import AlloyText
from alloy_kernel.pluscal.translate.values.alloy_atoms import AlloyAtoms
from alloy_kernel.pluscal.translate.values.casts import as_relation
from alloy_kernel.pluscal.translate.values.constants import TRUE, Constant, Constants, in_order
from alloy_kernel.pluscal.translate.values.scalars import connected, equality, ordering
from alloy_kernel.pluscal.translate.values.tla_value import (
    Check,
    Element,
    TlaValue,
    checks_of,
    constant,
    formula,
    made,
    merged,
    number,
    only_if,
    truth,
)
from alloy_kernel.pluscal.translate.values.value_types import (
    ATOM,
    MEMBERS,
    SetType,
    ValueType,
    integers_of,
)
from alloy_kernel.semantics.typecheck.wording import quoted

OPERATIONS = {"\\cup": "+", "\\cap": "&", "\\": "-"}
MOST_MEMBERS = 5_000
NO_MEMBERS = SetType(frozenset(), frozenset())
_EACH = AlloyText("each")


def bounds(value: TlaValue) -> SetType:
    return value.type.sets or NO_MEMBERS


def made_set(
    sure: Iterable[Constant], possible: Iterable[Constant], code: AlloyText, checks: Iterable[Check]
) -> TlaValue:
    return made(
        ValueType(sets=SetType(frozenset(sure), frozenset(possible))), lambda _: code, checks
    )


def values_of(type_: ValueType, span: Span) -> Constants:
    if type_.size > MOST_MEMBERS:
        message = (
            f"A set can be made of at most {MOST_MEMBERS:,} values, and {quoted(span)} allows more."
        )
        raise AlloyError.at(
            "unsupported",
            span,
            message,
            "Keep such values in a function or a sequence, or use fewer.",
        )
    return frozenset(type_.values())


def as_member(atoms: AlloyAtoms, value: TlaValue, candidates: Iterable[Constant]) -> Element:
    """Its atom. That may be missing if it is none of the candidates."""
    if value.member:
        return Element(value.member.code, value.member.among.intersection(candidates))
    among = frozenset(each for each in candidates if each in value.type)
    if value.known is not None or not among:
        return Element(atoms.listed(among), among)
    if value.type.is_scalar:
        return Element(atoms.part(value, ATOM), among)
    if len(among) == 1:
        test = equality(atoms, value.bare, constant(*among))
    else:
        test = equality(atoms, value.bare, atoms.unboxed(_EACH, among))
    return Element(alloy.comprehension([f"each: {atoms.listed(among).text}"], test.code), among)


def singleton(atoms: AlloyAtoms, value: TlaValue, span: Span) -> TlaValue:
    if value.known is not None:
        return constant(frozenset([value.known])).after(value.checks)
    value = as_relation(atoms, value, span)
    code, among = value.member or as_member(atoms, value, values_of(value.type, span))
    return made_set(among if len(among) == 1 else (), among, code, value.checks)


def gathered(atoms: AlloyAtoms, sets: Iterable[tuple[TlaValue, TlaValue]]) -> TlaValue:
    """The union of sets, each under a condition."""
    sure: set[Constant] = set()
    possible: set[Constant] = set()
    uncertain, checks = [], []
    for test, each in sets:
        checks.append((*test.checks, *only_if(test, each.checks)))
        sure |= bounds(each).sure if test.known == TRUE else set()
        possible |= bounds(each).possible
        if bounds(each).possible and not (test.known == TRUE and each.known is not None):
            code = atoms.part(each, MEMBERS)
            is_sure = test.known == TRUE
            uncertain.append(
                code if is_sure else alloy.conditional(test.code, code, alloy.empty(1))
            )
    if sure == possible:
        return constant(frozenset(sure)).after(merged(checks))
    code = alloy.joined("+", [*map(atoms.atom, in_order(sure)), *uncertain])
    return made_set(sure, possible, code, merged(checks))


def combined(atoms: AlloyAtoms, symbol: str, left: TlaValue, right: TlaValue) -> TlaValue:
    a, b, checks = bounds(left), bounds(right), checks_of(left, right)
    sure, possible = {
        "\\cup": (a.sure | b.sure, a.possible | b.possible),
        "\\cap": (a.sure & b.sure, a.possible & b.possible),
        "\\": (a.sure - b.possible, a.possible - b.sure),
    }[symbol]
    if sure == possible:
        return constant(sure).after(checks)
    if symbol == "\\" and a.possible.isdisjoint(b.possible):
        return left.after(checks)
    parts = (atoms.part(each, MEMBERS) for each in (left, right))
    return made_set(
        sure, possible, alloy.infix(next(parts), OPERATIONS[symbol], next(parts)), checks
    )


def between(value: TlaValue, low: TlaValue | None, high: TlaValue | None) -> TlaValue:
    """Whether an integer is within these bounds."""
    ends = [(symbol, end) for symbol, end in ((">=", low), ("<=", high)) if end]
    tests = (ordering(symbol, value, end.bare) for symbol, end in ends)
    return connected("and", tests).after(checks_of(*(end for _, end in ends)))


def interval(atoms: AlloyAtoms, low: TlaValue, high: TlaValue, span: Span) -> TlaValue:
    if low.known is None or high.known is None:
        low, high = (as_relation(atoms, each, span) for each in (low, high))
    a, b, checks = low.type.integers or (1,), high.type.integers or (0,), checks_of(low, high)
    possible, sure = (
        values_of(ValueType(range(a[0], max(a[0], b[-1] + 1))), span),
        range(a[-1], b[0] + 1),
    )
    if len(sure) == len(possible):
        return constant(possible).after(checks)
    inside = between(atoms.unboxed(_EACH, possible), low.bare, high.bare)
    code = alloy.comprehension([f"each: {atoms.listed(possible).text}"], inside.code)
    return made_set(sure, possible, code, checks)


def cardinality(value: TlaValue, sizes: Sequence[int] = ()) -> TlaValue:
    sure, possible = bounds(value)
    sizes = integers_of(sizes or range(len(sure), len(possible) + 1))
    members = value.parts.get(MEMBERS, alloy.empty(1))
    return number(sizes, AlloyText(f"#{members.at(alloy.OVERRIDE)}", alloy.COUNT), value.checks)


def contains(atoms: AlloyAtoms, container: TlaValue, element: TlaValue) -> TlaValue:
    (sure, possible), checks = bounds(container), checks_of(element, container)
    size = len(element.member.among) if element.member else element.type.size
    if element.known is not None and element.known in sure:
        return truth(True).after(checks)
    code, among = as_member(atoms, element, possible)
    if not among or (len(among) == size and among <= sure):
        return truth(bool(among)).after(checks)
    members = atoms.listed(among) if sure == possible else container.parts[MEMBERS]
    if element.member or element.type.is_scalar or element.known is not None:
        return formula(alloy.infix(code, "in", members), checks)
    return formula(alloy.counted("some", alloy.infix(code, "&", members)), checks)


def is_empty(value: TlaValue) -> TlaValue:
    sure, possible = bounds(value)
    if sure or not possible:
        return truth(not sure).after(value.checks)
    return formula(alloy.counted("no", value.parts[MEMBERS]), value.checks)


def least(atoms: AlloyAtoms, value: TlaValue) -> TlaValue:
    """The first member of a set that has one."""
    sure, possible = bounds(value)
    candidates = in_order(possible)
    last = next((at for at, each in enumerate(candidates) if each in sure), len(candidates))
    candidates = candidates[: last + 1]

    def first(among: list[Constant]) -> AlloyText:
        if len(among) < 2:
            return atoms.listed(among)
        early, late = among[: len(among) // 2], among[len(among) // 2 :]
        is_early = alloy.counted(
            "some", alloy.infix(value.parts[MEMBERS], "&", atoms.listed(early))
        )
        return alloy.conditional(is_early, first(early), first(late))

    if len(candidates) == 1:
        return constant(*candidates).after(value.checks)
    return atoms.unboxed(first(candidates), frozenset(candidates)).after(value.checks)
