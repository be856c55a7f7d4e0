"""The report on a log that was held against a model."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, cast

from alloy_kernel.analysis.refusal import explain_invariant, explain_refusal
from alloy_kernel.instances.evaluation.compiler import may_vary
from alloy_kernel.instances.naming import has_room, shown
from alloy_kernel.instances.trace import declared_relations, is_internal
from alloy_kernel.semantics.typecheck.wording import counted, excerpt
from alloy_kernel.semantics.typed import Sig
from alloy_kernel.systems.replay.logged_calls import given_call
from alloy_kernel.text.explanations import reasons_text, tuples_text
from alloy_kernel.text.state_report import LogReport
from alloy_kernel.text.verdicts import (
    clipped,
    printable,
    scopes_text,
)

if TYPE_CHECKING:
    from alloy_kernel.instances.trace import Scopes, Trace
    from alloy_kernel.search.answer import Answer
    from alloy_kernel.systems.replay.log_check import Replayed

_LONGEST_LINE = 200
_MOST_KEYS = 8


def log_report(answer: Answer) -> LogReport:
    replayed = cast("Replayed", answer.states)
    log, stop, trace = replayed.question.log, replayed.stopped_at, answer.trace
    name = printable(log.source.name)
    line = log.lines[stop] if stop is not None and stop >= 0 else None
    if answer.outcome == "undecided":
        return LogReport(f"replay {name}", [answer.reason or ""])
    why: list[str] = []
    if stop is None:
        subject = f"the model allows {name} ({counted(len(log.events), 'event')})"
    elif not trace:
        subject = f"the model has no initial state, so it refuses {name}"
    elif replayed.broken:
        place = f"line {line} of {name}" if line else "every initial state"
        subject = f"{place} breaks `{excerpt(replayed.broken[0].span)}`"
        why = list(_broken_lines(replayed, trace))
    else:
        subject, why = f"the model refuses line {line} of {name}", list(_refused(replayed, trace))
    return LogReport(
        subject, list(_remarks(answer, replayed)), explanation="\n".join(why), line=line
    )


def _remarks(answer: Answer, replayed: Replayed) -> Iterator[str]:
    rules, log = replayed.question.rules, replayed.question.log

    def scope(scopes: Scopes) -> str:
        text = scopes_text(replace(scopes, steps=None, widened=False), answer.command)
        return text.removeprefix("Scope: ")

    yield f"Scope: {scope(answer.scopes)}"
    if replayed.also_refused:
        yield f"The answer is the same with {scope(replayed.also_refused)}."
    if not log.events:
        yield "The log has no event, so only an initial state was looked for."
    elif not any(event.invocation.name or event.state for event in log.events):
        yield "No event has an `action` or a `state`, so only the number of steps was tested."
    if answer.outcome == "sat" and rules.invariants:
        names = ", ".join(f"`{excerpt(each.span)}`" for each in rules.invariants)
        yield f"Kept in every state of a behaviour that explains the log: {names}."
    if places := dict.fromkeys(str(each.span) for each in rules.far):
        yield (
            f"What the facts at {'; '.join(places)} ask of the time after the log, such as "
            "fairness, was not used: a finite log cannot break it."
        )
    if log.unread:
        keys = ", ".join(f"`{shown(key)}`" for key in log.unread[:_MOST_KEYS])
        yield f"Keys that were not read: {keys}{', and more' * (len(log.unread) > _MOST_KEYS)}."


def _refused(replayed: Replayed, trace: Trace) -> Iterator[str]:
    rules, log, at = replayed.question.rules, replayed.question.log, len(trace.states) - 1
    yield _quoted(replayed, at)
    yield f"The state before it is state {at}{_is_one_of_many(replayed, trace, at)}:"
    yield from _state_lines(trace, at)
    why, call = explain_refusal(replayed, trace), given_call(rules, log.events[at])
    if isinstance(why, str):
        yield f"The line breaks {why}." if why else "No state after it satisfies the model."
    else:
        yield f"Why `{printable(str(call))}` does not fit:" if call else "Why no step fits:"
        yield reasons_text(why, at)


def _broken_lines(replayed: Replayed, trace: Trace) -> Iterator[str]:
    assert replayed.broken
    last, at = len(trace.states) - 1, replayed.broken[1]
    if last:
        yield _quoted(replayed, last - 1)
        yield "Every behaviour that explains the log up to this line breaks an invariant."
    yield f"It is broken in state {at}{_is_one_of_many(replayed, trace, at)}:"
    yield from _state_lines(trace, at)
    yield "Why:"
    yield reasons_text(explain_invariant(replayed, trace), at)


def _quoted(replayed: Replayed, index: int) -> str:
    log = replayed.question.log
    return f"Line {log.lines[index]}: {clipped(log.spans[index].text.strip(), _LONGEST_LINE)}"


def _is_one_of_many(replayed: Replayed, trace: Trace, at: int) -> str:
    given = dict(replayed.question.log.events[at - 1].state) if at else {}
    is_whole = all(each in given for each in declared_relations(trace) if each.is_var)
    return "" if is_whole else ", with one choice for what the log leaves out"


def _state_lines(trace: Trace, at: int) -> Iterator[str]:
    """What varies, and then the static relations that are not fixed by their declarations."""
    relations = [each for each in declared_relations(trace) if not is_internal(each)]
    for each in sorted(relations, key=lambda each: not may_vary(each)):
        if not isinstance(each, Sig) or each.is_var or has_room(each):
            yield f"  {each!r} = {tuples_text(trace.states[at][each])}"
