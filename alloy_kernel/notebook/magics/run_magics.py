"""The magics that run a command."""

import re
from collections.abc import Iterator
from copy import copy
from typing import NamedTuple

from alloy_kernel.diagnostics import AlloyError, Source
from alloy_kernel.notebook.cell_parts import MagicCall, isolate
from alloy_kernel.notebook.expression_cell import evaluate
from alloy_kernel.notebook.jobs import Job
from alloy_kernel.notebook.lexical import without_comments
from alloy_kernel.notebook.magics.magic import Magic, misuse, require_model
from alloy_kernel.notebook.module import reports
from alloy_kernel.notebook.module.cells import Content, Parsed
from alloy_kernel.notebook.outputs import Note
from alloy_kernel.notebook.workspace import Step, Workspace
from alloy_kernel.syntax import tree
from alloy_kernel.syntax.bare_formula import require_bare_formula
from alloy_kernel.syntax.option_order import with_expect_last
from alloy_kernel.syntax.parser import parse_module

_ONE_NAME = re.compile(r"[\w/\"]+")
_NAME_AND_FOR = re.compile(r"(?!(?:run|check)\b)[\w/\"]+\s+for\b.*", re.DOTALL)
_NAME_AND_SCOPE = re.compile(r"((?!(?:for|expect)\b)\S+)?\s*(.*)")


class Hints(NamedTuple):
    """How a magic that takes a command reads a bare name, and what it says of a mistake."""

    verb: str  # for a name that no command has
    start: str  # of the line, up to the command
    usage: str
    for_scratch: str


_TO_PROVE = Hints(
    "check",
    "%prove",
    "Write `%prove safe`, or `%prove check { always lone Inside } for 4`.",
    "Give it `1.. steps`.",
)


def _command(workspace: Workspace, call: MagicCall) -> Iterator[Step]:
    content = as_command(call)
    workspace.adopt(content)
    yield from workspace.jobs(content, workspace.module.assemble())


def as_command(call: MagicCall) -> Content:
    """Rewrite a `%%check p for 3` cell as `check p {BODY} for 3`, keeping its line numbers."""
    cell = call.name.source
    keyword = "\n" * (call.name.line - 1) + call.name.text.lstrip("%")
    parts = _NAME_AND_SCOPE.match(with_expect_last(without_comments(call.arguments.text)).strip())
    assert parts
    name, scope = parts.groups("")
    head = parse_module(Source(cell.name, f"{keyword} {name} {{}} {scope}")).paragraphs
    if len(head) > 1:
        raise misuse(call, "Only a name, a scope and an `expect` belong on this line.")
    if not without_comments(call.body.text).strip():
        # An empty block is true, so checking one would pass and mean nothing.
        if not name and keyword.endswith("check"):
            raise misuse(call, "There is nothing to check.", "Write a formula on the next line.")
        return Content(Source(cell.name, f"{keyword} {name or '{}'} {scope}"))
    require_bare_formula(isolate(call.body))
    label = f"{keyword} {name}".rstrip()
    content = Content(Source(cell.name, f"{label} {{{call.body.text.rstrip()}\n}} {scope}"))
    if content.parsed.errors:
        raise AlloyError(content.parsed.errors)
    # Take the scope and `expect` from the first line, so that errors in them point there.
    assert isinstance(head[0], tree.Command)
    command = copy(content.parsed.commands[0])
    command.scopes, command.expect = head[0].scopes, head[0].expect
    content.parsed = Parsed(commands=(command,))
    return content


def _scratch(workspace: Workspace, call: MagicCall) -> Iterator[Step]:
    content = Content(isolate(call.body))
    if content.parsed.is_expression:
        yield from evaluate(workspace, content.source)
        return
    if content.parsed.errors:
        raise AlloyError(content.parsed.errors)
    assembly = workspace.module.trying(content).assemble()
    if trouble := assembly.trouble_of(content.source):
        raise AlloyError(trouble.diagnostics)
    yield from workspace.jobs(content, assembly, is_scratch=True)
    if assembly.model:
        yield from reports.warnings_about(content.source, assembly.model)
        if not content.parsed.commands:
            yield Note("This fits the module. It has no command to run, and nothing is kept.")


def _prove(workspace: Workspace, call: MagicCall) -> Iterator[Step]:
    """The command is resolved anew, so the verdict is about the module as it is now."""
    require_model(workspace)
    content = command_asked(workspace, call, _TO_PROVE)
    for step in workspace.jobs(content, workspace.module.assemble()):
        yield step.as_proof() if isinstance(step, Job) else step


def command_asked(workspace: Workspace, call: MagicCall, hints: Hints) -> Content:
    """The command that the arguments write or name; with none, the last one."""
    wanted = without_comments(call.arguments.text).strip()
    content = Content(isolate(call.arguments))
    if _NAME_AND_FOR.fullmatch(wanted):
        fix = f"Write `{hints.start} {hints.verb} {wanted}`."
        raise misuse(call, "A scope belongs to a command.", fix)
    if wanted and not _ONE_NAME.fullmatch(wanted):
        if content.parsed.errors:
            raise AlloyError(content.parsed.errors)
        if len(content.parsed.commands) != 1 or content.parsed.declarations:
            raise misuse(call, "One command, or its name, belongs here.", hints.usage)
        return content
    if wanted:
        named = commands_labelled(workspace, wanted)
        if not named:  # an assertion or a predicate that has no command yet
            line = "\n" * (call.name.line - 1)
            content = Content(Source(call.name.source.name, f"{line}{hints.verb} {wanted}"))
            if content.parsed.errors:
                raise misuse(call, f"`{wanted}` is no name of a command.", hints.usage)
            return content
        content.parsed = Parsed(commands=(named[-1],))
        return content
    if not (workspace.last_job and workspace.last_job.written):
        raise misuse(call, "No command has been run yet.", hints.usage)
    origin, command = workspace.last_job.written
    if origin.parsed.declarations and workspace.was_scratch:
        raise misuse(call, "That command has declarations of its own.", hints.for_scratch)
    content.parsed = Parsed(commands=(command,))
    return content


def commands_labelled(workspace: Workspace, label: str) -> list[tree.Command]:
    written = (each for cell in workspace.module.cells for each in cell.content.parsed.commands)
    return [each for each in written if _label(each) == label]


def _label(command: tree.Command) -> str | None:
    name = command.label or command.target
    return name.text if isinstance(name, tree.Name) else None


_SCOPE = "[name] [for …] [expect N]"
MAGICS = [
    Magic("%%check", _SCOPE, "looks for a counterexample to the formula below", _command, True),
    Magic("%%run", _SCOPE, "looks for an instance of the formula below", _command, True),
    Magic("%%scratch", "", "runs the cell against the module, and keeps nothing", _scratch, True),
    Magic("%prove", "[COMMAND]", "decides a command for traces of any length", _prove, True),
]
