"""Solving the planned commands, one by one or in a pool of processes."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from alloy_kernel.commands.batch.findings import Finding, status_of
from alloy_kernel.commands.batch.plan import Plan, Task
from alloy_kernel.diagnostics import AlloyError, EngineBug
from alloy_kernel.model import BestSoFar
from alloy_kernel.notebook.jobs import Job, Settings, Survey, unmet_expectation
from alloy_kernel.notebook.outputs import Failure, Verdict, bug_report
from alloy_kernel.search.options import Undecided

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from alloy_kernel.model import Instance, Result
    from alloy_kernel.search.counting import Tally


class Wanted(NamedTuple):
    """What to give with each verdict."""

    instances: int
    count_limit: int | None = None
    cost: bool = False


def findings(plans: Sequence[Plan], wanted: Wanted, executor: Executor | None) -> Iterator[Finding]:
    """In the order of the plans."""
    pending = [_start(each.path, task, wanted, executor) for each in plans for task in each.tasks]
    return (finish() for finish in pending)


def _start(
    path: Path, task: Task, wanted: Wanted, executor: Executor | None
) -> Callable[[], Finding]:
    if isinstance(task, Failure):
        return partial(Finding, path, "error", task.text, diagnostics=task.diagnostics)
    if isinstance(task, Verdict):
        return partial(_judge, path, task.result, wanted, Settings())
    solve = task.submit(executor) if executor and isinstance(task, Job) else task.solve
    return partial(_finish, path, task, lambda: _judge(path, solve(), wanted, task.settings))


def _finish(path: Path, job: Job | Survey, find: Callable[[], Finding]) -> Finding:
    try:
        return find()
    except AlloyError as error:
        return Finding(path, "error", str(error), job.command, diagnostics=error.diagnostics)
    except Undecided as reason:
        return Finding(path, "undecided", f"Undecided: {job.command.span}\n{reason}", job.command)
    except BestSoFar as stop:
        print(stop.result, file=sys.stderr)
        raise
    except EngineBug as bug:
        return Finding(path, "error", bug_report(bug).text, job.command)


def _judge(path: Path, result: Result, wanted: Wanted, settings: Settings) -> Finding:
    instances: list[Instance] = []
    remarks = [result.report.alloy if result.report else None, unmet_expectation(result)]
    try:
        instances.extend(islice(result.instances(), wanted.instances))
    except Undecided as reason:
        remarks.append(f"No further instance was found: {reason}")
    first = result.describe(instances[0] if instances else None, explains=settings.explain)
    others = (f"Instance {number}\n{each}" for number, each in enumerate(instances[1:], 2))
    limit = wanted.count_limit
    tally = _tally(result, limit, settings.timeout) if limit else None
    remarks += [
        result.describe_count(tally) if tally else None,
        result.describe_cost() if wanted.cost else None,
    ]
    text = "\n\n".join(filter(None, [first, *others, *remarks]))
    status, cost = status_of(result), result.cost if wanted.cost else None
    return Finding(path, status, text, result.command, result, tuple(instances), (), tally, cost)


def _tally(result: Result, limit: int, timeout: float | None) -> Tally:
    from alloy_kernel.search.counting import CountInterrupted

    try:
        return result.count_instances(limit, timeout=timeout)
    except CountInterrupted as stop:
        print(result.describe_count(stop.tally), file=sys.stderr)
        raise
