"""The engine that lists the reachable states. It decides `always P` for a small system."""

from __future__ import annotations

from functools import partial

from alloy_kernel.logic.lower import lower
from alloy_kernel.logic.problem import AsSystem, Problem
from alloy_kernel.logic.scopes import MOST_STEPS
from alloy_kernel.logic.terms import Term
from alloy_kernel.sat.encoding import Encoding
from alloy_kernel.sat.solving.watch import Watch
from alloy_kernel.search.bounded import Settled
from alloy_kernel.semantics.typecheck.wording import counted
from alloy_kernel.systems.cycles import GraphLasso, shortest_lasso
from alloy_kernel.systems.proofs.engine import (
    EVERY_STATE,
    Engine,
    GaveUp,
    found_at,
    outside_scope,
    proved,
)
from alloy_kernel.systems.reachable import Explorer, StateSpace
from alloy_kernel.systems.transitions import System, is_goal, most_telling, system_of
from alloy_kernel.systems.widening import explore_widening, width_warning

_FIRST_LIMIT = 200
_MOST_LISTED = 50_000  # past that, the other engines make better use of the time
_CONFLICTS_PER_LENGTH = 50_000
_MOST_FURTHER_STEPS = 100  # past the graph's own lasso, for one that satisfies every fact


def list_states(bounded: Problem, watch: Watch) -> Engine:
    """Searches for a lasso through the goal, again and again under a higher limit on the states.

    The search ignores facts that read more than one step, which only adds traces. So finding none
    is a proof, but a lasso must still be confirmed.
    """
    module, command, scopes = bounded.module, bounded.command, bounded.scopes

    def widened(width: int) -> Problem:
        return lower(module, command, scopes.ints, width, scopes, as_system=AsSystem())

    first = widened(scopes.bitwidth)
    system = system_of(first, first.constraints)
    has_goal = _goal_of(system) is not None
    ignored = [each for each, formula in system.left_out if formula is not _goal_of(system)]
    if not has_goal and (command.kind == "check" or any(r.kind == "command" for r in ignored)):
        return GaveUp()
    lassos, limit = _Lassos(watch), _FIRST_LIMIT

    def explore(limit: int, problem: Problem) -> StateSpace:
        system = system_of(problem, problem.constraints)
        goals = [_goal_of(system) or problem.build.true]
        explorer = Explorer(system, watch, goals, up_to_renaming=True)
        return explorer.run(limit, lassos.has_shortest)

    while True:
        space = explore_widening(
            first,
            watch,
            partial(explore, limit),
            widened,
            lassos.leads_to_goal,
            stops_at_answer=True,
        )
        watch.check()
        if lasso := lassos.find(space):
            return _refute(space, lasso, watch) or GaveUp()
        if space.blocked and not space.stopped and bounded.may_widen:
            return GaveUp() if ignored else GaveUp(width_warning(space), is_final=True)
        if not space.stopped:
            return _proof(space, is_whole=not ignored)
        if limit == _MOST_LISTED:
            return GaveUp()
        yield limit * (0.3 + len(space.cells.encoding.circuit.gates) / 3_000)
        limit = min(4 * limit, _MOST_LISTED)


def _goal_of(system: System) -> Term | None:
    """What the command asks of some state of a trace."""
    asked = [formula for constraint, formula in system.left_out if constraint.kind == "command"]
    if asked:
        goals = list(filter(is_goal, asked))
        return most_telling(goals) if goals else None
    commanded = [each for each in system.problem.constraints if each.kind == "command"]
    return next((each.formula for each in commanded[-1:] if is_goal(each.formula)), None)


def _proof(space: StateSpace, is_whole: bool) -> Settled | GaveUp:
    """`is_whole` says that no fact was ignored, so that a path to the goal is the model's own."""
    problem, [hits] = space.problem, space.hits
    remark = outside_scope(problem) if space.blocked else ""
    if not hits:
        return proved(problem, EVERY_STATE, remark, longest_dead_end=0)
    nearest, farthest = space.depths[hits[0]], space.depths[hits[-1]]
    is_check = problem.command.kind == "check"
    dead_end = (
        f"The {'assertion can fail' if is_check else 'formula would be met'} after "
        f"{counted(nearest, 'step')}, but every way on from there ends in a deadlock, and a trace "
        "must be infinite. Allow a step that changes nothing to see it."
    )
    if is_check and nearest >= MOST_STEPS:
        return GaveUp(dead_end, is_final=is_whole)
    longest = min(farthest, nearest + _MOST_FURTHER_STEPS, MOST_STEPS - 1) + 1
    return proved(problem, EVERY_STATE, remark if is_check else dead_end, longest)


class _Lassos:
    """Looks for a lasso through the goal whenever the states searched have doubled."""

    def __init__(self, watch: Watch) -> None:
        self._watch = watch
        # For each space: how many states had been searched, and the lasso found among them.
        self._known: dict[StateSpace, tuple[int, GraphLasso | None]] = {}

    def find(self, space: StateSpace) -> GraphLasso | None:
        searched, lasso = self._known.get(space, (0, None))
        if space.hits[0] and len(space.successors) > searched:
            lasso = shortest_lasso(space, set(space.hits[0]), self._watch)
            self._known[space] = len(space.successors), lasso
        return lasso

    def leads_to_goal(self, space: StateSpace) -> bool:
        return self.find(space) is not None

    def has_shortest(self, space: StateSpace) -> bool:
        searched, (before, _) = len(space.successors), self._known.get(space, (0, None))
        lasso = self.find(space) if searched >= 2 * before else None
        return lasso is not None and len(lasso.states) <= space.depths[searched]


def _refute(space: StateSpace, lasso: GraphLasso, watch: Watch) -> Settled | GaveUp | None:
    """Turns a lasso of the graph into a trace, unless it breaks a fact that was ignored."""
    assert space.problem.scopes.steps
    length = max(len(lasso.states), space.problem.scopes.steps[0])
    if length > MOST_STEPS:
        why = f"None has under {length:,} steps, and the limit for a trace is {MOST_STEPS:,}."
        return GaveUp(why, is_final=True)
    encoding = Encoding(space.problem, watch)
    return found_at(encoding, length, _following(space, lasso.states, encoding), None)


def extends(space: StateSpace, state: int, watch: Watch) -> bool:
    """Whether a trace that satisfies every fact is found to start with the path to a state."""
    path = space.path_to(state)
    encoding = Encoding(space.problem, watch, space.system.formulas)
    for length in (len(path), len(path) + 10, _longest_to_try(space, len(path))):
        assumed = [encoding.goal(length), *_following(space, path, encoding)]
        if encoding.solve(assumed, _CONFLICTS_PER_LENGTH).outcome:
            return True
    return False


def _longest_to_try(space: StateSpace, shortest: int) -> int:
    return shortest + 10 + min(len(space.states), _MOST_FURTHER_STEPS)


def _following(space: StateSpace, path: list[int], encoding: Encoding) -> list[int]:
    """What to assume for a trace that starts with these states."""
    assumed = []
    for time, number in enumerate(path):
        held = set(space.states[number])
        literals = space.cells.literals(time, encoding)[: space.cells.own_count]
        assumed += [x if place in held else -x for place, x in enumerate(literals)]
    return list(dict.fromkeys(assumed))
