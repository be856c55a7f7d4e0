"""Rewrites a Python notebook's magics, such as `%%alloy`, as cells of the Alloy kernel."""

import re

from alloy_kernel.notebook.magics.magic_table import MAGICS

_CELL_MAGIC = re.compile(r"\s*%%(alloy|check|example)\b(.*)\n?")
_LINE_MAGIC = re.compile(r"^%alloy\b(.*)", re.MULTILINE)


def from_python_notebook(magic: str, line: str, body: str | None) -> str:
    """For example, `%%alloy run for 4` becomes `%%run for 4`. Line numbers are kept."""
    if magic != "alloy":
        line = f"{magic} {line}"
    word = next(iter(line.split()), "")
    if body is None and not word:
        return "%help"
    if f"%%{word}" in MAGICS and (body is not None or word == "python"):
        line = f"%%{line}"
    elif f"%{word}" in MAGICS:
        line = f"%{line}"
    return line if body is None else f"{line}\n{body}"


def alloy_in_python(cell: str) -> list[str]:
    """The Alloy kernel's cells that a Python cell stands for: none, if it is only Python."""
    if found := _CELL_MAGIC.match(cell):
        return [from_python_notebook(found[1], found[2].strip(), cell[found.end() :])]
    return [from_python_notebook("alloy", line.strip(), None) for line in _LINE_MAGIC.findall(cell)]


def alloy_at(cell: str, cursor: int) -> tuple[str, int] | None:
    """The Alloy cell at the cursor of a Python cell, and its offset in that Python cell."""
    if (found := _CELL_MAGIC.match(cell)) and cursor > found.start(2):
        head, rest = found[2].lstrip(), cell[found.end(2) :]
        text = from_python_notebook(found[1], head, "").removesuffix("\n") + rest
        return text, len(cell) - len(text)
    for found in _LINE_MAGIC.finditer(cell):
        if found.start(1) < cursor <= found.end() and found[1].strip():
            text = from_python_notebook("alloy", found[1].lstrip(), None)
            return text, found.end() - len(text)
    return None
