"""The evaluator on a finite path: what comes after its last state is unknown."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from alloy_kernel.diagnostics import EngineBug
from alloy_kernel.instances.confirm import broken_declarations, broken_scopes
from alloy_kernel.instances.evaluation.arithmetic import Undefined
from alloy_kernel.instances.evaluation.code import Bindings
from alloy_kernel.instances.evaluation.compiler import may_vary
from alloy_kernel.instances.evaluation.formula_code import PAST
from alloy_kernel.instances.evaluator import Evaluator
from alloy_kernel.instances.trace import Scopes, State, Trace, Tuples
from alloy_kernel.semantics.typed import Expr, Field, Sig, Var, nodes_of
from alloy_kernel.systems.replay.events import Event, Log
from alloy_kernel.systems.replay.path_rules import PathRules


class Moment(NamedTuple):
    state: State
    choices: Mapping[Var, tuple[Tuples, ...]]  # of the solver, on the way here


class Unconfirmed(Exception):
    """The evaluator could not try every value of a variable."""


class PartlyKnown(dict[Sig | Field, Tuples]):
    """A state in which a formula that needs a missing relation is neither true nor false."""

    def __missing__(self, relation: Sig | Field) -> Tuples:
        raise Undefined(relation.span, f"the log does not give `{relation.name}` here")


def unknown_after(state: State) -> PartlyKnown:
    return PartlyKnown({name: value for name, value in state.items() if not may_vary(name)})


def path_evaluator(rules: PathRules, scopes: Scopes, states: Sequence[State]) -> Evaluator:
    trace = Trace(rules.module, scopes, (*states, unknown_after(states[0])), len(states))
    evaluator = Evaluator(trace, most_integers=1 << 24)
    evaluator.world.scans = {}
    return evaluator


def step_of(rules: PathRules, event: Event) -> tuple[Expr, Bindings]:
    formula, arguments = rules.step(event.invocation)
    return formula, dict(zip(arguments, event.arguments, strict=True))


def broken_far_fact(rules: PathRules, evaluator: Evaluator) -> Expr | None:
    return next((each for each in rules.far if evaluator.value(each) is False), None)


def confirm_path(
    rules: PathRules, log: Log, scopes: Scopes, path: Sequence[Moment], tick: Callable[[], None]
) -> None:
    """Raises `EngineBug` unless it is a path of the model with the log's first events."""
    states = [moment.state for moment in path]
    distinct = tuple({id(state): state for state in states}.values())
    trace = Trace(rules.module, replace(scopes, steps=(1, len(distinct))), distinct)
    for broken in (*broken_scopes(trace), *broken_declarations(trace), *_misplaced(log, states)):
        raise EngineBug(f"The path for the log breaks {broken}.")
    evaluator = path_evaluator(rules, scopes, states)
    world = evaluator.world
    world.tick = tick
    reads_past = any(getattr(node, "op", None) in PAST for node in nodes_of(rules.formulas))
    seen: set[object] = set()
    for time, moment in enumerate(path):
        event = log.events[time - 1] if time else None
        key = time if reads_past else (id(states[time - 1]), event, id(moment.state))
        if key in seen:
            continue
        seen.add(key)
        tick()
        world.hints.update(moment.choices)
        world.memo.clear()
        own = [*rules.lasting, *rules.declared, *(() if time else rules.initial)]
        required: list[tuple[Expr, Bindings, int]] = [(each, {}, time) for each in own]
        if event:
            required.append((*step_of(rules, event), time - 1))
            if any(moment.state[name] != value for name, value in event.state):
                raise EngineBug(f"State {time} is not what line {log.lines[time - 1]} gives.")
        for formula, bindings, position in required:
            world.gave_up = False
            if (truth := evaluator.value(formula, bindings, position)) is True:
                continue
            if truth is None and world.gave_up and world.doubt:
                raise Unconfirmed(f"What was found cannot be confirmed: {world.doubt.reason}.")
            raise EngineBug(f"State {position} of the path for the log breaks {formula.span}.")


def _misplaced(log: Log, states: Sequence[State]) -> Iterator[str]:
    for (atom, sigs), index in log.naming.members.items():
        if index + 1 < len(states) and not any((atom,) in states[0][sig] for sig in sigs):
            yield f"the type of `{atom}`"
