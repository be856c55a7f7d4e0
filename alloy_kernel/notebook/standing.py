"""How a verdict stands to the cells that the user sees: when it is given, and afterwards."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from alloy_kernel.diagnostics import Source

DIFFERS = "Not the module on screen"
OUT_OF_DATE = "Out of date"


@dataclass(frozen=True)
class Standing:
    differences: str = ""  # between the module and the screen; with any, it is shown as no pass
    remarks: tuple[str, ...] = ()
    # For the Lab extension: the cells that one click runs, and digests of those that it rests on.
    for_page: Mapping[str, object] | None = None
    # What each cell declared that it rests on, by the cell's id; and the files that were read.
    declared: Mapping[str, frozenset[str]] = field(default_factory=dict)
    files: tuple[Source, ...] = ()

    def around(self, text: str) -> str:
        """A result's text, with the differences as its first line."""
        heading, gap, rest = text.partition("\n\n")
        first = [f"{DIFFERS}: {self.differences}"] if self.differences else []
        return "\n".join([*first, heading, *self.remarks]) + gap + rest
