"""Which definitions are invariants."""

from collections.abc import Iterator

from alloy_kernel.pluscal.parse.algorithm import Algorithm
from alloy_kernel.pluscal.parse.pluscal_tree import AstNode, mistake
from alloy_kernel.pluscal.translate.tla.casts import as_formula
from alloy_kernel.pluscal.translate.tla.tla_expressions import TlaTranslator
from alloy_kernel.pluscal.translate.tla.value_types import BOOL, Scalar
from alloy_kernel.pluscal.translate.tla.values import TlaValue
from alloy_kernel.pluscal.translate.translation_context import Env


def find_invariants(
    algorithm: Algorithm, expressions: TlaTranslator
) -> Iterator[tuple[AstNode, TlaValue]]:
    """The definitions that `INVARIANT` lists, or else each boolean one that nothing else uses."""
    for name in algorithm.listed_invariants:
        if name.text not in algorithm.definitions:
            raise mistake(name.span, f"`{name.text}` is not defined.")
        yield name, expressions.formula(name, Env())
    if algorithm.listed_invariants:
        return
    used = _used_names(algorithm)
    for text, definition in algorithm.definitions.items():
        if text not in used and not definition.parameters and not definition.is_constant:
            value = expressions.value(definition.name, Env())
            if isinstance(value.type, Scalar) and BOOL in value.type.kinds:
                yield definition.name, as_formula(value, definition.name.span)


def unchecked_formulas(algorithm: Algorithm, expressions: TlaTranslator) -> list[str]:
    """Formulas that look like invariants but are not checked, because something else uses them.

    Only those defined after the algorithm count, and not one that is a conjunct of another.
    """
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


def _conjuncts(node: AstNode) -> list[AstNode]:
    is_conjunction = node.kind in ("/\\", "all_of")
    return [part for arg in node.args for part in _conjuncts(arg)] if is_conjunction else [node]


def _used_names(algorithm: Algorithm) -> set[str]:
    used = set()
    for name, definition in algorithm.definitions.items():
        used |= _names_in(definition.body) - {name}
    *_, variables, _, macros, body = algorithm.whole.args
    return used.union(*map(_names_in, (variables, macros, body, *algorithm.assumptions)))


def _names_in(node: AstNode) -> set[str]:
    """The names used, except labels and names being declared, which a definition may share."""
    if node.kind in ("label", "goto"):
        return set()
    declares = node.kind in ("macro", "macro_call", "equal_to", "chosen_from")
    parts = node.args[1:] if declares else node.args
    return {node.text} if node.kind == "NAME" else set().union(*map(_names_in, parts))
