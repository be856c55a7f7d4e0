"""`%minimize` and `%maximize`, which look for the best instance of a command."""

import re
from collections.abc import Iterator
from functools import partial

from alloy_kernel.diagnostics import Diagnostic, Span
from alloy_kernel.notebook.cell_parts import MagicCall, isolate
from alloy_kernel.notebook.jobs import Job
from alloy_kernel.notebook.lexical import without_comments
from alloy_kernel.notebook.magics.magic import Magic, misuse, require_model
from alloy_kernel.notebook.magics.run_magics import Hints, command_asked
from alloy_kernel.notebook.module import reports
from alloy_kernel.notebook.module.question_cells import ObjectiveContent
from alloy_kernel.notebook.workspace import Step, Workspace
from alloy_kernel.semantics.typed import Sense

_BRACE_OR_STRING = re.compile(r'[{}]|"(?:\\.|[^"\\])*"')


def _optimize(sense: Sense, workspace: Workspace, call: MagicCall) -> Iterator[Step]:
    usage = f"Write `%{sense} {{#Node}} show`, or `%{sense} {{#Node}} run {{ some edges }} for 5`."
    number, rest = _divided(call, usage)
    module = require_model(workspace).module
    is_assertion = any([each.name] == rest.text.split()[:1] for each in module.assertions)
    hints = Hints(
        "check" if is_assertion else "run",
        f"%{sense} {{{number.text}}}",
        usage,
        "Move them to a cell of the module.",
    )
    content = command_asked(workspace, call._replace(arguments=rest), hints)
    asked = content.parsed.commands[0].span
    line = ObjectiveContent(
        call.name.through(call.arguments), asked.text * (asked.source is content.source)
    )
    workspace.module.add(line, workspace.cell_id)
    for step in workspace.jobs(content, workspace.module.assemble()):
        warnings: list[Diagnostic] = []
        yield step.aiming(sense, isolate(number), warnings) if isinstance(step, Job) else step
        yield from reports.warned(warnings)


def _divided(call: MagicCall, usage: str) -> tuple[Span, Span]:
    """What stands between the first braces, and what follows them."""
    source, start, end = call.arguments.source, call.arguments.start, call.arguments.end
    text, depth = without_comments(call.arguments.text), 0
    if not text.startswith("{"):
        raise misuse(call, "The number comes first, between braces.", usage)
    for found in _BRACE_OR_STRING.finditer(text):
        depth += (found[0] == "{") - (found[0] == "}")
        if depth == 0:
            if not text[1 : found.start()].strip():
                raise misuse(call, "There is no number between the braces.", usage)
            rest = end - len(text[found.end() :].lstrip())
            return Span(source, start + 1, start + found.start()), Span(source, rest, end)
    raise misuse(call, "The brace before the number is not closed on this line.", usage)


_ARGUMENTS = "{EXPR} [COMMAND]"
_SUMMARY = "finds an instance in which the number is proved {}"
MAGICS = [
    Magic("%minimize", _ARGUMENTS, _SUMMARY.format("least"), partial(_optimize, "minimize"), True),
    Magic(
        "%maximize", _ARGUMENTS, _SUMMARY.format("greatest"), partial(_optimize, "maximize"), True
    ),
]
