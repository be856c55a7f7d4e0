"""What a front end says about its cells, and which cells are therefore gone."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from alloy_kernel.notebook.cells import NO_ID


@dataclass(frozen=True)
class Request:
    cell_id: str = NO_ID
    deleted: frozenset[str] = frozenset()
    existing: frozenset[str] | None = None  # its document's code cells that are not blank
    document: str = ""
    edited: frozenset[str] = frozenset()  # since they last ran

    @classmethod
    def from_metadata(cls, metadata: Mapping[str, Any]) -> Request:
        """JupyterLab sends the first two keys, and our extension for it the others."""
        existing = metadata.get("alloyCells")
        return cls(
            metadata.get("cellId") or NO_ID,
            frozenset(metadata.get("deletedCells") or ()),
            None if existing is None else frozenset(existing),
            metadata.get("alloyNotebook") or "",
            frozenset(metadata.get("alloyEdited") or ()),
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
