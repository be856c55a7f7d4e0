"""A translated expression: its Alloy text, its type, and what must hold for it to have a value."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from alloy_kernel.diagnostics import Span
from alloy_kernel.pluscal.translate.tla.value_types import BOOLEAN, INTEGER, Constant, Type, columns

# How tightly Alloy text binds.
LOOSE, OR, AND, TEST, SUM, COUNT, OVERRIDE, MEET, ARROW, TIGHT = range(10)
TRUE, FALSE = "TRUE", "FALSE"
_LONGEST_LIST = 8

Danger = Literal["assert", "error", "overflow"]


class Text(NamedTuple):
    text: str
    binding: int = TIGHT

    def at(self, binding: int) -> str:
        """In parentheses, unless it binds so tightly."""
        return self.text if self.binding >= binding else f"({self.text})"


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
        return self.code if columns(self.type)[0] else Text("Int + String - univ", SUM)

    @property
    def bare(self) -> Value:
        return replace(self, checks=())


def checks_of(*values: Value) -> tuple[Check, ...]:
    return tuple(check for value in values for check in value.checks)


def formula(code: Text, checks: Iterable[Check] = ()) -> Value:
    return Value(code, BOOLEAN, tuple(checks), "formula")


def truth(holds: bool) -> Value:
    code = Text("no none" if holds else "some none", TEST)
    return Value(code, BOOLEAN, form="formula", known=TRUE if holds else FALSE)


def integer(value: int) -> Value:
    code = Text(str(value), TIGHT if value >= 0 else SUM)
    return Value(code, INTEGER, form="number", known=value)


def infix(left: Text, operator: str, right: Text, binding: int) -> Text:
    chains = operator in ("and", "or", "+", "-", "++", "&")
    return Text(f"{left.at(binding + (not chains))} {operator} {right.at(binding + 1)}", binding)


def product(*factors: Text) -> Text:
    if len(factors) == 1:
        return factors[0]
    return Text(" -> ".join(factor.at(ARROW) for factor in factors), ARROW)


def image(relation: Text, key: Text) -> Text:
    return Text(f"{relation.at(TIGHT)}[{key.text}]")


def joined(operator: str, parts: Sequence[Text]) -> Text:
    """By `and`, `or` or `+`."""
    binding = {"and": AND, "or": OR, "+": SUM}[operator]
    if len(parts) < 2:
        empty = Text("none") if operator == "+" else truth(operator == "and").code
        return parts[0] if parts else empty
    return Text(
        f" {operator} ".join(part.at(binding + (binding == SUM)) for part in parts), binding
    )


def negated(code: Text) -> Text:
    return Text(f"not {code.at(TIGHT)}", TEST)


def implies(premise: Text, conclusion: Text) -> Text:
    return Text(f"{premise.at(AND)} implies {conclusion.at(AND)}", LOOSE)


def conditional(test: Text, then: Text, otherwise: Text) -> Text:
    return Text(f"{test.at(AND)} implies {then.at(AND)} else {otherwise.at(AND)}", LOOSE)


def quantified(quantifier: str, declarations: Sequence[str], body: Text) -> Text:
    if not declarations:
        return body
    return Text(f"{quantifier} {', '.join(declarations)} | {body.text}", LOOSE)


def wrapped(checks: Iterable[Check], wrap: Callable[[Text], Text]) -> tuple[Check, ...]:
    return tuple(check._replace(formula=wrap(check.formula)) for check in checks)


def only_if(test: Value, checks: Iterable[Check], holds: bool = True) -> tuple[Check, ...]:
    """The checks of what is evaluated only if a formula `holds`."""
    if test.known is not None:
        return tuple(checks) if (test.known == TRUE) == holds else ()
    premise = test.code if holds else negated(test.code)
    return wrapped(checks, lambda check: implies(premise, check))


def for_all(declarations: Sequence[str], checks: Iterable[Check]) -> tuple[Check, ...]:
    return wrapped(checks, lambda check: quantified("all", declarations, check))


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
    return joined("+", [constant_text(each) for each in in_order(constants)])
