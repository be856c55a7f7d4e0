"""The magics that are about the instance shown, and how instances are drawn."""

from collections.abc import Iterator
from typing import get_args

from alloy_kernel.notebook.cell_parts import MagicCall
from alloy_kernel.notebook.expression_cell import provenance, showing
from alloy_kernel.notebook.magics.magic import Magic, misuse, require_model
from alloy_kernel.notebook.module.writing import with_commands
from alloy_kernel.notebook.outputs import Metamodel, Note, Output, Python
from alloy_kernel.notebook.workspace import Workspace
from alloy_kernel.search.options import Move

_MOVES: dict[str, Move] = {move: move for move in get_args(Move)}


def _next(workspace: Workspace, call: MagicCall) -> Iterator[Output]:
    stepper = showing(workspace, call.name).copy()
    word = call.arguments.text
    if word and word not in _MOVES:
        raise misuse(call, f"`{word}` is no way to step.", f"Write one of {', '.join(_MOVES)}.")
    if stepper.move(_MOVES[word]) if word else stepper.next():
        yield workspace.show_copy(stepper)
    else:
        sought = f"{stepper.result.command.sought}s"
        yield Note(f"No more {sought}{' of that kind' if word else ''} in this scope.")
    yield from provenance(workspace, stepper)


def _state(workspace: Workspace, call: MagicCall) -> Iterator[Output]:
    stepper = showing(workspace, call.name)
    assert stepper.instance
    last = stepper.instance.length - 1
    if call.arguments.text not in map(str, range(last + 1)):
        raise misuse(call, f"The states of this instance go from 0 to {last}.")
    stepper.show_state(int(call.arguments.text))
    yield Note(f"Expressions now read state {stepper.state}.")


def _theme(workspace: Workspace, call: MagicCall) -> Iterator[Output]:
    from alloy_kernel.pictures.theme.theme import Theme
    from alloy_kernel.pictures.theme.theme_language import change_theme, theme_text

    theme = workspace.theme or Theme()
    if call.arguments.text:
        model = require_model(workspace, "The theme cannot be set")
        workspace.theme = theme = change_theme(theme, call.arguments, model.module)
        if workspace.stepper and workspace.stepper.instance:
            restyled = workspace.stepper.copy()
            restyled.clicked = change_theme(restyled.clicked, call.arguments, model.module)
            restyled.theme = restyled.clicked.over(theme)
            yield workspace.show_copy(restyled)
            return
    yield Note(theme_text(theme))


def _metamodel(workspace: Workspace, call: MagicCall) -> Iterator[Output]:
    yield Metamodel(require_model(workspace, "The module cannot be drawn").module, workspace.theme)


def _python(workspace: Workspace, call: MagicCall) -> Iterator[Output]:
    stepper, model = workspace.stepper, workspace.module.assemble().model
    variables = {
        "model": model and with_commands(model, workspace.module.cells),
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
