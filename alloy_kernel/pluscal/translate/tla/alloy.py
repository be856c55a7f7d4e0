"""Writes Alloy expressions as text, with parentheses only where precedence needs them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

# Alloy's precedence levels, loosest first. TEST is that of the comparisons, such as `=` and `in`.
LOOSE, OR, AND, TEST, SUM, COUNT, OVERRIDE, MEET, ARROW, TIGHT = range(10)
_BINDINGS = {"or": OR, "and": AND, "+": SUM, "-": SUM, "++": OVERRIDE, "&": MEET}


class Text(NamedTuple):
    text: str
    binding: int = TIGHT  # the precedence of its outermost operator

    def at(self, binding: int) -> str:
        """The text, in parentheses if its precedence is below `binding`."""
        return self.text if self.binding >= binding else f"({self.text})"


IDENTITY = {"and": Text("no none", TEST), "or": Text("some none", TEST), "+": Text("none")}


def infix(left: Text, operator: str, right: Text) -> Text:
    """An operator of `_BINDINGS`, which groups to the left, or else a comparison."""
    binding = _BINDINGS.get(operator, TEST)
    first = left.at(binding + (binding == TEST))
    return Text(f"{first} {operator} {right.at(binding + 1)}", binding)


def product(*factors: Text) -> Text:
    if len(factors) == 1:
        return factors[0]
    return Text(" -> ".join(factor.at(ARROW) for factor in factors), ARROW)


def image(relation: Text, key: Text) -> Text:
    return Text(f"{relation.at(TIGHT)}[{key.text}]")


def joined(operator: str, parts: Sequence[Text]) -> Text:
    """The parts with `and`, `or` or `+` between them. No parts give the operator's identity."""
    if len(parts) < 2:
        return parts[0] if parts else IDENTITY[operator]
    binding = _BINDINGS[operator]
    texts = (part.at(binding + (binding == SUM)) for part in parts)
    return Text(f" {operator} ".join(texts), binding)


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
