"""Our own `util` modules: reading them, and telling them from a user's text."""

from functools import cache
from pathlib import Path

from alloy_kernel.diagnostics import Source, Span
from alloy_kernel.syntax import tree
from alloy_kernel.syntax.model_files import read_source
from alloy_kernel.syntax.parser import parse_module

_FOLDER = Path(__file__).parent / "util"


def is_in_library(span: Span) -> bool:
    return span.source.path is not None and span.source.path.parent == _FOLDER


@cache
def library_names() -> list[str]:
    return sorted(f"util/{path.stem}" for path in _FOLDER.glob("*.als"))


@cache
def library_module(name: str) -> tree.File:
    source = read_source(_FOLDER.parent / f"{name}.als")
    return parse_module(Source(f"{name}.als", source.text, source.path))
