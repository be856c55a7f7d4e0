"""A translated expression: its type, its Alloy text, and what must hold for it to have a value."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from alloy_kernel.diagnostics import Span
from alloy_kernel.pluscal.translate.values import alloy
from alloy_kernel.pluscal.translate.values.alloy import AlloyText
from alloy_kernel.pluscal.translate.values.constants import FALSE, TRUE, Constant, Constants
from alloy_kernel.pluscal.translate.values.value_types import (
    ATOM,
    BOOLEAN,
    Slot,
    ValueType,
    type_of,
)

# The last two are no fault of the algorithm's: an integer, or a sequence, needs more room.
Danger = Literal["assert", "error", "overflow", "length"]
Form = Literal["relation", "formula", "number"]


class Check(NamedTuple):
    """A runtime check: if `formula` is false, the algorithm fails with `message`."""

    formula: AlloyText
    danger: Danger
    span: Span
    message: str

    @property
    def is_limit(self) -> bool:
        return self.danger in ("overflow", "length")


class Element(NamedTuple):
    """A value as one atom, which a set or a domain can hold."""

    code: AlloyText
    among: Constants


@dataclass(frozen=True)
class TlaValue:
    """A boolean's one part may be a formula, and an integer's a number."""

    type: ValueType
    parts: Mapping[Slot, AlloyText] = field(default_factory=dict)  # for each of `type.slots`
    checks: tuple[Check, ...] = ()
    form: Form = "relation"
    member: Element | None = None  # of a variable that ranges over a set

    @property
    def known(self) -> Constant | None:
        return self.type.known

    @property
    def code(self) -> AlloyText:
        """Of a formula or a number."""
        if ATOM in self.parts:
            return self.parts[ATOM]
        if self.type.integers:
            return alloy.number(self.type.integers[0])
        if self.form == "number":  # it has no value, as a check has said
            return alloy.number(0)
        return alloy.IDENTITY["and" if self.known == TRUE else "or"]

    def after(self, checks: Iterable[Check]) -> TlaValue:
        return replace(self, checks=tuple(dict.fromkeys([*checks, *self.checks])))

    @property
    def bare(self) -> TlaValue:
        return replace(self, checks=())


def made(
    type_: ValueType, part: Callable[[Slot], AlloyText], checks: Iterable[Check] = ()
) -> TlaValue:
    return TlaValue(type_, {slot: part(slot) for slot in type_.slots}).after(checks)


def constant(value: Constant) -> TlaValue:
    return TlaValue(type_of(value))


def formula(code: AlloyText, checks: Iterable[Check] = ()) -> TlaValue:
    return TlaValue(BOOLEAN, {ATOM: code}, form="formula").after(checks)


def truth(holds: bool) -> TlaValue:
    return constant(TRUE if holds else FALSE)


def number(integers: Sequence[int], code: AlloyText, checks: Iterable[Check] = ()) -> TlaValue:
    return replace(made(ValueType(integers), lambda _: code, checks), form="number")


def checks_of(*values: TlaValue) -> tuple[Check, ...]:
    return tuple(check for value in values for check in value.checks)


def demand(test: TlaValue, danger: Danger, span: Span, message: str) -> tuple[Check, ...]:
    own = () if test.known == TRUE else (Check(test.code, danger, span, message),)
    return (*test.checks, *own)


def only_if(test: TlaValue, checks: Iterable[Check], holds: bool = True) -> tuple[Check, ...]:
    """`checks`, made to apply only when the value of `test` equals `holds`."""
    if test.known is not None:
        return tuple(checks) if (test.known == TRUE) == holds else ()
    premise = test.code if holds else alloy.negated(test.code)
    return tuple(each._replace(formula=alloy.implies(premise, each.formula)) for each in checks)


def for_all(declarations: Sequence[str], checks: Iterable[Check]) -> tuple[Check, ...]:
    return tuple(
        c._replace(formula=alloy.quantified("all", declarations, c.formula)) for c in checks
    )


def merged(rounds: Iterable[Sequence[Check]]) -> tuple[Check, ...]:
    """The checks of a loop that was written out, as one for each place in the text."""
    formulas: dict[Check, dict[AlloyText, None]] = {}
    for checks in rounds:
        for index, check in enumerate(checks):
            # They lose their order, and none may speak of a value that an earlier one refused.
            earlier = alloy.joined("and", [each.formula for each in checks[:index]])
            rule = alloy.implies(earlier, check.formula) if index else check.formula
            formulas.setdefault(check._replace(formula=AlloyText("")), {})[rule] = None
    return tuple(c._replace(formula=alloy.joined("and", [*each])) for c, each in formulas.items())
