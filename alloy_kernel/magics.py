"""The IPython front door: `%%alloy`, `%%check` and `%alloy`. The Alloy kernel uses it too."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from IPython.core.magic import no_var_expand
from IPython.display import DisplayHandle, display

from alloy_kernel.diagnostics import Source
from alloy_kernel.model import start_solver
from alloy_kernel.notebook.magics import from_python_notebook
from alloy_kernel.notebook.notebook import Notebook
from alloy_kernel.notebook.outputs import INTERRUPTED, Failure, Python
from alloy_kernel.notebook.requests import Request
from alloy_kernel.widgets.show import mime_bundle, warm_up, warm_up_live_graph

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

    from alloy_kernel.search.options import Progress

_QUIET_SECONDS = 1.0


class CellError(Exception):
    """IPython shows this as its text alone, with no traceback."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


class ProgressLine:
    """One line under a slow command, rewritten as the command goes on and emptied at its end."""

    def __init__(self) -> None:
        self.is_wanted = False  # a widget's Next searches too, when there is no cell to write in
        self._handle: DisplayHandle | None = None

    def show(self, progress: Progress) -> None:
        if not self.is_wanted or progress.seconds < _QUIET_SECONDS:
            return
        length = f", traces of length {progress.length}" if progress.length else ""
        line = {"text/plain": f"{progress.phase.capitalize()}{length}: {progress.seconds:.1f} s"}
        if self._handle is None:
            self._handle = display(line, raw=True, display_id=True)
        else:
            self._handle.update(line, raw=True)

    def clear(self) -> None:
        if self._handle is not None:
            self._handle.update({"text/plain": ""}, raw=True)
            self._handle = None


class Session:
    """One shell's `Notebook`."""

    def __init__(self, shell: InteractiveShell) -> None:
        self._shell = shell
        self._progress = ProgressLine()
        self._request_id: str | None = None
        self.notebook = Notebook(Path(), self._progress.show)

    def begin(self, message: Mapping[str, Any] | None = None) -> None:
        """Runs before every cell: one that has become Python has lost its facts too."""
        message = message or self._message()
        header = message.get("header", {})
        if header.get("msg_type", "").startswith("comm_"):
            return  # a widget's message fires `pre_execute` too, even in the middle of a cell
        request_id = header.get("msg_id")
        if request_id is None or request_id != self._request_id:  # a magic may run a cell inside
            self._request_id = request_id
            self.notebook.begin(Request.from_metadata(message.get("metadata", {})))

    def run(self, text: str) -> None:
        failures = []
        # Clients that only run a notebook, such as nbconvert, take no input and want no widget.
        is_live = bool(self._message().get("content", {}).get("allow_stdin"))
        self._progress.is_wanted = True
        try:
            source = Source(f"cell {self._shell.displayhook.prompt_count}", text)
            for output in self.notebook.run(source):
                self._progress.clear()
                if isinstance(output, Failure):
                    failures.append(output)
                elif isinstance(output, Python):
                    self._shell.push(dict(output.variables))
                    self._shell.ex(output.code)
                else:
                    display(mime_bundle(output, live=is_live), raw=True)
        except KeyboardInterrupt:
            failures.append(INTERRUPTED)
        finally:
            self._progress.is_wanted = False
            self._progress.clear()
        if "alloyCells" in self._message().get("metadata", {}):  # from our Lab extension
            warm_up_live_graph()
        if failures:
            named = type(failures[-1].name, (CellError,), {})
            raise named("\n\n".join(each.text for each in failures))

    def _message(self) -> Mapping[str, Any]:
        kernel = getattr(self._shell, "kernel", None)  # a terminal has none
        return kernel.get_parent() if kernel else {}


def _allow_empty_body(lines: list[str]) -> list[str]:
    """IPython refuses a cell magic with no body, such as an exercise that is not tried yet."""
    is_bare = len(lines) == 1 and lines[0].split()[:1] in (["%%alloy"], ["%%check"])
    return [*lines, "\n"] if is_bare else lines


def register(shell: InteractiveShell) -> Session:
    start_solver()
    session = Session(shell)

    def alloy(line: str, cell: str | None = None) -> None:
        """Any cell of the Alloy kernel, or any of its magics: `%alloy help` lists them."""
        session.run(from_python_notebook("alloy", line, cell))

    def check(line: str, cell: str) -> None:
        """Look for a counterexample to the formula below: `%%check [name] [for …] [expect N]`."""
        session.run(from_python_notebook("check", line, cell))

    shell.register_magic_function(no_var_expand(alloy), "line_cell")
    shell.register_magic_function(check, "cell")
    shell.input_transformers_cleanup.append(_allow_empty_body)
    shell.events.register("pre_execute", session.begin)
    session.begin()
    warm_up()
    return session
