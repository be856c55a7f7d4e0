"""The one result that every strategy gives. Text, pictures, JSON and exit codes all read it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol

if TYPE_CHECKING:
    from collections.abc import Iterator

    from alloy_kernel.instances.trace import Scopes, Trace
    from alloy_kernel.logic.problem import Problem
    from alloy_kernel.search.cost import Cost
    from alloy_kernel.search.options import Move, Options
    from alloy_kernel.semantics.typed import Command, Module

Outcome = Literal["sat", "unsat", "undecided"]
# Why a check is vacuous. docs/explanations.md has an example of each.
Cause = Literal["steps", "dead end", "facts", "domain", "premise", "empty"]
# What a check with no counterexample is worth. It is "unexamined" until the test for vacuity has
# run, and "unsettled" if that test ran out of effort.
PassKind = Literal["unexamined", "earned", "unsettled", "vacuous"]


class Instances(Protocol):
    """Finds the instances behind an answer, on demand. Both methods may raise `Undecided`."""

    def traces(self, options: Options) -> Iterator[Trace]: ...

    def move(self, options: Options, move: Move, start: Trace, state: int) -> Trace | None: ...


class Best(NamedTuple):
    """What became of a command's objective. If it is not proved, the answer's `reason` says why."""

    value: int | None  # None if no instance was found in which the number has one
    is_proved: bool
    may_lack_value: bool  # instances in which the number has no value were passed over


@dataclass(frozen=True, eq=False)
class Answer:
    command: Command
    options: Options
    problem: Problem  # the last that was solved: it has the scopes really used
    outcome: Outcome
    reason: str | None = None  # why it is undecided, or what else limits or extends it
    seconds: float = 0.0
    trace: Trace | None = None  # confirmed by the evaluator, and not yet made small
    pass_kind: PassKind = "unexamined"
    cause: Cause | None = None  # of a vacuous pass
    instances: Instances | None = None  # shown in place of `trace`, which a pool does not send back
    states: object = None  # what a strategy that lists states keeps for its report
    work: int = 0  # that the search took, in the units of `Effort.work`
    # For `1.. steps`: the most states of a path that breaks the check and then must deadlock.
    # It is None if the proof does not tell.
    longest_dead_end: int | None = 0
    cost: Cost | None = None  # None from a strategy that lists states
    best: Best | None = None  # if the command has an objective, and an instance

    @property
    def module(self) -> Module:
        return self.problem.module

    @property
    def scopes(self) -> Scopes:
        return self.problem.scopes

    @property
    def has_no_counterexample(self) -> bool:
        return self.command.kind == "check" and self.outcome == "unsat"

    @property
    def is_unexamined(self) -> bool:
        return self.has_no_counterexample and self.pass_kind == "unexamined"


class Interrupted(KeyboardInterrupt):
    """Still an interrupt, so that it ends the caller's loop too. `answer` has the best so far."""

    def __init__(self, answer: Answer) -> None:
        super().__init__()
        self.answer = answer
