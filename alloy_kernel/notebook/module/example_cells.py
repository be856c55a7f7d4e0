"""An `%%example` cell on record. It declares nothing, and is saved as a plain command."""

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from alloy_kernel.diagnostics import AlloyError, Source, Span
from alloy_kernel.model import Model
from alloy_kernel.notebook.lexical import words
from alloy_kernel.notebook.module.cells import Cell, Content

if TYPE_CHECKING:
    from alloy_kernel.instances.trace import Ints


class ExampleContent(Content):
    def __init__(self, text: Span, ints: "Ints") -> None:
        super().__init__(Source(text.source.name, ""))
        self.text, self.ints = text, ints


def example_commands(cells: Sequence[Cell], model: Model | None) -> dict[Cell, str]:
    """Of the examples that still fit the model, without duplicates, as `_identity` has them."""
    found: dict[object, tuple[Cell, str]] = {}
    for cell in cells:
        if model and isinstance(content := cell.content, ExampleContent):
            from alloy_kernel.analysis.examples.example_reading import UNNAMED, read_example
            from alloy_kernel.analysis.examples.example_scope import full_scope
            from alloy_kernel.text.example_writing import plain_command

            with suppress(AlloyError):
                example = read_example(model.module, content.text)
                label = example.command.label
                key = label if cell.has_no_id and label != UNNAMED else words(content.text.text)
                found[key] = cell, plain_command(example, full_scope(example, content.ints))
    return dict(found.values())
