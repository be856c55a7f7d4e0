"""A Pygments lexer for Alloy cells, for nbconvert and the consoles."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any, ClassVar

from pygments.lexer import RegexLexer, bygroups, words
from pygments.token import Comment, Keyword, Name, Number, Operator, Punctuation, String, Text

# The editor's highlighter reads the same lists.
_WORDS = json.loads((Path(__file__).parent / "labextension/static/words.json").read_text("utf-8"))
_REST_OF_NAME = r"[\w$/\"]"
_NAME = rf"(?:[^\W\d]|\$){_REST_OF_NAME}*"


def _any_of(group: str) -> words:
    return words(_WORDS[group], suffix=f"(?!{_REST_OF_NAME})")


class AlloyLexer(RegexLexer):
    """Unlike Pygments' own, it knows magics, atoms such as `Map$0`, and primed names."""

    name = "Alloy (Jupyter)"
    aliases = ["alloy-kernel"]  # noqa: RUF012 - Pygments declares it so
    tokens: ClassVar[dict[str, list[Any]]] = {
        "root": [
            (r"^%%?\w+", Name.Decorator),
            (r"\n|[^\S\n]+", Text.Whitespace),
            (r"(?://|--).*", Comment.Single),
            (r"/\*[\s\S]*?(?:\*/|\Z)", Comment.Multiline),
            (r'"(?:[^"\\\n]|\\.)*"?', String),
            (
                rf"({'|'.join(_WORDS['declaring'])})([^\S\n]+)({_NAME})",
                bygroups(Keyword, Text.Whitespace, Name.Function),  # type: ignore[no-untyped-call]
            ),
            (_any_of("declaring"), Keyword),
            (_any_of("keywords"), Keyword),
            (_any_of("constants"), Name.Builtin),
            (_NAME, Name),
            (r"\d\w*", Number),
            (r"[-+&=<>!~^*#.:|'@;]+?", Operator),
            (r"[{}()\[\],]", Punctuation),
            (r".", Text),
        ],
    }
