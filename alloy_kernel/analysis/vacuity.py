"""Whether a check passed only because there was nothing to check."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, NamedTuple

from alloy_kernel.analysis.formulas import conjunction, existential, inlined
from alloy_kernel.analysis.inquiry import Inquiry
from alloy_kernel.diagnostics import Span
from alloy_kernel.semantics.library import is_in_library
from alloy_kernel.semantics.quoting import declarations_span
from alloy_kernel.semantics.typed import (
    FORMULA,
    Binary,
    Call,
    Command,
    Expr,
    Function,
    Let,
    Nary,
    Quantified,
    Unary,
    unwrapped,
)

Cause = Literal["facts", "domain", "premise"]


@dataclass(frozen=True)
class Vacuity:
    """`question` is the `run` that was proved to have no instance; `spans` is what it asks for."""

    cause: Cause
    spans: tuple[Span, ...]
    question: Command


class _Occasion(NamedTuple):
    """That there is something for an assertion to speak of."""

    formula: Expr
    spans: tuple[Span, ...]


def find_vacuity(inquiry: Inquiry) -> Vacuity | None:
    """Each candidate asks more than the one before, so one instance of the last clears them all."""
    assertion = inquiry.command.formula
    candidates = [Vacuity("facts", (), inquiry.run(conjunction(assertion.span, [])))]
    causes: list[Cause] = ["domain", "premise"]
    for cause in causes:
        occasion = _occasion(assertion, cause == "premise", frozenset())
        if occasion and occasion.spans != candidates[-1].spans:
            own = tuple(span for span in occasion.spans if span not in candidates[-1].spans)
            candidates.append(Vacuity(cause, own, inquiry.run(occasion.formula)))
    *weaker, strongest = candidates
    search = inquiry.ask(strongest.question)
    if search and search.outcome == "sat":
        return None
    proved = (each for each in weaker if inquiry.is_impossible(each.question))
    return next(proved, strongest if search else None)


def _occasion(assertion: Expr, with_premise: bool, inside: frozenset[Function]) -> _Occasion | None:
    """That the outermost quantifiers have a case, and if asked, that the premise holds in it."""
    match node := unwrapped(assertion):
        case Binary(op="implies") if with_premise:
            return _Occasion(node.left, (node.left.span,))
        case Quantified(op="all" | "no"):
            inner = _occasion(node.body, with_premise, inside) if node.op == "all" else None
            body, spans = inner or (conjunction(node.span, []), ())
            return _Occasion(existential(node, body), (declarations_span(node), *spans))
        case Let():
            inner = _occasion(node.body, with_premise, inside)
            return inner and inner._replace(formula=existential(node, inner.formula))
        case Unary(op="always"):
            inner = _occasion(node.operand, with_premise, inside)
            return inner and inner._replace(
                formula=Unary(node.span, FORMULA, "eventually", inner.formula)
            )
        case Call() if node.function not in inside and not is_in_library(node.function.span):
            return _occasion(inlined(node), with_premise, inside | {node.function})
        case Nary(op="and") if node.operands:
            parts = [_occasion(operand, with_premise, inside) for operand in node.operands]
            found = [part for part in parts if part]
            if len(found) == len(parts):
                either = Nary(node.span, FORMULA, "or", tuple(part.formula for part in found))
                return _Occasion(either, tuple(span for part in found for span in part.spans))
    return None
