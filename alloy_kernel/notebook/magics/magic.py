"""What a magic is, and the helpers that magics share."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from alloy_kernel.diagnostics import AlloyError
from alloy_kernel.model import Model
from alloy_kernel.notebook.cell_parts import MagicCall
from alloy_kernel.notebook.workspace import Step, Workspace


@dataclass(frozen=True)
class Magic:
    name: str  # with its percent signs
    arguments: str  # as `%help` shows them; they are optional if this starts with a bracket
    summary: str
    run: Callable[[Workspace, MagicCall], Iterable[Step]]  # may raise `AlloyError`
    is_replayed: bool = False  # whether `exec` and `convert` run it too

    @property
    def usage(self) -> str:
        return f"{self.name} {self.arguments}".strip()


class NoModule(Exception):
    """A cell waits or is broken. The arguments are those of `reports.refusal`."""


def require_model(workspace: Workspace, refused: str = "No command can run") -> Model:
    assembly = workspace.module.assemble()
    if assembly.model is None:
        raise NoModule(assembly.troubles, refused)
    return assembly.model


def misuse(call: MagicCall, message: str, fix: str | None = None) -> AlloyError:
    span = call.arguments if call.arguments.text else call.name
    return AlloyError.at("magic", span, message, fix)


def did_you_mean(word: str, known: Iterable[str], cutoff: float = 0.6) -> str:
    from difflib import get_close_matches

    nearest = get_close_matches(word, known, 1, cutoff)
    return f"Did you mean `{nearest[0]}`?" if nearest else ""
