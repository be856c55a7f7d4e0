"""A scene as a pyvis `Network`: the model of the live graph, and what scripts get."""

from __future__ import annotations

import webbrowser
from collections import Counter
from pathlib import Path
from typing import Any

from pyvis.network import Network

from alloy_kernel.instances.trace import Trace
from alloy_kernel.pictures.layout import typeset
from alloy_kernel.pictures.layout.geometry import Layout
from alloy_kernel.pictures.paint.drawing import edge_marks, node_marks
from alloy_kernel.pictures.scene.scene import Edge, Scene, SceneNode
from alloy_kernel.pictures.theme.palette import INK, fill_of, ink_of
from alloy_kernel.pictures.viewer import Viewer


class _Utf8Network(Network):  # type: ignore[misc]
    """pyvis writes its page in the locale's encoding, though the page says that it is UTF-8."""

    def write_html(
        self, name: str, local: bool = True, notebook: bool = False, open_browser: bool = False
    ) -> None:
        if self.cdn_resources == "local":  # pyvis then copies its scripts beside the page
            super().write_html(name, local, notebook, open_browser)
            return
        Path(name).write_text(self.generate_html(name, local, notebook), "utf-8")
        if open_browser:
            webbrowser.open(name)


def trace_network(trace: Trace, state: int = 0) -> Network:
    viewer = Viewer(trace)
    viewer.go_to(state)
    return scene_network(viewer.frame.scene, viewer.layout)


def scene_network(scene: Scene, layout: Layout) -> Network:
    """Beside vis-network's own options, each node and edge has the `marks` that the SVG paints."""
    network = _Utf8Network(directed=True, cdn_resources="in_line")
    network.toggle_physics(False)
    for node in scene.nodes:
        network.add_node(node.id, **_node_options(node, layout))
    between: Counter[tuple[str, str]] = Counter()
    for edge, marks in zip(scene.edges, edge_marks(scene, layout), strict=True):
        options = _edge_options(edge, between[edge.source, edge.target])
        between[edge.source, edge.target] += 1
        network.add_edge(
            edge.source, edge.target, **options, marks=marks.line, labelMarks=marks.label
        )
    return network


def _node_options(node: SceneNode, layout: Layout) -> dict[str, Any]:
    place, outline = layout.places[node.id], layout.plan.outlines[node.id]
    lines = [
        node.title,
        *(f"({each.text})" for each in node.badges),
        *(each.text for each in node.lines),
    ]
    return {
        "label": "\n".join(lines),
        "shape": "box",
        "color": {"background": fill_of(node.colour).light, "border": ink_of(node.colour).light},
        "font": {"color": INK.light, "size": typeset.TEXT_SIZE},
        "x": place.real,
        "y": place.imag,
        "extent": [outline.size.real, outline.size.imag],
        "marks": node_marks(node, outline),
    }


def _edge_options(edge: Edge, earlier: int) -> dict[str, Any]:
    return {
        "label": "\n".join(label.text for label in typeset.edge_lines(edge)),
        "color": ink_of(edge.colour).light,
        "font": {"size": typeset.TEXT_SIZE},
        "dashes": edge.stroke != "solid" or edge.change == "removed",
        "arrows": "to, from" if edge.head == "both" else "to",
        "smooth": {"type": "curvedCW", "roundness": 0.08 + 0.18 * earlier},
    }
