"""The instances behind a verdict: a readable first one, and then the others."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from alloy_kernel.instances.confirm import confirm
from alloy_kernel.instances.trace import Trace
from alloy_kernel.sat.encoding import Encoding
from alloy_kernel.sat.solving.watch import Exhausted
from alloy_kernel.search.decode import Solution, contents, decode, recall
from alloy_kernel.search.shrink import shrink

if TYPE_CHECKING:
    from alloy_kernel.search.variety import Variety

# Gates. A larger formula is not translated again just to shrink its instance a little further.
_CHEAP_TO_REDO = 30_000


class Tour:
    """Finding the first trace takes a fixed effort, and cannot run out of time."""

    def __init__(self, encoding: Encoding, solution: Solution) -> None:
        self._encoding, self._solution = encoding, solution
        self._variety: Variety | None = None
        if len(encoding.circuit.gates) < _CHEAP_TO_REDO:
            with suppress(Exhausted):
                self._unpin()
        self._solution = shrink(self._encoding, self._solution)
        first = decode(self._encoding, self._solution)
        confirm(first, encoding.problem.command)
        self.traces: list[Trace] = [first]

    def _unpin(self) -> None:
        """Go over to an encoding in which any atom can be a witness."""
        pinned = self._encoding
        if pinned.translator.unknowns.has_narrowed:
            pinned.solver.rest()
            free = Encoding(pinned.problem, pinned.circuit.watch)
            self._encoding, self._solution = free, recall(free, contents(pinned, self._solution))

    def others(self) -> Variety:
        from alloy_kernel.search.variety import Variety

        if self._variety is None:
            self._unpin()
            self._variety = Variety(self._encoding, self._solution, self.traces[0])
        return self._variety
