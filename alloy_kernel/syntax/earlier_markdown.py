"""Markdown as an earlier `convert` wrote it, for a reader that knew only plain `alloy` fences.

Its prose may hold examples that now look like blocks of the model. They must stay out.
"""

import re
from collections.abc import Iterator
from itertools import groupby

EMPTY_FRONT_MATTER = "---\n---"  # on top, unless the notebook had front matter of its own
_OPENING = re.compile(r"(```+|~~~+)[ \t]*([^`]*)")


def earlier_blocks(lines: list[str], quoted: list[range]) -> list[range] | None:
    """The lines of each block as it was meant, or None if the file does not look like one of those.

    `quoted` has the lines of the blocks in quotes.
    """
    blocks = list(_plain_blocks(lines))
    is_laid_out = all(
        re.fullmatch("```+alloy", lines[each.start]) and not lines[each.start - 1]
        for each in blocks
    )
    if lines[0] != "---" or not blocks or not is_laid_out:
        return None
    if "\n".join(lines[:3]) == f"{EMPTY_FRONT_MATTER}\n":
        return blocks
    cells = list(_quoted_cells(lines))
    # Under front matter that anyone may have written, only a quoted cell gives it away.
    is_example = (any(one.start in cell and one != cell for cell in cells) for one in quoted)
    return blocks if quoted and all(is_example) else None


def _plain_blocks(lines: list[str]) -> Iterator[range]:
    fence, language, start = "", "", 0
    for index, bare in enumerate(map(str.strip, lines)):
        if fence and bare.startswith(fence):
            if language == "alloy":
                yield range(start, index + 1)
            fence = ""
        elif not fence and (opening := _OPENING.fullmatch(bare)):
            fence, language, start = opening[1], opening[2], index


def _quoted_cells(lines: list[str]) -> Iterator[range]:
    """Prose with an example got "> " before each line, and stood between blank lines."""
    start = 0
    for _, run in groupby(lines, bool):
        own = list(run)
        if all(line.startswith("> ") for line in own):
            yield range(start, start + len(own))
        start += len(own)
