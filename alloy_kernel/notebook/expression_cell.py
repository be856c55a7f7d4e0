"""Evaluates a cell that holds one expression, in the instance that is shown."""

from collections.abc import Iterator

from alloy_kernel.diagnostics import AlloyError, Source, Span
from alloy_kernel.notebook.outputs import Failure, Note, Output
from alloy_kernel.notebook.stepper import Stepper
from alloy_kernel.notebook.workspace import Workspace
from alloy_kernel.semantics.resolve import resolve_expression
from alloy_kernel.syntax.parser import parse_expression
from alloy_kernel.text.verdicts import command_text, value_text, verdict_words


def evaluate(workspace: Workspace, source: Source) -> Iterator[Output]:
    parse_expression(source)  # report a syntax error even if there is no instance
    if workspace.is_replay:
        return
    if workspace.stepper is None or workspace.stepper.instance is None:
        _require_sense(workspace, source)
    text = source.text
    stepper = showing(workspace, Span(source, len(text) - len(text.lstrip()), len(text)))
    try:
        value = stepper.evaluate(source)
    except AlloyError as error:
        yield Failure.of(error)
    else:
        answer = value_text(value)
        if isinstance(value, bool):
            answer += " in this instance"
        if stepper.result.scopes.steps:
            answer += f" (state {stepper.state})"
        if value is True:
            answer += "\nThat is no check. To try every instance in scope, use `%%check`."
        yield Note(answer)
    yield from provenance(workspace, stepper)


def _require_sense(workspace: Workspace, source: Source) -> None:
    """Raises the errors that no instance would cure. A bare unknown name may be an atom's."""
    if model := workspace.module.assemble().model:
        try:
            resolve_expression(model.module, source)
        except AlloyError as error:
            if lasting := [each for each in error.diagnostics if each.span.text != each.subject]:
                raise AlloyError(lasting) from None


def showing(workspace: Workspace, asker: Span) -> Stepper:
    """The stepper of the picture last touched. Raises an error at `asker` if it has no instance."""
    stepper = workspace.stepper
    if stepper is None:
        message = "There is no instance to read yet."
        raise AlloyError.at("no-instance", asker, message, "Run a command first, such as `run {}`.")
    if stepper.instance is None:
        command = stepper.result.command
        verdict = verdict_words(command, stepper.result.outcome).lower()
        message = f"There is no instance to read: `{command.kind} {command.label}` said {verdict}."
        raise AlloyError.at("no-instance", asker, message, "Run a command that finds one.")
    workspace.mark_stale_results()
    return stepper


def provenance(workspace: Workspace, stepper: Stepper) -> Iterator[Note]:
    """Notes to add if the picture read is not the last command's, or if its module has changed."""
    command = stepper.result.command
    if workspace.has_left_last_command:
        picture = f"instance {stepper.index + 1} of `{command_text(command)}`, in {stepper.cell}"
        yield Note(f"That is {picture}: the picture last touched.")
    if stepper.is_stale:
        text = (
            f"The module has changed since `{command.kind} {command.label}` found this instance. "
            "Run a command again for an instance of the module as it is now."
        )
        yield Note(text, "warning")
