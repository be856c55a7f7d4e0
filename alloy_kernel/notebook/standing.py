"""A verdict's standing: whether its module matches the screen, and what it depends on."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from alloy_kernel.diagnostics import Source

DIFFERS = "Not the module on screen"
OUT_OF_DATE = "Out of date"


@dataclass(frozen=True)
class Standing:
    differences: str = ""  # between the module and the screen; if any, no pass is shown
    remarks: tuple[str, ...] = ()
    # For the Lab extension: the cells that its button reruns, and hashes of the cells relied on.
    for_page: Mapping[str, object] | None = None
    # To notice that the verdict is out of date: declarations by cell id, and the files read.
    declared: Mapping[str, frozenset[str]] = field(default_factory=dict)
    files: tuple[Source, ...] = ()

    def around(self, text: str) -> str:
        """A result's text, with the differences as its first line."""
        heading, gap, rest = text.partition("\n\n")
        first = [f"{DIFFERS}: {self.differences}"] if self.differences else []
        return "\n".join([*first, heading, *self.remarks]) + gap + rest
