"""The one entry to layout: where the nodes of some scenes go, and how their edges run."""

from collections.abc import Iterable, Mapping

from alloy_kernel.pictures.layout.geometry import Layout, Route, SizedGraph, plan_for
from alloy_kernel.pictures.layout.layers import layered
from alloy_kernel.pictures.layout.placing import place_among
from alloy_kernel.pictures.layout.routing import route_edges, runs_into
from alloy_kernel.pictures.layout.shapes import Rect
from alloy_kernel.pictures.scene.scene import EdgeId, Scene

_MOST_NEWCOMERS = 24


def lay_out(scenes: Iterable[Scene], previous: Layout | None = None) -> Layout:
    """One layout for all the scenes, top to bottom. Nodes of `previous` keep their place."""
    plan = plan_for(scenes)
    if previous is None:
        return layered(plan)
    if _has_room(previous.plan, plan):
        return previous
    kept = {node: previous.places[node] for node in plan.outlines if node in previous.places}
    if not kept or len(plan.outlines) - len(kept) > _MOST_NEWCOMERS:
        return layered(plan)
    places = place_among(plan, kept)
    return Layout(plan, places, route_edges(plan, places, _lasting_routes(previous, plan, places)))


def move_node(layout: Layout, node: str, place: complex) -> Layout:
    """The layout after a drag. Only that node's edges change."""
    places = {**layout.places, node: place}
    kept = {edge: route for edge, route in layout.routes.items() if node not in edge[:2]}
    return Layout(layout.plan, places, route_edges(layout.plan, places, kept))


def _lasting_routes(
    old: Layout, plan: SizedGraph, places: Mapping[str, complex]
) -> dict[EdgeId, Route]:
    """The routes that still fit: no node at their ends, or in their way, is new or changed."""
    changed = {
        node: Rect(place, plan.outlines[node].size)
        for node, place in places.items()
        if (old.places.get(node), old.plan.outlines.get(node)) != (place, plan.outlines[node])
    }
    return {
        edge: old.routes[edge]
        for edge, size in plan.label_sizes.items()
        if old.plan.label_sizes.get(edge) == size and changed.keys().isdisjoint(edge[:2])
        if not any(runs_into(old.routes[edge], size, box) for box in changed.values())
    }


def _has_room(made: SizedGraph, wanted: SizedGraph) -> bool:
    holds_nodes = wanted.outlines.items() <= made.outlines.items()
    return holds_nodes and wanted.label_sizes.items() <= made.label_sizes.items()
