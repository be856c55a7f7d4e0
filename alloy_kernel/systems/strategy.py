"""Solves any command: a bounded search, and for `1.. steps` the reachable states after it."""

from alloy_kernel.instances.trace import Scopes
from alloy_kernel.logic.problem import Problem
from alloy_kernel.sat.solving.watch import Watch
from alloy_kernel.search.answer import Answer
from alloy_kernel.search.bounded import Settled, search
from alloy_kernel.search.options import Options
from alloy_kernel.semantics.typed import Command, Module


def solve(module: Module, command: Command, options: Options, like: Scopes | None = None) -> Answer:
    return search(module, command, options, _settle, like)


def _settle(problem: Problem, watch: Watch, effort: int | None) -> Settled:
    from alloy_kernel.systems.unbounded import settle  # few commands need it

    return settle(problem, watch, effort)
