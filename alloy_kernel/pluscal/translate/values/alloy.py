"""Writes Alloy expressions as text, with parentheses only where precedence needs them."""

from collections.abc import Sequence
from typing import NamedTuple

# Alloy's precedence levels, loosest first. TEST is that of the comparisons, such as `=` and `in`.
LOOSE, OR, AND, TEST, SUM, COUNT, OVERRIDE, MEET, ARROW, TIGHT = range(10)
_BINDINGS = {"or": OR, "and": AND, "+": SUM, "-": SUM, "++": OVERRIDE, "&": MEET}


class AlloyText(NamedTuple):
    text: str
    binding: int = TIGHT  # the precedence of its outermost operator

    def at(self, binding: int) -> str:
        """The text, in parentheses if its precedence is below `binding`."""
        return self.text if self.binding >= binding else f"({self.text})"


IDENTITY = {
    "and": AlloyText("no none", TEST),
    "or": AlloyText("some none", TEST),
    "+": AlloyText("none"),
}


def infix(left: AlloyText, operator: str, right: AlloyText) -> AlloyText:
    """An operator of `_BINDINGS`, which groups to the left, or else a comparison."""
    binding = _BINDINGS.get(operator, TEST)
    first = left.at(binding + (binding == TEST))
    return AlloyText(f"{first} {operator} {right.at(binding + 1)}", binding)


def product(*factors: AlloyText) -> AlloyText:
    if len(factors) == 1:
        return factors[0]
    return AlloyText(" -> ".join(factor.at(ARROW) for factor in factors), ARROW)


def image(relation: AlloyText, key: AlloyText) -> AlloyText:
    return AlloyText(f"{relation.at(TIGHT)}[{key.text}]")


def joined(operator: str, parts: Sequence[AlloyText]) -> AlloyText:
    """The parts with `and`, `or` or `+` between them. No parts give the operator's identity."""
    if len(parts) < 2:
        return parts[0] if parts else IDENTITY[operator]
    binding = _BINDINGS[operator]
    texts = (part.at(binding + (binding == SUM)) for part in parts)
    return AlloyText(f" {operator} ".join(texts), binding)


def negated(code: AlloyText) -> AlloyText:
    return AlloyText(f"not {code.at(TIGHT)}", TEST)


def implies(premise: AlloyText, conclusion: AlloyText) -> AlloyText:
    return AlloyText(f"{premise.at(AND)} implies {conclusion.at(AND)}", LOOSE)


def conditional(test: AlloyText, then: AlloyText, otherwise: AlloyText) -> AlloyText:
    return AlloyText(f"{test.at(AND)} implies {then.at(AND)} else {otherwise.at(AND)}", LOOSE)


def quantified(quantifier: str, declarations: Sequence[str], body: AlloyText) -> AlloyText:
    if not declarations:
        return body
    return AlloyText(f"{quantifier} {', '.join(declarations)} | {body.text}", LOOSE)


def number(value: int) -> AlloyText:
    return AlloyText(str(value), TIGHT if value >= 0 else SUM)


def empty(arity: int) -> AlloyText:
    return product(*[IDENTITY["+"]] * arity)


def counted(word: str, relation: AlloyText) -> AlloyText:
    """`word` is `no`, `some` or `one`."""
    return AlloyText(f"{word} {relation.at(SUM)}", TEST)


def comprehension(declarations: Sequence[str], body: AlloyText) -> AlloyText:
    return AlloyText(f"{{{', '.join(declarations)} | {body.text}}}")


def restricted(keys: AlloyText, relation: AlloyText) -> AlloyText:
    return AlloyText(f"{keys.at(TIGHT)} <: {relation.at(TIGHT)}", ARROW)
