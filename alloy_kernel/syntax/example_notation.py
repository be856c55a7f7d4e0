"""An example's lines, such as `boss = bo -> ann`, before their names have a meaning."""

from __future__ import annotations

from itertools import product
from math import prod
from typing import NamedTuple

from alloy_kernel.diagnostics import AlloyError, Span
from alloy_kernel.syntax.build import unquoted
from alloy_kernel.syntax.lalr_tables import END
from alloy_kernel.syntax.lexer import KEYWORDS, NAME_LIKE, tokenize

_MOST_TUPLES = 1_000_000
_DEEPEST = 50
_FORM = "A line gives a whole relation, as in `boss = bo -> ann + cy -> ann`, or `no boss`."


class Word(NamedTuple):
    value: str | int  # a name, a number, or a string with its quotes
    span: Span


class ExampleLine(NamedTuple):
    state: int
    owner: Word | None  # of `Person.boss` or `Person <: boss`
    relation: Word
    rows: list[tuple[Word, ...]]


class Notation(NamedTuple):
    lines: list[ExampleLine]
    breaks: list[Span]  # each `;`
    loop: Word | None  # of a last line `back to state 1`


def parse_example(body: Span) -> Notation:
    return _ExampleParser(body).notation()


class _ExampleParser:
    def __init__(self, body: Span) -> None:
        self._source = body.source
        self._tokens = tokenize(body.source.text, body.start, body.end)
        self._at = 0

    def notation(self) -> Notation:
        lines: list[ExampleLine] = []
        breaks, loop = [], None
        while self._tokens[self._at].kind != END:
            if loop:
                raise self._error("Nothing can follow `back to state`.", "Make it the last line.")
            if self._takes(";"):
                breaks.append(self._span(self._at - 1))
            elif [each.text for each in self._tokens[self._at : self._at + 2]] == ["back", "to"]:
                self._at += 2 + (self._tokens[self._at + 2].text == "state")
                if self._tokens[self._at].kind != "NUMBER":
                    raise self._error("A state's number belongs here.", "Write `back to state 0`.")
                loop = self._atom()
            else:
                lines.append(self._line(len(breaks)))
        return Notation(lines, breaks, loop)

    def _line(self, state: int) -> ExampleLine:
        is_empty = self._takes("no")
        owner, relation = None, self._name("A signature or a field")
        if self._takes(".") or self._takes("<:"):
            owner, relation = relation, self._name("A field")
        if not is_empty and not self._takes("="):
            raise self._error("`=` belongs here.")
        return ExampleLine(state, owner, relation, [] if is_empty else self._union(0))

    def _union(self, depth: int) -> list[tuple[Word, ...]]:
        rows = self._product(depth)
        while self._takes("+"):
            rows += self._product(depth)
        return rows

    def _product(self, depth: int) -> list[tuple[Word, ...]]:
        factors = [self._factor(depth)]
        while self._tokens[self._at].text == "set->set":
            self._at += 1
            factors.append(self._factor(depth))
        if prod(map(len, factors)) > _MOST_TUPLES:
            raise self._error(f"The product before this has over {_MOST_TUPLES:,} tuples.", None)
        return [sum(parts, ()) for parts in product(*factors)]

    def _factor(self, depth: int) -> list[tuple[Word, ...]]:
        if self._tokens[self._at].text == "none":
            self._at += 1
            return []
        if not self._takes("("):
            return [(self._atom(),)]
        if depth == _DEEPEST:
            raise self._error("These parentheses are nested too deeply.", None)
        rows = self._union(depth + 1)
        if not self._takes(")"):
            raise self._error("`)` belongs here.")
        return rows

    def _atom(self) -> Word:
        token, span = self._tokens[self._at], self._span(self._at)
        if token.kind == "STRING":
            self._at += 1
            return Word(f'"{unquoted(token)}"', span)
        if token.kind == "NUMBER":
            if len(token.text) > _DEEPEST * 2:
                raise self._error("This number is too large.", None)
            self._at += 1
            digits = token.text.replace("_", "")
            return Word(int(digits, 10 if digits.lstrip("-").isdigit() else 0), span)
        return self._name("An atom's name, a number or a string")

    def _name(self, wanted: str) -> Word:
        token = self._tokens[self._at]
        if token.kind not in NAME_LIKE:
            keyword = f", and `{token.text}` is a keyword" * (token.text in KEYWORDS)
            raise self._error(f"{wanted} belongs here{keyword}.")
        self._at += 1
        return Word(token.text.removeprefix("this/"), self._span(self._at - 1))

    def _takes(self, kind: str) -> bool:
        is_next = self._tokens[self._at].kind == kind
        self._at += is_next
        return is_next

    def _span(self, at: int) -> Span:
        return Span(self._source, self._tokens[at].start, self._tokens[at].end)

    def _error(self, message: str, fix: str | None = _FORM) -> AlloyError:
        if self._tokens[self._at].kind == END and self._at:
            end = self._tokens[self._at - 1].end
            return AlloyError.at("example", Span(self._source, end, end), message, fix)
        return AlloyError.at("example", self._span(self._at), message, fix)
