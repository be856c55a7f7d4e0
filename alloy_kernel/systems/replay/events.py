"""A log's lines as events, in the model's own actions, relations and atoms."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from typing import Any, NamedTuple, TypeVar

from alloy_kernel.diagnostics import AlloyError, Source, Span
from alloy_kernel.instances.naming import AmbiguousName, Misnamed, Naming, is_single, shown
from alloy_kernel.instances.trace import Tuples
from alloy_kernel.semantics.typecheck.wording import counted
from alloy_kernel.semantics.typed import Field, Function, Module, Sig, Type
from alloy_kernel.systems.replay.log_lines import KEYS, LogLine, log_lines

T = TypeVar("T")
_MOST_LISTED = 12


class Invocation(NamedTuple):
    """An action, and which of its parameters an event gives. With no name it is any step."""

    name: str | None = None
    parameters: tuple[str, ...] = ()


class Event(NamedTuple):
    invocation: Invocation
    arguments: tuple[Tuples, ...]
    state: tuple[tuple[Sig | Field, Tuples], ...]  # after the step


@dataclass(frozen=True, eq=False)
class Log:
    source: Source
    events: Sequence[Event]
    lines: Sequence[int]
    spans: Sequence[Span]
    naming: Naming  # its places are indices of events
    unread: Sequence[str]  # keys, such as a timestamp's


def read_log(source: Source, module: Module, actions: Iterable[Function]) -> Log:
    reader = _EventReader(module, actions)
    events: dict[int, Event] = {}
    lines, spans, postponed = [], [], []
    for index, line in enumerate(log_lines(source)):
        lines.append(line.number)
        spans.append(line.span)
        if event := reader.read(index, line, may_wait=True):
            events[index] = event
        else:
            postponed.append((index, line))
    for index, line in postponed:
        event = reader.read(index, line, may_wait=False)
        assert event
        events[index] = event
    for index, error in reader.naming.ambiguities():
        raise AlloyError.at("log", spans[index], *error.args)
    ordered = [events[index] for index in range(len(lines))]
    return Log(source, ordered, lines, spans, reader.naming, list(reader.unread))


class _EventReader:
    def __init__(self, module: Module, actions: Iterable[Function]) -> None:
        self.naming = Naming(module)
        self.unread: dict[str, None] = {}
        relations: list[Sig | Field] = [*module.sigs, *module.fields]
        self._relations = _by_name((repr(each), each.name, each) for each in relations)
        self._actions = _by_name((each.name, each.name, each) for each in dict.fromkeys(actions))
        self._shared: dict[Any, Any] = {}  # a long log repeats itself
        self._columns = cache(_columns)

    def read(self, index: int, line: LogLine, may_wait: bool) -> Event | None:
        """None if a later line may yet say what a name is."""
        self.naming.place, content = index, line.content
        self.unread.update((key, None) for key in content if key not in KEYS)
        try:
            invocation, arguments = self._call(content.get("action"), _table(content, "args"))
            event = Event(invocation, arguments, self._state(_table(content, "state")))
        except Misnamed as error:
            if may_wait and isinstance(error, AmbiguousName):
                return None
            raise AlloyError.at("log", line.span, *error.args) from None
        shared: Event = self._shared.setdefault(event, event)
        return shared

    def _call(self, name: object, given: dict[str, Any]) -> tuple[Invocation, tuple[Tuples, ...]]:
        if name is None:
            if given:
                raise Misnamed("This has `args`, but no `action` that they belong to.", None)
            return Invocation(), ()
        if not isinstance(name, str):
            raise Misnamed(f"`action` is a predicate's name, and not `{shown(name)}`.", None)
        functions = _look_up(name, self._actions, "The step has no action")
        if len({each.name for each in functions}) > 1:
            raise _ambiguous(name, (each.name for each in functions))
        function = max(functions, key=lambda f: sum(v.name in given for v in f.variables))
        declared = {v.name: (v, decl) for decl in function.parameters for v in decl.variables}
        for key in given:
            _look_up(key, declared, f"`{function.name}` has no parameter")
        arguments = {}
        for key, (variable, decl) in declared.items():
            if key in given:
                is_absent = given[key] is None and not decl.is_first_order
                arguments[key] = self._tuples([] if is_absent else given[key], variable.type, key)
        return Invocation(function.name, tuple(arguments)), tuple(arguments.values())

    def _state(self, given: dict[str, Any]) -> tuple[tuple[Sig | Field, Tuples], ...]:
        state: dict[Sig | Field, Tuples] = {}
        for name, value in given.items():
            relation, *others = _look_up(name, self._relations, "The model has no relation")
            if others:
                raise _ambiguous(name, map(repr, [relation, *others]))
            type_ = relation.this.type if isinstance(relation, Sig) else relation.type
            tuples = self._tuples(value, type_, repr(relation))
            if state.setdefault(relation, tuples) != tuples:
                raise Misnamed(f"`{relation!r}` is given twice.", None)
        return tuple(state.items())

    def _tuples(self, value: Any, type_: Type, name: str) -> Tuples:
        """Where a tuple has one atom, or a set one such tuple, the brackets may be left out."""
        columns, rows = self._columns(type_), []
        for row in value if isinstance(value, list) else [value]:
            atoms = row if isinstance(row, list) else [row]
            for atom in atoms:
                if not isinstance(atom, str | int):
                    fix = "An atom is a string or a whole number, and an empty set is `[]`."
                    raise Misnamed(f"`{shown(atom)}`, in `{name}`, is no atom.", fix)
            if len(atoms) != len(columns):
                raise _wrong_arity(name, type_, row, len(atoms))
            rows.append(tuple(map(self.naming.atom, atoms, columns)))
        tuples = frozenset(rows)
        shared: Tuples = self._shared.setdefault(tuples, tuples)
        return shared


def _columns(type_: Type) -> list[frozenset[Sig]]:
    return list(map(frozenset, zip(*type_.products, strict=True)))


def _table(content: dict[str, Any], key: str) -> dict[str, Any]:
    table = content.get(key)
    if table is not None and table != [] and not isinstance(table, dict):
        example = '{"k": "a"}' if key == "args" else '{"Held": [["a"], ["b"]]}'
        raise Misnamed(f"`{key}` must be an object.", f"Give each value its name: {example}.")
    return table or {}


def _by_name(entries: Iterable[tuple[str, str, T]]) -> dict[str, list[T]]:
    """By the full name, and by the short one where that is no other's full name."""
    full: dict[str, list[T]] = defaultdict(list)
    short: dict[str, list[T]] = defaultdict(list)
    for full_name, name, entry in entries:
        full[full_name].append(entry)
        short[name.rpartition("/")[2]].append(entry)
    return dict(short | full)


def _look_up(name: str, table: Mapping[str, T], lack: str) -> T:
    if name in table:
        return table[name]
    listed = ", ".join(f"`{each}`" for each in list(table)[:_MOST_LISTED]) or "none"
    nearest = [each for each in table if each.lower() == name.lower()]
    nearest = nearest or get_close_matches(name[:100], table, 1)
    more = ", and more" * (len(table) > _MOST_LISTED)
    fix = f"Did you mean `{nearest[0]}`?" if nearest else f"It has {listed}{more}."
    raise Misnamed(f"{lack} `{shown(name)}`.", fix)


def _ambiguous(name: str, meanings: Iterable[str]) -> Misnamed:
    choices = " or ".join(f"`{each}`" for each in meanings)
    return Misnamed(f"`{name}` has several meanings.", f"Write {choices}.")


def _wrong_arity(name: str, type_: Type, row: object, count: int) -> Misnamed:
    form = ", ".join(f'"{s.name}"' if is_single(s) else f"<{s.name}>" for s in type_.products[0])
    message = f"A tuple of `{name}` has {counted(type_.arity, 'atom')}, and `{shown(row)}` has"
    return Misnamed(f"{message} {count}.", f"Write a list of tuples: [[{form}], …].")
