"""Reads an example against a module: each name is one atom, and each line a relation's value."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import NamedTuple

from alloy_kernel.diagnostics import AlloyError, Source, Span
from alloy_kernel.instances.evaluation.compiler import may_vary
from alloy_kernel.instances.naming import AmbiguousName, Misnamed, Naming, is_single
from alloy_kernel.instances.relation_names import RelationNames, domain_of
from alloy_kernel.instances.trace import Atom, Given, Row, Tuples, is_internal
from alloy_kernel.semantics.hierarchy import top_level
from alloy_kernel.semantics.library import is_in_library
from alloy_kernel.semantics.resolve import resolve_command
from alloy_kernel.semantics.typecheck.wording import counted
from alloy_kernel.semantics.typed import INT, STRING, UNIV, Command, Field, Module, Sig
from alloy_kernel.syntax import tree
from alloy_kernel.syntax.example_notation import ExampleLine, Notation, Word, parse_example
from alloy_kernel.syntax.option_order import with_expect_last
from alloy_kernel.syntax.parser import parse_module

_HEADER = re.compile(r"\s*(?:%%(?:alloy +)?example\b(.*))?")
_LABEL = re.compile(r"\s*((?!(?:for|expect)\b|//|--)\S+)?(.*)")
UNNAMED = "example"


@dataclass(frozen=True, eq=False)
class Example:
    module: Module
    command: Command  # an empty `run`, with the name, the scope and the `expect` as written
    given: Given
    loop: int | None  # the state that follows the last, if the example says
    naming: Naming  # a place is an index into `lines`
    lines: list[ExampleLine]

    def value(self, sig: Sig, state: int = 0) -> Tuples | None:
        """A signature's atoms, if the example or the declarations leave no choice."""
        if (stated := self.given.value(sig, state)) is not None:
            return stated
        if is_single(sig):
            return frozenset([(self.naming.atom(sig.name, frozenset([sig])),)])
        parts = [self.value(child, state) for child in sig.children if sig.is_abstract]
        known = [part for part in parts if part is not None]
        return frozenset().union(*known) if parts and len(known) == len(parts) else None


class Vocabulary(NamedTuple):
    """The module that an example was written for, and its relations in the one that is tested."""

    module: Module
    counterparts: Mapping[Sig | Field, Sig | Field]


def read_example(module: Module, text: Span, vocabulary: Vocabulary | None = None) -> Example:
    """`text` may start with the `%%example` line of a cell."""
    header = _HEADER.match(text.source.text, text.start, text.end)
    assert header
    command = _command(module, text._replace(end=header.end()), header[1] or "")
    module = command.module or module
    notation = parse_example(text._replace(start=header.end()))
    if not notation.lines and not all(map(is_internal, module.sigs)):
        fix = "Give a relation on each line, as in `Person = ann + bo`."
        raise AlloyError.at("example", command.span, "This example is empty.", fix)
    loop = _loop(module, notation)
    reader = _ExampleReader(module, notation.lines, vocabulary)
    values = reader.values()
    atoms = frozenset(atom for pool in reader.naming.atoms.values() for atom in pool)
    given = Given(values, atoms, len(notation.breaks) + 1)
    return Example(module, command, given, loop, reader.naming, notation.lines)


def _command(module: Module, header: Span, arguments: str) -> Command:
    parts = _LABEL.match(with_expect_last(arguments))
    assert parts
    span = header._replace(start=header.end - len(header.text.lstrip()))
    text = "\n" * (span.line - 1) + f"run {parts[1] or UNNAMED} {{}}{parts[2]}"
    match parse_module(Source(span.source.name, text)).paragraphs:
        case [tree.Command() as written]:
            command = resolve_command(module, written)
            is_ranged = any(each.up_to is not None for each in command.scope.sigs)
            if not is_ranged and not command.scope.unbounded_steps:
                return replace(command, span=span)
    message = "Only a name, a scope with no open or growing range, and an `expect` belong here."
    raise AlloyError.at("example", span, message, "The relations go on the lines below.")


def is_temporal(module: Module) -> bool:
    return any(each.is_var for each in module.sigs) or any(each.is_var for each in module.fields)


def _loop(module: Module, notation: Notation) -> int | None:
    _, breaks, loop = notation
    if (marks := [*breaks, *([loop.span] if loop else [])]) and not is_temporal(module):
        message = "This model has no `var`, so an example of it has one state."
        raise AlloyError.at("example", marks[0], message, "Give each relation a line of its own.")
    if loop and loop.value not in range(len(breaks) + 1):
        message = f"There is no such state: the first is 0, and the last {len(breaks)}."
        raise AlloyError.at("example", loop.span, message)
    return int(loop.value) if loop else None


class _ExampleReader:
    def __init__(
        self, module: Module, lines: list[ExampleLine], vocabulary: Vocabulary | None
    ) -> None:
        known, self._counterparts = vocabulary or Vocabulary(module, {})
        unknown = set(module.sigs) - set(self._counterparts.values()) if vocabulary else set()
        self.naming = Naming(module, unknown)
        self._names = RelationNames(known)
        sigs = (sig for sig in module.sigs if not sig.subset_of and sig not in unknown)
        self._roots = frozenset(map(top_level, sigs))
        self._lines = [(line, self._relation(line)) for line in lines]
        self._atoms: dict[str, Atom] = {}

    def values(self) -> dict[tuple[Sig | Field, int | None], Tuples]:
        self._place_names()
        values: dict[tuple[Sig | Field, int | None], Tuples] = {}
        for place, (line, relation) in enumerate(self._lines):
            self.naming.place = place
            rows = frozenset(self._row(relation, row) for row in line.rows)
            key = relation, line.state if may_vary(relation) else None
            if values.setdefault(key, rows) != rows:
                message = f"`{line.relation.value}` already has another value."
                fix = "Give all of it on one line, joined by `+`."
                if line.state and not may_vary(relation):
                    fix = "It is not `var`, so it is the same in every state."
                raise AlloyError.at("example", line.relation.span, message, fix)
        return values

    def _place_names(self) -> None:
        """A signature's line says what a name is, or else the first column that can tell."""

        def rank(place: int) -> tuple[bool, bool]:
            relation = self._lines[place][1]
            is_kind = isinstance(relation, Sig) and not relation.subset_of
            return not is_kind, not (isinstance(relation, Sig) and is_single(relation))

        for place in sorted(range(len(self._lines)), key=rank):
            self.naming.place, (line, relation) = place, self._lines[place]
            if isinstance(relation, Sig) and is_single(relation):
                match line.rows:
                    case [(Word(str(name)),)] if name[0] != '"' and not self._declared(name):
                        self._atoms.setdefault(name, self._single(relation))
            for row in line.rows:
                for word, column in self._cells(relation, row):
                    with suppress(_Unplaced):
                        self._atom(word, column)

    def _relation(self, line: ExampleLine) -> Sig | Field:
        table, name = self._names.meanings, str(line.relation.value)
        found = table.get(name, [])
        if not found:
            nearest = get_close_matches(name[:100], table, 1)
            fix = f"Did you mean `{nearest[0]}`?" if nearest else None
            message = f"The model has no signature or field `{name}`."
            raise AlloyError.at("example", line.relation.span, message, fix)
        if line.owner:
            owners = table.get(str(line.owner.value), ())
            found = [f for f in found if isinstance(f, Field) and domain_of(f) in owners]
            if not found:
                message = f"`{line.owner.value}` is not the signature that declares `{name}`."
                fix = f"Give the whole relation, as in `{name} = a -> b + c -> d`."
                raise AlloyError.at("example", line.owner.span, message, fix)
        elif "/" in line.relation.span.text:  # a field of that name is written `Owner <: name`
            found = [each for each in found if isinstance(each, Sig)] or found
        found = [each for each in found if not is_internal(each)] or found
        if len(found) > 1:
            choices = " or ".join(f"`{self._names.spelled(each)}`" for each in found)
            message = f"`{name}` has several meanings."
            raise AlloyError.at("example", line.relation.span, message, f"Write {choices}.")
        return self._counterparts.get(found[0], found[0])

    def _row(self, relation: Sig | Field, row: tuple[Word, ...]) -> Row:
        try:
            atoms = tuple(self._atom(word, column) for word, column in self._cells(relation, row))
        except _Unplaced as doubt:
            raise AlloyError.at("example", *doubt.args) from None
        if isinstance(relation, Field) and len(atoms) < relation.type.arity:
            return self._single(relation.sig), *atoms
        return atoms

    def _cells(
        self, relation: Sig | Field, row: tuple[Word, ...]
    ) -> Iterator[tuple[Word, frozenset[Sig]]]:
        """The field of a `one sig` may be given without its first column."""
        type_ = relation.this.type if isinstance(relation, Sig) else relation.type
        columns = list(map(frozenset, zip(*type_.products, strict=True)))
        may_omit = isinstance(relation, Field) and is_single(relation.sig)
        if may_omit and (len(row) == len(columns) - 1 or is_internal(relation)):
            del columns[0]
        if len(row) != len(columns):
            name, form = self._names.spelled(relation), " -> ".join(map(_either, columns))
            message = f"A tuple of `{name}` has {counted(len(columns), 'atom')}, not {len(row)}."
            span = row[0].span.through(row[-1].span)
            raise AlloyError.at("example", span, message, f"Its columns are {form}.")
        return zip(row, columns, strict=True)

    def _atom(self, word: Word, column: frozenset[Sig]) -> Atom:
        value = word.value
        if isinstance(value, int) or value.startswith('"'):
            kind = INT if isinstance(value, int) else STRING
            if UNIV not in column and kind not in map(top_level, column):
                message = f"This is of type `{kind.name}`, and its column holds {_either(column)}."
                raise AlloyError.at("example", word.span, message)
            return self.naming.atom(value, column)
        if value not in self._atoms:
            self._atoms[value] = self._new_atom(word, column)
        return self._atoms[value]

    def _new_atom(self, word: Word, column: frozenset[Sig]) -> Atom:
        name = str(word.value)
        if declared := self._declared(name):
            if single := next((s for s in declared if isinstance(s, Sig) and is_single(s)), None):
                return self._single(single)
            message = f"The model declares `{name}`, and not as a `one sig`, so it is no atom."
            raise AlloyError.at("example", word.span, message, "List atoms of your own naming.")
        sigs = self._roots if UNIV in column else frozenset(s for s in column if not s.is_builtin)
        if not sigs:
            fix = f'Write `"{name}"`.' if STRING in column else None
            message = f"`{name}` is a name, and its column holds {_either(column)}."
            raise AlloyError.at("example", word.span, message, fix)
        try:
            return self.naming.atom(name, sigs)
        except AmbiguousName as doubt:
            raise _Unplaced(word.span, doubt.args[0], "List it on its signature's line.") from None
        except Misnamed as error:
            raise _Unplaced(word.span, *error.args) from None

    def _declared(self, name: str) -> list[object]:
        """The library's functions, such as `max`, leave their names free."""
        meanings = self._names.visible.get(name, ())
        return [
            self._counterparts.get(m, m) if isinstance(m, Sig) else m
            for m in meanings
            if isinstance(m, Sig) or not is_in_library(m.span)
        ]

    def _single(self, sig: Sig) -> Atom:
        return self.naming.atom(sig.name, frozenset([sig]))


class _Unplaced(Exception):
    """This column cannot tell what a name is. The arguments are a span, a message and a fix."""


def _either(column: frozenset[Sig]) -> str:
    return " or ".join(sorted(f"`{sig.name}`" for sig in column))
