"""Tells the facts that a finite run may do without from those that forbid some of its steps."""

from alloy_kernel.diagnostics import AlloyError
from alloy_kernel.logic.terms import Term
from alloy_kernel.semantics.typecheck.wording import excerpt
from alloy_kernel.systems.transitions import System


def refuse_facts_over_many_steps(system: System) -> None:
    """Without such a fact, tests demand calls that it forbids and pass code that breaks it."""
    for rule, formula in system.left_out:
        if not _only_awaits(formula, positive=True):
            message = f"`{excerpt(rule.span)}` reads more than one step, which tests cannot follow."
            fix = "Keep what it must remember in a `var` field, which the driver need not observe."
            raise AlloyError.at("testgen", rule.span, message, fix)


def _only_awaits(formula: Term, positive: bool) -> bool:
    """Whether all that it asks for may still come after any run, as with fairness."""
    parts = formula.args
    match formula.op:
        case "not":
            return _only_awaits(parts[0], not positive)
        case "always" if not positive:  # `eventually historically P` is P now
            return not formula.behind
        case "always" | "next" | "step" | "given":
            return _only_awaits(parts[0], positive)
        case "forall" | "choose" | "every":
            return _only_awaits(parts[-1], positive)
        case "and":
            return (all if positive else any)(_only_awaits(each, positive) for each in parts)
        case "if":
            return all(_only_awaits(each, positive) for each in parts[1:])
    return False
