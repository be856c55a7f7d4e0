"""From a model file to cells that mean the same when they are run from top to bottom."""

import re
from collections import deque
from collections.abc import Iterator
from textwrap import dedent
from typing import NamedTuple

from alloy_kernel.commands.convert.markdown_pieces import prose_by_line
from alloy_kernel.commands.ipynb import Piece, file_error
from alloy_kernel.notebook.lexical import commented_out, words
from alloy_kernel.syntax import tree
from alloy_kernel.syntax.model_files import ModelFile
from alloy_kernel.syntax.parser import parse_module

_TRAILING_COMMENT = re.compile(r"[^\S\n]*(?://|--).*")
# Comment lines that stand apart, and have no brace to suggest that they are disused code.
_PROSE = re.compile(r"\s*((?://[^\n{}]*\n)+)(?:[^\S\n]*\n|\Z)")


class Chunk(NamedTuple):
    """A paragraph with the comments and the prose that lead up to it."""

    prose: list[str]
    text: str
    paragraph: tree.Paragraph | tree.Header | None  # None for what follows the last one


def read_chunks(model: ModelFile) -> list[Chunk]:
    source, path = model.source, model.source.path
    assert path
    file = parse_module(source)
    try:
        path.read_text("utf-8")
    except UnicodeDecodeError:
        message = f"{path.name} is not UTF-8, so its comments would be garbled."
        raise file_error(path, message, "Save it as UTF-8.") from None
    is_markdown = source is not model.whole
    prose = deque(prose_by_line(model).items() if is_markdown else ())
    chunks = []
    start = line = 0
    for paragraph in [*filter(None, [file.header]), *file.paragraphs, None]:
        end = paragraph.span.end if paragraph else len(source.text)
        comment = _TRAILING_COMMENT.match(source.text, end)
        text = source.text[start : comment.end() if comment else end]
        start, line = start + len(text), line + text.count("\n")
        own = []
        while prose and prose[0][0] <= line:
            own.append(prose.popleft()[1])
        while not is_markdown and (found := _PROSE.match(text)):
            own.append(re.sub(r"(?m)^// ?", "", found[1]).rstrip())
            text = text[found.end() :]
        chunks.append(Chunk(own, re.sub(r"\n{3,}", "\n\n", text), paragraph))
    return chunks


def into_cells(chunks: list[Chunk], puts_commands_last: bool) -> tuple[list[Piece], list[str]]:
    """A file's commands see all of its declarations, but a notebook's only those above."""
    ordered = chunks
    if puts_commands_last:
        ordered = sorted(chunks, key=lambda each: isinstance(each.paragraph, tree.Command | None))
    remarks = ["The commands were moved below the last declaration."] * (ordered != chunks)
    pieces = []
    for first, *others in _groups(ordered):
        pieces += [Piece(False, "\n\n".join(first.prose))]
        code = first.text + "".join(
            "".join(f"\n\n{commented_out(prose)}" for prose in each.prose)
            + ("" if each.text.startswith("\n") else "\n")
            + each.text
            for each in others
        )
        pieces.append(Piece(True, dedent(code).strip()))
    return [each for each in pieces if each.text], remarks


def _groups(chunks: list[Chunk]) -> Iterator[list[Chunk]]:
    """Group chunks into cells. A cell cannot end while it mentions a name declared further down."""
    last = {name: index for index, chunk in enumerate(chunks) for name in _declared(chunk)}
    group: list[Chunk] = []
    reach = -1
    for index, chunk in enumerate(chunks):
        is_command = isinstance(chunk.paragraph, tree.Command | None)
        stands_apart = is_command or chunk.prose or re.match(r"[^\S\n]*\n\s*\n", chunk.text)
        if group and index > reach and stands_apart:
            yield group
            group = []
        group.append(chunk)
        used = (_bare(word) for word in words(chunk.text))
        reach = max([reach, *(last.get(word, -1) for word in used)])
    yield group


def _declared(chunk: Chunk) -> list[str]:
    paragraph = chunk.paragraph
    names = list(paragraph.names) if isinstance(paragraph, tree.Paragraph) else []
    if isinstance(paragraph, tree.Sig):
        names += [name for field in paragraph.fields for name in field.names]
    return [_bare(name.text) for name in names]


def _bare(name: str) -> str:
    return name.strip("'\"").removeprefix("this/").partition("$")[0]
