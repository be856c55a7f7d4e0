"""What a front end says about its cells, and which cells are therefore gone."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from alloy_kernel.notebook.module.cells import NO_ID


class ScreenCell(NamedTuple):
    """A code cell that is not blank. Its text is sent only if it may shape the module."""

    id: str
    text: str = ""
    number: int | None = None  # the execution count in its prompt
    digest: str = ""


@dataclass(frozen=True)
class Request:
    cell_id: str = NO_ID
    deleted: frozenset[str] = frozenset()
    existing: frozenset[str] | None = None  # its document's code cells that are not blank
    document: str = ""
    screen: tuple[ScreenCell, ...] | None = None  # those cells in order, if they can be compared
    basis: Mapping[str, object] | None = None  # the page's hash of them, echoed in a verdict

    @classmethod
    def from_metadata(cls, metadata: Mapping[str, Any]) -> Request:
        """JupyterLab sends the first two keys, and our extension for it the others."""
        cell_id = metadata.get("cellId") or NO_ID
        existing, texts = metadata.get("alloyCells"), metadata.get("alloyTexts")
        screen = None
        if texts is not None and existing and cell_id in existing:
            screen = tuple(ScreenCell(each, **texts.get(each, {})) for each in existing)
        return cls(
            cell_id,
            frozenset(metadata.get("deletedCells") or ()),
            None if existing is None else frozenset(existing),
            metadata.get("alloyNotebook") or "",
            screen,
            metadata.get("alloyBasis"),
        )


class Documents:
    """Which document each cell is in, so that one's requests never withdraw another's cells."""

    def __init__(self) -> None:
        self._cells: dict[str, frozenset[str]] = {}

    def gone_by(self, request: Request) -> frozenset[str]:
        if request.existing is None:
            return request.deleted
        present = request.existing | {request.cell_id}
        # A document that was renamed is known by its cells.
        names = [
            name
            for name, cells in self._cells.items()
            if name == request.document or cells & present
        ]
        known = frozenset[str]().union(*(self._cells.pop(name) for name in names))
        self._cells[request.document] = (known | present) - {NO_ID}
        return (request.deleted | known) - present  # a deletion may have been undone since
