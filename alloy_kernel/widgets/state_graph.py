"""The graph of reachable states in an output: its still picture, and what a click does."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from html import escape
from typing import Any

from alloy_kernel.notebook.outputs import States
from alloy_kernel.pictures.layout.layout import lay_out, move_node
from alloy_kernel.pictures.paint.drawing import drawing_of, extent, swatch_marks
from alloy_kernel.pictures.paint.svg import scene_svg
from alloy_kernel.pictures.scene.scene import Scene, light_up
from alloy_kernel.pictures.scene.state_scene import state_scene, states_to_draw
from alloy_kernel.pictures.viewer import Viewer
from alloy_kernel.text.state_report import Run, StateGraph, listing
from alloy_kernel.widgets import still
from alloy_kernel.widgets.heading import TONE_COLOURS, banner_of
from alloy_kernel.widgets.view import Message, pane_of

_MOST_REVEALED = 12
_MOST_STEPS_LISTED = 40
_CELL = "text-align: left; vertical-align: top; white-space: pre-wrap; font-family: monospace"


class StatePresenter:
    def __init__(self, output: States, graph: StateGraph) -> None:
        self._output, self._graph = output, graph
        self._run = output.result.report.run if output.result.report else None
        self._path = self._run.states if self._run else []
        self._picked: int | None = None
        self._draw(states_to_draw(self._graph, self._path))
        self.on_change: Callable[[], None] = lambda: None
        self.close: Callable[[], None] = lambda: None

    def _draw(self, states: list[int]) -> None:
        self._drawn = dict.fromkeys(states)
        self._scene = state_scene(self._graph, self._drawn, self._path)
        self._layout = lay_out([self._scene])

    def act(self, action: str, **details: Any) -> None:
        if action == "drag":
            place = complex(details["x"], details["y"])
            self._layout = move_node(self._layout, details["node"], place)
        elif action == "pick":
            self._pick(details.get("state"))
        elif action == "reveal" and self._picked is not None:
            self._draw([*self._drawn, *self._hidden(self._picked)[:_MOST_REVEALED]])

    def _pick(self, state: int | None) -> None:
        self._picked = state
        if state is not None and state not in self._drawn:
            self._draw([*self._drawn, state])

    def _hidden(self, state: int) -> list[int]:
        return [each for each in self._graph.space.after(state) if each not in self._drawn]

    def file(self, kind: str) -> Message:
        if kind == "example" and self._graph.trace and self._picked is not None:
            from alloy_kernel.text.example_writing import example_cell

            path = self._graph.trace(self._graph.space.path_to(self._picked))
            return {"cell": example_cell(path, is_path=True)}
        svg = scene_svg(self._shown, self._layout, self._caption, may_darken=False)
        return {"name": f"states.{kind}", "text": svg}

    @property
    def _shown(self) -> Scene:
        return light_up(self._scene, frozenset([] if self._picked is None else [(self._picked,)]))

    @property
    def _caption(self) -> str:
        drawn, total = len(self._drawn), len(self._graph.space.states)
        return f"{drawn} of {total} states are drawn." if drawn < total else ""

    def still(self) -> dict[str, str]:
        svg = scene_svg(self._scene, self._layout)
        picture = still.image(svg, "The graph of reachable states")
        body = f"<div>{picture}</div><div><small>{self._caption}</small></div>"
        return states_bundle(
            self._output, (_run_html(self._run) if self._run else "") + body, [svg]
        )

    def view(self) -> Message:
        banner = banner_of(self._output.result, self._output.standing)
        scene = self._shown
        return {
            "verdict": banner.verdict,
            "subject": banner.subject,
            "colour": TONE_COLOURS[banner.tone],
            "remarks": banner.remarks,
            "run": self._run and self._run._asdict(),
            **drawing_of(extent([scene], self._layout)),
            "pane": pane_of(scene, self._layout, self._caption),
            "legend": [{"text": each.text, "marks": swatch_marks(each)} for each in scene.legend],
            "picked": None if self._picked is None else self._details(self._picked),
        }

    def _details(self, state: int) -> Message:
        graph = self._graph
        following = list(graph.space.after(state))[:_MOST_STEPS_LISTED]
        steps = [(each, " or ".join(graph.actions(state, each))) for each in following]
        picture = None
        if graph.trace:
            viewer = Viewer(graph.trace([state]))
            pane = pane_of(viewer.frame.scene, viewer.layout, "")
            picture = {"pane": pane, **drawing_of(viewer.extent)}
        return {
            "state": state,
            "fault": graph.faults.get(state),
            "values": listing(graph.values(state)),
            "steps": [step for step in steps if step[1]],
            "hidden": len(self._hidden(state)),
            "picture": picture,
        }


def states_bundle(output: States, body: str = "", svgs: Sequence[str] = ()) -> dict[str, str]:
    banner = banner_of(output.result, output.standing)
    title = f"<b>{escape(banner.verdict)}</b> &nbsp;{escape(banner.subject)}"
    remarks = "".join(f"<br>{escape(each)}" for each in banner.remarks)
    html = still.barred(title + remarks, TONE_COLOURS[banner.tone]) + body
    return still.bundle_of(output.standing.around(str(output.result)), html, svgs)


def _run_html(run: Run) -> str:
    def row(tag: str, cells: list[list[str]]) -> str:
        texts = (escape("\n".join(cell)) for cell in cells)
        return f"<tr>{''.join(f'<{tag} style={_CELL!r}>{text}</{tag}>' for text in texts)}</tr>"

    head = row("th", [[each] for each in run.columns])
    body = "".join(row("td", cells) for cells in run.rows)
    table = f'<table style="margin: 4px 0"><thead>{head}</thead><tbody>{body}</tbody></table>'
    above, below = (still.preformatted("\n".join(lines)) for lines in (run.above, run.below))
    return above + (table if run.rows else "") + below
