"""The refusal to list every integer of a great width, and the place in the model that asks it."""

from collections.abc import Callable
from typing import TypeVar

from alloy_kernel.diagnostics import Span
from alloy_kernel.sat.solving.watch import TooLarge

T = TypeVar("T")

WIDEST_AS_SET = 16


class TooManyIntegers(TooLarge):
    def __init__(self, bitwidth: int, is_exact: bool) -> None:
        super().__init__(bitwidth, is_exact)
        self._bitwidth, self._is_exact = bitwidth, is_exact

    def __str__(self) -> str:
        written = self.span.text if self.span else ""
        is_quotable = 0 < len(written) <= 60 and written.isprintable() and "`" not in written
        subject = f"`{written}`" if is_quotable else "this" if written else "this command"
        comfort = ": numbers are still computed exactly" if self._is_exact else ""
        return (
            f"Integers have {self._bitwidth} bits here, and {subject} has to list them all, which "
            f"is possible only up to {WIDEST_AS_SET} bits. State a smaller width, such as "
            f"`4 Int`{comfort}."
        )


def blaming(place: Span | None, compute: Callable[[], T]) -> Callable[[], T]:
    """Gives this place to a refusal that no part of the computation has given one."""
    if place is None:
        return compute

    def value() -> T:
        try:
            return compute()
        except TooManyIntegers as refusal:
            refusal.span = refusal.span or place
            raise

    return value
