"""Numbers in both settings of `ints`, and what is undefined among them."""

from alloy_kernel.diagnostics import Span
from alloy_kernel.instances.trace import Scopes, Tuples

_LONGEST_SHIFT = 255


class Undefined(Exception):
    """An expression has no value. The nearest formula around it is then unknown."""

    def __init__(self, span: Span, reason: str, fix: str | None = None) -> None:
        self.span = span
        self.reason = reason
        self.fix = fix


class Fault(Undefined):
    """It has none at any bit width, as after a division by zero."""


class Arithmetic:
    """Exact arithmetic: a number is unbounded, and needs an atom only to be used as a set."""

    wraps = False

    def __init__(self, scopes: Scopes) -> None:
        self.width = scopes.bitwidth
        self.atoms = scopes.integers
        self.has_faulted = self.has_overflowed = False

    def fit(self, number: int) -> int:
        return number

    def as_set(self, number: int, span: Span) -> Tuples:
        if number not in self.atoms:
            raise self._no_atom(number, span)
        return frozenset([(number,)])

    def apply(self, op: str, left: int, right: int, span: Span) -> int:
        if op == "add":
            return left + right
        if op == "sub":
            return left - right
        if op == "mul":
            return left * right
        if op in ("div", "rem"):
            return self._divide(op, left, right, span)
        return self._shift(op, left, right, span)

    def _divide(self, op: str, left: int, right: int, span: Span) -> int:
        if right == 0:
            raise self._fault(span, "it divides by zero")
        quotient = abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)
        return quotient if op == "div" else left - quotient * right

    def _shift(self, op: str, number: int, count: int, span: Span) -> int:
        if not 0 <= count <= _LONGEST_SHIFT:
            raise self._fault(span, f"it shifts by {count}, which is not in 0..{_LONGEST_SHIFT}")
        if op == "<<":
            return number << count
        if op == ">>>" and number < 0:
            if number not in self.atoms:
                raise self._no_atom(number, span)
            if count:
                number %= 1 << self.width
        return number >> count

    def _fault(self, span: Span, reason: str) -> Fault:
        self.has_faulted = True
        return Fault(span, reason)

    def _no_atom(self, number: int, span: Span) -> Undefined:
        self.has_overflowed = True
        needed = max(number, ~number).bit_length() + 1
        reason = f"it needs the atom {number}, which a bit width of {self.width} does not have"
        return Undefined(span, reason, f"Run the command with `{needed} Int` in its scope.")


class WrappingArithmetic(Arithmetic):
    """Two's complement in the bit width. Nothing is undefined."""

    wraps = True

    def __init__(self, scopes: Scopes) -> None:
        super().__init__(scopes)
        self.width = scopes.wrap_width

    def fit(self, number: int) -> int:
        half = 1 << (self.width - 1)
        return (number + half) % (2 * half) - half

    def as_set(self, number: int, span: Span) -> Tuples:
        return super().as_set(number, span) if self.atoms else frozenset()

    def apply(self, op: str, left: int, right: int, span: Span) -> int:
        return self.fit(super().apply(op, left, right, span))

    def _divide(self, op: str, left: int, right: int, span: Span) -> int:
        if right == 0:  # what a non-restoring divider leaves
            return (left < 0) - (left > 0) if op == "div" else left
        return super()._divide(op, left, right, span)

    def _shift(self, op: str, number: int, count: int, span: Span) -> int:
        count %= 1 << (self.width - 1).bit_length()  # a barrel shifter reads only the low bits
        if op == "<<":
            return number << count
        return (number % (1 << self.width) if op == ">>>" else number) >> count


def arithmetic_for(scopes: Scopes) -> Arithmetic:
    return WrappingArithmetic(scopes) if scopes.ints == "wrap" else Arithmetic(scopes)
