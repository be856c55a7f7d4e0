"""Cells on record that declare nothing, and are saved as plain commands."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from alloy_kernel.diagnostics import AlloyError, Source, Span
from alloy_kernel.notebook.lexical import words
from alloy_kernel.notebook.module.cells import Cell, Content
from alloy_kernel.semantics.resolve import find_command

if TYPE_CHECKING:
    from alloy_kernel.instances.trace import Ints
    from alloy_kernel.semantics.typed import Module


class ExampleContent(Content):
    def __init__(self, text: Span, ints: Ints) -> None:
        super().__init__(Source(text.source.name, ""))
        self.text, self._ints = text, ints
        self._last: tuple[Module, str, str] | None = None

    def plain(self, module: Module) -> tuple[str, str]:
        """Its label, if it has one, and its command. Finding the scope takes some solving."""
        from alloy_kernel.analysis.examples.example_check import settled_scope
        from alloy_kernel.analysis.examples.example_reading import UNNAMED, read_example
        from alloy_kernel.text.example_writing import plain_command

        if not (self._last and self._last[0] is module):
            example = read_example(module, self.text)
            label = "" if example.command.label == UNNAMED else example.command.label
            self._last = module, label, plain_command(example, settled_scope(example, self._ints))
        return self._last[1:]


class ObjectiveContent(Content):
    """A line of `%minimize` or `%maximize`. Alloy has no words for the number."""

    def __init__(self, text: Span, own_command: str) -> None:
        super().__init__(Source(text.source.name, ""))
        self.text, self._own_command = text, own_command

    def plain(self, module: Module) -> tuple[str, str]:
        """No label, and the command that the line itself writes, if any."""
        if self._own_command:
            find_command(module, self._own_command)
        return "", self._own_command


def plain_commands(cells: Sequence[Cell], module: Module) -> dict[Cell, str]:
    """Of those that still fit the model, without duplicates, as `_identity` has them."""
    found: dict[object, tuple[Cell, str]] = {}
    for cell in cells:
        if isinstance(content := cell.content, ExampleContent | ObjectiveContent):
            with suppress(AlloyError):
                label, command = content.plain(module)
                key = label if cell.has_no_id and label else words(content.text.text)
                found[key] = cell, command
    return dict(found.values())
