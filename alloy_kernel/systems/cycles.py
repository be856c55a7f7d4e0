"""Finds lassos in a graph of states: a shortest one through some states, or a fair one."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeVar

if TYPE_CHECKING:
    from alloy_kernel.sat.solving.watch import Watch
    from alloy_kernel.systems.reachable import StateSpace

_Node = TypeVar("_Node", bound=Hashable)
_Place = tuple[int, bool]  # a state, and whether the way to it has met a wanted one


class GraphLasso(NamedTuple):
    states: list[int]
    loop: int  # the last state leads to `states[loop]`


class Fairness(NamedTuple):
    """Weak fairness takes a move that stays enabled; strong, one enabled infinitely often.

    A step that changes nothing counts for none.
    """

    moves: int
    is_strong: bool


def shortest_lasso(space: StateSpace, wanted: Collection[int], watch: Watch) -> GraphLasso | None:
    """The lasso with the fewest states, of all that pass through a wanted state."""
    cycles = {
        state: component
        for component in _components(space, range(len(space.successors)))
        for state in component
        if len(component) > 1 or state in space.after(state)
    }
    promising = {id(cycles[state]) for state in wanted if state in cycles}

    def onward(place: _Place) -> Iterator[_Place]:
        return ((state, place[1] or state in wanted) for state in space.after(place[0]))

    def around(place: _Place) -> Iterator[_Place]:
        return (each for each in onward(place) if each[0] in cycles[place[0]])

    best: GraphLasso | None = None
    stems = _Traversal([(state, state in wanted) for state in space.initial], onward)
    for place, depth in stems:
        room = len(best.states) - depth - 1 if best else 2 * len(space.states)
        if room < 1:
            break
        if place[0] in cycles and (place[1] or id(cycles[place[0]]) in promising):
            watch.check()
            loop = _Traversal(around(place), around).path({(place[0], True)}, room)
            if loop:
                best = GraphLasso([state for state, _ in stems.path_to(place) + loop[:-1]], depth)
    return best


def fair_lasso(
    space: StateSpace,
    starts: Iterable[int],
    among: set[int],
    again: set[int],
    rules: Sequence[Fairness],
) -> GraphLasso | None:
    """A fair lasso that stays `among` these states from one of the `starts` on, and whose loop
    meets a state of `again`. Any state may stutter for ever.
    """

    def onward(state: int) -> Iterator[int]:
        return (each for each in space.after(state) if each in among)

    region = _Traversal(sorted(among.intersection(starts)), onward)
    ranks = {state: rank for rank, (state, _) in enumerate(region)}
    components = (each for each in _fair_components(space, set(ranks), rules) if each & again)
    entries = {min(each, key=ranks.__getitem__): each for each in components}
    if not entries:
        return None
    entry = min(entries, key=ranks.__getitem__)
    fair, way = entries[entry], region.path_to(entry)

    def inside(state: int) -> Iterator[int]:
        return (each for each in space.after(state) if each in fair)

    loop = _Traversal([entry], inside).path(again)
    for rule in rules:
        taken = {a: b for a in sorted(fair) for b in _taking(space, a, rule) if b in fair}
        ends = taken or {state for state in fair if not _taking(space, state, rule)}
        loop += _Traversal([loop[-1]], inside).path(ends)[1:]
        loop += [taken[loop[-1]]] if taken else []
    loop += _Traversal([loop[-1]], inside).path({loop[0]})[1:]
    stem = space.path_to(way[0]) + way[1:]
    return GraphLasso(stem + loop[1:-1], len(stem) - 1)


def _fair_components(
    space: StateSpace, among: set[int], rules: Sequence[Fairness]
) -> Iterator[set[int]]:
    """Sets of states that a trace can keep going round, all of them, and be fair."""
    pending = list(_components(space, among))
    while pending:
        component = pending.pop()
        unfair: set[int] = set()
        for rule in rules:
            steps = {state: _taking(space, state, rule) for state in component}
            if all(map(component.isdisjoint, steps.values())):
                enabled = {state for state, own in steps.items() if own}
                if rule.is_strong or enabled == component:
                    unfair |= enabled
        if not unfair:
            yield component
        elif unfair != component:
            pending += _components(space, component - unfair)


def _taking(space: StateSpace, state: int, rule: Fairness) -> list[int]:
    following = space.after(state).items()
    return [other for other, moves in following if moves & rule.moves and other != state]


def _components(space: StateSpace, among: Collection[int]) -> Iterator[set[int]]:
    import networkx

    graph = networkx.DiGraph()
    graph.add_nodes_from(among)
    graph.add_edges_from((a, b) for a in among for b in space.after(a) if b in among)
    yield from networkx.strongly_connected_components(graph)


class _Traversal(Iterable[tuple[_Node, int]]):
    """Each node that the starts lead to, the nearest first, with its distance."""

    def __init__(self, starts: Iterable[_Node], onward: Callable[[_Node], Iterable[_Node]]) -> None:
        self._parents: dict[_Node, _Node | None] = dict.fromkeys(starts)
        self._onward = onward

    def __iter__(self) -> Iterator[tuple[_Node, int]]:
        queue = [(node, 0) for node in self._parents]
        for node, distance in queue:  # grows on the way
            yield node, distance
            for other in self._onward(node):
                if other not in self._parents:
                    self._parents[other] = node
                    queue.append((other, distance + 1))

    def path_to(self, node: _Node) -> list[_Node]:
        path = [node]
        while (parent := self._parents[path[-1]]) is not None:
            path.append(parent)
        return path[::-1]

    def path(self, ends: Collection[_Node], longest: int | None = None) -> list[_Node]:
        """A shortest path to one of the ends. Empty if none has at most `longest` nodes."""
        for node, distance in self:
            if distance == longest:
                break
            if node in ends:
                return self.path_to(node)
        return []
