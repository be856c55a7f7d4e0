"""The IPython front door: `%%alloy`, `%%check`, `%%example` and `%alloy`. The kernel uses it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from IPython.core.magic import no_var_expand
from IPython.display import DisplayHandle, display

from alloy_kernel.diagnostics import Source
from alloy_kernel.model import start_solver
from alloy_kernel.notebook.editor.completion import completion_reply
from alloy_kernel.notebook.editor.inspection import inspection_reply
from alloy_kernel.notebook.magics.python_notebooks import alloy_at, from_python_notebook
from alloy_kernel.notebook.module.cells import NO_ID
from alloy_kernel.notebook.module.requests import Request
from alloy_kernel.notebook.notebook import Notebook
from alloy_kernel.notebook.outputs import (
    INTERRUPTED,
    Failure,
    Metamodel,
    Note,
    Python,
    States,
    Verdict,
)
from alloy_kernel.notebook.standing import Standing
from alloy_kernel.notebook.workspace import Workspace
from alloy_kernel.search.options import Progress
from alloy_kernel.widgets.show import Bundle, mime_bundle, warm_up, warm_up_live_graph

_QUIET_SECONDS = 1.0
_MOST_PASSES = 200  # how many passing verdicts are watched for going out of date
_sessions: dict[InteractiveShell, ShellSession] = {}


class CellError(Exception):
    """IPython shows this as its text alone, with no traceback."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


class ProgressLine:
    """One line under a slow command, rewritten as the command goes on and emptied at its end."""

    def __init__(self) -> None:
        self.is_wanted = False  # off between cells, where a widget's Next also reports progress
        self._handle: DisplayHandle | None = None

    def show(self, progress: Progress) -> None:
        if not self.is_wanted or progress.seconds < _QUIET_SECONDS:
            return
        words = "none found up to length" if progress.phase == "proving" else "traces of length"
        length = f", {words} {progress.length}" if progress.length else ""
        best = "" if progress.best is None else f". Best so far: {progress.best}"
        text = f"{progress.phase.capitalize()}{length}: {progress.seconds:.1f} s{best}"
        line = {"text/plain": text}
        if self._handle is None:
            self._handle = display(line, raw=True, display_id=True)
        else:
            self._handle.update(line, raw=True)

    def clear(self) -> None:
        if self._handle is not None:
            self._handle.update({"text/plain": ""}, raw=True)
            self._handle = None


@dataclass
class _Pass:
    """A green verdict, and the output that shows it."""

    cell_id: str
    standing: Standing
    bundle: Bundle
    handle: DisplayHandle
    is_marked: bool = False


class ShellSession:
    """One shell's `Notebook`."""

    def __init__(self, shell: InteractiveShell, is_python: bool = True) -> None:
        self._shell = shell
        self._passes: list[_Pass] = []
        self._progress = ProgressLine()
        self._request_id: str | None = None
        self.notebook = Notebook(Path(), self._progress.show, is_python)

    def begin(self, message: Mapping[str, Any] | None = None) -> None:
        """Runs before every cell, since one rewritten as Python must lose its old Alloy too."""
        message = message or self._message()
        if _is_from_widget(message):
            return
        header = message.get("header", {})
        request_id = header.get("msg_id")
        if request_id is None or request_id != self._request_id:  # a magic may run a cell inside
            self._request_id = request_id
            request = Request.from_metadata(message.get("metadata", {}))
            self.notebook.begin(request)
            self._passes = [each for each in self._passes if each.cell_id != request.cell_id]

    def end(self) -> None:
        """Runs after every cell, and sets or clears the "out of date" mark on earlier passes."""
        if _is_from_widget(self._message()):
            return
        for each in self._passes:
            if each.is_marked != self.notebook.is_out_of_date(each.standing):
                from alloy_kernel.widgets.still import outdated_bundle

                each.is_marked = not each.is_marked
                bundle = outdated_bundle(each.bundle) if each.is_marked else each.bundle
                each.handle.update(bundle, raw=True)

    def run(self, text: str) -> None:
        failures = []
        request = self._message().get("content", {})
        # Clients that only run a notebook, such as nbconvert, take no input and want no widget.
        is_live, is_silent = bool(request.get("allow_stdin")), bool(request.get("silent"))
        self._progress.is_wanted = not is_silent
        try:
            source = Source(f"cell {self._shell.displayhook.prompt_count}", text)
            for output in self.notebook.run(source):
                self._progress.clear()
                if isinstance(output, Failure):
                    failures.append(output)
                elif isinstance(output, Python):
                    self._shell.push(dict(output.variables))
                    self._shell.ex(output.code)
                elif not is_silent:
                    self._show(output, is_live)
        except KeyboardInterrupt:
            failures.append(INTERRUPTED)
        finally:
            self._progress.is_wanted = False
            self._progress.clear()
        if self._has_extension():
            warm_up_live_graph()
        if failures:
            named = type(failures[-1].name, (CellError,), {})
            raise named("\n\n".join(each.text for each in failures))

    def _show(self, output: Note | Verdict | Metamodel | States, is_live: bool) -> None:
        bundle = mime_bundle(output, is_live, self._has_extension())
        cell_id = self.notebook.workspace.cell_id
        standing = output.standing if isinstance(output, Note) else None
        if isinstance(output, Verdict | States) and output.result.is_pass:
            standing = output.standing
        if standing and cell_id != NO_ID:
            handle = display(bundle, raw=True, display_id=True)
            del self._passes[:-_MOST_PASSES]
            self._passes.append(_Pass(cell_id, standing, bundle, handle))
        else:
            display(bundle, raw=True)

    def _has_extension(self) -> bool:
        """Whether the request comes from a notebook that has our Lab extension."""
        return "alloyCells" in self._message().get("metadata", {})

    def _message(self) -> Mapping[str, Any]:
        kernel = getattr(self._shell, "kernel", None)  # a terminal has none
        return kernel.get_parent() if kernel else {}


def _is_from_widget(message: Mapping[str, Any]) -> bool:
    """A widget's message also fires IPython's execute events, even in the middle of a cell."""
    return bool(message.get("header", {}).get("msg_type", "").startswith("comm_"))


def _assist_in_alloy_cells(kernel: Any, workspace: Workspace) -> None:
    """Wrap the kernel's Tab and Shift-Tab, since IPython's hooks see only the current word."""

    def answering(python: Callable[..., Any], alloy: Callable[..., Any]) -> Callable[..., Any]:
        def answer(code: str, cursor_pos: int, *more: Any, **options: Any) -> Any:
            if found := alloy_at(code, cursor_pos):
                return alloy(workspace, found[0], cursor_pos, found[1])
            return python(code, cursor_pos, *more, **options)

        return answer

    kernel.do_complete = answering(kernel.do_complete, completion_reply)
    kernel.do_inspect = answering(kernel.do_inspect, inspection_reply)


def _allow_empty_body(lines: list[str]) -> list[str]:
    """IPython refuses a cell magic with no body, such as an exercise that is not tried yet."""
    is_bare = len(lines) == 1 and lines[0].split()[:1] in (["%%alloy"], ["%%check"], ["%%example"])
    return [*lines, "\n"] if is_bare else lines


def register(shell: InteractiveShell, is_python: bool = True) -> ShellSession:
    """Add the magics to a shell. A second call, as by `%reload_ext`, keeps the first session."""
    if shell in _sessions:
        return _sessions[shell]
    start_solver()
    session = _sessions[shell] = ShellSession(shell, is_python)
    if is_python and hasattr(shell, "kernel"):
        _assist_in_alloy_cells(shell.kernel, session.notebook.workspace)

    def alloy(line: str, cell: str | None = None) -> None:
        """Any cell of the Alloy kernel, or any of its magics: `%alloy help` lists them."""
        session.run(from_python_notebook("alloy", line, cell))

    def check(line: str, cell: str) -> None:
        """Look for a counterexample to the formula below: `%%check [name] [for …] [expect N]`."""
        session.run(from_python_notebook("check", line, cell))

    def example(line: str, cell: str) -> None:
        """Whether the model allows the tuples below: `%%example [name] [for …] [expect N]`."""
        session.run(from_python_notebook("example", line, cell))

    shell.register_magic_function(example, "cell")
    shell.register_magic_function(no_var_expand(alloy), "line_cell")
    shell.register_magic_function(check, "cell")
    shell.input_transformers_cleanup.append(_allow_empty_body)
    shell.events.register("pre_execute", session.begin)
    shell.events.register("post_execute", session.end)
    session.begin()
    warm_up()
    return session
