"""Parses PlusCal with lark. Lists of `/\\` and `\\/`, which alignment delimits, are found here."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

import lark
from lark.exceptions import UnexpectedToken
from platformdirs import user_cache_path

from alloy_kernel.diagnostics import AlloyError, Span
from alloy_kernel.pluscal.parse.normal_forms import normal_tree
from alloy_kernel.pluscal.parse.pluscal_tree import AstNode, mistake
from alloy_kernel.pluscal.parse.tokens import INFIX, NESTING, POSTFIX, PREFIX, TlaToken, words_of

_END = "$END"
_BULLETS = {"/\\": "_ALL", "\\/": "_ANY"}
_PLUSCAL_SYNONYMS = {"when": "await", "variables": "variable"}
_LIKELY = (":=", "==", "then", "do", "begin", "THEN", "ELSE", ")", "]", "}", ":", ";", "end")
_HABITS = {
    "==": "Compare with `=`. `==` only defines a name.",
    "!=": "Write `/=` or `#` for “is not equal”.",
    "&&": "Write `/\\` for “and”.",
    "||": "Write `\\/` for “or”. `||` only joins assignments.",
    "!": "Write `~` for “not”.",
    "/": "Write `\\div` to divide.",
    "//": "A comment starts with `\\*`.",
    '"': "A string ends on the line where it starts.",
}


def parse_tokens(
    tokens: Sequence[TlaToken], start: Literal["algorithm", "unit", "expr"]
) -> AstNode:
    return _Parser(start, tokens[0].span).parse(tokens)


def parse_expression(text: Span) -> AstNode:
    return _Parser("expr", text).parse(words_of(text))


@cache
def _grammar() -> tuple[lark.Lark, dict[str, str]]:
    """The grammar, and a map from each symbol or keyword to its terminal's name."""
    text = Path(__file__).with_name("pluscal.lark").read_text("utf-8")
    # lark unpickles its cache, so that must be where only the user can write.
    folder = user_cache_path("alloy-kernel", appauthor=False)
    with suppress(OSError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    grammar = lark.Lark(
        text,
        parser="lalr",
        lexer="basic",
        start=["algorithm", "unit", "expr"],
        propagate_positions=True,
        maybe_placeholders=False,
        cache=str(folder / "pluscal.tables"),
    )
    classes = {"INFIX": INFIX, "PREFIX": PREFIX - {"negate"}, "POSTFIX": POSTFIX}
    terminals = {symbol: name for name, symbols in classes.items() for symbol in symbols}
    return grammar, terminals | {each.pattern.value: each.name for each in grammar.terminals}


class _List(NamedTuple):
    bullet: TlaToken
    nesting: int


class _Parser:
    def __init__(self, start: str, place: Span) -> None:
        grammar, self._terminals = _grammar()
        self._is_pluscal = start == "algorithm"
        self._parser = grammar.parse_interactive("", start)
        self._lists: list[_List] = []
        self._nesting = 0
        self._last = place._replace(end=place.start)

    def parse(self, tokens: Sequence[TlaToken]) -> AstNode:
        for index, token in enumerate(tokens):
            if self._is_pluscal and token.kind == "NAME":
                word = _PLUSCAL_SYNONYMS.get(token.word, token.word)
                following = [each.kind for each in tokens[index + 1 : index + 2]]
                is_field = self._last.text == "." or following in (["|->"], [":"])
                if word in self._terminals and not is_field:
                    token = token._replace(kind=word)
            self._take(token)
            self._nesting += NESTING.get(token.kind, 0)
            self._last = token.span
        return normal_tree(self._feed(TlaToken(_END, self._last)), self._last)

    def _take(self, token: TlaToken) -> None:
        while self._lists and self._lists[-1].nesting == self._nesting:
            bullet = self._lists[-1].bullet
            if (token.kind, token.column) == (bullet.kind, bullet.column):
                self._feed(token, "_ITEM")
                return
            if token.column > bullet.column:
                break
            self._close_list(token)
        if token.kind in _HABITS and token.kind in INFIX and not _is_defined(token.span):
            raise self._syntax_error(token)
        if _BULLETS.get(token.kind) in self._parser.choices():
            self._feed(token, _BULLETS[token.kind])
            self._lists.append(_List(token, self._nesting))
        else:
            self._feed(token)

    def _feed(self, token: TlaToken, terminal: str | None = None) -> object:
        """Feed the parser a token, first closing any bulleted lists that it cannot continue."""
        while True:
            try:
                name = terminal or self._terminals.get(token.kind, token.kind)
                return self._parser.feed_token(_lark_token(name, token))
            except UnexpectedToken:
                if terminal or not self._lists:
                    raise self._syntax_error(token) from None
                self._close_list(token)

    def _close_list(self, following: TlaToken) -> None:
        self._lists.pop()
        try:
            self._parser.feed_token(_lark_token("_CLOSE", TlaToken("", self._last)))
        except UnexpectedToken:
            raise self._syntax_error(following) from None

    def _syntax_error(self, token: TlaToken) -> AlloyError:
        accepted = self._parser.accepts()
        named = accepted - {"INFIX", "PREFIX", "POSTFIX"}
        symbols = sorted(symbol for symbol, name in self._terminals.items() if name in named)
        likely = [symbol for symbol in _LIKELY if symbol in symbols]
        wanted = " or ".join(f"`{symbol}`" for symbol in (likely or symbols)[:2])
        if "NUMBER" in accepted:
            wanted = "an expression"
        elif "INFIX" in accepted and not likely:
            wanted = "an operator"
        elif "NAME" in accepted and ";" not in likely:
            wanted = "a statement" if "skip" in symbols else "a name"
        fix = _HABITS.get(token.kind)
        if ":=" in symbols:
            fix = "An assignment is written `x := x + 1`."
        found = "The text ends here" if token.kind == _END else f"`{token.span.text}` is unexpected"
        return mistake(token.span, f"{found}: {wanted or 'nothing more'} should come next.", fix)


def _is_defined(symbol: Span) -> bool:
    """Whether its file defines this infix operator, which is otherwise another language's habit."""
    heading = rf"{re.escape(symbol.text)}\s*\w+\s*(==|≜)"
    return re.search(rf"(?m)^\s*\w+\s*{heading}", symbol.source.text) is not None


def _lark_token(name: str, token: TlaToken) -> lark.Token:
    return lark.Token(name, token.word, token.span.start, 1, 1, 1, 1, token.span.end)
