"""Integers as bit vectors: each operator compares them by value, as brute force does."""

import pytest
from properties.test_formulas import SETTINGS, Setting, compare
from support.switches import switched

import alloy_kernel

# Integers stand in every column, and two stored ones are often equal.
RELATIONS = Setting(
    "sig A { n: lone Int } one sig B { m: Int }",
    "for 2 but 2 Int",
    {
        "names": {
            1: ["A", "(A.n)", "(A.n)", "(B.m)", "(B.m)", "Int", "univ", "(0 + 1)"],
            2: ["n", "m", "(~n)", "(n + m)", "(B.m -> A.n)", "(A.n -> Int)", "iden"],
        }
    },
    depth=2,
    commands=250,
)
CASES = {
    "relations": RELATIONS,
    "sums": Setting(
        RELATIONS.model,
        RELATIONS.scope,
        {"names": {1: ["A"], 2: ["(n.~n)"]}, "integers": ("(A.n)", "(B.m)", "(A.n + B.m)")},
        depth=1,
        commands=100,
    ),
    **{name: SETTINGS[name] for name in ("wrapping integers", "varying integers")},
}


@pytest.mark.parametrize("name", CASES)
def test_random_formulas(name):
    def command(writer):
        return f"{writer.pick('run', 'check')} {{ {writer.formula(CASES[name].depth)} }}"

    with switched(binary_from_width=1):
        compare(CASES[name], command)


@pytest.mark.parametrize(
    "formula",
    [
        "some disj a, b: A | a.n = b.n and b in a.^(n + ~(b <: n))",
        "some a: A | a.n = B.m and (a.n -> a) ++ (B.m -> B) = B.m -> B",
        "not lone Int.(Pair.at)",
        "some a: A | (a.n <: Int -> a) = a.n -> a and some a.n",
        "some disj a, b: A | b in Pair.k.(a.n) and a in Pair.k.(b.n.plus[1])",
    ],
)
def test_corners_that_random_formulas_seldom_reach(formula):
    model = alloy_kernel.parse(
        RELATIONS.model + "one sig Pair { k: A lone -> lone Int, at: Int -> lone A }"
    )
    with switched(binary_from_width=1):
        assert model.solve(f"run {{ {formula} }} for 2 but 3 Int").outcome == "sat"
