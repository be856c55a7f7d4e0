"""PlusCal's syntax tree. It has one node class, so expanding a macro is plain substitution."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from alloy_kernel.diagnostics import AlloyError, Span


@dataclass(frozen=True, eq=False)
class AstNode:
    """`kind` is a rule's alias in pluscal.lark, an operator, or a token's kind."""

    kind: str
    span: Span
    args: tuple[AstNode, ...] = ()

    @property
    def text(self) -> str:
        return self.span.text

    def walk(self) -> Iterator[AstNode]:
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending += reversed(node.args)


def mistake(span: Span, message: str, fix: str | None = None) -> AlloyError:
    return AlloyError.at("pluscal", span, message, fix)


def unsupported(span: Span, what: str, fix: str | None = None) -> AlloyError:
    """`what` names the feature as the object of a sentence, such as "records"."""
    return AlloyError.at("unsupported", span, f"`%%pluscal` does not support {what}.", fix)


def sequences_refused(span: Span) -> AlloyError:
    fix = "Use a function over a range, such as `[i \\in 1..N |-> 0]`, and a length beside it."
    return unsupported(span, "sequences or tuples", fix)


def records_refused(span: Span) -> AlloyError:
    return unsupported(span, "records", "Use a variable or a function for each field.")


def temporal_refused(span: Span) -> AlloyError:
    fix = "`--termination` checks that every process ends. For more, use the Alloy from `--show`."
    return unsupported(span, "temporal properties of your own", fix)
