"""What a search of the reachable states found, ready to be shown as text, a table or a graph."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import TYPE_CHECKING, NamedTuple

from alloy_kernel.semantics.typecheck.wording import counted
from alloy_kernel.text.verdicts import headline, printable

if TYPE_CHECKING:
    from alloy_kernel.analysis.examples.faults import Broken
    from alloy_kernel.instances.trace import Trace
    from alloy_kernel.search.answer import Answer
    from alloy_kernel.systems.reachable import StateSpace

Values = Mapping[str, str]  # each variable's value in a state, as text


class Run(NamedTuple):
    """A path through the states, as a table with a row for each step. A cell is a list of lines."""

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
    trace: Callable[[list[int]], Trace] | None = None  # of some states, if their picture says more


@dataclass(frozen=True, eq=False)
class StateReport:
    """All that is shown after the verdict's words."""

    subject: str
    remarks: list[str]
    graph: StateGraph | None = None  # None if a limit came before the search
    run: Run | None = None
    alloy: str | None = None  # the translation of a PlusCal algorithm, if `--show` asks for it

    def headline(self, answer: Answer) -> tuple[str, str]:
        return headline(answer, self.subject)

    @property
    def run_text(self) -> str:
        return (
            "\n".join([*self.run.above, *table_lines(self.run), *self.run.below])
            if self.run
            else ""
        )


@dataclass(frozen=True, eq=False)
class LogReport(StateReport):
    explanation: str = ""
    line: int | None = None  # the first of the log that no behaviour explains


@dataclass(frozen=True, eq=False)
class ExampleReport(StateReport):
    explanation: str = ""
    broken: Sequence[Broken] = ()


def count_text(space: StateSpace, is_all: bool) -> str:
    count = space.count
    text = f"{count} distinct state{'s' * (count != 1)}, depth {space.depth}"
    return text if is_all else f"At least {text}"


def where(space: StateSpace, states: Sequence[int]) -> str:
    """How many states have a fault, and how far the first one is."""
    many, first = counted(len(states), "state"), when(space.depths[states[0]])
    if states[0] >= space.listed:  # its path need not be a shortest one
        return f"in at least {many}, for example {first}"
    return f"in {'at least ' if space.stopped else ''}{many}, first {first}"


def when(steps: int) -> str:
    return f"after {counted(steps, 'step')}" if steps else "at the start"


def listing(values: Values) -> list[str]:
    return [f"{name} = {value}" for name, value in values.items()]


def changes(before: Values, after: Values) -> Values:
    return {name: value for name, value in after.items() if before.get(name) != value}


def table_lines(run: Run) -> list[str]:
    if not run.rows:
        return []
    lines = [run.columns, *(line for row in run.rows for line in zip_longest(*row, fillvalue=""))]
    cells = [[printable(cell) for cell in line] for line in lines]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    text = [" | ".join(map(str.ljust, line, widths)).rstrip() for line in cells]
    return [text[0], "-+-".join("-" * width for width in widths), *text[1:]]
