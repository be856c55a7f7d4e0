"""`%replay`."""

import re
from collections.abc import Iterator
from functools import partial

from alloy_kernel.model import Exploration
from alloy_kernel.notebook.cell_parts import MagicCall
from alloy_kernel.notebook.jobs import Survey
from alloy_kernel.notebook.magics.file_magics import file_of
from alloy_kernel.notebook.magics.magic import Magic, require_model
from alloy_kernel.notebook.module import reports
from alloy_kernel.notebook.workspace import Step, Workspace

_FILE = re.compile(r"""("[^"]*"|'[^']*'|\S+)\s*""")


def _replay(workspace: Workspace, call: MagicCall) -> Iterator[Step]:
    from alloy_kernel.systems.replay.log_lines import log_file

    arguments, model = call.arguments, require_model(workspace)
    found = _FILE.match(arguments.text)
    assert found
    file = arguments._replace(end=arguments.start + found.end(1))
    system = arguments._replace(start=arguments.start + found.end())
    _, path = file_of(workspace, call._replace(arguments=file))
    read = partial(Exploration.of_log, log_file(path))
    exploration = read(model, system)
    yield Survey(exploration, workspace.settings, system, read)
    yield from reports.warned(exploration.warnings)


MAGICS = [
    Magic("%replay", "LOG [SYSTEM]", "says whether the model allows a log of events", _replay, True)
]
