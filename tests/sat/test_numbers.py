"""Each form of number against Python's integers. Small widths reach only tables through a model."""

import itertools

import pytest

from alloy_kernel.sat.circuit import Circuit
from alloy_kernel.sat.numeric.numbers import BinaryInt, Count, IntOperators, OneHotInt
from alloy_kernel.sat.solving.watch import Watch

INTEGERS = range(-4, 4)


def binary(circuit):
    bits = list(circuit.inputs(3))
    values = {v: [x for place, x in enumerate(bits) if v >> place & 1] for v in INTEGERS}
    return BinaryInt(circuit, -4, 3, bits), values


def table(circuit):
    cases = dict(zip(INTEGERS, circuit.inputs(8), strict=True))
    return OneHotInt(circuit, cases), {value: [x] for value, x in cases.items()}


def count(circuit):
    literals = list(circuit.inputs(3))
    return Count(circuit, literals), {value: literals[3 - value :] for value in range(4)}


def read(number, holds):
    by_bits = sum(holds(x) << place for place, x in enumerate(number.bits))
    by_bits -= holds(number.bits[-1]) << len(number.bits)
    assert number.least <= by_bits <= number.greatest
    assert holds(number.is_(by_bits))
    assert holds(number.at_least(by_bits))
    assert not holds(number.at_least(by_bits + 1))
    return by_bits


def expected(op, a, b, wraps):
    if op in ("div", "rem"):
        quotient = int(a / b) if b else (a < 0) - (a > 0)
        return quotient if op == "div" else a - b * quotient
    if op in ("<<", ">>", ">>>"):
        places = b % 4 if wraps else max(b, 0)
        return a << places if op == "<<" else (a % 8 if op == ">>>" and places else a) >> places
    return {"add": a + b, "sub": a - b, "mul": a * b}[op]


@pytest.mark.parametrize("wraps", [False, True])
@pytest.mark.parametrize("forms", list(itertools.product([binary, table, count], repeat=2)))
def test_every_operator_on_every_pair(forms, wraps):
    circuit = Circuit(Watch())
    arithmetic = IntOperators(circuit, INTEGERS, wraps)
    (left, lefts), (right, rights) = forms[0](circuit), forms[1](circuit)
    operators = ("add", "sub", "mul", "div", "rem", "<<", ">>", ">>>")
    results = {op: arithmetic.apply(op, left, right) for op in operators}
    less, same = arithmetic.less(left, right), arithmetic.same(left, right)
    smaller = arithmetic.choose(less, left, right)
    for a, b in itertools.product(lefts, rights):
        holds = circuit.valuation(lefts[a] + rights[b])
        assert (holds(less), holds(same), read(smaller, holds)) == (a < b, a == b, min(a, b))
        for op, result in results.items():
            value = expected(op, a, b, wraps)
            assert read(result, holds) == ((value + 4) % 8 - 4 if wraps else value), (op, a, b)
