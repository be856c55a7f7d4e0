"""Where an expression stands while it is checked: its module, its variables, its signature."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Literal, NamedTuple

from alloy_kernel.diagnostics import AlloyError, Span
from alloy_kernel.semantics.namespaces import Namespace
from alloy_kernel.semantics.typecheck import operator_types
from alloy_kernel.semantics.typecheck.drafts import Draft, Warnings
from alloy_kernel.semantics.typecheck.overloads import Reading
from alloy_kernel.semantics.typecheck.shortlists import Unread
from alloy_kernel.semantics.typed import Expr, Sig, Var
from alloy_kernel.syntax import tree
from alloy_kernel.syntax.limits import MAX_DEPTH, too_deep

MAX_EXPANSION = 100_000

Place = Literal["body", "field", "parameter"]


class PartialMacro(NamedTuple):
    """A macro that waits for more arguments."""

    macro: tree.Macro
    namespace: Namespace
    arguments: tuple[Argument, ...]


class PartialBuiltIn(NamedTuple):
    """`disj`, `pred/totalOrder`, `int` or `sum`, with the arguments so far."""

    name: str
    arguments: tuple[Draft, ...]


# What stands right of a dot or left of a bracket, where it may still take arguments.
Callee = list[Reading] | Unread | PartialMacro | PartialBuiltIn


class Argument(NamedTuple):
    """What a macro's parameter stands for, with the size and height that each use of it adds."""

    callee: Callee
    size: int = 1
    height: int = 1


Local = Var | Argument | None  # None is a variable whose declaration has failed


class Expansion:
    """Counts the nodes and the depth of an expression, as macros unfold in it."""

    __slots__ = ("deepest", "depth", "size")

    def __init__(self) -> None:
        self.depth = self.deepest = self.size = 0

    def descend(self, span: Span) -> Expansion:
        self.add(span, 1, 1)
        return self

    def add(self, span: Span, size: int, height: int) -> None:
        self.size += size
        if self.depth + height > self.deepest:
            if self.depth + height > MAX_DEPTH:
                raise LimitExceeded(too_deep(span))
            self.deepest = self.depth + height

    def check_size(self, span: Span, culprit: str) -> None:
        if self.size > MAX_EXPANSION:
            message = f"{culprit} unfolds beyond the limit of {MAX_EXPANSION:,} terms."
            fix = "Move what is repeated into a `fun` or a `pred`."
            raise LimitExceeded(AlloyError.at("too-large", span, message, fix))

    def __enter__(self) -> None:
        self.depth += 1

    def __exit__(self, *exception: object) -> None:
        self.depth -= 1


class LimitExceeded(Exception):
    """A limit is passed. Unlike an `AlloyError`, it ends the checking of the whole model."""

    def __init__(self, error: AlloyError) -> None:
        self.error = error


class Context(ABC):
    """In a `sig`, a field's name stands for `this.field`. Only a body may call functions."""

    def __init__(
        self,
        namespace: Namespace,
        warnings: Warnings | None = None,
        variables: Mapping[str, Local] | None = None,
        sig: Sig | None = None,
        place: Place = "body",
    ) -> None:
        self.namespace = namespace
        self.warnings = namespace.program.warnings if warnings is None else warnings
        self.variables = dict(variables or {})
        self.sig = sig
        self.place = place
        self.expansion = Expansion()
        self.macro_depth = 0
        self.used: set[Var] = set()
        self.far_fetched: set[Expr] = set()
        self.ended: set[str] = set()  # variables that were in scope earlier
        if sig:
            self.variables["this"] = sig.this

    @abstractmethod
    def draft(self, node: tree.Expr) -> Draft: ...

    def formula(self, node: tree.Expr) -> Expr:
        return operator_types.as_formula(self.draft(node), self.warnings)

    def value(self, node: tree.Expr) -> Expr:
        """A formula, a set or a number, whichever it is."""
        draft = operator_types.plain(self.draft(node))
        return draft.settle(draft.products, self.warnings)

    def inside_macro(self, namespace: Namespace, arguments: Mapping[str, Local]) -> Context:
        inner = type(self)(namespace, self.warnings, arguments)
        inner.expansion, inner.macro_depth = self.expansion, self.macro_depth + 1
        return inner

    @contextmanager
    def scope(self) -> Iterator[Binder]:
        binder = Binder(self.variables)
        try:
            yield binder
        finally:
            self.ended.update(binder.undo())


class Binder:
    """Adds variables to a context, and takes them away again."""

    def __init__(self, variables: dict[str, Local]) -> None:
        self._variables = variables
        self._added: dict[str, None] = {}
        self._hidden: dict[str, Local] = {}

    def bind(self, name: str, value: Local) -> None:
        if name in self._variables and name not in self._added:
            self._hidden[name] = self._variables[name]
        self._added[name] = None
        self._variables[name] = value

    def undo(self) -> list[str]:
        for name in self._added:
            del self._variables[name]
        self._variables.update(self._hidden)
        return list(self._added)
