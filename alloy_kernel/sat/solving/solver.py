"""An incremental SAT solver for one circuit, running in child processes.

The gates and assertions are kept here too, and sent again if a process dies or evicts them.
"""

from __future__ import annotations

import gc
from collections.abc import Iterable, Sequence
from itertools import count
from queue import SimpleQueue
from time import monotonic
from typing import NamedTuple

from alloy_kernel.sat.circuit import Circuit
from alloy_kernel.sat.gates import FALSE, TRUE
from alloy_kernel.sat.solving import process as pool
from alloy_kernel.sat.solving.process import RIVAL_AFTER, Inbox, Process, Request
from alloy_kernel.sat.solving.watch import Exhausted, timing

# The first starts at once. The next joins in on a spare core when a question turns out hard.
BACKENDS = ("minisat22", "cadical195")
_MOST_MEGABYTES_RACED = 100
_ALREADY_DEAD = 0.1  # a process that ends so soon was killed before it was asked
_BATCH = 25  # gates worth sending while the rest are still being made
_KEPT_CIRCUITS, _KEPT_GATES = 4, 100_000

_numbers = count()


class SatAnswer(NamedTuple):
    outcome: bool | None  # None if the conflicts allowed were not enough
    literals: list[int]  # the true inputs, or else an unsat core of the assumptions


class Solver:
    def __init__(self, circuit: Circuit) -> None:
        self._circuit = circuit
        self._keys = [next(_numbers) for _ in BACKENDS]
        self._required: list[int] = []
        self._streamed = 0
        self._processes: list[Process] = []
        self._inbox: Inbox = SimpleQueue()
        self.is_contradictory = False

    def require(self, literals: Iterable[int]) -> None:
        for literal in literals:
            if literal != TRUE:
                self._required.append(literal)
                self.is_contradictory |= literal == FALSE
        is_due = not self._processes or len(self._circuit.gates) > self._streamed + _BATCH
        if is_due and not self.is_contradictory:
            self._streamed = len(self._circuit.gates)
            for rank in range(max(1, len(self._processes))):
                self._update(rank)

    def solve(
        self,
        assumptions: Sequence[int] = (),
        conflicts: int | None = None,
        prefer: Sequence[int] = (),
    ) -> SatAnswer:
        """`prefer` is inputs, or their negations, to try first."""
        if self.is_contradictory or FALSE in assumptions:
            return SatAnswer(False, [] if self.is_contradictory else [FALSE])
        question = [x for x in assumptions if x != TRUE], conflicts, list(prefer)
        started = monotonic()
        answer = self._race(question, may_race=conflicts is None)
        if answer is None and monotonic() - started < _ALREADY_DEAD:
            answer = self._race(question, may_race=conflicts is None)
        if answer is None:
            raise Exhausted("The solver process ended: it was killed, or ran out of memory.")
        return answer

    def _race(self, question: tuple[object, ...], may_race: bool) -> SatAnswer | None:
        """The first answer that any backend gives; None if all that were asked have died."""
        watch, ticket, started = self._circuit.watch, next(_numbers), monotonic()

        def request(rank: int) -> Request:
            return self._update(rank), ("solve", self._keys[rank], ticket, *question)

        def rival(rank: int) -> Request | None:
            gc.collect(0)  # it is due, and costs nothing while another process works
            joins = may_race and self._may_join(rank, monotonic() - started)
            return request(rank) if joins else None

        watch.solving = True
        try:
            with timing(watch.phases, "solving"):
                reply = pool.first_reply(request(0), ticket, watch, rival)
        finally:
            watch.solving = False
        if not reply:
            return None
        outcome, literals, conflicts = reply
        watch.conflicts += conflicts
        return SatAnswer(outcome, literals)

    def _may_join(self, rank: int, waited: float) -> bool:
        if rank < len(self._processes):
            return True
        most_raced = min(_MOST_MEGABYTES_RACED, self._circuit.most_megabytes // 4)
        is_worth_it = waited >= RIVAL_AFTER and self._circuit.megabytes < most_raced
        return rank < len(BACKENDS) and is_worth_it and pool.has_spare_core()

    def _update(self, rank: int) -> Process:
        """The process for `BACKENDS[rank]`, once it has been sent the gates that it lacks."""
        key = self._keys[rank]
        if rank == len(self._processes):
            self._circuit.watch.on_stop.append(self.rest)
            self._processes.append(pool.borrow(key))
        elif self._processes[rank].ended:
            pool.give_back(self._processes[rank])
            self._processes[rank] = pool.borrow(key)
        process = self._processes[rank]
        process.inbox = self._inbox
        process.share(self._circuit.watch.memory)
        if key not in process.loaded:
            for old, (gates, _) in list(process.loaded.items()):
                if len(process.loaded) >= _KEPT_CIRCUITS or gates > _KEPT_GATES:
                    del process.loaded[old]
                    process.send("close", old)
            process.send("open", key, BACKENDS[rank])
        gates, required = process.loaded.pop(key, (0, 0))
        process.loaded[key] = len(self._circuit.gates), len(self._required)
        if process.loaded[key] != (gates, required):
            process.send("add", key, self._circuit.gates[gates:], self._required[required:])
        return process

    def rest(self) -> None:
        """Returns the processes to the pool until the next question."""
        while self._processes:
            pool.give_back(self._processes.pop())
        pool.start_ahead()
