"""Lists the reachable states again with wider integers, while the width limits them."""

from collections.abc import Callable

from alloy_kernel.logic.integers import bits_for
from alloy_kernel.logic.problem import Problem
from alloy_kernel.logic.room import needed_room
from alloy_kernel.logic.scopes import WIDEST
from alloy_kernel.sat.recursive_calls import deep_enough
from alloy_kernel.sat.solving.watch import Exhausted, TooLarge, Watch
from alloy_kernel.search.widths import lack_of_room
from alloy_kernel.systems.reachable import StateSpace

_STATES_BEFORE_GIVING_UP = 250
ROOMY = 8
_FEW_STATES = 1_000


def seems_unbounded(space: StateSpace, needed: int) -> bool:
    """For a number that overflows: whether it does so with `needed` bits and over many states."""
    is_roomy = space.problem.scopes.bitwidth >= max(needed, ROOMY)
    return is_roomy and len(space.states) >= _STATES_BEFORE_GIVING_UP


def explore_widening(
    first: Problem,
    watch: Watch,
    explore: Callable[[Problem], StateSpace],
    widened: Callable[[int], Problem],
    has_answer: Callable[[StateSpace], bool],
    stops_at_answer: bool = False,
) -> StateSpace:
    """The reachable states, at a width that fits the model's numbers and, ideally, every step.

    `has_answer` says that a violation was found, so no pass is at stake. With `stops_at_answer`
    widening ends there. Otherwise it goes on, so that the count of states is complete.
    """
    space = deep_enough(explore, first)
    if not first.may_widen:
        return space
    width, room = first.scopes.bitwidth, needed_room(first, rounds=1)
    while not space.stopped and width < WIDEST and not (stops_at_answer and has_answer(space)):
        is_needed = True
        if width < room.width and not has_answer(space):
            wider = room.width
        elif space.blocked and not seems_unbounded(space, room.width):
            wider = width + width // 3
        elif (
            room.is_estimate
            and len(space.states) < _FEW_STATES
            and not has_answer(space)
            and _starts_at_edge(space)
        ):
            wider, is_needed = width + 1, False
        else:
            break
        try:
            more = deep_enough(explore, widened(min(wider, WIDEST)))
            if more.stopped and sum(map(bool, more.hits)) <= sum(map(bool, space.hits)):
                raise Exhausted(more.stopped)
        except (Exhausted, TooLarge) as error:
            if is_needed or watch.is_overdue:
                space.stopped = lack_of_room(width, wider, error)
            break
        space, width = more, min(wider, WIDEST)
    return space


def _starts_at_edge(space: StateSpace) -> bool:
    """Whether a first state needs every bit, so that one more bit may give other first states."""
    cells = space.cells
    width = space.problem.scopes.bitwidth
    values = (cells.values(space.states[state]).values() for state in space.initial)
    atoms = (atom for state in values for rows in state for row in rows for atom in row)
    return any(isinstance(atom, int) and bits_for(atom) == width for atom in atoms)


def width_warning(space: StateSpace, step: int | None = None) -> str:
    scopes = space.problem.scopes
    step = step or space.depths[space.blocked[0]] + 1
    return (
        f"Step {step} of some trace is blocked only by the bit "
        f"width: it needs an integer that `{scopes.bitwidth} Int` lacks. Bound the number in the "
        f"model, or state a greater width."
    )
