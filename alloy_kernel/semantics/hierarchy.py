"""Walks up and down `extends`."""

from __future__ import annotations

from collections.abc import Iterator

from alloy_kernel.semantics.typed import Sig


def lineage(sig: Sig) -> list[Sig]:
    """The signature, and then those that it extends."""
    sigs = [sig]
    while parent := sigs[-1].parent:
        sigs.append(parent)
    return sigs


def top_level(sig: Sig) -> Sig:
    return lineage(sig)[-1]


def family(sig: Sig) -> Iterator[Sig]:
    """The signature and all that extend it, parents first."""
    yield sig
    for child in sig.children:
        yield from family(child)
