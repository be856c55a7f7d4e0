"""Instances, carried from the module in which they are found into another."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace

from alloy_kernel.instances.trace import Scopes, State, Trace, Witness
from alloy_kernel.search.options import Move
from alloy_kernel.search.search import Search
from alloy_kernel.semantics.typed import Command, Field, Module, Sig, Var


class Exhibit(Search):
    """Gives the verdict and the instances of `found`, as if they were those of `module`.

    That has the same signatures and fields. Only the witnesses in `variables` are carried.
    """

    def __init__(
        self, found: Search, module: Module, command: Command, variables: Mapping[Var, Var]
    ) -> None:
        self.module, self.command, self.options = module, command, found.options
        self.outcome, self.reason, self.seconds = found.outcome, found.reason, found.seconds
        sigs = {sig.name: sig for sig in module.sigs}
        self._scopes = replace(
            found.scopes,
            limits={sigs.get(sig.name, sig): limit for sig, limit in found.scopes.limits.items()},
            exact=frozenset(sigs.get(sig.name, sig) for sig in found.scopes.exact),
        )
        self._found, self._variables = found, variables
        self._copies: dict[Trace, Trace] = {}

    @property
    def scopes(self) -> Scopes:
        return self._scopes

    def traces(self) -> Iterator[Trace]:
        return map(self._carried, self._found.traces())

    def move(self, move: Move, start: Trace, state: int = 0) -> Trace | None:
        original = next(each for each, copy in self._copies.items() if copy is start)
        moved = self._found.move(move, original, state)
        return moved and self._carried(moved)

    def _carried(self, trace: Trace) -> Trace:
        witnesses = tuple(
            Witness(each.name, self._variables[each.variable], each.value)
            for each in trace.witnesses
            if each.variable in self._variables
        )
        states = tuple(map(self._state, trace.states))
        copy = Trace(self.module, self._scopes, states, trace.loop, witnesses)
        return self._copies.setdefault(trace, copy)

    def _state(self, state: State) -> State:
        values = {repr(relation): value for relation, value in state.items()}
        own: list[Sig | Field] = [*self.module.sigs, *self.module.fields]
        return {each: values[repr(each)] for each in own}
