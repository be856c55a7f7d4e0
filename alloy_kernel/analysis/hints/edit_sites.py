"""The places in an answer at which an edit can be made."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from alloy_kernel.analysis.hints.ingredients import with_children
from alloy_kernel.semantics import typed
from alloy_kernel.semantics.typed import FORMULA, Expr, Var, children


class EditSite(NamedTuple):
    node: Expr
    scope: tuple[Var, ...]  # the variables that can be named here
    parent: EditSite | None = None
    position: int = 0  # among the parent's children
    sign: int = 1  # 1 if a truer formula here makes the answer truer, -1 if falser, 0 if neither

    def answer_with(self, node: Expr) -> Expr:
        """The whole answer, with `node` at this place."""
        if self.parent is None:
            return node
        parts = list(children(self.parent.node))
        parts[self.position] = node
        return self.parent.answer_with(with_children(self.parent.node, parts))

    @property
    def is_outermost(self) -> bool:
        """Whether it is the answer, or one of the formulas that the answer lists."""
        above = self.parent
        return above is None or (operator(above.node) == "and" and above.is_outermost)

    def inner(self) -> Iterator[EditSite]:
        node, scope = self.node, self.scope
        for position, child in enumerate(children(node)):
            if isinstance(node, typed.Let) and position:
                scope = _shadowed(scope, (node.variable,))
            elif isinstance(node, typed.Quantified) and position:
                scope = _shadowed(scope, node.decls[position - 1].variables)
            sign = self.sign * _sign(node, position) if child.type == FORMULA else 0
            yield EditSite(child, scope, self, position, sign)


def places(top: EditSite, is_open: Callable[[EditSite], bool]) -> Iterator[EditSite]:
    """Inner places first. Nothing is given of a place that is not open, nor of those in it."""
    if is_open(top):
        for inner in top.inner():
            yield from places(inner, is_open)
        yield top


def operator(node: Expr) -> str | None:
    return getattr(node, "op", None)


def _shadowed(scope: tuple[Var, ...], new: tuple[Var, ...]) -> tuple[Var, ...]:
    names = {each.name for each in new}
    return *(each for each in scope if each.name not in names), *new


def _sign(node: Expr, position: int) -> int:
    if isinstance(node, typed.Let | typed.Conditional):
        return 1 if position else 0
    if isinstance(node, typed.Call) or operator(node) in ("iff", "one", "set", "sum"):
        return 0
    is_premise = operator(node) == "implies" and position == 0
    return -1 if is_premise or operator(node) in ("not", "no", "lone") else 1
