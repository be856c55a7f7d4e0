"""`alloy-kernel exec`, from its arguments to its exit code."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from alloy_kernel.commands.batch.findings import Finding, exit_code
from alloy_kernel.commands.batch.plan import Plan, Task, plan
from alloy_kernel.commands.batch.solving import Wanted, findings
from alloy_kernel.commands.pool import process_pool
from alloy_kernel.diagnostics import AlloyError, Source
from alloy_kernel.notebook.jobs import Job, Settings, Survey
from alloy_kernel.notebook.outputs import Failure
from alloy_kernel.sat.solving.memory import megabytes_at_hand
from alloy_kernel.search.options import MOST_COUNTED

if TYPE_CHECKING:
    from argparse import Namespace

    from alloy_kernel.semantics.typed import Sense

_SENSES: tuple[Sense, ...] = ("minimize", "maximize")


def execute(options: Namespace) -> int:
    names = ("ints", "timeout", "memory", "states")
    given = {name: value for name in names if (value := getattr(options, name))}
    plans = [plan(path, options.command, options.ints, options.config) for path in options.files]
    if options.prove:
        plans = [each._replace(tasks=list(map(_as_proof, each.tasks))) for each in plans]
    for sense in _SENSES:
        if (number := getattr(options, sense)) is not None:
            plans = [_aiming(each, sense, Source(f"--{sense}", number)) for each in plans]
    jobs = min(options.jobs, sum(isinstance(task, Job) for each in plans for task in each.tasks))
    # This process shrinks and explains the answers while the jobs go on, so it takes a share too.
    plans = [_overridden(each, given, shares=jobs + 1 if jobs > 1 else 1) for each in plans]
    writes_files = options.junit or options.xml or options.svg
    if writes_files:
        from alloy_kernel.commands.batch import report_files

        report_files.check_reports(plans, options)
    for warning in (each for planned in plans for each in planned.warnings):
        print(f"{warning}\n", file=sys.stderr)
    found: list[Finding] = []
    counted = (options.limit or MOST_COUNTED) if options.count else None
    wanted = Wanted(options.instances, counted, options.cost)
    with process_pool(jobs) as executor:
        for finding in findings(plans, wanted, executor):
            if not options.json:
                _print(finding, names_file=len(plans) > 1)
            found.append(finding)
    _sum_up(plans, found, options.json)
    if writes_files:
        report_files.write_reports(found, options)
    return exit_code(found)


def _as_proof(task: Task) -> Task:
    return task.as_proof() if isinstance(task, Job) else task


def _aiming(planned: Plan, sense: Sense, number: Source) -> Plan:
    warnings = list(planned.warnings)

    def aimed(task: Task) -> Task:
        try:
            return task.aiming(sense, number, warnings) if isinstance(task, Job) else task
        except AlloyError as error:
            return Failure.of(error)

    tasks = list(map(aimed, planned.tasks))
    return planned._replace(tasks=tasks, warnings=list(dict.fromkeys(warnings)))


def _overridden(planned: Plan, given: dict[str, Any], shares: int) -> Plan:
    """What the command line states wins over a notebook's `%options`."""

    def changed(settings: Settings) -> Settings:
        settings = replace(settings, **given)
        return replace(settings, memory=max(1, (settings.memory or megabytes_at_hand()) // shares))

    tasks = [
        replace(task, settings=changed(task.settings)) if isinstance(task, Job | Survey) else task
        for task in planned.tasks
    ]
    return planned._replace(tasks=tasks)


def _print(finding: Finding, names_file: bool) -> None:
    heading = f"== {finding.path}\n" if names_file and finding.result else ""
    print(
        f"{heading}{finding.text}\n", file=sys.stdout if finding.result else sys.stderr, flush=True
    )


def _sum_up(plans: Sequence[Plan], found: Sequence[Finding], as_json: bool) -> None:
    if as_json:
        from alloy_kernel.commands.batch.formats import json_text

        print(json_text(plans, found), flush=True)
    elif len(found) != 1:
        counts = Counter(each.status for each in found)
        summary = ", ".join(f"{count} {status}" for status, count in counts.items())
        print(summary or "No command.", flush=True)
