"""An incremental SAT solver for one circuit, running in child processes.

The gates and assertions are kept here too, and sent again if a process dies or evicts them.
"""

from __future__ import annotations

import gc
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from queue import SimpleQueue
from time import monotonic
from typing import NamedTuple

from alloy_kernel.sat.circuit import Circuit
from alloy_kernel.sat.gates import FALSE, TRUE
from alloy_kernel.sat.solving import process as pool
from alloy_kernel.sat.solving.process import Inbox, Process, Request
from alloy_kernel.sat.solving.watch import Exhausted, timing

# MiniSat is the quickest on small questions. Glucose fails on other questions than MiniSat does,
# which makes it the best rival. CaDiCaL is slower than both until a search takes seconds.
_FIRST, _RIVAL, _HEAVY = "minisat22", "glucose42", "cadical195"
_LARGEST_COPIED = 100  # megabytes of formula that are worth loading into a second solver
_LEAST_MEMORY_TO_RACE = 2_000
_ALREADY_DEAD = 0.1  # a process that ends so soon was killed before it was asked
_BATCH = 25  # gates worth sending while the rest are still being made
_PROMPT = 1_000_000  # conflicts times gates: a question below this takes some milliseconds
_KEPT_CIRCUITS, _KEPT_GATES = 4, 100_000

_numbers = count()


class SatAnswer(NamedTuple):
    outcome: bool | None  # None if the conflicts allowed were not enough
    literals: list[int]  # the true inputs, or else an unsat core of the assumptions


@dataclass
class _Lane:
    """One solver, and what it must be told again if its process loses it."""

    backend: str
    required: list[int] = field(default_factory=list)
    key: int = field(default_factory=_numbers.__next__)
    process: Process | None = None


class Solver:
    def __init__(self, circuit: Circuit) -> None:
        self._circuit = circuit
        self._first, self._rival = _Lane(_FIRST), _Lane(_RIVAL)
        for lane in (self._first, self._rival):
            pool.own(lane.key, self)
        self._streamed = 0
        self._inbox: Inbox = SimpleQueue()
        self.is_contradictory = False

    def require(self, literals: Iterable[int]) -> None:
        for literal in literals:
            if literal != TRUE:
                self._first.required.append(literal)
                self._rival.required.append(literal)
                self.is_contradictory |= literal == FALSE
        is_due = not self._first.process or len(self._circuit.gates) > self._streamed + _BATCH
        if is_due and not self.is_contradictory:
            self._streamed = len(self._circuit.gates)
            self._update(self._first).flush()

    def require_of_rival(self, literals: Iterable[int]) -> None:
        self._rival.required += literals

    def bring_in_heavy(self) -> None:
        """From now on the first solver is the one for long searches."""
        lane = self._first
        if lane.backend != _HEAVY and self._circuit.megabytes < _LARGEST_COPIED:
            if lane.process and lane.process.loaded.pop(lane.key, None):
                lane.process.post("close", lane.key)
            lane.backend, lane.key = _HEAVY, next(_numbers)
            pool.own(lane.key, self)

    def solve(
        self,
        assumptions: Sequence[int] = (),
        conflicts: int | None = None,
        prefer: Sequence[int] = (),
        rival: Callable[[], Sequence[int]] | None = None,
        meanwhile: Callable[[], None] | None = None,
    ) -> SatAnswer:
        """`prefer` is inputs, or their negations, to try first.

        `rival` gives assumptions that are satisfiable just when these are, for a second solver on a
        spare core. It and `meanwhile` are called once the question is on its way, on any machine.
        """
        if self.is_contradictory or FALSE in assumptions:
            return SatAnswer(False, [] if self.is_contradictory else [FALSE])
        question = [x for x in assumptions if x != TRUE], conflicts, list(prefer)
        started = monotonic()
        answer = self._race(question, rival, meanwhile)
        if answer is None and (monotonic() - started < _ALREADY_DEAD or self._is_near_limit()):
            pool.end_idle()
            answer = self._race(question, rival, meanwhile)
        if answer is None:
            raise Exhausted("The solver process ended: it was killed, or ran out of memory.")
        return answer

    def _race(
        self,
        question: tuple[list[int], int | None, list[int]],
        rival: Callable[[], Sequence[int]] | None,
        meanwhile: Callable[[], None] | None,
    ) -> SatAnswer | None:
        """The first answer that either solver gives; None if all that were asked have died."""
        watch, ticket = self._circuit.watch, next(_numbers)
        is_prompt = (question[1] or _PROMPT) * len(self._circuit.gates) < _PROMPT

        def requests() -> Iterator[Request]:
            yield self._update(self._first), ("solve", self._first.key, ticket, *question)
            if rival:
                assumed = list(rival())
                if self._rival.process or self._has_room_for_rival():
                    process = self._update(self._rival)
                    yield process, ("solve", self._rival.key, ticket, assumed, None, [])
            if meanwhile:
                meanwhile()
            gc.collect(0)  # it is due, and costs nothing while another process works
            watch.solving = True

        try:
            with timing(watch.phases, "solving"):
                reply = pool.first_reply(requests(), ticket, watch, is_prompt)
        finally:
            watch.solving = False
        if not reply:
            return None
        outcome, literals, conflicts = reply
        watch.conflicts += conflicts
        return SatAnswer(outcome, literals)

    def _is_near_limit(self) -> bool:
        """Then what an earlier command left in a process may have cost it its life."""
        return 8 * self._circuit.weigh() > self._circuit.most_megabytes

    def _has_room_for_rival(self) -> bool:
        has_memory = self._circuit.watch.memory >= _LEAST_MEMORY_TO_RACE
        return has_memory and self._circuit.megabytes < _LARGEST_COPIED and pool.has_spare_core()

    def _update(self, lane: _Lane) -> Process:
        """The lane's process, once it has been sent the gates that it lacks."""
        key = lane.key
        if lane.process is None:
            self._circuit.watch.on_stop.append(self.rest)
            lane.process = pool.borrow(key)
        elif lane.process.ended:
            pool.give_back(lane.process)
            lane.process = pool.borrow(key)
        process = lane.process
        process.inbox = self._inbox
        process.share(self._circuit.watch.memory)
        if key not in process.loaded:
            for old, (gates, _) in list(process.loaded.items()):
                if len(process.loaded) >= _KEPT_CIRCUITS or gates > _KEPT_GATES:
                    del process.loaded[old]
                    process.post("close", old)
            process.post("open", key, lane.backend)
        gates, required = process.loaded.pop(key, (0, 0))
        process.loaded[key] = len(self._circuit.gates), len(lane.required)
        if process.loaded[key] != (gates, required):
            process.post("add", key, self._circuit.gates[gates:], lane.required[required:])
        return process

    def rest(self) -> None:
        """Returns the processes to the pool until the next question."""
        for lane in (self._rival, self._first):
            if lane.process:
                pool.give_back(lane.process)
                lane.process = None
        pool.start_ahead()
