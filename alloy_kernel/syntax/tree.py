"""Syntax trees: what was written, with no name resolved. Nothing changes a tree once it is parsed.

Paragraphs compare by identity. Each has its whole `span`, and `names`, the names that it declares.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from alloy_kernel.diagnostics import Diagnostic, Source, Span

Multiplicity = Literal["set", "one", "lone", "some"]


class Name(NamedTuple):
    """`a`, `so/first`, `@f`, or a built-in such as `univ`.

    Primes that touch a name are part of it: only the resolver knows whether `m'` is declared.
    """

    span: Span
    text: str


class Number(NamedTuple):
    span: Span
    value: int


class Text(NamedTuple):
    """A string literal, unescaped and without its quotes."""

    span: Span
    value: str


class Unary(NamedTuple):
    """An operator with two spellings is given as its word: `!` is "not"."""

    span: Span
    op: str
    operand: Expr


class Binary(NamedTuple):
    """A negated comparison is "!in", "!=", "!<" and so on."""

    span: Span
    op: str
    left: Expr
    right: Expr


class Chain(NamedTuple):
    """`a + b + c`, `a and b and c` or `a or b or c`, kept flat."""

    span: Span
    op: Literal["+", "and", "or"]
    operands: Sequence[Expr]


class Block(NamedTuple):
    span: Span
    items: Sequence[Expr]


class Arrow(NamedTuple):
    span: Span
    left: Expr
    left_multiplicity: Multiplicity
    right_multiplicity: Multiplicity
    right: Expr


class Box(NamedTuple):
    """`target[arguments]`: a call or a join."""

    span: Span
    target: Expr
    arguments: Sequence[Expr]


class Conditional(NamedTuple):
    span: Span
    condition: Expr
    then: Expr
    otherwise: Expr


class Let(NamedTuple):
    span: Span
    name: Name
    value: Expr
    body: Expr


class Decl(NamedTuple):
    """`var private disj a, b: disj bound`, or `a = bound` if it is defined."""

    span: Span
    names: Sequence[Name]
    bound: Expr
    is_var: bool = False
    is_private: bool = False
    disjoint: bool = False
    disjoint_values: bool = False
    is_defined: bool = False


class Quantified(NamedTuple):
    """A quantifier, `sum`, or a comprehension ("set")."""

    span: Span
    op: Literal["all", "some", "no", "one", "lone", "sum", "set"]
    decls: Sequence[Decl]
    body: Expr


Expr = (
    Name | Number | Text | Unary | Binary | Chain | Block | Arrow | Box | Conditional | Let
    | Quantified
)  # fmt: skip


class ModuleParameter(NamedTuple):
    name: Name
    exact: bool


class Header(NamedTuple):
    """`module name[parameters]`."""

    span: Span
    name: Name
    parameters: Sequence[ModuleParameter]


class TypeScope(NamedTuple):
    """`exactly 3..9:2 A`. The target may also be `Int`, `seq`, `steps` or `String`."""

    span: Span
    target: Name
    least: int
    exact: bool = False
    up_to: int | None = None
    is_open: bool = False  # `3..` or `3:2`
    increment: int = 1


@dataclass(eq=False, repr=False)
class Paragraph:
    span: Span
    names: tuple[Name, ...]
    uses_seq: bool = field(default=False, init=False)  # its module then opens util/sequniv
    uses_meta: bool = field(default=False, init=False)  # it names a meta signature, such as `A$`


@dataclass(eq=False, repr=False)
class Broken(Paragraph):
    """Text with a syntax error, from `parse_leniently`. `names` are those it may declare."""

    error: Diagnostic
    may_open: bool  # so that any name at all may come from it


@dataclass(eq=False, repr=False)
class Open(Paragraph):
    """`names` holds the alias, if one is written."""

    path: Name
    arguments: Sequence[Name]
    is_private: bool


@dataclass(eq=False, repr=False)
class Sig(Paragraph):
    """`sig A, B extends C { fields } { fact }`. `names` are A and B, without the fields."""

    multiplicity: Multiplicity
    is_abstract: bool
    is_var: bool
    is_private: bool
    relation: Literal["extends", "in", "="] | None
    parents: Sequence[Name]
    fields: Sequence[Decl]
    fact: Expr | None

    @property
    def has_var(self) -> bool:
        return self.is_var or any(decl.is_var for decl in self.fields)


@dataclass(eq=False, repr=False)
class Enum(Paragraph):
    """`names` are the enumeration's own, then its values."""

    is_private: bool


@dataclass(eq=False, repr=False)
class Fact(Paragraph):
    body: Expr


@dataclass(eq=False, repr=False)
class Assertion(Paragraph):
    body: Expr


@dataclass(eq=False, repr=False)
class Function(Paragraph):
    """A `fun`, or a `pred` if `result` is None. A receiver is a first parameter named `this`."""

    parameters: Sequence[Decl]
    result: Expr | None
    body: Expr
    is_private: bool


@dataclass(eq=False, repr=False)
class Macro(Paragraph):
    parameters: Sequence[Name]
    body: Expr
    is_private: bool


@dataclass(eq=False, repr=False)
class Command(Paragraph):
    """`target` is a `Name` or a `Block`. A command declares nothing, so `names` is empty."""

    kind: Literal["run", "check"]
    label: Name | None
    name_after_verb: Name | None  # in `run a { ... }`; the label, unless `b:` comes first
    target: Expr
    overall: int | None
    scopes: Sequence[TypeScope]
    expect: Number | None


class File(NamedTuple):
    source: Source
    header: Header | None
    paragraphs: tuple[Paragraph, ...]
