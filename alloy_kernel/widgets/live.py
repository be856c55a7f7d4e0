"""The ipywidgets end of the stepper.

A widget's own state is a small loader. The page asks for the code, with pyvis's copy of
vis-network, once for each kernel, and for a view whenever it needs one.
"""

import uuid
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import anywidget
import traitlets

from alloy_kernel.widgets.presenter import Presenter
from alloy_kernel.widgets.state_graph import StatePresenter
from alloy_kernel.widgets.view import Message

_STATIC = Path(__file__).with_name("static")
_CANVAS = Path(__file__).parents[1] / "pictures" / "paint" / "canvas.js"
# Each imports only those before it.
_MODULES = ("dom.js", "marks.js", "graph.js", "tables.js", "timeline.js", "states.js", "stepper.js")
_STYLES = ("stepper.css", "timeline.css", "views.css")
_KERNEL = uuid.uuid4().hex


class StepperWidget(anywidget.AnyWidget):
    _esm = (_STATIC / "loader.js").read_text("utf-8")
    kernel = traitlets.Unicode(_KERNEL).tag(sync=True)
    own_id = traitlets.Unicode().tag(sync=True)  # anywidget does not tell the loader
    still = traitlets.Unicode().tag(sync=True)
    shows_states = traitlets.Bool().tag(sync=True)

    def __init__(self, presenter: Presenter | StatePresenter, still: str) -> None:
        own_id, shows_states = uuid.uuid4().hex, isinstance(presenter, StatePresenter)
        super().__init__(model_id=own_id, own_id=own_id, still=still, shows_states=shows_states)
        self._presenter = presenter
        presenter.close = self.close
        self.on_msg(self._receive)

    def _receive(self, _widget: object, message: Message, _buffers: object) -> None:
        details = dict(message)
        action = details.pop("action")
        if action == "code":
            self.send({"code": _browser_code()})
        elif action == "ping":
            self.send({"pong": True})
        elif action == "download":
            self.send({"file": self._presenter.file(details["kind"]), "for": details["for"]})
        elif action == "open":
            self._presenter.on_change = self._send_view
            self._send_view()
        else:
            self._presenter.act(action, **details)
            self._send_view()

    def _send_view(self) -> None:
        self.send({"view": self._presenter.view(), "saved": self._presenter.still()})


_widgets: WeakKeyDictionary[Presenter | StatePresenter, str] = WeakKeyDictionary()


def widget_view(presenter: Presenter | StatePresenter, still: str) -> dict[str, Any]:
    """The MIME data that refers to the presenter's widget, which is created on first use."""
    if presenter not in _widgets:
        _widgets[presenter] = StepperWidget(presenter, still).model_id
    return {"version_major": 2, "version_minor": 0, "model_id": _widgets[presenter]}


def _browser_code() -> Message:
    modules = [("vis-network.js", _vis_network()), ("canvas.js", _CANVAS.read_text("utf-8"))]
    modules += ((name, (_STATIC / name).read_text("utf-8")) for name in _MODULES)
    css = "".join((_STATIC / name).read_text("utf-8") for name in _STYLES)
    return {"modules": modules, "css": css}


def _vis_network() -> str:
    """pyvis's bundle, wrapped as an ES module."""
    package = find_spec("pyvis")
    assert package is not None and package.origin is not None
    bundle = max(Path(package.origin).parent.glob("lib/vis-*/vis-network.min.js"))
    return (
        f"const exports = {{}}, module = {{ exports }};\n{bundle.read_text('utf-8')}\n"
        "export const { Network, DataSet } = exports;"
    )
