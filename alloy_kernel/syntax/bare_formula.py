"""Checks that a text holds only formulas, before a caller wraps it in braces."""

from dataclasses import replace

from alloy_kernel.diagnostics import AlloyError, Source
from alloy_kernel.syntax.parser import parse_expression
from alloy_kernel.syntax.skim import PARAGRAPH_KEYWORDS


def require_bare_formula(source: Source) -> None:
    """If this passes, no brace in the text can close the ones around it."""
    try:
        parse_expression(source)
    except AlloyError as error:
        (fault,) = error.diagnostics
        if fault.span.text not in PARAGRAPH_KEYWORDS:
            raise
        message = f"`{fault.span.text}` does not belong in this cell."
        fix = "Write only the formula, with no name and no braces around it."
        raise AlloyError([replace(fault, message=message, fix=fix)]) from None
