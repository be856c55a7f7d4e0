"""All that the live stepper shows, as plain data for the browser."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from alloy_kernel.instances.trace import Tuples, is_internal
from alloy_kernel.notebook.stepper import Stepper
from alloy_kernel.pictures.layout.geometry import Layout
from alloy_kernel.pictures.paint.drawing import drawing_of, swatch_marks
from alloy_kernel.pictures.paint.svg import Pane
from alloy_kernel.pictures.scene.scene import Scene, count_lit, light_up, mark_changes
from alloy_kernel.pictures.scene.tables import tables
from alloy_kernel.pictures.theme.theme_language import theme_cell
from alloy_kernel.pictures.viewer import Viewer
from alloy_kernel.widgets.heading import heading_of, noun_for

Message = dict[str, Any]
_MOST_GONE = 8


class Evaluated(NamedTuple):
    """The evaluator box's answer, and the tuples to highlight in the graph."""

    text: str
    rows: Tuples
    failed: bool = False


def view_of(
    stepper: Stepper, viewer: Viewer, answer: Evaluated | None, status: str, paired: bool
) -> Message:
    area, before = viewer.extent, viewer.before(viewer.arrival)
    total = f" of {len(stepper.shown)}" if stepper.is_exhausted else ""
    return {
        "heading": heading_of(stepper),
        "counter": f"{noun_for(stepper).capitalize()} {stepper.index + 1}{total}",
        "hasPrevious": stepper.index > 0,
        "hasNext": not stepper.is_exhausted or stepper.index + 1 < len(stepper.shown),
        "isStale": stepper.is_stale,
        "isTemporal": viewer.is_temporal,
        "status": status,
        "timeline": _timeline(viewer, paired),
        "projections": list(_projections(viewer)),
        **drawing_of(area),
        "panes": [
            pane_of(scene, viewer.layout, caption)
            for scene, caption in shown_panes(viewer, answer, paired)
        ],
        "legend": [
            {"key": each.key, "text": each.text, "hidden": each.hidden, "marks": swatch_marks(each)}
            for each in viewer.with_legend(viewer.frame.scene).legend
        ],
        "themeCell": theme_cell(viewer.looks.theme, viewer.trace.module),
        "isLit": not answer and bool(count_lit(viewer.frame.scene)),
        "gone": _gone(viewer),
        "tables": tables(viewer.frame.snapshot, before.snapshot if before else None),
        "answer": answer and {"text": answer.text, "failed": answer.failed},
    }


def shown_panes(viewer: Viewer, answer: Evaluated | None, paired: bool) -> list[Pane]:
    """The current frame, and the next if they are `paired`. Then only the next shows changes."""
    position = viewer.position
    scene = viewer.frame.scene if paired else viewer.marked(viewer.arrival)
    scene = light_up(scene, answer.rows) if answer else scene
    panes = [Pane(viewer.with_legend(scene), viewer.caption(viewer.arrival))]
    if paired and (following := viewer.step(position)):
        panes.append(Pane(following, viewer.caption(position + 1)))
    return panes


def pane_of(scene: Scene, layout: Layout, caption: str) -> Message:
    # pyvis takes a third of a second to import: only a browser that asks waits for it.
    from alloy_kernel.pictures.paint.network import scene_network

    network = scene_network(scene, layout)
    return {"caption": caption, "nodes": network.nodes, "edges": network.edges}


def _timeline(viewer: Viewer, paired: bool) -> Message | None:
    if not (viewer.is_temporal or viewer.clock):
        return None
    stops, clock = [], viewer.clock
    for at, (frame, action) in enumerate(zip(viewer.frames, viewer.actions, strict=True)):
        name = (
            frame.snapshot.title(frame.snapshot.chosen[clock]) if clock else str(viewer.first + at)
        )
        stops.append(
            {
                "name": name,
                "tags": frame.tags if clock else (),
                "action": action,
                "fails": at in viewer.evidence.failing_states,
                "failure": viewer.failure(at),
            }
        )
    return {
        "stops": stops,
        "position": viewer.position,
        "following": viewer.successor(viewer.position),
        "loop": viewer.trace.loop if viewer.loops else None,
        "paired": paired,
        "log": _log(viewer),
    }


def _log(viewer: Viewer) -> Message | None:
    if not (recording := viewer.trace.recording):
        return None
    failing = recording.opening if recording.failure else None
    return {"state": viewer.state, "last": len(recording.lines), "failing": failing}


def _projections(viewer: Viewer) -> Iterator[Message]:
    """Each signature that can be projected over, and its atoms if it is."""
    snapshot = viewer.frame.snapshot
    for sig in viewer.trace.module.sigs:
        if sig.parent or sig.subset_of or is_internal(sig) or sig.multiplicity == "one":
            continue
        atoms = viewer.options.get(sig, []) if sig is not viewer.clock else []
        yield {
            "sig": sig.name,
            "projected": sig in viewer.looks.projected,
            "atoms": [snapshot.title(atom) for atom in atoms],
            "index": atoms.index(snapshot.chosen[sig]) if atoms else None,
        }


def _gone(viewer: Viewer) -> str:
    """Lists what the previous instance had and this one lacks. Drawing it would mislead."""
    if viewer.arrival or viewer.baseline is None:
        return ""
    scene = mark_changes(viewer.baseline.unjoined, viewer.frame.unjoined, ghosts=True)
    titles = {node.id: node.title for node in scene.nodes}
    gone = [node.title for node in scene.nodes if node.change == "removed"]
    gone += (
        f"{label.text} from {titles[edge.source]} to {titles[edge.target]}"
        for edge in scene.edges
        for label in edge.labels
        if "removed" in (edge.change, label.change)
    )
    gone += (
        f"{label.text} at {node.title}"
        for node in scene.nodes
        for label in (*node.badges, *node.lines)
        if label.change == "removed" and not label.strong
    )
    more = f"; and {len(gone) - _MOST_GONE} more" if gone[_MOST_GONE:] else ""
    return "; ".join(gone[:_MOST_GONE]) + more
