"""The report on an Alloy model's reachable states."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import pairwise

from alloy_kernel.analysis.why import explain_formula
from alloy_kernel.instances.evaluation.compiler import may_vary
from alloy_kernel.instances.evaluator import Evaluator
from alloy_kernel.search.options import Options, Outcome, Undecided
from alloy_kernel.semantics.typecheck.wording import counted, excerpt
from alloy_kernel.semantics.typed import Claim, Command, Field, Sig
from alloy_kernel.systems.actions import calls_at, find_actions
from alloy_kernel.systems.reachability import Machine, Reached, explore, temporal
from alloy_kernel.systems.unbounded import width_warning
from alloy_kernel.text.explanations import culprit_text
from alloy_kernel.text.state_report import (
    Run,
    StateGraph,
    StateReport,
    Values,
    changes,
    count_text,
    listing,
    when,
)
from alloy_kernel.text.unsearched import unsearched_report
from alloy_kernel.text.verdicts import (
    VACUITY_CAUSES,
    declared_relations,
    is_internal,
    scopes_text,
    value_text,
)

_MOST_CONFIGURATIONS_LISTED = 6
_HOLDS = "holds for traces of any length in this scope."


def model_report(machine: Machine, options: Options, limit: int) -> StateReport:
    watch = options.started_watch()
    command = machine.command
    subject = f"states {command.label}"
    try:
        reached = explore(machine, options.ints, watch, limit)
    except Undecided as reason:
        report = unsearched_report(machine.module, command, options.ints, subject, str(reason))
        return replace(report, seconds=watch.seconds)
    report = replace(_Report(reached).report(command, subject), seconds=watch.seconds)
    if report.outcome == "unsat" and reached.has_only_empty_subjects(options):
        subject = f"{subject} is vacuous, since {VACUITY_CAUSES['empty']}"
        remarks = [each for each in report.remarks if not each.endswith(_HOLDS)]
        return replace(report, subject=subject, remarks=remarks, is_vacuous=True)
    return report


class _Report:
    def __init__(self, reached: Reached) -> None:
        self._reached, self._space, machine = reached, reached.space, reached.machine
        self._broken = sorted(
            (
                (goal, hits)
                for goal, hits in zip(machine.goals, self._space.hits, strict=True)
                if hits
            ),
            key=lambda pair: (pair[0] in reached.doubtful, pair[1][0]),
        )
        module = machine.module
        self._actions = find_actions(replace(module, facts=[temporal("always", machine.step)]))
        self._dead_ends = self._space.dead_ends
        faults = dict.fromkeys(self._dead_ends, "deadlock")
        faults |= dict.fromkeys(self._space.blocked, "needs more bits")
        for goal, hits in reversed(self._broken):
            faults |= dict.fromkeys(hits, f"breaks {excerpt(goal.span)}")
        values, names = cache(self._values), cache(self._names)
        self._graph = StateGraph(
            self._space, values, names, faults, instance=lambda s: reached.trace([s])
        )

    def report(self, command: Command, subject: str) -> StateReport:
        reached = self._reached
        doubts = list(self._doubts())
        is_refuted = bool(self._broken) and self._broken[0][0] not in reached.doubtful
        outcome: Outcome = "undecided" if doubts else "unsat" if reached.machine.goals else "sat"
        remarks = [
            scopes_text(replace(reached.scopes, steps=None), command),
            *self._counts(),
            *self._invariants(is_proved=not doubts),
            *self._deadlocks(),
            *doubts,
            *self._left_out(),
        ]
        reason = None if is_refuted else " ".join(doubts) or None
        outcome = "sat" if is_refuted else outcome
        return StateReport(
            command, outcome, subject, remarks, reached.scopes, self._graph, self._run(), reason
        )

    def _doubts(self) -> Iterator[str]:
        space = self._space
        if space.stopped:
            yield space.stopped
        elif not space.states:
            init = excerpt(self._reached.machine.init.span)
            yield f"There is no initial state: `{init}` and the facts cannot be true in this scope."
        if space.blocked:
            yield width_warning(space)
        for goal in self._reached.doubtful:
            yield (
                f"No infinite trace was found that breaks `{excerpt(goal.span)}` in this way and "
                "satisfies every fact."
            )

    def _counts(self) -> Iterator[str]:
        space = self._space
        total = count_text(space, not space.stopped)
        sizes = Counter(map(len, space.configurations().values()))
        if sizes.total() < 2:
            yield total
            return
        yield f"{total}, in {sizes.total()} configurations of what is static"
        if space.is_complete:
            for size, many in sorted(sizes.items(), reverse=True)[:_MOST_CONFIGURATIONS_LISTED]:
                each = " each" if many > 1 else ""
                states = counted(size, "distinct state")
                yield f"  {counted(many, 'configuration')} with {states}{each}"
            if len(sizes) > _MOST_CONFIGURATIONS_LISTED:
                yield "  and others with fewer"

    def _invariants(self, is_proved: bool) -> Iterator[str]:
        for goal, hits in zip(self._reached.machine.goals, self._space.hits, strict=True):
            name = f"`{excerpt(goal.span)}`"
            if hits:
                first = when(self._space.depths[hits[0]])
                yield f"{name} is violated in {counted(len(hits), 'state')}, first {first}."
                reason = explain_formula(self._reached.trace(hits[:1]), goal.body)
                if culprit := reason.find_culprit():
                    yield f"  There {culprit_text(culprit)}"
            elif is_proved:
                yield f"{name} {_HOLDS}"

    def _deadlocks(self) -> Iterator[str]:
        space, stuck = self._space, self._dead_ends
        if stuck:
            first = when(space.depths[stuck[0]])
            yield f"Deadlock: no step is possible in {counted(len(stuck), 'state')}, first {first}."
        elif space.is_complete and space.states and not space.blocked:
            idle = sum(list(own) == [state] for state, own in enumerate(space.successors))
            remark = f" In {counted(idle, 'state')}, the only step changes nothing." if idle else ""
            yield f"No deadlock.{remark}"

    def _left_out(self) -> Iterator[str]:
        if places := dict.fromkeys(map(str, self._reached.left_out)):
            yield f"Not used, since they read more than a step: the facts at {'; '.join(places)}."

    def _run(self) -> Run | None:
        space, graph = self._space, self._graph
        goal: Claim | None = self._broken[0][0] if self._broken else None
        ends = self._broken[0][1] if self._broken else self._dead_ends or space.blocked
        if not ends:
            return None
        path = space.path_to(ends[0])
        self._reached.confirm(path, goal)
        rows = [
            [[str(number)], graph.actions(a, b), listing(changes(graph.values(a), graph.values(b)))]
            for number, (a, b) in enumerate(pairwise(path), 1)
        ]
        above = [f"Start: {', '.join(listing(self._values(path[0], with_static=True)))}"]
        below = [f"End: {', '.join(listing(graph.values(path[-1])))} ({graph.faults[path[-1]]})"]
        return Run(path, above, ["Step", "Action", "Changes"], rows, below)

    def _values(self, state: int, with_static: bool = False) -> Values:
        trace = self._reached.trace([state])
        shown = [
            each
            for each in declared_relations(trace)
            if not is_internal(each) and (may_vary(each) or (with_static and not _is_fixed(each)))
        ]
        names = Counter(each.name for each in shown)
        values = {}
        for relation in shown:
            rows = trace.states[0][relation]
            if isinstance(relation, Field) and _is_fixed(relation.sig):
                rows = frozenset(row[1:] for row in rows)
            values[relation.name if names[relation.name] == 1 else repr(relation)] = value_text(
                rows
            )
        return values

    def _names(self, source: int, target: int) -> list[str]:
        evaluator = Evaluator(self._reached.trace([source, target]))
        step = self._reached.machine.step
        return calls_at(evaluator, self._actions, 0) or [
            step.name if step.name and step.name.isidentifier() else "step"
        ]


def _is_fixed(relation: Sig | Field) -> bool:
    """Whether it is a signature whose atoms go without saying."""
    return (
        isinstance(relation, Sig)
        and not relation.is_var
        and (relation.multiplicity == "one" or relation.is_enum)
    )
