"""The text to quote for a part of a node that has no span of its own."""

from alloy_kernel.diagnostics import Span
from alloy_kernel.semantics.typed import Quantified


def declarations_span(node: Quantified) -> Span:
    """A quantifier's declarations, `disj` included; all of it if a macro has scattered them."""
    first, last = node.decls[0].variables[0].span, node.decls[-1].bound.span
    if first.source is not last.source or last.end < first.end:
        return node.span
    text = first.source.text
    keyword = text.rfind("disj", 0, first.start) if node.decls[0].disjoint else -1
    return Span(first.source, first.start if keyword < 0 else keyword, last.end)
