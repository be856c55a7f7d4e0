"""Tests induction, with the causes of vacuity that a check of the invariant would have."""

from alloy_kernel.analysis.vacuity import occasion_of
from alloy_kernel.search.answer import Answer
from alloy_kernel.search.options import Options
from alloy_kernel.semantics.typed import Expr
from alloy_kernel.systems.induction.induction_check import check_induction
from alloy_kernel.systems.induction.table import Lack
from alloy_kernel.systems.reachability import Machine


def induct(machine: Machine, options: Options) -> Answer:
    return check_induction(machine, options, _occasions)


def _occasions(invariant: Expr) -> dict[Lack, Expr]:
    causes: list[Lack] = ["domain", "premise"]
    found = {cause: occasion_of(invariant, cause == "premise", frozenset()) for cause in causes}
    return {cause: occasion.formula for cause, occasion in found.items() if occasion}
