"""The table of magics. A new one is a `Magic` in a file here, and a line in this table."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from alloy_kernel.diagnostics import AlloyError
from alloy_kernel.notebook.magics import (
    exercise_magics,
    explanation_magics,
    file_magics,
    instance_magics,
    module_magics,
    option_magics,
    run_magics,
    state_magics,
)
from alloy_kernel.notebook.magics.magic import Magic, misuse
from alloy_kernel.notebook.outputs import Note

if TYPE_CHECKING:
    from alloy_kernel.notebook.cell_parts import Call
    from alloy_kernel.notebook.notebook import Notebook

_CELL_MAGIC = re.compile(r"\s*%%(alloy|check)\b(.*)\n?")
_LINE_MAGIC = re.compile(r"^%alloy\b(.*)", re.MULTILINE)
_INTRODUCTION = """\
A cell holds declarations and commands, or one expression to evaluate in the instance shown.
A verdict is about the cells on the screen, as they were last run.
Tab completes a name; Shift-Tab explains a name or an operator.
"""


def find_magic(call: Call) -> Magic:
    """The magic that a call names. Refuses arguments that it has no use for, or lacks."""
    magic = MAGICS.get(call.name.text)
    if magic is None:
        raise AlloyError.at(
            "magic", call.name, f"There is no magic `{call.name.text}`.", _hint(call)
        )
    given = call.arguments.text
    if "\0" in given:
        raise misuse(call, "This holds a NUL character, which no name or file name can.")
    if given and not magic.arguments:
        raise misuse(call, f"`{magic.name}` takes no argument.")
    if not given and magic.arguments and not magic.arguments.startswith("["):
        raise misuse(call, f"`{magic.name}` needs an argument.", f"Write `{magic.usage}`.")
    return magic


def from_python_notebook(magic: str, line: str, body: str | None) -> str:
    """The Alloy kernel's cell for a use of `%alloy`, `%%alloy` or `%%check`, line for line."""
    if magic == "check":
        line = f"check {line}"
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
    """The Alloy around the cursor in a Python cell, and how much later it stands there."""
    if (found := _CELL_MAGIC.match(cell)) and cursor > found.start(2):
        head, rest = found[2].lstrip(), cell[found.end(2) :]
        text = from_python_notebook(found[1], head, "").removesuffix("\n") + rest
        return text, len(cell) - len(text)
    for found in _LINE_MAGIC.finditer(cell):
        if found.start(1) < cursor <= found.end() and found[1].strip():
            text = from_python_notebook("alloy", found[1].lstrip(), None)
            return text, found.end() - len(text)
    return None


def _hint(call: Call) -> str:
    from difflib import get_close_matches

    nearest = get_close_matches(call.name.text, MAGICS, n=1, cutoff=0.7)
    return f"Did you mean `{nearest[0]}`?" if nearest else "`%help` lists the magics."


def _help(notebook: Notebook, call: Call) -> Iterator[Note]:
    width = max(len(magic.usage) for magic in MAGICS.values())
    rows = (f"{magic.usage:{width}}  {magic.summary}" for magic in MAGICS.values())
    yield Note("\n".join([_INTRODUCTION, *rows]))


MAGICS = {
    magic.name: magic
    for magic in (
        *run_magics.MAGICS,
        *instance_magics.MAGICS,
        *explanation_magics.MAGICS,
        *module_magics.MAGICS,
        *file_magics.MAGICS,
        *option_magics.MAGICS,
        *exercise_magics.MAGICS,
        *state_magics.MAGICS,
        Magic("%help", "", "shows this list", _help),
    )
}
