"""Solving a command in another thread, process or machine, which needs none of our files."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor
from itertools import islice
from typing import NamedTuple

from alloy_kernel.instances.trace import Unrolling
from alloy_kernel.logic.lower import lower
from alloy_kernel.logic.scopes import stages
from alloy_kernel.sat.encoding import Encoding
from alloy_kernel.search.answer import Answer, Best, Outcome
from alloy_kernel.search.cost import Cost
from alloy_kernel.search.decode import Contents
from alloy_kernel.search.options import Options, Undecided
from alloy_kernel.search.parcels import packed, unpacked
from alloy_kernel.search.tour import Tour
from alloy_kernel.semantics import typed

Solve = Callable[[typed.Module, typed.Command, Options], Answer]


class _Summary(NamedTuple):
    """An answer as plain data, from which another process can go on."""

    outcome: Outcome
    reason: str | None
    seconds: float
    stage: int  # of a scope range such as `2..5 A`
    bitwidth: int
    unrolling: Unrolling | None
    found: Contents | None
    longest_dead_end: int | None
    cost: Cost | None
    best: Best | None


def submit(
    executor: Executor, solve: Solve, module: typed.Module, command: typed.Command, options: Options
) -> Callable[[], Answer]:
    """Starts `solve`. The function that comes back waits for it, and raises what it raised."""
    summary = executor.submit(_summarize, solve, packed(module, command), options)

    def finish() -> Answer:
        try:
            return _restored(module, command, options, summary.result())
        except BrokenExecutor:
            raise Undecided("The process that was solving this has died.") from None

    return finish


def _summarize(solve: Solve, parcel: bytes, options: Options) -> _Summary:
    module, command = unpacked(parcel)
    answer = solve(module, command, options)
    last = answer.problem.command.scope
    return _Summary(
        answer.outcome,
        answer.reason,
        answer.seconds,
        next(number for number, stage in enumerate(stages(command)) if stage.scope == last),
        answer.scopes.bitwidth,
        answer.scopes.unrolling,
        answer.instances.contents if isinstance(answer.instances, Tour) else None,
        answer.longest_dead_end,
        answer.cost,
        answer.best,
    )


def _restored(
    module: typed.Module, command: typed.Command, options: Options, summary: _Summary
) -> Answer:
    outcome, reason, seconds, stage, bitwidth, unrolling, found, longest, cost, best = summary
    solved = command.with_value(best.value if best else None) if command.objective else command
    last = next(islice(stages(solved), stage, None))
    problem = lower(module, last, options.ints, bitwidth, unrolling=unrolling)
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
