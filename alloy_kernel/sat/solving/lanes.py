"""A circuit simulated on many assignments at once. Each is a "lane": one bit of Python integers."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import compress, count
from operator import and_, neg, or_

from alloy_kernel.sat.circuit import Circuit
from alloy_kernel.sat.gates import ALL, FALSE, INPUT, TRUE

# An assignment to a list of literals, given as the indices of the true ones.
Valuation = tuple[int, ...]
Lanes = int  # a set of them

_ONE = ord("1")
_DIGITS = bytes.maketrans(b"01", b"\0\1")
_GATES_PER_CHECK = 256


class Sure(dict[int, Lanes]):
    """For each literal, the lanes where it holds whatever the inputs that are not `given` are."""

    def __init__(self, circuit: Circuit, given: dict[int, Lanes], lanes: Lanes) -> None:
        super().__init__({TRUE: lanes, FALSE: 0})
        self._gates, self._watch, self._given = circuit.gates, circuit.watch, given

    def __missing__(self, literal: int) -> Lanes:
        gate, sure, lanes = self._gates[abs(literal)], self.__getitem__, self[TRUE]
        if not len(self) % _GATES_PER_CHECK:
            self._watch.check()
        if gate[0] == INPUT:
            lanes &= self._given.get(literal, 0)
        elif gate[0] == ALL and literal < 0:
            lanes = reduce(or_, filter(None, map(sure, map(neg, gate[1:]))), 0)
        elif gate[0] == ALL:
            for part in gate[1:]:
                if not (lanes := lanes & self[part]):
                    break
        elif literal > 0:
            both = map(and_, map(sure, gate[1::2]), map(sure, gate[2::2]))
            lanes = reduce(or_, filter(None, both), 0)
        else:
            wires = iter(gate)
            next(wires)
            for a in wires:
                if not (lanes := lanes & (self[-a] | self[-next(wires)])):
                    break
        self[literal] = lanes
        return lanes


def to_lanes(valuations: Sequence[Valuation]) -> dict[int, Lanes]:
    """For each place that some valuation has, the lanes of those that have it."""
    digits: dict[int, bytearray] = defaultdict(bytearray(b"0" * len(valuations)).copy)
    for digit, valuation in enumerate(reversed(valuations)):
        for place in valuation:
            digits[place][digit] = _ONE
    return {place: int(own, 2) for place, own in digits.items()}


def from_lanes(columns: Sequence[Lanes], lanes: Lanes) -> Iterator[tuple[int, Valuation]]:
    """Each of these lanes, with the places of the columns that have it."""
    width = lanes.bit_length()
    places = [place for place, column in enumerate(columns) if column & lanes]
    table = b"".join([_flags(columns[place] & lanes, width) for place in places])
    for lane in numbers(lanes):
        yield lane, tuple(compress(places, table[lane::width]))


def numbers(lanes: Lanes) -> Iterator[int]:
    return compress(count(), _flags(lanes, 0))


def _flags(lanes: Lanes, width: int) -> bytes:
    return f"{lanes:0{width}b}".encode().translate(_DIGITS)[::-1]


def repeated(lanes: Lanes, width: int, times: int) -> Lanes:
    """At least so many copies, side by side."""
    for doubling in range((times - 1).bit_length()):
        lanes |= lanes << (width << doubling)
    return lanes
