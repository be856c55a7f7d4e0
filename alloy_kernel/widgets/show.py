"""From a cell's outputs to MIME bundles."""

from __future__ import annotations

import importlib
import threading
from functools import cache
from typing import TYPE_CHECKING, Any

from alloy_kernel.notebook.outputs import Metamodel, Note, States, Verdict

if TYPE_CHECKING:
    from alloy_kernel.notebook.stepper import Stepper
    from alloy_kernel.text.state_report import StateGraph
    from alloy_kernel.widgets.presenter import Presenter
    from alloy_kernel.widgets.state_graph import StatePresenter

Bundle = dict[str, Any]

WIDGET_MIME = "application/vnd.jupyter.widget-view+json"
PICTURE_MIME = "application/vnd.alloy.picture+json"  # drawn by the Lab extension

# Each keeps its command's search alive. An older one goes back to being a still picture.
_MOST_PRESENTERS = 100
_presenters: dict[Stepper, Presenter] = {}
_MOST_STATE_GRAPHS = 10
_state_presenters: list[StatePresenter] = []


def mime_bundle(
    output: Note | Verdict | Metamodel | States, live: bool = True, has_extension: bool = False
) -> Bundle:
    """`live` is false for a client that only records outputs, and so has no use for a widget.

    Our Lab extension finds the widget by `PICTURE_MIME`, so it gets no `WIDGET_MIME`, which an HTML
    export would prefer to the picture whenever the notebook has saved its widgets' state.
    """
    from alloy_kernel.widgets import still

    if isinstance(output, Metamodel):
        return still.metamodel_bundle(output)
    bundle: Bundle = (
        still.note_bundle(output) if isinstance(output, Note) else _verdict_bundle(output, live)
    )
    for_page = {
        **bundle.get(WIDGET_MIME, {}),
        **((output.standing and output.standing.for_page) or {}),
    }
    if has_extension:
        bundle.pop(WIDGET_MIME, None)
    return bundle | {PICTURE_MIME: for_page} if for_page else bundle


def _verdict_bundle(output: Verdict | States, live: bool) -> Bundle:
    from alloy_kernel.widgets import still

    presenter: Presenter | StatePresenter
    if isinstance(output, States):
        from alloy_kernel.widgets.state_graph import states_bundle

        if table := output.result.induction:
            from alloy_kernel.widgets.induction_table import induction_bundle

            return induction_bundle(output, table)
        graph = output.result.report.graph if output.result.report else None
        if graph is None or not graph.space.states:
            return states_bundle(output)
        presenter = _state_presenter(output, graph)
    elif output.stepper.instance is None:
        return still.verdict_bundle(output.stepper, None)
    else:
        presenter = _presenter_of(output.stepper)
    bundle: Bundle = presenter.still()
    if live:
        from alloy_kernel.widgets.live import widget_view

        bundle[WIDGET_MIME] = widget_view(presenter, bundle["text/html"])
    return bundle


def warm_up() -> None:
    """Start loading what the first picture needs, while the user is still typing."""
    _import_in_the_background("pygraphviz", "alloy_kernel.widgets.live")


def warm_up_live_graph() -> None:
    """Start loading pyvis, which is slow to import and which only a browser has a use for."""
    _import_in_the_background("alloy_kernel.pictures.paint.network")


@cache
def _import_in_the_background(*modules: str) -> None:
    def load() -> None:
        for name in modules:
            importlib.import_module(name)

    threading.Thread(target=load, name="alloy-warm-up", daemon=True).start()


def _presenter_of(stepper: Stepper) -> Presenter:
    from alloy_kernel.widgets.presenter import Presenter

    if stepper not in _presenters:
        earlier = _presenters.get(stepper.origin) if stepper.origin else None
        _presenters[stepper] = Presenter(stepper, earlier)
    if len(_presenters) > _MOST_PRESENTERS:
        _presenters.pop(next(iter(_presenters))).close()
    return _presenters[stepper]


def _state_presenter(output: States, graph: StateGraph) -> StatePresenter:
    from alloy_kernel.widgets.state_graph import StatePresenter

    _state_presenters.append(StatePresenter(output, graph))
    if len(_state_presenters) > _MOST_STATE_GRAPHS:
        _state_presenters.pop(0).close()
    return _state_presenters[-1]
