"""PlusCal and TLA+ text as tokens, without its comments and its module's frame."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from alloy_kernel.diagnostics import Span
from alloy_kernel.pluscal.parse.pluscal_tree import (
    mistake,
    records_refused,
    sequences_refused,
    unsupported,
)

_TOKEN = re.compile(
    r"""
    (?P<skip> [\s\ufeff\u200b]+
      | \\\*[ *]*BEGIN\ TRANSLATION (?s:.*?) END\ TRANSLATION .*
      | \\\* .*
      | -{4,} (?:\s*MODULE\s+\w+\s*-{4,})? )
    | (?P<end> ={4,} )
    | (?P<comment> \(\* ) | (?P<comment_end> \*+\) )
    | (?P<NUMBER> [0-9]+ (?!\w) ) | (?P<NAME> \w+ ) | (?P<STRING> "(?:[^"\\\n]|\\.)*" )
    | --algorithm\b | --fair\b | \\[A-Za-z]+
    | <=> | \|-> | /\\ | \\/ | := | == | => | =< | <= | >= | /= | != | \|\| | \.\. | -> | ~>
    | <<(?!\.) | >> | <> | \[\] | @@ | :> | && | // | .
    """,
    re.VERBOSE,
)
_IN_COMMENT = re.compile(r"\(\*|\*\)|--(?:algorithm|fair)\b")
# fmt: off
_SPELLINGS = {
    "#": "/=", "=<": "<=", "\\leq": "<=", "\\geq": ">=", "\\land": "/\\", "\\lor": "\\/",
    "\\lnot": "~", "\\neg": "~", "\\equiv": "<=>", "\\union": "\\cup", "\\intersect": "\\cap",
    "\\forall": "\\A", "\\exists": "\\E", "when": "await", "variables": "variable",
    "CONSTANTS": "CONSTANT", "INVARIANTS": "INVARIANT", "PROPERTIES": "PROPERTY",
    "∧": "/\\", "∨": "\\/", "¬": "~", "⇒": "=>", "∈": "\\in", "∉": "\\notin", "∀": "\\A",
    "∃": "\\E", "≠": "/=", "≤": "<=", "≥": ">=", "∪": "\\cup", "∩": "\\cap", "⊆": "\\subseteq",
    "≜": "==", "↦": "|->", "→": "->",
}
_TLA_ONLY = frozenset({
    "UNION", "ENABLED", "UNCHANGED", "RECURSIVE", "INSTANCE", "LAMBDA", "THEOREM", "VARIABLE",
    "VARIABLES", "@@", ":>", "'",
})
# fmt: on


class TlaToken(NamedTuple):
    """`kind` is "NAME", "NUMBER", "STRING", or a symbol or keyword as the grammar spells it."""

    kind: str
    span: Span
    column: int


def tokenize(whole: Span, symbols: frozenset[str]) -> Iterator[TlaToken]:
    """Comments are skipped, except one that holds the algorithm, as in a `.tla` file."""
    source, position = whole.source, whole.start
    line_start = source.text.rfind("\n", 0, position)
    in_comment = False
    while found := _TOKEN.match(source.text, position, whole.end):
        span, kind = Span(source, *found.span()), found.lastgroup
        end = span.end
        if kind == "end":
            return
        if kind == "comment":
            end, holds_algorithm = _comment_end(span, whole.end)
            in_comment |= holds_algorithm
        elif kind == "comment_end" and in_comment:
            in_comment = False
        elif kind != "skip":
            _refuse_by_name(span)
            spelling = _SPELLINGS.get(found[0], found[0])
            is_symbol = spelling in symbols or kind in (None, "comment_end")
            yield TlaToken(spelling if is_symbol else str(kind), span, span.start - line_start)
        line_start = max(line_start, source.text.rfind("\n", position, end))
        position = end


def _comment_end(opening: Span, limit: int) -> tuple[int, bool]:
    """Where to resume, and whether an algorithm starts there, inside the comment."""
    depth = 1
    for found in _IN_COMMENT.finditer(opening.source.text, opening.end, limit):
        if found[0].startswith("--"):
            if depth == 1:
                return found.start(), True
            continue
        depth += 1 if found[0] == "(*" else -1
        if not depth:
            return found.end(), False
    raise mistake(opening, "This comment is never closed.", "End it with `*)`.")


def _refuse_by_name(span: Span) -> None:
    match span.text:
        case "procedure" | "call" | "return":
            raise unsupported(span, "procedures", "Use a `macro`, or write the steps in place.")
        case ".":
            raise records_refused(span)
        case "\\o" | "\\circ" | "\\X" | "\\times":
            raise sequences_refused(span)
        case text if text in _TLA_ONLY:
            raise unsupported(span, f"`{text}`")
