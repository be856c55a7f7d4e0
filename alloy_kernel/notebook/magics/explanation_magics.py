"""`%why` and `%deepen`, which ask for more than a verdict."""

from collections.abc import Iterator

from alloy_kernel.diagnostics import Diagnostic
from alloy_kernel.notebook.cell_parts import MagicCall, isolate
from alloy_kernel.notebook.expression_cell import provenance, showing
from alloy_kernel.notebook.magics.magic import Magic, require_model
from alloy_kernel.notebook.module import reports
from alloy_kernel.notebook.module.writing import with_commands
from alloy_kernel.notebook.outputs import Note, Output
from alloy_kernel.notebook.workspace import Step, Workspace
from alloy_kernel.semantics.resolve import find_command


def _why(workspace: Workspace, call: MagicCall) -> Iterator[Output]:
    stepper = showing(workspace, call.name)
    assert stepper.instance
    yield Note(stepper.instance.explain(isolate(call.arguments), stepper.state))
    yield from provenance(workspace, stepper)


def _deepen(workspace: Workspace, call: MagicCall) -> Iterator[Step]:
    model = with_commands(require_model(workspace), workspace.module.cells)
    settings = workspace.settings
    warnings: list[Diagnostic] = []
    deepening = model.deepen(
        find_command(model.module, call.arguments.text, warnings),
        ints=settings.ints,
        timeout=settings.timeout,
        memory=settings.memory,
        progress=workspace.progress,
    )
    yield deepening.result
    yield Note(str(deepening))
    yield from reports.warned(warnings)


MAGICS = [
    Magic("%why", "FORMULA", "shows why the formula is true or false in the instance shown", _why),
    Magic(
        "%deepen", "COMMAND", "raises the scope until something is found, or time is up", _deepen
    ),
]
