"""A scene as a pyvis `Network`: the model of the live graph, and what scripts get."""

import json
import webbrowser
from collections import Counter
from collections.abc import Collection
from pathlib import Path
from typing import Any

from pyvis.network import Network

from alloy_kernel.pictures.layout import typeset
from alloy_kernel.pictures.layout.geometry import Layout
from alloy_kernel.pictures.layout.shapes import Rect
from alloy_kernel.pictures.paint.drawing import drawing_of, edge_marks, node_marks
from alloy_kernel.pictures.scene.scene import Edge, Scene, SceneNode
from alloy_kernel.pictures.theme.palette import INK, fill_of, ink_of
from alloy_kernel.pictures.viewer import Viewer


class _PaintedNetwork(Network):  # type: ignore[misc]
    """A network whose page paints the marks, as the widget does. See pyvis_page.js."""

    area = Rect(0j, 0j)
    intact: Collection[str] = ()  # the `repr` of each node and edge before any script could edit it

    def generate_html(self, *args: Any, **kwargs: Any) -> str:
        files = (Path(__file__).with_name(name) for name in ("canvas.js", "pyvis_page.js"))
        code = "".join(file.read_text("utf-8") for file in files)
        data = drawing_of(self.area)
        data["nodesIntact"] = [repr(node) in self.intact for node in self.nodes]
        data["edgesIntact"] = [repr(edge) in self.intact for edge in self.edges]
        script = f'<script type="module">{code}paintPage({json.dumps(data)});</script>'
        start, end_tag, rest = super().generate_html(*args, **kwargs).rpartition("</body>")
        self.html: str = f"{start}{script}{end_tag}{rest}"
        return self.html

    def write_html(
        self, name: str, local: bool = True, notebook: bool = False, open_browser: bool = False
    ) -> None:
        """pyvis writes in the locale's encoding, though its page says that it is UTF-8."""
        if self.cdn_resources == "local":  # pyvis then copies its scripts beside the page
            super().write_html(name, local, notebook, open_browser)
            return
        Path(name).write_text(self.generate_html(name, local, notebook), "utf-8")
        if open_browser:
            webbrowser.open(name)


def frame_network(viewer: Viewer) -> Network:
    network = scene_network(viewer.frame.scene, viewer.layout)
    network.area, network.intact = viewer.extent, set(map(repr, network.nodes + network.edges))
    return network


def scene_network(scene: Scene, layout: Layout) -> Network:
    """Beside vis-network's own options, each node and edge has the `marks` that the SVG paints."""
    network = _PaintedNetwork(directed=True, cdn_resources="in_line")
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
    badges = (f"({each.text})" for each in node.badges)
    lines = [node.title, *badges, *(each.text for each in node.lines)]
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
