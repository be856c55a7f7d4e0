"""The action of each step of a replayed log: what its event gives, and what was found."""

from collections.abc import Sequence

from alloy_kernel.instances.evaluator import Evaluator
from alloy_kernel.systems.actions import ActionCall, call_of, calls_at
from alloy_kernel.systems.replay.events import Event, Log
from alloy_kernel.systems.replay.path_evaluator import Moment
from alloy_kernel.systems.replay.path_rules import PathRules


def given_call(rules: PathRules, event: Event) -> ActionCall | None:
    """With None for each argument that the event leaves out."""
    given = dict(zip(event.invocation.parameters, event.arguments, strict=True))
    for function in (each.call.function for each in rules.actions):
        names = [each.name for each in function.variables]
        if function.name == event.invocation.name and given.keys() <= set(names):
            return call_of(function, map(given.get, names))
    return None


def logged_calls(
    rules: PathRules, log: Log, path: Sequence[Moment], evaluator: Evaluator, step: int
) -> list[ActionCall]:
    given = given_call(rules, log.events[step])
    if given and None not in given.arguments.values():
        return [given]
    evaluator.world.hints.update(path[step + 1].choices)
    actions = [each for each in rules.actions if not given or each.call.function.name == given.name]
    found = calls_at(evaluator, actions, step)
    if not given:
        return found
    known = {pair for pair in given.values if pair[1] is not None}
    return [call for call in found if known <= set(call.values)] or [given]
