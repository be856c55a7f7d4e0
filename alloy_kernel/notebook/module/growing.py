"""The record of the cells that have run. Each change is one assignment, so Stop cannot split it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from copy import copy
from dataclasses import replace
from itertools import count
from pathlib import Path

from alloy_kernel.notebook.module.cells import NO_ID, Cell, Content, Declaration
from alloy_kernel.notebook.module.from_cells import AssembledModule

Key = Path | Content


class GrowingModule:
    def __init__(self, folder: Path, twin: GrowingModule | None = None) -> None:
        """`twin` is a parse cache: a text that it holds under the same cell id is not reparsed."""
        self._twin = twin
        self._folder = folder
        self._cells: dict[Key, Cell] = {}
        self._keys: defaultdict[str, list[Key]] = defaultdict(list)  # by cell id; may be stale
        self._turns = count()
        self._places: dict[str, int] = {}
        self._assembly: AssembledModule | None = None

    @property
    def cells(self) -> list[Cell]:
        """In the order in which they first ran."""
        return sorted(self._cells.values(), key=lambda cell: (cell.place, cell.turn))

    @property
    def loaded(self) -> list[Cell]:
        return [cell for cell in self.cells if cell.source.path]

    def held_by(self, cell_id: str) -> list[Cell]:
        """What a notebook cell has put on record: its own text, and the files that it loads."""
        found = (self._cells.get(key) for key in dict.fromkeys(self._keys.get(cell_id, ())))
        return [cell for cell in found if cell and cell_id in cell.holders]

    def assemble(self) -> AssembledModule:
        cells = self.cells
        if self._assembly is None or not self._assembly.follows_from(cells):
            self._assembly = AssembledModule(cells, self._folder)
        return self._assembly

    def add(self, content: Content, cell_id: str) -> None:
        """Record a text. A file replaces its earlier load, and stays while any cell loads it."""
        for known in self._twin.held_by(cell_id) if self._twin else ():
            if (known.source.path, known.source.text) == (content.source.path, content.source.text):
                content.parsed = known.content.parsed
        key, turn = _key(content), next(self._turns)
        place = turn
        if cell_id != NO_ID:
            place = self._places.setdefault(cell_id, turn)
            self._keys[cell_id].append(key)
        earlier = self._cells[key].holders if key in self._cells else frozenset()
        self._cells[key] = Cell(content, earlier | {cell_id}, turn, place)

    def trying(self, content: Content) -> GrowingModule:
        """A copy of the module with one more text, which belongs to no cell."""
        trial = copy(self)
        trial._cells = dict(self._cells)
        trial.add(content, NO_ID)
        return trial

    def withdraw(self, cell_ids: Iterable[str]) -> None:
        for cell_id in cell_ids:
            for cell in self.held_by(cell_id):
                if others := cell.holders - {cell_id}:
                    self._cells[_key(cell.content)] = replace(cell, holders=others)
                else:
                    self.drop([cell])
            self._keys.pop(cell_id, None)

    def drop(self, cells: Iterable[Cell]) -> None:
        for cell in cells:
            self._cells.pop(_key(cell.content), None)

    def forget(self, declarations: Iterable[Declaration]) -> None:
        gone = frozenset(declarations)
        for key, cell in self._cells.items():
            if own := gone.intersection(cell.declarations):
                self._cells[key] = replace(cell, forgotten=cell.forgotten | own)


def _key(content: Content) -> Key:
    return content.source.path or content
