"""The scope that follows from an example's names, where its first line states none."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from alloy_kernel.analysis.examples.example_reading import Example, is_temporal
from alloy_kernel.instances.naming import is_single
from alloy_kernel.instances.trace import Ints, is_internal
from alloy_kernel.logic.scopes import (
    DEFAULT_MAX_SEQ,
    DEFAULT_SCOPE,
    DEFAULT_STEPS,
    stated_bitwidth,
)
from alloy_kernel.search.named_atoms import has_unscoped_sequences, unscoped_sigs
from alloy_kernel.semantics.typed import STRING, Scope, Sig, SigScope


def full_scope(example: Example, ints: Ints) -> Scope:
    """That of the verdict: a signature that is left out has an atom for each of any other's."""
    return scope_of(example, ints, max([DEFAULT_SCOPE, *map(len, example.naming.atoms.values())]))


def scope_of(example: Example, ints: Ints, room: int = DEFAULT_SCOPE) -> Scope:
    """With `room` for so many atoms that have no name, in each signature that is left out."""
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
    if STRING not in stated and _leaves_out_strings(example):
        added.append(SigScope(STRING, command.span, len(naming.strings) + room, exact=True))
    if has_unscoped_sequences(module, replace(scope, overall=None)):
        longest = max(naming.longest_sequence, DEFAULT_MAX_SEQ)
        if ints == "wrap" or scope.bitwidth is not None:
            longest = min(longest, max(0, (1 << stated_bitwidth(command) >> 1) - 1))
        scope = replace(scope, max_seq=longest)
    if is_temporal(module):
        least = example.given.length
        most = least + DEFAULT_STEPS if scope.max_steps is None else max(least, scope.max_steps)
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
