"""Names from outside the model, such as a log's, read as atoms by the columns that they are in."""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Iterator
from itertools import count
from typing import NamedTuple

from alloy_kernel.instances.trace import Atom
from alloy_kernel.semantics.hierarchy import family, lineage, top_level
from alloy_kernel.semantics.resolve import visible_names
from alloy_kernel.semantics.typed import INT, NONE, SEQ_INT, STRING, UNIV, Module, Sig

_LONGEST_SHOWN = 60


class Misnamed(Exception):
    """A name that cannot be in its column. The arguments are a message, and a fix or None."""


class AmbiguousName(Misnamed):
    """It could be of several top-level signatures, unless another use of it says which."""


class AtomKind(NamedTuple):
    """That an atom is in one of some signatures, none of which is `var`."""

    atom: str
    sigs: frozenset[Sig]


def is_single(sig: Sig) -> bool:
    return sig.multiplicity == "one" and not sig.is_var and not sig.subset_of


def shown(value: object) -> str:
    """A value that a user gave, fit for a message."""
    text = value if isinstance(value, str) and value.isprintable() else json.dumps(value)
    return text if len(text) <= _LONGEST_SHOWN else text[: _LONGEST_SHOWN - 1] + "…"


class Naming:
    """Distinct names are distinct atoms, and none is a `one sig`'s unless it is called so.

    Each collection notes the `place` at which an entry was first read.
    The names of `unknown` signatures mean nothing to whoever wrote the names.
    """

    def __init__(self, module: Module, unknown: Collection[Sig] = ()) -> None:
        self.place = 0
        self.atoms: dict[Sig, dict[str, int]] = {}  # by top-level signature; no `one sig`'s
        self.members: dict[AtomKind, int] = {}
        self.strings: dict[str, int] = {}
        self.integers: dict[int, int] = {}
        self.longest_sequence = 0
        self._sigs = [sig for sig in module.sigs if not sig.subset_of and sig not in unknown]
        self._by_name = {sig.name.rpartition("/")[2]: sig for sig in reversed(self._sigs)}
        self._by_name |= {sig.name: sig for sig in self._sigs}
        self._taken = {*visible_names(module)}
        self._taken.update(f"{sig.name}$0" for sig in filter(is_single, module.sigs))
        self._given: dict[tuple[Sig, str], str] = {}
        self._read: dict[tuple[type, object, frozenset[Sig]], Atom] = {}
        self._inferred: list[tuple[int, str, frozenset[Sig], set[Sig]]] = []

    def atom(self, value: str | int | bool, column: frozenset[Sig]) -> Atom:
        key = (type(value), value, column)
        if key not in self._read:
            self._read[key] = self._atom(value, column - {NONE})
        return self._read[key]

    def ambiguities(self) -> Iterator[tuple[int, AmbiguousName]]:
        """Each place where a name had one meaning when it was read, and has several by now."""
        for place, name, column, roots in self._inferred:
            try:
                self._root_for(name, column, roots)
            except AmbiguousName as error:
                yield place, error

    def _atom(self, value: str | int | bool, column: frozenset[Sig]) -> Atom:
        roots = {top_level(sig) for sig in column}
        if UNIV in column:
            roots = {INT, STRING, *map(top_level, self._sigs)}
        if isinstance(value, bool):
            return self._truth(value, column, roots)
        if isinstance(value, int) and INT in roots:
            self.integers.setdefault(value, self.place)
            if SEQ_INT in column:
                self.longest_sequence = max(self.longest_sequence, value + 1)
            return value
        name = str(value)
        if STRING in roots and (roots <= {STRING, INT} or _is_quoted(name)):
            return self._string(name)
        sig = self._sig_in(name)
        if sig and top_level(sig) not in roots:
            homes = sorted(each.name for each in roots if not each.is_builtin and has_room(each))
            is_namesake = homes and "$" not in name
            fix = (
                f"For another atom of that name, write `{homes[0]}${name}`."
                if is_namesake
                else None
            )
            raise Misnamed(f"`{shown(name)}` is a `{sig.name}`, and {_wanted(column)}.", fix)
        if sig and is_single(sig):
            return self._single(sig)
        root = top_level(sig) if sig else self._root_for(name, column, roots)
        if not sig and len(roots) > 1:
            self._inferred.append((self.place, name, column, roots))
        if root is STRING:
            return self._string(name)
        atom = self._named(root, f"{sig.name}$0" if sig and "$" not in name else name)
        for sigs in [column, *([frozenset([sig])] if sig else [])]:
            if not any(each.is_var or each is UNIV for one in sigs for each in lineage(one)):
                own = frozenset(each for each in sigs if top_level(each) is root)
                self.members.setdefault(AtomKind(atom, own), self.place)
        return atom

    def _string(self, text: str) -> str:
        atom = text if _is_quoted(text) else f'"{text}"'
        self.strings.setdefault(atom, self.place)
        return atom

    def _single(self, sig: Sig) -> str:
        self.atoms.setdefault(top_level(sig), {})
        while inner := next(filter(is_single, list(family(sig))[1:]), None):
            sig = inner
        return f"{sig.name}$0"

    def _truth(self, value: bool, column: frozenset[Sig], roots: set[Sig]) -> str:
        for sig in filter(is_single, self._sigs):
            if sig.name.rpartition("/")[2].lower() == shown(value) and top_level(sig) in roots:
                return self._single(sig)
        fix = f"It stands for a `one sig {value}`, as `util/boolean` has."
        raise Misnamed(f"`{shown(value)}` is a truth value, and {_wanted(column)}.", fix)

    def _sig_in(self, name: str) -> Sig | None:
        """Of `Key$0`, or of the bare name of a signature that has at most one atom."""
        if (sig := self._by_name.get(name)) and sig.multiplicity in ("one", "lone"):
            return None if sig.is_var else sig
        prefix, _, number = name.rpartition("$")
        sig = self._by_name.get(prefix)
        if sig and is_single(sig) and number != "0":
            raise Misnamed(f"There is only one `{sig.name}`.", f"Write `{sig.name}`.")
        return sig

    def _root_for(self, name: str, column: frozenset[Sig], roots: set[Sig]) -> Sig:
        sigs = self._sigs if UNIV in column else [s for s in column if not s.is_builtin]
        roomy = {top_level(sig) for sig in sigs if has_room(sig)} | roots & {STRING}
        known = {root for root in roomy if (root, name) in self._given}
        known |= roomy & {STRING} if f'"{name}"' in self.strings else set()
        if len(known or roomy) == 1:
            return (known or roomy).pop()
        if not roomy:
            singles = [each.name for sig in sigs for each in family(sig) if is_single(each)]
            fix = f"Write {_either(singles)}." if singles else "Write a number with no quotes."
            raise Misnamed(f"`{shown(name)}` is no {_either([s.name for s in column])}.", fix)
        names = sorted(root.name for root in known or roomy)
        example = next(each for each in names if each != "String")
        fix = f"Start its name with its signature, as in `{example}${shown(name)}`."
        raise AmbiguousName(f"`{shown(name)}` could be a {_either(names)}.", fix)

    def _named(self, root: Sig, name: str) -> str:
        """The name itself, unless it could be taken for something else. `Key$a` is `a`."""
        prefix, _, rest = name.rpartition("$")
        key = root, rest if self._by_name.get(prefix) is root else name
        if key not in self._given:
            text = name if name.isprintable() and name.strip() else json.dumps(name)
            spellings = [] if re.fullmatch(r'-?\d+|".*', text) else [text]
            free = (f"{root.name}${text}" + "_" * n for n in count())
            atom = next(
                each for way in (spellings, free) for each in way if each not in self._taken
            )
            self._taken.add(atom)
            self._given[key] = atom
            self.atoms.setdefault(root, {})[atom] = self.place
        return self._given[key]


def has_room(sig: Sig) -> bool:
    """Whether it can hold an atom that is no `one sig`'s."""
    if any(map(is_single, lineage(sig))) or sig.is_enum:
        return False
    return not (sig.is_abstract and sig.children) or any(map(has_room, sig.children))


def _is_quoted(text: str) -> bool:
    return len(text) > 1 and text[0] == text[-1] == '"'


def _either(names: list[str]) -> str:
    return " or ".join(f"`{name}`" for name in sorted(names)) or "`none`"


def _wanted(column: frozenset[Sig]) -> str:
    return f"its column holds {_either([sig.name for sig in column])}"
