"""What a saved notebook keeps. It reads with no kernel, no trust and no network.

An untrusted page loses scripts, style sheets and inline SVG, but keeps an image in a data URI.
"""

import re
from base64 import b64encode
from collections.abc import Mapping, Sequence
from dataclasses import replace
from html import escape
from typing import Any

from alloy_kernel.notebook.outputs import Metamodel, Note
from alloy_kernel.notebook.standing import OUT_OF_DATE
from alloy_kernel.notebook.stepper import Stepper
from alloy_kernel.pictures.paint.svg import scene_svg
from alloy_kernel.pictures.scene.metamodel import metamodel_scene, metamodel_text
from alloy_kernel.pictures.scene.scene import Scene
from alloy_kernel.pictures.viewer import Viewer
from alloy_kernel.widgets.heading import TONE_COLOURS, heading_of, noun_for
from alloy_kernel.widgets.latex.page import latex_page

_FILM_BYTES = 48_000  # the budget for one trace's SVGs, before base64 adds a third
_PRE = "white-space: pre-wrap; margin: 4px 0; padding: 0; border: none; background: none"


def note_bundle(note: Note) -> dict[str, str]:
    if note.tone == "plain":
        return {"text/plain": note.text}
    return bundle_of(note.text, barred(preformatted(note.text), TONE_COLOURS[note.tone]))


def outdated_bundle(bundle: Mapping[str, Any]) -> dict[str, str]:
    """Replaces a passed check's output once a declaration that it depends on has changed."""
    notice = f"{OUT_OF_DATE}: a declaration that this rests on has changed. Run it again."
    html = bundle["text/html"].replace(TONE_COLOURS["good"], "#999999", 1)
    return {
        "text/plain": f"{notice}\n{bundle['text/plain']}",
        "text/html": f"<div><b>{notice}</b></div>{html}",
        "text/latex": latex_page(notice) + bundle["text/latex"],
    }


def metamodel_bundle(metamodel: Metamodel) -> dict[str, str]:
    svg = scene_svg(metamodel_scene(metamodel.module, metamodel.theme))
    title, text = "The signatures and their fields", metamodel_text(metamodel.module)
    return bundle_of(f"{title}\n\n{text}", image(svg, title), [svg]) | {"text/plain": text}


def verdict_bundle(stepper: Stepper, viewer: Viewer | None) -> dict[str, str]:
    heading = heading_of(stepper)
    title = f"<b>{escape(heading['verdict'])}</b>"
    if heading["command"]:
        title += f" &nbsp;{escape(heading['command'])}"
    if stepper.index:
        title += f" ({noun_for(stepper)} {stepper.index + 1})"
    remarks = "".join(f"<br><small>{escape(remark)}</small>" for remark in heading["remarks"])
    parts = [barred(title + remarks, heading["colour"])]
    films = _films(viewer) if viewer else {}
    if viewer:
        parts.append(_film_html(viewer, films))
    if heading["explanation"]:
        parts.append(preformatted(heading["explanation"]))
    if heading["facts"]:
        facts = preformatted("\n".join(f"{cell}: {text}" for cell, text in heading["facts"]))
        summary = f"<summary><small>Facts in force ({len(heading['facts'])})</small></summary>"
        parts.append(f"<details>{summary}{facts}</details>")
    return bundle_of(stepper.text(), "".join(parts), list(films.values()))


def shown_svg(viewer: Viewer, scene: Scene, *, may_darken: bool = True) -> str:
    """`scene` as SVG, with the caption, legend and layout of the viewer's current frame."""
    scene, caption = viewer.with_legend(scene), viewer.caption(viewer.position)
    return scene_svg(scene, viewer.layout, caption, viewer.extent, may_darken=may_darken)


def _films(viewer: Viewer) -> dict[int, str]:
    """SVGs of the current frame and of as many neighbours as fit. The first has the legend."""
    shown = shown_svg(viewer, viewer.marked(viewer.position))
    count, area = len(viewer.frames), viewer.extent
    drawn = max(1, min(count, _FILM_BYTES // len(shown)))
    first = max(0, min(viewer.position - drawn // 2, count - drawn))
    films = {viewer.position: shown}
    for at in range(first, first + drawn) if drawn > 1 else ():
        scene = viewer.with_legend(viewer.marked(at))
        scene = scene if at == first else replace(scene, legend=())
        films[at] = scene_svg(scene, viewer.layout, viewer.caption(at), area)
    return dict(sorted(films.items()))


def _film_html(viewer: Viewer, films: Mapping[int, str]) -> str:
    count = len(viewer.frames)
    html = " ".join(
        image(films[at], viewer.caption(at) or "The instance as a graph", framed=count > 1)
        for at in films
    )
    total = len(viewer.trace.states) if viewer.trace.recording else count
    notes = [f"{len(films)} of {total:,} states are drawn."] if len(films) < total else []
    if viewer.loops:
        action = f" ({viewer.actions[-1]})" if viewer.actions[-1] else ""
        notes.append(f"State {count - 1} goes on to state {viewer.trace.loop}{action}, for ever.")
    footer = "".join(f"<div><small>{escape(each)}</small></div>" for each in notes)
    return f"<div>{html}</div>{footer}"


def image(svg: str, description: str, *, framed: bool = False) -> str:
    data = b64encode(svg.encode()).decode()
    style = "display: inline-block; vertical-align: top; max-width: 100%; margin: 4px 0"
    frame = "; border: 1px solid #999999" if framed else ""
    source = f"data:image/svg+xml;base64,{data}"
    return f'<img alt="{escape(description)}" style="{style}{frame}" src="{source}">'


def barred(html: str, colour: str) -> str:
    return f'<div style="border-left: 4px solid {colour}; padding: 2px 10px">{html}</div>'


def preformatted(text: str) -> str:
    return f'<pre style="{_PRE}">{escape(text)}</pre>'


def bundle_of(text: str, html: str, svgs: Sequence[str] = ()) -> dict[str, str]:
    """Viewers prefer the HTML. With an `image/svg+xml` too, a PDF would need Inkscape."""
    # In a Markdown export, a blank line would end the HTML.
    html = re.sub(r"\n(?=[ \t]*\n)", "&#10;", html)
    return {
        "text/plain": text,
        # MathJax would read `A$0 -> A$1` as a formula.
        "text/html": f'<div class="alloy-still mathjax_ignore tex2jax_ignore">{html}</div>',
        "text/latex": latex_page(text, svgs),
    }
