"""Helpers for Alloy text that need no parse: blanking comments, and comparing by tokens."""

import re

from alloy_kernel.syntax.lexer import tokenize

# A string, or a comment that is never closed, is kept as it is: the parser must see both.
_KEPT_OR_COMMENT = re.compile(
    r"""(?://|--)[^\n]* | /\*.*?\*/ | (/\*.* | (?<![\w"'])"(?:[^"\\\n]|\\.)*")""",
    re.DOTALL | re.VERBOSE,
)


def blank(text: str) -> str:
    """Spaces in place of `text`, so that all after it keeps its line and column."""
    return re.sub(r"[^\n]", " ", text)


def without_comments(text: str) -> str:
    return _KEPT_OR_COMMENT.sub(lambda found: found[1] or blank(found[0]), text)


def words(text: str) -> tuple[str, ...]:
    """The text's tokens, which are equal for two texts that differ only in layout and comments."""
    return tuple(token.text for token in tokenize(text)[:-1])


def commented_out(text: str) -> str:
    return "\n".join(f"// {line}".rstrip() for line in text.split("\n"))
