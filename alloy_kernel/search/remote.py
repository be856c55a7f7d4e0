"""Solving a command in another thread, process or machine, which needs none of our files."""

from __future__ import annotations

import io
import pickle
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor
from dataclasses import fields, replace
from itertools import islice
from typing import Any, NamedTuple

from alloy_kernel.diagnostics import BUILT_IN
from alloy_kernel.logic.lower import lower
from alloy_kernel.logic.scopes import stages
from alloy_kernel.sat.encoding import Encoding
from alloy_kernel.search.answer import Answer, Best, Outcome
from alloy_kernel.search.cost import Cost
from alloy_kernel.search.decode import Contents
from alloy_kernel.search.options import Options, Undecided
from alloy_kernel.search.tour import Tour
from alloy_kernel.semantics import typed

Solve = Callable[[typed.Module, typed.Command, Options], Answer]

# These objects are compared with `is`, so each process has to use its own.
_CONSTANTS = (
    *(typed.UNIV, typed.NONE, typed.INT, typed.SEQ_INT, typed.STRING),
    *(typed.FORMULA, typed.INTEGER, BUILT_IN, BUILT_IN.source),
)
# A model's long chains go through these: deep formulas, and declarations that name the next.
_LINKS = (typed.Node, typed.Sig, typed.Field, typed.Function)


class _Packer(pickle.Pickler):
    """Pickle recurses, to a depth that varies with the Python and the machine. So a link is
    written as a number, and its attributes follow later, in a record of their own."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self._numbers = {id(each): number for number, each in enumerate(_CONSTANTS)}
        self._links: list[Any] = []

    def persistent_id(self, value: object) -> tuple[int, type] | None:
        if isinstance(value, _LINKS) and id(value) not in self._numbers:
            self._numbers[id(value)] = len(self._numbers)
            self._links.append(value)
        return (self._numbers[id(value)], type(value)) if id(value) in self._numbers else None

    def pack(self, value: object) -> None:
        self.dump(value)
        for link in self._links:  # the list grows meanwhile
            self.dump({each.name: getattr(link, each.name) for each in fields(link)})


class _Unpacker(pickle.Unpickler):
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self._objects: list[object] = list(_CONSTANTS)

    def persistent_load(self, reference: tuple[int, type]) -> object:
        number, kind = reference
        if number == len(self._objects):
            self._objects.append(object.__new__(kind))
        return self._objects[number]

    def unpack(self) -> Any:
        value = self.load()
        for link in islice(self._objects, len(_CONSTANTS), None):  # the list grows meanwhile
            for name, attribute in self.load().items():
                object.__setattr__(link, name, attribute)  # a node is frozen
        return value


class _Summary(NamedTuple):
    """An answer as plain data, from which another process can go on."""

    outcome: Outcome
    reason: str | None
    seconds: float
    stage: int  # of a scope range such as `2..5 A`
    bitwidth: int
    found: Contents | None
    longest_dead_end: int | None
    cost: Cost | None
    best: Best | None


def submit(
    executor: Executor, solve: Solve, module: typed.Module, command: typed.Command, options: Options
) -> Callable[[], Answer]:
    """Starts `solve`. The function that comes back waits for it, and raises what it raised."""
    parcel = io.BytesIO()
    bare = replace(module, namespace=None, commands=[])
    _Packer(parcel).pack((bare, replace(command, module=None)))
    summary = executor.submit(_summarize, solve, parcel.getvalue(), options)

    def finish() -> Answer:
        try:
            return _restored(module, command, options, summary.result())
        except BrokenExecutor:
            raise Undecided("The process that was solving this has died.") from None

    return finish


def _summarize(solve: Solve, parcel: bytes, options: Options) -> _Summary:
    module, command = _Unpacker(io.BytesIO(parcel)).unpack()
    answer = solve(module, command, options)
    last = answer.problem.command.scope
    return _Summary(
        answer.outcome,
        answer.reason,
        answer.seconds,
        next(number for number, stage in enumerate(stages(command)) if stage.scope == last),
        answer.scopes.bitwidth,
        answer.instances.contents if isinstance(answer.instances, Tour) else None,
        answer.longest_dead_end,
        answer.cost,
        answer.best,
    )


def _restored(
    module: typed.Module, command: typed.Command, options: Options, summary: _Summary
) -> Answer:
    outcome, reason, seconds, stage, bitwidth, found, longest, cost, best = summary
    solved = command.with_value(best.value if best else None) if command.objective else command
    problem = lower(module, next(islice(stages(solved), stage, None)), options.ints, bitwidth)
    if found and command.scope.unbounded_steps:
        problem = problem.with_room_for(found.length)
    tour = found and Tour(
        Encoding(problem, options.started_watch(), is_small=found.is_small), found
    )
    return Answer(
        command if best else solved,
        options,
        problem,
        outcome,
        reason,
        seconds,
        instances=tour,
        longest_dead_end=longest,
        cost=cost,
        best=best,
    )
