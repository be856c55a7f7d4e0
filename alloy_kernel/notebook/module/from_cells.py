"""The module that follows from a set of cells, or the reasons why there is none."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from alloy_kernel.diagnostics import AlloyError, Diagnostic, Source
from alloy_kernel.model import Model
from alloy_kernel.notebook.exercise_files import holds_exercises
from alloy_kernel.notebook.module.cells import Cell, Declaration, declarations_of
from alloy_kernel.notebook.module.hiding import find_hiders
from alloy_kernel.semantics.resolve import opened_sources, resolve_paragraphs
from alloy_kernel.syntax import tree
from alloy_kernel.syntax.model_files import read_source


@dataclass(frozen=True)
class Trouble:
    """A cell that waits (its only errors are unknown names) or is broken. It blocks commands."""

    source: Source
    diagnostics: tuple[Diagnostic, ...]

    @property
    def waits(self) -> bool:
        return all(
            each.code == "unknown-name" and each.span.source is self.source
            for each in self.diagnostics
        )

    def __str__(self) -> str:
        if not self.waits:
            return f"{self.source.name} is broken"
        names = dict.fromkeys(f"`{each.subject}`" for each in self.diagnostics)
        return f"{self.source.name} waits for {', '.join(names)}"


class AssembledModule:
    """The cells resolved as one module: a `model`, or else the `troubles` that prevent one.

    It depends only on the cells' texts, the order in which they ran, and the files they open.
    """

    def __init__(self, cells: Sequence[Cell], folder: Path) -> None:
        self._cells = cells
        self._folder = folder
        self._declared = _by_turn(cells)
        self.hiders = find_hiders(cells)
        self.model, errors = self._resolve()
        if errors and (hiders := find_hiders(cells, self._faulty(errors))) != self.hiders:
            self.hiders = hiders
            self.model, errors = self._resolve()
        self.faulty = self._faulty(errors)
        self.troubles = self._blame(errors)
        self.opened = opened_sources(self.model.module) if self.model else []

    @property
    def in_force(self) -> list[Declaration]:
        return [each for each in declarations_of(self._cells) if each not in self.hiders]

    @cached_property
    def fingerprint(self) -> frozenset[tuple[tuple[str, ...], str]]:
        """Equal for two modules with the same text in force, as after rerunning a cell unedited."""
        said = {(each.names, each.span.text) for each in self.in_force}
        return frozenset(said | {((), source.text) for source in self.opened})

    def follows_from(self, cells: Sequence[Cell]) -> bool:
        if _by_turn(cells) != self._declared:
            return False
        if self.model is None:
            # The fault may lie in a file, and a failed resolution does not tell which it read.
            return not self._opens_of_files()
        return not any(map(has_changed, self.opened))

    def trouble_of(self, source: Source) -> Trouble | None:
        return next((each for each in self.troubles if each.source is source), None)

    def _resolve(self) -> tuple[Model | None, list[Diagnostic]]:
        in_force = self.in_force
        unparsed = {each.span.source for each in in_force if each.paragraph is None}
        errors = [
            error
            for cell in self._cells
            if cell.source in unparsed
            for error in cell.content.parsed.errors
        ]
        headers = (each.paragraph for each in in_force if isinstance(each.paragraph, tree.Header))
        try:
            module = resolve_paragraphs(paragraphs_of(in_force), self._folder, next(headers, None))
        except AlloyError as error:
            return None, [*errors, *error.diagnostics]
        errors += (
            Diagnostic("open", each.span, "This file holds the answers to exercises.")
            for each in self._opens_of_files()
            if holds_exercises(Path(f"{each.path.text}.als"))
        )
        return None if errors else Model(module), errors

    def _faulty(self, errors: Sequence[Diagnostic]) -> set[Declaration]:
        places = defaultdict(list)
        for error in errors:
            places[error.span.source].append(error.span.start)
        return {
            each
            for each in self.in_force
            if each.paragraph is None
            or any(each.span.start <= at < each.span.end for at in places[each.span.source])
        }

    def _blame(self, errors: Sequence[Diagnostic]) -> list[Trouble]:
        """An error in an opened file counts against the cells that open files."""
        sources = {cell.source for cell in self._cells}
        openers = dict.fromkeys(each.span.source for each in self._opens_of_files())
        blamed = defaultdict(list)
        for error in errors:
            own = error.span.source
            for source in [own] if own in sources or not openers else openers:
                blamed[source].append(error)
        return [Trouble(source, tuple(found)) for source, found in blamed.items()]

    def _opens_of_files(self) -> list[tree.Open]:
        opens = (each.paragraph for each in self.in_force if isinstance(each.paragraph, tree.Open))
        return [each for each in opens if not each.path.text.startswith("util/")]


def _by_turn(cells: Iterable[Cell]) -> list[Declaration]:
    return declarations_of(sorted(cells, key=lambda cell: cell.turn))


def paragraphs_of(declarations: Iterable[Declaration]) -> list[tree.Paragraph]:
    """The paragraphs behind `declarations`, with `sig A, B {}` cut down to the names among them."""
    kept: defaultdict[tree.Paragraph, list[str]] = defaultdict(list)
    for each in declarations:
        if isinstance(each.paragraph, tree.Paragraph):
            kept[each.paragraph] += each.names
    return [
        paragraph if len(names) >= len(paragraph.names) else _cut_down(paragraph, names)
        for paragraph, names in kept.items()
    ]


def _cut_down(paragraph: tree.Paragraph, names: Sequence[str]) -> tree.Paragraph:
    cut = copy(paragraph)
    cut.names = tuple(each for each in paragraph.names if each.text in names)
    return cut


def has_changed(source: Source) -> bool:
    """Whether the file behind `source` has changed. Reads it, as mtime can miss a quick edit."""
    try:
        return source.path is not None and read_source(source.path).text != source.text
    except AlloyError:
        return True
