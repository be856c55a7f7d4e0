"""Atoms that stand for integers whose values the solver chooses, as bit vectors."""

from collections.abc import Callable

from alloy_kernel.logic.scopes import WIDEST
from alloy_kernel.sat.circuit import Circuit
from alloy_kernel.sat.gates import FALSE, TRUE
from alloy_kernel.sat.numeric.numbers import BinaryInt, CircuitInt, IntOperators

_MOST_SYMBOLS = 1 << 32  # more than fit in memory


class Symbols:
    """Extra atoms, numbered after the integers' own: a tag for each bit, `every`, the symbols.

    `every` stands for all integers at once. A symbol stands for one, and two may be equal. Tags
    only label the bits of a stored number, in `SymbolicAlgebra.inputs_of`.
    """

    def __init__(
        self, circuit: Circuit, arithmetic: IntOperators, first_integer: int, integers: range
    ) -> None:
        self._circuit = circuit
        self.arithmetic = arithmetic
        self._integers = integers
        self._zero = first_integer - integers.start
        self.listed = range(first_integer, self._zero + integers.stop)
        self.tags = range(self.listed.stop, self.listed.stop + WIDEST + 2)
        self.every = self.tags.stop
        self.end = self.every + _MOST_SYMBOLS
        self._numbers: dict[int, CircuitInt] = {}
        self._symbols: dict[CircuitInt, int] = {}
        self._equalities: dict[tuple[int, int], int] = {}
        self.inputs: dict[int, range] = {}  # of each symbol that `unknown` made

    def is_integer(self, atom: int) -> bool:
        return atom >= self.every or atom in self.listed

    def number(self, atom: int) -> CircuitInt:
        return self._numbers.get(atom) or self.arithmetic.constant(atom - self._zero)

    def value(self, symbol: int, holds: Callable[[int], bool]) -> int:
        *bits, sign = map(holds, self._numbers[symbol].bits)
        return sum(bit << place for place, bit in enumerate(bits)) - (sign << len(bits))

    def of(self, number: CircuitInt) -> int:
        """The symbol for a number that is within the bit width wherever the symbol is present."""
        if number not in self._symbols:
            symbol = self._symbols[number] = self.every + 1 + len(self._symbols)
            self._numbers[symbol] = number
        return self._symbols[number]

    def unknown(self) -> int:
        """A symbol made of new inputs: a sign, and each bit XOR the sign.

        So a number near 0 has few true inputs, and the same ones at every width.
        """
        circuit, integers = self._circuit, self._integers
        inputs = circuit.inputs(integers.stop.bit_length())
        sign, *differing = inputs
        bits = [*(-circuit.iff(sign, bit) for bit in differing), sign]
        symbol = self.of(BinaryInt(circuit, integers[0], integers[-1], bits))
        self.inputs[symbol] = inputs
        return symbol

    def same(self, one: int, other: int) -> int:
        """Whether two atoms for integers have a value in common."""
        if one == other or self.every in (one, other):
            return TRUE
        key = (one, other) if one < other else (other, one)
        if key[1] < self.every:
            return FALSE
        if key not in self._equalities:
            self._equalities[key] = self.arithmetic.same(*map(self.number, key))
        return self._equalities[key]
