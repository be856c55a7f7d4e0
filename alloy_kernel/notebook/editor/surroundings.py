"""Finds variables and types in the text before the cursor, which is unfinished and cannot parse."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from alloy_kernel.diagnostics import BUILT_IN, AlloyError, Source
from alloy_kernel.semantics.resolve import resolve_expression
from alloy_kernel.semantics.typed import Module, Type, Var
from alloy_kernel.syntax.lexer import ENDS_OPERAND, NAME_LIKE, Token, tokenize

_OPENING, _CLOSING = ("(", "[", "{"), (")", "]", "}")
_MULTIPLICITIES = re.compile(r"\b(?:disj|set|one|lone|some)\b")
_THIS = "this_"  # `this` is a keyword, so it cannot be passed as a variable


class LocalVariable(NamedTuple):
    name: str
    bound: str  # an expression of its type


def binders(before: str) -> list[LocalVariable]:
    """The variables declared in the paragraph that `before` ends in, outermost first."""
    tokens = tokenize(before)[:-1]
    starts = (
        i for i, each in enumerate(tokens) if each.kind in ("sig", "pred", "fun", "fact", "assert")
    )
    tokens = tokens[max(starts, default=0) :]
    found = list(_receiver(tokens))
    for index, token in enumerate(tokens):
        if token.kind == ":" or (token.kind == "=" and _is_let(tokens, index)):
            end = _end_of_bound(tokens, index + 1)
            bound = _MULTIPLICITIES.sub("", before[token.end : tokens[end - 1].end])
            found += (LocalVariable(name, bound) for name in _names_before(tokens, index))
    return found


def variables_at(before: str, module: Module) -> dict[str, Var]:
    """The variables from `binders` whose bounds can be typed."""
    variables: dict[str, Var] = {}
    for name, bound in binders(before):
        if found := _type_of(bound, module, variables):
            key = _THIS if name == "this" else name
            variables[key] = Var(key, BUILT_IN, found)
    return variables


def type_before(before: str, module: Module) -> Type | None:
    """The type of the chain of joins and calls that `before` ends with."""
    tokens = tokenize(before)[:-1]
    start, depth = len(tokens), 0
    while start and (depth or _goes_on(tokens, start)):
        start -= 1
        depth += (tokens[start].kind in _CLOSING) - (tokens[start].kind in _OPENING)
    if start == len(tokens):
        return None
    return _type_of(before[tokens[start].start :], module, variables_at(before, module))


def _goes_on(tokens: list[Token], start: int) -> bool:
    """Whether the token before `start` belongs to the chain that starts there."""
    previous = tokens[start - 1].kind
    if start == len(tokens) or tokens[start].kind in (".", "[", "'"):
        return previous in ENDS_OPERAND
    return previous in (".", "~", "^", "*", "@")


def _type_of(text: str, module: Module, variables: dict[str, Var]) -> Type | None:
    text = re.sub(r"\$\d+", "", re.sub(r"\bthis\b(?!/)", _THIS, text))  # `A$0` is typed as `A`
    try:
        found = resolve_expression(module, Source("expression", text), variables).type
    except AlloyError:
        return None
    return found if found.arity else None


def _receiver(tokens: list[Token]) -> Iterator[LocalVariable]:
    match [each.kind for each in tokens[:3]]:
        case ["sig", "NAME", *_] | ["pred" | "fun", "NAME", "."]:
            yield LocalVariable("this", tokens[1].text)


def _is_let(tokens: list[Token], equals: int) -> bool:
    return equals > 1 and tokens[equals - 2].kind in ("let", ",")


def _names_before(tokens: list[Token], index: int) -> Iterator[str]:
    while index and tokens[index - 1].kind in NAME_LIKE:
        yield tokens[index - 1].text
        index -= 2
        # In `a: A, b: B`, the name before the comma is a bound.
        is_listed = (
            index > 1 and tokens[index].kind == "," and tokens[index - 2].kind in _LIST_STARTS
        )
        if not is_listed:
            return


_LIST_STARTS = frozenset({",", "QUANTIFIER", "disj", *_OPENING})


def _end_of_bound(tokens: list[Token], start: int) -> int:
    depth = 0
    for index in range(start, len(tokens)):
        kind = tokens[index].kind
        if depth == 0 and index > start and kind in (",", "|", "{", *_CLOSING):
            return index
        depth += (kind in _OPENING) - (kind in _CLOSING)
    return len(tokens)
