"""Bounded LTL on a lasso: a trace of a given length whose last state loops back into it.

A moment is a state and a lap of the loop. `before p` can differ between the first visit to a state
and the second, so the loop is unrolled once for each level of nested past operators.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from alloy_kernel.logic.switches import SWITCHES
from alloy_kernel.logic.terms import LAP, LENGTH, STATE
from alloy_kernel.sat.circuit import Circuit
from alloy_kernel.sat.gates import FALSE

Formula = Callable[[], int]
Timeline = list[list[int]]  # a literal for each lap and state


class Lasso:
    def __init__(self, circuit: Circuit, slots: list[Any]) -> None:
        self._circuit = circuit
        self._slots = slots
        self._loops: list[int] = []

    def loops(self, length: int) -> list[int]:
        """For each state, the input that says that the last state leads to it."""
        self._loops += self._circuit.inputs(max(0, length - len(self._loops)))
        return self._loops[:length]

    def at(self, state: int, lap: int, value: Callable[[], Any]) -> Any:
        """Calls `value` with the clock set to this state and lap."""
        slots = self._slots
        saved = slots[STATE], slots[LAP]
        slots[STATE], slots[LAP] = state, lap
        result = value()
        slots[STATE], slots[LAP] = saved
        return result

    def successors(self, value: Callable[[], Any], last_lap: int) -> list[tuple[int, Any]]:
        """The value in each state that the last one may lead to, with that state's input."""
        lap = min(self._slots[LAP] + 1, last_lap)
        loops = self.loops(self._slots[LENGTH])
        return [(loop, self.at(state, lap, value)) for state, loop in enumerate(loops)]

    def timeline(self, formula: Formula, last_lap: int) -> Timeline:
        states = range(self._slots[LENGTH])
        return [[self.at(state, lap, formula) for state in states] for lap in range(last_lap + 1)]

    def _at_loop(self, values: list[int]) -> int:
        return self._circuit.select(zip(self.loops(len(values)), values, strict=True))

    def always(self, body: Timeline) -> Timeline:
        circuit = self._circuit
        loops = self.loops(len(body[0]))
        in_loop = [circuit.any(loops[: state + 1]) for state in range(len(loops))]

        def around_loop(lap: list[int]) -> int:
            return -circuit.pairs([x for on, y in zip(in_loop, lap, strict=True) for x in (on, -y)])

        result: Timeline = []
        later = around_loop(body[-1])
        for lap in reversed(body):
            row = [later]
            for literal in reversed(lap):
                row.append(circuit.both(literal, row[-1]))
            row = row[:0:-1]
            if len(body) == 1 and SWITCHES.skips_loop_at_start:
                row[0] = circuit.all(lap)  # from the first state, the loop adds nothing
            result.insert(0, row)
            later = circuit.both(later, around_loop(lap))
        return result

    def until(self, holds: Timeline, goal: Timeline) -> Timeline:
        def lap_before(lap: int, afterwards: int) -> list[int]:
            row = [afterwards]
            for a, b in zip(reversed(holds[lap]), reversed(goal[lap]), strict=True):
                row.append(self._circuit.either(b, self._circuit.both(a, row[-1])))
            return row[:0:-1]

        # The last lap repeats, so a goal that one more lap does not reach is never reached.
        following = lap_before(-1, FALSE)
        result: Timeline = []
        for lap in reversed(range(len(goal))):
            following = lap_before(lap, self._at_loop(following))
            result.insert(0, following)
        return result

    def _earlier(self, rows: Timeline, lap: int, state: int) -> int:
        """The value one step earlier. At the loop's start, that is the end of the previous lap."""
        previous = rows[lap][state - 1] if state else FALSE
        if lap == 0:
            return previous
        return self._circuit.choose(self._loops[state], rows[lap - 1][-1], previous)

    def before(self, body: Timeline) -> Timeline:
        states = range(len(self.loops(len(body[0]))))
        return [[self._earlier(body, lap, state) for state in states] for lap in range(len(body))]

    def since(self, holds: Timeline, start: Timeline) -> Timeline:
        circuit = self._circuit
        result: Timeline = []
        for lap in range(len(start)):
            result.append([])
            for state in range(len(self.loops(len(start[0])))):
                kept = circuit.both(holds[lap][state], self._earlier(result, lap, state))
                result[lap].append(circuit.either(start[lap][state], kept))
        return result
