"""`%load` and `%save`."""

from __future__ import annotations

import os
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from alloy_kernel.diagnostics import Source
from alloy_kernel.notebook import reports
from alloy_kernel.notebook.cells import Content
from alloy_kernel.notebook.exercise_files import holds_exercises
from alloy_kernel.notebook.magics.magic import Magic, misuse
from alloy_kernel.notebook.outputs import Note, Output
from alloy_kernel.syntax.files import read_source

if TYPE_CHECKING:
    from alloy_kernel.notebook.layout import Call
    from alloy_kernel.notebook.notebook import Notebook

_MARK = "// Saved from a notebook by alloy-kernel, under"


def _load(notebook: Notebook, call: Call) -> Iterator[Output]:
    name, path = _file_of(notebook, call)
    if holds_exercises(path):
        message = f"By its name, {name} holds the answers to exercises, so it cannot be loaded."
        raise misuse(call, message, "If it is an ordinary model, rename it or its folder.")
    content = Content(Source(name, read_source(path).text, path))
    notebook.adopt(content)
    parsed = content.parsed
    if parsed.errors:
        return
    lines = [f"Loaded {name}: {reports.listing(parsed.declarations) or 'no declaration'}."]
    if parsed.commands:
        lines.append("Its commands have not been run:")
        lines += (f"  {' '.join(each.span.text.split())}" for each in parsed.commands)
    yield Note("\n".join(lines))


def _save(notebook: Notebook, call: Call) -> Iterator[Output]:
    from alloy_kernel.notebook.writing import fenced, module_text, relocation_warning

    name, path = _file_of(notebook, call)
    assembly = notebook.module.assemble()
    if assembly.model is None:
        yield reports.refusal(assembly.troubles, "The module cannot be saved")
        return
    if any(each.path and each.path.resolve() == path for each in assembly.opened):
        raise misuse(call, f"The module opens {name}, so it cannot be saved over it.")
    text = f"{_MARK} {notebook.settings}\n\n{module_text(notebook.module.cells, assembly)}"
    try:
        backup = _back_up(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text((fenced(text) if path.suffix.lower() == ".md" else text) + "\n", "utf-8")
    except (OSError, ValueError) as error:
        raise misuse(call, f"Cannot write {name}: {getattr(error, 'strerror', error)}.") from None
    yield Note(f"Saved {name}." + (f" What it held is now in {backup.name}." if backup else ""))
    if warning := relocation_warning(assembly, path):
        yield Note(warning, "warning")


def _back_up(path: Path) -> Path | None:
    """Keep a copy of a file that did not come from `%save`."""
    held = path.read_bytes() if path.exists() else b""
    if not held.strip() or _MARK.encode() in held[:100]:
        return None
    candidates = (path.with_name(f"{path.name}.{number}.bak") for number in count(1))
    backup = next(each for each in candidates if not each.exists())
    backup.write_bytes(held)
    return backup


def _file_of(notebook: Notebook, call: Call) -> tuple[str, Path]:
    name = call.arguments.text.strip("\"'")
    path = (notebook.folder / os.path.expanduser(name)).resolve()
    if path.suffix.lower() == ".ipynb":
        fix = "`alloy-kernel convert` turns a notebook into one of these, and back."
        raise misuse(call, f"`{call.name.text}` is for .als and .md files.", fix)
    return name, path


MAGICS = [
    Magic("%load", "FILE", "adds the declarations of an .als or .md file", _load, True),
    Magic("%save", "FILE", "writes the module and its commands as an .als or .md file", _save),
]
