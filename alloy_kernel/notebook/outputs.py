"""What a cell gives back: plain values, which each front door shows in its own way."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from alloy_kernel.display.theme import Theme
    from alloy_kernel.notebook.stepper import Stepper
    from alloy_kernel.semantics.typed import Module


@dataclass(frozen=True)
class Note:
    """Plain text, to be shown in a fixed-width font. "warning" stands out, but is no error."""

    text: str
    tone: Literal["plain", "good", "warning"] = "plain"


@dataclass(frozen=True)
class Failure:
    """Makes the cell an error. The front door reports it after the cell's other outputs."""

    text: str
    name: str = "AlloyError"


@dataclass(frozen=True)
class Verdict:
    """A command's result, to be stepped through."""

    stepper: Stepper


@dataclass(frozen=True)
class Metamodel:
    """The signatures and fields of a module, to be drawn as a class diagram."""

    module: Module
    theme: Theme | None


@dataclass(frozen=True)
class Python:
    """The body of a `%%python` cell. The notebook itself never runs any."""

    code: str


Output = Note | Failure | Verdict | Metamodel | Python
