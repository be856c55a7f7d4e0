"""What a name means in a module: its own declarations, its parameters, and what it opens."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from alloy_kernel.diagnostics import AlloyError, Diagnostic, Source, Tick
from alloy_kernel.semantics.hierarchy import reachable
from alloy_kernel.semantics.namesakes import Namesakes
from alloy_kernel.semantics.typed import (
    INT,
    NONE,
    SEQ_INT,
    STRING,
    UNIV,
    Claim,
    Field,
    Function,
    Sig,
)
from alloy_kernel.syntax import tree
from alloy_kernel.syntax.parser import with_old_names

BUILT_IN_SIGS = {sig.name: sig for sig in (UNIV, NONE, INT, SEQ_INT, STRING)}

Meaning = Sig | Field | Function | Claim | tree.Macro
Kinds = type | tuple[type, ...]

_MANY_MEANINGS = 16


class Entry(NamedTuple):
    meaning: Meaning
    owner: Namespace
    is_private: bool


class Program:
    """All the modules of one model, and what has been found wrong with them."""

    def __init__(self, tick: Tick = None) -> None:
        self.tick = tick
        self.namespaces: list[Namespace] = []
        self.entries: defaultdict[str, list[Entry]] = defaultdict(list)
        self.errors: list[Diagnostic] = []
        self.warnings: list[Diagnostic] = []
        self.broken_names: set[str] = set()  # failed to declare; their uses give no new message
        self.broken_assertions: set[str] = set()
        self.lacks_a_module = False
        self.meta_atoms: list[Sig] = []
        self.is_mutable = False
        self.unknown_count = 0

    def __enter__(self) -> None:
        """`with program:` records an `AlloyError`, and goes on after the block."""

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> bool:
        if isinstance(error, AlloyError):
            self.errors += error.diagnostics
        return isinstance(error, AlloyError)


class Opened(NamedTuple):
    namespace: Namespace
    is_private: bool


class Namespace:
    """One module with one choice of its parameters. `prefix` is "" for the root, or like "so/"."""

    def __init__(
        self,
        program: Program,
        prefix: str,
        folder: Path,
        header: tree.Header | None,
        paragraphs: Sequence[tree.Paragraph],
    ) -> None:
        self.program = program
        self.prefix = prefix
        self.folder = folder
        self.header = header
        self.paragraphs = with_old_names(paragraphs)
        self.source: Source | None = None  # of an opened module
        self.parameters: dict[str, Sig] = {}
        self.sigs: dict[str, Sig] = {}
        self.opened: dict[str, Opened] = {}
        self._nameable: set[Namespace] | None = None
        self._indexed: dict[tuple[str, Kinds], tuple[int, list[Entry], Namesakes]] = {}
        program.namespaces.append(self)

    def declare(self, name: str, meaning: Meaning, is_private: bool = False) -> None:
        self.program.entries[name].append(Entry(meaning, self, is_private))
        if isinstance(meaning, Sig):
            self.sigs[name] = meaning

    def forget_nameable(self) -> None:
        """To be called once modules have been opened since the last lookup."""
        self._nameable = None
        self._indexed.clear()

    def own(self, name: str, kinds: Kinds) -> list[Entry]:
        entries = self.program.entries.get(name, ())
        return [each for each in entries if each.owner is self and isinstance(each.meaning, kinds)]

    def lookup(self, name: str, kinds: Kinds) -> list[Entry]:
        """A qualified name prefers the module that it names to those which that one opens."""
        home: Namespace | None = self
        is_qualified = "/" in name
        if is_qualified:
            home, name = self._follow(name)
        if home is None:
            return []
        found = self._visible_among(self.program.entries.get(name, ()), home, kinds)
        if is_qualified:
            found = [entry for entry in found if not isinstance(entry.meaning, Field)] or found
            found = [entry for entry in found if entry.owner is home] or found
        parameter = self.parameters.get(name) if home is self else None
        if isinstance(parameter, kinds) and all(each.meaning is not parameter for each in found):
            found.append(Entry(self.parameters[name], self, True))
        return found

    def indexed(self, name: str, kinds: Kinds) -> tuple[list[Entry], Namesakes | None]:
        """What `lookup` gives, with an index if that is much."""
        declared = len(self.program.entries.get(name.rpartition("/")[2], ()))
        known, entries, index = self._indexed.get((name, kinds), (0, [], None))
        if index and known == declared:
            return entries, index
        if index and "/" not in name and name not in self.parameters:
            # A field's bound may use the name between any two of its declarations.
            entries += self._visible_among(self.program.entries[name][known:], self, kinds)
        else:
            entries = self.lookup(name, kinds)
            if len(entries) <= _MANY_MEANINGS:
                return entries, None
            index = Namesakes()
        for entry in entries[index.count :]:
            index.add(entry.meaning)
        self._indexed[name, kinds] = declared, entries, index
        return entries, index

    def _visible_among(
        self, entries: Iterable[Entry], home: Namespace, kinds: Kinds
    ) -> list[Entry]:
        nameable = home._nameable or home._find_nameable()
        return [
            entry
            for entry in entries
            if entry.owner in nameable
            and isinstance(entry.meaning, kinds)
            and (entry.owner is self or not entry.is_private)
        ]

    def find_sigs(self, name: str) -> list[Sig]:
        if name in BUILT_IN_SIGS:
            return [BUILT_IN_SIGS[name]]
        return [entry.meaning for entry in self.lookup(name, Sig) if isinstance(entry.meaning, Sig)]

    def visible(self) -> Iterator[tuple[str, Entry]]:
        """Every name that needs no qualifier here."""
        nameable = self._nameable or self._find_nameable()
        for name, entries in self.program.entries.items():
            for entry in entries:
                if entry.owner is self or (entry.owner in nameable and not entry.is_private):
                    yield name, entry

    def _follow(self, qualified: str) -> tuple[Namespace | None, str]:
        *aliases, name = qualified.removeprefix("this/").split("/")
        home = self
        for alias in aliases:
            opened = home.opened.get(alias)
            if opened is None or (opened.is_private and home is not self):
                return None, name
            home = opened.namespace
        return home, name

    def _find_nameable(self) -> set[Namespace]:
        """The modules whose names need no qualifier here. `private open` is not passed on."""
        self._nameable = reachable(
            self,
            lambda m: [o.namespace for o in m.opened.values() if m is self or not o.is_private],
        )
        return self._nameable
