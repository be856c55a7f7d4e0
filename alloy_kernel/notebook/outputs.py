"""What a cell gives back: plain values, which each front door shows in its own way."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from alloy_kernel.notebook.standing import Standing

if TYPE_CHECKING:
    from alloy_kernel.diagnostics import AlloyError, Diagnostic, EngineBug
    from alloy_kernel.model import Result
    from alloy_kernel.notebook.stepper import Stepper
    from alloy_kernel.pictures.theme.theme import Theme
    from alloy_kernel.semantics.typed import Module


@dataclass(frozen=True)
class Note:
    """Plain text, to be shown in a fixed-width font. "warning" stands out, but is no error."""

    text: str
    tone: Literal["plain", "good", "warning"] = "plain"
    diagnostics: tuple[Diagnostic, ...] = ()
    standing: Standing | None = None  # if it tells of a pass, which a later edit may outdate


@dataclass(frozen=True)
class Failure:
    """Makes the cell an error. The front door reports it after the cell's other outputs."""

    text: str
    name: str = "AlloyError"
    diagnostics: tuple[Diagnostic, ...] = ()

    @classmethod
    def of(cls, error: AlloyError) -> Failure:
        return cls(str(error), diagnostics=error.diagnostics)


@dataclass(frozen=True)
class Verdict:
    """A command's result, to be stepped through."""

    stepper: Stepper

    @property
    def standing(self) -> Standing:
        return self.stepper.standing

    @property
    def result(self) -> Result:
        return self.stepper.result


@dataclass(frozen=True)
class Metamodel:
    """The signatures and fields of a module, to be drawn as a class diagram."""

    module: Module
    theme: Theme | None


@dataclass(frozen=True)
class States:
    """What a search of every reachable state found, or a test of induction."""

    result: Result
    standing: Standing = field(default_factory=Standing)
    theme: Theme | None = None


@dataclass(frozen=True)
class Python:
    """The body of a `%%python` cell, and what it has at hand. The notebook itself runs none."""

    code: str
    variables: Mapping[str, object]


Output = Note | Failure | Verdict | Metamodel | States | Python

INTERRUPTED = Failure("Interrupted. The module is whole.", "KeyboardInterrupt")


def bug_report(bug: EngineBug) -> Failure:
    """What stands in place of an answer that the engine's own check refused."""
    text = (
        "This is a bug in alloy-kernel, not in your model: what the solver found did not pass "
        f"our own check, so there is no verdict. Please report it, with the model.\n{bug}"
    )
    return Failure(text, "EngineBug")
