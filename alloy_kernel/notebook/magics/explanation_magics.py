"""The magics that ask for more than a verdict."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from alloy_kernel.notebook.cell_parts import Call, isolate
from alloy_kernel.notebook.expression_cell import provenance, showing
from alloy_kernel.notebook.magics.magic import Magic
from alloy_kernel.notebook.module import reports
from alloy_kernel.notebook.module.writing import model_with_commands
from alloy_kernel.notebook.outputs import Note, Output
from alloy_kernel.semantics.resolve import find_command

if TYPE_CHECKING:
    from alloy_kernel.diagnostics import Diagnostic
    from alloy_kernel.notebook.notebook import Notebook


def _why(notebook: Notebook, call: Call) -> Iterator[Output]:
    stepper = showing(notebook, call.name)
    assert stepper.instance
    yield Note(stepper.instance.explain(isolate(call.arguments), stepper.state))
    yield from provenance(notebook, stepper)


def _deepen(notebook: Notebook, call: Call) -> Iterator[Output]:
    assembly = notebook.module.assemble()
    model = model_with_commands(notebook.module.cells, assembly)
    if model is None:
        yield reports.refusal(assembly.troubles)
        return
    settings = notebook.settings
    warnings: list[Diagnostic] = []
    deepening = model.deepen(
        find_command(model.module, call.arguments.text, warnings),
        ints=settings.ints,
        timeout=settings.timeout,
        progress=notebook.progress,
    )
    yield notebook.show(deepening.result)
    yield Note(str(deepening))
    yield from reports.warned(warnings)


MAGICS = [
    Magic("%why", "FORMULA", "shows why the formula is true or false in the instance shown", _why),
    Magic(
        "%deepen", "COMMAND", "raises the scope until something is found, or time is up", _deepen
    ),
]
