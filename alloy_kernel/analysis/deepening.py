"""Raises a command's scope step by step, until it finds something or time is up."""

import time
from dataclasses import replace
from typing import NamedTuple

from alloy_kernel.analysis.larger_scopes import grown
from alloy_kernel.diagnostics import AlloyError
from alloy_kernel.search.answer import Answer
from alloy_kernel.search.options import Options
from alloy_kernel.semantics.typed import SEQ_INT, Command, Module, Scope
from alloy_kernel.systems.strategy import solve

_DEFAULT_SECONDS = 10.0


class Depth(NamedTuple):
    last: Answer  # in the largest scope that was decided, or in the command's own if none was
    cleared: Scope | None
    reason: str | None


def deepen(module: Module, command: Command, options: Options) -> Depth:
    """`options.timeout` is for all the scopes together, starting with the command's own."""
    seconds = options.timeout or _DEFAULT_SECONDS
    deadline = time.monotonic() + seconds
    command = replace(command, expect=None)
    first = last = solve(module, command, replace(options, timeout=seconds))
    cleared, more = None, 0
    while last.outcome == "unsat":
        cleared, more = last.command.scope, more + 1
        larger = replace(command, scope=grown(command.scope, first.scopes, more))
        left = max(deadline - time.monotonic(), 0.001)
        try:
            answer = solve(module, larger, replace(options, timeout=left))
        except AlloyError as refusal:
            return Depth(last, cleared, refusal.diagnostics[0].message)
        if answer.outcome != "sat" and time.monotonic() >= deadline:
            return Depth(last, cleared, f"The time limit of {seconds:g} s ran out.")
        if answer.outcome == "undecided":
            return Depth(last, cleared, answer.reason)
        if answer.outcome == "unsat" and _size(answer) == _size(last):
            return Depth(last, cleared, "No signature of this model grows with the scope.")
        last = replace(answer, options=options)  # showing instances is no part of the time limit
    return Depth(last, cleared, None)


def _size(answer: Answer) -> object:
    scopes = answer.scopes
    sequences = any(SEQ_INT in row for f in answer.module.fields for row in f.type.products)
    return dict(scopes.limits), scopes.steps, scopes.strings, sequences and scopes.max_seq
