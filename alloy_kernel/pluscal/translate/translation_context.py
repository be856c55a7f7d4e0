"""What the translation of one algorithm shares: its names, its variables and its atoms."""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain, count
from typing import NamedTuple

from alloy_kernel.diagnostics import Span
from alloy_kernel.pluscal.parse.algorithm import ProcessDecl
from alloy_kernel.pluscal.parse.pluscal_tree import AstNode, mistake
from alloy_kernel.pluscal.translate.values.alloy import AlloyText
from alloy_kernel.pluscal.translate.values.alloy_atoms import AlloyAtoms
from alloy_kernel.pluscal.translate.values.constants import Constants
from alloy_kernel.pluscal.translate.values.tla_value import TlaValue
from alloy_kernel.pluscal.translate.values.value_types import NOTHING, Slot, ValueType
from alloy_kernel.syntax.lexer import BUILT_IN_NAMES, KEYWORDS

WIDEST, LONGEST = 32, 64
# fmt: off
_TAKEN = KEYWORDS | BUILT_IN_NAMES | {
    "plus", "add", "minus", "sub", "mul", "div", "rem", "negate", "signum", "eq", "lt", "lte", "gt",
    "gte", "zero", "pos", "neg", "nonpos", "nonneg", "larger", "smaller", "min", "max", "next",
    "prev", "nexts", "prevs", "steps", "integer",
    "State", "Bool", "TRUE", "FALSE", "self", "init", "step", "stutter", "finished", "fairness",
    "allowed", "fits", "modulo", "quotient", "each", "to", "Termination", "NoFailure",
}
# fmt: on


class Capacity(NamedTuple):
    """It grows whenever a reachable step needs more."""

    width: int = 4  # of integers
    length: int = 2  # of sequences, and of recursion that no constant ends


@dataclass(eq=False)
class Variable:
    """A PlusCal variable. If it has `ids`, each of those processes has a copy of its own."""

    name: str
    span: Span
    owner: ProcessDecl | None = None
    ids: Constants = frozenset()
    type: ValueType = NOTHING  # of one copy
    fields: dict[Slot, str] = field(default_factory=dict)


@dataclass(eq=False)
class Closure:
    """A definition, or an argument, with the names that it sees."""

    name: str
    parameters: tuple[AstNode, ...]
    body: AstNode
    scope: Env
    value: TlaValue | None = None  # once it is translated, if it has no parameters


@dataclass(frozen=True)
class Env:
    """What names mean at one point of a step. `changed` has the variables assigned so far."""

    process: ProcessDecl | None = None
    names: Mapping[str, TlaValue | Closure] = field(default_factory=dict)
    changed: Mapping[Variable, TlaValue] = field(default_factory=dict)
    in_use: Mapping[str, str] = field(default_factory=dict)  # the type of each Alloy variable
    identity: TlaValue | None = None  # of the process
    in_constant: bool = False  # where an unknown name is a model value

    def naming(self, name: str, meaning: TlaValue | Closure) -> Env:
        return replace(self, names={**self.names, name: meaning})

    def changing(self, values: Mapping[Variable, TlaValue]) -> Env:
        return replace(self, changed={**self.changed, **values})


class Shared(NamedTuple):
    """A `fun` or a `pred`."""

    name: str
    heading: str
    span: Span


class TlaContext:
    def __init__(self, room: Capacity, tick: Callable[[], None]) -> None:
        self._globals = set(_TAKEN)
        self._bound: set[str] = set()
        self.atoms = AlloyAtoms(*room, self.global_name, tick)
        self.variables: list[Variable] = []
        self.unready: set[Variable] = set()  # not yet initialised, while `init` is translated
        self.identities: dict[ProcessDecl, Constants] = {}
        self.shared: dict[tuple[str, str], Shared] = {}  # by its text and its result
        self.greatest_literal = 0

    @property
    def all_ids(self) -> Constants:
        return frozenset().union(*self.identities.values())

    def global_name(self, wish: str) -> str:
        name = _unused(wish, self._globals, self._bound)
        self._globals.add(name)
        return name

    def bound_name(self, wish: str, scope: Env, type_: str) -> tuple[str, Env]:
        name = _unused(wish, self._globals, scope.in_use)
        self._bound.add(name)
        return name, replace(scope, in_use={**scope.in_use, name: type_})

    def share(self, code: AlloyText, result: str, wish: str, scope: Env, span: Span) -> AlloyText:
        """A call that stands for the text. `result` is its type, or nothing for a formula."""
        words = set(re.findall(r'"[^"]*"|\w+', code.text))
        free = {name: type_ for name, type_ in scope.in_use.items() if name in words}
        parameters = ", ".join(f"{name}: {type_}" for name, type_ in free.items())
        key = code.text, f"{parameters}: {result}"
        if key not in self.shared:
            name = self.global_name(wish)
            heading = name + f"[{parameters}]" * bool(free)
            heading = f"fun {heading}: {result}" if result else f"pred {heading}"
            self.shared[key] = Shared(name, heading, span)
        return AlloyText(self.shared[key].name + f"[{', '.join(free)}]" * bool(free))

    def variable(self, name: AstNode, process: ProcessDecl | None) -> Variable | None:
        """The variable of that name, preferring a local one of `process`."""
        found = [each for each in self.variables if each.name == name.text]
        found = [each for each in found if each.owner is process] or found
        if len(found) > 1:
            message = f"Several processes have a variable `{name.text}`."
            raise mistake(name.span, message, "Give each a name of its own.")
        return found[0] if found else None


def _unused(wish: str, *taken: Container[str]) -> str:
    wish = re.sub(r"\W", "_", wish, flags=re.ASCII)
    wish = wish if wish[0].isalpha() else f"v{wish}"
    candidates = chain([wish, f"{wish}_"], (f"{wish}_{n}" for n in count(2)))
    return next(name for name in candidates if not any(name in each for each in taken))
