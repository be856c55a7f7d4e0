"""What a test of induction found: a row for each conjunct, and a column for each kind of step."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from alloy_kernel.diagnostics import Span
from alloy_kernel.instances.trace import Trace
from alloy_kernel.semantics.typed import Expr
from alloy_kernel.systems.steps import TraceStep

# "never": the column has no initial state, or no step from a state that satisfies the invariant.
Status = Literal["holds", "fails", "never", "undecided"]
Reach = Literal["reachable", "unreachable", "not known"]
# What there is none of, so that cells hold with nothing tested.
Lack = Literal["state", "initial state", "invariant state", "step", "domain", "premise", "subject"]


@dataclass(frozen=True, eq=False)
class Breach:
    """An initial state that breaks a conjunct, or a step to such a state from the invariant."""

    trace: Trace  # of one state or two; the last repeats, whether or not the step allows that
    conjunct: Expr  # not true in the last state
    trace_steps: Sequence[TraceStep] = ()  # none for an initial state
    reach: Reach = "not known"  # of the first state
    steps: int | None = None  # of a path to it, if it is reachable

    @property
    def calls(self) -> list[str]:
        """The actions that the step satisfies, with their arguments."""
        return [str(call) for step in self.trace_steps for call in step.calls]


@dataclass(frozen=True)
class TableCell:
    conjunct: str
    column: str
    status: Status
    breach: Breach | None = None


@dataclass(frozen=True)
class Table:
    columns: Sequence[str]  # the initial condition comes first
    rows: Sequence[Sequence[TableCell]]
    lacks: Sequence[Lack] = ()
    unused_facts: Sequence[Span] = ()  # they read more than a step
    step_facts: Sequence[Span] = ()  # they limit every step, and are assumed of the one tested

    @property
    def cells(self) -> list[TableCell]:
        return [cell for row in self.rows for cell in row]

    @property
    def is_refuted(self) -> bool:
        """Whether the invariant is known to be false, and not merely too weak."""
        return any(cell.breach and cell.breach.reach == "reachable" for cell in self.cells)
