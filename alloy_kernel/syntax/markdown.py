"""Models in Markdown: the blocks fenced as Alloy are the model, and the rest is prose."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from alloy_kernel.diagnostics import Diagnostic, Source, Span
from alloy_kernel.syntax.earlier_markdown import earlier_blocks
from alloy_kernel.syntax.limits import MAX_DEPTH, too_deep

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import StateBlock
    from markdown_it.token import Token

# The Alloy Analyzer knows Markdown by its front matter.
FRONT_MATTER = "---\nlanguage: alloy\n---"
# `alloy`, `Alloy`, `als`, `{alloy}`, `{.alloy}` or `{code-block} alloy`
_LANGUAGE = r"(?i:[ \t]*(?:\{code[\w-]*\}[ \t]*|\{[ \t]*)?\.?(?:alloy\d?|als))"
# A line that may open an Alloy block, up to the end of its language.
OPENING = rf"(?m)^[ \t>*+\d.)-]*(```+|~~~+){_LANGUAGE}"
END_OF_WORD = r"(?![\w-])"
_EARLIER_EXAMPLE = (
    "This file looks like one from an earlier `convert`, where such a block was an example. "
    "Fence it as plain ```alloy, outside any quote, if it belongs to the model, "
    "and as ```alloy-example if not."
)


class FencedBlock(NamedTuple):
    lines: range  # with its fences, counted from 0
    code: list[str]  # each line in its own columns


class Markdown(NamedTuple):
    blocks: list[FencedBlock]
    warnings: list[Diagnostic]  # of what looks like a block, but is left out


def has_front_matter(text: str) -> bool:
    return text.startswith("---\n") and "\n```alloy" in text


def read_markdown(source: Source) -> Markdown:
    lines = source.text.split("\n")
    tokens = _parser().parse(source.text, {"last_close": source.text.rfind("-->")})
    if any(each.level >= MAX_DEPTH - 1 for each in tokens):  # the parser skips what lies deeper
        raise too_deep(Span(source, 0, 0))
    blocks = [_block(each, lines) for each in tokens if _is_alloy(each)]
    quoted = [each.lines for each in blocks if lines[each.lines.start].startswith(">")]
    earlier = None if source.text.startswith(FRONT_MATTER) else earlier_blocks(lines, quoted)
    if earlier is None:
        return Markdown(blocks, list(_warnings(source, lines, list(_hidden_fences(tokens)))))
    comments = {line for each in tokens if each.type == "html_block" for line in _lines(each)}
    meant = [
        FencedBlock(each, lines[each[1] : each[-1]]) for each in earlier if each[0] not in comments
    ]
    examples = {each.lines.start for each in blocks} - {each.lines.start for each in meant}
    left_out = [(start, _EARLIER_EXAMPLE) for start in sorted(examples)]
    return Markdown(meant, list(_warnings(source, lines, left_out)))


def blank_prose(text: str, blocks: list[FencedBlock]) -> str:
    """Empties each line outside the blocks, so that lines keep their numbers."""
    lines = [""] * (text.count("\n") + 1)
    for block in blocks:
        first = block.lines.start + 1
        lines[first : first + len(block.code)] = block.code
    return "\n".join(lines)


@cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import html_block

    def comment(state: StateBlock, line: int, end: int, silent: bool) -> bool:
        """Of HTML only a closed comment hides a block: one right under `<details>` is meant."""
        start = state.bMarks[line] + state.tShift[line]
        is_comment = state.src.startswith("<!--", start) and start < state.env["last_close"]
        return is_comment and html_block(state, line, end, silent)

    parser = MarkdownIt("commonmark", {"maxNesting": MAX_DEPTH}).disable("inline")
    parser.block.ruler.at("html_block", comment, {"alt": ["paragraph", "reference", "blockquote"]})
    return parser


def _is_alloy(token: Token) -> bool:
    return token.type == "fence" and bool(re.match(_LANGUAGE + END_OF_WORD, token.info))


def _lines(token: Token) -> range:
    assert token.map
    return range(*token.map)


def _block(fence: Token, lines: list[str]) -> FencedBlock:
    """The marks of the quotes around it become spaces."""
    contents = fence.content.removesuffix("\n").split("\n") if fence.content else []
    code = []
    for index, content in zip(_lines(fence)[1:], contents, strict=False):
        margin = len(lines[index]) - len(content.lstrip(" \t"))
        code.append(lines[index][:margin].replace(">", " ") + lines[index][margin:])
    return FencedBlock(_lines(fence), code)


def _hidden_fences(tokens: list[Token]) -> Iterator[tuple[int, str]]:
    for token in tokens:
        if token.type not in ("code_block", "fence") or _is_alloy(token):
            continue
        found = re.search(OPENING + END_OF_WORD, token.content)
        if found and token.markup in ("", found[1]):  # inside a longer fence it is shown on purpose
            start = _lines(token).start + bool(token.markup)
            why = (
                f"It lies inside the block that opens on line {start}. Close that one first."
                if token.markup
                else "Indented by four spaces, it is plain text. Indent it less."
            )
            yield start + token.content.count("\n", 0, found.start()), why


def _warnings(
    source: Source, lines: list[str], left_out: list[tuple[int, str]]
) -> Iterator[Diagnostic]:
    line = start = 0
    for index, why in left_out:
        start += sum(len(each) + 1 for each in lines[line:index])
        line = index
        span = Span(source, start, start + len(lines[index]))
        yield Diagnostic("left-out", span, "This block is no part of the model.", why, "warning")
