"""Two's-complement circuits. A vector has its lowest bit first, and is sign-extended at need."""

from collections.abc import Sequence

from alloy_kernel.sat.circuit import Circuit
from alloy_kernel.sat.gates import FALSE, TRUE

Bits = list[int]


def resized(bits: Bits, width: int) -> Bits:
    return bits[:width] + bits[-1:] * (width - len(bits))


class BitVectors:
    """Each operation is right modulo two to the power of the `width` that it is given."""

    def __init__(self, circuit: Circuit) -> None:
        self._circuit = circuit

    def add(self, a: Bits, b: Bits, width: int, carry: int = FALSE) -> Bits:
        circuit, total = self._circuit, []
        for x, y in zip(resized(a, width), resized(b, width), strict=True):
            same = circuit.iff(x, y)
            total.append(circuit.iff(same, carry))
            carry = circuit.choose(same, x, carry)
        return total

    def subtract(self, a: Bits, b: Bits, width: int) -> Bits:
        return self.add(a, [-bit for bit in b], width, TRUE)

    def multiply(self, a: Bits, b: Bits, width: int) -> Bits:
        total = [FALSE] * width
        a = resized(a, width)
        for shift, y in enumerate(resized(b, width)):
            row = [FALSE] * shift + [self._circuit.both(x, y) for x in a[: width - shift]]
            total = self.add(total, row, width)
        return total

    def divide(self, a: Bits, b: Bits) -> tuple[Bits, Bits]:
        """Quotient and remainder, toward zero. By zero they are minus the sign of `a`, and `a`."""
        circuit, width = self._circuit, max(len(a), len(b)) + 1
        dividend, divisor = self._negate_if(a[-1], a, width), self._negate_if(b[-1], b, width)
        quotient: Bits = []
        rest = [FALSE] * (width + 1)
        for bit in reversed(dividend):
            rest = [bit, *rest[:-1]]
            reduced = self.subtract(rest, divisor, width + 1)
            quotient.insert(0, -reduced[-1])
            rest = self.choose(reduced[-1], rest, reduced)
        signed = self._negate_if(-circuit.iff(a[-1], b[-1]), quotient, width)
        is_zero = circuit.both(-circuit.any(a), -circuit.any(b))
        return self.choose(is_zero, [FALSE], signed), self._negate_if(a[-1], rest, width)

    def _negate_if(self, condition: int, a: Bits, width: int) -> Bits:
        return self.choose(condition, self.subtract([FALSE], a, width), resized(a, width))

    def choose(self, condition: int, a: Bits, b: Bits) -> Bits:
        return [self._circuit.choose(condition, x, y) for x, y in _aligned(a, b)]

    def select(self, options: Sequence[tuple[int, Bits]], width: int) -> Bits:
        """A multiplexer over (selector, vector) pairs. Exactly one selector must hold."""
        sized = [(chosen, resized(bits, width)) for chosen, bits in options]
        return [self._circuit.select([(x, bits[i]) for x, bits in sized]) for i in range(width)]

    def equal(self, a: Bits, b: Bits) -> int:
        return self._circuit.all([self._circuit.iff(x, y) for x, y in _aligned(a, b)])

    def less(self, a: Bits, b: Bits) -> int:
        *places, (a_sign, b_sign) = _aligned(a, b)
        result = FALSE
        for x, y in [*places, (-a_sign, -b_sign)]:
            result = self._circuit.pairs((-x, y, -x, result, y, result))
        return result


def _aligned(a: Bits, b: Bits) -> list[tuple[int, int]]:
    width = max(len(a), len(b))
    return list(zip(resized(a, width), resized(b, width), strict=True))
