"""A fresh layered layout: Graphviz's `dot`, or plain rows where that would take too long."""

import json
import threading
from collections import defaultdict, deque
from collections.abc import Iterable
from itertools import pairwise
from math import sqrt
from typing import Any

from alloy_kernel.pictures.layout.geometry import ARROW_LENGTH, Layout, Route, SizedGraph
from alloy_kernel.pictures.layout.routing import point_at, route_edges
from alloy_kernel.pictures.layout.shapes import Rect, bounds
from alloy_kernel.pictures.scene.scene import Edge, EdgeId

# `dot` takes time that grows much faster than the graph, and most of it for labels and curves.
_MOST_ROUTED_EDGES = 80
_MOST_RANKED_EDGES = 200
_MOST_LONERS_IN_A_LAYER = 3
_LEAST_ROW_WIDTH = 520
_POINTS_PER_INCH = 72

_graphviz = threading.Lock()  # it keeps global state


def layered(plan: SizedGraph) -> Layout:
    joined = {node for edge in plan.edges for node in edge[:2]}
    loners = [node for node in plan.outlines if node not in joined]
    if len(loners) <= _MOST_LONERS_IN_A_LAYER and len(joined) <= 12:
        loners = []
    apart = set(loners)
    nodes = [node for node in plan.outlines if node not in apart]
    routes: dict[EdgeId, Route] = {}
    if len(plan.edges) > _MOST_RANKED_EDGES:
        area = sum(_footprint(plan.outlines[node].size) for node in nodes)
        places = _rows(plan, _depth_layers(plan, nodes), 0j, 1.3 * sqrt(area), 50 + 80j)
    else:
        places, routes = _dot(plan, nodes, routed=len(plan.edges) <= _MOST_ROUTED_EDGES)
    used = bounds(Rect(at, plan.outlines[node].size).bottom_right for node, at in places.items())
    below = complex(used.centre.real, used.bottom_right.imag + 40)
    width = max(used.size.real, _LEAST_ROW_WIDTH, 70 * sqrt(len(loners)))
    places |= _rows(plan, [loners], below, width, 24 + 28j)
    return Layout(plan, places, route_edges(plan, places, routes))


def _footprint(size: complex) -> float:
    return (size.real + 50) * (size.imag + 80)


def _dot(
    plan: SizedGraph, nodes: list[str], *, routed: bool
) -> tuple[dict[str, complex], dict[EdgeId, Route]]:
    if not nodes:
        return {}, {}
    import pygraphviz

    source = _dot_source(plan, nodes, routed)
    with _graphviz:
        graph = json.loads(pygraphviz.AGraph(string=source).draw(format="json0", prog="dot"))
    places = {nodes[int(each["name"])]: _point(each["pos"]) for each in graph["objects"]}
    edges = list(plan.edges.values())
    routes = {
        edges[int(each["id"])].id: _route(plan, places, edges[int(each["id"])], each)
        for each in graph.get("edges", ())
        if routed and "pos" in each
    }
    # Short of room, `dot` draws an edge that turns back on itself. routing.py redraws those.
    return places, {edge: route for edge, route in routes.items() if not _has_hook(edge, route)}


def _has_hook(edge: EdgeId, route: Route) -> bool:
    count = 2 * len(route.points)
    points = [point_at(route, step / count) for step in range(count + 1)]
    steps = [(end - start).imag for start, end in pairwise(points)]
    return edge[0] != edge[1] and min(steps) < -1 and max(steps) > 1


def _dot_source(plan: SizedGraph, nodes: list[str], routed: bool) -> str:
    """The graph in DOT, with numbers and sizes only: no user's text to escape or to measure."""
    number = {node: index for index, node in enumerate(nodes)}
    spacing = "ranksep=0.56" if routed else "ranksep=1.1; splines=none; nslimit=4; mclimit=0.5"
    lines = [f'digraph {{ nodesep=0.4; {spacing}; node [shape=box, fixedsize=true, label=""]']
    for node in nodes:
        inches = plan.outlines[node].size / _POINTS_PER_INCH
        lines.append(f"{number[node]} [width={inches.real:.3f}, height={inches.imag:.3f}]")
    for index, edge in enumerate(plan.edges.values()):
        ends = [number[edge.source], number[edge.target]]
        attributes = [f"id={index}", "dir=none"]
        if edge.rank == "up":
            ends.reverse()
        if edge.rank == "free":
            attributes.append("weight=0")
        if routed and (size := plan.label_sizes[edge.id]):
            attributes.append(
                f'label=<<table border="0" fixedsize="true" width="{size.real + 2:.0f}"'
                f' height="{size.imag:.0f}"><tr><td></td></tr></table>>'
            )
        lines.append(f"{ends[0]} -> {ends[1]} [{', '.join(attributes)}]")
    return "\n".join([*lines, "}"])


def _point(text: str) -> complex:
    x, y = text.split(",")
    return complex(float(x), -float(y))


def _route(plan: SizedGraph, places: dict[str, complex], edge: Edge, laid: dict[str, Any]) -> Route:
    """Graphviz's spline, with its ends moved from the nodes' bounding boxes to their outlines."""
    points = [_point(each) for each in laid["pos"].split()]
    if edge.rank == "up":
        points.reverse()
    tail, tip = (
        places[node] + plan.outlines[node].rim(point - places[node])
        for node, point in ((edge.source, points[0]), (edge.target, points[-1]))
    )
    points[0], points[-1] = tail, tip
    points[-2:] = _backed_off(tip, points[-2], points[-3])
    if edge.head == "both":
        points[1], points[0] = _backed_off(tail, points[1], points[2])
    label = _point(laid["lp"]) if "lp" in laid else points[len(points) // 2]
    return Route(tuple(points), tail, tip, label)


def _backed_off(tip: complex, control: complex, farther: complex) -> list[complex]:
    """A curve's last control point and end, moved to leave room for an arrowhead."""
    back = (control if abs(control - tip) > ARROW_LENGTH else farther) - tip or 1j
    unit = back / abs(back)
    return [tip + unit * max(abs(control - tip), ARROW_LENGTH + 3), tip + unit * ARROW_LENGTH]


def _depth_layers(plan: SizedGraph, nodes: list[str]) -> list[list[str]]:
    """Nodes by their breadth-first distance from those that nothing points to."""
    below = defaultdict(list)
    for upper, lower in plan.ranked_pairs():
        below[upper].append(lower)
    targets = {lower for lowers in below.values() for lower in lowers}
    depths: dict[str, int] = {}
    for roots in ([node for node in nodes if node not in targets], *([node] for node in nodes)):
        queue = deque(root for root in roots if root not in depths)
        depths.update(dict.fromkeys(queue, 0))
        while queue:
            upper = queue.popleft()
            for lower in below[upper]:
                if lower not in depths:
                    depths[lower] = depths[upper] + 1
                    queue.append(lower)
    layers = defaultdict(list)
    for node, depth in depths.items():
        layers[depth].append(node)
    return [layers[depth] for depth in sorted(layers)]


def _rows(
    plan: SizedGraph, layers: Iterable[list[str]], top: complex, width: float, gap: complex
) -> dict[str, complex]:
    """Layers centred under `top`, each wrapped into rows no wider than `width`."""
    places = {}
    for layer in layers:
        for row in _wrapped(plan, layer, width, gap.real):
            sizes = [plan.outlines[node].size for node in row]
            height = max(size.imag for size in sizes)
            x = top.real - (sum(size.real + gap.real for size in sizes) - gap.real) / 2
            for node, size in zip(row, sizes, strict=True):
                places[node] = complex(x + size.real / 2, top.imag + height / 2)
                x += size.real + gap.real
            top += (height + gap.imag) * 1j
    return places


def _wrapped(plan: SizedGraph, layer: list[str], width: float, gap: float) -> list[list[str]]:
    rows: list[list[str]] = []
    left = 0.0
    for node in layer:
        needed = plan.outlines[node].size.real + gap
        if needed > left:
            rows.append([])
            left = width
        rows[-1].append(node)
        left -= needed
    return rows
