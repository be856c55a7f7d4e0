"""Going through a notebook file from top to bottom, as `exec` and `convert` do."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path

from alloy_kernel.diagnostics import AlloyError, Source
from alloy_kernel.notebook.module import reports
from alloy_kernel.notebook.module.requests import Request
from alloy_kernel.notebook.notebook import Notebook
from alloy_kernel.notebook.outputs import Failure
from alloy_kernel.notebook.workspace import Step


class Replay:
    """Runs no Python, writes no file, reads no instance and solves no command."""

    def __init__(self, folder: Path) -> None:
        self._notebook = Notebook(folder)
        self.workspace = self._notebook.workspace
        self.workspace.is_replay = True
        self._cell_ids = count()

    def steps(self, source: Source) -> Iterator[Step]:
        self._notebook.begin(Request(str(next(self._cell_ids))))
        try:
            yield from self._notebook.steps(source)
        except AlloyError as error:
            yield Failure.of(error)

    def last_word(self) -> Failure | None:
        """The failure to report if a cell still waits or is broken at the end of the notebook."""
        troubles = self.workspace.module.assemble().troubles
        return reports.refusal(troubles, "There is no module") if troubles else None
