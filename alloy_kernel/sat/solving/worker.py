"""The solver process: takes gates and questions on its standard input, and answers on its output.

It ends as soon as its input closes, so it never outlives its parent.
"""

import gc
import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from queue import SimpleQueue
from typing import Any

import pysolvers
from pysat.solvers import Minisat22, Solver

from alloy_kernel.sat.gates import Gate
from alloy_kernel.sat.solving.clauses import Clause, Encoder
from alloy_kernel.sat.solving.enumerator import Enumerator
from alloy_kernel.sat.solving.wire import receive, send

# CaDiCaL cannot be interrupted and keeps the GIL, so it runs in slices of this many conflicts.
_SLICE = 3_000
_UNTOUCHED = 128  # megabytes of addresses, which threads and libraries reserve and do not use


def _clause_adder(solver: Solver) -> Callable[[Clause], object]:
    """For MiniSat, the C function itself: python-sat's method around it costs a third more."""
    if isinstance(solver.solver, Minisat22):
        return partial(pysolvers.minisat22_add_cl, solver.solver.minisat)
    add_clause: Callable[[Clause], object] = solver.solver.add_clause
    return add_clause


class CircuitSolver:
    """One circuit in one solver."""

    def __init__(self, backend: str) -> None:
        self.solver = Solver(name=backend)
        self.interruptible = not backend.startswith("cadical")
        self.encoder = Encoder(_clause_adder(self.solver))
        self.cancelled = False

    @property
    def conflicts(self) -> int:
        return int(self.solver.accum_stats()["conflicts"])

    def add(self, gates: list[Gate], required: list[int]) -> None:
        self.encoder.extend(gates)
        self.encoder.require(required)

    def cancel(self) -> None:
        self.cancelled = True
        if self.interruptible:
            self.solver.interrupt()

    def solve(
        self, assumptions: list[int], conflicts: int | None, prefer: list[int]
    ) -> tuple[bool | None, list[int]]:
        """(True, the true inputs), (False, an unsat core), or (None, []) if stopped early."""
        encoder, solver = self.encoder, self.solver
        assumed = [encoder[literal] for literal in assumptions]
        encoder.finish()
        if prefer:
            solver.set_phases([encoder[literal] for literal in prefer if literal in encoder])
        outcome = self._search(assumed, conflicts)
        if outcome:
            model = solver.get_model()
            model += [0] * (encoder.variables - len(model))
            return True, [index for index, variable in encoder.inputs if model[variable - 1] > 0]
        if outcome is None:
            return None, []
        core = set(solver.get_core() or ()) if assumed else set()
        return False, [x for x, own in zip(assumptions, assumed, strict=True) if own in core]

    def _search(self, assumed: list[int], conflicts: int | None) -> bool | None:
        outcome: bool | None = None
        if self.interruptible:
            self.solver.conf_budget(conflicts or -1)
            if not self.cancelled:
                outcome = self.solver.solve_limited(assumed, expect_interrupt=True)
            return outcome
        left = conflicts or sys.maxsize
        while outcome is None and left > 0 and not self.cancelled:
            self.solver.conf_budget(min(left, _SLICE))
            outcome = self.solver.solve_limited(assumed)
            left -= _SLICE
        return outcome


class Server:
    def __init__(self) -> None:
        self._requests: SimpleQueue[Any] = SimpleQueue()
        self._circuits: dict[int, CircuitSolver] = {}
        self._enumerators: dict[int, Enumerator] = {}
        self._proofs: dict[int, Any] = {}
        self._lock = threading.Lock()
        self._solving: CircuitSolver | None = None
        self._cancelled = -1  # questions up to this ticket are no longer wanted

    def listen(self) -> None:
        """Reads requests in a thread of its own, so that "cancel" arrives during a search."""
        try:
            while (requests := receive(sys.stdin.buffer)) is not None:
                for request in requests:
                    if request[0] == "cancel":
                        self._cancel(request[1])
                    else:
                        self._requests.put(request)
        finally:
            os._exit(0)

    def _cancel(self, ticket: int) -> None:
        with self._lock:
            self._cancelled = ticket
            if self._solving is not None:
                self._solving.cancel()

    def serve(self) -> None:
        while True:
            verb, key, *details = self._requests.get()
            if verb == "open":
                self._circuits[key] = CircuitSolver(*details)
            elif verb == "add":
                self._circuits[key].add(*details)
            elif verb == "pose":
                self._enumerators[key] = Enumerator(*details)
            elif verb == "enumerate":
                send(sys.stdout.buffer, ("solutions", self._enumerators[key].answer(*details)))
            elif verb in ("machine", "advance", "certify", "forget"):
                self._prove(verb, key, details)
            elif verb == "limit":
                _limit(key)
            elif verb == "drop":
                del self._enumerators[key]
            elif verb == "close":
                self._circuits.pop(key).solver.delete()
            else:
                self._answer(self._circuits[key], *details)

    def _prove(self, verb: str, key: int, details: list[Any]) -> None:
        from alloy_kernel.sat.proving.certify import flaw_of
        from alloy_kernel.sat.proving.ic3 import Ic3
        from alloy_kernel.sat.proving.machine import BitMachine

        if verb == "machine":
            self._proofs[key] = Ic3(BitMachine(*details))
        elif verb == "advance":
            send(sys.stdout.buffer, (verb, *(self._proofs[key].advance(*details) or (None, []))))
        elif verb == "certify":
            send(sys.stdout.buffer, (verb, flaw_of(BitMachine(*details[0]), details[1])))
        else:
            del self._proofs[key]
            gc.collect()  # a search that is under way refers to itself

    def _answer(self, loaded: CircuitSolver, ticket: int, *question: Any) -> None:
        with self._lock:
            loaded.cancelled = ticket <= self._cancelled
            if loaded.interruptible:
                loaded.solver.clear_interrupt()
            self._solving = loaded
        before = loaded.conflicts
        answer = loaded.solve(*question)
        with self._lock:
            self._solving = None
        send(sys.stdout.buffer, (ticket, *answer, loaded.conflicts - before))


def _limit(megabytes: int) -> None:
    if sys.platform == "linux":
        import resource

        with suppress(OSError, ValueError, OverflowError):  # a lower limit is already in force
            _, hard = resource.getrlimit(resource.RLIMIT_AS)
            resource.setrlimit(resource.RLIMIT_AS, (megabytes + _UNTOUCHED << 20, hard))


def _yield_to_kernel() -> None:
    """Don't take the kernel's core on waking, and be the one to end when memory runs out."""
    if sys.platform == "linux":
        with suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
        with suppress(OSError), open("/proc/self/oom_score_adj", "w") as score:
            score.write("1000")


def main() -> None:
    _yield_to_kernel()
    gc.disable()  # gates and clauses hold no cycle, and there are millions of them
    server = Server()
    threading.Thread(target=server.listen, daemon=True).start()
    try:
        server.serve()
    finally:
        os._exit(1)
