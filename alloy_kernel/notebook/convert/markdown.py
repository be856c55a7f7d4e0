"""Markdown models, taken apart into prose and code, and put together."""

from __future__ import annotations

from itertools import groupby

from alloy_kernel.notebook.ipynb import Piece
from alloy_kernel.notebook.writing import fenced
from alloy_kernel.syntax.markdown import blank_prose

# The Alloy Analyzer knows Markdown by its front matter.
_FRONT_MATTER = "---\n---"


def prose_by_line(text: str) -> dict[int, str]:
    """Each stretch between the Alloy blocks, under the index of its first line."""
    lines = text.split("\n")
    is_code = _code_lines(lines)
    prose = {}
    for code, run in groupby(range(len(lines)), lambda index: is_code[index]):
        indices = list(run)
        # A stretch starts with the fence that ends one block, and ends with that of the next.
        own = indices[indices[0] > 0 : len(indices) - (indices[-1] < len(lines) - 1)]
        stretch = "\n".join(lines[index] for index in own).removeprefix(_FRONT_MATTER).strip("\n")
        if not code and stretch.strip():
            prose[own[0]] = stretch
    return prose


def markdown_text(pieces: list[Piece]) -> str:
    texts = [fenced(each.text) if each.is_code else _harmless(each.text) for each in pieces]
    if not (texts and texts[0].startswith("---\n")):
        texts.insert(0, _FRONT_MATTER)
    return "\n\n".join(texts) + "\n"


def _harmless(prose: str) -> str:
    """Quoted, if it has an example that would join the model or a fence that would swallow it."""
    lines = prose.split("\n")
    *own, _, probe = _code_lines([*lines, "```alloy", ""])
    return prose if probe and not any(own) else "\n".join(f"> {line}" for line in lines)


def _code_lines(lines: list[str]) -> list[bool]:
    never_empty = "\n".join(line or " " for line in lines)
    return [bool(line) for line in blank_prose(never_empty).split("\n")]
