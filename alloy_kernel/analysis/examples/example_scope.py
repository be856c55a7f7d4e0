"""The scope that follows from an example's names, where its first line states none."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from alloy_kernel.analysis.examples.example_reading import Example, is_temporal
from alloy_kernel.instances.naming import is_single
from alloy_kernel.instances.trace import Ints, Trace, is_internal
from alloy_kernel.logic.scopes import (
    DEFAULT_MAX_SEQ,
    DEFAULT_SCOPE,
    DEFAULT_STEPS,
    stated_bitwidth,
)
from alloy_kernel.search.named_atoms import has_unscoped_sequences, unscoped_sigs
from alloy_kernel.search.rewriting import named_in_facts, reached
from alloy_kernel.semantics.typed import STRING, Number, Scope, Sig, SigScope

_MOST_COUNTED = 64  # a greater number in a model is not taken for a count of atoms


class Setting(NamedTuple):
    """What one search is made in. Its example may be a `loosened` one."""

    example: Example
    scope: Scope


def first_setting(example: Example, ints: Ints) -> Setting:
    return Setting(example, _scope_of(example, ints, DEFAULT_SCOPE))


def full_setting(example: Example, ints: Ints) -> Setting:
    """A signature that is left out has an atom for each of any other's. It is searched in full."""
    return Setting(example, _scope_of(example, ints, _most_names(example)))


def larger_settings(example: Example, ints: Ints, may_lengthen: bool = True) -> list[list[Setting]]:
    """Several series, each of rising cost, that grow what the example leaves to us."""
    least, loose = _most_names(example), _loosened(example)
    nodes = reached(example.module, example.command)
    numbers = {node.value + 1 for node in nodes if isinstance(node, Number)}
    greatest = max((each for each in numbers if least < each <= _MOST_COUNTED), default=least)
    rooms = sorted({least, 2 * least, 4 * least, greatest})
    lengths = sorted({2 * DEFAULT_STEPS, *(DEFAULT_STEPS + room for room in rooms[1:])})
    growing = [Setting(loose, _scope_of(loose, ints, room, is_larger=True)) for room in rooms]
    # An order of a fixed size is far cheaper to search than one of any size.
    fixed = [Setting(example, each.scope) for each in growing if not _orders_children(example)]
    longer = []
    is_free = example.command.scope.max_steps is None and example.loop is None
    if may_lengthen and is_free and is_temporal(example.module):
        # A lasso unrolls into a longer one, so the greatest length stands for all.
        scopes = (_scope_of(loose, ints, least, steps) for steps in lengths)
        longer = [Setting(loose, replace(each, min_steps=each.max_steps)) for each in scopes]
    seen, series = {full_setting(example, ints)}, []
    for settings in (growing, fixed, longer):
        series.append([each for each in dict.fromkeys(settings) if each not in seen])
        seen.update(settings)
    return list(filter(None, series))


def open_orders(example: Example) -> list[Sig]:
    """The signatures that a module makes exact, at a size that is our choice."""
    scope = example.command.scope
    return [
        sig
        for sig in example.module.exact_sigs
        if not (sig.subset_of or sig.is_enum or any(each.sig is sig for each in scope.sigs))
        and example.value(sig) is None
        and (sig.parent or scope.overall is None)
    ]


def _orders_children(example: Example) -> bool:
    return any(sig.parent for sig in open_orders(example))


def _loosened(example: Example) -> Example:
    """Its `open_orders` may have any size up to their limits."""
    if not (freed := open_orders(example)):
        return example
    kept = [sig for sig in example.module.exact_sigs if sig not in freed]
    return replace(example, module=replace(example.module, exact_sigs=kept))


def with_orders_of(example: Example, scope: Scope, trace: Trace) -> Scope:
    """A loosened scope as a plain command must state it, since there the orders are exact."""
    sizes = {sig: len(trace.states[0][sig]) for sig in open_orders(example)}
    sigs = [each for each in scope.sigs if each.sig not in sizes]
    sigs += (SigScope(sig, example.command.span, size) for sig, size in sizes.items())
    return replace(scope, sigs=tuple(sigs))


def _most_names(example: Example) -> int:
    return max([DEFAULT_SCOPE, *map(len, example.naming.atoms.values())])


def _scope_of(
    example: Example, ints: Ints, room: int, steps: int = DEFAULT_STEPS, is_larger: bool = False
) -> Scope:
    """With `room` for so many atoms that have no name, in each signature that is left out.

    One that `is_larger` has as much room in its sequences, and in `String` if a fact names that.
    """
    module, command, naming = example.module, example.command, example.naming
    scope = command.scope
    stated = {each.sig: each.count for each in scope.sigs}
    counts: dict[Sig, int] = {}
    for root in unscoped_sigs(module, replace(scope, overall=None)):
        limit = DEFAULT_SCOPE if is_internal(root) else _limit(example, root, room)
        counts[root] = _allowed(root, limit)
    for sig, limit in (counts | stated).items():
        counts.update(_below(example, sig, limit, stated))
    added = [SigScope(sig, command.span, count) for sig, count in counts.items()]
    wants_strings = _leaves_out_strings(example) or (is_larger and STRING in named_in_facts(module))
    if STRING not in stated and wants_strings:
        added.append(SigScope(STRING, command.span, len(naming.strings) + room, exact=True))
    if has_unscoped_sequences(module, replace(scope, overall=None)):
        longest = max(naming.longest_sequence, DEFAULT_MAX_SEQ, room * is_larger)
        if ints == "wrap" or scope.bitwidth is not None:
            longest = min(longest, max(0, (1 << stated_bitwidth(command) >> 1) - 1))
        scope = replace(scope, max_seq=longest)
    if is_temporal(module):
        least = example.given.length
        most = least + steps if scope.max_steps is None else max(least, scope.max_steps)
        scope = replace(scope, min_steps=least, max_steps=most if example.loop is None else least)
    return replace(scope, overall=DEFAULT_SCOPE, sigs=(*scope.sigs, *added))


def _limit(example: Example, root: Sig, room: int) -> int:
    named = len(example.naming.atoms.get(root, ())) + _singles(root)
    states = range(example.given.length if root.is_var else 1)
    is_listed = all(example.value(root, state) is not None for state in states)
    if is_listed and (example.loop is not None or not root.is_var):
        return named
    if (overall := example.command.scope.overall) is not None:
        return max(named, overall)
    return (named or DEFAULT_SCOPE) if root in example.module.exact_sigs else named + room


def _singles(sig: Sig) -> int:
    return max(is_single(sig), sum(map(_singles, sig.children)))


def _below(
    example: Example, parent: Sig, limit: int, stated: dict[Sig, int]
) -> Iterator[tuple[Sig, int]]:
    """Unstated, an ordered child would take all, and an abstract parent's just what is left."""
    for child in parent.children:
        if child in stated or (child.multiplicity in ("one", "lone") and not child.is_var):
            continue
        own, is_exact = limit, child in example.module.exact_sigs
        if is_exact:
            atoms = example.value(child)
            own = min(limit, DEFAULT_SCOPE) if atoms is None else len(atoms)
        if is_exact or parent.is_abstract:
            yield child, _allowed(child, own)
        yield from _below(example, child, own, stated)


def _allowed(sig: Sig, count: int) -> int:
    """An empty `some sig` is for its declaration to refuse, and no error in the scope."""
    return max(count, int(sig.multiplicity in ("one", "some")))


def _leaves_out_strings(example: Example) -> bool:
    last = example.given.length - (example.loop is not None)
    return any(
        example.given.value(field, state) is None
        for field in example.module.fields
        if not field.is_defined and any(STRING in row for row in field.type.products)
        for state in range(last + 1)
    )
