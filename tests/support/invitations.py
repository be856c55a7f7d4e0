"""The sentences in which a page of the course asks its reader to do something."""

import re
from typing import NamedTuple

from support.course import read

_VERBS = """add break change choose click comment copy declare delete do drag drop edit experiment
give insert leave make move open paste play press put raise remove rename repeat replace rerun run
save set step swap switch take try turn type undo use write""".split()  # noqa: SIM905
_LEAD_IN = r"(?:then|now|next|also|[^,]{1,40},|you can|you could|you may want to)"
_INVITES = re.compile(
    rf"^\W*(?:{_LEAD_IN} )?(?:{'|'.join(_VERBS)})\b(?!`)"
    r"|\b(?:go through|try this|try it|if you ran|afterwards,|\w+\*\* view)",
    re.I,
)


class Invitation(NamedTuple):
    page: str
    cell: int  # the Markdown cell's index
    sentence: str

    @property
    def code_above(self):
        """The index of the cell that the reader is looking at."""
        cells = read(self.page).cells[: self.cell]
        return max(index for index, cell in enumerate(cells) if cell.cell_type == "code")


def inviting_sentences(markdown):
    """Headings, tables and the summary of a lesson ask for nothing."""
    text = re.sub(r"```.*?```|^## What you have learnt.*", "", markdown, flags=re.S | re.M)
    lines = [line for line in text.splitlines() if not line.startswith(("#", "|"))]
    sentences = [
        each
        for line in lines
        for each in re.split(r"(?:(?<=[.?!])\**|(?<=[.?!]\)))\s+(?=\W*[A-Z`])", line)
    ]
    return [each for each in sentences if _INVITES.search(each)]


def invitations(page):
    return [
        Invitation(page, index, sentence)
        for index, cell in enumerate(read(page).cells)
        if cell.cell_type == "markdown"
        for sentence in inviting_sentences(cell.source)
    ]


def invitation(lesson, quote):
    (found,) = (each for each in invitations(lesson) if quote in each.sentence)
    return found
