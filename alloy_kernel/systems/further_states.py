"""Adds to a listing that stopped at its limit the paths that another search has found."""

from collections.abc import Sequence
from itertools import pairwise

from alloy_kernel.diagnostics import EngineBug
from alloy_kernel.instances.trace import Trace
from alloy_kernel.sat.solving.enumeration import Enumeration
from alloy_kernel.sat.solving.watch import Exhausted, Watch
from alloy_kernel.systems.reachable import MOST_STATES, StateSpace
from alloy_kernel.systems.state_variables import State


class FurtherStates:
    """Holds a solver process until the watch stops."""

    def __init__(self, space: StateSpace, watch: Watch) -> None:
        self._space, self._watch = space, watch
        self._numbers = {state: number for number, state in enumerate(space.states)}
        self._enumeration = Enumeration(watch)
        self._count = len(space.cells.cells)
        step = space.step
        following, moves = step.shown[: self._count], step.shown[self._count :]
        self._successors = step._replace(shown=following)
        self._moves = step._replace(pinned=[*step.pinned, *following], shown=moves)

    def add_path(self, path: Sequence[State]) -> int:
        """Gives the number of its end. It leaves the known states as late as it can."""
        known = (at for at, state in enumerate(path) if state in self._numbers)
        end = self._add(path[max(known, default=0) :])[-1]
        self._watch.stop()
        return end

    def add_lasso(self, trace: Trace) -> tuple[list[int], int]:
        """Its states and its loop's start, without the steps that change nothing."""
        space, path, loop = self._space, list[State](), 0
        [choices] = self._enumeration.solutions(space.first, [()], MOST_STATES)
        for at, values in enumerate(trace.states):
            if not at or values != trace.states[at - 1]:
                fitting = (each for each in choices if space.cells.values(each) == values)
                if (state := next(fitting, None)) is None:
                    raise Exhausted("A run that never ends was found, but it cannot be shown.")
                path.append(state)
                [choices] = self._enumeration.solutions(self._successors, [state], MOST_STATES)
            loop = len(path) - 1 if at == trace.loop else loop
        if loop < len(path) - 1 and path[-1] == path[loop]:
            path.pop()
        numbers = self._add(path)
        if loop < len(path) - 1:
            self._link(numbers[-1], numbers[loop])
        return numbers, loop

    def has_successor(self, number: int) -> bool:
        state = self._space.states[number]
        return bool(self._enumeration.solutions(self._successors, [state], 1)[0])

    def _add(self, path: Sequence[State]) -> list[int]:
        """Each new state is linked before it is a hit, since a limit can come at any time."""
        space, numbers = self._space, list[int]()
        for state in path:
            if state not in self._numbers:
                self._numbers[state] = len(space.states)
                space.states.append(state)
                space.parents.append(numbers[-1] if numbers else None)
                space.depths.append(space.depths[numbers[-1]] + 1 if numbers else 0)
                space.added += 1
            numbers.append(self._numbers[state])
        for source, target in [*pairwise(space.path_to(numbers[0])), *pairwise(numbers)]:
            self._link(source, target)
        for test, hits in zip(space.tests, space.hits, strict=True):
            answers = self._enumeration.solutions(test, path, 1)
            passing = (number for number, answer in zip(numbers, answers, strict=True) if answer)
            hits += [number for number in dict.fromkeys(passing) if number not in hits]
        return numbers

    def _link(self, source: int, target: int) -> None:
        space = self._space
        if target in space.after(source):
            return
        both = (*space.states[source], *(self._count + place for place in space.states[target]))
        [solutions] = self._enumeration.solutions(self._moves, [both], MOST_STATES)
        if not solutions:
            raise EngineBug("A path past the limit takes a step that the system lacks.")
        moves = {place for solution in solutions for place in solution}
        space.added_steps.setdefault(source, {})[target] = sum(1 << place for place in moves)
