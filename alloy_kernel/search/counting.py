"""Counts the instances that Next would give, in an encoding of its own, so that no tour moves."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from alloy_kernel.diagnostics import AlloyError
from alloy_kernel.logic.lower import lower
from alloy_kernel.logic.room import needed_room
from alloy_kernel.logic.scopes import WIDEST
from alloy_kernel.sat.encoding import Encoding
from alloy_kernel.sat.recursive_calls import TooDeep
from alloy_kernel.sat.solving.watch import OutOfEffort, TooLarge, Watch
from alloy_kernel.search.answer import Answer
from alloy_kernel.search.decode import Solution, decode, recall
from alloy_kernel.search.options import Options, Progress, Undecided
from alloy_kernel.search.shortest import find_shortest
from alloy_kernel.search.tour import Tour
from alloy_kernel.search.variety import Variety
from alloy_kernel.search.widths import JAVA_INT
from alloy_kernel.search.working import working

Bound = Literal["exactly", "more than", "at least"]

# The effort for counting again with wider integers: for each question, and in all.
_CONFLICTS, _LEAST_WORK, _TIMES_THE_WORK = 5_000, 300_000, 10


@dataclass(frozen=True)
class Tally:
    """There are `bound` `number` instances: exactly 12, more than 1,000, or at least 57."""

    number: int
    bound: Bound
    reason: str | None = None  # why it is not exact, or what else it depends on
    seconds: float = 0.0

    @property
    def is_exact(self) -> bool:
        return self.bound == "exactly"


class CountInterrupted(KeyboardInterrupt):
    """Still an interrupt, so that it ends the caller's loop too. `tally` is the count so far."""

    def __init__(self, tally: Tally) -> None:
        super().__init__(f"At least {tally.number:,} so far.")
        self.tally = tally


def count_instances(answer: Answer, limit: int, options: Options) -> Tally:
    """The time limit is for the whole count."""
    if isinstance(answer.instances, Tour):
        return _Counter(answer, options).tally(answer.instances, limit)
    # Without `1.. steps`, a reason for "unsat" says that wider integers could not be searched.
    is_open = answer.reason and not answer.command.scope.unbounded_steps
    if answer.outcome == "unsat" and not is_open:
        return Tally(0, "exactly")
    return Tally(int(answer.outcome == "sat"), "at least", answer.reason)


class _Counter:
    def __init__(self, answer: Answer, options: Options) -> None:
        self._command, self._problem, self._options = answer.command, answer.problem, options
        self._found = 1  # the verdict's own
        self._watch = Watch(memory=answer.options.memory)
        self._watch.start(options.timeout, self._report)

    def _report(self, seconds: float) -> None:
        if self._options.progress:
            self._options.progress(Progress("counting", None, seconds))

    def tally(self, tour: Tour, limit: int) -> Tally:
        try:
            with working(self._command, self._watch):
                bound, reason = self._count(tour, limit)
        except Undecided as error:
            bound, reason = "at least", str(error)
        except AlloyError as error:  # the verdict may have needed only a few atoms
            bound, reason = "at least", error.diagnostics[0].message
        except KeyboardInterrupt:
            so_far = Tally(self._found, "at least", "It was interrupted.", self._watch.seconds)
            raise CountInterrupted(so_far) from None
        return Tally(self._found, bound, reason, self._watch.seconds)

    def _count(self, tour: Tour, limit: int) -> tuple[Bound, str | None]:
        encoding = Encoding(self._problem, self._watch)
        others = _others(encoding, recall(encoding, tour.start()))
        while others.skip():
            if self._found == limit:
                return "more than", f"The count stops at its limit of {limit:,}."
            self._found += 1
        scope, steps = self._command.scope, self._problem.scopes.steps
        if steps and scope.unbounded_steps:
            return "at least", f"Traces of over {steps[1]} steps are not counted."
        if any(stated.up_to is not None for stated in scope.sigs):
            return "at least", "Of the sizes in the scope's range, only this one is counted."
        return self._against_wider() if scope.bitwidth is None else ("exactly", None)

    def _against_wider(self) -> tuple[Bound, str | None]:
        """An unstated width is our choice, so no exact count may be owed to it."""
        own, room = self._problem.scopes.bitwidth, needed_room(self._problem)
        if not room.width:
            return "exactly", None
        width = max(own + 2, room.width)
        wider = self._count_with(width)
        if wider == self._found and room.is_estimate and width < JAVA_INT:
            width = JAVA_INT
            wider = glanced if (glanced := self._count_with(width)) is not None else wider
        if wider == self._found:
            return "exactly", None
        fix = f"State `{own} Int` in the scope to count within it."
        if wider is None:
            return "at least", f"An unstated bit width may bound this count. {fix}"
        if wider < self._found:
            return "exactly", f"This depends on an unstated bit width: `{width} Int` gives fewer."
        more = f"`{width} Int` gives more"
        return "at least", f"An unstated bit width bounds this count: {more}. {fix}"

    def _count_with(self, width: int) -> int | None:
        """Stops at one more than were found. None if it cannot be done within the effort."""
        problem, watch = self._problem, self._watch
        watch.stop()  # the last encoding gives its processes back
        effort = watch.limited(_LEAST_WORK + _TIMES_THE_WORK * watch.work)
        with suppress(OutOfEffort, TooLarge, TooDeep, AlloyError), effort:
            if width <= WIDEST:
                scopes = problem.scopes
                wider = lower(problem.module, problem.command, scopes.ints, width, scopes)
                encoding = Encoding(wider, watch)
                if (first := find_shortest(encoding, _CONFLICTS)) is None:
                    return 0
                others, found = _others(encoding, first, _CONFLICTS), 1
                while found <= self._found and others.skip():
                    found += 1
                return found
        return None


def _others(encoding: Encoding, first: Solution, conflicts: int | None = None) -> Variety:
    return Variety(encoding, first, decode(encoding, first), conflicts)
