"""Carries an answer from the module in which it was found into another.

An exercise is solved beside the teacher's reference, and shown in a module that lacks it.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from alloy_kernel.instances.trace import State, Trace, Witness
from alloy_kernel.logic.problem import Problem
from alloy_kernel.search.answer import Answer, Instances
from alloy_kernel.search.options import Move, Options
from alloy_kernel.semantics.typed import Command, Field, Module, Sig, Var


def exhibit(
    found: Answer, module: Module, command: Command, variables: Mapping[Var, Var]
) -> Answer:
    """`module` has the same signatures and fields. Only the witnesses in `variables` are kept."""
    sigs = {sig.name: sig for sig in module.sigs}
    scopes = replace(
        found.scopes,
        limits={sigs.get(sig.name, sig): limit for sig, limit in found.scopes.limits.items()},
        exact=frozenset(sigs.get(sig.name, sig) for sig in found.scopes.exact),
    )
    problem = replace(found.problem, module=module, command=command, scopes=scopes, constraints=[])
    instances = found.instances and _Carried(found.instances, problem, variables)
    return replace(found, command=command, problem=problem, trace=None, instances=instances)


@dataclass(frozen=True)
class _Carried:
    found: Instances
    target: Problem
    variables: Mapping[Var, Var]
    copies: dict[Trace, Trace] = field(default_factory=dict)

    def traces(self, options: Options) -> Iterator[Trace]:
        return map(self._carried, self.found.traces(options))

    def move(self, options: Options, move: Move, start: Trace, state: int) -> Trace | None:
        original = next(each for each, copy in self.copies.items() if copy is start)
        moved = self.found.move(options, move, original, state)
        return moved and self._carried(moved)

    def _carried(self, trace: Trace) -> Trace:
        witnesses = tuple(
            Witness(each.name, self.variables[each.variable], each.value)
            for each in trace.witnesses
            if each.variable in self.variables
        )
        states = tuple(map(self._state, trace.states))
        copy = Trace(self.target.module, self.target.scopes, states, trace.loop, witnesses)
        return self.copies.setdefault(trace, copy)

    def _state(self, state: State) -> State:
        values = {repr(relation): value for relation, value in state.items()}
        own: list[Sig | Field] = [*self.target.module.sigs, *self.target.module.fields]
        return {each: values[repr(each)] for each in own}
