"""The report on an Alloy model's reachable states."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING, cast

from alloy_kernel.analysis.why import explain_formula
from alloy_kernel.instances.evaluation.compiler import may_vary
from alloy_kernel.instances.evaluator import Evaluator
from alloy_kernel.instances.trace import declared_relations, is_internal
from alloy_kernel.semantics.typecheck.wording import counted, excerpt
from alloy_kernel.semantics.typed import Field, Sig
from alloy_kernel.systems.actions import calls_at, machine_actions
from alloy_kernel.text.explanations import culprit_text
from alloy_kernel.text.state_report import (
    Run,
    StateGraph,
    StateReport,
    Values,
    changes,
    count_text,
    listing,
    where,
)
from alloy_kernel.text.verdicts import scopes_text, value_text

if TYPE_CHECKING:
    from alloy_kernel.search.answer import Answer
    from alloy_kernel.systems.invariants_check import CheckedMachine

_MOST_CONFIGURATIONS_LISTED = 6


def model_report(answer: Answer) -> StateReport:
    subject = f"states {answer.command.label}"
    if answer.states is None:
        return StateReport(subject, [answer.reason or ""])
    return _ModelReport(cast("CheckedMachine", answer.states)).report(answer, subject)


class _ModelReport:
    def __init__(self, checked: CheckedMachine) -> None:
        self._checked, self._reached, self._space = checked, checked.reached, checked.reached.space
        machine = checked.reached.machine
        self._actions = machine_actions(machine.module, machine.step)
        self._dead_ends = self._space.dead_ends

    def report(self, answer: Answer, subject: str) -> StateReport:
        checked, trace = self._checked, self._reached.trace
        faults = dict.fromkeys(self._dead_ends, "deadlock")
        faults |= dict.fromkeys(self._space.blocked, "needs more bits")
        for goal, hits in reversed(checked.broken):
            faults |= dict.fromkeys(hits, f"breaks {excerpt(goal.span)}")
        values, names = cache(self._values), cache(self._names)
        graph = StateGraph(self._space, values, names, faults, trace=trace)
        remarks = [
            scopes_text(replace(answer.scopes, steps=None), answer.command),
            *self._counts(),
            *self._invariants(is_proved=not checked.doubts and not answer.cause),
            *self._deadlocks(),
            *checked.doubts,
            *self._unsearched(),
            *self._left_out(),
        ]
        run = self._run(graph, checked.path) if checked.path else None
        return StateReport(subject, remarks, graph, run)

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
                yield f"{name} is violated {where(self._space, hits)}."
                reason = explain_formula(self._reached.trace(hits[:1]), goal.body)
                if culprit := reason.find_culprit():
                    yield f"  There {culprit_text(culprit)}"
            elif is_proved:
                yield f"{name} holds for traces of any length in this scope."

    def _deadlocks(self) -> Iterator[str]:
        space, stuck = self._space, self._dead_ends
        if stuck:
            yield f"Deadlock: no step is possible {where(space, stuck)}."
        elif space.is_complete and space.states and not space.blocked:
            idle = sum(list(own) == [state] for state, own in enumerate(space.successors))
            remark = f" In {counted(idle, 'state')}, the only step changes nothing." if idle else ""
            yield f"No deadlock.{remark}"

    def _unsearched(self) -> Iterator[str]:
        space = self._space
        if space.proved:
            yield f"{space.stopped} Past it, a proof decided the invariants."
        if space.stopped and space.states and not self._dead_ends:
            yield "Deadlock was not searched past the limit."

    def _left_out(self) -> Iterator[str]:
        if places := dict.fromkeys(map(str, self._reached.left_out)):
            yield f"Not used, since they read more than a step: the facts at {'; '.join(places)}."

    def _run(self, graph: StateGraph, path: list[int]) -> Run:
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
        return list(map(str, calls_at(evaluator, self._actions, 0))) or [
            step.name if step.name and step.name.isidentifier() else "step"
        ]


def _is_fixed(relation: Sig | Field) -> bool:
    """Whether it is a signature whose atoms go without saying."""
    return (
        isinstance(relation, Sig)
        and not relation.is_var
        and (relation.multiplicity == "one" or relation.is_enum)
    )
