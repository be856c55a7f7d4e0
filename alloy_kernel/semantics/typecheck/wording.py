"""How messages speak of expressions and types."""

import re

from alloy_kernel.diagnostics import Span
from alloy_kernel.semantics import types
from alloy_kernel.semantics.typecheck.drafts import Draft
from alloy_kernel.semantics.typed import Field, Function, Sig
from alloy_kernel.semantics.types import Products

_LONGEST_EXCERPT = 40
_OPERATOR = re.compile(r"(?:[\s)]|(?://|--).*|/\*(?s:.*?)\*/)*+([^\s(]*)")


def excerpt(span: Span) -> str:
    return excerpt_of(span.text)


def excerpt_of(text: str) -> str:
    """The text on one line, cut in the middle if it is long."""
    text = " ".join(text.split())
    half = _LONGEST_EXCERPT // 2
    return text if len(text) <= _LONGEST_EXCERPT + 5 else f"{text[:half]} ... {text[-half:]}"


def quoted(span: Span) -> str:
    return f"`{excerpt(span)}`"


def kind_of(products: Products) -> str:
    """ "a formula", "a set of Person" or "a relation Person -> Course"."""
    lengths = sorted(types.arities(products))
    if len(lengths) > 1:
        return " or ".join(kind_of(types.with_arity(products, length)) for length in lengths)
    if products == types.TRUTH:
        return "a formula"
    if products == types.INTEGERS:
        return "an Int"
    if not types.has_tuple(products):
        return "an empty set" if lengths == [1] else f"an empty relation of {lengths[0]} columns"
    return ("a set of " if lengths == [1] else "a relation ") + types.show_products(products)


def described(draft: Draft) -> str:
    return f"{quoted(draft.span)} is {kind_of(draft.products)}"


def reference(meaning: Sig | Field | Function) -> str:
    match meaning:
        case Sig():
            return f"the signature `{meaning.name}`"
        case Field():
            return f"the field `{meaning.name}` of `{meaning.sig.name}`"
    return f"`{heading(meaning)}`"


def heading(function: Function) -> str:
    parameters = [f"{each.name}: {types.show_type(each.type)}" for each in function.variables]
    keyword = "pred" if function.result is None else "fun"
    return f"{keyword} {function.name}" + (f"[{', '.join(parameters)}]" if parameters else "")


def counted(count: int, noun: str) -> str:
    return f"{count or 'no'} {noun}{'' if count == 1 else 's'}"


def place_of_operator(whole: Span, left: Span) -> Span:
    """The whole operation, or only its operator if the operation runs over several lines."""
    is_before_operator = (
        left.source is whole.source and whole.start <= left.start < left.end < whole.end
    )
    if "\n" not in whole.text or not is_before_operator:
        return whole
    found = _OPERATOR.match(whole.source.text, left.end, whole.end)
    return Span(whole.source, *found.span(1)) if found else whole
