"""The magics that are about the instance shown, and how instances are drawn."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, get_args

from alloy_kernel.notebook.expression_cell import provenance, showing
from alloy_kernel.notebook.magics.magic import Magic, misuse
from alloy_kernel.notebook.module import reports
from alloy_kernel.notebook.outputs import Metamodel, Note, Output, Python
from alloy_kernel.search.options import Move

if TYPE_CHECKING:
    from alloy_kernel.notebook.cell_parts import Call
    from alloy_kernel.notebook.notebook import Notebook

_MOVES: dict[str, Move] = {move: move for move in get_args(Move)}


def _next(notebook: Notebook, call: Call) -> Iterator[Output]:
    stepper = showing(notebook, call.name).copy()
    word = call.arguments.text
    if word and word not in _MOVES:
        raise misuse(call, f"`{word}` is no way to step.", f"Write one of {', '.join(_MOVES)}.")
    if stepper.move(_MOVES[word]) if word else stepper.next():
        yield notebook.show_copy(stepper)
    else:
        sought = "counterexamples" if stepper.result.command.kind == "check" else "instances"
        yield Note(f"No more {sought}{' of that kind' if word else ''} in this scope.")
    yield from provenance(notebook, stepper)


def _state(notebook: Notebook, call: Call) -> Iterator[Output]:
    stepper = showing(notebook, call.name)
    assert stepper.instance
    last = stepper.instance.length - 1
    if call.arguments.text not in map(str, range(last + 1)):
        raise misuse(call, f"The states of this instance go from 0 to {last}.")
    stepper.show_state(int(call.arguments.text))
    yield Note(f"Expressions now read state {stepper.state}.")


def _theme(notebook: Notebook, call: Call) -> Iterator[Output]:
    from alloy_kernel.pictures.theme.theme import Theme
    from alloy_kernel.pictures.theme.theme_language import change_theme, theme_text

    theme = notebook.theme or Theme()
    if call.arguments.text:
        assembly = notebook.module.assemble()
        if assembly.model is None:
            yield reports.refusal(assembly.troubles, "The theme cannot be set")
            return
        notebook.theme = theme = change_theme(theme, call.arguments, assembly.model.module)
        if notebook.stepper and notebook.stepper.instance:
            restyled = notebook.stepper.copy()
            restyled.theme = theme
            yield notebook.show_copy(restyled)
            return
    yield Note(theme_text(theme))


def _metamodel(notebook: Notebook, call: Call) -> Iterator[Output]:
    assembly = notebook.module.assemble()
    if assembly.model is None:
        yield reports.refusal(assembly.troubles, "The module cannot be drawn")
    else:
        yield Metamodel(assembly.model.module, notebook.theme)


def _python(notebook: Notebook, call: Call) -> Iterator[Output]:
    from alloy_kernel.notebook.module.writing import model_with_commands

    stepper = notebook.stepper
    variables = {
        "model": model_with_commands(notebook.module.cells, notebook.module.assemble()),
        "result": stepper and stepper.result,
        "instance": stepper and stepper.instance,
    }
    yield Python(call.body.text, variables)


MAGICS = [
    Magic("%next", f"[{'|'.join(_MOVES)}]", "shows another instance, or another trace", _next),
    Magic("%state", "N", "makes expressions read that state of the trace shown", _state),
    Magic("%theme", "[SETTING]", "sets how instances are drawn, or shows the settings", _theme),
    Magic("%metamodel", "", "draws the signatures and fields as a class diagram", _metamodel),
    Magic("%%python", "", "runs Python, with `model`, `result` and `instance` at hand", _python),
]
