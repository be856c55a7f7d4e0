"""Models in Markdown: the blocks fenced as Alloy are the model, and the rest is prose."""

from __future__ import annotations

import re
from bisect import bisect
from collections.abc import Iterator
from functools import cache
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

from alloy_kernel.diagnostics import AlloyError, Diagnostic, Source, Span
from alloy_kernel.syntax.earlier_markdown import earlier_blocks
from alloy_kernel.syntax.limits import MAX_DEPTH, too_deep

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import StateBlock
    from markdown_it.token import Token

# The Alloy Analyzer knows Markdown by its front matter.
FRONT_MATTER = "---\nlanguage: alloy\n---"
# `alloy`, `Alloy`, `als`, `{alloy}`, `{#id .alloy}` or `{code-block} alloy`
_LANGUAGE = r"(?i:[^\S\n]*(?:\{code[\w-]*\}[ \t]*|\{[ \t]*|\{[^{}\n]*?[ \t]\.)?\.?(?:alloy\d?|als))"
_FENCE = r"(?<![`~:])(?:```+|~~~+|:::+(?=\{code))"
# What may open an Alloy block, up to the end of its language: it starts a line's text, or ends it.
OPENING = (
    r"(?m)(?:^(?:[^\S\n]|[>*+\d.):-])*"
    rf"|(?={_FENCE}{_LANGUAGE}(?:-example)?\}}?[ \t]*$))({_FENCE}){_LANGUAGE}"
)
END_OF_WORD = r"(?![\w`-])"
# The fences of MyST, Obsidian and mdBook that hold Markdown, and not code to be shown.
_DIRECTIVE = re.compile(r"\s*(\{(?!code|\.)|ad-|admonish)")
# An escaped character or a code span, which is to be skipped, or the start of a comment.
_PROSE_MARK = re.compile(r"\\.|(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)|<!--")
_ENDS_LINE = re.compile(r"(?m)(?:[ \t]|</\w+>)*$")
_MOST_ERRORS = 10
_NO_BLOCK = (
    "Start it on a line of its own after a blank line, indented by less than four spaces, "
    "if it belongs to the model. Fence it as ```alloy-example if not."
)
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
    warnings: list[Diagnostic]  # of the examples that an earlier `convert` left unmarked


def has_front_matter(text: str) -> bool:
    return text.startswith("---\n") and "\n```alloy" in text


def read_markdown(source: Source) -> Markdown:
    """Refuses a block that may or may not be meant, since either guess could give a false pass."""
    lines = source.text.split("\n")
    tokens = _parser().parse(source.text, {"last_close": source.text.rfind("-->")})
    if any(each.level >= MAX_DEPTH - 1 for each in tokens):  # the parser skips what lies deeper
        raise too_deep(Span(source, 0, 0))
    blocks = [_block(each, lines) for each in tokens if _is_alloy(each)]
    quoted = [each.lines for each in blocks if lines[each.lines.start].startswith(">")]
    earlier = None if source.text.startswith(FRONT_MATTER) else earlier_blocks(lines, quoted)
    if earlier is not None:
        hidden = {line for each in tokens if each.type == "html_block" for line in _lines(each)}
        meant = (each for each in earlier if each[0] not in hidden)
        blocks = [FencedBlock(each, lines[each[1] : each[-1]]) for each in meant]
    errors, warnings = [], []
    for span, is_read, fix in _doubts(source, tokens, blocks):
        if earlier is None or is_read:
            message = "It is not clear whether this block is part of the model."
            errors.append(Diagnostic("left-out", span, message, fix))
        else:
            message = "This block is no part of the model."
            warnings.append(Diagnostic("left-out", span, message, _EARLIER_EXAMPLE, "warning"))
    if errors:
        raise AlloyError(errors[:_MOST_ERRORS])
    return Markdown(blocks, warnings)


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


def _doubts(
    source: Source, tokens: list[Token], blocks: list[FencedBlock]
) -> Iterator[tuple[Span, bool, str]]:
    """Each opening that is neither plainly in nor plainly out, whether it was read, and a fix."""
    lines = source.text.split("\n")
    starts = [0, *accumulate(len(each) + 1 for each in lines)]
    read = {line: each.lines.start for each in blocks for line in each.lines}
    fences = {line: each for each in tokens if each.type == "fence" for line in _lines(each)}
    prose = "\n".join(" " * len(each) if at in fences else each for at, each in enumerate(lines))
    comments = list(_comments(source.text, prose))
    for found in re.finditer(OPENING + END_OF_WORD, source.text):
        line = bisect(starts, found.start()) - 1
        if read.get(line, line) != line:
            continue  # it is part of a block's code
        index = bisect(comments, (found.start(),))
        start, end, is_plain = comments[index - 1] if index else (0, 0, False)
        fence = fences.get(line)
        if found.start() < end:
            if is_plain and line not in read:
                continue
            fix = (
                f"A comment opens on line {bisect(starts, start)}. Close it above the block, "
                "or put its `<!--` and `-->` on lines of their own around the block."
            )
        elif line in read:
            continue
        elif fence and (first := _lines(fence).start) < line:
            if _shows_example(fence, found[1]):
                continue
            fix = (
                f"It lies inside the block that opens on line {first + 1}. "
                "Close that one first, or fence this one as ```alloy-example."
            )
        else:
            fix = _NO_BLOCK
        yield Span(source, found.start(1), found.end()), line in read, fix


def _comments(text: str, prose: str) -> Iterator[tuple[int, int, bool]]:
    """Each comment's start and end, and whether its `-->` is plainly its own, unlike `A --> B`."""
    end = 0
    while found := _PROSE_MARK.search(prose, end):
        end = found.end()
        if found[0] == "<!--":
            if (close := text.find("-->", end - 2)) < 0:
                return
            inside, end = text[end:close], close + 3
            is_whole = "<!--" not in inside and len(re.findall(_FENCE, inside)) % 2 == 0
            yield found.start(), end, is_whole and bool(_ENDS_LINE.match(text, end))


def _shows_example(outer: Token, inner_fence: str) -> bool:
    is_closed = len(_lines(outer)) == outer.content.count("\n", 0, -1) + 3
    return is_closed and not (inner_fence.startswith(outer.markup) or _DIRECTIVE.match(outer.info))
