"""Why a line of a log is refused: the part of the model that is false there, with its values."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from alloy_kernel.analysis.why import Reason, explain_with
from alloy_kernel.instances.confirm import broken_declarations
from alloy_kernel.instances.evaluation.code import Bindings
from alloy_kernel.instances.evaluation.compiler import may_vary
from alloy_kernel.instances.trace import State, Trace
from alloy_kernel.semantics import typed
from alloy_kernel.semantics.typed import Expr, Field, Module
from alloy_kernel.systems.replay.path_evaluator import (
    PartlyKnown,
    path_evaluator,
    step_of,
    unknown_after,
)

if TYPE_CHECKING:
    from alloy_kernel.systems.replay.log_check import Replayed


def explain_refusal(replayed: Replayed, trace: Trace) -> list[Reason] | str:
    """Reasons, or else the name of a rule that has no formula. It is empty if neither is found.

    What the event leaves out is first taken as unknown, so that only what it says is blamed. Then
    it is taken as the action would leave it, and at last as unchanged.
    """
    rules, log, at = replayed.question.rules, replayed.question.log, len(trace.states) - 1
    event, before = log.events[at], trace.states[-1]
    for name, value in event.state:
        if not may_vary(name) and before[name] != value:
            return f"the rule that `{name!r}` never changes, or a fact about it ({name.span})"
    required: list[tuple[Expr, Bindings, int]] = [(*step_of(rules, event), at)]
    required += ((each, {}, at + 1) for each in (*rules.declared, *rules.lasting))
    required += ((each, {}, 0) for each in rules.far)
    guesses: list[State] = [unknown_after(before), replayed.expected or before]
    for guess in guesses:
        after = PartlyKnown({**guess, **dict(event.state)})
        evaluator = path_evaluator(rules, trace.scopes, [*trace.states, after])
        for formula, bindings, position in required:
            numbers = evaluator.world.numbers
            numbers.has_faulted = numbers.has_overflowed = False
            truth = evaluator.value(formula, bindings, position)
            has_no_value = numbers.has_faulted or (numbers.has_overflowed and guess is guesses[-1])
            if truth is False or (truth is None and has_no_value):
                if field := _declared_by(formula, rules.module):
                    return f"the declaration of `{field.name}` ({field.span})"
                return list(_ungrouped(explain_with(evaluator, formula, bindings, position)))
    for (atom, sigs), index in log.naming.members.items():
        if index == at and not any((atom,) in before[sig] for sig in sigs):
            kinds = " or ".join(sorted(f"`{sig.name}`" for sig in sigs))
            return f"the facts or the scope, which leave no room for `{atom}` in {kinds}"
    return next(broken_declarations(replace(trace, states=(before, after), loop=0)), "")


def explain_invariant(replayed: Replayed, trace: Trace) -> list[Reason]:
    assert replayed.broken
    evaluator = path_evaluator(replayed.question.rules, trace.scopes, trace.states)
    return [explain_with(evaluator, replayed.broken[0].body, {}, replayed.broken[1])]


def _declared_by(formula: Expr, module: Module) -> Field | None:
    """The rule of a declaration has no text of its own to quote, only the field's name."""
    return next((each for each in module.fields if each.span == formula.span), None)


def _ungrouped(reason: Reason) -> Iterator[Reason]:
    """Without the lines for what merely joins the rules, or the ways to take an action."""
    formula = reason.formula
    if isinstance(formula, typed.Let | typed.Nary) and reason.because and not reason.given:
        for part in reason.because:
            yield from _ungrouped(part)
    else:
        yield reason
