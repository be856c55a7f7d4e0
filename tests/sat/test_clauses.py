import itertools
import random

import pytest

from alloy_kernel.sat.circuit import Circuit
from alloy_kernel.sat.gates import FALSE, TRUE
from alloy_kernel.sat.solving.watch import Watch
from alloy_kernel.sat.solving.worker import CircuitSolver

INPUTS = 5
ASSIGNMENTS = list(itertools.product((False, True), repeat=INPUTS))


def grow(circuit, tables, rng):
    """Add a random gate, and note its truth table as plain Python computes it."""
    picked = [
        rng.choice(list(tables)[-12:] + list(tables)[:12]) for _ in range(rng.choice((2, 4, 8)))
    ]
    k = rng.randrange(len(picked) + 1)
    literal, meaning = rng.choice(
        [
            lambda: (circuit.all(picked[:3]), lambda v: all(v[:3])),
            lambda: (circuit.any(picked[:3]), lambda v: any(v[:3])),
            lambda: (circuit.pairs(picked), lambda v: any(map(min, v[::2], v[1::2]))),
            lambda: (circuit.iff(*picked[:2]), lambda v: v[0] == v[1]),
            lambda: (circuit.choose(*picked[:2], picked[-1]), lambda v: v[1] if v[0] else v[-1]),
            lambda: (circuit.at_most_one(picked), lambda v: sum(v) <= 1),
            lambda: (circuit.at_least(picked, k), lambda v: sum(v) >= k),
        ]
    )()
    table = [meaning(values) for values in zip(*[tables[x] for x in picked], strict=True)]
    assert tables.setdefault(literal, table) == table
    tables[-literal] = [not value for value in table]


@pytest.mark.parametrize("seed", range(60))
def test_clauses_allow_what_the_circuit_does_as_it_grows(seed):
    rng = random.Random(seed)
    circuit = Circuit(Watch())
    inputs = list(circuit.inputs(INPUTS))
    tables = {TRUE: [True] * len(ASSIGNMENTS), FALSE: [False] * len(ASSIGNMENTS)}
    for index, x in enumerate(inputs):
        tables[x] = [row[index] for row in ASSIGNMENTS]
        tables[-x] = [not row[index] for row in ASSIGNMENTS]
    loaded, sent, required = CircuitSolver("minisat22"), 0, []
    for _ in range(3):
        for _ in range(8):
            grow(circuit, tables, rng)
        required.append(rng.choice([x for x in list(tables)[-8:] if any(tables[x])]))
        loaded.add(circuit.gates[sent:], required[-1:])
        sent = len(circuit.gates)
        assumed = rng.choice(list(tables))
        for number, row in enumerate(ASSIGNMENTS):
            fixed = [x if value else -x for x, value in zip(inputs, row, strict=True)]
            expected = all(tables[x][number] for x in [*required, assumed])
            assert loaded.solve([assumed, *fixed], None, [])[0] == expected
            assert circuit.valuation(x for x in fixed if x > 0)(assumed) == tables[assumed][number]
