"""The actions that no trace in scope takes. A safety check says nothing about them."""

from __future__ import annotations

from alloy_kernel.analysis.actions import Action, find_actions
from alloy_kernel.analysis.inquiry import Inquiry
from alloy_kernel.instances.evaluator import Evaluator
from alloy_kernel.semantics.typed import FORMULA, Nary


def dead_actions(inquiry: Inquiry) -> list[Action]:
    """Only those proved dead. Each trace found clears all the actions that it takes."""
    suspects = find_actions(inquiry.module, inquiry.command) if inquiry.scopes.steps else []
    while suspects:
        taken = Nary(inquiry.command.span, FORMULA, "or", tuple(each.taken for each in suspects))
        search = inquiry.ask(inquiry.run(taken))
        if search is None:
            return []
        if search.found is None:
            break
        evaluator = Evaluator(search.found)
        suspects = [action for action in suspects if not evaluator.value(action.taken)]
    return suspects
