"""Follows a log event by event, and searches ever further back when a guess turns out wrong.

A path from a state that was found shows that the log is allowed so far. No path from any state at
all, or none from the initial states, shows that it is not. Each search that fails is followed by
one three times as long, which reaches as far ahead as back, so the events translated stay in
proportion to the log. A log that keeps needing long searches gets them at once.
"""

from __future__ import annotations

import gc
import itertools
from bisect import bisect_right
from collections.abc import Callable, Iterator
from contextlib import suppress
from math import ceil
from typing import TypeVar

from alloy_kernel.instances.trace import State
from alloy_kernel.logic.switches import SWITCHES
from alloy_kernel.sat.circuit import Holds
from alloy_kernel.sat.numeric.listing import TooManyIntegers
from alloy_kernel.sat.solving.watch import Exhausted, OutOfEffort, TooLarge
from alloy_kernel.sat.universe import MOST_TUPLES
from alloy_kernel.systems.replay.path_evaluator import Moment
from alloy_kernel.systems.replay.path_translator import History
from alloy_kernel.systems.replay.stretch import Configuration, Course, Stretch

T = TypeVar("T")

_GROWTH = 3
_SPARE_EVENTS = 500  # every search has the conflicts of so many more
# A circuit is used for several stretches, but the solver has to assign all that it has ever seen.
_MOST_USES, _MOST_GATES = 200, 5_000
_WORK_FOR_AN_EVENT, _WORK_AT_LEAST = 3_000, 300_000  # of a search from any state


class Follower:
    """`path` explains the first `done` events. It is empty if there is no initial state."""

    def __init__(self, course: Course, count: int) -> None:
        """Follows the first `count` events."""
        self.course, self.count = course, count
        self.path: list[Moment] = []
        self.may_give_up = False  # on a hard search, where the atoms may have run out
        self.refuted_from = 0  # the state from which the next event was shown to fit no path
        self._configuration: Configuration | None = None
        self._history: History = {}
        self._recalled: dict[object, Moment] = {}
        self._stretch: Stretch | None = None
        self._back = self._reached = 0  # how far the last retrace went back, and where it ended

    @property
    def done(self) -> int:
        return len(self.path) - 1

    def follow(self) -> None:
        self._advance(
            self._fresh().from_initial_state(), 0 if SWITCHES.first_retrace else self.count
        )
        while self.path and self.done < self.count and SWITCHES.first_retrace:
            if not (self._step() or self._retrace()):
                break

    def follow_with_far_facts(self) -> None:
        """They speak of the whole path, so each length is a question of its own."""

        def search(end: int) -> tuple[Stretch, Holds] | None:
            stretch = self._fresh().from_initial_state().extend_to(end).with_far_facts()
            holds = stretch.solve(end)
            return (stretch, holds) if holds else None

        end, found = _furthest(search, 0, self.done)
        self.path, self.refuted_from = [], 0
        if found:
            self._adopt(found[0], end, found[1])

    def refutes(self, start: int, end: int) -> bool:
        """Whether no state at all has a path with these events. False if that is costly to tell."""
        if not (start > 0 and SWITCHES.refutes_from_any_state):
            return False
        work = _WORK_AT_LEAST + _WORK_FOR_AN_EVENT * (end - start)
        with suppress(OutOfEffort, TooLarge), self.course.watch.limited(work):
            stretch = self._fresh().from_any_state(start, end)
            is_affordable = stretch.circuit.input_count * (end - start) < work
            return is_affordable and not stretch.extend_to(end).solve(end)
        return False

    def outcome_unobserved(self) -> State | None:
        """Where the next event could lead, if it said nothing of the state.

        If the facts allow no such state, it is one that breaks them, so that they are blamed.
        """
        assert self._configuration
        for add in (Stretch.add, Stretch.add_step_alone):
            stretch = self._from(self.done)
            add(stretch, self.course.log.events[self.done]._replace(state=()))
            if holds := stretch.solve(self.done + 1):
                return stretch.moment(self.done + 1, holds, self._configuration).state
        return None

    def _step(self) -> bool:
        terms, state = self.course.terms, self.path[-1].state
        key = (self.course.log.events[self.done], *map(state.__getitem__, terms.varying))
        if moment := self._recalled.get(key):
            self.path.append(moment)
            return True
        target = self.done + 1
        self._advance(self._from(self.done), target)
        if self.done == target and SWITCHES.recalls_steps and not terms.reads_past:
            self._recalled[key] = self.path[-1]
        return self.done == target

    def _retrace(self, is_patient: bool = False) -> bool:
        """Unless it `is_patient`, a hard search from a guessed state gives way to a longer one.

        Most likely an earlier guess has left too few events for what is to come. To prove that is
        a pigeonhole problem, and would say nothing about the log.
        """
        stuck, first, course = self.done, SWITCHES.first_retrace, self.course
        is_brief = self.may_give_up and self._is_crowded()
        anchor, horizon = self._given_states_around(stuck)
        # Stuck again so soon, a shorter search would only make more guesses to take back.
        least = self._back if stuck < self._reached + self._back and not is_patient else first
        has_skipped = least > first
        unasked: list[int] = []  # how far back a refutation has yet to be sought
        try:
            for back in _reaches(first, stuck - anchor):
                unasked += [back] * (back > first)
                start = max(0, stuck - back)
                if back < least and start > anchor:
                    continue
                # From the start the configuration is guessed too, which later lines can refute.
                last = horizon if start else self.count
                target = min(last, stuck + (back if back > first else 1))
                self._limit(target - start, is_brief or (start > anchor and not is_patient))
                self._advance(
                    self._from(start) if start else self._fresh().from_initial_state(), target
                )
                if self.done >= target:
                    self._back, self._reached = back, target
                    return True
                has_skipped |= course.has_given_up
                while start and unasked:
                    since = self.done - unasked.pop(0)
                    self._limit(self.done - since, is_brief)
                    if self.refutes(since, self.done + 1):
                        self.refuted_from = since
                        return False
                if not start:
                    break
        except TooLarge as error:
            if isinstance(error, TooManyIntegers):
                raise
            if not has_skipped:
                line = self.course.log.lines[self.done]
                limit = f"{MOST_TUPLES:,} unknown tuples in one search. Log more of the state."
                raise Exhausted(
                    f"Line {line} does not fit the behaviour that was found for the lines before "
                    f"it, and the search for another is past the limit of {limit}"
                ) from error
            course.has_given_up = True
            return not is_brief and self._retrace(is_patient=True)
        finally:
            course.conflicts = None
        self.refuted_from = 0
        return False

    def _given_states_around(self, time: int) -> tuple[int, int]:
        """The nearest given whole, or else its ends. No guessed state outlives one."""
        given = self.course.given_whole
        at = bisect_right(given, time)
        return given[at - 1] if at else 0, min([self.count, *given[at : at + 1]])

    def _is_crowded(self) -> bool:
        state = self.path[-1].state
        in_use = {a for name in self.course.terms.varying for row in state[name] for a in row}
        return sum(isinstance(atom, str) for atom in in_use) >= SWITCHES.atoms_of_a_crowd

    def _limit(self, events: int, is_limited: bool) -> None:
        """Even an easy search takes some conflicts for each event."""
        conflicts = ceil(SWITCHES.conflicts_for_an_event * (_SPARE_EVENTS + events))
        self.course.conflicts, self.course.has_given_up = conflicts if is_limited else None, False

    def _advance(self, stretch: Stretch, target: int) -> None:
        """Takes the stretch's path as far towards the target as it goes, if that is any further."""

        def search(end: int) -> Holds | None:
            is_abandoned = self.course.has_given_up and stretch is self._stretch
            return None if is_abandoned else stretch.extend_to(end).solve(end)

        end = self.done + 1
        holds = stretch.extend_to(end).solve(end)
        if not holds:
            return
        if end < target:
            further, found = _furthest(search, end + 1, target)
            end, holds = (further, found) if found else (end, holds)
        self._adopt(stretch, end, holds)

    def _adopt(self, stretch: Stretch, end: int, holds: Holds) -> None:
        first = stretch.start + 1
        if stretch is not self._stretch:
            # The configuration that later lines will ask for saves searching back to here.
            claims = stretch.later_claims(end)
            holds = (
                _furthest(lambda n: stretch.solve(end, claims[n]), 1, len(claims) - 1)[1] or holds
            )
            first, self._recalled = 0, {}
        self._configuration = configuration = stretch.configuration(holds)
        if first < len(self.path):
            del self.path[first:]
            for past in self._history.values():
                del past[max(0, first - self.course.terms.margin) :]
        self.path += (stretch.moment(time, holds, configuration) for time in range(first, end + 1))

    def _from(self, start: int) -> Stretch:
        used = self._stretch
        if not used or used.uses > _MOST_USES or len(used.circuit.gates) > _MOST_GATES:
            del used
            self._stretch = self._fresh(self._configuration)
        assert self._stretch
        return self._stretch.from_path(self.path, start, self._history)

    def _fresh(self, configuration: Configuration | None = None) -> Stretch:
        self._stretch = None
        self.course.watch.stop()  # the solver gives its process back
        gc.collect(1)  # compiled terms refer to their translator
        return Stretch(self.course, configuration)


def _reaches(first: int, to_anchor: int) -> Iterator[int]:
    """How far back to go, ever further, with a stop at the state that is given."""
    for back in (first * _GROWTH**n for n in itertools.count()):
        if back // _GROWTH < to_anchor < back and back > first:
            yield to_anchor
        yield back


def _furthest(search: Callable[[int], T | None], low: int, high: int) -> tuple[int, T | None]:
    """The greatest number in the range for which something is found. It tries `high` first."""
    best, middle = None, high
    while low <= high:
        if found := search(middle):
            best, low = found, middle + 1
        else:
            high = middle - 1
        middle = (low + high) // 2
    return high, best
