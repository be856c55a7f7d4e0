"""The strategy behind `%induct`: tests each conjunct at the start, and across each action."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

from alloy_kernel.diagnostics import AlloyError
from alloy_kernel.instances.evaluator import Evaluator
from alloy_kernel.search.answer import Answer, Cause, Outcome
from alloy_kernel.search.options import Options, Progress, Undecided
from alloy_kernel.search.rewriting import conjunction
from alloy_kernel.semantics import typed
from alloy_kernel.semantics.typed import FORMULA, Claim, Expr
from alloy_kernel.systems.actions import calls_at
from alloy_kernel.systems.induction.grid import (
    TableColumn,
    action_columns,
    conjuncts_of,
    other_steps,
    start_column,
)
from alloy_kernel.systems.induction.origin import Origins
from alloy_kernel.systems.induction.pairs import Pairs
from alloy_kernel.systems.induction.table import Breach, Lack, Status, Table, TableCell
from alloy_kernel.systems.invariants_check import unsearched
from alloy_kernel.systems.reachability import Machine
from alloy_kernel.systems.steps import steps_of
from alloy_kernel.systems.subjects import claims_emptiness, some_of, subjects

_CAUSES: dict[Lack, Cause] = {"state": "facts", "domain": "domain", "subject": "empty"}
# For an invariant, the formulas that some state must satisfy for it to be put to the test.
Occasions = Callable[[Expr], dict[Lack, Expr]]


def check_induction(machine: Machine, options: Options, occasions: Occasions) -> Answer:
    """The outcome is "sat" if a cell fails, whether or not its first state is reachable."""
    try:
        return _Induction(machine, options, occasions).answer()
    except Undecided as reason:
        return unsearched(machine.module, machine.command, options, str(reason), 0.0)


class _Induction:
    def __init__(self, machine: Machine, options: Options, occasions: Occasions) -> None:
        self._occasions = occasions
        self._machine, self._options, self._watch = machine, options, options.started_watch()
        self._conjuncts = conjuncts_of(machine)
        self._invariant = conjunction(machine.span, [each.body for each in self._conjuncts])
        self._pairs = Pairs(machine, self._conjuncts, options.ints, self._watch)
        self._reason: str | None = None  # why the first question that is undecided is so

    def answer(self) -> Answer:
        machine, pairs = self._machine, self._pairs
        start = self._cells(start_column(machine), is_initial=True)
        steps = list(self._step_columns())
        lacks = list(self._lacks(start, steps))
        # Reachability comes last, so that it takes no time from the verdict.
        origins = Origins(machine, self._options_left)
        rows = [[_traced(c, origins) for c in row] for row in zip(start, *steps, strict=True)]
        columns = [cell.column for cell in rows[0]]
        table = Table(columns, rows, lacks, pairs.unused_facts, pairs.step_facts)
        breach = next((cell.breach for cell in table.cells if cell.breach), None)
        outcome: Outcome = "sat" if breach else "undecided" if self._reason else "unsat"
        is_vacuous = outcome == "unsat" and bool(lacks)
        return Answer(
            machine.command,
            self._options,
            pairs.problem,
            outcome,
            self._reason,
            self._watch.seconds,
            breach.trace if breach else None,
            pass_kind="vacuous" if is_vacuous else "earned",
            cause=_CAUSES.get(lacks[0], "premise") if is_vacuous else None,
            states=table,
        )

    def _step_columns(self) -> Iterator[list[TableCell]]:
        named = action_columns(self._machine)
        yield from map(self._cells, named)
        other = other_steps(self._machine, named)
        try:
            cells = self._cells(other)
        except AlloyError:  # an action that chooses a set cannot be negated
            cells = self._cells(TableColumn("any step", None, []) if named else other)
        if not named or cells[0].status != "never":
            yield cells

    def _cells(self, column: TableColumn, is_initial: bool = False) -> list[TableCell]:
        machine = self._machine
        assumed = [machine.init.body] if is_initial else [self._invariant, machine.step.body]
        assumed += [column.condition] if column.condition else []
        occurs = self._exists(assumed, 1 if is_initial else 2, is_initial)
        if not occurs:
            status: Status = "undecided" if occurs is None else "never"
            return [TableCell(each.name or "", column.name, status) for each in self._conjuncts]
        return [self._cell(each, column, assumed, is_initial) for each in self._conjuncts]

    def _cell(
        self, conjunct: Claim, column: TableColumn, assumed: list[Expr], is_initial: bool
    ) -> TableCell:
        cell, claim = TableCell(conjunct.name or "", column.name, "holds"), conjunct.body
        claim = claim if is_initial else typed.Unary(claim.span, FORMULA, "after", claim)
        try:
            trace = self._pairs.breaking(assumed, claim, 1 if is_initial else 2)
        except Undecided as reason:
            self._reason = self._reason or str(reason)
            return replace(cell, status="undecided")
        if trace is None:
            return cell
        steps = (
            [] if is_initial else steps_of(trace, [calls_at(Evaluator(trace), column.actions, 0)])
        )
        return replace(cell, status="fails", breach=Breach(trace, conjunct.body, steps))

    def _exists(self, assumed: list[Expr], states: int, is_initial: bool = False) -> bool | None:
        try:
            return self._pairs.exists(assumed, states, is_initial)
        except Undecided as reason:
            self._reason = self._reason or str(reason)
            return None

    def _lacks(self, start: list[TableCell], steps: list[list[TableCell]]) -> Iterator[Lack]:
        if start[0].status == "never":
            yield "state" if self._exists([], 1) is False else "initial state"
        if all(cells[0].status == "never" for cells in steps):
            yield "invariant state" if self._exists([self._invariant], 1) is False else "step"
        elif all(cell.status != "fails" for cells in (start, *steps) for cell in cells):
            yield from islice(self._untested(), 1)

    def _untested(self) -> Iterator[Lack]:
        """Why the facts alone keep the invariant from being put to the test."""
        machine, sigs = self._machine, subjects(self._invariant)
        for lack, occasion in self._occasions(self._invariant).items():
            if self._exists([occasion], 1) is False:
                yield lack
        if sigs and self._exists([some_of(sigs, machine.span)], 1) is False:
            check = replace(machine.command, formula=self._invariant)
            if not claims_emptiness(machine.module, check, self._options):
                yield "subject"

    def _options_left(self) -> Options:
        options, spent = self._options, self._watch.seconds
        if options.timeout is not None and spent >= options.timeout:
            raise Undecided

        def report(progress: Progress) -> None:
            if options.progress:
                options.progress(Progress(progress.phase, None, spent + progress.seconds))

        timeout = None if options.timeout is None else options.timeout - spent
        return replace(options, timeout=timeout, progress=report)


def _traced(cell: TableCell, origins: Origins) -> TableCell:
    if cell.breach is None:
        return cell
    reach, steps = origins.reach(cell.breach.trace)
    return replace(cell, breach=replace(cell.breach, reach=reach, steps=steps))
