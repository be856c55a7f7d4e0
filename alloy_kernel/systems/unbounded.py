"""Decides a command with `1.. steps` that no short trace answers, by the reachable states."""

from __future__ import annotations

from alloy_kernel.logic.lower import lower
from alloy_kernel.logic.problem import AsSystem, Problem
from alloy_kernel.logic.scopes import MOST_STEPS
from alloy_kernel.logic.terms import Term
from alloy_kernel.sat.encoding import Encoding
from alloy_kernel.sat.solving.watch import Watch
from alloy_kernel.search.bounded import Settled
from alloy_kernel.search.decode import Solution
from alloy_kernel.semantics.typecheck.wording import counted
from alloy_kernel.systems.cycles import GraphLasso, shortest_lasso
from alloy_kernel.systems.reachable import MOST_STATES, Explorer, StateSpace
from alloy_kernel.systems.transitions import System, is_goal, most_telling, system_of
from alloy_kernel.systems.widening import explore_widening, width_warning

_CONFLICTS_PER_LENGTH = 50_000
_MOST_FURTHER_STEPS = 100  # past the graph's own lasso, for one that satisfies every fact


def settle(bounded: Problem, watch: Watch, effort: int | None) -> Settled:
    """Searches the reachable states for a lasso through the goal.

    The search ignores facts that read more than one step, which only adds traces. So finding none
    is a proof, but a lasso must still be confirmed. `effort` limits the states and the conflicts.
    """
    module, command, scopes = bounded.module, bounded.command, bounded.scopes

    def widened(width: int) -> Problem:
        return lower(module, command, scopes.ints, width, scopes, as_system=AsSystem())

    first = widened(scopes.bitwidth)
    system = system_of(first, first.constraints)
    is_check, has_goal = command.kind == "check", _goal_of(system) is not None
    form = "always P" if is_check else "eventually P"
    unfit = f"Only `{form}`, where P reads one state, can be decided for traces of any length."
    if not has_goal and any(each.kind == "command" for each, _ in system.left_out):
        return _undecided(first, unfit)
    lassos = _Lassos(watch)

    def explore(problem: Problem) -> StateSpace:
        system = system_of(problem, problem.constraints)
        goals = [_goal_of(system) or problem.build.true]
        explorer = Explorer(system, watch, goals, up_to_renaming=True)
        return explorer.run(effort or MOST_STATES, lassos.has_shortest)

    space = explore_widening(
        first, watch, explore, widened, lassos.leads_to_goal, stops_at_answer=True
    )
    if lasso := lassos.find(space):
        return _refute(space, lasso, watch, effort or _CONFLICTS_PER_LENGTH)
    if space.stopped:
        return _undecided(first, space.stopped)
    if space.blocked:
        return _undecided(first, width_warning(space))
    if not has_goal and is_check:
        return _undecided(first, unfit)
    return _proof(space, is_check)


def _goal_of(system: System) -> Term | None:
    """What the command asks of some state of a trace."""
    asked = [formula for constraint, formula in system.left_out if constraint.kind == "command"]
    if asked:
        goals = list(filter(is_goal, asked))
        return most_telling(goals) if goals else None
    commanded = [each for each in system.problem.constraints if each.kind == "command"]
    return next((each.formula for each in commanded[-1:] if is_goal(each.formula)), None)


def _undecided(problem: Problem, why: str, searched: int | None = None) -> Settled:
    assert problem.scopes.steps
    length = searched or problem.scopes.steps[1]
    return Settled("undecided", f"No trace of up to {length} steps was found. {why}")


def _proof(space: StateSpace, is_check: bool) -> Settled:
    problem, [hits] = space.problem, space.hits
    width = problem.scopes.bitwidth
    if not hits:
        claim = "The assertion holds" if is_check else "There is none"
        proof = "for traces of any length in this scope: every reachable state was searched."
        return Settled("unsat", f"{claim} {proof}", bitwidth=width)
    nearest, farthest = space.depths[hits[0]], space.depths[hits[-1]]
    dead_end = (
        f"The {'assertion can fail' if is_check else 'formula would be met'} after "
        f"{counted(nearest, 'step')}, but every way on from there ends in a deadlock, and a trace "
        "must be infinite. Allow a step that changes nothing to see it."
    )
    if is_check and nearest >= MOST_STEPS:
        return _undecided(problem, dead_end)
    reason = "Every reachable state was searched." + ("" if is_check else f" {dead_end}")
    longest = min(farthest, nearest + _MOST_FURTHER_STEPS, MOST_STEPS - 1) + 1
    return Settled("unsat", reason, bitwidth=width, longest_dead_end=longest)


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


def _refute(space: StateSpace, lasso: GraphLasso, watch: Watch, effort: int) -> Settled:
    """Turns a lasso of the graph into a trace. If it breaks an ignored fact, tries longer ones."""
    system, problem, shortest = space.system, space.problem, len(lasso.states)
    assert problem.scopes.steps
    if shortest > MOST_STEPS:
        why = f"None has under {shortest:,}, and the limit for a trace is {MOST_STEPS:,}."
        return _undecided(problem, why)
    encoding = Encoding(problem, watch)
    searched = max(shortest - 1, problem.scopes.steps[1])
    found = None
    if shortest > searched:
        answer = encoding.solve(
            [encoding.goal(shortest), *_following(space, lasso.states, encoding)]
        )
        found = Solution(shortest, frozenset(answer.literals)) if answer.outcome else None
    if found is None:
        longest = min(_longest_to_try(space, searched), MOST_STEPS)
        found, searched = _shortest_within(encoding, searched, longest, effort)
    if found:
        encoding.problem = problem.with_room_for(found.length)
        return Settled("sat", found=(encoding, found))
    places = dict.fromkeys(str(each.span) for each, _ in system.left_out if each.kind != "command")
    why = (
        "A longer one may exist: what it must satisfy is more than an initial condition and a step"
    )
    return _undecided(problem, why + (f" ({'; '.join(places)})." if places else "."), searched)


def _shortest_within(
    encoding: Encoding, searched: int, longest: int, effort: int
) -> tuple[Solution | None, int]:
    """The shortest that the effort finds, and the greatest length that is ruled out.

    A lasso can be unrolled, so a length with none rules out all below.
    """
    found, stride = None, 1
    while searched < longest:
        length = (searched + longest + 1) // 2 if found else min(searched + stride, longest)
        answer = encoding.solve([encoding.goal(length)], effort)
        if answer.outcome is None:
            break
        if answer.outcome:
            found, longest = Solution(length, frozenset(answer.literals)), length - 1
        else:
            searched, stride = length, 2 * stride
    return found, searched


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
