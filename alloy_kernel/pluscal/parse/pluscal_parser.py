"""Parses PlusCal with lark. Lists of `/\\` and `\\/`, which alignment delimits, are found here."""

from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

import lark
from lark.exceptions import UnexpectedToken
from platformdirs import user_cache_path

from alloy_kernel.diagnostics import AlloyError, Source, Span
from alloy_kernel.pluscal.parse.pluscal_tree import AstNode, mistake
from alloy_kernel.pluscal.parse.tokens import TlaToken, tokenize

MOST_CHARACTERS = 100_000
_DEEPEST = 150
_END = "$END"
_BULLETS = {"/\\": "_ALL", "\\/": "_ANY"}
_NESTING = {"(": 1, "[": 1, "{": 1, "<<": 1, ")": -1, "]": -1, "}": -1, ">>": -1}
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


def parse_cell(text: Span) -> AstNode:
    """Definitions and directives, and the algorithm among them."""
    return _Parser(text, "cell").parse()


def parse_expression(text: Span) -> AstNode:
    return _Parser(text, "expr").parse()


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
        start=["cell", "expr"],
        propagate_positions=True,
        maybe_placeholders=False,
        cache=str(folder / "pluscal.tables"),
    )
    return grammar, {terminal.pattern.value: terminal.name for terminal in grammar.terminals}


class _List(NamedTuple):
    bullet: TlaToken
    nesting: int


class _Parser:
    def __init__(self, text: Span, start: str) -> None:
        if text.end - text.start > MOST_CHARACTERS:
            message = f"This text is longer than the limit of {MOST_CHARACTERS:,} characters."
            raise mistake(Span(text.source, text.start, text.start), message)
        grammar, self._terminals = _grammar()
        self._text = text
        self._parser = grammar.parse_interactive("", start)
        self._lists: list[_List] = []
        self._nesting = 0
        self._last = Span(text.source, text.start, text.start)

    def parse(self) -> AstNode:
        for token in tokenize(self._text, frozenset(self._terminals)):
            self._take(token)
            self._nesting += _NESTING.get(token.kind, 0)
            self._last = token.span
        tree = self._feed(TlaToken(_END, self._last, 0))
        return _node(tree, self._text.source, self._last, 0)

    def _take(self, token: TlaToken) -> None:
        while self._lists and self._lists[-1].nesting == self._nesting:
            bullet = self._lists[-1].bullet
            if (token.kind, token.column) == (bullet.kind, bullet.column):
                self._feed(token, "_ITEM")
                return
            if token.column > bullet.column:
                break
            self._close_list(token)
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
                return self._parser.feed_token(_lark_token(name, token.span))
            except UnexpectedToken:
                if terminal or not self._lists:
                    raise self._syntax_error(token) from None
                self._close_list(token)

    def _close_list(self, following: TlaToken) -> None:
        self._lists.pop()
        try:
            self._parser.feed_token(_lark_token("_CLOSE", self._last))
        except UnexpectedToken:
            raise self._syntax_error(following) from None

    def _syntax_error(self, token: TlaToken) -> AlloyError:
        accepted = self._parser.accepts()
        symbols = sorted(symbol for symbol, name in self._terminals.items() if name in accepted)
        likely = [symbol for symbol in _LIKELY if symbol in symbols] or symbols[:4]
        wanted = " or ".join(f"`{symbol}`" for symbol in likely[:2])
        if "NUMBER" in accepted:
            wanted = "an expression"
        elif "NAME" in accepted and ";" not in likely:
            wanted = "a statement" if "skip" in symbols else "a name"
        fix = _HABITS.get(token.kind)
        if ":=" in symbols:
            fix = "An assignment is written `x := x + 1`."
        found = "The text ends here" if token.kind == _END else f"`{token.span.text}` is unexpected"
        return mistake(token.span, f"{found}: {wanted or 'nothing more'} should come next.", fix)


def _lark_token(name: str, span: Span) -> lark.Token:
    return lark.Token(name, span.text, span.start, 1, 1, 1, 1, span.end)


def _node(tree: object, source: Source, around: Span, depth: int) -> AstNode:
    if isinstance(tree, lark.Token):
        return AstNode(tree.type, Span(source, tree.start_pos or 0, tree.end_pos or 0))
    assert isinstance(tree, lark.Tree)
    span = Span(source, around.start, around.start)
    if not tree.meta.empty:
        span = Span(source, tree.meta.start_pos, tree.meta.end_pos)
    if depth > _DEEPEST:
        raise mistake(span, f"This is nested deeper than the limit of {_DEEPEST} levels.")
    args = tuple(_node(child, source, span, depth + 1) for child in tree.children)
    if tree.data == "binary":
        return AstNode(_symbols()[args[1].kind], span, (args[0], args[2]))
    if tree.data == "prefix":
        symbol = _symbols()[args[0].kind]
        return AstNode("negate" if symbol == "-" else symbol, span, args[1:])
    return AstNode(str(tree.data), span, args)


@cache
def _symbols() -> dict[str, str]:
    return {name: symbol for symbol, name in _grammar()[1].items()}
