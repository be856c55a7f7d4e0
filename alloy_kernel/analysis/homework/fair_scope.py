"""A model must not keep its faults out of a property's scope, while its examples get more room."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from alloy_kernel.analysis.examples.example_reading import Example
from alloy_kernel.logic.scopes import DEFAULT_SCOPE
from alloy_kernel.search.answer import Answer
from alloy_kernel.semantics.typed import Command, Module, Sig, SigScope


def room_needed(example: Example, allowed: Answer) -> Iterator[tuple[Sig, int]]:
    """Each top-level signature to which the model must add atoms, with its size then."""
    assert allowed.instances
    small = next(allowed.instances.traces(allowed.options))
    for sig in example.module.sigs:
        size = len({row for state in small.states for row in state[sig]})
        is_free = not (sig.parent or sig.subset_of) and sig.multiplicity not in ("one", "lone")
        if is_free and size > len(example.naming.atoms.get(sig, ())):
            yield sig, size


def with_room(command: Command, room: Mapping[Sig, int]) -> Command:
    scope = command.scope
    stated = {each.sig: each for each in scope.sigs}
    overall = DEFAULT_SCOPE if scope.overall is None else scope.overall
    for sig, size in room.items():
        old = stated.get(sig, SigScope(sig, command.span, overall))
        if size > old.count and not old.exact and old.up_to is None:
            stated[sig] = replace(old, count=size)
    if not stated:
        return command
    # The student's own signatures have no line in the teacher's scope.
    return replace(command, scope=replace(scope, overall=overall, sigs=tuple(stated.values())))


def with_given_orders(model: Module, given: Module) -> Module:
    """A signature that only the student orders may have any size, and not just the largest."""
    exact = {sig.name for sig in given.exact_sigs}
    kept = [sig for sig in model.exact_sigs if sig.name in exact or sig.is_enum]
    return replace(model, exact_sigs=kept)
