"""How much room the text of nodes and edges takes, worked out with no font at hand."""

import re
import textwrap
import unicodedata
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from alloy_kernel.pictures.scene.scene import Edge, Label, SceneNode
from alloy_kernel.text.verdicts import clipped

FONT = "Helvetica,Arial,'Liberation Sans',sans-serif"
TITLE_SIZE = 13
TEXT_SIZE = 12
LINE_HEIGHT = 16
BADGE_HEIGHT = 20
BADGE_GAP = 4
PADDING = 20 + 12j

_ATOM_NUMBER = re.compile(r"[$ ]\d+\]?\Z")
LONGEST_LINE = 40
_MOST_LINES = 6
_BADGE_ROW = 190
# Widths in em, rounded up, of the fonts above.
_WIDTHS = {
    character: width
    for characters, width in [
        ("ijl'|", 0.24),
        (" !,./:;I[]ft\\", 0.29),
        ('r()-"*{}', 0.36),
        ("cksvxyzJ", 0.51),
        ("ABEFKLPSTVXYZ&", 0.67),
        ("CDGHNOQRUw", 0.75),
        ("mM%", 0.86),
        ("W@→…", 1.0),
    ]
    for character in characters
}


@lru_cache(maxsize=4096)
def text_width(text: str, size: int = TEXT_SIZE, bold: bool = False) -> float:
    return sum(map(_character_width, text)) * size * (1.09 if bold else 1)


def _character_width(character: str) -> float:
    if character.isascii() or character in _WIDTHS:
        return _WIDTHS.get(character, 0.57)
    return 1.25 if unicodedata.east_asian_width(character) in "WF" else 0.72


def spelled(label: Label) -> str:
    """The label's text. An added one starts with `+`, so that colour is not the only sign."""
    text = f"+ {label.text}" if label.change == "added" else label.text
    return _shortened(text, LONGEST_LINE + 4) + " ?" * label.is_filled_in


def _shortened(text: str, longest: int) -> str:
    """Cuts a long name, but not the number at its end that tells two atoms apart."""
    number = _ATOM_NUMBER.search(text[-12:])
    end = number[0] if number else ""
    return clipped(text.removesuffix(end), longest - len(end)) + end


def badge_width(badge: Label) -> float:
    return text_width(spelled(badge), TEXT_SIZE, badge.strong) + 12


class NodeText(NamedTuple):
    title: str
    badge_rows: list[list[Label]]
    lines: list[Label]
    size: complex


def node_text(node: SceneNode) -> NodeText:
    title = _shortened(f"+ {node.title}" if node.change == "added" else node.title, LONGEST_LINE)
    rows = _badge_rows(node.badges)
    lines = [piece for line in node.lines for piece in _wrapped(line)]
    width = max(
        text_width(title, TITLE_SIZE, True),
        24,
        *map(row_width, rows),
        *(text_width(spelled(line)) for line in lines),
    )
    height = LINE_HEIGHT + 2 + BADGE_HEIGHT * len(rows)
    if lines:
        height += LINE_HEIGHT * len(lines) + 6
    return NodeText(title, rows, lines, complex(round(width), height) + PADDING)


def row_width(badges: list[Label]) -> float:
    return sum(map(badge_width, badges)) + BADGE_GAP * (len(badges) - 1)


def _badge_rows(badges: tuple[Label, ...]) -> list[list[Label]]:
    rows: list[list[Label]] = []
    for badge in badges:
        if rows and row_width([*rows[-1], badge]) <= _BADGE_ROW:
            rows[-1].append(badge)
        else:
            rows.append([badge])
    return rows


def _wrapped(line: Label) -> list[Label]:
    if len(line.text) <= LONGEST_LINE:
        return [line]
    pieces = textwrap.wrap(
        line.text[: LONGEST_LINE * (_MOST_LINES + 1)],
        LONGEST_LINE,
        subsequent_indent="   ",
        break_on_hyphens=False,
        max_lines=_MOST_LINES,
        placeholder=" …",
    )
    return [replace(line, text=piece) for piece in pieces]


def edge_lines(edge: Edge) -> list[Label]:
    labels = [replace(each, change=edge.change) if edge.change else each for each in edge.labels]
    if len(labels) <= _MOST_LINES:
        return labels
    return [*labels[: _MOST_LINES - 1], Label(f"and {len(labels) - _MOST_LINES + 1} more")]


def edge_text_size(edge: Edge) -> complex:
    lines = edge_lines(edge)
    if not lines:
        return 0j
    # Always leave room for the `+` of an added label, so that the layout can be reused.
    width = max(text_width(spelled(replace(line, change="added"))) for line in lines)
    return complex(round(width) + 2, LINE_HEIGHT * len(lines))
