"""Turns the listed steps into a graph of calls."""

from collections import Counter
from collections.abc import Hashable, Sequence
from functools import cache, partial

from alloy_kernel.diagnostics import EngineBug
from alloy_kernel.instances.evaluator import Evaluator
from alloy_kernel.instances.trace import State, Trace
from alloy_kernel.sat.solving.watch import Watch
from alloy_kernel.semantics.typed import Function
from alloy_kernel.systems.actions import Action
from alloy_kernel.systems.reachability import Machine
from alloy_kernel.systems.testgen.action_parts import ActionReader, FalseGuard
from alloy_kernel.systems.testgen.call_graph import (
    Arrival,
    CallGraph,
    DriverCall,
    Gaps,
    ModelLine,
    Offer,
    StaticPart,
)
from alloy_kernel.systems.testgen.class_search import ClassSpace, Successor, tuples_rank
from alloy_kernel.systems.testgen.refusals import Refusals
from alloy_kernel.systems.testgen.renaming import sameness
from alloy_kernel.systems.testgen.step_calls import OTHER_STEP, StepCalls

Outcomes = dict[DriverCall, list[Successor]]


class Labelling:
    def __init__(self, machine: Machine, space: ClassSpace, calls: StepCalls, watch: Watch) -> None:
        self._machine, self._space, self._calls, self._watch = machine, space, calls, watch
        self._reader = ActionReader(machine.step.body)
        self._ranks = {action: rank for rank, action in enumerate([*calls.functions, None])}
        self._outcomes = cache(self._outcomes_of)
        self.has_other_steps = False  # some step changes the state, and no named action fits it
        self.gaps = Gaps(
            space.stopped,
            ignored_facts=list(dict.fromkeys(rule.span for rule, _ in space.system.left_out)),
        )

    def untaken(self) -> list[Action]:
        """The actions that no searched state allows."""
        taken = {call.action for state in self._space.expanded for call in self._outcomes(state)}
        return [each for each in self._calls.actions if each.call.function not in taken]

    def graph(self, tests_refusals: bool) -> CallGraph:
        space = self._space
        outcomes = {state: self._outcomes(state) for state in sorted(space.expanded)}
        every = [pair for own in outcomes.values() for pair in own.items()]
        choosing = {call.action for call, successors in every if len(successors) > 1}
        refusals = Refusals(
            self._calls.actions, self._reader, space.problem.scopes, (call for call, _ in every)
        )
        blocked, offers = set(space.blocked), {}
        for state, own in outcomes.items():
            self._watch.check()
            values = space.values[state]
            now = self._evaluator(values)
            # Where the bit width cuts steps off, a call with a choice may have lost an outcome.
            unsure = choosing if state in blocked else set()
            found = [
                (Offer(call, [], self._lines(now, call)), successors)
                for call, successors in own.items()
                if call.action not in unsure and (call.action or self.has_other_steps)
            ]
            stay = [Successor(values, Arrival(state, {}))]
            for call, guard in refusals.in_state(now, values, own) if tests_refusals else ():
                found.append((Offer(call, [], [ModelLine(guard)], is_refused=True), stay))
            found.sort(key=lambda each: self._rank(each[0].call))
            offers[state] = self._thinned(state, _with_arrivals(values, found))
        self.gaps.blocked, self.gaps.unguarded = len(blocked), refusals.unguarded
        return CallGraph(list(map(_with_copies_marked, space.setups)), space.values, offers)

    def _outcomes_of(self, state: int) -> Outcomes:
        before = self._space.values[state]
        outcomes: Outcomes = {}
        for successor in self._space.expanded[state]:
            self._watch.check()
            evaluator = self._evaluator(before, successor.values)
            calls = self._calls.named(evaluator)
            if not calls and evaluator.value(self._machine.step.body) is False:
                raise EngineBug(f"A step that was listed breaks {self._machine.step.span}.")
            self.has_other_steps |= not calls and successor.values != before
            if not calls or self._calls.fits_the_rest(evaluator):
                calls.append(OTHER_STEP)
            for call in calls:
                outcomes.setdefault(call, []).append(successor)
        return outcomes

    def _thinned(self, state: int, offers: list[Offer]) -> list[Offer]:
        """A call that leads past the limit ends its run, so one for each action will do."""
        leaving: dict[Function | None, list[Offer]] = {}
        for offer in offers:
            if all(each.state not in self._space.expanded for each in offer.arrivals):
                leaving.setdefault(offer.call.action, []).append(offer)
        dropped = {each.call: each for own in leaving.values() for each in own}
        for own in leaving.values():
            distinct = [each for each in own if not each.arrivals[0].is_copy] or own
            del dropped[distinct[state % len(distinct)].call]
        arrivals = (each for offer in dropped.values() for each in offer.arrivals)
        self.gaps.skipped += sum(not each.is_copy for each in arrivals)
        return [each for each in offers if each.call not in dropped]

    def _lines(self, now: Evaluator, call: DriverCall) -> list[ModelLine]:
        if call.action is None:
            return [ModelLine(self._machine.step.span)]
        try:
            return self._reader.lines(now, call.action, call.arguments)
        except FalseGuard:  # an argument such as a `var` set is read anew in the next state
            return [ModelLine(call.action.span)]

    def _rank(self, call: DriverCall) -> tuple[int, list[list[list[tuple[str, int]]]]]:
        return self._ranks[call.action], tuples_rank(call.arguments)

    def _evaluator(self, *states: State) -> Evaluator:
        scopes = self._space.problem.scopes
        return Evaluator(Trace(self._machine.module, scopes, states, len(states) - 1))


def _with_arrivals(before: State, found: Sequence[tuple[Offer, list[Successor]]]) -> list[Offer]:
    """Marks each transition that only renames an earlier one."""

    def kind(offer: Offer, successor: Successor) -> Hashable:
        return offer.call.action, offer.is_refused, successor.arrival.state

    kinds = Counter(kind(offer, each) for offer, successors in found for each in successors)
    seen: set[Hashable] = set()

    def arrival(offer: Offer, successor: Successor) -> Arrival:
        if kinds[own := kind(offer, successor)] == 1:
            return successor.arrival
        changed = (rows for relation, rows in successor.values.items() if relation.is_var)
        key = own, sameness([*before.values(), *offer.call.arguments, *changed])
        is_copy = key in seen
        seen.add(key)
        return successor.arrival._replace(is_copy=is_copy)

    return [each._replace(arrivals=list(map(partial(arrival, each), own))) for each, own in found]


def _with_copies_marked(setup: StaticPart) -> StaticPart:
    firsts: dict[int, Arrival] = {}
    starts = [
        each._replace(is_copy=firsts.setdefault(each.state, each) is not each)
        for each in setup.starts
    ]
    return setup._replace(starts=starts)
