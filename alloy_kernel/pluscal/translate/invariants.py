"""Which definitions are checked, as invariants or as temporal properties."""

import re
from typing import NamedTuple

from alloy_kernel.diagnostics import AlloyError
from alloy_kernel.pluscal.parse.algorithm import Algorithm
from alloy_kernel.pluscal.parse.pluscal_tree import AstNode, Unreadable, mistake
from alloy_kernel.pluscal.translate.tla.tla_expressions import TlaTranslator
from alloy_kernel.pluscal.translate.tla.tla_temporal import Duty, Temporal
from alloy_kernel.pluscal.translate.translation_context import Env
from alloy_kernel.pluscal.translate.values.casts import as_formula
from alloy_kernel.pluscal.translate.values.tla_value import Check, TlaValue
from alloy_kernel.pluscal.translate.values.value_types import BOOLEAN


class Claims(NamedTuple):
    invariants: dict[AstNode, TlaValue]
    properties: dict[AstNode, tuple[list[Duty], list[Check]]]  # each state must pass the checks
    helpers: list[str]  # formulas that could be invariants, but that something else uses
    skipped: dict[str, str]  # what nothing uses and cannot be translated, with the reason


def find_claims(algorithm: Algorithm, expressions: TlaTranslator) -> Claims:
    """Those that are listed. Of a kind with no list, each formula that nothing else uses."""
    claims = Claims({}, {}, [], {})
    for name in (*algorithm.listed_invariants, *algorithm.properties):
        if name.text not in algorithm.definitions:
            raise mistake(name.span, f"`{name.text}` is not defined.")
    claims.invariants.update(
        {n: expressions.formula(n, Env()) for n in algorithm.listed_invariants}
    )
    claims.properties.update({n: _property(expressions, n) for n in algorithm.properties})
    if algorithm.is_configured:
        return claims
    used = _used_names(algorithm)
    for text, definition in algorithm.definitions.items():
        if text not in used and not definition.parameters and not definition.is_constant:
            try:
                _guess(algorithm, expressions, definition.name, claims)
            except AlloyError as error:
                if not _may_skip(algorithm, error):
                    raise
                claims.skipped[text] = error.diagnostics[0].message
    if not algorithm.listed_invariants:
        claims.helpers.extend(_helpers(algorithm, expressions, used))
    return claims


def _guess(algorithm: Algorithm, expressions: TlaTranslator, name: AstNode, claims: Claims) -> None:
    if Temporal(expressions).is_temporal(name, Env()):
        if not algorithm.properties:
            claims.properties[name] = _property(expressions, name)
    elif not algorithm.listed_invariants:
        value = expressions.value(name, Env())
        if value.type.atoms & BOOLEAN.atoms or not value.type.size:
            claims.invariants[name] = as_formula(expressions.atoms, value, name.span)


def _property(expressions: TlaTranslator, name: AstNode) -> tuple[list[Duty], list[Check]]:
    temporal = Temporal(expressions)
    own = list(temporal.duties(name, Env()))
    return [*dict.fromkeys(temporal.action_duties), *own], list(dict.fromkeys(temporal.checks))


def _may_skip(algorithm: Algorithm, error: AlloyError) -> bool:
    """A whole module may hold TLA+ for other tools. A slip in an invariant is still an error."""
    bodies = (each.body for each in algorithm.definitions.values())
    is_unread = any(isinstance(each, Unreadable) and each.error is error for each in bodies)
    is_module = re.search(r"-{4}\s*MODULE\b", algorithm.whole.span.source.text)
    return bool(is_module) and (is_unread or error.diagnostics[0].code == "unsupported")


def _helpers(algorithm: Algorithm, expressions: TlaTranslator, used: set[str]) -> list[str]:
    """Only those defined after the algorithm count, and not one that is a conjunct of another."""
    implied = {
        part.text for each in algorithm.definitions.values() for part in _conjuncts(each.body)
    }
    whole = algorithm.whole.span
    return [
        name
        for name, closure in expressions.definitions.items()
        if name in used - implied and closure.value and closure.value.type.atoms & BOOLEAN.atoms
        if closure.body.span.source is whole.source and closure.body.span.start > whole.end
        if all(name != each.text for each in algorithm.constraints)
    ]


def _conjuncts(node: AstNode) -> list[AstNode]:
    is_conjunction = node.kind in ("/\\", "all_of")
    return [part for arg in node.args for part in _conjuncts(arg)] if is_conjunction else [node]


def _used_names(algorithm: Algorithm) -> set[str]:
    used = set()
    for name, definition in algorithm.definitions.items():
        used |= _names_in(definition.body) - {name}
    *_, variables, _, routines, body = algorithm.whole.args
    asked = (*algorithm.assumptions, *algorithm.constraints, *algorithm.properties)
    return used.union(*map(_names_in, (variables, routines, body, *asked)))


def _names_in(node: AstNode) -> set[str]:
    """The names used, except labels and names being declared, which a definition may share."""
    if node.kind in ("label", "goto"):
        return set()
    declares = node.kind in ("macro", "macro_call", "procedure", "equal_to", "chosen_from")
    parts = node.args[1:] if declares else node.args
    return {node.text} if node.kind == "NAME" else set().union(*map(_names_in, parts))
