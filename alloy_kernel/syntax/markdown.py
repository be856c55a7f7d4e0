"""Models in Markdown: the blocks fenced as `alloy` are the model, and the rest is prose."""

from __future__ import annotations

import re

_OPENING = re.compile(r"(```+|~~~+)[ \t]*([^`]*)")


def has_front_matter(text: str) -> bool:
    return text.startswith("---\n") and "\n```alloy" in text


def blank_prose(text: str) -> str:
    """Empties each line outside an `alloy` block, so that lines keep their numbers."""
    lines = []
    fence = language = ""
    for line in text.split("\n"):
        bare = line.strip()
        closes = bool(fence) and bare.startswith(fence)
        lines.append(line if language == "alloy" and not closes else "")
        if closes:
            fence = language = ""
        elif not fence and (opening := _OPENING.fullmatch(bare)):
            fence, language = opening.groups()
    return "\n".join(lines)
