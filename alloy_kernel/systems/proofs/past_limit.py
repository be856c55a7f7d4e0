"""Decides by IC3 the goals that a listing of states left open, on the listing's own system."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace

from alloy_kernel.logic.terms import Term
from alloy_kernel.sat.gates import TRUE
from alloy_kernel.sat.solving.watch import Exhausted, TooLarge, Watch
from alloy_kernel.systems.further_states import FurtherStates
from alloy_kernel.systems.overflow import Clamp
from alloy_kernel.systems.proofs.attempt import Latches, Path, Target, completed, reach
from alloy_kernel.systems.proofs.symbolic import from_narrow, outgrows
from alloy_kernel.systems.proofs.tableau import Key, Tableau
from alloy_kernel.systems.reachable import StateSpace
from alloy_kernel.systems.state_variables import goal_literal
from alloy_kernel.systems.transitions import System

MOST_WORK = 30_000_000  # with no time limit: over a million questions to the solver


@contextmanager
def proving(space: StateSpace, watch: Watch, has_timeout: bool) -> Iterator[None]:
    """A limit that is met in the block ends it, and is noted in the space."""
    try:
        with nullcontext() if has_timeout else watch.limited(MOST_WORK):
            yield
    except (Exhausted, TooLarge) as limit:
        space.unproved = f"The proof past it did not finish. {limit}"


def unreachable_goals(
    space: StateSpace,
    asked: Sequence[int],
    watch: Watch,
    is_enough: Callable[[StateSpace], bool] = lambda _: False,
) -> set[int]:
    """Those that no state meets at this width. For each other, the space gains a path and a hit."""
    while (goals := [at for at in asked if not space.hits[at]]) and not is_enough(space):
        terms = [space.goals[at] for at in goals]
        if find_state(space, terms, watch) is None:
            return set(goals)
        assert any(space.hits[at] for at in goals)
    return set()


def find_state(
    space: StateSpace, goals: Sequence[Term], watch: Watch, system: System | None = None
) -> int | None:
    """The number of a reachable state that meets some goal. The space gains a path to it.

    The goals may belong to another `system` with the same cells.
    """
    system = system or space.system
    if (path := path_to(system, goals, watch)) is None:
        return None
    atoms = space.cells.encoding.algebra.atoms
    twins = dict(zip(space.system.relations([])[0], system.relations([])[0], strict=True))
    keys = [
        Key(twins.get(each, each), tuple(atoms(index, each.sort)))
        for each, index in space.cells.cells
    ]
    states = [tuple(place for place, key in enumerate(keys) if key in own) for own in path]
    return FurtherStates(space, watch).add_path(states)


def path_to(system: System, goals: Sequence[Term], watch: Watch) -> Path | None:
    return _reach(system, goals, _meeting(goals), watch)


def has_narrow_start(wide: System, narrow: int, watch: Watch) -> bool:
    """A rule such as "each integer has a row" is met by no state that can do without a bit."""
    return _reach(wide, [], from_narrow(narrow, lambda *_: TRUE), watch) is not None


def path_with_more_bits(
    wide: System, narrow: int, goals: Sequence[Term], watch: Watch
) -> Path | None:
    """From a first state that fits `narrow` bits, to a goal or to a state that needs more."""
    clamp = Clamp(wide.problem.build, wide.problem.scopes.integers)
    wide = replace(wide, invariant=[*map(clamp, wide.invariant)], step=[*map(clamp, wide.step)])

    def target(tableau: Tableau, latches: Latches) -> int:
        either = tableau.universe.algebra.circuit.either
        return either(outgrows(narrow, tableau, latches), _meeting(goals)(tableau, latches))

    return _reach(wide, goals, from_narrow(narrow, target), watch)


def _meeting(goals: Sequence[Term]) -> Target:
    return lambda tableau, _: tableau.universe.algebra.circuit.any(
        [goal_literal(tableau, goal) for goal in goals]
    )


def _reach(system: System, goals: Sequence[Term], target: Target, watch: Watch) -> Path | None:
    """The rules are placed by hand: a tableau would take a step's guard for an invariant."""
    _, witnesses = system.relations(goals)

    def with_rules(tableau: Tableau, latches: Latches) -> int:
        algebra = tableau.universe.algebra
        for each in witnesses:
            now, following = (algebra.inputs_of(tableau.value(each, t)).cells for t in (0, 1))
            for index in (at for at, literal in now.items() if literal != TRUE):
                key = Key(each, tuple(algebra.atoms(index, each.sort)))
                latches[key] = now[index], following[index]
        tableau.state += map(tableau.value, [*system.static, *system.invariant])
        tableau.init += map(tableau.value, system.initial)
        tableau.step += map(tableau.value, system.step)
        tableau.step += (tableau.value(rule, 1) for rule in system.invariant)
        return target(tableau, latches)

    return completed(reach(system.problem, [], with_rules, watch))
