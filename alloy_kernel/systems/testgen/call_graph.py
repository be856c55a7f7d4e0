"""A system's states up to renaming, the calls that lead between them, and runs that take them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from alloy_kernel.diagnostics import Span
from alloy_kernel.instances.trace import Scopes, State, Tuples
from alloy_kernel.semantics.typed import Command, Field, Function, Module, Sig
from alloy_kernel.systems.testgen.renaming import Renaming, renamed_tuples


class DriverCall(NamedTuple):
    action: Function | None  # None for the steps that no named action fits
    arguments: tuple[Tuples, ...] = ()

    def renamed(self, renaming: Renaming) -> DriverCall:
        return self._replace(arguments=tuple(renamed_tuples(a, renaming) for a in self.arguments))


class Arrival(NamedTuple):
    """A listed state with its atoms renamed, which makes it a successor of another."""

    state: int
    renaming: Renaming
    is_copy: bool = False  # this transition only renames an earlier one out of the same state


class ModelLine(NamedTuple):
    """A part of an action, and the relations whose next value it speaks of."""

    span: Span
    relations: tuple[Sig | Field, ...] = ()


class Offer(NamedTuple):
    """What the model says of one call in one state. A refused call leads back to that state."""

    call: DriverCall
    arrivals: Sequence[Arrival]
    lines: Sequence[ModelLine] = ()  # those that apply; of a refused call, its false guard
    is_refused: bool = False


class StaticPart(NamedTuple):
    """A setup: one value of what is static, with all its initial states."""

    values: State
    starts: Sequence[Arrival]


@dataclass(frozen=True)
class CallGraph:
    setups: Sequence[StaticPart]
    states: Sequence[State]
    offers: Mapping[int, Sequence[Offer]]  # a state that a limit left unsearched has no entry

    def transitions(self, state: int) -> Iterator[tuple[Offer, Arrival]]:
        """Out of a state, up to renaming."""
        for offer in self.offers.get(state, ()):
            yield from ((offer, each) for each in offer.arrivals if not each.is_copy)

    def every_offer(self) -> Iterator[Offer]:
        return (offer for own in self.offers.values() for offer in own)


class PlannedRun(NamedTuple):
    setup: int
    start: int  # among the setup's
    calls: tuple[DriverCall, ...]


class Regression(NamedTuple):
    """A counterexample as a graph with one path."""

    command: Command
    graph: CallGraph
    relations: Sequence[Sig | Field]  # the `var` ones that the assertion reads
    is_endless: bool  # the path ends once round a loop, and only going on for ever is at fault


@dataclass
class Gaps:
    """What the tests leave out."""

    stopped: str | None = None  # why the search did not finish
    skipped: int = 0  # transitions that were found, but lead to states that were not searched
    blocked: int = 0  # states with a step that only the bit width rules out
    unguarded: int = 0  # calls that lead nowhere, though no guard of theirs is false
    ignored_facts: Sequence[Span] = field(default_factory=list)


@dataclass(frozen=True)
class SuitePlan:
    module: Module
    system: Command
    init: Span
    step: Span
    scopes: Scopes
    actions: Sequence[Function | None]
    graph: CallGraph
    runs: Sequence[PlannedRun]
    gaps: Gaps
    tests_refusals: bool
    regression: Regression | None = None
