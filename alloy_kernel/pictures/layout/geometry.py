"""A layout's input, the sizes of nodes and labels, and its output, positions and routes."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from alloy_kernel.pictures.layout.shapes import Outline, Rect, outline
from alloy_kernel.pictures.layout.typeset import edge_text_size, node_text
from alloy_kernel.pictures.scene.scene import Edge, EdgeId, Scene

ARROW_LENGTH = 9


@dataclass(frozen=True)
class SizedGraph:
    """Every node and edge of some scenes, each at the largest size that it has in any of them."""

    outlines: Mapping[str, Outline]
    edges: Mapping[EdgeId, Edge]
    label_sizes: Mapping[EdgeId, complex]

    def ranked_pairs(self) -> list[tuple[str, str]]:
        """For each edge between two nodes, the one that should be above and the one below."""
        return [
            (edge.target, edge.source) if edge.rank == "up" else (edge.source, edge.target)
            for edge in self.edges.values()
            if edge.source != edge.target
        ]


class Route(NamedTuple):
    """A chain of cubic Bézier curves, the tips of its arrowheads, and its label's centre."""

    points: tuple[complex, ...]
    tail: complex
    tip: complex
    label: complex


@dataclass(frozen=True)
class Layout:
    plan: SizedGraph
    places: Mapping[str, complex]
    routes: Mapping[EdgeId, Route]

    def box(self, node: str) -> Rect:
        return Rect(self.places[node], self.plan.outlines[node].size)


def plan_for(scenes: Iterable[Scene]) -> SizedGraph:
    contents: dict[str, complex] = {}
    shapes: dict[str, str] = {}
    edges: dict[EdgeId, Edge] = {}
    label_sizes: dict[EdgeId, complex] = {}
    for scene in scenes:
        for node in scene.nodes:
            shapes[node.id] = node.shape
            contents[node.id] = _larger(contents.get(node.id, 0j), node_text(node).size)
        for edge in scene.edges:
            edges.setdefault(edge.id, edge)
            label_sizes[edge.id] = _larger(label_sizes.get(edge.id, 0j), edge_text_size(edge))
    outlines = {node: outline(shapes[node], content) for node, content in contents.items()}
    return SizedGraph(outlines, edges, label_sizes)


def _larger(first: complex, second: complex) -> complex:
    return complex(max(first.real, second.real), max(first.imag, second.imag))
