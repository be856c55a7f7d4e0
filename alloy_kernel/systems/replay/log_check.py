"""The strategy behind `replay`: whether some path of the model has a log's events."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, partial

from alloy_kernel.diagnostics import Diagnostic, EngineBug, Source, Span
from alloy_kernel.instances.trace import Recording, Scopes, State, Trace
from alloy_kernel.logic.problem import Problem
from alloy_kernel.sat.solving.watch import Exhausted, Watch
from alloy_kernel.search.answer import Answer
from alloy_kernel.search.options import Move, Options, Undecided
from alloy_kernel.search.working import working
from alloy_kernel.semantics.typecheck.wording import excerpt
from alloy_kernel.semantics.typed import Claim, Command, Module
from alloy_kernel.systems.invariants_check import unsearched
from alloy_kernel.systems.replay.events import Log, read_log
from alloy_kernel.systems.replay.following import Follower
from alloy_kernel.systems.replay.logged_calls import logged_calls
from alloy_kernel.systems.replay.path_evaluator import Unconfirmed, confirm_path, path_evaluator
from alloy_kernel.systems.replay.path_rules import PathRules
from alloy_kernel.systems.replay.path_terms import Sizes
from alloy_kernel.systems.replay.sizing import Sizer
from alloy_kernel.systems.states_request import Form, read_system

REPLAY = Form(
    2,
    "An initial condition and a step are needed, or neither.",
    "A log has a length of its own, and is replayed in one scope",
    "Write the system as `INIT STEP [INVARIANT …] [for …]`, or, if the facts have the initial "
    "condition and the step, as `[check INVARIANT …] [for …]`.",
    with_past=True,
)


@dataclass(frozen=True, eq=False)
class LogQuestion:
    rules: PathRules
    log: Log
    command: Command  # a run: its instance is a path that has the log's events


@dataclass(frozen=True, eq=False)
class Replayed:
    question: LogQuestion
    stopped_at: int | None = None  # the event that fits no path; -1 if no initial state does
    broken: tuple[Claim, int] | None = None  # if an invariant is why, and the state that breaks it
    expected: State | None = None  # where that event's action could have led
    also_refused: Scopes | None = None


@dataclass(frozen=True)
class _OnePath:
    trace: Trace

    def traces(self, options: Options) -> Iterator[Trace]:
        yield self.trace

    def move(self, options: Options, move: Move, start: Trace, state: int) -> None:
        return None


def read_question(
    module: Module, source: Source, system: Span, warnings: list[Diagnostic]
) -> LogQuestion:
    machine = read_system(module, system, warnings, REPLAY)
    rules = PathRules(machine)
    log = read_log(source, machine.module, (each.call.function for each in rules.actions))
    return LogQuestion(rules, log, replace(machine.command, label=source.name, kind="run"))


def check_log(question: LogQuestion, options: Options) -> Answer:
    """The outcome is "sat" if some path has all the events and keeps the invariants."""
    watch, rules = options.started_watch(), question.rules
    sizer = Sizer(rules, question.log, options.ints, watch)
    try:
        with working(question.command, watch):
            problem, replayed, trace = _replay(question, sizer, sizer.first_sizes, watch)
    except Undecided as error:
        latest, reason = sizer.latest, str(error)
        answer = unsearched(rules.module, _unscoped(question), options, reason, watch.seconds)
        problem = latest.course.terms.problem if latest else answer.problem
        return replace(answer, command=question.command, problem=problem, states=Replayed(question))
    return Answer(
        question.command,
        options,
        replace(problem, module=rules.module),
        "sat" if replayed.stopped_at is None else "unsat",
        seconds=watch.seconds,
        trace=trace,
        pass_kind="earned",
        instances=_OnePath(trace) if trace else None,
        states=replayed,
    )


def _unscoped(question: LogQuestion) -> Command:
    return replace(question.command, scope=replace(question.command.scope, overall=3))


def _replay(
    question: LogQuestion, sizer: Sizer, sizes: Sizes, watch: Watch
) -> tuple[Problem, Replayed, Trace | None]:
    rules, log = question.rules, question.log
    follower = sizer.follow(len(log.events), True, sizes)
    stop = follower.done if follower.done < follower.count else None
    also_refused = sizer.also_refused
    sizes = follower.course.terms.sizes
    if stop is not None and rules.invariants:
        unchecked = sizer.follow(stop + 1, False, sizes)
        follower = unchecked if unchecked.done > stop else follower
    problem = follower.course.terms.problem
    if not follower.path:
        return problem, Replayed(question, stop, also_refused=also_refused), None
    try:
        confirm_path(rules, log, problem.scopes, follower.path, watch.check)
    except Unconfirmed as reason:
        raise Exhausted(str(reason)) from None
    is_refused = follower.done == stop
    broken = None if is_refused else _first_broken(rules, follower, watch)
    if not is_refused and (broken is None) != (stop is None):
        if follower.course.terms.sizes != sizes:  # the invariants needed more room
            return _replay(question, sizer, follower.course.terms.sizes, watch)
        raise EngineBug("The solver and the evaluator disagree about an invariant on the log.")
    expected = follower.outcome_unobserved() if is_refused else None
    replayed = Replayed(question, stop, broken, expected, None if stop is None else also_refused)
    trace = _trace(replayed, follower)
    return replace(problem, scopes=trace.scopes), replayed, trace


def _first_broken(rules: PathRules, follower: Follower, watch: Watch) -> tuple[Claim, int] | None:
    scopes, path = follower.course.terms.problem.scopes, follower.path
    evaluator = path_evaluator(rules, scopes, [moment.state for moment in path])
    world = evaluator.world
    for time, moment in enumerate(path if rules.invariants else ()):
        watch.check()
        world.hints.update(moment.choices)
        for invariant in rules.invariants:
            world.gave_up = False
            truth = evaluator.value(invariant.body, position=time)
            if truth is None and world.gave_up and world.doubt:
                raise Exhausted(f"An invariant cannot be confirmed: {world.doubt.reason}.")
            if not truth:
                return invariant, time
    return None


def _trace(replayed: Replayed, follower: Follower) -> Trace:
    rules, log = replayed.question.rules, replayed.question.log
    states = tuple(moment.state for moment in follower.path)
    scopes = replace(follower.course.terms.problem.scopes, steps=(len(states), len(states)))
    opening, failure = 0, ""
    if replayed.broken:
        opening, failure = replayed.broken[1], f"breaks {excerpt(replayed.broken[0].span)}"
    elif replayed.stopped_at is not None:
        opening, failure = follower.done, f"line {log.lines[follower.done]} is refused"
    evaluator = path_evaluator(rules, scopes, states)
    calls = cache(partial(logged_calls, rules, log, follower.path, evaluator))
    recording = Recording(log.lines[: follower.done], calls, opening, failure)
    return Trace(rules.module, scopes, states, follower.done, recording=recording)
