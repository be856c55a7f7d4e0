"""The strategy for a command with an objective: the best instance of any length, size and width."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from alloy_kernel.diagnostics import AlloyError, EngineBug
from alloy_kernel.instances.confirm import objective_value
from alloy_kernel.instances.trace import Trace
from alloy_kernel.logic.problem import Problem
from alloy_kernel.logic.room import needed_room
from alloy_kernel.logic.scopes import WIDEST, stages
from alloy_kernel.logic.terms import FALLIBLE, OPEN
from alloy_kernel.sat.encoding import Encoding
from alloy_kernel.sat.solving.watch import Exhausted, OutOfEffort, TooLarge, timing
from alloy_kernel.search.answer import Answer, Best, Interrupted
from alloy_kernel.search.bisection import improve
from alloy_kernel.search.bounded import Search, Settle
from alloy_kernel.search.decode import Contents, Solution, contents
from alloy_kernel.search.options import Options, Progress, Undecided
from alloy_kernel.search.rewriting import is_extreme, reached
from alloy_kernel.search.shortest import lengths
from alloy_kernel.search.tour import Tour
from alloy_kernel.search.widths import GLANCE, GLANCE_WORK, JAVA_INT, Found, search_wider
from alloy_kernel.search.working import working
from alloy_kernel.semantics.typed import Command, Module, Objective, nodes_of

_FAR = 1 << 48  # a gain that no bound among numbers of 32 bits is taken to allow
_MOST_GROWTHS = 3  # of the value, with widths past what the model's own numbers need


class _Kept(NamedTuple):
    value: int
    problem: Problem
    contents: Contents
    trace: Trace

    @property
    def width(self) -> int:
        return self.problem.scopes.bitwidth


def optimize(module: Module, command: Command, options: Options, settle: Settle) -> Answer:
    """Raises `Interrupted`, with the best so far, if Stop comes after the first instance."""
    return _Optimizer(module, command, options, settle).best_answer()


class _Optimizer(Search):
    """Nothing is proved best until each search for a better one has found that there is none."""

    def __init__(self, module: Module, command: Command, options: Options, settle: Settle) -> None:
        assert command.objective
        self._command, self._given = command, options
        self._objective: Objective = command.objective
        self._best: _Kept | None = None
        self._doubt: str | None = None  # why there may be a better one
        own = replace(options, progress=self._report, effort=None)
        super().__init__(module, own, settle, None, command.scope.unbounded_steps)

    def _report(self, progress: Progress) -> None:
        if self._given.progress:
            self._given.progress(replace(progress, best=self._best.value if self._best else None))

    def best_answer(self) -> Answer:
        try:
            with timing(self._watch.phases, "total"), working(self._command, self._watch):
                for stage in stages(self._command):
                    self._search_stage(stage)
                self._shorten()
        except Undecided as error:
            self._doubt = str(error)
        except AlloyError as error:
            if self._best is None:
                raise
            self._doubt = error.diagnostics[0].message
        except KeyboardInterrupt:
            if self._best is None:
                raise
            self._doubt = "The search was interrupted."
            raise Interrupted(self._finished(self._best, is_stopped=True)) from None
        if self._best is None:
            return self._without_value()
        return self._finished(self._best, is_stopped=bool(self._doubt) and self._watch.is_overdue)

    def _finished(self, best: _Kept, is_stopped: bool) -> Answer:
        """After Stop or the time limit, no more time goes into making the instance small."""
        self._watch.mute()
        cost = self._cost()
        problem = self._as_good(best, best.width).problem
        assert problem.measure
        return Answer(
            self._command,
            self._given,
            problem,
            "sat",
            self._doubt,
            self._watch.seconds,
            best.trace,
            instances=Tour(
                Encoding(problem, self._watch), best.contents, best.trace if is_stopped else None
            ),
            cost=cost,
            best=Best(best.value, not self._doubt, bool(problem.measure.flags & FALLIBLE)),
        )

    def _without_value(self) -> Answer:
        """The plain command's verdict: it may have instances in which the number has no value."""
        is_sure = not self._doubt
        self._is_exhaustive, self._reason = True, None
        self._watch.phases.pop("total")
        answer = replace(self.answer(replace(self._command, objective=None)), options=self._given)
        if answer.outcome != "sat":
            return answer
        best = Best(None, is_proved=False, may_lack_value=is_sure)
        return replace(answer, command=self._command, best=best, reason=self._doubt)

    def _search_stage(self, stage: Command) -> None:
        """Each round ends with the best of one width, or for `1.. steps` of one length."""
        first = last = None
        growths = 0
        solution = self._decided(stage)
        while solution:
            self._climb(stage, solution, needs_room=first is not None)
            best = self._best
            assert best
            if first and last and best.width > last.width >= self._room(stage, first.width):
                growths += 1
                self._require_a_bound(stage, first, gives_up=growths == _MOST_GROWTHS)
            first, last = first or best, best
            is_whole = not (stage.scope.unbounded_steps or self._encoding.translator.cuts)
            solution = self._wider(stage) if is_whole else self._decided(stage)
        if last:
            self._require_at_other_width(last)

    def _better(self, stage: Command, by: int = 0) -> Command:
        if self._best is None:
            return stage
        value = self._best.value + self._objective.sign * by
        return replace(stage, objective=replace(self._objective, value=value, must_improve=True))

    def _decided(self, stage: Command) -> Solution | None:
        """A better solution, as any command is searched for one."""
        self._reason = None
        solution = self._solve(self._better(stage))
        if not self._is_exhaustive or (self._reason and not stage.scope.unbounded_steps):
            self._doubt, self._is_exhaustive = self._reason or "A search was not decided.", True
        return solution

    def _keep(self, encoding: Encoding, solution: Solution) -> int:
        self._encoding = encoding
        trace = self._confirmed(solution, encoding.problem.command)
        value = objective_value(trace, self._objective, self._watch.check)
        sign = self._objective.sign
        if value is None or (self._best and sign * value <= sign * self._best.value):
            raise EngineBug(f"The solver's better answer to `{self._command.label}` is no better.")
        self._best = _Kept(value, encoding.problem, contents(encoding, solution), trace)
        return value

    def _climb(self, stage: Command, solution: Solution, needs_room: bool) -> None:
        """Short traces come first, being cheaper. The longest include all the others, unrolled."""
        encoding = self._encoding
        self._keep(encoding, solution)
        own = width = encoding.problem.scopes.bitwidth
        if needs_room and encoding.problem.may_widen:
            width = max(own, min(self._room(stage, own), WIDEST))
        if width > own or encoding.is_small or stage.scope.unbounded_steps:
            encoding = self._encoded(stage, width)
        longest = solution.length if stage.scope.unbounded_steps else lengths(encoding)[-1]
        if encoding.problem.scopes.steps:
            encoding.problem = encoding.problem.with_room_for(longest)
        for length in sorted({solution.length, longest}):
            assert self._best
            self._length = length if encoding.problem.scopes.steps else None
            improve(encoding, length, self._best.value, partial(self._keep, encoding))
        self._encoding = encoding

    def _room(self, stage: Command, width: int) -> int:
        """The bits that the model's own numbers need."""
        return needed_room(self._lowered(stage, width, None)).width

    def _glance(self, command: Command, width: int) -> Found | None:
        """None if it gives up."""
        with suppress(OutOfEffort, TooLarge), self._watch.limited(GLANCE_WORK):
            return self._attempt(command, width, GLANCE)
        return None

    def _wider(self, stage: Command) -> Solution | None:
        """A better solution among more integers than were just searched."""
        cleared = self._encoding.problem
        if not cleared.may_widen:
            return None
        better, width = self._better(stage), cleared.scopes.bitwidth
        attempt = partial(self._attempt, better)
        found = search_wider(self._lowered(better, width, None), attempt, self._watch)
        if not (found and found[1]) and self._feels_width(cleared):
            # The estimate of room is for numbers that are stored, and misses `#Int` or `#iden`.
            assert cleared.measure
            is_direct = cleared.measure.flags & OPEN or any(
                map(is_extreme, nodes_of([self._objective.number]))
            )
            found = attempt(width + 1, None) if is_direct else self._glance(better, width + 1)
        if not (found and found[1]):
            return None
        self._encoding, solution = found
        return solution

    def _feels_width(self, problem: Problem) -> bool:
        if not problem.may_widen or problem.scopes.bitwidth == WIDEST:
            return False
        nodes = [*reached(self._module, self._command), *nodes_of([self._objective.number])]
        is_open = any(rule.formula.flags & OPEN for rule in problem.constraints)
        return is_open or any(map(is_extreme, nodes))

    def _require_a_bound(self, stage: Command, first: _Kept, gives_up: bool) -> None:
        """For a value that grows with the width. If it goes on, the narrowest best is kept."""
        best = self._best
        assert best
        far = best.width <= JAVA_INT and self._glance(self._better(stage, _FAR), WIDEST)
        if far and far[1]:
            self._keep(far[0], far[1])
        elif not gives_up:
            return
        widest, self._best = self._best or best, first
        raise Exhausted(
            "The number has no bound in sight but the bit width, which the command leaves open: "
            f"with `{widest.width} Int` it reaches {widest.value:,}. "
            f"Bound it in the model, or state a width in the scope, such as `{first.width} Int`."
        )

    def _require_at_other_width(self, best: _Kept) -> None:
        """The least `#Int` is 16 only because we chose 4 bits."""
        if not self._feels_width(best.problem):
            return
        room = min(self._room(best.problem.command, best.width), WIDEST)
        for width in sorted({best.width + 1, max(best.width + 1, room)}):
            with suppress(OutOfEffort, TooLarge), self._watch.limited(GLANCE_WORK):
                if not self._shortest(self._as_good(best, width), GLANCE):
                    self._doubt = (
                        "The value is owed to the bit width, which the command leaves open: "
                        f"with `{width} Int` no {self._command.sought} has it. "
                        f"State a width in the scope, such as `{best.width} Int`."
                    )
                    return

    def _as_good(self, best: _Kept, width: int) -> Encoding:
        """Its solutions are those that have the same value."""
        encoding = self._encoded(best.problem.command.with_value(best.value), width)
        if encoding.problem.scopes.steps:
            encoding.problem = encoding.problem.with_room_for(best.contents.length)
        return encoding

    def _shorten(self) -> None:
        """Next goes from the first trace to longer ones, so that one has to be a shortest."""
        best = self._best
        if best and best.contents.length > (best.problem.scopes.steps or (1, 1))[0]:
            self._encoding = encoding = self._as_good(best, best.width)
            if (solution := self._shortest(encoding, None)) is None:
                raise EngineBug("Two encodings of one command disagree about an instance.")
            trace = self._confirmed(solution, encoding.problem.command)
            self._best = _Kept(best.value, encoding.problem, contents(encoding, solution), trace)
