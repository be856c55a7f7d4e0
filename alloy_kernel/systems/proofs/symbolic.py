"""The engine that proves: IC3 on the tableau of the facts and the command."""

from __future__ import annotations

from collections.abc import Generator, Sequence
from contextlib import closing
from functools import partial
from math import inf

from alloy_kernel.logic.lower import lower
from alloy_kernel.logic.problem import Problem
from alloy_kernel.logic.room import needed_room
from alloy_kernel.logic.scopes import MOST_STEPS, WIDEST
from alloy_kernel.logic.switches import SWITCHES
from alloy_kernel.logic.terms import Term
from alloy_kernel.sat.encoding import Encoding
from alloy_kernel.sat.gates import TRUE
from alloy_kernel.sat.solving.watch import Watch
from alloy_kernel.search.bounded import Settled
from alloy_kernel.search.shortest import find_shortest
from alloy_kernel.search.widths import Found, glance_further
from alloy_kernel.systems.overflow import Clamp, computes_integers, step_width
from alloy_kernel.systems.proofs.attempt import Latches, Path, Target, all_awaited, fair_loop, reach
from alloy_kernel.systems.proofs.engine import (
    EVERY_STATE,
    Engine,
    GaveUp,
    found_at,
    outside_scope,
    proved,
)
from alloy_kernel.systems.proofs.fair_cycles import has_no_fair_cycle
from alloy_kernel.systems.proofs.tableau import Key, Tableau

_METHOD = "an inductive invariant was found and checked"
_CONFLICTS_TO_CLOSE = 3_000  # a path into a lasso
_STEPS_TO_CLOSE = 10
_ROOMY = 7  # a number that outgrows these bits and the model's own needs seems to have no bound
_COST_OF_A_REMARK = _LEAD_OF_IC3 = 300
_LISTED = GaveUp("no search is needed any more")


def prove(problem: Problem, watch: Watch) -> Engine:
    """An unstated width grows until wider integers are proved to change nothing."""
    room = needed_room(problem, rounds=1) if problem.may_widen else None
    while True:
        method = _METHOD
        listing = has_no_fair_cycle(problem, _formulas(problem), all_awaited, watch)
        if (answer := (yield from _raced(_refute(problem, watch), listing))) is _LISTED:
            method = EVERY_STATE
        elif answer:
            return answer
        width = problem.scopes.bitwidth
        if room is None:
            is_cut = yield from _overflows(problem, watch, _COST_OF_A_REMARK)
            return proved(problem, method, outside_scope(problem) if is_cut else "")
        if width < room.width <= WIDEST:
            problem = _at_width(problem, room.width)
        elif width < room.width or (yield from _depends_on_width(problem, watch)):
            if width >= min(max(_ROOMY, room.width + 2), WIDEST) or room.width > WIDEST:
                return GaveUp(
                    f"There is none of any length with `{width} Int`, but some step is blocked "
                    "only by the bit width. Bound the number in the model, or state a width.",
                    is_final=True,
                )
            problem = _at_width(problem, width + 1)
        elif room.is_estimate and (
            found := glance_further(width, partial(_glance, problem, watch), watch)
        ):
            assert found[1]
            return Settled("sat", found=(found[0], found[1]))
        else:
            return proved(problem, method)


def _raced(
    search: Generator[float, None, Settled | GaveUp | None], listing: Generator[float, None, bool]
) -> Generator[float, None, Settled | GaveUp | None]:
    """What the search gives, or `_LISTED` if the listing shows first that there is no trace."""
    lead = _LEAD_OF_IC3 if SWITCHES.lists_tableau else inf
    lead = lead if SWITCHES.proves else -inf
    with closing(search), closing(listing):
        while True:
            is_listing = lead < 0
            try:
                cost = next(listing if is_listing else search)
            except StopIteration as end:
                if not is_listing or end.value:
                    return _LISTED if is_listing else end.value
                if not SWITCHES.proves:
                    return GaveUp()
                lead = inf
                continue
            lead += 3 * cost if is_listing else -cost
            yield cost


def _at_width(problem: Problem, width: int) -> Problem:
    scopes = problem.scopes
    return lower(problem.module, problem.command, scopes.ints, width, scopes)


def _glance(problem: Problem, watch: Watch, width: int, conflicts: int | None) -> Found:
    encoding = Encoding(_at_width(problem, width), watch, pins=True)
    return encoding, find_shortest(encoding, conflicts)


def _formulas(problem: Problem) -> list[Term]:
    return [each.formula for each in problem.constraints]


def _refute(problem: Problem, watch: Watch) -> Generator[float, None, Settled | GaveUp | None]:
    """None if there is no trace. Most assertions need only the first, easier question."""
    assert problem.scopes.steps
    encoding, least = Encoding(problem, watch), problem.scopes.steps[0]
    if (path := (yield from reach(problem, _formulas(problem), all_awaited, watch))) is None:
        return None
    for length in (len(path), len(path) + _STEPS_TO_CLOSE) if 1 < len(path) <= MOST_STEPS else ():
        length = min(max(length, least), MOST_STEPS)
        assumed = _along(encoding, path[:-1])
        if found := found_at(encoding, length, assumed, _CONFLICTS_TO_CLOSE):
            return found
    if (path := (yield from reach(problem, _formulas(problem), fair_loop, watch))) is None:
        return None
    states = path[:-1]  # the last is the loop's start again
    if len(states) > MOST_STEPS:
        return GaveUp(f"There is a longer one, and the limit for a trace is {MOST_STEPS:,}.")
    return found_at(encoding, max(len(states), least), _along(encoding, states), None) or GaveUp(
        "The proof met a loop that seems to break the claim, but no trace could be made of it."
    )


def _along(encoding: Encoding, states: Path) -> list[int]:
    """What to assume for a trace that starts with these states."""
    algebra, assumed = encoding.algebra, []
    relations = [term for term in encoding.problem.meanings.values() if term.op == "relation"]
    for time, state in enumerate(states):
        for term in relations:
            for index, x in algebra.inputs_of(encoding.translator.value(term, time)).cells.items():
                is_true = x == TRUE or Key(term, tuple(algebra.atoms(index, term.sort))) in state
                assumed.append(x if is_true else -x)
    return list(dict.fromkeys(assumed))


def _depends_on_width(problem: Problem, watch: Watch) -> Generator[float, None, bool]:
    """Whether wider integers give a state that this width lacks, or a trace."""
    if not computes_integers(problem, _formulas(problem)):
        return False
    if (yield from _overflows(problem, watch, inf)):
        return True
    wide, formulas = _one_step_wider(problem)
    narrow = problem.scopes.bitwidth
    # A rule such as "each integer has a row" is met by no state that fits, and then says nothing.
    if not (yield from reach(wide, formulas, from_narrow(narrow, lambda *_: TRUE), watch)):
        return bool((yield from reach(problem, _formulas(problem), lambda *_: TRUE, watch)))

    def has_trace() -> Generator[float, None, GaveUp | None]:
        for target in (all_awaited, fair_loop):
            if not (yield from reach(wide, formulas, from_narrow(narrow, target), watch)):
                return None
        return GaveUp()

    listing = has_no_fair_cycle(wide, formulas, from_narrow(narrow, all_awaited), watch)
    answer = yield from _raced(has_trace(), listing)
    return answer is not None and answer is not _LISTED


def _overflows(problem: Problem, watch: Watch, most_cost: float) -> Generator[float, None, bool]:
    if not computes_integers(problem, _formulas(problem)) or problem.scopes.bitwidth >= WIDEST:
        return False
    narrow = problem.scopes.bitwidth
    search = reach(*_one_step_wider(problem), from_narrow(narrow, partial(outgrows, narrow)), watch)
    try:
        while most_cost > 0:
            cost = next(search)
            most_cost -= cost
            yield cost
    except StopIteration as end:
        return end.value is not None
    finally:
        search.close()
    return False


def _one_step_wider(problem: Problem) -> tuple[Problem, Sequence[Term]]:
    """There, each greater number is held at the widest integer, so that its step can be taken."""
    wide = _at_width(problem, step_width(problem, problem.in_binary))
    return wide, list(map(Clamp(wide.build, wide.scopes.integers), _formulas(wide)))


def from_narrow(narrow: int, target: Target) -> Target:
    def with_narrow_start(tableau: Tableau, latches: Latches) -> int:
        first = {key: pair for key, pair in latches.items() if key.time == 0}
        tableau.init.append(-outgrows(narrow, tableau, first))
        return target(tableau, latches)

    return with_narrow_start


def outgrows(narrow: int, tableau: Tableau, latches: Latches) -> int:
    universe = tableau.universe
    return universe.algebra.circuit.any(
        now
        for key, (now, _) in latches.items()
        if isinstance(key.owner, Term) and key.owner.op == "relation"
        if any(universe.needs_more_bits(atom, narrow) for atom in key.atoms)
    )
