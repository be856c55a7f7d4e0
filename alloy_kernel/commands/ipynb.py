"""Reads and writes .ipynb files as plain JSON, since importing nbformat is slower than a check."""

import ast
import json
import re
from pathlib import Path
from typing import Any, NamedTuple
from zlib import crc32

from alloy_kernel.diagnostics import AlloyError, Source, Span
from alloy_kernel.notebook.cell_parts import split_cell
from alloy_kernel.notebook.lexical import words
from alloy_kernel.notebook.magics.magic_table import MAGICS
from alloy_kernel.notebook.magics.python_notebooks import alloy_in_python
from alloy_kernel.notebook.module.cells import Content

_CODE_CELL: dict[str, object] = {"cell_type": "code", "execution_count": None, "outputs": []}
_KERNEL = {"name": "alloy", "display_name": "Alloy", "language": "alloy"}
_EXTENSION = re.compile(r"^\s*%%?alloy\b|load_ext\s+alloy_kernel", re.MULTILINE)


class Piece(NamedTuple):
    """A stretch of a document: prose, or what the Alloy kernel would take as one cell."""

    is_code: bool
    text: str
    name: str = ""

    @property
    def source(self) -> Source:
        return Source(self.name, self.text)


def read_notebook(path: Path) -> list[Piece]:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise file_error(path, f"Cannot read {path}: {error.strerror}.") from None
    return notebook_pieces(data, path.name)


def notebook_pieces(data: bytes, name: str, as_typed: bool = False) -> list[Piece]:
    """A notebook's cells, numbered from the top with Markdown.

    Unless they are wanted as typed, a Python notebook's become cells of the Alloy kernel.
    """
    path = Path(name)
    try:
        document = json.loads(data)
        _check_cell_types(path, document)
        is_alloy = as_typed or _is_alloy(document)
        if not is_alloy:
            _refuse_wrong_kernel(path, document)
        return [
            piece
            for number, cell in enumerate(document["cells"], 1)
            for piece in _pieces(cell, f"{name}, cell {number}", is_alloy)
        ]
    except ValueError as error:
        problem = f"{name} is not a notebook, since it is not JSON: {error}."
    except (LookupError, TypeError, AttributeError, RecursionError):
        problem = f"{name} is not a notebook in the format of Jupyter (nbformat 4)."
    raise file_error(path, problem)


def require_alloy(path: Path, pieces: list[Piece]) -> None:
    texts = (each.text for each in pieces if each.is_code)
    if not any(words(text) and not text.lstrip().startswith("%%python") for text in texts):
        fix = "Only code cells count, and of a Python notebook only `%%alloy` and `%%check` cells."
        raise file_error(path, f"{path.name} holds no Alloy.", fix, code="empty")


def file_error(path: Path, message: str, fix: str | None = None, code: str = "file") -> AlloyError:
    return AlloyError.at(code, Span(Source(path.name, "", path), 0, 0), message, fix)


def notebook_text(pieces: list[Piece]) -> str:
    """The same pieces give the same cell ids, so converting again leaves no needless backup."""
    stem = f"{crc32(ascii(pieces).encode()):08x}"
    cells = [
        (_CODE_CELL if piece.is_code else {"cell_type": "markdown"})
        | {"id": f"{stem}-{number}", "metadata": {}, "source": piece.text.splitlines(True)}
        for number, piece in enumerate(pieces, 1)
    ]
    document = {
        "cells": cells,
        "metadata": {"kernelspec": _KERNEL},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(document, indent=1, ensure_ascii=False) + "\n"


def _check_cell_types(path: Path, document: dict[str, Any]) -> None:
    """A cell of an unknown type may hold a fact, so it cannot pass for prose."""
    for number, cell in enumerate(document["cells"], 1):
        if (kind := cell["cell_type"]) not in ("code", "markdown", "raw"):
            message = f"{path.name} is not a notebook, since cell {number} has the type {kind!r}."
            raise file_error(path, message, "A cell's type is code, markdown or raw.")


def _is_alloy(document: dict[str, Any]) -> bool:
    kernel = (document.get("metadata") or {}).get("kernelspec") or {}
    if kernel:
        return "alloy" in (kernel.get("name"), str(kernel.get("language")).lower())
    return not any("%load_ext" in "".join(cell["source"]) for cell in document["cells"])


def _refuse_wrong_kernel(path: Path, document: dict[str, Any]) -> None:
    """An editor that lacks the Alloy kernel saves a notebook under the name of one that it has."""
    cells = enumerate(document["cells"], 1)
    texts = {number: _text(cell) for number, cell in cells if cell["cell_type"] == "code"}
    if number := next((number for number, text in texts.items() if _is_bare_alloy(text)), None):
        kernel = ((document.get("metadata") or {}).get("kernelspec") or {}).get("name", "python3")
        message = f"{path.name} is saved for the kernel `{kernel}`, but its cell {number} is Alloy."
        fix = "Choose the Alloy kernel for it, and save it again."
        if any(map(_EXTENSION.search, texts.values())):
            fix = "In a Python notebook, a cell of Alloy starts with `%%alloy`."
        raise file_error(path, message, fix)


def _is_bare_alloy(text: str) -> bool:
    """Whether only the Alloy kernel could run a cell. A bare `run x` may be IPython's `%run`."""
    before, alloy, after = split_cell(Source("", text))
    names = {call.name.text for call in before + after} - {"%%python", "%%check", "%%example"}
    if any(name.startswith("%%") and name in MAGICS for name in names):
        return not _is_python(text)
    if not alloy or {"{", "check"}.isdisjoint(words(alloy.text)):
        return False
    return not Content(alloy).parsed.errors and not _is_python(text)


def _is_python(text: str) -> bool:
    """IPython's line magics and shell commands count as Python."""
    try:
        ast.parse(re.sub(r"(?m)^([ \t]*(?:\w+ *= *)?)(?:%\w|!).*", r"\1None", text).lstrip())
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True


def _text(cell: dict[str, Any]) -> str:
    return re.sub(r"\r\n?", "\n", "".join(cell["source"]))


def _pieces(cell: dict[str, Any], name: str, is_alloy: bool) -> list[Piece]:
    text = _text(cell)
    if cell["cell_type"] != "code" or is_alloy:
        return [Piece(cell["cell_type"] == "code", text, name)]
    return [Piece(True, each, name) for each in alloy_in_python(text) or [f"%%python\n{text}"]]
