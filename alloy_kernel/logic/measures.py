"""Lowers a command's objective to a number over its witnesses, and a rule that bounds it."""

from collections.abc import Sequence

from alloy_kernel.diagnostics import AlloyError
from alloy_kernel.logic.lower_expressions import ExpressionLowerer, SlotFrame
from alloy_kernel.logic.skolems import Skolem
from alloy_kernel.logic.terms import FORMULA, Term
from alloy_kernel.semantics.typed import Objective


def lower_objective(
    objective: Objective, expressions: ExpressionLowerer, witnesses: Sequence[Skolem]
) -> tuple[Term, Term]:
    """The number, and the rule that it has a value, and one that the objective asks for."""
    build, frame, domains = expressions.build, SlotFrame({}), []
    chosen = {each.variable: each.term for each in reversed(witnesses)}
    for decl in objective.decls:
        if not chosen.keys() >= set(decl.variables):
            message = "This command has too many outermost variables to look for the best one."
            raise AlloyError.at("objective", objective.number.span, message)
        domains.append(expressions.domain(decl, (), frame))
        for variable in decl.variables:
            frame = frame.let(variable, chosen[variable])
    number = expressions.number(objective.number, frame)
    # Not lowered as a literal, which would widen the integers that the number was found among.
    value = number if objective.value is None else build.number(objective.value)
    if not objective.must_improve:
        rule = build.same(number, value)
    elif objective.sense == "minimize":
        rule = build.less(number, value)
    else:
        rule = build.less(value, number)
    # A domain with no value refutes a check whatever the witness, which then measures nothing.
    return number, build.make("surely", FORMULA, build.given(rule, *domains))
