"""Completion and help for Alloy text, as replies in Jupyter's protocol."""

from __future__ import annotations

from typing import Any

from alloy_kernel.notebook.editor.completion import complete
from alloy_kernel.notebook.editor.inspection import describe
from alloy_kernel.notebook.notebook import Notebook


def completion_reply(notebook: Notebook, text: str, cursor: int, shift: int = 0) -> dict[str, Any]:
    """`shift` is how much later the text stands in the cell than in `text`."""
    start, matches = complete(notebook, text, cursor - shift)
    start += shift
    details = [
        {"start": start, "end": cursor, "text": each.text, "type": each.kind} for each in matches
    ]
    return {
        "status": "ok",
        "matches": [each.text for each in matches],
        "cursor_start": start,
        "cursor_end": cursor,
        "metadata": {"_jupyter_types_experimental": details},
    }


def inspection_reply(notebook: Notebook, text: str, cursor: int, shift: int = 0) -> dict[str, Any]:
    description = describe(notebook, text, cursor - shift)
    data = {"text/plain": description} if description else {}
    return {"status": "ok", "found": bool(description), "data": data, "metadata": {}}
