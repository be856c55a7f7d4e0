"""Plain words for the place at which the parser stopped."""

from __future__ import annotations

from alloy_kernel.diagnostics import Diagnostic, Span
from alloy_kernel.syntax.automaton import Automaton


def explain(automaton: Automaton) -> Diagnostic:
    token = automaton.tokens[automaton.index]
    span = Span(automaton.source, token.start, token.end)
    return Diagnostic("syntax", span, f"`{span.text}` cannot stand here.")
