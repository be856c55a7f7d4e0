"""What became of one command, and whether that is as expected."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from alloy_kernel.notebook.jobs import unmet_expectation

if TYPE_CHECKING:
    from collections.abc import Iterable

    from alloy_kernel.diagnostics import Diagnostic
    from alloy_kernel.model import Instance, Result
    from alloy_kernel.search.cost import Cost
    from alloy_kernel.search.counting import Tally
    from alloy_kernel.semantics.typed import Command

Status = Literal["ok", "failed", "error", "undecided"]
# From the gravest down: a run's exit code is that of its gravest finding.
_EXIT_CODES: dict[Status, int] = {"error": 2, "failed": 1, "undecided": 3, "ok": 0}


@dataclass(frozen=True)
class Finding:
    """With no `command`, it is about the file as a whole."""

    path: Path
    status: Status
    text: str
    command: Command | None = None
    result: Result | None = None
    instances: tuple[Instance, ...] = ()
    diagnostics: tuple[Diagnostic, ...] = ()
    tally: Tally | None = None  # this and the cost, only if they were asked for
    cost: Cost | None = None


def status_of(result: Result) -> Status:
    command = result.command
    if result.outcome == "undecided":
        return "undecided"
    is_wanted = command.kind == "run" if command.expect is None else command.expect
    if is_wanted and command.objective and not result.is_optimal:
        return "undecided" if result.reason else "failed"  # or else the number never has a value
    if command.expect is not None:
        return "failed" if unmet_expectation(result) else "ok"
    if command.kind == "run":
        return "ok" if result.outcome == "sat" else "failed"
    return "ok" if result.is_pass else "failed"


def exit_code(findings: Iterable[Finding]) -> int:
    statuses = {each.status for each in findings}
    return next((code for status, code in _EXIT_CODES.items() if status in statuses), 0)
