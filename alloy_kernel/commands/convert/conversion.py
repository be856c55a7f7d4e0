"""Reads a model as pieces of prose and code, and writes those in another format."""

from contextlib import suppress
from pathlib import Path

from alloy_kernel.commands.convert.flatten import flatten
from alloy_kernel.commands.convert.markdown_pieces import markdown_text
from alloy_kernel.commands.convert.split import into_cells, read_chunks
from alloy_kernel.commands.ipynb import (
    Piece,
    file_error,
    notebook_text,
    read_notebook,
    require_alloy,
)
from alloy_kernel.diagnostics import AlloyError
from alloy_kernel.notebook.lexical import commented_out
from alloy_kernel.notebook.module.saved_header import saved_ints
from alloy_kernel.output_files import (
    MODEL_ENDINGS,
    backup_remark,
    check_output,
    write_file,
)
from alloy_kernel.semantics.resolve import opened_sources, resolve_source
from alloy_kernel.syntax.model_files import read_model


def convert(source: Path, target: Path) -> list[str]:
    """Write `target`, and return the remarks to print."""
    given, wanted = source.suffix.lower(), target.suffix.lower()
    if given == wanted or not {given, wanted} <= set(MODEL_ENDINGS):
        message = f"Cannot convert {source.name} to {target.name}."
        fix = f"Name two files with different endings, out of {', '.join(MODEL_ENDINGS)}."
        raise file_error(source, message, fix)
    if given == ".ipynb":
        cells = read_notebook(source)
        require_alloy(source, cells)
        pieces, remarks, reads = flatten(cells, source.parent)
    else:
        pieces, remarks, reads = _split(source, wanted == ".ipynb")
    check_output(target, [source, *reads])
    write = {".als": _alloy_text, ".md": markdown_text, ".ipynb": notebook_text}[wanted]
    backup = write_file(target, write(pieces).encode(errors="replace"))
    return [*remarks, f"Wrote {target}.", *([backup_remark(target, backup)] if backup else [])]


def _split(source: Path, for_notebook: bool) -> tuple[list[Piece], list[str], list[Path]]:
    file = read_model(source)
    pieces, remarks = into_cells(read_chunks(file), puts_commands_last=for_notebook)
    if for_notebook and saved_ints(file.whole) == "wrap":
        pieces.insert(0, Piece(True, "%options ints=wrap"))
    opened = []
    with suppress(AlloyError):  # a model with a fault in its names or types converts all the same
        opened = opened_sources(resolve_source(file.source))
    reads = [each.path for each in opened if each.path]
    return pieces, [*map(str, file.warnings), *remarks], reads


def _alloy_text(pieces: list[Piece]) -> str:
    texts = (each.text if each.is_code else commented_out(each.text) for each in pieces)
    return "\n\n".join(texts) + "\n"
