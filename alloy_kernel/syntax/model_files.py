"""Model files to source text."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from alloy_kernel.diagnostics import AlloyError, Diagnostic, Source, Span
from alloy_kernel.syntax.lexer import tokenize
from alloy_kernel.syntax.limits import MAX_CHARACTERS, too_long
from alloy_kernel.syntax.markdown import FencedBlock, blank_prose, has_front_matter, read_markdown


class ModelFile(NamedTuple):
    source: Source  # its Alloy
    whole: Source  # with the prose, if it is Markdown
    blocks: Sequence[FencedBlock] = ()
    warnings: Sequence[Diagnostic] = ()


def read_source(path: Path) -> Source:
    return _read(path).source


def read_model(path: Path) -> ModelFile:
    """Reads a root model. Refuses a file with no Alloy, whose default command would just pass."""
    file = _read(path)
    if len(tokenize(file.source.text)) > 1:  # the last token only marks the end
        return file
    fix = None
    if file.source is not file.whole and not file.blocks:
        fix = "Fence the model's code between a line ```alloy and a line ```."
    empty = Diagnostic("empty", Span(file.source, 0, 0), f"{path.name} holds no Alloy.", fix)
    raise AlloyError([empty, *file.warnings])


def _read(path: Path) -> ModelFile:
    whole = Source(path.name, read_text(path), path)
    if path.suffix.lower() != ".md" and not has_front_matter(whole.text):
        return ModelFile(whole, whole)
    blocks, warnings = read_markdown(whole)
    source = Source(path.name, blank_prose(whole.text, blocks), path)
    return ModelFile(source, whole, blocks, warnings)


def read_text(path: Path) -> str:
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
    return text
