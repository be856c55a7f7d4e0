"""What a search of the reachable states found, ready to be shown as text, a table or a graph."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import TYPE_CHECKING, NamedTuple

from alloy_kernel.semantics.typecheck.wording import counted
from alloy_kernel.text.verdicts import NOT_A_PASS, printable, verdict_words

if TYPE_CHECKING:
    from alloy_kernel.instances.trace import Scopes, Trace
    from alloy_kernel.search.options import Outcome
    from alloy_kernel.semantics.typed import Command
    from alloy_kernel.systems.reachable import StateSpace

Values = Mapping[str, str]  # each variable's value in a state, as text


class Run(NamedTuple):
    """A table with a row for each step. A cell is some lines."""

    states: Sequence[int]
    above: list[str]
    columns: list[str]
    rows: list[list[list[str]]]
    below: list[str]


@dataclass(frozen=True, eq=False)
class StateGraph:
    space: StateSpace
    values: Callable[[int], Values]
    actions: Callable[[int, int], list[str]]  # the names of a step; none if it is not to be drawn
    faults: Mapping[int, str]  # what is wrong with a state
    ends: frozenset[int] = frozenset()  # where the run is over
    instance: Callable[[int], Trace] | None = None  # a state, if its picture says more


@dataclass(frozen=True, eq=False)
class StateReport:
    """`outcome` is "sat" for a counterexample or, with nothing to check, for any state."""

    command: Command
    outcome: Outcome
    subject: str
    remarks: list[str]
    scopes: Scopes
    graph: StateGraph = field(repr=False)
    run: Run | None = None
    reason: str | None = None  # why it is undecided
    alloy: str | None = None  # the translation of a PlusCal algorithm, if `--show` asks for it
    seconds: float = 0.0
    is_vacuous: bool = False

    @property
    def count(self) -> int:
        """Of the distinct states found."""
        return count_of(self.graph.space)

    @property
    def depth(self) -> int:
        """The steps that the farthest state is from a first one."""
        return max(self.graph.space.depths, default=0)

    @property
    def verdict(self) -> str:
        return NOT_A_PASS if self.is_vacuous else verdict_words(self.command, self.outcome)

    def __str__(self) -> str:
        parts = ["\n".join([f"{self.verdict}: {self.subject}", *self.remarks])]
        if self.run:
            parts.append("\n".join([*self.run.above, *_table(self.run), *self.run.below]))
        return "\n\n".join(parts)


def count_of(space: StateSpace) -> int:
    return sum(map(len, space.configurations().values()))


def count_text(space: StateSpace, is_all: bool) -> str:
    count, depth = count_of(space), max(space.depths, default=0)
    text = f"{count} distinct state{'' if count == 1 else 's'}, depth {depth}"
    return text if is_all else f"At least {text}"


def when(steps: int) -> str:
    return f"after {counted(steps, 'step')}" if steps else "at the start"


def listing(values: Values) -> list[str]:
    return [f"{name} = {value}" for name, value in values.items()]


def changes(before: Values, after: Values) -> Values:
    return {name: value for name, value in after.items() if before.get(name) != value}


def _table(run: Run) -> list[str]:
    if not run.rows:
        return []
    lines = [run.columns, *(line for row in run.rows for line in zip_longest(*row, fillvalue=""))]
    cells = [[printable(cell) for cell in line] for line in lines]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    text = [" | ".join(map(str.ljust, line, widths)).rstrip() for line in cells]
    return [text[0], "-+-".join("-" * width for width in widths), *text[1:]]
