"""What can be proved about a run with no instance, or a check with no counterexample."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from alloy_kernel.analysis.coverage import dead_actions
from alloy_kernel.analysis.diagnosis import Diagnosis, diagnose
from alloy_kernel.analysis.inquiry import Inquiry
from alloy_kernel.analysis.larger_scopes import division_by_zero, larger_scope, wider_scope
from alloy_kernel.analysis.vacuity import Vacuity, find_vacuity
from alloy_kernel.diagnostics import AlloyError, Span
from alloy_kernel.instances.trace import Trace
from alloy_kernel.search.answer import Answer, PassKind
from alloy_kernel.search.conflicts import Conflict, find_conflict
from alloy_kernel.search.options import Effort
from alloy_kernel.semantics.typed import Scope
from alloy_kernel.systems.actions import Action

_FOR_VACUITY = Effort(conflicts=10_000, work=3_000_000)  # the most, since it decides an exit code
_FOR_PROOFS = Effort(conflicts=2_000, work=600_000)
_FOR_HINTS = Effort(conflicts=500, work=250_000)


class Examined(NamedTuple):
    answer: Answer  # with its kind of pass
    vacuity: Vacuity | None = None
    traces: tuple[Trace, ...] = ()  # of the model in this scope, found on the way


@dataclass(frozen=True)
class Explanation:
    """The conflict and the larger scope are about the run, or about what a vacuous check lacks."""

    answer: Answer
    vacuity: Vacuity | None
    conflict: Conflict | None  # an unsat core
    larger_scope: Scope | None  # with more atoms or steps, and an instance
    wider_scope: Scope | None  # differs only in its bit width, and the command finds something
    division_by_zero: Span | None  # something would be found, if this formula had a value
    dead_actions: list[Action]
    diagnosis: Diagnosis | None  # rules of Alloy that kept instances out, and their cure

    @property
    def is_vacuity_settled(self) -> bool:
        return self.answer.pass_kind != "unsettled"


def examine(answer: Answer) -> Examined:
    """Tests a check with no counterexample for vacuity. Any other answer comes back as it is."""
    if not answer.is_unexamined:
        return Examined(answer)
    # No time limit: a test that it cut short would leave a vacuous check standing as a pass.
    inquiry = Inquiry(replace(answer, options=replace(answer.options, timeout=None)), _FOR_VACUITY)
    vacuity, is_settled = find_vacuity(answer, inquiry)
    kind: PassKind = "vacuous" if vacuity else "earned" if is_settled else "unsettled"
    examined = replace(answer, pass_kind=kind, cause=vacuity.cause if vacuity else None)
    return Examined(examined, vacuity, tuple(inquiry.found))


def explain(examined: Examined) -> Explanation:
    answer, vacuity, traces = examined
    command, conflict = answer.command, None
    impossible = command if command.kind == "run" else vacuity.question if vacuity else None
    # What conflicts in traces up to some length need not conflict in longer ones.
    if impossible and not command.scope.unbounded_steps:
        options = Inquiry(answer, _FOR_PROOFS).options
        # One by one, constraints can pass a limit that the whole did not.
        with suppress(AlloyError):
            conflict = find_conflict(answer.module, impossible, options, answer.scopes)
    diagnosis = None
    if impossible or not vacuity:
        diagnosis = diagnose(Inquiry(answer, _FOR_HINTS), impossible or command, not impossible)
    return Explanation(
        answer,
        vacuity,
        conflict,
        larger_scope(Inquiry(answer, _FOR_HINTS), impossible) if impossible else None,
        wider_scope(Inquiry(answer, _FOR_HINTS), "atom" in answer.problem.operators),
        division_by_zero(Inquiry(answer, _FOR_HINTS)),
        [] if impossible or vacuity else dead_actions(Inquiry(answer, _FOR_PROOFS), traces),
        diagnosis,
    )
