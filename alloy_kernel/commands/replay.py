"""`alloy-kernel replay`, from its arguments to its exit code."""

from __future__ import annotations

import sys
from dataclasses import replace
from typing import TYPE_CHECKING

from alloy_kernel.commands.batch.findings import exit_code
from alloy_kernel.commands.batch.plan import Plan, read_module
from alloy_kernel.commands.batch.solving import Wanted, findings
from alloy_kernel.diagnostics import AlloyError, Diagnostic, Source, Span
from alloy_kernel.model import Exploration
from alloy_kernel.notebook.jobs import Survey
from alloy_kernel.notebook.outputs import Failure
from alloy_kernel.systems.replay.log_lines import log_file

if TYPE_CHECKING:
    from argparse import Namespace


def replay_log(options: Namespace) -> int:
    warnings: list[Diagnostic] = []
    try:
        task: Survey | Failure = _survey(options, warnings)
    except AlloyError as error:
        task = Failure.of(error)
    warnings = [each for each in warnings if not (options.ints and each.code == "ints")]
    for warning in warnings:
        print(f"{warning}\n", file=sys.stderr)
    plans = [Plan(options.model, [task], warnings)]
    [finding] = findings(plans, Wanted(instances=1), None)
    if options.json:
        from alloy_kernel.commands.batch.formats import json_text

        print(json_text(plans, [finding]))
    else:
        print(finding.text, file=sys.stdout if finding.result else sys.stderr)
    return exit_code([finding])


def _survey(options: Namespace, warnings: list[Diagnostic]) -> Survey:
    model, settings = read_module(options.model, warnings)
    system = Span(Source("--system", options.system), 0, len(options.system))
    exploration = Exploration.of_log(log_file(options.log), model, system)
    warnings += exploration.warnings
    names = ("ints", "timeout", "memory")
    given = {name: value for name in names if (value := getattr(options, name))}
    return Survey(exploration, replace(settings, **given))
