"""Which definitions are invariants."""

from __future__ import annotations

from collections.abc import Iterator

from alloy_kernel.pluscal.parse.algorithm import Algorithm
from alloy_kernel.pluscal.parse.pluscal_tree import Node, mistake
from alloy_kernel.pluscal.translate.tla.casts import as_formula
from alloy_kernel.pluscal.translate.tla.tla_expressions import Expressions
from alloy_kernel.pluscal.translate.tla.value_types import BOOL, Scalar
from alloy_kernel.pluscal.translate.tla.values import Value
from alloy_kernel.pluscal.translate.translation_context import Scope


def find_invariants(algorithm: Algorithm, expressions: Expressions) -> Iterator[tuple[Node, Value]]:
    """Those that `INVARIANT` lists; or else each formula that nothing else uses."""
    for name in algorithm.listed_invariants:
        if name.text not in algorithm.definitions:
            raise mistake(name.span, f"`{name.text}` is not defined.")
        yield name, expressions.formula(name, Scope())
    if algorithm.listed_invariants:
        return
    used = _used_names(algorithm)
    for text, definition in algorithm.definitions.items():
        if text not in used and not definition.parameters and not definition.is_constant:
            value = expressions.value(definition.name, Scope())
            if isinstance(value.type, Scalar) and BOOL in value.type.kinds:
                yield definition.name, as_formula(value, definition.name.span)


def unchecked_formulas(algorithm: Algorithm, expressions: Expressions) -> list[str]:
    """Those after the algorithm, where invariants stand, that are not even conjuncts of one."""
    implied = {
        part.text for each in algorithm.definitions.values() for part in _conjuncts(each.body)
    }
    skipped = set() if algorithm.listed_invariants else _used_names(algorithm) - implied
    return [
        name
        for (name, types), written in expressions.operators.written.items()
        if name in skipped and written and not types and written.body.form == "formula"
        if written.span.source is algorithm.whole.span.source
        if written.span.start > algorithm.whole.span.end
    ]


def _conjuncts(node: Node) -> list[Node]:
    is_conjunction = node.kind in ("/\\", "all_of")
    return [part for arg in node.args for part in _conjuncts(arg)] if is_conjunction else [node]


def _used_names(algorithm: Algorithm) -> set[str]:
    used = set()
    for name, definition in algorithm.definitions.items():
        used |= _names_in(definition.body) - {name}
    *_, variables, _, macros, body = algorithm.whole.args
    return used.union(*map(_names_in, (variables, macros, body, *algorithm.assumptions)))


def _names_in(node: Node) -> set[str]:
    """But for labels and the names of processes and macros, which a definition may share."""
    if node.kind in ("label", "goto"):
        return set()
    declares = node.kind in ("macro", "macro_call", "equal_to", "chosen_from")
    parts = node.args[1:] if declares else node.args
    return {node.text} if node.kind == "NAME" else set().union(*map(_names_in, parts))
