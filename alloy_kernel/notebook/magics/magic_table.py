"""Looks a magic up by name and runs it. A new file of magics needs a line in `MAGICS`."""

from collections.abc import Iterator

from alloy_kernel.diagnostics import AlloyError
from alloy_kernel.notebook.cell_parts import MagicCall
from alloy_kernel.notebook.magics import (
    example_magics,
    exercise_magics,
    explanation_magics,
    figure_magics,
    file_magics,
    hint_magics,
    homework_magics,
    instance_magics,
    java_magics,
    log_magics,
    module_magics,
    optimum_magics,
    option_magics,
    run_magics,
    state_magics,
)
from alloy_kernel.notebook.magics.magic import Magic, NoModule, did_you_mean, misuse
from alloy_kernel.notebook.module import reports
from alloy_kernel.notebook.outputs import Note
from alloy_kernel.notebook.workspace import Step, Workspace

_INTRODUCTION = """\
A cell holds declarations and commands, or one expression to evaluate in the instance shown.
A verdict is about the cells on the screen, as they were last run.
Tab completes a name; Shift-Tab explains a name or an operator.
"""


def run_magic(workspace: Workspace, call: MagicCall) -> Iterator[Step]:
    """Check the call's name and arguments, and run it. A replay skips the interactive magics."""
    name = call.name.text
    magic = MAGICS.get(name)
    if magic is None:
        fix = did_you_mean(name, MAGICS, cutoff=0.7) or "`%help` lists the magics."
        raise AlloyError.at("magic", call.name, f"There is no magic `{name}`.", fix)
    given = call.arguments.text
    if "\0" in given:
        raise misuse(call, "This holds a NUL character, which no name or file name can.")
    if given and not magic.arguments:
        raise misuse(call, f"`{magic.name}` takes no argument.")
    if not given and magic.arguments and not magic.arguments.startswith("["):
        raise misuse(call, f"`{magic.name}` needs an argument.", f"Write `{magic.usage}`.")
    if magic.is_replayed or not workspace.is_replay:
        try:
            yield from magic.run(workspace, call)
        except NoModule as refusal:  # unlike an `AlloyError`, this lets the rest of the cell run
            yield reports.refusal(*refusal.args)


def _help(workspace: Workspace, call: MagicCall) -> Iterator[Note]:
    width = max(len(magic.usage) for magic in MAGICS.values())
    rows = (f"{magic.usage:{width}}  {magic.summary}" for magic in MAGICS.values())
    yield Note("\n".join([_INTRODUCTION, *rows]))


MAGICS = {
    magic.name: magic
    for magic in (
        *run_magics.MAGICS,
        *optimum_magics.MAGICS,
        *example_magics.MAGICS,
        *instance_magics.MAGICS,
        *explanation_magics.MAGICS,
        *figure_magics.MAGICS,
        *module_magics.MAGICS,
        *file_magics.MAGICS,
        *option_magics.MAGICS,
        *exercise_magics.MAGICS,
        *hint_magics.MAGICS,
        *homework_magics.MAGICS,
        *state_magics.MAGICS,
        *java_magics.MAGICS,
        *log_magics.MAGICS,
        Magic("%help", "", "shows this list", _help),
    )
}
