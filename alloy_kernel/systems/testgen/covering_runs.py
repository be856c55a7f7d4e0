"""Few and short runs that between them take every transition of a graph."""

from collections import deque
from collections.abc import Iterator

from alloy_kernel.systems.testgen.call_graph import Arrival, CallGraph, Offer, PlannedRun
from alloy_kernel.systems.testgen.renaming import composed

Edge = tuple[Offer, Arrival]

_USUAL_LENGTH = 20
_MOST_STATES_LOOKED_AT = 200  # for a run's next transition; past that, a new run is as good


def covering_runs(graph: CallGraph) -> list[PlannedRun]:
    """Each run takes a shortest path to the first transition that is left, and then nearby ones."""
    return list(dict.fromkeys(_Cover(graph).runs()))


class _Cover:
    def __init__(self, graph: CallGraph) -> None:
        self._graph = graph
        self._left = {state: list(graph.transitions(state)) for state in range(len(graph.states))}
        self._exits = {
            state: {edge[1].state: edge for edge in reversed(edges) if not edge[0].is_refused}
            for state, edges in self._left.items()
        }

    def runs(self) -> Iterator[PlannedRun]:
        starts = {
            start.state: (number, index)
            for number, setup in enumerate(self._graph.setups)
            for index, start in enumerate(setup.starts)
            if not start.is_copy
        }
        parents: dict[int, int | None] = dict.fromkeys(starts)
        for state in self._breadth_first(parents):
            is_owed = state in starts  # its own values are tested even if no call leaves it
            while is_owed or self._left[state]:
                is_owed = False
                first, path = self._path(parents, state)
                yield self._named(*starts[first], self._extended(path, state))

    def _extended(self, path: list[Edge], state: int) -> list[Edge]:
        longest = max(_USUAL_LENGTH, 3 * len(path))  # a long way in should be worth its while
        while len(path) < longest:
            parents: dict[int, int | None] = {state: None}
            near = zip(range(_MOST_STATES_LOOKED_AT), self._breadth_first(parents), strict=False)
            goal = next((each for _, each in near if self._left[each]), None)
            if goal is None or len(path) + len(way := self._path(parents, goal)[1]) >= longest:
                break
            path += [*way, self._take(goal)]
            state = path[-1][1].state
        return path

    def _take(self, state: int) -> Edge:
        """Rather one that stays, or else one that leads to more work."""
        left = self._left[state]
        ends = [arrival.state for _, arrival in left]
        best = min(range(len(ends)), key=lambda at: (ends[at] != state, not self._left[ends[at]]))
        return left.pop(best)

    def _breadth_first(self, parents: dict[int, int | None]) -> Iterator[int]:
        """From the states in `parents`, which it fills in."""
        waiting = deque(parents)
        while waiting:
            yield (state := waiting.popleft())
            new = sorted(each for each in self._exits[state] if each not in parents)
            parents.update(dict.fromkeys(new, state))
            waiting += new

    def _path(self, parents: dict[int, int | None], state: int) -> tuple[int, list[Edge]]:
        path = []
        while (parent := parents[state]) is not None:
            path.append(self._exits[parent][state])
            state = parent
        return state, path[::-1]

    def _named(self, setup: int, start: int, path: list[Edge]) -> PlannedRun:
        """With the atoms called throughout as they are in the setup."""
        naming = self._graph.setups[setup].starts[start].renaming
        calls = []
        for offer, arrival in path:
            calls.append(offer.call.renamed(naming))
            naming = composed(arrival.renaming, naming)
        return PlannedRun(setup, start, tuple(calls))
