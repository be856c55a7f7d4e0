"""Paths to the actions that a search stopped short of, found by the bounded solver."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from alloy_kernel.instances.evaluator import Evaluator
from alloy_kernel.instances.trace import State
from alloy_kernel.search.options import Effort, Options
from alloy_kernel.search.rewriting import conjunction
from alloy_kernel.semantics import typed
from alloy_kernel.semantics.typed import FORMULA
from alloy_kernel.systems.actions import Action
from alloy_kernel.systems.reachability import Machine
from alloy_kernel.systems.strategy import solve

_LENGTHS = (12, 24, 48)  # each exactly: to show that there is no shorter path may be hard
_EFFORT = Effort(conflicts=10_000, work=2_000_000)  # and no time, so each machine finds the same


def paths_to(
    actions: Iterable[Action], machine: Machine, bitwidth: int, options: Options
) -> Iterator[Sequence[State]]:
    """Each ends with the state that follows the action."""
    span, step = machine.span, machine.step.body
    scopes = [replace(machine.scope, bitwidth=bitwidth, min_steps=n, max_steps=n) for n in _LENGTHS]
    options = replace(options, effort=_EFFORT)
    for action in actions:
        now = action.taken.operand if isinstance(action.taken, typed.Unary) else action.taken
        goal = conjunction(span, [step, now])
        way = [machine.init.body, typed.Binary(span, FORMULA, "until", step, goal)]
        command = replace(machine.command, formula=conjunction(span, way), expect=None)
        answers = (solve(machine.module, replace(command, scope=s), options) for s in scopes)
        if trace := next((each.trace for each in answers if each.trace), None):
            evaluator = Evaluator(trace)
            last = next(at for at in range(len(trace.states)) if evaluator.value(goal, position=at))
            yield [trace.states[evaluator.world.state_number(at)] for at in range(last + 2)]
