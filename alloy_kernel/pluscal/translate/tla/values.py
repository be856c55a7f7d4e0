"""A translated expression: its Alloy text, its type, and what must hold for it to have a value."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from alloy_kernel.diagnostics import Span
from alloy_kernel.pluscal.translate.tla import alloy
from alloy_kernel.pluscal.translate.tla.alloy import Text
from alloy_kernel.pluscal.translate.tla.value_types import BOOLEAN, INTEGER, Constant, Type, columns

TRUE, FALSE = "TRUE", "FALSE"
_LONGEST_LIST = 8

Danger = Literal["assert", "error", "overflow"]


class Check(NamedTuple):
    """If `formula` is false, the run goes wrong as `message` says."""

    formula: Text
    danger: Danger
    span: Span
    message: str


@dataclass(frozen=True)
class Value:
    """A boolean may be a formula, and an integer a number; any other value is a relation."""

    code: Text
    type: Type
    checks: tuple[Check, ...] = ()
    form: Literal["relation", "formula", "number"] = "relation"
    known: Constant | frozenset[Constant] | None = None  # its value, if that is constant
    among: frozenset[Constant] | None = None  # what a bound variable can be

    def after(self, checks: Iterable[Check]) -> Value:
        return replace(self, checks=(*checks, *self.checks))

    @property
    def members(self) -> frozenset[Constant] | None:
        """Of a constant set."""
        return self.known if isinstance(self.known, frozenset) else None

    @property
    def as_bound(self) -> Text:
        """A set, for a variable to range over. Alloy refuses most uses of one of no type."""
        return self.code if columns(self.type)[0] else Text("Int + String - univ", alloy.SUM)

    @property
    def bare(self) -> Value:
        return replace(self, checks=())


def checks_of(*values: Value) -> tuple[Check, ...]:
    return tuple(check for value in values for check in value.checks)


def formula(code: Text, checks: Iterable[Check] = ()) -> Value:
    return Value(code, BOOLEAN, tuple(checks), "formula")


def truth(holds: bool) -> Value:
    code = alloy.IDENTITY["and" if holds else "or"]
    return Value(code, BOOLEAN, form="formula", known=TRUE if holds else FALSE)


def integer(value: int) -> Value:
    code = Text(str(value), alloy.TIGHT if value >= 0 else alloy.SUM)
    return Value(code, INTEGER, form="number", known=value)


def only_if(test: Value, checks: Iterable[Check], holds: bool = True) -> tuple[Check, ...]:
    """The checks of what is evaluated only if a formula `holds`."""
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


def constant_text(constant: Constant) -> Text:
    return integer(constant).code if isinstance(constant, int) else Text(constant)


def as_range(constants: frozenset[Constant]) -> range | None:
    numbers = [each for each in constants if isinstance(each, int)]
    whole = range(min(numbers, default=0), max(numbers, default=-1) + 1)
    return whole if len(whole) == len(numbers) == len(constants) > 0 else None


def constants_text(constants: frozenset[Constant]) -> Text:
    if len(constants) > _LONGEST_LIST and (numbers := as_range(constants)):
        return Text(f"{{n: Int | n >= {numbers[0]} and n <= {numbers[-1]}}}")
    return alloy.joined("+", [constant_text(each) for each in in_order(constants)])
