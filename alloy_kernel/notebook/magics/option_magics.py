"""`%options`: the settings that commands are solved under."""

from collections.abc import Iterator
from dataclasses import replace

from alloy_kernel.notebook.cell_parts import MagicCall
from alloy_kernel.notebook.jobs import Settings, parse_megabytes, parse_seconds
from alloy_kernel.notebook.magics.magic import Magic, misuse
from alloy_kernel.notebook.outputs import Note
from alloy_kernel.notebook.workspace import Workspace

_CHOICES = (
    "The options are ints=exact|wrap, timeout=SECONDS|none, memory=512M|4G|auto, explain=on|off "
    "and states=N."
)


def _options(workspace: Workspace, call: MagicCall) -> Iterator[Note]:
    given = call.arguments.text.replace("=", " ").replace(",", " ").split()
    settings = workspace.settings
    for index in range(0, len(given), 2):
        pair = [word.strip("\"'").lower() for word in given[index : index + 2]]
        try:
            settings = _changed(settings, pair)
        except ValueError:
            raise misuse(call, f"`{'='.join(pair)}` is no option.", _CHOICES) from None
    workspace.settings = settings
    if "ints" in call.arguments.text.lower():
        workspace.ints_cell = workspace.cell_id
    yield Note(str(settings))


def _changed(settings: Settings, pair: list[str]) -> Settings:
    match pair:
        case ["ints", "exact" | "wrap" as value]:
            return replace(settings, ints="wrap" if value == "wrap" else "exact")
        case ["timeout", value]:
            return replace(settings, timeout=None if value == "none" else parse_seconds(value))
        case ["memory", value]:
            return replace(settings, memory=None if value == "auto" else parse_megabytes(value))
        case ["explain", "on" | "off" as value]:
            return replace(settings, explain=value == "on")
        case ["states", value] if int(value) > 0:
            return replace(settings, states=int(value))
    raise ValueError(pair)


_SUMMARY = "sets `ints`, `timeout`, `memory`, `explain` or `states`"
MAGICS = [Magic("%options", "[NAME=VALUE …]", _SUMMARY, _options, is_replayed=True)]
