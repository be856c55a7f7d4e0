"""Reads a teacher's `NAME.homework`, which students get, and the `NAME.hidden` beside it."""

import re
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from alloy_kernel.analysis.examples.example_reading import read_example
from alloy_kernel.analysis.homework.counterparts import require_vocabulary
from alloy_kernel.analysis.points import read_points
from alloy_kernel.diagnostics import AlloyError, Source, Span
from alloy_kernel.semantics.resolve import resolve_command, resolve_paragraphs
from alloy_kernel.semantics.typed import Command, Module
from alloy_kernel.syntax import tree
from alloy_kernel.syntax.bare_formula import require_bare_formula
from alloy_kernel.syntax.model_files import read_text
from alloy_kernel.syntax.parser import parse_module

_HEADING = re.compile(r"(?m)^[^\S\n]*%%(\w*)(.*?)(?:(?://|--).*)?$")
_WORTH = re.compile(r"\sworth\b\s*(\S*)")
_NAME = re.compile(r"\s*(?!(?:for|expect)\b)([^\W\d]\w*)(?!\S)(.*)")


@dataclass(frozen=True, eq=False)
class Criterion:
    name: str
    worth: float
    is_hidden: bool
    span: Span  # its first line


@dataclass(frozen=True, eq=False)
class Case(Criterion):
    """An example. Its text is read anew against each student's model."""

    text: Span
    is_allowed: bool


@dataclass(frozen=True, eq=False)
class Consequence(Criterion):
    check: Command  # a `%%property`, about the given names


@dataclass(frozen=True, eq=False)
class Variant(Criterion):
    module: Module
    frame: Command  # an empty check, for its scope
    scope_words: tuple[str, ...]


class _Section(NamedTuple):
    kind: str
    heading: Span
    arguments: str
    body: Source  # with the file's line numbers
    is_hidden: bool


class Assignment:
    def __init__(self, path: Path, hidden: Path | None = None) -> None:
        self.name, self.folder = path.stem, path.parent
        start, sections = _sections(path, is_hidden=False)
        self._given = _given_paragraphs(start)
        self.given = resolve_paragraphs(self._given, self.folder)
        if hidden:
            start, secrets = _sections(hidden, is_hidden=True)
            if stray := parse_module(start).paragraphs:
                raise _fault(stray[0].span, "This belongs below `%%solution`.")
            sections += secrets
        solutions = [each for each in sections if each.kind == "solution"]
        if solutions[1:]:
            raise _fault(solutions[1].heading, "There is a `%%solution` already.")
        written = parse_module(solutions[0].body).paragraphs if solutions else ()
        self.solution_paragraphs = _overlaid(self._given, written)
        self.solution = self._teachers(self.solution_paragraphs) if solutions else None
        self.questions = [self._question(each) for each in sections if each.kind != "solution"]
        self._require_complete(Span(Source(path.name, ""), 0, 0))

    def _teachers(self, paragraphs: Sequence[tree.Paragraph]) -> Module:
        module = resolve_paragraphs(paragraphs, self.folder)
        require_vocabulary(self.given, module)
        return module

    def _question(self, section: _Section) -> Criterion:
        kind, heading, arguments, body, is_hidden = section
        stated = _WORTH.search(arguments)
        worth = read_points(stated[1], heading) if stated else 1
        if not (named := _NAME.match(_WORTH.sub("", arguments, 1))):
            raise _fault(heading, "This needs a name of one word.", f"Write `%%{kind} NAME`.")
        name, scope = named.groups()
        common, above = (name, worth, is_hidden, heading), "\n" * (heading.line - 1)
        below = body.text[len(above) :]
        if kind == "example":
            source = Source(body.name, f"{above}%%example {name}{scope}{below}")
            text = Span(source, len(above), len(source.text))
            if (expect := read_example(self.given, text).command.expect) not in (0, 1):
                fix = "Add `expect 1` if it must be allowed, or `expect 0` if it must be refused."
                raise _fault(heading, "This example has no verdict.", fix)
            return Case(*common, text, expect == 1)
        frame = _only_command(Source(body.name, f"{above}check {name} {{}}{scope}"), heading)
        if kind == "property":
            require_bare_formula(body)
            whole = Source(body.name, f"{above}check {name} {{{below}\n}}{scope}")
            resolve_command(self.given, frame)  # a fault in the scope is told on its own line
            return Consequence(*common, resolve_command(self.given, _only_command(whole, heading)))
        if not self.solution:
            raise _fault(heading, "A variant changes the `%%solution`, and there is none.")
        module = self._teachers(_overlaid(self.solution_paragraphs, parse_module(body).paragraphs))
        return Variant(*common, module, resolve_command(self.given, frame), tuple(scope.split()))

    def _require_complete(self, file: Span) -> None:
        if not self.questions:
            raise _fault(file, "This homework asks nothing.", "Add an `%%example`.")
        named: dict[str, Criterion] = {}
        for each in self.questions:
            if named.setdefault(each.name, each) is not each:
                raise _fault(each.span, f"`{each.name}` is taken, at {named[each.name].span}.")
        asked = [each for each in self.questions if not isinstance(each, Variant)]
        if asked and not any(isinstance(each, Case) and each.is_allowed for each in asked):
            message = "No example must be allowed, so a model that allows nothing would do."
            raise _fault(asked[0].span, message, "Add an `%%example` with `expect 1`.")


def _sections(path: Path, is_hidden: bool) -> tuple[Source, list[_Section]]:
    """What stands above the first `%%` line, and each section."""
    file = Source(path.name, read_text(path))
    headings = list(_HEADING.finditer(file.text))
    first, *ends = [each.start() for each in headings] + [len(file.text)]
    sections = []
    for found, end in zip(headings, ends, strict=True):
        kind, heading = found[1], Span(file, *found.span())
        if kind not in ("example", "property", "solution", "variant"):
            fix = "They are `%%example`, `%%property`, `%%solution` and `%%variant`."
            raise _fault(heading, f"`%%{kind}` is no section of a homework.", fix)
        if kind in ("solution", "variant") and not is_hidden:
            fix = f"Move it to {path.stem}.hidden."
            raise _fault(heading, f"Students get this file, so it can have no `%%{kind}`.", fix)
        body = Source(file.name, "\n" * (heading.line - 1) + file.text[found.end() : end])
        sections.append(_Section(kind, heading, found[2], body, is_hidden))
    return Source(file.name, file.text[:first]), sections


def _given_paragraphs(source: Source) -> Sequence[tree.Paragraph]:
    paragraphs = parse_module(source).paragraphs
    for each in paragraphs:
        has_fact = isinstance(each, tree.Sig) and each.fact
        if has_fact or isinstance(each, tree.Fact | tree.Assertion | tree.Command):
            message = "Only names are given here. Facts and checks are the student's to write."
            raise _fault(each.span, message, "Yours go below `%%solution`, in the hidden file.")
    if not any(isinstance(each, tree.Sig | tree.Enum) for each in paragraphs):
        raise _fault(Span(source, 0, 0), "A homework starts with its signatures and fields.")
    return paragraphs


def _overlaid(old: Sequence[tree.Paragraph], new: Sequence[tree.Paragraph]) -> list[tree.Paragraph]:
    """Each new paragraph replaces the old one of its kind and name."""
    replaced = {(type(each), name.text) for each in new for name in each.names}

    def kept() -> Iterator[tree.Paragraph]:
        for each in map(copy, old):
            names = tuple(name for name in each.names if (type(each), name.text) not in replaced)
            if names or not each.names:
                each.names = names
                yield each

    return [*kept(), *new]


def _only_command(source: Source, heading: Span) -> tree.Command:
    match parse_module(source).paragraphs:
        case [tree.Command(expect=None) as command]:
            return command
    raise _fault(heading, "Only a name, a scope and `worth` belong on this line.")


def _fault(span: Span, message: str, fix: str | None = None) -> AlloyError:
    return AlloyError.at("homework", span, message, fix)
