"""`%testgen`."""

import os
import re
from argparse import ArgumentError, ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from alloy_kernel.diagnostics import Source, Span
from alloy_kernel.model import Exploration
from alloy_kernel.notebook.cell_parts import MagicCall
from alloy_kernel.notebook.jobs import Survey
from alloy_kernel.notebook.lexical import blank
from alloy_kernel.notebook.magics.magic import Magic, misuse, require_model
from alloy_kernel.notebook.magics.run_magics import commands_labelled
from alloy_kernel.notebook.module import reports
from alloy_kernel.notebook.outputs import Note
from alloy_kernel.notebook.workspace import Step, Workspace
from alloy_kernel.search.options import Options
from alloy_kernel.semantics.resolve import resolve_command

if TYPE_CHECKING:
    from alloy_kernel.search.answer import Answer

_USAGE = (
    "Beside the system stand any of --package P, -o FOLDER, --name NAME, --refusals and "
    "--counterexample COMMAND."
)
# Not as a shell does it, since a backslash is a part of a path on Windows.
_WORD = re.compile(r""""([^"]*)"|'([^']*)'|(\S+)""")
_OPTION = re.compile(
    rf"(?<!\S)(?:(?:--package|-o|--output|--name|--counterexample)\s+(?:{_WORD.pattern})"
    r"|--?[A-Za-z]\S*)"
)


def _testgen(workspace: Workspace, call: MagicCall) -> Iterator[Step]:
    from alloy_kernel.java.java_tests import java_tests

    system, given = _read(call)
    model, settings = require_model(workspace), workspace.settings
    named = commands_labelled(workspace, given.counterexample) if given.counterexample else []
    check = resolve_command(model.module, named[-1]) if named else given.counterexample
    read = partial(Exploration.of_tests, refusals=given.refusals, limit=settings.states)
    exploration = read(model, system, counterexample=check)
    answers: list[Answer] = []

    def strategy(options: Options, most_states: int) -> "Answer":
        answers.append(exploration.strategy(options, most_states))
        return answers[-1]

    yield Survey(replace(exploration, strategy=strategy), settings, system, read)
    yield from reports.warned(exploration.warnings)
    # `exec` and `convert` collect the survey before anything is solved, and so write no file.
    if answers and answers[-1].outcome == "sat":
        tests = java_tests(answers[-1], given.package, given.name)
        try:
            written = tests.write(workspace.folder / os.path.expanduser(given.output))
        except OSError as error:
            raise misuse(call, str(error)) from None
        written = written.replace(f" to {workspace.folder}{os.sep}", " to ", 1)
        yield Note("\n".join([written, *tests.instructions]))


def _read(call: MagicCall) -> tuple[Span, Namespace]:
    """The system, and the options, which may stand anywhere outside its braces."""
    from alloy_kernel.java.java_tests import check_names

    source, start, end = call.arguments
    text, words = source.text, []
    for option in _OPTION.finditer(source.text[:end], start):
        if text.count("{", start, option.start()) == text.count("}", start, option.start()):
            words += _WORD.findall(option[0])
            text = text[: option.start()] + blank(option[0]) + text[option.end() :]
    parser = ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    parser.add_argument("--package", default="model")
    parser.add_argument("-o", "--output", default="java-tests")
    parser.add_argument("--name", default="Model")
    parser.add_argument("--refusals", action="store_true")
    parser.add_argument("--counterexample")
    try:
        given, others = parser.parse_known_args(["".join(each) for each in words])
        check_names(given.package, given.name)
    except (ArgumentError, ValueError) as error:
        raise misuse(call, f"`%testgen` cannot use this: {error}.", _USAGE) from None
    if others:
        raise misuse(call, f"`{others[0]}` is no option of `%testgen`.", _USAGE)
    end = start + len(text[start:end].rstrip())
    start = end - len(text[start:end].lstrip())
    is_unbroken = text[start:end] == source.text[start:end]
    return Span(source if is_unbroken else Source(source.name, text), start, end), given


_SUMMARY = "writes JUnit 5 tests that hold Java code to the model"
MAGICS = [Magic("%testgen", "[SYSTEM] [--package P] [-o FOLDER] …", _SUMMARY, _testgen, True)]
