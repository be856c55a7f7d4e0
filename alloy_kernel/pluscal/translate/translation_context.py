"""What the translation of one algorithm shares: its names, its variables and its literals."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain, count
from typing import NamedTuple

from alloy_kernel.diagnostics import Span
from alloy_kernel.logic.integers import bits_for
from alloy_kernel.pluscal.parse.algorithm import Definition, ProcessDecl
from alloy_kernel.pluscal.parse.pluscal_tree import AstNode, mistake
from alloy_kernel.pluscal.translate.tla.alloy import AlloyText
from alloy_kernel.pluscal.translate.tla.value_types import BOOL, INT, STRING, Constant, Kinds, Type
from alloy_kernel.pluscal.translate.tla.values import FALSE, TRUE, TlaValue
from alloy_kernel.syntax.lexer import BUILT_IN_NAMES, KEYWORDS

WIDEST = 12
# fmt: off
_TAKEN = KEYWORDS | BUILT_IN_NAMES | {
    "plus", "add", "minus", "sub", "mul", "div", "rem", "negate", "signum", "eq", "lt", "lte", "gt",
    "gte", "zero", "pos", "neg", "nonpos", "nonneg", "larger", "smaller", "min", "max", "next",
    "prev", "nexts", "prevs", "steps", "integer",
    "State", "Bool", "TRUE", "FALSE", "defaultInitValue", "self", "init", "step", "stutter",
    "finished", "fairness", "fits", "modulo", "quotient", "least", "firstString", "pc",
    "ProcSet", "Termination", "NoFailure",
}
# fmt: on


@dataclass(eq=False)
class Variable:
    """A PlusCal variable. `type` is that of one process's copy, or None until a value is seen."""

    name: str
    span: Span
    field: str
    owner: ProcessDecl | None = None
    type: Type | None = None
    starts_unset: bool = False

    @property
    def has_copies(self) -> bool:
        return self.owner is not None and self.owner.is_set


class Closure(NamedTuple):
    """An operator that `LET` defines."""

    definition: Definition
    scope: Env


@dataclass(frozen=True)
class Env:
    """What names mean at one point of a step. `changed` has the variables assigned so far."""

    process: ProcessDecl | None = None
    names: Mapping[str, TlaValue | Closure] = field(default_factory=dict)
    changed: Mapping[Variable, TlaValue] = field(default_factory=dict)
    in_use: frozenset[str] = frozenset()  # names of the Alloy variables that are bound here

    def naming(self, name: str, meaning: TlaValue | Closure) -> Env:
        return replace(self, names={**self.names, name: meaning})

    def changing(self, values: Mapping[Variable, TlaValue]) -> Env:
        return replace(self, changed={**self.changed, **values})


class TlaContext:
    def __init__(self) -> None:
        self._globals = set(_TAKEN)
        self._bound: set[str] = set()
        self.variables: list[Variable] = []
        self.unready: set[Variable] = set()  # not yet initialised, while `init` is translated
        self.identities: dict[ProcessDecl, frozenset[Constant]] = {}
        self.model_values: dict[str, str] = {}
        self.spellings: dict[str, str] = {}  # the PlusCal literal for each string atom
        self.helpers: set[str] = set()
        self.atom_bits = 4  # enough for each constant that is stored or is in a set
        self.literal_bits = 4

    @property
    def has_pc(self) -> bool:
        """Whether `pc` is declared yet, which happens once every process's ids are known."""
        return any(each.name == "pc" for each in self.variables)

    @property
    def all_ids(self) -> frozenset[Constant]:
        return frozenset().union(*self.identities.values())

    def global_name(self, wish: str) -> str:
        name = _unused(wish, self._globals | self._bound)
        self._globals.add(name)
        return name

    def bound_name(self, wish: str, scope: Env) -> tuple[str, Env]:
        name = _unused(wish, self._globals | scope.in_use)
        self._bound.add(name)
        return name, replace(scope, in_use=scope.in_use | {name})

    def helper(self, name: str, *arguments: AlloyText) -> AlloyText:
        """A call of one of the functions that are written out only if they are needed."""
        self.helpers.add(name)
        return AlloyText(f"{name}[{', '.join(each.text for each in arguments)}]")

    def string(self, spelling: str) -> str:
        """The atom for a string literal. Alloy has no empty string, and fewer escapes."""
        inside = re.sub(r'[\\"%]|[^ -~]', _escaped, spelling[1:-1])
        atom = f'"{inside or "%"}"'
        self.spellings[atom] = spelling
        return atom

    def need_atoms(self, constants: Iterable[Constant], span: Span) -> None:
        widths = (bits_for(each) for each in constants if isinstance(each, int))
        width = max(widths, default=0)
        if width > WIDEST:
            half = 1 << (WIDEST - 1)
            message = f"A variable or a set can hold only the integers from {-half} to {half - 1}."
            raise mistake(span, message, "Small numbers show the same races, and sooner.")
        self.atom_bits = max(self.atom_bits, width)

    def kinds_of(self, constants: Iterable[Constant]) -> Kinds:
        return frozenset(map(_kind_of, constants))

    def variable(self, name: AstNode, process: ProcessDecl | None) -> Variable | None:
        """The variable of that name, preferring a local one of `process`."""
        found = [each for each in self.variables if each.name == name.text]
        found = [each for each in found if each.owner is process] or found
        if len(found) > 1:
            message = f"Several processes have a variable `{name.text}`."
            raise mistake(name.span, message, "Give each a name of its own.")
        return found[0] if found else None


def _kind_of(constant: Constant) -> str:
    if isinstance(constant, int):
        return INT
    if constant.startswith('"'):
        return STRING
    return BOOL if constant in (TRUE, FALSE) else constant


def _escaped(character: re.Match[str]) -> str:
    return character[0] if character[0].isalpha() else f"%{ord(character[0]):x};"


def _unused(wish: str, taken: set[str]) -> str:
    wish = re.sub(r"\W", "_", wish, flags=re.ASCII)
    wish = wish if wish[0].isalpha() else f"v{wish}"
    candidates = chain([wish, f"{wish}_"], (f"{wish}_{n}" for n in count(2)))
    return next(name for name in candidates if name not in taken)
