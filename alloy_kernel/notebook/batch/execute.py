"""`alloy-kernel exec`, from its arguments to its exit code."""

from __future__ import annotations

import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from alloy_kernel.notebook.batch.findings import Finding, exit_code
from alloy_kernel.notebook.batch.plan import Plan, plan
from alloy_kernel.notebook.batch.solving import findings
from alloy_kernel.notebook.jobs import Job, Survey

if TYPE_CHECKING:
    from argparse import Namespace
    from concurrent.futures import Executor

    from alloy_kernel.model import Instance


def execute(options: Namespace) -> int:
    given = {name: value for name in ("ints", "timeout") if (value := getattr(options, name))}
    plans = [_overridden(plan(path, options.command), given) for path in options.files]
    for warning in (each for planned in plans for each in planned.warnings):
        print(f"{warning}\n", file=sys.stderr)
    found: list[Finding] = []
    with _pool(options.jobs) as executor:
        for finding in findings(plans, options.instances, executor):
            if not options.json:
                _print(finding, names_file=len(plans) > 1)
            found.append(finding)
    _report(plans, found, options)
    return exit_code(found)


def _overridden(planned: Plan, given: dict[str, Any]) -> Plan:
    """What the command line states wins over a notebook's `%options`."""
    tasks = [
        replace(task, settings=replace(task.settings, **given))
        if isinstance(task, Job | Survey)
        else task
        for task in planned.tasks
    ]
    return planned._replace(tasks=tasks)


@contextmanager
def _pool(size: int) -> Iterator[Executor | None]:
    if size == 1:
        yield None
        return
    from concurrent.futures import ProcessPoolExecutor

    pool = ProcessPoolExecutor(size)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def _print(finding: Finding, names_file: bool) -> None:
    heading = f"== {finding.path}\n" if names_file and finding.result else ""
    print(
        f"{heading}{finding.text}\n", file=sys.stdout if finding.result else sys.stderr, flush=True
    )


def _report(plans: Sequence[Plan], found: Sequence[Finding], options: Namespace) -> None:
    if options.json or options.junit:
        from alloy_kernel.notebook.batch.formats import json_text, junit_text

        if options.json:
            print(json_text(plans, found))
        if options.junit:
            _write(options.junit, junit_text(found))
    if options.xml:
        _export(found, options.xml, ".xml", lambda instance: instance.to_xml())
    if options.svg:
        _export(found, options.svg, ".svg", lambda instance: instance.to_svg())
    if len(found) != 1 and not options.json:
        counts = Counter(each.status for each in found)
        print(", ".join(f"{count} {status}" for status, count in counts.items()) or "No command.")


def _export(
    found: Sequence[Finding], target: Path, suffix: str, render: Callable[[Instance], str]
) -> None:
    """Into a folder, each named after its command; or into a file, the later ones numbered."""
    taken: Counter[Path] = Counter()
    for finding in found:
        for instance in finding.instances:
            label = re.sub(r"\W", "_", instance.command.label)[:80]
            is_file = target.suffix.lower() == suffix
            path = target if is_file else target / f"{finding.path.stem}-{label}{suffix}"
            taken[path] += 1
            numbered = path.with_stem(f"{path.stem}-{taken[path]}")
            _write(path if taken[path] == 1 else numbered, render(instance))


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")
