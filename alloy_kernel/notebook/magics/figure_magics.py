"""`%count` and `%cost`, which give figures about a command and leave the pictures as they are."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from alloy_kernel.diagnostics import AlloyError, Diagnostic
from alloy_kernel.model import Result
from alloy_kernel.notebook.cell_parts import MagicCall
from alloy_kernel.notebook.jobs import Job
from alloy_kernel.notebook.lexical import without_comments
from alloy_kernel.notebook.magics.magic import Magic, misuse, require_model
from alloy_kernel.notebook.module import reports
from alloy_kernel.notebook.module.writing import with_commands
from alloy_kernel.notebook.stepper import SOLVER_LOCK
from alloy_kernel.notebook.workspace import Figures, Step, Subject, Workspace
from alloy_kernel.search.options import MOST_COUNTED
from alloy_kernel.semantics.resolve import find_command

_LIMIT = re.compile(r"(?<!\S)--limit\b[=\s]*(\S*)")
_OPTION = re.compile(r"(?<!\S)--\w+")  # Alloy would take a misspelt one for a comment


def _count(workspace: Workspace, call: MagicCall) -> Iterator[Step]:
    from alloy_kernel.search.counting import CountInterrupted, Tally

    limit = _limit(call)
    warnings: list[Diagnostic] = []
    subject = _subject(workspace, call, _LIMIT.sub("", call.arguments.text), warnings)
    result, timeout = subject.result, workspace.settings.timeout

    def count(counted: Result) -> Tally:
        with SOLVER_LOCK:
            return counted.count_instances(limit, timeout=timeout, progress=workspace.progress)

    def agrees(above: Workspace) -> bool | None:
        other = _asked_of(above, result, workspace)
        if other is None or other.outcome == "undecided":
            return None
        again = count(other)
        if (again.number, again.bound) == (tally.number, tally.bound):
            return other.is_pass == result.is_pass
        return None if "at least" in (again.bound, tally.bound) else False

    try:
        tally = count(result)
    except CountInterrupted as stop:
        yield Figures(subject, result.describe_count(stop.tally), lambda _: None, is_warning=True)
        raise
    is_warning = tally.bound == "at least" or result.is_vacuous
    yield Figures(subject, result.describe_count(tally), agrees, is_warning, result.is_pass)
    yield from reports.warned(warnings)


def _cost(workspace: Workspace, call: MagicCall) -> Iterator[Step]:
    warnings: list[Diagnostic] = []
    subject = _subject(workspace, call, call.arguments.text, warnings)
    result = subject.result
    result.describe(result.instance, explains=subject.explains)  # all that showing it would cost
    yield Figures(subject, result.describe_cost(), lambda _: True)  # it gives no verdict
    yield from reports.warned(warnings)


def _limit(call: MagicCall) -> int:
    given = _LIMIT.findall(call.arguments.text) or [str(MOST_COUNTED)]
    if len(given) > 1 or not re.fullmatch(r"[1-9][0-9]{0,11}", given[0]):
        message = "`--limit` takes one whole number from 1 up."
        raise misuse(call, message, "Write `%count --limit 5000`.")
    return int(given[0])


def _subject(
    workspace: Workspace, call: MagicCall, named: str, warnings: list[Diagnostic]
) -> Subject:
    """The command that is named, solved now; or else the result last shown."""
    if option := _OPTION.search(named):
        message = f"`{call.name.text}` has no option `{option[0]}`."
        raise misuse(call, message, "`%help` lists what each magic takes.")
    if wanted := without_comments(named).strip():
        model = with_commands(require_model(workspace), workspace.module.cells)
        job = Job(model, find_command(model.module, wanted, warnings), workspace.settings)
        return Subject(job.solve(workspace.progress), workspace.settings.explain)
    if (shown := workspace.last_shown()) and not shown.is_exercise:
        return shown
    fix = f"Run one first, or name one: `{call.name.text} run {{}} for 3`."
    if shown:
        raise misuse(call, "The last picture is an exercise's, which has no command of yours.", fix)
    raise misuse(call, "No command has been shown yet.", fix)


def _asked_of(above: Workspace, result: Result, actual: Workspace) -> Result | None:
    """The same command, solved in another workspace. None if that cannot be done."""
    model = above.module.assemble().model
    with suppress(AlloyError):
        if model and not result.report:
            command = find_command(model.module, result.command.span.text)
            settings = replace(actual.settings, ints=above.settings.ints)
            return Job(model, command, settings).solve(actual.progress)
    return None


MAGICS = [
    Magic("%count", "[COMMAND] [--limit N]", "counts the instances, up to a limit", _count),
    Magic("%cost", "[COMMAND]", "shows the formula's size, and the time of each phase", _cost),
]
