"""From a file to the commands that are asked for."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from alloy_kernel.diagnostics import AlloyError, Diagnostic
from alloy_kernel.model import Exploration, Model
from alloy_kernel.notebook.jobs import Job, Settings, Survey
from alloy_kernel.notebook.module.saved_header import ints_warnings
from alloy_kernel.notebook.outputs import Failure, Note, Verdict
from alloy_kernel.semantics.resolve import (
    find_command,
    opened_sources,
    resolve_command,
    resolve_source,
)
from alloy_kernel.semantics.typed import Command
from alloy_kernel.syntax import tree
from alloy_kernel.syntax.model_files import read_model

Task = Job | Survey | Verdict | Failure


class Plan(NamedTuple):
    path: Path
    tasks: list[Task]
    warnings: Sequence[Diagnostic] = ()
    reads: Sequence[Path] = ()  # the other files that it loads or opens


def plan(
    path: Path, wanted: Sequence[str], stated_ints: str | None, config: Path | None = None
) -> Plan:
    """`wanted` holds labels, indices and texts of new commands. If it is empty, all are run."""
    warnings: list[Diagnostic] = []
    reads: list[Path] = []
    try:
        if path.suffix.lower() == ".tla":
            return _algorithm_plan(path, wanted, config)
        if path.suffix.lower() == ".ipynb":
            tasks, model, settings = _replay(path, warnings, reads)
        else:
            model, settings = _load(path, warnings), Settings()
            tasks = [Job(model, command, settings) for command in model.commands]
        if wanted and model:
            failures = [each for each in tasks if isinstance(each, Failure)]
            jobs = [each for each in tasks if isinstance(each, Job | Survey)]
            tasks = [
                *failures,
                *(job for name in wanted for job in _choose(name, jobs, model, settings, warnings)),
            ]
    except AlloyError as error:
        tasks, model = [Failure.of(error)], None
    if stated_ints:
        warnings = [each for each in warnings if each.code != "ints"]
    declared = model.warnings if model else ()
    models = {model, *(each.model for each in tasks if isinstance(each, Job))}
    reads += (
        one.path for each in models if each for one in opened_sources(each.module) if one.path
    )
    return Plan(path, tasks, list(dict.fromkeys([*declared, *warnings])), reads)


def _algorithm_plan(path: Path, wanted: Sequence[str], config: Path | None) -> Plan:
    exploration = Exploration.of_module(path, config)
    command = exploration.command
    for name in wanted:
        if name not in (command.label, "0"):
            message = f"There is no command `{name}`: a .tla file has only `{command.label}`."
            raise AlloyError.at("command", command.span, message, "Its .cfg says what to check.")
    return Plan(path, [Survey(exploration, Settings())], exploration.warnings, exploration.reads)


def model_of(path: Path, stated_ints: str | None) -> tuple[Model | None, Settings, list[str]]:
    """A file's model, or a notebook's at its end, with its warnings. None if a cell has failed."""
    warnings: list[Diagnostic] = []
    failures: list[str] = []
    if path.suffix.lower() == ".ipynb":
        tasks, model, settings = _replay(path, warnings, [])
        failures = [each.text for each in tasks if isinstance(each, Failure)]
        if model:  # each command was resolved against only the cells above it
            written = (each.written[1] for each in tasks if isinstance(each, Job) and each.written)
            model = Model(replace(model.module, commands=list(_resolved(model, written))))
    else:
        model, settings = _load(path, warnings), Settings()
    warnings += model.warnings if model else ()
    told = (str(each) for each in warnings if not (stated_ints and each.code == "ints"))
    return None if failures else model, settings, [*dict.fromkeys(told), *failures]


def _resolved(model: Model, commands: Iterable[tree.Command]) -> Iterator[Command]:
    for command in commands:
        with suppress(AlloyError):  # it was about a `%%scratch` cell, or a name since forgotten
            yield resolve_command(model.module, command)


def _load(path: Path, warnings: list[Diagnostic]) -> Model:
    file = read_model(path)
    fix = "Give `--ints wrap` for the notebook's verdicts, or `--ints exact` to confirm these."
    warnings += [*file.warnings, *ints_warnings(file.whole, Settings().ints, fix)]
    return Model(resolve_source(file.source))


def _replay(
    path: Path, warnings: list[Diagnostic], reads: list[Path]
) -> tuple[list[Task], Model | None, Settings]:
    from alloy_kernel.commands.dry_run import Replay
    from alloy_kernel.commands.ipynb import read_notebook, require_alloy

    pieces = read_notebook(path)
    require_alloy(path, pieces)
    replay = Replay(path.parent)
    notebook = replay.workspace
    steps: list[object] = []
    for cell in (piece.source for piece in pieces if piece.is_code):
        steps += replay.steps(cell)
        held = notebook.module.held_by(notebook.cell_id)
        reads += (each.source.path for each in held if each.source.path)
    tasks = [step for step in steps if isinstance(step, Task)]
    warnings += (each for step in steps if isinstance(step, Note) for each in step.diagnostics)
    if not any(isinstance(each, Failure) for each in tasks) and (failure := replay.last_word()):
        tasks.append(failure)
    return tasks, notebook.module.assemble().model, notebook.settings


def _choose(
    name: str,
    jobs: list[Job | Survey],
    model: Model,
    settings: Settings,
    warnings: list[Diagnostic],
) -> Iterator[Job | Survey]:
    chosen = [job for index, job in enumerate(jobs) if name in (job.command.label, str(index))]
    if chosen:
        yield from chosen
    else:
        listed = replace(model.module, commands=[job.command for job in jobs])
        yield Job(model, find_command(listed, name, warnings), settings)
