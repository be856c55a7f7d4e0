"""A scene and its layout as paths and text. The SVG and the live canvas paint the same marks."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple, NotRequired, TypedDict

from alloy_kernel.pictures.layout import typeset
from alloy_kernel.pictures.layout.geometry import Layout, Route
from alloy_kernel.pictures.layout.routing import samples
from alloy_kernel.pictures.layout.shapes import Outline, Rect, bounds, outline
from alloy_kernel.pictures.scene.scene import Edge, Label, LegendEntry, Scene, SceneNode, Stroke
from alloy_kernel.pictures.theme import palette
from alloy_kernel.pictures.theme.palette import ADDED, FAINT, INK, LIT, PAPER, WITNESS, Paint

SWATCH = 24 + 14j
_MOST_LABELLED_EDGES = 120  # among more, colour and the legend name an edge better than text
_DASHES = {"dashed": [6, 4], "dotted": [2, 3]}
_MARGIN = 24 + 24j


class Mark(TypedDict):
    """A path in SVG's notation, or a text that starts or is centred at `x`, `y`."""

    path: NotRequired[str]
    fill: NotRequired[Paint]
    stroke: NotRequired[Paint]
    width: NotRequired[float]
    dash: NotRequired[list[int]]
    text: NotRequired[str]
    x: NotRequired[float]
    y: NotRequired[float]
    size: NotRequired[int]
    bold: NotRequired[bool]
    centred: NotRequired[bool]
    room: NotRequired[int]  # the width kept for a text, into which a wider font is squeezed


class EdgeMarks(NamedTuple):
    line: list[Mark]
    label: list[Mark]  # painted after every line


def extent(scenes: Collection[Scene], layout: Layout) -> Rect:
    """What the scenes cover, with a margin."""
    nodes = {node.id for scene in scenes for node in scene.nodes}
    edges = {edge.id for scene in scenes for edge in scene.edges}
    boxes = [layout.box(node) for node in nodes]
    boxes += (Rect(layout.routes[edge].label, layout.plan.label_sizes[edge]) for edge in edges)
    points = [corner for box in boxes for corner in (box.top_left, box.bottom_right)]
    points += (point for edge in edges for point in samples(layout.routes[edge]))
    covered = bounds(points)
    return Rect(covered.centre, covered.size + _MARGIN)


def drawing_of(area: Rect) -> dict[str, Any]:
    """What a canvas needs beside the marks: the font, and the centre and size of `area`."""
    bounds = [area.centre.real, area.centre.imag, area.size.real, area.size.imag]
    return {"font": typeset.FONT, "area": bounds}


def node_marks(node: SceneNode, shape: Outline) -> list[Mark]:
    """The node's outline and text, centred on the origin."""
    path = _polygon(shape.points)
    gone = node.change == "removed"
    marks: list[Mark] = []
    if node.lit or node.change == "added":
        marks.append({"path": path, "stroke": LIT if node.lit else ADDED, "width": 11})
    edge = FAINT if gone else palette.ink_of(node.colour)
    body = _line(path, edge, "dotted" if gone else node.stroke)
    body["fill"] = PAPER if gone else palette.fill_of(node.colour)
    return [*marks, body, *_node_text(node, shape, edge)]


def _node_text(node: SceneNode, shape: Outline, rule: Paint) -> Iterator[Mark]:
    text = typeset.node_text(node)
    inner = shape.content.size - typeset.PADDING
    at = shape.content.centre + (typeset.LINE_HEIGHT + 2 - inner.imag) / 2 * 1j
    if node.change == "removed":
        yield from _label(Label(text.title, change="removed"), shape.content.centre, INK)
        return
    yield text_mark(text.title, at, INK, size=typeset.TITLE_SIZE, bold=True, centred=True)
    for row in text.badge_rows:
        at += typeset.BADGE_HEIGHT * 1j
        left = at - typeset.row_width(row) / 2
        for badge in row:
            width = typeset.badge_width(badge)
            yield from _badge(badge, left + width / 2, width)
            left += width + typeset.BADGE_GAP
    if text.lines:
        at += 5j - inner.real / 2
        yield {"path": f"M{_xy(at + 7j)}h{inner.real:g}", "stroke": rule, "width": 0.6}
    for line in text.lines:
        at += typeset.LINE_HEIGHT * 1j
        yield from _label(line, at + 1j, INK, centred=False)


def _badge(badge: Label, centre: complex, width: float) -> Iterator[Mark]:
    path = _capsule(centre, width, 16)
    if badge.change == "removed":
        yield _line(path, FAINT, "dotted")
        yield from _label(badge, centre, INK)
        return
    if badge.strong:
        yield {"path": path, "fill": WITNESS}
    else:
        fill = LIT if badge.lit else ADDED if badge.change else PAPER
        yield {"path": path, "fill": fill, "stroke": FAINT, "width": 0.8}
    ink = PAPER if badge.strong else INK
    yield text_mark(typeset.spelled(badge), centre, ink, bold=badge.strong, centred=True)


def _label(
    label: Label, at: complex, ink: Paint, *, centred: bool = True, ground: Paint | None = None
) -> Iterator[Mark]:
    text = typeset.spelled(label)
    width = typeset.text_width(text)
    left = at - width / 2 if centred else at
    if label.lit or label.change == "added":
        ground, ink = (LIT if label.lit else ADDED), INK
    if ground:
        path = f"M{_xy(left - 2 - 7.5j)}h{width + 4:.0f}v15h{-width - 4:.0f}z"
        yield {"path": path, "fill": ground}
    if label.change == "removed":
        ink = FAINT
        yield {"path": f"M{_xy(left)}h{width:.0f}", "stroke": ink, "width": 1}
    yield text_mark(text, at, ink, centred=centred)


def edge_marks(scene: Scene, layout: Layout) -> list[EdgeMarks]:
    """The marks of each edge, in the order of `scene.edges`."""
    crowded = len(scene.edges) > _MOST_LABELLED_EDGES
    # An added node's edges are obviously new, so they are not highlighted as well.
    new_nodes = {node.id for node in scene.nodes if node.change == "added"}
    return [
        _edge(edge, layout.routes[edge.id], crowded, may_glow=new_nodes.isdisjoint(edge.id[:2]))
        for edge in scene.edges
    ]


def _edge(edge: Edge, route: Route, crowded: bool, *, may_glow: bool) -> EdgeMarks:
    gone = edge.change == "removed"
    ink = FAINT if gone else palette.ink_of(edge.colour)
    path = f"M{_xy(route.points[0])}C{' '.join(map(_xy, route.points[1:]))}"
    lit = any(label.lit for label in edge.labels)
    marks: list[Mark] = []
    if lit or (may_glow and edge.change == "added"):
        marks.append({"path": path, "stroke": LIT if lit else ADDED, "width": 7})
    marks.append(_line(path, ink, "dotted" if gone else edge.stroke, 0.7 if crowded else 1.4))
    marks.append(_head(route.points[-1], route.tip, ink, hollow=gone or edge.head == "hollow"))
    if edge.head == "both":
        marks.append(_head(route.points[0], route.tail, ink, hollow=gone))
    lines = [] if crowded and not lit else typeset.edge_lines(edge)
    top = route.label - (len(lines) - 1) * typeset.LINE_HEIGHT * 0.5j
    labels: list[Mark] = []
    for row, line in enumerate(lines):
        labels += _label(line, top + row * typeset.LINE_HEIGHT * 1j, ink, ground=PAPER)
    return EdgeMarks(marks, labels)


def _head(base: complex, tip: complex, ink: Paint, *, hollow: bool) -> Mark:
    side = (tip - base) * (0.55j if hollow else 0.42j)
    path = _polygon((tip, base + side, base - side))
    if hollow:
        return {"path": path, "fill": PAPER, "stroke": ink, "width": 1.2}
    return {"path": path, "fill": ink}


def swatch_marks(entry: LegendEntry) -> list[Mark]:
    """A legend entry's sample, of size `SWATCH`, around the origin."""
    ink = palette.ink_of(entry.colour)
    if entry.kind == "node":
        shape = outline(entry.shape, 36 + 30j)
        scale = min((SWATCH.real - 2) / shape.size.real, (SWATCH.imag - 1) / shape.size.imag)
        path = _polygon(point * scale for point in shape.points)
        return [{"path": path, "fill": palette.fill_of(entry.colour), "stroke": ink, "width": 1}]
    if entry.kind == "edge":
        return [_line("M-11 0H3", ink, "solid"), _head(2, 11, ink, hollow=False)]
    if entry.kind == "badge":
        return [{"path": _capsule(0j, 20, 10), "fill": PAPER, "stroke": FAINT, "width": 1}]
    return [{"path": "M-8-3H8M-8 3H3", "stroke": FAINT, "width": 1.6}]


def text_mark(
    text: str,
    at: complex,
    ink: Paint,
    *,
    size: int = typeset.TEXT_SIZE,
    bold: bool = False,
    centred: bool = False,
) -> Mark:
    """`at` is level with the middle of the letters."""
    x, baseline = round(at.real, 1), round(at.imag + 0.35 * size, 1)
    room = round(typeset.text_width(text, size, bold)) + 2
    return Mark(
        text=text, x=x, y=baseline, fill=ink, size=size, bold=bold, centred=centred, room=room
    )


def _line(path: str, ink: Paint, stroke: Stroke, width: float = 1.4) -> Mark:
    mark: Mark = {"path": path, "stroke": ink, "width": 2.6 if stroke == "bold" else width}
    if stroke in _DASHES:
        mark["dash"] = _DASHES[stroke]
    return mark


def _capsule(centre: complex, width: float, height: int) -> str:
    radius, straight = height // 2, round(width - height)
    start = _xy(centre - complex(straight / 2, radius))
    arc = f"a{radius} {radius} 0 0 1 0"
    return f"M{start}h{straight}{arc} {height}h{-straight}{arc} {-height}z"


def _polygon(points: Iterable[complex]) -> str:
    return f"M{' '.join(map(_xy, points))}z"


def _xy(point: complex) -> str:
    return f"{round(point.real, 1):g} {round(point.imag, 1):g}"
