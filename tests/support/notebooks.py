"""Two ways to run cells that answer alike: in this process, and in a real kernel."""

import json
from dataclasses import dataclass, field
from itertools import count

from jupyter_client.manager import start_new_kernel

from alloy_kernel.diagnostics import Source
from alloy_kernel.notebook.module.requests import Request
from alloy_kernel.notebook.notebook import Notebook
from alloy_kernel.notebook.outputs import Failure, Note, States, Verdict

PATIENCE = 120  # seconds; it only keeps a hung kernel from hanging the tests
VERDICTS = {
    "Instance found": "sat",
    "Counterexample found": "sat",
    "No instance found": "unsat",
    "No counterexample found": "unsat",
    "Not a pass": "vacuous",
    "Undecided": "undecided",
}


@dataclass
class Reply:
    number: int = 0  # the cell's, as messages give it
    outputs: list = field(default_factory=list)  # each one's plain text
    error: str | None = None
    messages: list = field(default_factory=list)  # all that a real kernel published
    shown: list = field(default_factory=list)  # the verdicts, where no kernel stands between

    @property
    def text(self):
        return "\n".join([*self.outputs, self.error or ""]).strip()

    @property
    def outcomes(self):
        return [
            outcome
            for text in self.outputs
            for start, outcome in VERDICTS.items()
            if text.startswith(start)
        ]


def metadata_of(cell, deleted, existing, document):
    metadata = {"cellId": cell, "deletedCells": list(deleted)} if cell else {}
    if existing is not None:
        metadata |= {"alloyCells": list(existing), "alloyNotebook": document}
    if isinstance(existing, dict):
        metadata["alloyTexts"] = {each: {"text": text} for each, text in existing.items()}
    return metadata


class Cells:
    """A `Notebook` with no kernel around it."""

    def __init__(self, folder):
        self.notebook = Notebook(folder)
        self._numbers = count(1)

    def run(self, text, cell=None, deleted=(), existing=None):
        """`existing` is the ids of the cells on the screen, or a dict that has their texts too."""
        self.notebook.begin(Request.from_metadata(metadata_of(cell, deleted, existing, "one")))
        reply = Reply(next(self._numbers))
        outputs = list(self.notebook.run(Source(f"cell {reply.number}", text)))
        for output in outputs:
            if isinstance(output, Note | Verdict):
                reply.outputs.append(
                    output.text if isinstance(output, Note) else output.stepper.text()
                )
            elif isinstance(output, States):
                reply.outputs.append(output.standing.around(str(output.result)))
        reply.shown = [each for each in outputs if isinstance(each, Verdict | States)]
        reply.error = (
            "\n\n".join(each.text for each in outputs if isinstance(each, Failure)) or None
        )
        return reply


class Kernel:
    """A real kernel, driven through jupyter_client."""

    def __init__(self, folder, name="alloy"):
        self.folder = folder
        self.manager, self.client = start_new_kernel(PATIENCE, name, cwd=str(folder))

    def run(self, text, cell=None, deleted=(), existing=None, document="one"):
        return self.finish(self.send(text, cell, deleted, existing, document))

    def send(self, text, cell=None, deleted=(), existing=None, document="one", stops=False):
        content = {"code": text, "silent": False, "allow_stdin": False, "stop_on_error": stops}
        metadata = metadata_of(cell, deleted, existing, document)
        message = self.client.session.msg("execute_request", content, metadata=metadata)
        self.client.shell_channel.send(message)
        return message["header"]["msg_id"]

    def published(self, request):
        """The request's messages as they come, up to its last."""
        while True:
            message = self.client.get_iopub_msg(timeout=PATIENCE)
            if message["parent_header"].get("msg_id") == request:
                if message["content"].get("execution_state") == "idle":
                    return
                yield message

    def finish(self, request):
        reply = Reply(messages=list(self.published(request)))
        for message in reply.messages:
            content = message["content"]
            if message["msg_type"] in ("display_data", "execute_result"):
                reply.outputs.append(content["data"]["text/plain"])
            elif message["msg_type"] == "stream":
                reply.outputs.append(content["text"])
            elif message["msg_type"] == "error":
                reply.error = "\n".join(content["traceback"])
        answer = self.answer_to(request)
        assert (answer["status"] == "error") == (reply.error is not None)
        reply.number = answer.get("execution_count")
        return reply

    def ask(self, kind, **content):
        message = self.client.session.msg(f"{kind}_request", content)
        self.client.shell_channel.send(message)
        return self.answer_to(message["header"]["msg_id"])

    def answer_to(self, request):
        while True:
            message = self.client.get_shell_msg(timeout=PATIENCE)
            if message["parent_header"]["msg_id"] == request:
                return message["content"]

    def stop(self):
        self.client.stop_channels()
        self.manager.shutdown_kernel(now=True)


def write_notebook(path, *cells, kernel="alloy"):
    """A cell that starts with "# " is Markdown."""
    document = {
        "nbformat": 4,
        "nbformat_minor": 4,
        "metadata": {"kernelspec": {"name": kernel, "display_name": kernel}},
        "cells": [
            {"cell_type": "markdown", "metadata": {}, "source": text}
            if text.startswith("# ")
            else {"cell_type": "code", "metadata": {}, "source": text.splitlines(True)}
            | {"outputs": [], "execution_count": None}
            for text in cells
        ],
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(document), "utf-8")
    return path
