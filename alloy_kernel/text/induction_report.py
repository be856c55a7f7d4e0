"""The table of a test of induction, and each of its failures, as words."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, cast

from alloy_kernel.analysis.why import Reason, explain_formula
from alloy_kernel.semantics.typecheck.wording import counted
from alloy_kernel.text.explanations import reason_text
from alloy_kernel.text.state_report import Run, StateReport, table_lines, when
from alloy_kernel.text.verdicts import clipped, headline, path_text, scopes_text

if TYPE_CHECKING:
    from alloy_kernel.search.answer import Answer
    from alloy_kernel.systems.induction.table import Breach, Lack, Status, Table, TableCell

STATUS_WORDS: dict[Status, str] = {
    "holds": "holds",
    "fails": "FAILS",
    "never": "never fires",
    "undecided": "undecided",
}
_LACKS: dict[Lack, str] = {
    "state": "the facts allow no state",
    "initial state": "there is no initial state",
    "invariant state": "no state satisfies the invariant",
    "step": "no step is possible from a state that satisfies the invariant",
    "domain": "it has nothing to range over",
    "premise": "its premise never holds",
    "subject": "all that it speaks of is empty",
}
_LONGEST_CONJUNCT, _LONGEST_COLUMN = 60, 24


@dataclass(frozen=True, eq=False, kw_only=True)
class InductionReport(StateReport):
    table: Table

    def headline(self, answer: Answer) -> tuple[str, str]:
        verdict, subject = headline(answer, self.subject)
        if answer.cause:
            subject = f"{self.subject} is vacuous, since {_LACKS[self.table.lacks[0]]}"
        if answer.outcome == "sat" and not self.table.is_refuted:
            verdict = "Counterexample found to induction, not to the invariant"
        return verdict, subject

    @property
    def run_text(self) -> str:
        parts = [self.table_text]
        for cell in self.table.cells:
            if breach := cell.breach:
                states = path_text(breach.trace, breach.trace_steps)
                lines = [breach_title(cell), reach_text(breach), states, why_text(breach)]
                parts.append("\n".join(lines))
        return "\n\n".join(parts)

    @property
    def table_text(self) -> str:
        rows = [
            [[conjunct_label(row[0])], *([status_text(c, at)] for at, c in enumerate(row))]
            for row in self.table.rows
        ]
        columns = ["Conjunct", *map(column_label, self.table.columns)]
        return "\n".join(table_lines(Run([], [], columns, rows, [])))


def induction_report(answer: Answer) -> StateReport:
    subject = f"induct {answer.command.label}"
    if answer.states is None:
        return StateReport(subject, [answer.reason or ""])
    table = cast("Table", answer.states)
    scopes = scopes_text(replace(answer.scopes, steps=None), answer.command)
    return InductionReport(subject, [scopes, *_remarks(answer, table)], table=table)


def _remarks(answer: Answer, table: Table) -> Iterator[str]:
    failed = sum(cell.status == "fails" for cell in table.cells)
    count = f"{failed} of {counted(len(table.cells), 'cell')} fail{'s' * (failed == 1)}."
    if table.is_refuted:
        yield f"{count} The invariant is false: a state that breaks it is reachable."
    elif failed:
        yield f"{count} The invariant is not inductive, but it may hold in every reachable state."
    elif answer.outcome == "unsat" and not answer.cause:
        yield "The invariant is inductive, so it holds for traces of any length in this scope."
    if answer.reason:
        yield answer.reason
    if table.lacks and not answer.cause:
        yield from (f"Some cells test nothing, since {_LACKS[lack]}." for lack in table.lacks)
    idle = [f"`{column_label(c.column)}`" for c in table.rows[0][1:] if c.status == "never"]
    if idle and not table.lacks:
        yield f"Never fires from a state that satisfies the invariant: {', '.join(idle)}."
    if places := dict.fromkeys(map(str, table.step_facts)):
        yield f"Assumed of each step: the facts at {'; '.join(places)}."
    if places := dict.fromkeys(map(str, table.unused_facts)):
        yield f"Not used, since they read more than a step: the facts at {'; '.join(places)}."


def status_text(cell: TableCell, column: int) -> str:
    return "no state" if cell.status == "never" and not column else STATUS_WORDS[cell.status]


def conjunct_label(cell: TableCell) -> str:
    return clipped(" ".join(cell.conjunct.split()), _LONGEST_CONJUNCT)


def column_label(column: str) -> str:
    return clipped(" ".join(column.split()), _LONGEST_COLUMN)


def breach_title(cell: TableCell) -> str:
    assert cell.breach
    verb = "does not establish" if len(cell.breach.trace.states) == 1 else "does not keep"
    return f"`{column_label(cell.column)}` {verb} `{conjunct_label(cell)}`."


def reach_text(breach: Breach) -> str:
    if breach.reach == "reachable":
        return f"State 0 is reachable {when(breach.steps or 0)}, so the invariant is false."
    if breach.reach == "unreachable":
        return "State 0 is unreachable. Add a conjunct that rules it out."
    return "Whether state 0 is reachable is not known. If it is not, add a conjunct against it."


def reason_of(breach: Breach) -> Reason:
    """Why the conjunct is not true in the last state."""
    return explain_formula(breach.trace, breach.conjunct, len(breach.trace.states) - 1)


def why_text(breach: Breach) -> str:
    return reason_text(reason_of(breach), True, True)
