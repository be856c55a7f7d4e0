"""Tells our own `util` modules from a user's text."""

from pathlib import Path

from alloy_kernel.diagnostics import Span

_FOLDER = Path(__file__).parent / "util"


def is_in_library(span: Span) -> bool:
    return span.source.path is not None and span.source.path.parent == _FOLDER
