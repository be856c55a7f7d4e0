"""`alloy-kernel replay`, from its arguments to its exit code."""

import sys
from argparse import Namespace
from dataclasses import replace

from alloy_kernel.commands.batch.findings import exit_code
from alloy_kernel.commands.batch.plan import Plan, Task, model_of
from alloy_kernel.commands.batch.solving import Wanted, findings
from alloy_kernel.diagnostics import AlloyError, Source
from alloy_kernel.model import Exploration
from alloy_kernel.notebook.jobs import Survey
from alloy_kernel.notebook.outputs import Failure
from alloy_kernel.systems.replay.log_lines import log_file


def replay_log(options: Namespace) -> int:
    try:
        task = _task(options)
    except AlloyError as error:
        task = Failure.of(error)
    plans = [Plan(options.model, [task])]
    [finding] = findings(plans, Wanted(instances=1), None)
    if options.json:
        from alloy_kernel.commands.batch.formats import json_text

        print(json_text(plans, [finding]))
    else:
        print(finding.text, file=sys.stdout if finding.result else sys.stderr)
    return exit_code([finding])


def _task(options: Namespace) -> Task:
    model, settings, messages = model_of(options.model, options.ints)
    if model is None:
        return Failure("\n\n".join(messages))
    system = Source("--system", options.system).whole
    exploration = Exploration.of_log(log_file(options.log), model, system)
    for warning in (*messages, *exploration.warnings):
        print(f"{warning}\n", file=sys.stderr)
    names = ("ints", "timeout", "memory")
    given = {name: value for name in names if (value := getattr(options, name))}
    return Survey(exploration, replace(settings, **given))
