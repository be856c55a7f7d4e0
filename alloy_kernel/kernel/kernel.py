"""The Alloy kernel: IPython's, with every cell handed to our `Notebook`."""

import _thread
import os
import re
from importlib.metadata import version
from typing import Any

from ipykernel.ipkernel import IPythonKernel
from ipykernel.zmqshell import ZMQInteractiveShell
from traitlets import Type

from alloy_kernel.magics import register
from alloy_kernel.notebook.editor.completion import completion_reply, is_complete
from alloy_kernel.notebook.editor.inspection import inspection_reply

_PYTHON_CELL = re.compile(r"\s*%%python[^\S\n]*(?=\n|\Z)")
_RUN = "get_ipython().kernel.alloy.run({!r})"


class AlloyShell(ZMQInteractiveShell):
    request_code: str | None = None
    is_silent = False

    def _showtraceback(self, etype: Any, evalue: Any, stb: list[str]) -> None:
        """A silent request publishes nothing. Its reply still holds the error."""
        if self.is_silent:
            self._last_traceback = stb
        else:
            super()._showtraceback(etype, evalue, stb)

    def transform_cell(self, raw_cell: str) -> str:
        """Wrap a request's Alloy in a Python call. Nested code, such as `%time`'s, stays Python."""
        if raw_cell is self.request_code:
            header = _PYTHON_CELL.match(raw_cell)
            if not header:
                return _RUN.format(raw_cell)
            return f"{_RUN.format(header[0])}\n{super().transform_cell(raw_cell[header.end() :])}"
        return str(super().transform_cell(raw_cell))


class AlloyKernel(IPythonKernel):
    implementation = "alloy-kernel"
    implementation_version = version("alloy-kernel")
    language_info = {  # noqa: RUF012 - ipykernel declares it so
        "name": "alloy",
        "version": "6",
        "mimetype": "text/x-alloy",
        "codemirror_mode": "alloy",
        "pygments_lexer": "alloy",
        "file_extension": ".als",
    }
    banner = "Alloy. Type declarations, commands or an expression; %help lists the magics."
    help_links = []  # noqa: RUF012 - ipykernel declares it so
    shell_class = Type(AlloyShell)
    shell: AlloyShell

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.alloy = register(self.shell, is_python=False)

    async def execute_request(self, stream: Any, ident: Any, parent: dict[str, Any]) -> None:
        self.shell.request_code = parent["content"]["code"]
        self.shell.is_silent = bool(parent["content"].get("silent"))
        await super().execute_request(stream, ident, parent)
        self.alloy.begin(parent)  # IPython skips a blank cell, but its old facts must go
        self.alloy.end()

    def _send_abort_reply(self, stream: Any, msg: dict[str, Any], idents: Any) -> None:
        """JupyterLab reports a deleted cell only once, so act on it even in an aborted request."""
        self.alloy.notebook.withdraw(msg["metadata"].get("deletedCells") or ())
        super()._send_abort_reply(stream, msg, idents)

    def _send_interrupt_children(self) -> None:
        """Our spec asks for Stop as a message, since on Windows VS Code's signal kills a kernel.

        ipykernel acts on that message only where there are process groups, so not on Windows.
        """
        if hasattr(os, "getpgid"):
            super()._send_interrupt_children()
        else:
            _thread.interrupt_main()

    async def do_complete(self, code: str, cursor_pos: int) -> dict[str, Any]:
        if _PYTHON_CELL.match(code):
            return dict(super().do_complete(code, cursor_pos))
        return completion_reply(self.alloy.notebook.workspace, code, cursor_pos)

    async def do_inspect(
        self, code: str, cursor_pos: int, detail_level: int = 0, omit_sections: Any = ()
    ) -> dict[str, Any]:
        if _PYTHON_CELL.match(code):
            return dict(super().do_inspect(code, cursor_pos, detail_level, omit_sections))
        return inspection_reply(self.alloy.notebook.workspace, code, cursor_pos)

    async def do_is_complete(self, code: str) -> dict[str, Any]:
        if is_complete(code):
            return {"status": "complete"}
        return {"status": "incomplete", "indent": ""}
