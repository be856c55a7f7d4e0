"""A count of instances, and the cost of a command, as plain text."""

from __future__ import annotations

from typing import TYPE_CHECKING

from alloy_kernel.text.induction_report import InductionReport
from alloy_kernel.text.state_report import ExampleReport, LogReport
from alloy_kernel.text.verdicts import command_text, headline, remarks, scopes_text

if TYPE_CHECKING:
    from alloy_kernel.search.answer import Answer
    from alloy_kernel.search.cost import Cost
    from alloy_kernel.search.counting import Tally
    from alloy_kernel.text.state_report import StateReport

_SHAPES = "Those that differ only in the names of atoms, or in their witnesses, count as one."
_TRACES = "Each is a whole infinite trace, counted once however its loop is unrolled."
_STATES = "These are the reachable states that the search found. It has no instances to count."


def tally_text(tally: Tally, answer: Answer, report: StateReport | None) -> str:
    command, bound = answer.command, tally.bound.capitalize()
    if isinstance(report, InductionReport):
        first = f"{bound} {_amount(tally.number, 'counterexample')} to induction: {report.subject}"
        return f"{first}\nOne is sought for each cell of the table, and no more are counted."
    if isinstance(report, LogReport | ExampleReport):
        first = ": ".join(report.headline(answer))
        sought = "behaviour" if isinstance(report, LogReport) else "instance"
        return f"{first}\nOne {sought} is sought, and no more are counted."
    if report:
        first = f"{bound} {_amount(tally.number, 'distinct state')}: {report.subject}"
        return "\n".join(filter(None, [first, _STATES, tally.reason]))
    if not tally.number:  # the verdict's own words, which tell a pass from a vacuous check
        lines = [": ".join(headline(answer)), *remarks(answer)]
        return "\n".join([*lines, f"The count is {'0' if tally.is_exact else 'not known'}."])
    first = f"{bound} {_amount(tally.number, command.sought)}: {headline(answer)[1]}"
    traces = _TRACES if answer.scopes.steps else None
    scopes = scopes_text(answer.scopes, command)
    reason = (tally.reason or "").replace(". ", ".\n")  # JupyterLab wraps a long line mid-word
    return "\n".join(filter(None, [first, scopes, reason, traces, _SHAPES]))


def cost_text(cost: Cost, answer: Answer, report: StateReport | None) -> str:
    subject = report.subject if report else command_text(answer.command)
    lines = [
        f"Cost of {f'replay {answer.command.label}' if isinstance(report, LogReport) else subject}"
    ]
    if not report:
        lines.append(scopes_text(answer.scopes, answer.command))
    if answer.outcome == "undecided":
        lines.append(f"This is as far as it got. {answer.reason}")
    if cost.atoms or cost.variables or not report:
        sizes = {"atom": cost.atoms, "primary variable": cost.variables, "gate": cost.gates}
        size = ", ".join(_amount(number, noun) for noun, number in sizes.items())
        lines.append(f"Formula{' of one step' if report else ''}: {size}")
    if cost.conflicts is not None:
        lines.append(f"Solver: {_amount(cost.conflicts, 'conflict')}")
    rows = {**cost.seconds, "total": sum(cost.seconds.values())}
    lines += (f"  {phase:12}{1000 * seconds:10,.1f} ms" for phase, seconds in rows.items())
    return "\n".join(lines)


def _amount(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
