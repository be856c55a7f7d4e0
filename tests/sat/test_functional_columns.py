"""No operator claims that a column of its result is functional when it is not."""

from itertools import product

import pytest

import alloy_kernel

MODEL = """
    sig A {} sig S in A {}
    one sig R { free: A -> A, f, g: A -> lone A, i, j: A lone -> A, b: A lone -> lone A }
"""
OPERANDS = ["R.f", "R.g", "R.i", "R.j", "R.b", "R.free"]
FORMS = [
    *(f"{{0}} {operator} {{1}}" for operator in ("+", "&", "-", "++")),
    "({0}).({1})",
    "~({0}) & {1}",
    "^({0}) - {1}",
    "S <: {0} :> S.({1})",
    "x <: {0} - ({1}) :> x",
    "{{ y: x, z: y.({0}) | z not in y.({1}) }}",
    "x.({0}) -> ({1}).x",
    "S.({0}) -> x.({1})",
    "(some S implies {0} else {1})",
    "{{ y: x.({0}), z: y.({1}) | y != z }}",
]


def miscounts(relation):
    """`#` counts a functional column's rows at once. The sum looks at each pair by itself."""
    return f"#({relation}) != (sum p, q: A | p -> q in {relation} implies 1 else 0)"


@pytest.mark.parametrize("form", FORMS)
def test_every_tuple_is_counted(form):
    model = alloy_kernel.parse(MODEL)
    for operands in product(OPERANDS, repeat=2):
        command = f"run {{ some x: A | {miscounts(form.format(*operands))} }} for 2 but 4 Int"
        assert model.solve(command).outcome == "unsat", command
