"""The comment that heads a saved module, and tells which arithmetic its verdicts rest on."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from alloy_kernel.diagnostics import Diagnostic, Source, Span

if TYPE_CHECKING:
    from alloy_kernel.instances.trace import Ints
    from alloy_kernel.notebook.jobs import Settings

_WORDS = "Saved from a notebook by alloy-kernel, under"


def header(settings: Settings) -> str:
    return f"// {_WORDS} {settings}"


def saved_ints(source: Source) -> str | None:
    found = _find(source)
    return found[1] if found else None


def ints_warnings(source: Source, used: Ints, fix: str) -> list[Diagnostic]:
    """One warning if the file was saved under other arithmetic than is `used`."""
    found = _find(source)
    if not found or found[1] == used:
        return []
    message = f"This was saved under ints={found[1]}, so under ints={used} its verdicts may differ."
    return [Diagnostic("ints", Span(source, *found.span(1)), message, fix, "warning")]


def _find(source: Source) -> re.Match[str] | None:
    """The first header, since later ones come from loaded files. In Markdown it may be prose."""
    return re.search(rf"{_WORDS} ints=(exact|wrap)", source.text)
