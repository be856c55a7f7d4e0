"""The files that `exec` writes: a test report, and the instances as XML or as pictures."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from alloy_kernel.commands.batch.formats import junit_text
from alloy_kernel.notebook.jobs import Job
from alloy_kernel.notebook.outputs import Failure, Verdict
from alloy_kernel.output_files import CannotWrite, check_report, is_same_file, sealed, write_report

if TYPE_CHECKING:
    from argparse import Namespace

    from alloy_kernel.commands.batch.findings import Finding
    from alloy_kernel.commands.batch.plan import Plan
    from alloy_kernel.semantics.typed import Command


def check_reports(plans: Sequence[Plan], options: Namespace) -> None:
    inputs = [path for each in plans for path in (each.path, *each.reads)]
    if options.theme:
        _check_theme(plans, options.theme)
    junit = options.junit
    if junit:
        check_report(junit, inputs)
    for target, suffix in _exports(options):
        is_folder = target.suffix.lower() != suffix
        check_report(target, inputs, is_folder=is_folder)
        folder = target if is_folder else target.parent
        firsts = {_first_path(target, suffix, *each).name for each in _commands(plans)}
        at_stake = [target]
        # Which numbers are needed is known only after solving, so any that is taken counts.
        for path in [*folder.glob("*"), *([folder / junit.name] if junit else [])]:
            if {path.name, re.sub(r"-\d+(?=\.\w+$)", "", path.name)} & firsts:
                check_report(path, inputs)
                at_stake.append(path)
        if junit and any(is_same_file(junit, each) for each in at_stake):
            raise CannotWrite(junit, f"both --junit and --{suffix[1:]} would write it")


def _check_theme(plans: Sequence[Plan], theme: str) -> None:
    """A mistake in the theme is reported before anything is solved."""
    from alloy_kernel.pictures.theme.theme_language import read_theme

    jobs = (task for each in plans for task in each.tasks if isinstance(task, Job))
    for module in dict.fromkeys(job.model.module for job in jobs):
        read_theme(theme, module)


def write_reports(found: Sequence[Finding], options: Namespace) -> None:
    if options.junit:
        write_report(options.junit, sealed(junit_text(found)))
    for target, suffix in _exports(options):
        taken: Counter[str] = Counter()
        for finding in found:
            for instance in finding.instances:
                path = _first_path(target, suffix, finding.path, instance.command)
                key = path.name.casefold()  # on some disks, `run A` and `run a` would share a file
                taken[key] += 1
                if taken[key] > 1:
                    path = path.with_stem(f"{path.stem}-{taken[key]}")
                is_xml = suffix == ".xml"
                text = instance.to_xml() if is_xml else instance.to_svg(theme=options.theme)
                write_report(path, sealed(text))


def _exports(options: Namespace) -> list[tuple[Path, str]]:
    return [each for each in ((options.xml, ".xml"), (options.svg, ".svg")) if each[0]]


def _commands(plans: Sequence[Plan]) -> Iterator[tuple[Path, Command]]:
    for planned in plans:
        for task in planned.tasks:
            if not isinstance(task, Failure):
                owner = task.result if isinstance(task, Verdict) else task
                yield planned.path, owner.command


def _first_path(target: Path, suffix: str, model: Path, command: Command) -> Path:
    """The file that was named, or one named after the command in the folder that was."""
    label = re.sub(r"\W", "_", command.label)[:80]
    return target if target.suffix.lower() == suffix else target / f"{model.stem}-{label}{suffix}"
