"""What a user's clicks do to a stepper and its picture. It knows no widget library."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from alloy_kernel.diagnostics import AlloyError, EngineBug
from alloy_kernel.notebook.stepper import SOLVER_LOCK, Stepper
from alloy_kernel.pictures.paint.svg import panes_svg
from alloy_kernel.pictures.theme.theme import Style, Theme
from alloy_kernel.pictures.theme.theme_export import theme_file_text
from alloy_kernel.pictures.viewer import Viewer
from alloy_kernel.search.options import Move, Undecided
from alloy_kernel.text.verdicts import value_text
from alloy_kernel.widgets.heading import noun_for
from alloy_kernel.widgets.still import verdict_bundle
from alloy_kernel.widgets.view import Evaluated, Message, shown_panes, view_of

_NO_MOVE: dict[Move, str] = {
    "configuration": "There is no other configuration.",
    "trace": "There is no other trace of this configuration.",
    "initial": "There is no other initial state in this configuration.",
    "fork": "There is no other step from this state.",
}


class Presenter:
    def __init__(self, stepper: Stepper, earlier: Presenter | None = None) -> None:
        """`earlier` shows the stepper that this one was copied from."""
        assert stepper.instance is not None
        self._stepper = stepper
        shown = earlier._current() if earlier else None
        command, evidence = stepper.result.command, stepper.evidence
        self._viewer: Viewer = Viewer(
            stepper.instance.trace, stepper.theme, shown, command=command, evidence=evidence
        )
        if earlier and earlier._stepper.theme != stepper.theme:
            self._viewer.rearrange()
        self._query = ""
        self._status = ""
        self._paired = False
        self._acting = False
        self.on_change: Callable[[], None] = lambda: None  # for changes that a cell makes
        self.close: Callable[[], None] = lambda: None
        stepper.watch(self._stepper_changed)

    def still(self) -> dict[str, str]:
        with SOLVER_LOCK:
            return verdict_bundle(self._stepper, self._current())

    def view(self) -> Message:
        with SOLVER_LOCK:
            viewer = self._current()
            return view_of(self._stepper, viewer, self._answer(), self._status, self._paired)

    def file(self, kind: str) -> Message:
        """The picture as "svg", its theme as "thm", or the instance as "xml" or an "example"."""
        with SOLVER_LOCK:
            viewer, instance = self._current(), self._stepper.instance
            assert instance is not None
            if kind == "example":
                return {"cell": instance.to_example()}
            if kind == "thm":
                return {
                    "name": "theme.thm",
                    "text": theme_file_text(viewer.looks, viewer.trace.module),
                }
            if kind == "svg":
                panes = shown_panes(viewer, self._answer(), self._paired)
                text = panes_svg(panes, viewer.layout, viewer.extent, may_darken=False)
            else:
                text = instance.to_xml()
        label = re.sub(r"\W+", "-", instance.command.label)
        return {"name": f"{label}-{self._stepper.index + 1}.{kind}", "text": text}

    def act(self, action: str, **details: Any) -> None:
        handlers: dict[str, Callable[..., object]] = {
            "next": self._next,
            "previous": self._stepper.previous,
            "move": self._move,
            "go": self._go,
            "jump": lambda state: self._stepper.show_state(int(state)),
            "pair": self._pair,
            "choose": self._choose,
            "project": self._project,
            "hide": self._hide,
            "drag": lambda node, x, y: self._viewer.move(node, complex(x, y)),
            "rearrange": lambda: self._viewer.rearrange(),
            "evaluate": self._evaluate,
        }
        with SOLVER_LOCK:
            self._current()
            self._stepper.touch()
            self._status, self._acting = "", True
            try:
                handlers[action](**details)
            except Undecided as error:
                self._status = f"Undecided: {error}"
            except KeyboardInterrupt:
                self._status = "Interrupted."
            except (AlloyError, EngineBug) as error:
                self._status = str(error)
            finally:
                self._acting = False

    def _stepper_changed(self) -> None:
        if not self._acting:
            self._status = ""
            self.on_change()

    def _current(self) -> Viewer:
        """The viewer, brought up to date with the stepper."""
        stepper = self._stepper
        assert stepper.instance is not None
        trace = stepper.instance.trace
        if trace is not self._viewer.trace:
            self._viewer = Viewer(trace, stepper.theme, self._viewer, evidence=stepper.evidence)
        if not self._viewer.has_around(stepper.state):
            self._viewer = Viewer(trace, stepper.theme, self._viewer, around=stepper.state)
        if self._viewer.is_temporal and self._viewer.state != stepper.state:
            self._viewer.go_to(stepper.state - self._viewer.first)
        return self._viewer

    def _answer(self) -> Evaluated | None:
        if not self._query:
            return None
        try:
            value = self._stepper.evaluate(self._query)
        except AlloyError as error:
            return Evaluated(str(error), frozenset(), failed=True)
        if isinstance(value, bool):
            return Evaluated(f"{value_text(value)} in this instance", frozenset())
        return Evaluated(value_text(value), frozenset() if isinstance(value, int) else value)

    def _next(self) -> None:
        if not self._stepper.next():
            self._status = f"There are no more {noun_for(self._stepper)}s in this scope."

    def _move(self, move: Move) -> None:
        if not self._stepper.move(move):
            self._status = _NO_MOVE[move]

    def _go(self, position: int) -> None:
        """One past the last state is the loop's start, reached by the step that closes the loop."""
        viewer = self._viewer
        if viewer.loops and position == len(viewer.frames):
            viewer.close_loop()
        else:
            viewer.go_to(position)
        if viewer.is_temporal:
            self._stepper.show_state(viewer.state)

    def _pair(self, paired: bool) -> None:
        self._paired = paired

    def _choose(self, sig: str, index: int) -> None:
        old = self._viewer
        choices = {each: atoms[index] for each, atoms in old.options.items() if each.name == sig}
        self._viewer = Viewer(old.trace, old.looks.theme, old, choices)

    def _project(self, sig: str, projected: bool) -> None:
        names = [each.name for each in self._viewer.looks.projected if each.name != sig]
        self._restyle(Theme(projection=(*names, sig) if projected else tuple(names)))
        self._viewer.rearrange()

    def _hide(self, key: str, hidden: bool) -> None:
        self._restyle(Theme({key: Style(hidden=hidden)}))

    def _restyle(self, change: Theme) -> None:
        stepper = self._stepper
        stepper.theme, stepper.clicked = change.over(stepper.theme), change.over(stepper.clicked)
        self._viewer = Viewer(self._viewer.trace, stepper.theme, self._viewer)

    def _evaluate(self, text: str) -> None:
        self._query = text.strip()
