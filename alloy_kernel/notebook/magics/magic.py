"""What a magic is."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from alloy_kernel.diagnostics import AlloyError

if TYPE_CHECKING:
    from alloy_kernel.notebook.cell_parts import Call
    from alloy_kernel.notebook.notebook import Notebook, Step


@dataclass(frozen=True)
class Magic:
    name: str  # with its percent signs
    arguments: str  # as help shows them: what may be left out is in brackets
    summary: str
    run: Callable[[Notebook, Call], Iterable[Step]]  # may raise `AlloyError`
    is_replayed: bool = False  # by `exec` and `convert`: it shapes the module or gives a verdict

    @property
    def usage(self) -> str:
        return f"{self.name} {self.arguments}".strip()


def misuse(call: Call, message: str, fix: str | None = None) -> AlloyError:
    return AlloyError.at(
        "magic", call.arguments if call.arguments.text else call.name, message, fix
    )
