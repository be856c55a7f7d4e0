"""The magics that show the module and take things out of it."""

from collections.abc import Iterator

from alloy_kernel.notebook.cell_parts import MagicCall
from alloy_kernel.notebook.lexical import commented_out, words
from alloy_kernel.notebook.magics.magic import Magic, did_you_mean, misuse, require_model
from alloy_kernel.notebook.module import reports
from alloy_kernel.notebook.module.cells import Cell, Declaration, declarations_of
from alloy_kernel.notebook.module.writing import module_text
from alloy_kernel.notebook.outputs import Note, Output
from alloy_kernel.notebook.workspace import Workspace


def _module(workspace: Workspace, call: MagicCall) -> Iterator[Output]:
    if call.arguments.text not in ("", "facts"):
        raise misuse(call, "`%module` shows the whole module, and `%module facts` its facts.")
    if not call.arguments.text:
        assembly = workspace.module.assemble()
        text = module_text(workspace.module.cells, assembly) or "// The module is empty."
        remarks = (commented_out(f"Not in force: {each}.") for each in assembly.troubles)
        yield Note("\n\n".join([text, *remarks]))
    else:
        model = require_model(workspace, "No fact is in force")
        facts = (f"// {span}\n{span.text}" for span in model.facts)
        yield Note("\n\n".join(facts) or "No fact is in force.")


def _forget(workspace: Workspace, call: MagicCall) -> Iterator[Output]:
    wanted = call.arguments.text
    parts = [wanted] if _cells_called(workspace, wanted) else [*map(str.strip, wanted.split(","))]
    targets = [(_cells_called(workspace, each), _declared_as(workspace, each)) for each in parts]
    for part, (cells, declarations) in zip(parts, targets, strict=True):
        if not cells and not declarations:
            known = [
                name for each in declarations_of(workspace.module.cells) for name in each.names
            ]
            message = f"The module has no declaration, cell or file called `{part}`."
            raise misuse(
                call, message, did_you_mean(part, known) or "`%module` shows what there is."
            )
    for cells, declarations in targets:
        # A cell that does not parse goes whole, since its declarations cannot be told apart.
        unparsed = {each.span.source for each in declarations if each.paragraph is None}
        cells += [cell for cell in workspace.module.cells if cell.source in unparsed]
        workspace.module.drop(cells)
        workspace.module.forget(declarations)
        parsed = [each for each in declarations if each.paragraph]
        gone = [*(cell.source.name for cell in cells), *map(reports.placed, parsed)]
        workspace.told.update(parsed, *(cell.declarations for cell in cells))
        yield Note(f"Forgot {reports.listing(gone)}.")


def _cells_called(workspace: Workspace, name: str) -> list[Cell]:
    return [
        cell
        for cell in workspace.module.cells
        if cell.source.name in (name, f"cell {name}")
        or cell.source.path == (workspace.folder / name).resolve()
    ]


def _declared_as(workspace: Workspace, name: str) -> list[Declaration]:
    """All declarations of a name, hidden ones too. If some have errors, only those."""
    faulty = workspace.module.assemble().faulty
    named = [each for each in declarations_of(workspace.module.cells) if _answers_to(each, name)]
    return [each for each in named if each in faulty] or named


def _answers_to(declaration: Declaration, name: str) -> bool:
    said = words(str(declaration))
    spellings = [said, *map(words, declaration.names)]
    if declaration.kind == "open":
        spellings += [said[1:], said[1 : said.index("[")] if "[" in said else said]
    return words(name) in spellings


def _reset(workspace: Workspace, call: MagicCall) -> Iterator[Output]:
    workspace.reset()
    yield Note("The module is empty, and every setting is back at its default.")


MAGICS = [
    Magic("%module", "[facts]", "shows the module, or the facts in force, by cell", _module),
    Magic("%forget", "NAME", "takes out a declaration, `cell 3` or a loaded file", _forget, True),
    Magic("%reset", "", "empties the module and restores the settings", _reset, True),
]
