"""The whole models in a student's notebook or `.als` file, found without running a cell."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from alloy_kernel.commands.ipynb import Piece
from alloy_kernel.diagnostics import AlloyError, Diagnostic, Source
from alloy_kernel.notebook.cell_parts import MagicCall, split_cell
from alloy_kernel.notebook.lexical import words
from alloy_kernel.notebook.magics.run_magics import as_command
from alloy_kernel.notebook.module.cells import Content, declarations_of
from alloy_kernel.notebook.module.from_cells import paragraphs_of
from alloy_kernel.notebook.module.growing import GrowingModule
from alloy_kernel.notebook.module.hiding import find_hiders
from alloy_kernel.syntax import tree
from alloy_kernel.syntax.skim import skim


@dataclass
class ModelDraft:
    """A file, or a notebook's cells from one `%reset` to the next."""

    steps: list[Source | str] = field(default_factory=list)  # a text, or a name for `%forget`
    homework: set[str] = field(default_factory=set)  # what it says that it is for
    bad_checks: list[Diagnostic] = field(default_factory=list)  # of `%%check` cells

    @property
    def sigs(self) -> set[str]:
        sources = (each for each in self.steps if isinstance(each, Source))
        return {name for each in sources for kind, name in skim(each).names if kind == "sig"}

    @property
    def wording(self) -> list[tuple[str, ...]]:
        return [words(each.text) for each in self.steps if isinstance(each, Source)]

    def slips(self) -> list[Diagnostic]:
        """An error of each cell that was meant as a command or a paragraph, and adds nothing."""
        cells = (Content(each).parsed for each in self.steps if isinstance(each, Source))
        idle = (each for each in cells if not (each.declarations or each.is_expression))
        return [*(error for each in idle for error in each.errors[:1]), *self.bad_checks]

    def paragraphs(self) -> list[tree.Paragraph]:
        """Those in force after Run All. Raises `AlloyError` if a declaration does not parse."""
        module = GrowingModule(Path())  # never assembled, so it opens no file
        for number, step in enumerate(self.steps):
            if isinstance(step, Source):
                module.add(Content(step), str(number))
            else:
                module.forget(each for each in declarations_of(module.cells) if step in each.names)
        hidden, cells = find_hiders(module.cells), module.cells
        for cell in cells:
            if any(each.paragraph is None and each not in hidden for each in cell.declarations):
                raise AlloyError(cell.content.parsed.errors)
        in_force = paragraphs_of(each for each in declarations_of(cells) if each not in hidden)
        return [*in_force, *(each for cell in cells for each in cell.content.parsed.commands)]


def drafts_in(pieces: Iterable[Piece]) -> list[ModelDraft]:
    drafts = [ModelDraft()]

    def follow(calls: list[MagicCall]) -> None:
        for call in calls:
            match call.name.text:
                case "%reset":
                    drafts.append(ModelDraft())
                case "%homework":
                    drafts[-1].homework.add(call.arguments.text)
                case "%forget":
                    drafts[-1].steps.append(call.arguments.text)
                case "%%check":
                    try:
                        drafts[-1].steps.append(as_command(call).source)
                    except AlloyError as error:
                        drafts[-1].bad_checks.append(error.diagnostics[0])

    for before, alloy, after in (split_cell(each.source) for each in pieces if each.is_code):
        follow(before)
        drafts[-1].steps += [alloy] if alloy else []
        follow(after)
    return drafts
