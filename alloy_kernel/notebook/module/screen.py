"""Compares the kernel's module with the one that the cells on the screen make.

The cells down to the command are rehearsed in an empty module, from the top, as `exec` reads them.
No history is needed: whatever has happened, the two modules either agree or do not.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from alloy_kernel.instances.trace import Ints
from alloy_kernel.notebook.lexical import without_comments, words
from alloy_kernel.notebook.module.cells import Cell, Declaration
from alloy_kernel.notebook.module.from_cells import has_changed
from alloy_kernel.notebook.module.growing import GrowingModule
from alloy_kernel.notebook.module.hiding import find_hiders
from alloy_kernel.notebook.module.requests import ScreenCell
from alloy_kernel.semantics.typecheck.wording import excerpt_of


class Rehearsed(NamedTuple):
    """What some cells make of an empty module."""

    module: GrowingModule
    ints: Ints
    ints_cell: str | None  # the id of the cell that set `ints`


class Difference(NamedTuple):
    cell_id: str | None  # of the cell to run, if that would help
    text: str


def differences(
    actual: Rehearsed, shown: Rehearsed, screen: Sequence[ScreenCell], below: Rehearsed, own: str
) -> list[Difference]:
    """`shown` is made of the cells down to the command's `own`, and `below` of the later ones.

    A later cell that has not run is no difference, and neither is one that stands as it ran.
    """
    places = {cell.id: place for place, cell in enumerate(screen)}
    later = {cell.id for cell in screen[places[own] + 1 :]}
    names = _Names(actual.module, screen)
    found: dict[str, Difference] = {}
    for cell in screen:
        held = actual.module.held_by(cell.id)
        written = (below if cell.id in later else shown).module.held_by(cell.id)
        if held and not _declare_alike(held, written) and (written or cell.id in later):
            files = [each.source.name for each in held if has_changed(each.source)]
            text = f"{files[0]} has changed since it was loaded" if files else ""
            found[cell.id] = Difference(
                cell.id, text or f"{names[cell.id]} has changed since it ran"
            )
    missing, extra = _unmatched(_in_force(shown.module), _in_force(actual.module))
    for cell_id, declaration in missing:
        what = "has not been run" if not actual.module.held_by(cell_id) else None
        text = (
            f"{names[cell_id]} {what}" if what else f"{declaration} of {names[cell_id]} is left out"
        )
        found.setdefault(cell_id, Difference(cell_id, text))
    for cell_id, declaration in extra:
        if cell_id not in places:
            text = f"{declaration.span.source.name} is in force, but is not in this notebook"
            found.setdefault(declaration.span.source.name, Difference(None, text))
        elif cell_id not in later:
            text = f"{declaration} of {names[cell_id]} is still in force"
            found.setdefault(cell_id, Difference(cell_id, text))
    is_set_below = actual.ints_cell in later and below.ints == actual.ints and not shown.ints_cell
    if actual.ints != shown.ints and not is_set_below:
        setter = (
            f"{names[shown.ints_cell]} says otherwise" if shown.ints_cell else "no cell says so"
        )
        found[""] = Difference(shown.ints_cell, f"`ints={actual.ints}` is in force, but {setter}")
    return sorted(found.values(), key=lambda each: places.get(each.cell_id or "", len(places)))


def cells_to_run(
    found: Sequence[Difference], screen: Sequence[ScreenCell], own: str, unrun: set[str]
) -> list[str]:
    """Those that differ; and since order decides what hides what, all from there to the command."""
    differing = {each.cell_id for each in found if each.cell_id}
    differing |= unrun if differing else set()  # another cell may have stood in for one of those
    ids = [cell.id for cell in screen if cell.text or cell.id in differing or cell.id == own]
    above, below = ids[: ids.index(own)], ids[ids.index(own) + 1 :]
    first = next((at for at, cell_id in enumerate(above) if cell_id in differing), len(above))
    needed = [*(cell_id for cell_id in below if cell_id in differing), *above[first:]]
    return [*needed, own] if needed or own in differing else []


def in_force_below(
    module: GrowingModule, screen: Sequence[ScreenCell], own: str
) -> list[ScreenCell]:
    holders = {cell_id for cell_id, _ in _in_force(module)}
    ids = [cell.id for cell in screen]
    return [cell for cell in screen[ids.index(own) + 1 :] if cell.id in holders]


_Held = tuple[str, Declaration]  # with the id of a cell that holds it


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
    """Those of each side that the other side does not say, in whichever cell."""
    shared = {each for _, each in shown} & {each for _, each in actual}
    rest = [[held for held in side if held[1] not in shared] for side in (shown, actual)]
    if not any(rest):
        return [], []
    said = [{_meaning(each) for _, each in side} for side in (shown, actual)]
    missing = [held for held in rest[0] if _meaning(held[1]) not in said[1]]
    return missing, [held for held in rest[1] if _meaning(held[1]) not in said[0]]


def _meaning(declaration: Declaration) -> Hashable:
    return declaration.kind, declaration.names, words(declaration.span.text)


def _declared(cells: Iterable[Cell]) -> Iterator[Declaration]:
    return (each for cell in cells for each in cell.content.parsed.declarations)


def _declare_alike(one: Sequence[Cell], other: Sequence[Cell]) -> bool:
    if set(_declared(one)) == set(_declared(other)):
        return True
    return set(map(_meaning, _declared(one))) == set(map(_meaning, _declared(other)))


class _Names(dict[str, str]):
    """What to call a cell: by its prompt's number, and by how it starts if it has not run."""

    def __init__(self, module: GrowingModule, screen: Sequence[ScreenCell]) -> None:
        self._module, self._cells = module, {cell.id: cell for cell in screen}

    def __missing__(self, cell_id: str) -> str:
        for held in self._module.held_by(cell_id):
            if held.source.path is None:
                return held.source.name
        cell = self._cells[cell_id]
        start = f"`{excerpt_of(without_comments(cell.text))}`"
        return f"cell {cell.number} ({start})" if cell.number else f"the cell {start}"
