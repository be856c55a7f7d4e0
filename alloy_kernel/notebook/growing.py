"""The growing module: the cells on record. Each change is one assignment, so none is half made."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import count
from pathlib import Path

from alloy_kernel.notebook.assembly import Assembly
from alloy_kernel.notebook.cells import NO_ID, Cell, Content, Declaration


class GrowingModule:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.cells: list[Cell] = []  # in the order in which they first ran
        self._turns = count()
        self._places: dict[str, int] = {}
        self._assembly: Assembly | None = None

    def assemble(self) -> Assembly:
        if self._assembly is None or not self._assembly.follows_from(self.cells):
            self._assembly = Assembly(self.cells, self.folder)
        return self._assembly

    def add(self, content: Content, cell_id: str) -> None:
        self.cells = self._cells_with(content, cell_id)

    def add_unless_broken(self, content: Content) -> Assembly:
        """Add a text that has no cell to be mended in. Gives the module as it would be with it."""
        cells = self._cells_with(content, NO_ID)
        trial = Assembly(cells, self.folder)
        trouble = trial.trouble_of(content.source)
        if trouble is None or trouble.waits:
            self.cells, self._assembly = cells, trial
        return trial

    def copy(self) -> GrowingModule:
        other = GrowingModule(self.folder)
        other.cells, other._turns, other._assembly = self.cells, self._turns, self._assembly
        return other

    def withdraw(self, cell_ids: Collection[str]) -> None:
        gone = set(cell_ids) - {NO_ID}
        self.cells = [
            replace(cell, holders=cell.holders - gone) if cell.holders & gone else cell
            for cell in self.cells
            if cell.holders - gone
        ]

    def drop(self, cells: Collection[Cell]) -> None:
        self.cells = [cell for cell in self.cells if cell not in cells]

    def forget(self, declarations: Iterable[Declaration]) -> None:
        gone = frozenset(declarations)
        self.cells = [
            replace(cell, forgotten=cell.forgotten | own)
            if (own := gone.intersection(cell.declarations))
            else cell
            for cell in self.cells
        ]

    def _cells_with(self, content: Content, cell_id: str) -> list[Cell]:
        """A file takes the place of its earlier load, and stays while any cell loads it."""
        path = content.source.path
        earlier = [
            cell
            for cell in self.cells
            if cell.content is content or (path is not None and cell.source.path == path)
        ]
        holders = frozenset({cell_id}).union(*(cell.holders for cell in earlier))
        turn = next(self._turns)
        place = turn if cell_id == NO_ID else self._places.setdefault(cell_id, turn)
        others = (cell for cell in self.cells if cell not in earlier)
        return sorted([*others, Cell(content, holders, turn, place)], key=lambda cell: cell.place)
