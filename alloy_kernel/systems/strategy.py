"""Solves any command: by a bounded search, or for `1.. steps` by the engines in `proofs/`."""

from collections.abc import Callable
from dataclasses import replace

from alloy_kernel.instances.evaluation.formula_code import FUTURE, PAST
from alloy_kernel.instances.trace import Scopes
from alloy_kernel.logic.problem import Problem
from alloy_kernel.sat.solving.watch import Watch
from alloy_kernel.search.answer import Answer
from alloy_kernel.search.bounded import Settled, search
from alloy_kernel.search.options import Options
from alloy_kernel.search.rewriting import reached
from alloy_kernel.semantics.typed import Command, Module


def solve(module: Module, command: Command, options: Options, like: Scopes | None = None) -> Answer:
    if command.objective:
        from alloy_kernel.search.optimum import optimize  # few commands need it

        return optimize(module, command, options, _settle)
    return search(module, command, options, _settle, like)


def for_any_length(module: Module, command: Command) -> Command:
    """The command with `1.. steps`. In a static model it stays as it is."""
    module = command.module or module
    operators = {getattr(node, "op", None) for node in reached(module, command)}
    varies = any(sig.is_var or any(each.is_var for each in sig.fields) for sig in module.sigs)
    if not varies and operators.isdisjoint((*FUTURE, *PAST)):
        return command
    scope = replace(command.scope, min_steps=1, max_steps=None, unbounded_steps=True)
    return replace(command, scope=scope)


def _settle(
    problem: Problem, watch: Watch, effort: int | None, on_cleared: Callable[[int], None]
) -> Settled:
    from alloy_kernel.systems.proofs.unbounded import settle  # few commands need it

    return settle(problem, watch, effort, on_cleared)
