"""The magics that search every reachable state."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from alloy_kernel.model import Exploration
from alloy_kernel.notebook.cell_parts import Call
from alloy_kernel.notebook.jobs import Survey
from alloy_kernel.notebook.magics.magic import Magic
from alloy_kernel.notebook.module import reports

if TYPE_CHECKING:
    from alloy_kernel.notebook.notebook import Notebook, Step


def _states(notebook: Notebook, call: Call) -> Iterator[Step]:
    from alloy_kernel.systems.states_request import request_warnings

    assembly = notebook.module.assemble()
    if assembly.model is None:
        yield reports.refusal(assembly.troubles)
    else:
        exploration = Exploration.of_model(assembly.model, call.arguments)
        yield Survey(exploration, notebook.settings, assembly.model)
        yield from reports.warned(request_warnings(assembly.model.module, call.arguments))


def _pluscal(notebook: Notebook, call: Call) -> Iterator[Step]:
    from alloy_kernel.pluscal.parse.algorithm import argument_warnings

    yield Survey(Exploration.of_algorithm(call.arguments, call.body), notebook.settings)
    yield from reports.warned(argument_warnings(call.arguments))


MAGICS = [
    Magic(
        "%states",
        "INIT STEP [INVARIANT …] [for …]",
        "searches every reachable state, and draws their graph",
        _states,
        True,
    ),
    Magic(
        "%%pluscal",
        "[N=2 …] [--show]",
        "checks the PlusCal algorithm below in every reachable state",
        _pluscal,
        True,
    ),
]
