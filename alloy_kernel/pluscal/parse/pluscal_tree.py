"""PlusCal's syntax tree. It has one node class, so expanding a macro is plain substitution."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from alloy_kernel.diagnostics import AlloyError, Span


@dataclass(frozen=True, eq=False)
class AstNode:
    """`kind` is an operator, a token's kind, or a name from pluscal.lark or normal_forms.py."""

    kind: str
    span: Span
    args: tuple[AstNode, ...] = ()
    word: str | None = None  # of a node that we make up, whose span is the text that caused it

    @property
    def text(self) -> str:
        return self.span.text if self.word is None else self.word

    def walk(self) -> Iterator[AstNode]:
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending += reversed(node.args)

    def renamed(self, names: Mapping[str, str]) -> AstNode:
        if self.kind == "NAME":
            return made_name(names[self.text], self.span) if self.text in names else self
        return replace(self, args=tuple(arg.renamed(names) for arg in self.args))


@dataclass(frozen=True, eq=False)
class Unreadable(AstNode):
    """The body of a definition that has no meaning for us. `error` is raised if it is needed."""

    error: AlloyError = field(kw_only=True)

    @classmethod
    def of(cls, span: Span, error: AlloyError) -> Unreadable:
        return cls("unreadable", span, error=error)


def made_name(word: str, span: Span) -> AstNode:
    return AstNode("NAME", span, word=word)


def made_string(word: str, span: Span) -> AstNode:
    return AstNode("STRING", span, word=f'"{word}"')


def example_value(constant: str) -> str:
    """A `NULL` that is 2 would equal an id or a count, so it gets a model value."""
    return constant if constant.lower().startswith(("null", "nil", "none", "nobody")) else "2"


def mistake(span: Span, message: str, fix: str | None = None) -> AlloyError:
    return AlloyError.at("pluscal", span, message, fix)


def unsupported(span: Span, what: str, fix: str | None = None) -> AlloyError:
    """`what` names the feature as the object of a sentence, such as "records"."""
    checker = "alloy-kernel" if span.source.path else "`%%pluscal`"
    return AlloyError.at("unsupported", span, f"{checker} does not support {what}.", fix)
