"""Integers in a circuit, in one of three encodings: one-hot, a unary count, or binary."""

import operator
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from alloy_kernel.logic.integers import LONGEST_SHIFT, bits_for
from alloy_kernel.logic.switches import SWITCHES
from alloy_kernel.sat.circuit import Circuit
from alloy_kernel.sat.gates import FALSE, TRUE
from alloy_kernel.sat.numeric.bits import Bits, BitVectors, resized

Cases = dict[int, int]

_FEW_SUMMANDS = 64


class CircuitInt:
    """An integer from `least` to `greatest`. A subclass has one form, and derives the others."""

    by_cases = False
    offset: "tuple[CircuitInt, int] | None" = None  # it is known to be that number plus so much

    def __init__(self, circuit: Circuit, least: int, greatest: int) -> None:
        self.circuit = circuit
        self.least = least
        self.greatest = greatest
        self.width = max(bits_for(least), bits_for(greatest))

    @cached_property
    def bits(self) -> Bits:
        return [
            self.circuit.any([x for value, x in self.cases.items() if value >> place & 1])
            for place in range(self.width)
        ]

    @cached_property
    def cases(self) -> Cases:
        """A literal for each value that it may have. Exactly one of them holds."""
        return self.cases_among(range(self.least, self.greatest + 1))

    def cases_among(self, values: range) -> Cases:
        if self.by_cases:
            return {value: x for value, x in self.cases.items() if value in values}
        values = range(max(values.start, self.least), min(values.stop, self.greatest + 1))
        self.circuit.make_room(values.stop - values.start)
        return {value: self.is_(value) for value in values}

    def is_(self, value: int) -> int:
        if not self.least <= value <= self.greatest:
            return FALSE
        return self.circuit.all([x if value >> i & 1 else -x for i, x in enumerate(self.bits)])

    def at_least(self, value: int) -> int:
        if value <= self.least or value > self.greatest:
            return TRUE if value <= self.least else FALSE
        return self._at_least(value)

    def _at_least(self, value: int) -> int:
        return -BitVectors(self.circuit).less(self.bits, constant(self.circuit, value).bits)


class BinaryInt(CircuitInt):
    def __init__(self, circuit: Circuit, least: int, greatest: int, bits: Bits) -> None:
        super().__init__(circuit, least, greatest)
        self.bits = resized(bits, self.width)


class OneHotInt(CircuitInt):
    by_cases = True

    def __init__(self, circuit: Circuit, cases: Cases) -> None:
        cases = {value: x for value, x in cases.items() if x != FALSE} or {0: TRUE}
        super().__init__(circuit, min(cases), max(cases))
        self.cases = cases if len(cases) > 1 else {self.least: TRUE}

    def is_(self, value: int) -> int:
        return self.cases.get(value, FALSE)

    def _at_least(self, value: int) -> int:
        if len(self.cases) > SWITCHES.small_count:
            return super()._at_least(value)
        return self.circuit.any([x for case, x in self.cases.items() if case >= value])


class Count(CircuitInt):
    """How many of some literals hold."""

    def __init__(self, circuit: Circuit, literals: Sequence[int]) -> None:
        self._open = [x for x in literals if x != TRUE and x != FALSE]
        certain = literals.count(TRUE)
        super().__init__(circuit, certain, certain + len(self._open))
        self.by_cases = len(self._open) <= SWITCHES.small_count

    @cached_property
    def bits(self) -> Bits:
        ones = [BinaryInt(self.circuit, 0, 1, [x, FALSE]) for x in self._open]
        return total([*ones, constant(self.circuit, self.least)], _add_in_binary).bits

    @cached_property
    def cases(self) -> Cases:
        steps = [*self.circuit.thresholds(self._open, len(self._open)), FALSE]
        both = self.circuit.both
        return {self.least + k: both(steps[k], -steps[k + 1]) for k in range(len(steps) - 1)}

    def is_(self, value: int) -> int:
        return self.circuit.both(self.at_least(value), -self.at_least(value + 1))

    def _at_least(self, value: int) -> int:
        gates = len(self._open) * min(value - self.least, self.greatest - value)
        if gates > SWITCHES.small_counter:
            return super()._at_least(value)
        return self.circuit.at_least(self._open, value - self.least)


def constant(circuit: Circuit, value: int) -> CircuitInt:
    return OneHotInt(circuit, {value: TRUE})


def total(
    numbers: Sequence[CircuitInt], add: Callable[[CircuitInt, CircuitInt], CircuitInt]
) -> CircuitInt:
    """The sum of one or more numbers, as a balanced tree."""
    if len(numbers) == 1:
        return numbers[0]
    half = len(numbers) // 2
    if half > _FEW_SUMMANDS:  # adders that the circuit already has are not counted as work
        numbers[0].circuit.watch.check()
    return add(total(numbers[:half], add), total(numbers[half:], add))


def _add_in_binary(a: CircuitInt, b: CircuitInt) -> CircuitInt:
    least, greatest = a.least + b.least, a.greatest + b.greatest
    width = max(bits_for(least), bits_for(greatest))
    return BinaryInt(a.circuit, least, greatest, BitVectors(a.circuit).add(a.bits, b.bits, width))


def _quotient(a: int, b: int) -> int:
    if b == 0:
        return (a < 0) - (a > 0)
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


_OPERATORS: dict[str, Callable[[int, int], int]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": _quotient,
    "rem": lambda a, b: a - b * _quotient(a, b),
}


class IntOperators:
    """The operators. An undefined result is arbitrary: `logic/definedness.py` guards its uses."""

    def __init__(self, circuit: Circuit, integers: range, wraps: bool) -> None:
        self._circuit = circuit
        self._vectors = BitVectors(circuit)
        self._integers = integers
        self._bitwidth = integers.stop.bit_length()
        self._wraps = wraps
        self.zero = constant(circuit, 0)

    def constant(self, value: int) -> CircuitInt:
        return constant(self._circuit, self._wrap(value))

    def _wrap(self, value: int) -> int:
        half = self._integers.stop
        return (value + half) % (2 * half) - half if self._wraps else value

    def _wrapped(self, a: CircuitInt) -> CircuitInt:
        if not self._wraps or (a.least in self._integers and a.greatest in self._integers):
            return a
        if a.by_cases:
            return self._table((self._wrap(value), x, TRUE) for value, x in a.cases.items())
        return BinaryInt(self._circuit, self._integers[0], self._integers[-1], a.bits)

    def _binary(self, least: int, greatest: int, bits: Bits) -> CircuitInt:
        return self._wrapped(BinaryInt(self._circuit, least, greatest, bits))

    def _table(
        self, outcomes: Iterable[tuple[int, int, int]], exclusive: bool = False
    ) -> CircuitInt:
        """The number that equals v when x and y hold, for each outcome (v, x, y)."""
        terms: dict[int, list[int]] = {}
        for value, x, y in outcomes:
            terms.setdefault(value, []).extend((x, y))
        pairs = self._circuit.pairs
        return OneHotInt(self._circuit, {v: pairs(flat, exclusive) for v, flat in terms.items()})

    def count(self, literals: Sequence[int]) -> CircuitInt:
        return self._wrapped(Count(self._circuit, literals))

    def sum_of(self, members: Cases, exclusive: bool) -> CircuitInt:
        """The sum of those integers whose literals hold."""
        if exclusive:
            others = {value: x for value, x in members.items() if value}
            return OneHotInt(self._circuit, {**others, 0: -self._circuit.any(others.values())})
        return self.sum([(x, self.constant(value)) for value, x in members.items() if value])

    def sum(self, terms: Sequence[tuple[int, CircuitInt]]) -> CircuitInt:
        numbers = [self.choose(x, number, self.zero) for x, number in terms] or [self.zero]
        return total(numbers, lambda a, b: self.apply("add", a, b))

    def choose(self, condition: int, a: CircuitInt, b: CircuitInt) -> CircuitInt:
        if abs(condition) == TRUE:
            return a if condition == TRUE else b
        return self.select([(condition, a), (-condition, b)])

    def select(self, options: Sequence[tuple[int, CircuitInt]]) -> CircuitInt:
        """A multiplexer over (selector, number) pairs. Exactly one selector must hold."""
        if all(number.by_cases for _, number in options):
            cases = ((v, chosen, x) for chosen, number in options for v, x in number.cases.items())
            return self._table(cases, exclusive=True)
        least, greatest = min(n.least for _, n in options), max(n.greatest for _, n in options)
        width = max(number.width for _, number in options)
        bits = self._vectors.select([(chosen, number.bits) for chosen, number in options], width)
        return BinaryInt(self._circuit, least, greatest, bits)

    def apply(self, op: str, a: CircuitInt, b: CircuitInt) -> CircuitInt:
        if op not in _OPERATORS:
            return self._shift(op, a, b)
        compute = _OPERATORS[op]
        if a.by_cases and b.by_cases:
            sizes = len(a.cases), len(b.cases)
            if min(sizes) == 1 or sizes[0] * sizes[1] <= SWITCHES.small_table:
                return self._table(
                    (self._wrap(compute(v, w)), x, y)
                    for v, x in a.cases.items()
                    for w, y in b.cases.items()
                )
        if op in ("div", "rem"):
            most = max(-a.least, a.greatest, 1)
            bits = self._vectors.divide(a.bits, b.bits)[op == "rem"]
            return self._binary(-most, most, bits)
        corners = [compute(v, w) for v in (a.least, a.greatest) for w in (b.least, b.greatest)]
        width = max(map(bits_for, corners))
        vectors = self._vectors
        circuit_for = {"add": vectors.add, "sub": vectors.subtract, "mul": vectors.multiply}[op]
        bits = circuit_for(a.bits, b.bits, width)
        result = self._binary(min(corners), max(corners), bits)
        if op != "mul" and b.least == b.greatest:
            base, offset = a.offset or (a, 0)
            result.offset = base, compute(offset, b.least)
        return result

    def _shift(self, op: str, a: CircuitInt, count: CircuitInt) -> CircuitInt:
        if self._wraps:  # only the lowest bits of the count are read
            read = (self._bitwidth - 1).bit_length()
            count = BinaryInt(
                self._circuit, 0, (1 << read) - 1, [*resized(count.bits, read), FALSE]
            )
        places = count.cases_among(range(1, LONGEST_SHIFT + 1))
        options = [(x, self._shift_by(op, a, n)) for n, x in places.items()]
        return self.select([*options, (-self._circuit.any(places.values()), a)])

    def _shift_by(self, op: str, a: CircuitInt, places: int) -> CircuitInt:
        if op == "<<":
            bits = [FALSE] * places + a.bits
            return self._binary(a.least << places, a.greatest << places, bits)
        if op == ">>>" and a.least < 0:
            modulus = 1 << self._bitwidth
            unsigned = [*resized(a.bits, self._bitwidth), FALSE]
            a = self.choose(a.bits[-1], BinaryInt(self._circuit, 0, modulus - 1, unsigned), a)
        bits = a.bits[places:] or a.bits[-1:]
        return self._binary(a.least >> places, a.greatest >> places, bits)

    def less(self, a: CircuitInt, b: CircuitInt) -> int:
        if a.least == a.greatest or a.greatest < b.least or a.least >= b.greatest:
            return b.at_least(a.least + 1) if a.greatest >= b.least else TRUE
        if b.least == b.greatest:
            return -a.at_least(b.least)
        if a.by_cases and b.by_cases and max(len(a.cases), len(b.cases)) <= SWITCHES.small_count:
            return self._circuit.select([(x, b.at_least(v + 1)) for v, x in a.cases.items()])
        return self._vectors.less(a.bits, b.bits)

    def same(self, a: CircuitInt, b: CircuitInt) -> int:
        if a.least == a.greatest:
            return b.is_(a.least)
        if b.least == b.greatest:
            return a.is_(b.least)
        if a.by_cases and b.by_cases:
            return self._circuit.select([(x, b.cases.get(v, FALSE)) for v, x in a.cases.items()])
        return self._vectors.equal(a.bits, b.bits)

    def fits(self, a: CircuitInt) -> int:
        """Whether the number has an atom."""
        return self._circuit.both(
            a.at_least(self._integers.start), -a.at_least(self._integers.stop)
        )
