"""From a file to the commands that are asked for."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from alloy_kernel.diagnostics import AlloyError, Diagnostic
from alloy_kernel.model import Model, load
from alloy_kernel.notebook.jobs import Job, Settings, Survey
from alloy_kernel.notebook.outputs import Failure, Note, Verdict

Task = Job | Survey | Verdict | Failure


class Plan(NamedTuple):
    path: Path
    tasks: list[Task]
    warnings: Sequence[Diagnostic] = ()


def plan(path: Path, wanted: Sequence[str]) -> Plan:
    """`wanted` holds labels, indices and texts of new commands. If it is empty, all are run."""
    warnings: list[Diagnostic] = []
    try:
        if path.suffix.lower() == ".ipynb":
            tasks, model, settings = _replay(path, warnings)
        else:
            model, settings = load(path), Settings()
            tasks = [Job(model, command, settings) for command in model.commands]
        if wanted and model:
            failures = [each for each in tasks if isinstance(each, Failure)]
            jobs = [each for each in tasks if isinstance(each, Job | Survey)]
            tasks = [
                *failures,
                *(job for name in wanted for job in _choose(name, jobs, model, settings, warnings)),
            ]
    except AlloyError as error:
        return Plan(path, [Failure.of(error)])
    declared = model.warnings if model else ()
    return Plan(path, tasks, list(dict.fromkeys([*declared, *warnings])))


def _replay(path: Path, warnings: list[Diagnostic]) -> tuple[list[Task], Model | None, Settings]:
    from alloy_kernel.notebook.ipynb import read_notebook
    from alloy_kernel.notebook.replay import Replay

    replay = Replay(path.parent)
    cells = [piece.source for piece in read_notebook(path) if piece.is_code]
    steps = [step for cell in cells for step in replay.steps(cell)]
    tasks = [step for step in steps if isinstance(step, Task)]
    warnings += (each for step in steps if isinstance(step, Note) for each in step.diagnostics)
    if not any(isinstance(each, Failure) for each in tasks) and (failure := replay.last_word()):
        tasks.append(failure)
    notebook = replay.notebook
    return tasks, notebook.module.assemble().model, notebook.settings


def _choose(
    name: str,
    jobs: list[Job | Survey],
    model: Model,
    settings: Settings,
    warnings: list[Diagnostic],
) -> Iterator[Job | Survey]:
    from alloy_kernel.semantics.resolve import find_command

    chosen = [job for index, job in enumerate(jobs) if name in (job.command.label, str(index))]
    if chosen:
        yield from chosen
    else:
        listed = replace(model.module, commands=[job.command for job in jobs])
        yield Job(model, find_command(listed, name, warnings), settings)
