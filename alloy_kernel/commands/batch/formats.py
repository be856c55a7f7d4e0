"""Findings for programs to read: JSON, and the JUnit XML that Maven and CI servers show."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import asdict
from itertools import groupby
from typing import TYPE_CHECKING, Any
from xml.etree import ElementTree

from alloy_kernel.commands.batch.findings import Finding, exit_code
from alloy_kernel.instances.trace import declared_relations, sorted_tuples
from alloy_kernel.text.verdicts import printable

if TYPE_CHECKING:
    from alloy_kernel.commands.batch.plan import Plan
    from alloy_kernel.diagnostics import Diagnostic
    from alloy_kernel.instances.trace import Scopes, Trace
    from alloy_kernel.model import Instance
    from alloy_kernel.semantics.typed import Command
    from alloy_kernel.systems.actions import ActionCall
    from alloy_kernel.systems.induction.table import TableCell
    from alloy_kernel.systems.steps import TraceStep

Json = dict[str, Any]


def json_text(plans: Sequence[Plan], findings: Sequence[Finding]) -> str:
    warnings = [{"file": str(p.path)} | _diagnostic(each) for p in plans for each in p.warnings]
    results = [_finding(each) for each in findings]
    return json.dumps({"exit_code": exit_code(findings), "results": results, "warnings": warnings})


def _finding(finding: Finding) -> Json:
    command, result = finding.command, finding.result
    table = result.induction if result else None
    log = {"log_line": result.replay.line} if result and result.replay else {}
    return (
        {
            "file": str(finding.path),
            "status": finding.status,
            "label": command and command.label,
            "kind": command and command.kind,
            "place": command and str(command.span),
            "expect": command and command.expect,
            "outcome": result and result.outcome,
            "vacuous": result and result.is_vacuous,
            "optimum": result and result.optimum,
            "optimal": result and result.is_optimal,
            "reason": result and result.reason,
            "seconds": result and round(result.seconds, 4),
            "scopes": result and _scopes(result.scopes),
            "instances": [_instance(each) for each in finding.instances],
            "count": finding.tally and asdict(finding.tally),
            "cost": finding.cost and asdict(finding.cost),
            "errors": [_diagnostic(each) for each in finding.diagnostics],
            "text": finding.text,
        }
        | ({"induction": list(map(_cell, table.cells))} if table else {})
        | log
    )


def _cell(cell: TableCell) -> Json:
    breach = cell.breach
    return {
        "conjunct": cell.conjunct,
        "column": cell.column,
        "status": cell.status,
        "states": breach and _trace(breach.trace)["states"],
        "calls": breach and breach.calls,
        "reach": breach and breach.reach,
        "steps": breach and breach.steps,
    }


def _scopes(scopes: Scopes) -> Json:
    return {
        "sigs": {sig.name: limit for sig, limit in scopes.limits.items()},
        "exact": sorted(sig.name for sig in scopes.exact),
        "ints": scopes.ints,
        "bitwidth": scopes.bitwidth,
        "seq": scopes.max_seq,
        "steps": scopes.steps,
    }


def _instance(instance: Instance) -> Json:
    return _trace(instance.trace) | {"actions": list(map(_step, instance.actions))}


def _step(step: TraceStep) -> Json:
    changes = {
        name: {"added": sorted_tuples(added), "removed": sorted_tuples(removed)}
        for name, (added, removed) in step.changes.items()
    }
    return _call(step) | {"calls": list(map(_call, step.calls)), "changes": changes}


def _call(call: ActionCall | TraceStep) -> Json:
    arguments = {
        name: sorted_tuples(value) if isinstance(value, frozenset) else value
        for name, value in call.arguments.items()
    }
    return {"name": call.name, "arguments": arguments, "text": str(call)}


def _trace(trace: Trace) -> Json:
    relations = list(declared_relations(trace))
    return {
        "states": [
            {repr(each): sorted_tuples(state[each]) for each in relations} for state in trace.states
        ],
        "loop": None if trace.recording else trace.loop,
        "witnesses": {each.name: sorted_tuples(each.value) for each in trace.witnesses},
    }


def _diagnostic(diagnostic: Diagnostic) -> Json:
    return {
        "code": diagnostic.code,
        "source": diagnostic.span.source.name,
        "line": diagnostic.line,
        "column": diagnostic.column,
        "message": diagnostic.message,
        "fix": diagnostic.fix,
    }


def junit_text(findings: Sequence[Finding]) -> str:
    """A suite for each file. An undecided command is an error, since a skipped one would pass."""
    root = ElementTree.Element("testsuites", _totals(findings))
    for path, group in groupby(findings, lambda each: each.path):
        own = list(group)
        suite = ElementTree.SubElement(root, "testsuite", _totals(own), name=printable(str(path)))
        suite.extend([_test_case(each) for each in own])
    ElementTree.indent(root)
    return ElementTree.tostring(root, "unicode", xml_declaration=True) + "\n"


def _totals(findings: Sequence[Finding]) -> dict[str, str]:
    statuses = [each.status for each in findings]
    return {
        "tests": str(len(findings)),
        "failures": str(statuses.count("failed")),
        "errors": str(statuses.count("error") + statuses.count("undecided")),
        "skipped": "0",
        "time": f"{sum(each.result.seconds for each in findings if each.result):.3f}",
    }


def _test_name(command: Command | None) -> str:
    if command is None:
        return "the model loads"
    is_unnamed = command.label.startswith(f"{command.kind}$")
    return f"{command.kind} at {command.span}" if is_unnamed else f"{command.kind} {command.label}"


def _test_case(finding: Finding) -> ElementTree.Element:
    command = finding.command
    case = ElementTree.Element(
        "testcase",
        name=printable(_test_name(command)),
        classname=printable(finding.path.stem),
        file=printable(str(finding.path)),
        time=_totals([finding])["time"],
    )
    lines = finding.text.expandtabs(4).split("\n")
    if command:
        case.set("line", str(command.span.line))
    if command and finding.result:
        lines[0] = f"{command.span}: {lines[0]}"
    lines = [printable(line) for line in lines]
    if finding.status == "ok":
        detail = ElementTree.SubElement(case, "system-out")
    else:
        tag = "failure" if finding.status == "failed" else "error"
        detail = ElementTree.SubElement(case, tag, message=lines[0], type=finding.status)
    detail.text = "\n".join(lines)
    return case
