"""The magics that show the module and take things out of it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from alloy_kernel.notebook.lexical import commented_out, words
from alloy_kernel.notebook.magics.magic import Magic, misuse
from alloy_kernel.notebook.module import reports
from alloy_kernel.notebook.outputs import Note, Output

if TYPE_CHECKING:
    from alloy_kernel.diagnostics import AlloyError
    from alloy_kernel.notebook.cell_parts import Call
    from alloy_kernel.notebook.module.cells import Cell, Declaration
    from alloy_kernel.notebook.notebook import Notebook


def _module(notebook: Notebook, call: Call) -> Iterator[Output]:
    from alloy_kernel.notebook.module.writing import module_text

    assembly = notebook.module.assemble()
    if call.arguments.text not in ("", "facts"):
        raise misuse(call, "`%module` shows the whole module, and `%module facts` its facts.")
    if not call.arguments.text:
        text = module_text(notebook.module.cells, assembly) or "// The module is empty."
        remarks = (commented_out(f"Not in force: {each}.") for each in assembly.troubles)
        yield Note("\n\n".join([text, *remarks]))
    elif assembly.model is None:
        yield reports.refusal(assembly.troubles, "No fact is in force")
    else:
        facts = (f"// {span}\n{span.text}" for span in assembly.model.facts)
        yield Note("\n\n".join(facts) or "No fact is in force.")


def _forget(notebook: Notebook, call: Call) -> Iterator[Output]:
    wanted = call.arguments.text
    parts = [wanted] if _cells_called(notebook, wanted) else wanted.split(",")
    targets = [(_cells_called(notebook, each), _declared_as(notebook, each)) for each in parts]
    for part, (cells, declarations) in zip(parts, targets, strict=True):
        if not cells and not declarations:
            raise _nothing_called(notebook, call, part.strip())
    for cells, declarations in targets:
        # Of a text that does not parse, there is no telling which part to keep.
        unparsed = {each.span.source for each in declarations if each.paragraph is None}
        cells += [cell for cell in notebook.module.cells if cell.source in unparsed]
        notebook.module.drop(cells)
        notebook.module.forget(declarations)
        parsed = [each for each in declarations if each.paragraph]
        gone = [*(cell.source.name for cell in cells), *map(reports.placed, parsed)]
        notebook.told.update(parsed, *(cell.declarations for cell in cells))
        yield Note(f"Forgot {reports.listing(gone)}.")


def _cells_called(notebook: Notebook, name: str) -> list[Cell]:
    name = name.strip()
    return [
        cell
        for cell in notebook.module.cells
        if cell.source.name in (name, f"cell {name}")
        or cell.source.path == (notebook.folder / name).resolve()
    ]


def _declared_as(notebook: Notebook, name: str) -> list[Declaration]:
    """Every declaration of a name, hidden ones too; but only those at fault, if any is."""
    assembly = notebook.module.assemble()
    every = (each for cell in notebook.module.cells for each in cell.declarations)
    named = [each for each in every if _answers_to(each, name)]
    faulty = [each for each in named if each in assembly.faulty]
    return faulty or named


def _answers_to(declaration: Declaration, name: str) -> bool:
    said = words(str(declaration))
    spellings = [said, *map(words, declaration.names)]
    if declaration.kind == "open":
        spellings += [said[1:], said[1 : said.index("[")] if "[" in said else said]
    return words(name) in spellings


def _nothing_called(notebook: Notebook, call: Call, name: str) -> AlloyError:
    from difflib import get_close_matches

    declared = (each for cell in notebook.module.cells for each in cell.declarations)
    nearest = get_close_matches(name, [one for each in declared for one in each.names], n=1)
    fix = f"Did you mean `{nearest[0]}`?" if nearest else "`%module` shows what there is."
    return misuse(call, f"The module has no declaration, cell or file called `{name}`.", fix)


def _reset(notebook: Notebook, call: Call) -> Iterator[Output]:
    notebook.reset()
    yield Note("The module is empty, and every setting is back at its default.")


MAGICS = [
    Magic("%module", "[facts]", "shows the module, or the facts in force, by cell", _module),
    Magic("%forget", "NAME", "takes out a declaration, `cell 3` or a loaded file", _forget, True),
    Magic("%reset", "", "empties the module and restores the settings", _reset, True),
]
