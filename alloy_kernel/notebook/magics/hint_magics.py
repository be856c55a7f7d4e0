"""`%hint`: the next step towards mending the answer that `%%exercise` last marked."""

from collections.abc import Iterator

from alloy_kernel.notebook.cell_parts import MagicCall
from alloy_kernel.notebook.magics.magic import Magic, misuse
from alloy_kernel.notebook.outputs import Note
from alloy_kernel.notebook.workspace import Workspace


def _hint(workspace: Workspace, call: MagicCall) -> Iterator[Note]:
    from alloy_kernel.analysis.hints.hint import hint_for

    attempt = workspace.attempt
    exercise, hint = workspace.as_typed("%%exercise"), workspace.as_typed("%hint")
    if attempt is None:
        fix = f"Run an `{exercise}` cell until your answer gets a mark, then `{hint}` in another."
        raise misuse(call, "There is no marked answer to give a hint on.", fix)
    if not attempt.steps:
        sheet, name, answer = attempt.sheet, attempt.name, attempt.answer
        attempt.steps = hint_for(sheet, name, answer, attempt.mark, attempt.options).steps
    attempt.shown = shown = min(attempt.shown + 1, len(attempt.steps))
    lines = [f"Exercise {attempt.name}: hint {shown} of {len(attempt.steps)}."]
    lines.append(attempt.steps[shown - 1])
    if shown < len(attempt.steps):
        lines.append(f"Run `{hint}` again for more.")
    yield Note("\n".join(lines))


MAGICS = [Magic("%hint", "", "gives a next step after a wrong answer to an exercise", _hint)]
