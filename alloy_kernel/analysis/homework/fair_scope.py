"""What a student adds to a model must neither keep faults out of a scope, nor examples."""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace

from alloy_kernel.analysis.examples.example_reading import Example
from alloy_kernel.instances.naming import is_single
from alloy_kernel.logic.scopes import DEFAULT_SCOPE
from alloy_kernel.search.answer import Answer
from alloy_kernel.semantics.hierarchy import top_level
from alloy_kernel.semantics.typed import STRING, Command, Module, SigScope
from alloy_kernel.syntax import tree


def with_unnamed_singles(
    paragraphs: Sequence[tree.Paragraph], model: Module, given: Module
) -> list[tree.Paragraph]:
    """The same model, where an example's `ann` may be the student's `one sig Boss extends Person`.

    An example takes a `one sig` for an atom apart from its own, so a fact says `one` instead.
    """
    known = {sig.name: sig for sig in given.sigs}
    own = {
        sig.name
        for sig in filter(is_single, model.sigs)
        if top_level(sig).name in known and not (sig.name in known and is_single(known[sig.name]))
    }
    result: list[tree.Paragraph] = []
    for each in paragraphs:
        if not (isinstance(each, tree.Sig) and own & {name.text for name in each.names}):
            result.append(each)
            continue
        for name in each.names:
            result.append(part := copy(each))
            part.names = (name,)
            if name.text in own:
                part.multiplicity = "set"
                sig = tree.Name(name.span, f"this/{name.text}")
                result.append(tree.Fact(each.span, (), tree.Unary(each.span, "one", sig)))
    return result


def room_needed(example: Example, allowed: Answer) -> Iterator[tuple[str, int]]:
    """Each top-level signature to which the model must add atoms, with its size then."""
    assert allowed.instances
    small = next(allowed.instances.traces(allowed.options))
    for sig in example.module.sigs:
        size = len({row for state in small.states for row in state[sig]})
        is_free = not (sig.parent or sig.subset_of) and sig.multiplicity not in ("one", "lone")
        if is_free and size > len(example.naming.atoms.get(sig, ())):
            yield sig.name, size


def with_room(command: Command, model: Module, room: Mapping[str, int]) -> Command:
    scope = command.scope
    stated = {each.sig: each for each in scope.sigs}
    overall = DEFAULT_SCOPE if scope.overall is None else scope.overall
    for sig in (sig for sig in model.sigs if sig.name in room and not is_single(sig)):
        size = room[sig.name]
        old = stated.get(sig, SigScope(sig, command.span, overall))
        if size > old.count and not old.exact and old.up_to is None:
            stated[sig] = replace(old, count=size)
    # With no string to hold, a signature that has a field `name: String` could have no atom.
    if any(STRING in row for field in model.fields for row in field.type.products):
        most = max([overall, *(each.count for each in stated.values())])
        stated.setdefault(STRING, SigScope(STRING, command.span, most, exact=True))
    if not stated:
        return command
    # The student's own signatures have no line in the teacher's scope.
    return replace(command, scope=replace(scope, overall=overall, sigs=tuple(stated.values())))


def with_given_orders(model: Module, given: Module) -> Module:
    """A signature that only the student orders may have any size, and not just the largest."""
    exact = {sig.name for sig in given.exact_sigs}
    kept = [sig for sig in model.exact_sigs if sig.name in exact or sig.is_enum]
    return replace(model, exact_sigs=kept)
