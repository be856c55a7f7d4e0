"""Notebook files. They are plain JSON, and nbformat takes longer to import than a check to run."""

from __future__ import annotations

import json
import os
import re
from pathlib import Path
from typing import Any, NamedTuple

from alloy_kernel.diagnostics import AlloyError, Source, Span
from alloy_kernel.notebook.magics import from_python_notebook

_CODE_CELL: dict[str, object] = {"cell_type": "code", "execution_count": None, "outputs": []}
_KERNEL = {"name": "alloy", "display_name": "Alloy", "language": "alloy"}
_CELL_MAGIC = re.compile(r"\s*%%(alloy|check)\b(.*)\n?")
_LINE_MAGIC = re.compile(r"^%alloy\b(.*)", re.MULTILINE)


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


def notebook_pieces(data: bytes, name: str) -> list[Piece]:
    """Cells are numbered from the top, Markdown too. A Python notebook's Python is marked so."""
    try:
        document = json.loads(data)
        is_alloy = _is_alloy(document)
        return [
            piece
            for number, cell in enumerate(document["cells"], 1)
            for piece in _pieces(cell, f"{name}, cell {number}", is_alloy)
        ]
    except ValueError as error:
        problem = f"{name} is not a notebook, since it is not JSON: {error}."
    except (LookupError, TypeError, AttributeError, RecursionError):
        problem = f"{name} is not a notebook in the format of Jupyter (nbformat 4)."
    raise file_error(Path(name), problem)


def file_error(path: Path, message: str, fix: str | None = None) -> AlloyError:
    return AlloyError.at("file", Span(Source(path.name, "", path), 0, 0), message, fix)


def notebook_text(pieces: list[Piece]) -> str:
    cells = [
        (_CODE_CELL if piece.is_code else {"cell_type": "markdown"})
        | {"id": os.urandom(6).hex(), "metadata": {}, "source": piece.text.splitlines(True)}
        for piece in pieces
    ]
    document = {
        "cells": cells,
        "metadata": {"kernelspec": _KERNEL},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(document, indent=1, ensure_ascii=False) + "\n"


def _is_alloy(document: dict[str, Any]) -> bool:
    kernel = (document.get("metadata") or {}).get("kernelspec") or {}
    if kernel:
        return "alloy" in (kernel.get("name"), str(kernel.get("language")).lower())
    return not any("%load_ext" in "".join(cell["source"]) for cell in document["cells"])


def _pieces(cell: dict[str, Any], name: str, is_alloy: bool) -> list[Piece]:
    text = re.sub(r"\r\n?", "\n", "".join(cell["source"]))
    if cell["cell_type"] != "code" or is_alloy:
        return [Piece(cell["cell_type"] == "code", text, name)]
    if found := _CELL_MAGIC.match(text):
        texts = [from_python_notebook(found[1], found[2].strip(), text[found.end() :])]
    else:
        lines = _LINE_MAGIC.findall(text)
        texts = [from_python_notebook("alloy", line.strip(), None) for line in lines]
    return [Piece(True, each, name) for each in texts or [f"%%python\n{text}"]]
