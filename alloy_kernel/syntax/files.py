"""Model files to source text."""

from __future__ import annotations

from pathlib import Path

from alloy_kernel.diagnostics import AlloyError, Source, Span
from alloy_kernel.syntax.limits import MAX_CHARACTERS, too_long
from alloy_kernel.syntax.markdown import blank_prose, has_front_matter


def read_source(path: Path) -> Source:
    """Bytes that are not UTF-8 do no harm in a comment. Anywhere else the parser names them."""
    nowhere = Span(Source(path.name, "", path), 0, 0)
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            text = file.read(MAX_CHARACTERS + 1)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise AlloyError.at("unreadable", nowhere, f"Cannot read {path}: {reason}.") from error
    if len(text) > MAX_CHARACTERS:
        raise too_long(nowhere)
    if "\0" in text:
        message = f"{path.name} is not UTF-8 text. It may be UTF-16, or no text at all."
        raise AlloyError.at("unreadable", nowhere, message, "Save it as UTF-8.")
    if path.suffix.lower() == ".md" or has_front_matter(text):
        text = blank_prose(text)
    return Source(path.name, text, path)
