"""A translated expression: its Alloy text, its type, and what must hold for it to have a value."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from alloy_kernel.diagnostics import Span
from alloy_kernel.pluscal.translate.tla import alloy
from alloy_kernel.pluscal.translate.tla.alloy import AlloyText
from alloy_kernel.pluscal.translate.tla.value_types import BOOLEAN, INTEGER, Constant, Type, columns

TRUE, FALSE = "TRUE", "FALSE"
_LONGEST_LIST = 8

Danger = Literal["assert", "error", "overflow"]


class Check(NamedTuple):
    """A runtime check: if `formula` is false, the algorithm fails with `message`."""

    formula: AlloyText
    danger: Danger
    span: Span
    message: str


@dataclass(frozen=True)
class TlaValue:
    """A boolean may be a formula, and an integer a number; any other value is a relation."""

    code: AlloyText
    type: Type
    checks: tuple[Check, ...] = ()
    form: Literal["relation", "formula", "number"] = "relation"
    known: Constant | frozenset[Constant] | None = None  # its value, if that is constant
    among: frozenset[Constant] | None = None  # what a bound variable can be

    def after(self, checks: Iterable[Check]) -> TlaValue:
        return replace(self, checks=(*checks, *self.checks))

    @property
    def members(self) -> frozenset[Constant] | None:
        """The members, if this is a constant set."""
        return self.known if isinstance(self.known, frozenset) else None

    @property
    def as_bound(self) -> AlloyText:
        """The set as a quantifier's bound. `{}` gets a type: Alloy refuses most uses of `none`."""
        return self.code if columns(self.type)[0] else AlloyText("Int + String - univ", alloy.SUM)

    @property
    def bare(self) -> TlaValue:
        return replace(self, checks=())


def checks_of(*values: TlaValue) -> tuple[Check, ...]:
    return tuple(check for value in values for check in value.checks)


def formula(code: AlloyText, checks: Iterable[Check] = ()) -> TlaValue:
    return TlaValue(code, BOOLEAN, tuple(checks), "formula")


def truth(holds: bool) -> TlaValue:
    code = alloy.IDENTITY["and" if holds else "or"]
    return TlaValue(code, BOOLEAN, form="formula", known=TRUE if holds else FALSE)


def integer(value: int) -> TlaValue:
    code = AlloyText(str(value), alloy.TIGHT if value >= 0 else alloy.SUM)
    return TlaValue(code, INTEGER, form="number", known=value)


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


def in_order(constants: Iterable[Constant]) -> list[Constant]:
    return sorted(constants, key=lambda each: (isinstance(each, str), each))


def constant_text(constant: Constant) -> AlloyText:
    return integer(constant).code if isinstance(constant, int) else AlloyText(constant)


def as_range(constants: frozenset[Constant]) -> range | None:
    numbers = [each for each in constants if isinstance(each, int)]
    whole = range(min(numbers, default=0), max(numbers, default=-1) + 1)
    return whole if len(whole) == len(numbers) == len(constants) > 0 else None


def constants_text(constants: frozenset[Constant]) -> AlloyText:
    if len(constants) > _LONGEST_LIST and (numbers := as_range(constants)):
        return AlloyText(f"{{n: Int | n >= {numbers[0]} and n <= {numbers[-1]}}}")
    return alloy.joined("+", [constant_text(each) for each in in_order(constants)])
