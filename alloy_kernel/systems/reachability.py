"""The states that an initial condition and a step can reach, under the module's facts."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal

from alloy_kernel.diagnostics import AlloyError, EngineBug, Span
from alloy_kernel.instances.evaluator import Evaluator
from alloy_kernel.instances.trace import Ints, Scopes, Trace
from alloy_kernel.logic.lower import lower
from alloy_kernel.logic.problem import AsSystem, Problem
from alloy_kernel.logic.terms import Term
from alloy_kernel.sat.solving.watch import Watch
from alloy_kernel.search.rewriting import conjunction, temporal
from alloy_kernel.search.working import working
from alloy_kernel.semantics.typecheck.wording import excerpt
from alloy_kernel.semantics.typed import Claim, Command, Module, Scope
from alloy_kernel.systems.proofs.listed_states import extends
from alloy_kernel.systems.reachable import Explorer, StateSpace
from alloy_kernel.systems.transitions import System, is_goal, is_guard, reads_one_state, system_of
from alloy_kernel.systems.widening import explore_widening


@dataclass(frozen=True)
class Machine:
    """A goal is what a bad state satisfies, such as `not safe`. A move labels the steps it fits."""

    module: Module
    span: Span
    scope: Scope
    init: Claim
    step: Claim
    goals: Sequence[Claim] = ()
    moves: Sequence[Claim] = ()
    guards_itself: bool = False  # its own goals catch overflow and division by zero
    expect: int | None = None

    @property
    def command(self) -> Command:
        """The command that stands for this search in reports, as in `exec --json`."""
        label = " ".join(excerpt(each.span) for each in (self.init, self.step, *self.goals))
        kind: Literal["check", "run"] = "check" if self.goals else "run"
        return Command(label, kind, self.span, conjunction(self.span, []), self.scope, self.expect)


class Reached:
    def __init__(self, listing: Listing, space: StateSpace) -> None:
        self.machine = machine = listing.machine
        self.space = space
        self.scopes: Scopes = space.problem.scopes
        self.left_out = list(dict.fromkeys(rule.span for rule, _ in space.system.left_out))
        # The goals that were reached on a path which an ignored fact (fairness, say) may forbid.
        self.doubtful = [
            goal
            for goal, hits in zip(machine.goals, space.hits, strict=True)
            if hits and self.left_out and not extends(space, hits[0], listing.watch)
        ]
        self.values = cache(lambda state: space.cells.values(space.states[state]))

    def trace(self, states: Sequence[int], loop: int | None = None) -> Trace:
        """By default the last state repeats, whether or not the step allows that."""
        values = tuple(map(self.values, states))
        return Trace(
            self.machine.module, self.scopes, values, len(states) - 1 if loop is None else loop
        )

    def confirm(self, states: Sequence[int], goal: Claim | None = None) -> None:
        """Has the evaluator check a path from a first state, and the goal at its end."""
        evaluator, machine = Evaluator(self.trace(states)), self.machine
        claims = [(machine.init, 0), *((machine.step, at) for at in range(len(states) - 1))]
        for claim, position in [*claims, *([(goal, len(states) - 1)] if goal else [])]:
            if evaluator.value(claim.body, position=position) is False:
                raise EngineBug(f"State {position} of the path breaks {claim.span}.")


class Listing:
    """Lists a machine's states, at any bit width."""

    def __init__(
        self,
        machine: Machine,
        ints: Ints,
        watch: Watch,
        limit: int,
        is_enough: Callable[[StateSpace], bool] = lambda _: False,
    ) -> None:
        self.machine, self.watch = machine, watch
        self._ints, self._limit, self._is_enough = ints, limit, is_enough
        self._init, self._step = replace(machine.init), replace(machine.step)
        self._goals = [temporal("eventually", each) for each in machine.goals]
        self._moves = [temporal("always", each) for each in machine.moves]
        self._questions = [*self._goals, *self._moves]
        facts = [*machine.module.facts, self._init, self._step, *self._questions]
        self._module = replace(machine.module, facts=facts)
        self.command = replace(machine.command, kind="run")

    def space(self, least_width: int = 0) -> StateSpace:
        first = self._widened(least_width)
        return explore_widening(
            first, self.watch, self._search, self._widened, lambda found: all(found.hits)
        )

    def system(self, problem: Problem) -> System:
        return _system(problem, self._init, self._step, self._questions)

    def goals(self, problem: Problem) -> list[Term]:
        return [_goal(problem, each) for each in self._goals]

    def with_goal(self, like: Problem, claim: Claim) -> tuple[System, Term]:
        """The system with the same cells again, and a goal that the listing does not test."""
        goal = temporal("eventually", claim)
        problem = lower(
            replace(self._module, facts=[*self._module.facts, goal]),
            self.command,
            self._ints,
            like.scopes.bitwidth,
            like.scopes,
            as_system=like.as_system,
            in_binary=like.in_binary,
        )
        system = _system(problem, self._init, self._step, [*self._questions, goal])
        return system, _goal(problem, goal)

    def _widened(self, width: int) -> Problem:
        as_system = AsSystem(self._step, () if self.machine.guards_itself else self._goals)
        return lower(self._module, self.command, self._ints, width, as_system=as_system)

    def _search(self, problem: Problem) -> StateSpace:
        explorer = Explorer(
            self.system(problem),
            self.watch,
            self.goals(problem),
            _moves(problem, self._moves),
            watches_width=not self.machine.guards_itself,
        )
        return explorer.run(self._limit, self._is_enough)


def explore(listing: Listing, past_limit: Callable[[Listing, StateSpace], StateSpace]) -> Reached:
    """`past_limit` takes over a listing that stopped, if time is left.

    Raises `Undecided` if a limit is passed before the search starts.
    """
    with working(listing.command, listing.watch):
        space = listing.space()
        if space.stopped and not listing.watch.is_overdue:
            listing.watch.stop()  # frees the solver process
            space = past_limit(listing, space)
        return Reached(listing, space)


def _system(problem: Problem, init: Claim, step: Claim, questions: list[Claim]) -> System:
    if not all(map(reads_one_state, _formulas(problem, init))):
        raise misread(init, "The initial condition must read one state")
    asked = set(questions)
    system = system_of(problem, [each for each in problem.constraints if each.owner not in asked])
    if any(rule.owner is step for rule, _ in system.left_out):
        raise misread(step, "The step must read only a state and the next", "but `after`")
    # What a fact says of the first state of each step, it says of every state of a trace. But a
    # fact that restates the step has the step's own guards.
    own = set(system_of(problem, [each for each in problem.constraints if each.owner is step]).step)
    implied = [rule for rule in system.step if is_guard(rule) and rule not in own]
    system.step = [rule for rule in system.step if rule not in implied]
    system.invariant += (rule.args[0] for rule in implied)
    return system


def _formulas(problem: Problem, claim: Claim) -> list[Term]:
    return [each.formula for each in problem.constraints if each.owner is claim]


def _goal(problem: Problem, claim: Claim) -> Term:
    goal = problem.build.all_of(_formulas(problem, claim))
    if not is_goal(goal):
        raise misread(claim, "An invariant must read one state")
    return goal


def _moves(problem: Problem, claims: list[Claim]) -> list[Term]:
    owned = defaultdict(list)
    for constraint in problem.constraints:
        owned[constraint.owner].append(constraint)
    systems = (system_of(problem, owned[claim]) for claim in claims)
    return [problem.build.all_of([*own.static, *own.invariant, *own.step]) for own in systems]


def misread(claim: Claim, rule: str, allowed: str = "and no prime") -> AlloyError:
    fix = f"It can have no temporal operator {allowed}."
    return AlloyError.at("states", claim.span, f"{rule}, and `{claim.span.text}` reads more.", fix)
