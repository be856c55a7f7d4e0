"""Decides the invariants of `%states` past its limit, so that no pass is owed to the bit width."""

from collections.abc import Sequence

from alloy_kernel.logic.room import needed_room
from alloy_kernel.logic.scopes import WIDEST
from alloy_kernel.search.widths import lack_of_room
from alloy_kernel.semantics.typed import Sig
from alloy_kernel.systems.overflow import computes_integers, one_step_wider
from alloy_kernel.systems.proofs import past_limit
from alloy_kernel.systems.reachability import Listing
from alloy_kernel.systems.reachable import StateSpace
from alloy_kernel.systems.widening import ROOMY, width_warning


def decide_invariants(
    listing: Listing, space: StateSpace, subjects: Sequence[Sig], has_timeout: bool
) -> StateSpace:
    """The space with its proofs and added paths, or one that is listed with wider integers."""
    best = space
    while space.stopped and not all(space.hits):
        following = None
        with past_limit.proving(space, listing.watch, has_timeout):
            if wider := _decide(listing, space, subjects):
                following = listing.space(wider)
        listing.watch.stop()
        best = max(space, best, key=_goals_met)
        if following is None:
            break
        space = following
    return max(space, best, key=_goals_met)


def _goals_met(space: StateSpace) -> int:
    return sum(map(bool, space.hits))


def _decide(listing: Listing, space: StateSpace, subjects: Sequence[Sig]) -> int | None:
    """Gives a greater width, if the verdict needs one."""
    problem, watch = space.problem, listing.watch
    width = problem.scopes.bitwidth
    room = needed_room(problem, rounds=1) if problem.may_widen else None
    if room and width < min(room.width, WIDEST):
        return min(room.width, WIDEST)
    unmet = {at for at, hits in enumerate(space.hits) if not hits}
    if len(space.successors) < space.listed or not space.states:
        unmet = past_limit.unreachable_goals(space, sorted(unmet), watch)
    if not unmet:
        return None
    if room and width < room.width:
        space.unproved = lack_of_room(width, room.width, "")
    elif doubt := _doubt_of_width(listing, space, unmet, bool(room and room.is_estimate)):
        if room and width < min(max(room.width, ROOMY), WIDEST):
            return min(width + width // 3, WIDEST)
        space.unproved = "" if space.blocked else doubt
    elif space.states:
        # A state with a subject in it shows that a pass is earned, and the listing may have none.
        if subjects and not any(map(space.cells.values(space.states[-1]).get, subjects)):
            filled = [problem.build.some(problem.meanings[sig]) for sig in subjects]
            past_limit.find_state(space, filled, watch)
        space.proved = unmet
    return None


def _doubt_of_width(
    listing: Listing, space: StateSpace, unmet: set[int], is_estimate: bool
) -> str | None:
    """None if it is proved that wider integers change nothing."""
    if space.blocked:
        return width_warning(space)
    problem, system, watch = space.problem, space.system, listing.watch
    computes = computes_integers(problem, [*system.step, *system.invariant])
    if not computes and not is_estimate:
        return None
    wide = listing.system(one_step_wider(problem))
    goals = [goal for at, goal in enumerate(listing.goals(wide.problem)) if at in unmet]
    width = problem.scopes.bitwidth
    unsure = f"The proof holds with `{width} Int`, but may be owed to that width."
    if computes:
        if not past_limit.has_narrow_start(wide, width, watch):
            return unsure
        if path := past_limit.path_with_more_bits(wide, width, goals * problem.may_widen, watch):
            return width_warning(space, len(path) - 1) if path[1:] else unsure
    return unsure if is_estimate and past_limit.path_to(wide, goals, watch) else None
