"""A cell's text, divided into its magics and its Alloy."""

import re
from typing import NamedTuple

from alloy_kernel.diagnostics import Source, Span
from alloy_kernel.notebook.lexical import blank, without_comments

# No Alloy starts a line with a percent sign.
_MAGIC_LINE = re.compile(r"^[^\S\n]*(%%?\w*)", re.MULTILINE)
_REST_OF_LINE = re.compile(r'[^\S\n]*((?:"[^"\n]*"|(?!(?<=\s)//).)*).*')  # without its comment


class MagicCall(NamedTuple):
    """One use of a magic: `%%name arguments`, and then a body. A line magic's body is empty."""

    name: Span  # with its percent signs
    arguments: Span
    body: Span


class CellParts(NamedTuple):
    """Magics above the Alloy text run before it, and all others after it."""

    before: list[MagicCall]
    alloy: Source | None
    after: list[MagicCall]


def split_cell(source: Source) -> CellParts:
    calls = magic_calls(source)
    text = source.text
    for call in calls:
        start, end = call.name.start, call.body.end
        text = text[:start] + blank(text[start:end]) + text[end:]
    first_word = re.search(r"\S", without_comments(text))
    if first_word is None:
        return CellParts(calls, None, [])
    start = first_word.start()
    return CellParts(
        [call for call in calls if call.name.start < start],
        Source(source.name, text) if calls else source,
        [call for call in calls if call.name.start > start],
    )


def isolate(span: Span) -> Source:
    """The span's text as a source of its own, padded so that lines and columns stay the same."""
    return Source(span.source.name, blank(span.source.text[: span.start]) + span.text)


def magic_calls(source: Source) -> list[MagicCall]:
    text = source.text
    calls = []
    for found in _MAGIC_LINE.finditer(without_comments(text)):
        line = _REST_OF_LINE.match(text, found.end())
        assert line
        line_end = line.end()
        arguments = Span(source, line.start(1), line.start(1) + len(line[1].rstrip()))
        takes_the_rest = found[1].startswith("%%")
        body = Span(source, line_end, len(text) if takes_the_rest else line_end)
        calls.append(MagicCall(Span(source, *found.span(1)), arguments, body))
        if takes_the_rest:
            break
    return calls
