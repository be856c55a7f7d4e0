"""Markdown models, taken apart into prose and code, and put together."""

import re
from contextlib import suppress

from alloy_kernel.commands.ipynb import Piece
from alloy_kernel.diagnostics import AlloyError, Source
from alloy_kernel.notebook.module.writing import fenced
from alloy_kernel.syntax.earlier_markdown import EMPTY_FRONT_MATTER
from alloy_kernel.syntax.markdown import END_OF_WORD, FRONT_MATTER, OPENING, read_markdown
from alloy_kernel.syntax.model_files import ModelFile

_EXAMPLE = "-example"  # after a fence's language, it keeps the block out of the model


def prose_by_line(file: ModelFile) -> dict[int, str]:
    """Each stretch between the Alloy blocks, under the index of its first line."""
    lines = file.whole.text.split("\n")
    starts = [0, *(block.lines.stop for block in file.blocks)]
    stops = [*(block.lines.start for block in file.blocks), len(lines)]
    prose = {start: "\n".join(lines[start:stop]) for start, stop in zip(starts, stops, strict=True)}
    prose[0] = prose[0].removeprefix(FRONT_MATTER).removeprefix(EMPTY_FRONT_MATTER)
    return {start: _unmarked(text).strip("\n") for start, text in prose.items() if text.strip()}


def markdown_text(pieces: list[Piece]) -> str:
    texts = [fenced(each.text) if each.is_code else _harmless(each.text) for each in pieces]
    if not (texts and re.match(r"---\n(.*\n)+?---$", texts[0], re.MULTILINE)):
        texts.insert(0, FRONT_MATTER)
    return "\n\n".join(texts) + "\n"


def _harmless(prose: str) -> str:
    """Prose that cannot affect the model: its `alloy` fences become `alloy-example`.

    A comment that it leaves open is closed. If it leaves a fence open, it is made a block quote,
    whose end closes that.
    """
    marked = re.sub(OPENING + END_OF_WORD, rf"\g<0>{_EXAMPLE}", prose)
    quoted = "\n".join(f"> {line}" for line in marked.split("\n"))
    for text in (marked, f"{marked} -->", quoted):
        with suppress(AlloyError):
            if read_markdown(Source("", f"{text}\n\n{fenced('-->')}")).blocks:
                return text
    return f"{quoted} -->"


def _unmarked(prose: str) -> str:
    pattern = OPENING + _EXAMPLE + END_OF_WORD
    return re.sub(pattern, lambda found: found[0].removesuffix(_EXAMPLE), prose)
