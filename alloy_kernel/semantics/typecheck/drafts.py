"""Expressions between the two passes of type checking.

The first pass goes up the tree and gives each expression a `Draft`, with every type that it could
have. The second goes down: `settle` is told which of those types matter, and gives the typed node.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple, NoReturn, TypeVar

from alloy_kernel.diagnostics import AlloyError, Diagnostic, Span
from alloy_kernel.semantics.typed import Expr
from alloy_kernel.semantics.types import Products, products_of

T = TypeVar("T")
U = TypeVar("U")
Warnings = list[Diagnostic]


class Draft(NamedTuple):
    span: Span
    products: Products
    settle: Callable[[Products, Warnings], Expr]
    # `one A` and `A -> lone B` say how large a thing is, and stand only in a bound or after `in`.
    sized: str = ""  # "set" or "arrow" for those two


def settled(node: Expr) -> Draft:
    return Draft(node.span, products_of(node), lambda wanted, warnings: node)


def already_reported() -> AlloyError:
    """An error with no message, for what depends on a declaration whose error is reported."""
    return AlloyError([])


def each(check: Callable[[T], U], items: Iterable[T]) -> list[U]:
    """Check every item, even after one has failed, and then raise all their errors as one."""
    results = []
    failures = []
    for item in items:
        try:
            results.append(check(item))
        except AlloyError as error:
            failures.append(error)
    if failures:
        raise AlloyError(diagnostic for failure in failures for diagnostic in failure.diagnostics)
    return results


def both(first: Callable[[], T], second: Callable[[], U]) -> tuple[T, U]:
    """Like `each`, for two checks of different kinds."""
    try:
        result = first()
    except AlloyError as error:
        raise_after(error, second)
    return result, second()


def raise_after(error: AlloyError, check: Callable[[], object]) -> NoReturn:
    """Raise the error, together with those of one more check."""
    try:
        check()
    except AlloyError as other:
        raise AlloyError(error.diagnostics + other.diagnostics) from None
    raise error
