"""Scenes as standalone SVG, which follows a light or a dark page."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from html import escape
from typing import NamedTuple

from alloy_kernel.pictures.layout import typeset
from alloy_kernel.pictures.layout.geometry import Layout
from alloy_kernel.pictures.layout.layout import lay_out
from alloy_kernel.pictures.layout.shapes import Rect
from alloy_kernel.pictures.paint import drawing
from alloy_kernel.pictures.paint.drawing import SWATCH, Mark, text_mark
from alloy_kernel.pictures.scene.scene import LegendEntry, Scene
from alloy_kernel.pictures.theme.palette import FAINT, INK, PAPER, Paint
from alloy_kernel.pictures.viewer import Viewer
from alloy_kernel.text.verdicts import clipped

NOTHING_TO_DRAW = "No atoms to show"
_LEAST_WIDTH = 300
_ROW = 24
_LEAST_FITTED = 60  # a longer text is held to its room, which it would overrun in a wide font


def frame_svg(viewer: Viewer) -> str:
    """The viewer's current frame, with no changes marked."""
    return scene_svg(
        viewer.frame.scene, viewer.layout, viewer.caption(viewer.position), viewer.extent
    )


class Pane(NamedTuple):
    scene: Scene
    caption: str = ""


def scene_svg(
    scene: Scene,
    layout: Layout | None = None,
    caption: str = "",
    area: Rect | None = None,
    *,
    may_darken: bool = True,
) -> str:
    """The scene under its caption and over its legend. `area` is the part of the layout shown."""
    layout = layout or lay_out([scene])
    area = area or drawing.extent([scene], layout)
    return panes_svg([Pane(scene, caption)], layout, area, may_darken=may_darken)


def panes_svg(panes: Sequence[Pane], layout: Layout, area: Rect, *, may_darken: bool) -> str:
    """Scenes side by side, over the legend of the first.

    A download must not darken: it is pasted into pages that stay white in the system's dark mode.
    """
    if not all(pane.scene.nodes for pane in panes):
        area = Rect(area.centre, area.size + typeset.text_width(NOTHING_TO_DRAW))
    captions = [clipped(pane.caption, 120) for pane in panes]
    entries = panes[0].scene.legend
    legend = [each for each in entries if each.kind in ("node", "edge") and not each.hidden]
    width = max(
        area.size.real,
        *(typeset.text_width(caption, typeset.TITLE_SIZE, True) + 24 for caption in captions),
        min(sum(map(_entry_width, legend)) + 16, _LEAST_WIDTH),
        *(_entry_width(entry) + 16 for entry in legend),
    )
    page = _Page()
    top = _ROW if any(captions) else 0
    for at, ((scene, _), caption) in enumerate(zip(panes, captions, strict=True)):
        if caption:
            page.add(
                [text_mark(caption, 12 + 14j, INK, size=typeset.TITLE_SIZE, bold=True)], at * width
            )
        middle = complex((at + 0.5) * width, top + area.size.imag / 2)
        _add_scene(page, scene, layout, middle - area.centre)
        if not scene.nodes:
            page.add([text_mark(NOTHING_TO_DRAW, middle, FAINT, centred=True)])
    width *= len(panes)
    height = _add_legend(page, legend, top + area.size.imag, width)
    return page.document(complex(width, height), may_darken)


def _add_scene(page: _Page, scene: Scene, layout: Layout, shift: complex) -> None:
    edges = drawing.edge_marks(scene, layout)
    page.add((mark for edge in edges for mark in edge.line), shift)
    page.add((mark for edge in edges for mark in edge.label), shift)
    for node in scene.nodes:
        marks = drawing.node_marks(node, layout.plan.outlines[node.id])
        page.add(marks, shift + layout.places[node.id])


def _add_legend(page: _Page, legend: Sequence[LegendEntry], top: float, width: float) -> float:
    """Returns the y coordinate of the legend's bottom."""
    x, y = width, top - _ROW / 2
    for entry in legend:
        if x + _entry_width(entry) > width:
            x, y = 10, y + _ROW - 4
        name = text_mark(clipped(entry.text, typeset.LONGEST_LINE), SWATCH.real / 2 + 3, FAINT)
        page.add([*drawing.swatch_marks(entry), name], complex(x + SWATCH.real / 2, y))
        x += _entry_width(entry)
    return y + _ROW / 2 + 2


def _entry_width(entry: LegendEntry) -> float:
    return SWATCH.real + typeset.text_width(clipped(entry.text, typeset.LONGEST_LINE)) + 14


class _Page:
    """An SVG document. Light colours are attributes, which any viewer reads; CSS sets dark ones."""

    def __init__(self) -> None:
        self._groups: list[str] = []
        self._paints: set[tuple[str, Paint]] = {("fill", PAPER)}

    def add(self, marks: Iterable[Mark], at: complex = 0j) -> None:
        if body := "".join(map(self._element, marks)):
            self._groups.append(f'<g transform="translate({at.real:.1f} {at.imag:.1f})">{body}</g>')

    def document(self, size: complex, may_darken: bool) -> str:
        width, height = round(size.real), round(size.imag)
        dark = "".join(
            f'.alloy-svg [{use}="{paint.light}"]{{{use}:{paint.dark}}}'
            for use, paint in sorted(self._paints)
        )
        style = f"<style>@media (prefers-color-scheme:dark){{{dark}}}</style>" if may_darken else ""
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" class="alloy-svg" width="{width}"'
            f' height="{height}" viewBox="0 0 {width} {height}" font-family="{typeset.FONT}"'
            f' font-size="{typeset.TEXT_SIZE}" fill="none" stroke-linejoin="round"'
            f' xml:space="preserve">{style}'
            f'<rect width="{width}" height="{height}" fill="{PAPER.light}"/>'
            f"{''.join(self._groups)}</svg>"
        )

    def _element(self, mark: Mark) -> str:
        style = self._paint("fill", mark.get("fill")) + self._paint("stroke", mark.get("stroke"))
        if "width" in mark:
            style += f' stroke-width="{mark["width"]}"'
        if "dash" in mark:
            style += f' stroke-dasharray="{" ".join(map(str, mark["dash"]))}"'
        if "path" in mark:
            return f'<path d="{mark["path"]}"{style}/>'
        if mark["size"] != typeset.TEXT_SIZE:
            style += f' font-size="{mark["size"]}"'
        if mark["bold"]:
            style += ' font-weight="bold"'
        if mark["centred"]:
            style += ' text-anchor="middle"'
        if mark["text"].isascii() and mark["room"] > _LEAST_FITTED:
            style += f' textLength="{mark["room"] - 2}" lengthAdjust="spacingAndGlyphs"'
        text = escape(mark["text"], quote=False)
        return f'<text x="{mark["x"]:g}" y="{mark["y"]:g}"{style}>{text}</text>'

    def _paint(self, use: str, paint: Paint | None) -> str:
        if paint is None:
            return ""
        self._paints.add((use, paint))
        return f' {use}="{paint.light}"'
