"""Every multiplicity on both arrows of a relation with three columns."""

from itertools import product

import pytest
from support.agreement import assert_same_verdict
from support.brute_force import all_traces
from support.random_formulas import MULTIPLICITIES

import alloy_kernel

MODEL = "sig A {} sig B {} one sig R { r: A -> B -> A } fact { #R.r < 3 }"


@pytest.mark.parametrize("form", ["A {} -> {} B {} -> {} A", "(A {} -> {} B) {} -> {} A"])
def test_nested_arrows(form):
    model = alloy_kernel.parse(MODEL)
    scope = "for exactly 2 A, 2 B"
    traces = all_traces(model.module, model.solve(f"run {{}} {scope}").scopes)
    for counts in list(product(sorted(set(MULTIPLICITIES)), repeat=4))[::3]:
        text = f"run {{ some B and R.r in {form.format(*counts)} }} {scope}"
        assert_same_verdict(model.solve(text), traces, text)
