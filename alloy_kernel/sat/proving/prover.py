"""The kernel's end of a proof that runs in a solver process."""

from itertools import count
from queue import SimpleQueue
from typing import Any

from alloy_kernel.sat.proving.machine import BitMachine, Cube
from alloy_kernel.sat.solving import process as pool
from alloy_kernel.sat.solving.watch import Exhausted, Watch

_NO_CIRCUIT = -1
_WORK_PER_QUERY = 20
_keys = count()


class Prover:
    """Holds a solver process until it is closed. `path` or `invariant` is set when it is done."""

    def __init__(self, machine: BitMachine, watch: Watch) -> None:
        self._watch, self._key = watch, next(_keys)
        self._process = pool.borrow(_NO_CIRCUIT)
        self._process.inbox = SimpleQueue()
        self._process.share(watch.memory)
        self._process.post("machine", self._key, *machine)
        self.path: list[Cube] | None = None
        self.invariant: list[Cube] | None = None

    def advance(self, queries: int) -> bool:
        """Whether it is done."""
        self._watch.spend(queries * _WORK_PER_QUERY)
        kind, cubes = self._ask("advance", queries)
        self.path = cubes if kind == "path" else None
        self.invariant = cubes if kind == "invariant" else None
        return kind is not None

    def flaw_of(self, machine: BitMachine, cubes: list[Cube]) -> str | None:
        flaw: str | None = self._ask("certify", tuple(machine), cubes)[0]
        return flaw

    def _ask(self, verb: str, *details: Any) -> Any:
        request = self._process, (verb, self._key, *details)
        self._watch.solving = True
        try:
            reply = pool.first_reply([request], verb, self._watch)
        finally:
            self._watch.solving = False
        if reply is None:
            raise Exhausted("The solver process was killed, or ran out of memory.")
        return reply

    def close(self) -> None:
        self._process.send("forget", self._key)
        pool.give_back(self._process)
