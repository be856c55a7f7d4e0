"""Compares the kernel's module with the one that the cells on the screen describe.

The cells down to the command are rehearsed: read from the top into an empty workspace, as `exec`
would read them, with nothing solved. So no history of edits and deletions is needed.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from alloy_kernel.diagnostics import AlloyError, Source
from alloy_kernel.model import Model
from alloy_kernel.notebook.cell_parts import MagicCall, split_cell
from alloy_kernel.notebook.lexical import without_comments, words
from alloy_kernel.notebook.magics.magic_table import run_magic
from alloy_kernel.notebook.magics.python_notebooks import alloy_in_python
from alloy_kernel.notebook.module import reports
from alloy_kernel.notebook.module.cells import NO_ID, Cell, Content, Declaration
from alloy_kernel.notebook.module.from_cells import has_changed
from alloy_kernel.notebook.module.growing import GrowingModule
from alloy_kernel.notebook.module.hiding import find_hiders
from alloy_kernel.notebook.module.requests import ScreenCell
from alloy_kernel.notebook.standing import Standing
from alloy_kernel.notebook.workspace import Workspace
from alloy_kernel.semantics.typecheck.wording import excerpt_of

Script = list[MagicCall | Source]  # a cell's magics and Alloy, in the order in which they run
_Held = tuple[str, Declaration]  # with the id of a cell that holds it

# The magics that are rehearsed. In cells below the command, only those that remove nothing are.
_DECLARING = ("%load", "%options")
_SHAPING = (*_DECLARING, "%forget", "%reset")


class Difference(NamedTuple):
    cell_id: str | None  # of the cell to run, if that would help
    text: str


def without_screen(workspace: Workspace, model: Model) -> Standing:
    """For a client that does not send its cells: list the facts in force, and changed files."""
    facts = reports.facts_by_cell(model) if workspace.cell_id != NO_ID else ()
    return Standing("; ".join(_changed_files(workspace.module.loaded)), tuple(facts))


class ScreenComparison:
    """The workspace against the screen, as seen from the cell that is running."""

    def __init__(
        self,
        actual: Workspace,
        screen: Sequence[ScreenCell],
        names: Mapping[str, str],
        is_python: bool,
    ) -> None:
        self._actual, self._module, self._own = actual, actual.module, actual.cell_id
        self._names, self._is_python = names, is_python
        self._cells = {cell.id: cell for cell in screen}
        place = list(self._cells).index(self._own)
        self._above, self._below = screen[:place], screen[place + 1 :]

    def standing(
        self, done: Script, basis: Mapping[str, object], agrees: Callable[[Workspace], bool | None]
    ) -> Standing:
        """`done` is the part of the running cell that has been carried out so far.

        `agrees` tells whether another workspace gives the same verdict, or None if it cannot.
        """
        scripts = {cell.id: self._script(cell) for cell in self._above}
        shown = self._rehearse(scripts | {self._own: done}, _SHAPING)
        scripts = {cell.id: self._script(cell) for cell in self._below if self._has_run(cell.id)}
        found = self._differences(shown, self._rehearse(scripts, _DECLARING))
        holders = {cell_id for cell_id, _ in _in_force(self._module)}
        if self._actual.settings.ints != shown.settings.ints:
            holders.add(self._actual.ints_cell or NO_ID)
        below = [cell for cell in self._below if cell.id in holders]
        names = [self._names.get(each.id) or self._name(each.id) for each in below]
        if names and not found and not (verdict := agrees(shown)):
            verb = "may need" if verdict is None else "needs"
            text = f"this verdict {verb} {reports.listing(names)}, from below this cell"
            found, names = [Difference(None, text)], []
        return Standing(
            reports.listing((each.text for each in found), "; "),
            (f"Also in force, from below this cell: {reports.listing(names)}.",) if names else (),
            for_page={
                "run": self._cells_to_run(found, shown),
                "basis": {**basis, "below": [each.digest for each in below]},
            },
        )

    def _script(self, cell: ScreenCell) -> Script:
        if not cell.text:
            return []
        name = self._names.get(cell.id) or f"cell {cell.number}"
        texts = alloy_in_python(cell.text) if self._is_python else [cell.text]
        split = (split_cell(Source(name, text)) for text in texts)
        return [part for before, alloy, after in split for part in (*before, alloy, *after) if part]

    def _rehearse(self, scripts: Mapping[str, Script], magics: Sequence[str]) -> Workspace:
        stage = Workspace(self._actual.folder, twin=self._module)
        for stage.cell_id, script in scripts.items():
            for part in script:
                if isinstance(part, Source):
                    stage.module.add(Content(part), stage.cell_id)
                elif part.name.text in magics:
                    with suppress(AlloyError):
                        list(run_magic(stage, part))
        return stage

    def _differences(self, shown: Workspace, below: Workspace) -> list[Difference]:
        """`shown` rehearses the cells down to the command, and `below` the later ones that ran.

        A later cell is a difference only if it has run and has been edited since.
        """
        later = {cell.id for cell in self._below}
        found: dict[str, Difference] = {}
        for cell_id in self._cells:
            held = self._module.held_by(cell_id)
            written = (below if cell_id in later else shown).module.held_by(cell_id)
            if held and not _declare_alike(held, written) and (written or cell_id in later):
                texts = _changed_files(held) or [f"{self._name(cell_id)} has changed since it ran"]
                found[cell_id] = Difference(cell_id, texts[0])
        missing, extra = _unmatched(_in_force(shown.module), _in_force(self._module))
        for cell_id, declaration in missing:
            name, has_run = self._name(cell_id), self._module.held_by(cell_id)
            text = f"{declaration} of {name} is left out" if has_run else f"{name} has not been run"
            found.setdefault(cell_id, Difference(cell_id, text))
        for cell_id, declaration in extra:
            if cell_id not in self._cells:
                text = f"{declaration.span.source.name} is in force, but is not in this notebook"
                found.setdefault(declaration.span.source.name, Difference(None, text))
            elif cell_id not in later:
                text = f"{declaration} of {self._name(cell_id)} is still in force"
                found.setdefault(cell_id, Difference(cell_id, text))
        ints, setter = self._actual.settings.ints, shown.ints_cell
        is_set_below = self._actual.ints_cell in later and below.settings.ints == ints
        if ints != shown.settings.ints and (setter or not is_set_below):
            says = f"{self._name(setter)} says otherwise" if setter else "no cell says so"
            found[""] = Difference(setter, f"`ints={ints}` is in force, but {says}")
        places = {cell_id: place for place, cell_id in enumerate(self._cells)}
        return sorted(found.values(), key=lambda each: places.get(each.cell_id or "", len(places)))

    def _cells_to_run(self, found: Sequence[Difference], shown: Workspace) -> list[str]:
        """The cells that differ, and all from there to the command, since order decides hiding."""
        differing = {each.cell_id for each in found if each.cell_id}
        if differing:  # a cell that differs may have been standing in for one that never ran
            unrun = (each for each in self._cells if not self._has_run(each))
            differing.update(filter(shown.module.held_by, unrun))
        above = [cell.id for cell in self._above if cell.text or cell.id in differing]
        first = next((at for at, cell_id in enumerate(above) if cell_id in differing), len(above))
        below = [cell.id for cell in self._below if cell.id in differing]
        needed = [*below, *above[0 if below else first :]]  # a cell below may hide any above
        return [*needed, self._own] if needed or self._own in differing else []

    def _has_run(self, cell_id: str) -> bool:
        return cell_id == self._actual.ints_cell or bool(self._module.held_by(cell_id))

    def _name_as_run(self, cell_id: str) -> str | None:
        held = self._module.held_by(cell_id)
        return next((each.source.name for each in held if not each.source.path), None)

    def _name(self, cell_id: str) -> str:
        """What messages call a cell: "cell 3", with its first words if it has not run."""
        if name := self._name_as_run(cell_id):
            return name
        cell = self._cells[cell_id]
        start = f"`{excerpt_of(without_comments(cell.text))}`"
        return f"cell {cell.number} ({start})" if cell.number else f"the cell {start}"


def _changed_files(cells: Sequence[Cell]) -> list[str]:
    changed = (cell.source for cell in cells if has_changed(cell.source))
    return [f"{each.name} has changed since it was loaded" for each in changed]


def _in_force(module: GrowingModule) -> list[_Held]:
    cells = module.cells
    hiders = find_hiders(cells)
    return [
        (holder, each)
        for cell in cells
        for each in cell.declarations
        if each not in hiders
        for holder in sorted(cell.holders)
    ]


def _unmatched(shown: list[_Held], actual: list[_Held]) -> tuple[list[_Held], list[_Held]]:
    """The declarations that only `shown` has, and those that only `actual` has, in any cell."""
    shared = {each for _, each in shown} & {each for _, each in actual}
    rest = [[held for held in side if held[1] not in shared] for side in (shown, actual)]
    if not any(rest):
        return [], []
    said = [{_meaning(each) for _, each in side} for side in (shown, actual)]
    missing = [held for held in rest[0] if _meaning(held[1]) not in said[1]]
    return missing, [held for held in rest[1] if _meaning(held[1]) not in said[0]]


def _meaning(declaration: Declaration) -> Hashable:
    return declaration.kind, declaration.names, words(declaration.span.text)


def _declare_alike(*sides: Sequence[Cell]) -> bool:
    """A file's commands count too, since `%exec` runs them as they were loaded."""
    files = ([cell.content.parsed for cell in side if cell.source.path] for side in sides)
    asked = [[words(each.span.text) for file in side for each in file.commands] for side in files]
    one, other = ({d for cell in side for d in cell.content.parsed.declarations} for side in sides)
    is_alike = one == other or set(map(_meaning, one)) == set(map(_meaning, other))
    return is_alike and asked[0] == asked[1]
