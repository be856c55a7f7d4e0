"""Finds instances unlike those already shown: the next one, or one of the moves among traces."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import partial

from alloy_kernel.instances.confirm import confirm
from alloy_kernel.instances.shape import shape_of
from alloy_kernel.instances.trace import Trace
from alloy_kernel.logic.switches import SWITCHES
from alloy_kernel.sat.encoding import Encoding
from alloy_kernel.sat.recursive_calls import TooDeep, deepened
from alloy_kernel.sat.solving.watch import OutOfEffort
from alloy_kernel.search.decode import Solution, contents, decode, recall
from alloy_kernel.search.options import Move
from alloy_kernel.search.shortest import lengths


class Variety:
    def __init__(
        self, encoding: Encoding, first: Solution, trace: Trace, conflicts: int | None = None
    ) -> None:
        self._encoding, self._conflicts = encoding, conflicts
        self._solutions = {trace: first}
        self._shortest = self._length = first.length
        self._listed = {shape_of(trace)}
        self._assumptions: dict[int, list[int]] = {}

    def next(self) -> Trace | None:
        """A trace of a shape that `next` has not given, shortest first."""
        return self._deep_enough(self._next)

    def _deep_enough(self, search: Callable[[], Trace | None]) -> Trace | None:
        """Moves to an encoding with deeper calls, for as long as the search hangs on those."""
        while True:
            try:
                return search()
            except TooDeep as error:
                old = self._encoding
                new = Encoding(deepened(old.problem, error), old.circuit.watch)
                old.solver.rest()
                self._solutions = {
                    trace: recall(new, contents(old, solution))
                    for trace, solution in self._solutions.items()
                }
                self._encoding, self._assumptions = new, {}

    def _next(self) -> Trace | None:
        encoding = self._encoding
        while self._length in lengths(encoding):
            length = self._length
            if length not in self._assumptions:
                canonical = encoding.canonical(length, SWITCHES.symmetry_length_for_next)
                goal = encoding.goal(length)
                self._assumptions[length] = [encoding.circuit.input(), goal, canonical]
            found = self._unlike(self._listed, None, length, self._assumptions[length])
            if found is not None:
                return found
            self._length += 1
        return None

    def skip(self) -> bool:
        """Whether `next` has another trace. Only its shape is kept."""
        trace = self.next()
        return trace is not None and bool(self._solutions.pop(trace))

    def move(self, move: Move, start: Trace, state: int) -> Trace | None:
        """Keeps `kept` states of `start`, and is unlike each shown trace in `viewed` states."""
        return self._deep_enough(partial(self._move, move, start, state))

    def _move(self, move: Move, start: Trace, state: int) -> Trace | None:
        encoding = self._encoding
        kept, viewed = {
            "configuration": (None, 0),
            "trace": (0, None),
            "initial": (0, 1),
            "fork": (state + 1, state + 2),
        }[move]
        seen = {_view(trace, viewed) for trace in self._solutions}
        origin = self._solutions[start]
        holds = encoding.circuit.valuation(origin.inputs)
        for length in range(max(self._shortest, kept or 0), lengths(encoding).stop):
            assumptions = [encoding.circuit.input(), encoding.goal(length)]
            if kept is None:
                assumptions.append(encoding.canonical(length, SWITCHES.symmetry_length_for_next))
            else:
                assumptions += [x if holds(x) else -x for x in encoding.cells(kept, length)]
            found = self._unlike(seen, viewed, length, assumptions)
            if found is not None:
                return found
        return None

    def _unlike(
        self, seen: set[Hashable], viewed: int | None, length: int, assumptions: Sequence[int]
    ) -> Trace | None:
        """The first assumption switches on the clauses that exclude what was found before."""
        encoding, circuit = self._encoding, self._encoding.circuit
        cells = encoding.cells(length if viewed is None else viewed, length)
        sparse = [-x for x in encoding.cells(length, length)]
        if viewed is None and encoding.problem.scopes.steps:
            cells += encoding.translator.lasso.loops(length)
        while (answer := encoding.solve(assumptions, self._conflicts, sparse)).outcome:
            solution = Solution(length, frozenset(answer.literals))
            trace = decode(encoding, solution)
            view = _view(trace, viewed)
            is_new = view not in seen
            if is_new:
                confirm(trace, encoding.problem.command, circuit.watch.check)
            holds = circuit.valuation(solution.inputs)
            encoding.require(
                -circuit.all([assumptions[0], *[x if holds(x) else -x for x in cells]])
            )
            if is_new:
                self._solutions[trace] = solution
                seen.add(view)
                return trace
        if answer.outcome is None:
            raise OutOfEffort
        return None


def _view(trace: Trace, states: int | None) -> Hashable:
    """The shape of a trace's first `states`: with 0, of its static part; with None, of all."""
    if states is None:
        return shape_of(trace)
    unrolled = (*trace.states, trace.states[trace.loop])
    while len(unrolled) < states:
        unrolled += (*trace.states[trace.loop + 1 :], trace.states[trace.loop])
    static = {name: frozenset() if name.is_var else value for name, value in unrolled[0].items()}
    prefix = unrolled[:states] or (static,)
    return shape_of(replace(trace, states=prefix, loop=len(prefix) - 1))
