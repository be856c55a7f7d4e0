"""The actions that no trace in scope takes. A safety check says nothing about them."""

from collections.abc import Iterable
from typing import Literal

from alloy_kernel.analysis.inquiry import Inquiry
from alloy_kernel.instances.evaluator import Evaluator
from alloy_kernel.instances.trace import Trace
from alloy_kernel.search.answer import Answer
from alloy_kernel.semantics.typed import FORMULA, Nary
from alloy_kernel.systems.actions import Action, find_actions


def dead_actions(inquiry: Inquiry, known: Iterable[Trace]) -> list[Action]:
    """The actions proved dead. An action that a `known` or a new trace takes is alive."""
    suspects = find_actions(inquiry.module, inquiry.command) if inquiry.scopes.steps else []
    for trace in known:
        suspects = _not_taken(suspects, trace)
    if len(suspects) > 2:  # one long trace often takes them all
        answer = _ask(inquiry, "and", suspects)
        if answer and answer.trace:
            return []
    while suspects:
        answer = _ask(inquiry, "or", suspects)
        if answer is None:
            return []
        if answer.trace is None:
            break
        suspects = _not_taken(suspects, answer.trace)
    return suspects


def _ask(inquiry: Inquiry, op: Literal["and", "or"], actions: list[Action]) -> Answer | None:
    taken = tuple(action.taken for action in actions)
    return inquiry.ask(inquiry.run(Nary(inquiry.command.span, FORMULA, op, taken)))


def _not_taken(actions: list[Action], trace: Trace) -> list[Action]:
    evaluator = Evaluator(trace)
    return [action for action in actions if not evaluator.value(action.taken)]
