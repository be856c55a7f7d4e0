"""The report on a PlusCal algorithm: a counterexample has a column for each process."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING, cast

from alloy_kernel.pluscal.parse.algorithm import TERMINATION
from alloy_kernel.pluscal.parse.statements import every_statement
from alloy_kernel.pluscal.spelling import state_values
from alloy_kernel.pluscal.translate.alloy_module import Written
from alloy_kernel.pluscal.translate.fairness import why_termination_is_unchecked
from alloy_kernel.pluscal.translate.translation import Move, Thread, Translation
from alloy_kernel.pluscal.translate.values.constants import Constant, spelled
from alloy_kernel.text.state_report import (
    Run,
    StateGraph,
    StateReport,
    Values,
    count_text,
    listing,
    when,
    where,
)
from alloy_kernel.text.verdicts import clipped

if TYPE_CHECKING:
    from alloy_kernel.pluscal.check import CheckedAlgorithm, Violation
    from alloy_kernel.search.answer import Answer

_LONGEST_CODE = 48
_MOST_LABELS_LISTED = 6


def algorithm_report(answer: Answer) -> StateReport:
    report = StateReport(f"algorithm {answer.command.label}", [answer.reason or ""])
    found = cast("CheckedAlgorithm | Translation | None", answer.states)  # as far as it came
    if found is None:
        return report
    translation = found if isinstance(found, Translation) else found.translation
    if "--show" in translation.algorithm.flags:
        report = replace(report, alloy=Written(translation).source.text)
    if isinstance(found, Translation):
        return report
    return _AlgorithmReport(translation, found).filled(report)


class _AlgorithmReport:
    def __init__(self, translation: Translation, checked: CheckedAlgorithm) -> None:
        self._checked, self._translation = checked, translation
        self._space = checked.reached.space
        self._raw = cache(self._raw_values)
        names = Counter(each.name for each in self._translation.context.variables)
        self._names = {
            each: f"{each.owner.name.text}.{each.name}"
            if each.owner and names[each.name] > 1
            else each.name
            for each in self._translation.context.variables
        }

    def filled(self, report: StateReport) -> StateReport:
        checked, space = self._checked, self._space
        violations, doubts, proved = checked.violations, checked.doubts, checked.proved
        faults = {state: _badge(each) for each in reversed(violations) for state in each.states}
        graph = StateGraph(space, self._values, self._actions, faults, frozenset(checked.finished))
        remarks = [
            *self._scope(),
            count_text(space, checked.has_every_state),
            *map(self._finding, violations),
            *(self._passed() if (proved.goals if proved else not doubts) else ()),
            *(
                doubts
                or ([f"{space.stopped} Past it, a proof decided the rest."] if proved else [])
            ),
            *self._notes(),
        ]
        run = self._run(violations[0]) if violations else None
        return replace(report, remarks=remarks, graph=graph, run=run)

    def _scope(self) -> Iterator[str]:
        definitions = self._translation.algorithm.definitions.items()
        given = [f"{name} = {each.body.text}" for name, each in definitions if each.is_constant]
        integers = self._checked.reached.scopes.integers
        given.append(f"integers from {integers[0]} to {integers[-1]}")
        given += (
            f"states within `{each.text}`" for each in self._translation.algorithm.constraints
        )
        yield f"Scope: {', '.join(given)}"

    def _finding(self, violation: Violation) -> str:
        if violation.name == TERMINATION and violation.kind == "liveness":
            return "`Termination` is violated: a fair run can go on for ever."
        if violation.kind == "liveness":
            why = (
                "a fair run"
                if self._translation.fairness
                else "a run, and nothing is declared `fair`"
            )
            return f"`{violation.name}` is violated by {why}."
        if violation.kind == "safety":
            what = "has no value" if violation.failure else "is violated"
            return f"`{violation.name}` {what} {when(len(violation.path) - 1)}."
        many = where(self._space, violation.states)
        if violation.failure:
            check = violation.failure.check
            return f"Line {check.span.line}: {check.message} {many}."
        if violation.kind == "invariant":
            return f"`{violation.name}` is violated {many}."
        return f"Deadlock: no process can take a step {many}."

    def _passed(self) -> Iterator[str]:
        translation, violations = self._translation, self._checked.violations
        kinds, broken = {each.kind for each in violations}, {each.name for each in violations}
        broken |= {each.failure.invariant or "" for each in violations if each.failure}
        proved = self._checked.proved
        extent = "for traces of any length in this scope" if proved else "in every reachable state"
        for name in translation.invariants:
            if name.text not in broken:
                yield f"`{name.text}` holds {extent}."
        statements = (
            each for move in translation.moves for each in every_statement(move.step.body)
        )
        if "failure" not in kinds and any(each.kind == "assert" for each in statements):
            yield "Every `assert` holds."
        if not translation.algorithm.checks_deadlock:
            yield "Deadlock was not checked."
        elif proved.no_deadlock if proved else "deadlock" not in kinds:
            yield "No deadlock."
        runs = "fair run" if translation.fairness else "run"
        if self._space.outside or (proved and translation.algorithm.constraints):
            runs += " that stays within the constraint"
        holding = self._checked.holding
        yield from (f"`{name}` holds in every {runs}." for name in holding if name != TERMINATION)
        if left := ", ".join(f"`{name}`" for name in self._checked.undecided):
            why = self._space.unproved
            start = f"{why} Not decided" if why else "Not decided, for the fault above"
            yield f"{start}: {left}."
        if why := why_termination_is_unchecked(translation):
            yield f"Termination was not checked, since {why}."
        elif TERMINATION in holding:
            yield f"`Termination` holds: every fair {runs.removeprefix('fair ')} ends."

    def _notes(self) -> Iterator[str]:
        if helpers := ", ".join(f"`{name}`" for name in self._translation.helpers):
            yield f"Taken for helpers, and not checked: {helpers}. `INVARIANT` can list them."
        yield from (
            f"Not checked: `{name}`. {why}" for name, why in self._translation.skipped.items()
        )
        added = self._translation.algorithm.added_labels
        if added:
            places = [f"{each.name} on line {each.span.line}" for each in added]
            more = ", …" if places[_MOST_LABELS_LISTED:] else ""
            yield f"Labels added: {', '.join(places[:_MOST_LABELS_LISTED])}{more}."

    def _raw_values(self, state: int) -> dict[str, dict[Constant | None, str]]:
        values = state_values(
            self._translation.context, self._checked.reached.trace([state]).states[0]
        )
        return {self._names[variable]: own for variable, own in values.items()}

    def _values(self, state: int) -> Values:
        """What each process has a copy of is listed in the order of their ids."""
        values = {}
        for name, own in self._raw(state).items():
            texts = [text.strip('"') if name == "pc" else text for text in own.values()]
            values[name] = texts[0] if None in own else f"⟨{', '.join(texts)}⟩"
        return values

    def _seen_by(self, thread: Thread, state: int) -> Values:
        found = self._raw(state).items()
        seen = {
            name: own.get(None, own.get(thread.identity)) for name, own in found if name != "pc"
        }
        return {name: text for name, text in seen.items() if text is not None}

    def _moves(self, source: int, target: int) -> list[Move]:
        taken = self._space.after(source).get(target, 0)
        return [move for at, move in enumerate(self._translation.moves) if taken >> at & 1]

    def _actions(self, source: int, target: int) -> list[str]:
        return [
            move.step.label.name + self._identity(self._translation.threads[move.process])
            for move in self._moves(source, target)
        ]

    def _identity(self, thread: Thread) -> str:
        if thread.identity is None or not thread.control.process.is_set:
            return ""
        return f"({spelled(thread.identity)})"

    def _run(self, violation: Violation) -> Run:
        path, threads = violation.path, self._translation.threads
        steps = list(pairwise(path))
        if violation.loop is not None and violation.loop < len(path) - 1:
            steps.append((path[-1], path[violation.loop]))
        rows = []
        for number, (source, target) in enumerate(steps, 1):
            move = self._moves(source, target)[0]
            cells: list[list[str]] = [[] for _ in threads]
            cells[move.process] = [_code(move), *self._effects(move, source, target)]
            rows.append([[str(number)], *cells])
        columns = ["Step", *(thread.name + self._identity(thread) for thread in threads)]
        above = [f"Start: {', '.join(listing(self._values(path[0])))}"]
        return Run(
            [path[0], *(target for _, target in steps)],
            above,
            columns,
            rows,
            list(self._ending(violation)),
        )

    def _effects(self, move: Move, source: int, target: int) -> Iterator[str]:
        """An assignment that changes nothing is shown too: that is how an update gets lost."""
        thread = self._translation.threads[move.process]
        before, after = (self._seen_by(thread, each) for each in (source, target))
        assigned = {
            name.text
            for statement in move.step.body
            for name in statement.assigned
            if statement.kind != "jump"
        }
        for name, value in after.items():
            if value != before[name]:
                yield f"  {name} = {value}"
            elif name in assigned:
                yield f"  {name} = {value}, as before"

    def _ending(self, violation: Violation) -> Iterator[str]:
        path, loop = violation.path, violation.loop
        if loop is not None and loop < len(path) - 1:
            yield f"Steps {loop + 1} to {len(path)} then repeat for ever."
            return
        yield f"End: {', '.join(listing(self._values(path[-1])))}"
        if violation.kind == "liveness":
            yield "It can stay so for ever: no fair process has a step that changes anything."
        elif violation.failure:
            check = violation.failure.check
            time = "In the last step" if violation.kind == "safety" else "Then"
            yield f"{time}, on line {check.span.line}, {check.message}."


def _badge(violation: Violation) -> str:
    if violation.failure:
        return f"fails on line {violation.failure.check.span.line}"
    return f"breaks {violation.name}" if violation.name else violation.kind


def _code(move: Move) -> str:
    step = move.step
    text = " ".join(re.sub(r"\\\*.*", "", step.text.text).split())
    return f"line {step.label.span.line}  {clipped(text, _LONGEST_CODE)}"
