"""The table of `%induct`. A failing cell opens its states, and needs no kernel and no script."""

from html import escape

from alloy_kernel.analysis.evidence import find_evidence
from alloy_kernel.notebook.outputs import States
from alloy_kernel.pictures.paint.svg import scene_svg
from alloy_kernel.pictures.theme.theme import Theme
from alloy_kernel.pictures.viewer import Viewer
from alloy_kernel.systems.induction.table import Breach, Table, TableCell
from alloy_kernel.text import induction_report as words
from alloy_kernel.text.verdicts import path_text
from alloy_kernel.widgets import still
from alloy_kernel.widgets.heading import TONE_COLOURS
from alloy_kernel.widgets.state_graph import states_bundle

_PICTURE_BYTES = 200_000  # once the SVGs have passed this, a cell lists its states as text
_CELL = "text-align: left; vertical-align: top; max-width: none"


def induction_bundle(output: States, table: Table) -> dict[str, str]:
    svgs: list[str] = []

    def content(cell: TableCell, column: int) -> str:
        if cell.breach is None:
            word = words.status_text(cell, column)
            return word if cell.status == "holds" else f"<i>{word}</i>"
        has_room = sum(map(len, svgs)) < _PICTURE_BYTES
        pictures = _pictures(cell.breach, output.theme) if has_room else {}
        svgs.extend(pictures.values())
        return _details(cell, cell.breach, pictures)

    head = _row("th", ["Conjunct", *(escape(words.column_label(each)) for each in table.columns)])
    body = "".join(
        _row("td", [_conjunct(row[0]), *(content(cell, at) for at, cell in enumerate(row))])
        for row in table.rows
    )
    style = "margin: 4px 0; table-layout: auto"
    html = f'<table style="{style}"><thead>{head}</thead><tbody>{body}</tbody></table>'
    return states_bundle(output, html, svgs)


def _row(tag: str, cells: list[str]) -> str:
    return "<tr>" + "".join(f'<{tag} style="{_CELL}">{each}</{tag}>' for each in cells) + "</tr>"


def _conjunct(cell: TableCell) -> str:
    return f'<span style="font-family: monospace">{escape(words.conjunct_label(cell))}</span>'


def _details(cell: TableCell, breach: Breach, pictures: dict[str, str]) -> str:
    summary = f'<b style="color: {TONE_COLOURS["bad"]}">fails</b>'
    summary += " (reachable)" if breach.reach == "reachable" else ""
    images = " ".join(still.image(svg, caption, framed=True) for caption, svg in pictures.items())
    parts = [
        f"<div><b>{escape(words.breach_title(cell))}</b></div>",
        f"<div>{escape(words.reach_text(breach))}</div>",
        f"<div>{images}</div>"
        if images
        else still.preformatted(path_text(breach.trace, breach.trace_steps)),
        still.preformatted(words.why_text(breach)),
    ]
    opener = f'<summary style="cursor: pointer; white-space: nowrap">{summary}</summary>'
    return f'<details>{opener}<div style="min-width: 420px">{"".join(parts)}</div></details>'


def _pictures(breach: Breach, theme: Theme | None) -> dict[str, str]:
    """An SVG of each state, by its caption."""
    evidence = find_evidence(breach.trace, words.reason_of(breach))
    viewer = Viewer(breach.trace, theme, evidence=evidence)
    captions = [frame.caption for frame in viewer.frames]
    if len(captions) > 1:
        captions[0] += ": the invariant holds"
        if breach.calls:
            captions[1] += f", after {viewer.frames[0].snapshot.retitled(breach.calls[0])}"
    captions[-1] += ": the conjunct fails"
    return {
        caption: scene_svg(
            viewer.with_legend(viewer.marked(at)), viewer.layout, caption, viewer.extent
        )
        for at, caption in enumerate(captions)
    }
