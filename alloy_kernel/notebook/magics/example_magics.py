"""`%%example`."""

from collections.abc import Iterator

from alloy_kernel.model import Exploration
from alloy_kernel.notebook.cell_parts import MagicCall
from alloy_kernel.notebook.jobs import Survey
from alloy_kernel.notebook.magics.magic import Magic, require_model
from alloy_kernel.notebook.module.question_cells import ExampleContent
from alloy_kernel.notebook.workspace import Step, Workspace


def _example(workspace: Workspace, call: MagicCall) -> Iterator[Step]:
    text = call.name.through(call.body)
    # On record first, so that it is saved once the model fits it.
    workspace.module.add(ExampleContent(text, workspace.settings.ints), workspace.cell_id)
    exploration = Exploration.of_example(require_model(workspace), text)
    yield Survey(exploration, workspace.settings, text, Exploration.of_example)


_SUMMARY = "says whether the model allows the atoms and tuples below"
MAGICS = [Magic("%%example", "[name] [for …] [expect N]", _SUMMARY, _example, True)]
