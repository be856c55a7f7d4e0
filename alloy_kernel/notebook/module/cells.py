"""What is remembered of a cell that has run: its text then, and what that declares."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from alloy_kernel.diagnostics import AlloyError, Diagnostic, Source, Span
from alloy_kernel.notebook.lexical import without_comments, words
from alloy_kernel.syntax import tree
from alloy_kernel.syntax.parser import parse_module
from alloy_kernel.syntax.skim import skim, starts_like_paragraph

NO_ID = ""  # stands for the cell id of a client that sends none
# Names of different kinds never clash.
Kind = Literal["sig", "fact", "assert", "callable", "open", "module"]


@dataclass(frozen=True, eq=False)
class Declaration:
    """The unit that is hidden or forgotten: a paragraph, or one name of `sig A, B {}`."""

    kind: Kind
    names: tuple[str, ...]  # none for a nameless fact; an enum's values follow its own
    span: Span
    paragraph: tree.Paragraph | tree.Header | None  # None in a text that does not parse

    def __str__(self) -> str:
        match self.paragraph:
            case tree.Open():
                return " ".join(self.span.text.split())
            case tree.Header():
                return f"module {self.paragraph.name.text}"
            case tree.Function():
                keyword = "pred" if self.paragraph.result is None else "fun"
            case tree.Enum():
                keyword = "enum"
            case tree.Macro():
                keyword = "let"
            case _:
                keyword = "" if self.kind == "callable" else self.kind
        return f"{keyword} {self.names[0]}".strip() if self.names else "a nameless fact"


class Parsed(NamedTuple):
    declarations: tuple[Declaration, ...] = ()
    commands: tuple[tree.Command, ...] = ()
    errors: tuple[Diagnostic, ...] = ()
    is_expression: bool = False


class Content:
    """A text that is parsed lazily, so that Stop during the parse leaves its cell on record."""

    def __init__(self, source: Source) -> None:
        self.source = source

    @cached_property
    def parsed(self) -> Parsed:
        try:
            file = parse_module(self.source)
        except AlloyError as error:
            return _salvage(self.source, error)
        commands = [each for each in file.paragraphs if isinstance(each, tree.Command)]
        return Parsed(tuple(_declarations(file)), tuple(commands))


@dataclass(frozen=True, eq=False)
class Cell:
    """A cell as it was last run, or a file as it was last loaded."""

    content: Content
    holders: frozenset[str]  # the ids of the cells that keep it: its own, or those that load it
    turn: int  # greater for a cell that ran later
    place: int  # its position in the saved module, which stays the same when it runs again
    forgotten: frozenset[Declaration] = frozenset()

    @property
    def source(self) -> Source:
        return self.content.source

    @property
    def has_no_id(self) -> bool:
        """Whether it came from a client with no cell ids, where only a name can replace it."""
        return self.holders == {NO_ID} and self.source.path is None

    @cached_property
    def declarations(self) -> list[Declaration]:
        return [each for each in self.content.parsed.declarations if each not in self.forgotten]


def declarations_of(cells: Iterable[Cell]) -> list[Declaration]:
    return [each for cell in cells for each in cell.declarations]


def _declarations(file: tree.File) -> Iterator[Declaration]:
    if file.header:
        yield Declaration("module", ("module",), file.header.span, file.header)
    for paragraph in file.paragraphs:
        names = tuple(name.text for name in paragraph.names)
        span = paragraph.span
        match paragraph:
            case tree.Sig():
                yield from (Declaration("sig", (name,), span, paragraph) for name in names)
            case tree.Enum():
                yield Declaration("sig", names, span, paragraph)
            case tree.Fact():
                yield Declaration("fact", names, span, paragraph)
            case tree.Assertion():
                yield Declaration("assert", names, span, paragraph)
            case tree.Function() | tree.Macro():
                yield Declaration("callable", names, span, paragraph)
            case tree.Open():
                yield Declaration("open", names or ("".join(words(span.text)),), span, paragraph)


def _salvage(source: Source, error: AlloyError) -> Parsed:
    """Guess what a text that does not parse was meant to be: an expression, or declarations."""
    outline = skim(source)
    if source.path is None and not outline.has_declaration:
        is_expression = not (outline.has_command or starts_like_paragraph(source))
        return Parsed(errors=error.diagnostics, is_expression=is_expression)
    whole = source.whole
    meant = [Declaration(kind, (name,), whole, None) for kind, name in outline.names if name]
    # No later cell can hide a nameless fact, so this one blocks commands until the cell is fixed.
    if not meant or re.search(r"\bfact\s*\{", without_comments(source.text)):
        meant.append(Declaration("fact", (), whole, None))
    return Parsed(tuple(meant), errors=error.diagnostics)
