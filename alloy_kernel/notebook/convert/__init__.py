"""`alloy-kernel convert`: between notebooks, Markdown and plain Alloy, with the same meaning."""

from __future__ import annotations

from pathlib import Path

from alloy_kernel.notebook.convert.flatten import flatten
from alloy_kernel.notebook.convert.markdown import markdown_text
from alloy_kernel.notebook.convert.split import into_cells, read_chunks
from alloy_kernel.notebook.ipynb import Piece, file_error, notebook_text, read_notebook
from alloy_kernel.notebook.lexical import commented_out

_SUFFIXES = (".als", ".md", ".ipynb")


def convert(source: Path, target: Path) -> list[str]:
    """Write `target`. Gives what the user should know about it."""
    given, wanted = source.suffix.lower(), target.suffix.lower()
    if given == wanted or not {given, wanted} <= set(_SUFFIXES):
        message = f"Cannot convert {source.name} to {target.name}."
        fix = f"Name two files with different endings, out of {', '.join(_SUFFIXES)}."
        raise file_error(source, message, fix)
    if given == ".ipynb":
        pieces, remarks = flatten(read_notebook(source), source.parent)
    else:
        pieces, remarks = into_cells(read_chunks(source), puts_commands_last=wanted == ".ipynb")
    write = {".als": _alloy_text, ".md": markdown_text, ".ipynb": notebook_text}[wanted]
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_text(write(pieces), "utf-8", errors="replace")
    return [*remarks, f"Wrote {target}."]


def _alloy_text(pieces: list[Piece]) -> str:
    texts = (each.text if each.is_code else commented_out(each.text) for each in pieces)
    return "\n\n".join(texts) + "\n"
