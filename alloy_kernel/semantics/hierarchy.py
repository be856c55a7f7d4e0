"""Walks up and down `extends`, and through other graphs of declarations."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from alloy_kernel.semantics.typed import Sig

T = TypeVar("T")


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


def inherited(sig: Sig) -> set[Sig]:
    """The signature, and all those whose fields it has through `extends` or `in`."""
    return reachable(sig, lambda below: filter(None, (below.parent, *below.subset_of)))


def reachable(start: T, successors: Callable[[T], Iterable[T]]) -> set[T]:
    reached, frontier = {start}, [start]
    while frontier:
        new = set(successors(frontier.pop())) - reached
        reached |= new
        frontier += new
    return reached
