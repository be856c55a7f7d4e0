"""Edges between nodes whose places are given: arcs that keep clear of nodes and of each other."""

from collections import Counter
from collections.abc import Iterator, Mapping

from alloy_kernel.pictures.layout.geometry import ARROW_LENGTH, Route, SizedGraph
from alloy_kernel.pictures.layout.shapes import Rect, bounds
from alloy_kernel.pictures.scene.scene import Edge, EdgeId

_BENDS = (0, 14, -14, 30, -30, 52, -52, 80, -80, 120, -120)  # of an arc's middle, in pixels
_LABEL_SPOTS = (0.5, 0.36, 0.64, 0.25, 0.75)
_MOST_SEARCHED = 60  # with more edges than this, no search would find clear routes
_SAMPLES = 14
_CLEARANCE = 4 + 4j
_CELL = 8
_AROUND = (3 + 3j, 3 - 3j, -3 + 3j, -3 - 3j)


def route_edges(
    plan: SizedGraph, places: Mapping[str, complex], kept: Mapping[EdgeId, Route]
) -> dict[EdgeId, Route]:
    """A route for each edge that has none in `kept`."""
    router = _Router(plan, places)
    for edge_id, route in kept.items():
        router.take(edge_id, route)
    waiting = [edge for edge in plan.edges.values() if edge.id not in router.routes]
    for edge in sorted(waiting, key=lambda edge: abs(places[edge.source] - places[edge.target])):
        router.take(edge.id, router.choose(edge))
    return router.routes


def point_at(route: Route, along: float) -> complex:
    """The point at `along`, from 0 to 1. Each Bézier segment takes an equal share of that."""
    curves = len(route.points) // 3
    index = min(int(along * curves), curves - 1)
    a, b, c, d = route.points[3 * index : 3 * index + 4]
    t = along * curves - index
    return (1 - t) ** 3 * a + 3 * (1 - t) * t * ((1 - t) * b + t * c) + t**3 * d


def samples(route: Route) -> list[complex]:
    return [point_at(route, step / _SAMPLES) for step in range(_SAMPLES + 1)]


def runs_into(route: Route, label_size: complex, box: Rect) -> bool:
    return box.overlaps(Rect(route.label, label_size)) or _count_inside(box, samples(route)) > 0


class _Router:
    def __init__(self, plan: SizedGraph, places: Mapping[str, complex]) -> None:
        self._plan = plan
        self._boxes = {node: Rect(at, plan.outlines[node].size) for node, at in places.items()}
        self._searching = len(plan.edges) <= _MOST_SEARCHED
        self._between: Counter[frozenset[str]] = Counter()
        self._labels: list[Rect] = []
        self._points: list[complex] = []
        self._tips: list[complex] = []
        self._traffic: Counter[tuple[float, float]] = Counter()  # lines near each cell of a grid
        self.routes: dict[EdgeId, Route] = {}

    def take(self, edge: EdgeId, route: Route) -> None:
        self.routes[edge] = route
        self._between[frozenset(edge[:2])] += 1
        if self._searching:
            self._labels.append(Rect(route.label, self._plan.label_sizes[edge]))
            points = samples(route)[1:]
            self._points += points
            self._traffic.update({_cell(point + shift) for point in points for shift in _AROUND})
            self._tips.append(route.tip)

    def choose(self, edge: Edge) -> Route:
        siblings = self._between[frozenset(edge.id[:2])]
        if edge.source == edge.target:
            loops = self._loops(edge)
            return min(loops, key=lambda way: self._cost(edge, way) + self._label_cost(edge, way))
        if not self._searching:
            return self._arc(edge, _BENDS[siblings % len(_BENDS)])
        best, least = self._arc(edge, 0), float("inf")
        for bend in _BENDS:
            if abs(bend) / 12 >= least:
                break
            arc = self._arc(edge, bend)
            cost = abs(bend) / 12 + self._cost(edge, arc)
            for price, label in self._label_spots(edge, arc):
                if cost + price >= least:
                    break
                route = arc._replace(label=label)
                if (total := cost + price + self._label_cost(edge, route)) < least:
                    best, least = route, total
        return best

    def _label_spots(self, edge: Edge, arc: Route) -> Iterator[tuple[float, complex]]:
        """Positions for the label with their costs, cheapest first: on the edge, then beside it."""
        size = self._plan.label_sizes[edge.id]
        line = arc.tip - arc.tail
        beside = size.real / 2 if abs(line.imag) > abs(line.real) / 2 else (size.imag / 2 + 2) * 1j
        for shift, price in ((0, 0.0), (beside, 1.0), (-beside, 1.5)):
            for rank, spot in enumerate(_LABEL_SPOTS):
                yield price + rank / 10, point_at(arc, spot) + shift

    def _arc(self, edge: Edge, bend: float) -> Route:
        start = self._rim(edge.source, self._boxes[edge.target].centre)
        end = self._rim(edge.target, self._boxes[edge.source].centre)
        line = end - start or 1j
        control = (start + end) / 2 + 2j * bend * line / abs(line)
        tail, tip = self._rim(edge.source, control), self._rim(edge.target, control)
        first = _toward(tail, control) if edge.head == "both" else tail
        last = _toward(tip, control)
        points = (first, (first + 2 * control) / 3, (last + 2 * control) / 3, last)
        return Route(points, tail, tip, (first + 2 * control + last) / 4)

    def _loops(self, edge: Edge) -> Iterator[Route]:
        box, label = self._boxes[edge.source], self._plan.label_sizes[edge.id]
        for reach in (34, 70, 106):
            for side in (1, -1, -1j, 1j):
                rim = self._rim(edge.source, box.centre + side)
                tail, tip = (self._rim(edge.source, rim + side * turn) for turn in (-9j, 9j))
                out, back = rim + side * (reach - 22j), rim + side * (reach + 22j)
                half = (label.imag if side.imag else label.real) / 2
                centre = rim + side * (0.78 * reach + half)
                yield Route((tail, out, back, _toward(tip, back)), tail, tip, centre)

    def _rim(self, node: str, toward: complex) -> complex:
        centre = self._boxes[node].centre
        return centre + self._plan.outlines[node].rim(toward - centre)

    def _cost(self, edge: Edge, route: Route) -> float:
        """How badly the line runs through nodes and labels, or along other lines."""
        points = samples(route)[1:]
        reach = bounds(points)
        obstacles = [(box, 20) for node, box in self._boxes.items() if node not in edge.id[:2]]
        obstacles += ((box, 3) for box in self._labels if box.size)
        near = [each for each in obstacles if each[0].overlaps(reach, _CLEARANCE)]
        crowding = sum(self._traffic.get(_cell(point), 0) for point in points)
        return crowding + sum(weight * _count_inside(box, points) for box, weight in near)

    def _label_cost(self, edge: Edge, route: Route) -> float:
        label = Rect(route.label, self._plan.label_sizes[edge.id])
        if not label.size:
            return 0
        covered = sum(label.overlaps(box) for box in (*self._boxes.values(), *self._labels))
        ends = _count_inside(label, [route.tail, route.points[-1], *self._tips])
        return 30 * covered + 5 * ends + _count_inside(label, self._points)


def _cell(point: complex) -> tuple[float, float]:
    return point.real // _CELL, point.imag // _CELL


def _count_inside(box: Rect, points: list[complex]) -> int:
    least, most = box.top_left - _CLEARANCE, box.bottom_right + _CLEARANCE
    left, top, right, bottom = least.real, least.imag, most.real, most.imag
    return len([each for each in points if left < each.real < right and top < each.imag < bottom])


def _toward(point: complex, aim: complex) -> complex:
    """Where the line stops, to leave room for an arrowhead whose tip is `point`."""
    direction = aim - point or 1j
    return point + ARROW_LENGTH * direction / abs(direction)
