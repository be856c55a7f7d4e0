"""The magics that ask about every reachable state."""

from collections.abc import Iterator

from alloy_kernel.model import Exploration
from alloy_kernel.notebook.cell_parts import MagicCall
from alloy_kernel.notebook.jobs import Survey
from alloy_kernel.notebook.magics.magic import Magic, require_model
from alloy_kernel.notebook.module import reports
from alloy_kernel.notebook.workspace import Step, Workspace


def _states(workspace: Workspace, call: MagicCall) -> Iterator[Step]:
    exploration = Exploration.of_model(require_model(workspace), call.arguments)
    yield Survey(exploration, workspace.settings, call.arguments)
    yield from reports.warned(exploration.warnings)


def _induct(workspace: Workspace, call: MagicCall) -> Iterator[Step]:
    exploration = Exploration.of_induction(require_model(workspace), call.arguments)
    yield Survey(exploration, workspace.settings, call.arguments, Exploration.of_induction)
    yield from reports.warned(exploration.warnings)


def _pluscal(workspace: Workspace, call: MagicCall) -> Iterator[Step]:
    exploration = Exploration.of_algorithm(call.arguments, call.body, workspace.folder)
    yield Survey(exploration, workspace.settings)
    yield from reports.warned(exploration.warnings)


MAGICS = [
    Magic(
        "%states",
        "INIT STEP [INVARIANT …] [for …]",
        "searches every reachable state, and draws their graph",
        _states,
        True,
    ),
    Magic(
        "%induct",
        "INIT STEP INVARIANT … [for …]",
        "shows which action keeps which conjunct of an invariant",
        _induct,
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
