"""The place at which the parser stopped, with what a message needs to know about it."""

from alloy_kernel.diagnostics import Diagnostic, Span
from alloy_kernel.syntax.automaton import Automaton
from alloy_kernel.syntax.lalr_tables import END
from alloy_kernel.syntax.lexer import Token

CLOSER = {"(": ")", "[": "]", "{": "}"}


class Stop:
    """`token` is the one that no rule takes. `word` and `before` quote it and the one before."""

    def __init__(self, automaton: Automaton) -> None:
        first = automaton.rewind()
        self.accepts = automaton.accepts
        self.source, self.tokens, self.index = automaton.source, automaton.tokens, automaton.index
        self.token, self.previous = self.at(0), self.at(-1)
        self.kind = self.token.kind
        self.word, self.before = self.quoted(self.token), self.quoted(self.previous)
        self.paragraph = self.tokens[first : self.index]
        self.unclosed = self._unclosed(first)  # the indices of the brackets that are open
        self.is_top_level = self.accepts("fact")
        self.follows_operand = self.accepts(".") and self.accepts("&")
        self.wants_operand = self.accepts("~") and not self.accepts("&") and not self.accepts("}")
        self.in_fields = len(self.unclosed) == 1 and self._opens_fields(first, self.unclosed[0])

    def at(self, offset: int) -> Token:
        index = self.index + offset
        return self.tokens[index] if 0 <= index < len(self.tokens) else self.tokens[-1]

    def span(self, token: Token) -> Span:
        return Span(self.source, token.start, token.end)

    def quoted(self, token: Token) -> str:
        text = " ".join(self.span(token).text[:40].split())
        return "the end of the text" if token.kind == END else f"`{text}`"

    def is_on_one_line(self, first: Token, second: Token) -> bool:
        return "\n" not in self.source.text[first.end : second.start]

    def error(self, message: str, fix: str | None = None, at: Token | None = None) -> Diagnostic:
        return Diagnostic("syntax", self.span(at or self.token), message, fix)

    def _unclosed(self, first: int) -> list[int]:
        unclosed = []
        for index in range(first, self.index):
            if self.tokens[index].kind in CLOSER:
                unclosed.append(index)
            elif self.tokens[index].kind in CLOSER.values():
                unclosed.pop()
        return unclosed

    def _opens_fields(self, first: int, bracket: int) -> bool:
        """Whether it is the bracket of a signature's fields or of a function's parameters."""
        kinds = {token.kind for token in self.tokens[first:bracket]}
        if "sig" in kinds:
            return "{" not in kinds
        return (
            bool(kinds & {"pred", "fun"}) and ":" not in kinds and self.tokens[bracket].kind != "{"
        )
