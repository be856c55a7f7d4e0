"""How large and how deep a model may be. Everything that walks a tree relies on these."""

import sys

from alloy_kernel.diagnostics import AlloyError, Span

MAX_CHARACTERS = 2_000_000
MAX_DEPTH = 500

# A walker takes a few frames for each level of a tree, and goes on into the functions it calls.
sys.setrecursionlimit(max(sys.getrecursionlimit(), 40 * MAX_DEPTH))


def too_long(span: Span) -> AlloyError:
    return AlloyError.at(
        "too-large",
        span,
        f"This text is longer than the limit of {MAX_CHARACTERS:,} characters.",
        "Split the model into modules, and `open` them.",
    )


def too_deep(span: Span) -> AlloyError:
    return AlloyError.at(
        "too-deep",
        span,
        f"This is nested deeper than the limit of {MAX_DEPTH} levels.",
        "Move a part of it into a `fun` or a `pred` of its own.",
    )
