"""The steps of a trace as data: the actions that fit each, and what it changes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from alloy_kernel.instances.trace import State, Trace, Tuples, declared_relations, is_internal
from alloy_kernel.systems.actions import ActionCall, Argument


class Change(NamedTuple):
    added: Tuples
    removed: Tuples


@dataclass(frozen=True)
class TraceStep:
    """`name` and `arguments` are those of the first call that fits."""

    calls: tuple[ActionCall, ...]
    changes: Mapping[str, Change]  # by `Sig` or `Sig.field`

    @property
    def name(self) -> str | None:
        return self.calls[0].name if self.calls else None

    @property
    def arguments(self) -> dict[str, Argument]:
        return self.calls[0].arguments if self.calls else {}

    def __str__(self) -> str:
        return " or ".join(map(str, self.calls))


def steps_of(trace: Trace, calls: Sequence[Sequence[ActionCall]]) -> list[TraceStep]:
    """`calls` has an entry for each step. A path has one fewer than a lasso."""
    following = (*trace.states[1:], trace.states[trace.loop])
    return [
        TraceStep(tuple(own), _changes(trace, before, after))
        for own, before, after in zip(calls, trace.states, following, strict=False)
    ]


def _changes(trace: Trace, before: State, after: State) -> dict[str, Change]:
    return {
        repr(each): Change(after[each] - before[each], before[each] - after[each])
        for each in declared_relations(trace)
        if before[each] != after[each] and not is_internal(each)
    }
