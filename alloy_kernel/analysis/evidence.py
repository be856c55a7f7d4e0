"""Where to look in a counterexample: the state in which it fails, and the tuples at fault."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from alloy_kernel.analysis.lineage import Lineage, Stored
from alloy_kernel.analysis.why import Place, Reason
from alloy_kernel.instances.trace import Atom, Row, Trace, Tuples
from alloy_kernel.semantics import typed
from alloy_kernel.semantics.library import is_in_library
from alloy_kernel.semantics.typed import Expr, children

# One state decides these: `always p` is false, and `eventually p` true, because of one state.
_DECIDED_IN_ONE_STATE = {("always", False), ("releases", False), ("eventually", True)}


@dataclass(frozen=True)
class Evidence:
    # Each with whether it fails only when the loop comes round to it, as a past operator can.
    failing_states: Mapping[int, bool] = field(default_factory=dict)
    rows: Mapping[Stored, set[Row]] = field(default_factory=dict)
    atoms: Mapping[int, set[Atom]] = field(default_factory=dict)  # by state

    @property
    def first_state(self) -> int:
        """The state to show first."""
        states = [*self.atoms, *(each.state for each in self.rows)]
        return next(iter(self.failing_states), min(states, default=0))


def find_evidence(trace: Trace, reason: Reason) -> Evidence:
    """The stored tuples behind the values that an explanation quotes."""
    lineage = Lineage(trace, reason.formula)
    atoms: dict[int, set[Atom]] = defaultdict(set)
    witnessed = {row for witness in trace.witnesses for row in witness.value}
    for part in _parts(reason):
        for quote in part.given:
            if isinstance(quote.value, frozenset) and len(quote.value) == 1:
                for row in quote.value - witnessed:
                    atoms[part.state].update(row)
        for side, rows in _offenders(lineage, part):
            lineage.follow(side, part.place, rows)
    return Evidence(dict(_failing_states(reason)), lineage.found, atoms)


def _parts(reason: Reason) -> Iterator[Reason]:
    yield reason
    is_sample = reason.remark == "more cases" and not reason.is_temporal  # none is more at fault
    for part in () if is_sample else reason.because:
        yield from _parts(part)


def _failing_states(reason: Reason) -> Iterator[tuple[int, bool]]:
    op = getattr(reason.formula, "op", None)
    if reason.is_temporal and op != "after":
        if reason.truth is None or (op, reason.truth) in _DECIDED_IN_ONE_STATE:
            yield from (
                (part.state, part.place.position != part.state) for part in reason.because[:1]
            )
        return
    for part in reason.because:
        yield from _failing_states(part)


def _offenders(lineage: Lineage, reason: Reason) -> Iterator[tuple[Expr, Tuples | None]]:
    """Each side of a comparison, with the tuples of it that matter, or None if all do."""
    if reason.culprit:
        for operand in reason.culprit.operands:
            lineage.follow(operand.node, operand.place, None)
    formula, truth = reason.formula, reason.truth
    if isinstance(formula, typed.Unary) and formula.op == "not":
        formula, truth = formula.operand, not truth
    is_library_call = isinstance(formula, typed.Call) and is_in_library(formula.function.span)
    if isinstance(formula, typed.Binary) and formula.op in ("in", "="):
        yield from _differences(lineage, formula, reason.place, bool(truth))
    elif reason.values or is_library_call:
        yield from ((side, None) for side in children(formula))


def _differences(
    lineage: Lineage, comparison: typed.Binary, place: Place, truth: bool
) -> Iterator[tuple[Expr, Tuples | None]]:
    left, right = (lineage.rows(side, place) for side in children(comparison))
    if truth:
        yield from ((side, left) for side in children(comparison))
    else:
        yield comparison.left, left - right or None
        # What `a in b` lacks on the right cannot be lit, so light what is there instead.
        yield comparison.right, (right - left or None) if comparison.op == "=" else None
