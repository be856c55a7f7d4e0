"""Integers as bit vectors: each operator compares them by value, as brute force does."""

from dataclasses import replace

import pytest
from properties.test_formulas import SETTINGS, Setting, compare
from support.agreement import seeds
from support.random_formulas import Writer
from support.switches import switched

import alloy_kernel
from alloy_kernel.diagnostics import AlloyError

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
# Membership in what a filter leaves of `Int`, and the neighbours of stored integers.
RANGES = Setting(
    """
    sig A { n: lone Int } one sig B { m: Int - 1 }
    fun range[lo, hi: Int]: set Int { { i: Int | lo <= i and i < hi } }
    pred within[s, t: set univ] { s in t }
    pred inside[s: set univ, lo, hi: Int] { some i: range[lo, hi] | i in s }
    pred covered[s: set univ, hi: Int] { all a: A | some i: range[a.n, hi] - B.m | i in s }
    """,
    "for 2 but 2 Int",
    {
        "names": {
            1: [
                *("A", "(A.n)", "(A.n)", "(B.m)", "(B.m)", "(Int - A.n)", "(univ - B.m)"),
                *("(range[B.m, 1])", "(range[-1, plus[B.m, 1]])", "(nexts[A.n])"),
                *(
                    "(B.m.next)",
                    "(Int.next)",
                    "(next.univ)",
                    "(A.n.prev)",
                    "(next.(A.n))",
                    "(prev.((A + B).(n + m)))",
                ),
                *("{ j: Int | plus[j, B.m] in Int }", "{ j: Int | j.next in A.n }"),
            ],
            2: ["n", "m"],
        },
        "calls": {
            0: [
                "within[{number}, range[{number}, {number}]]",
                "within[A.n, {set}]",
                "inside[{set}, {number}, {number}]",
                "covered[{set}, {number}]",
            ]
        },
        "integers": ("(A.n)", "(B.m)"),
    },
    depth=2,
    commands=150,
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
    "ranges": RANGES,
    "wrapping ranges": replace(RANGES, ints="wrap"),
    **{name: SETTINGS[name] for name in ("wrapping integers", "varying integers")},
}


@pytest.mark.parametrize("name", CASES)
def test_random_formulas(name):
    def command(writer):
        return f"{writer.pick('run', 'check')} {{ {writer.formula(CASES[name].depth)} }}"

    with switched(binary_from_width=1):
        compare(CASES[name], command)


@pytest.mark.parametrize("ints", ["exact", "wrap"])
def test_at_64_bits_the_evaluator_confirms_or_the_command_is_refused(ints):
    """Brute force cannot go there, but only there does the evaluator leave ranges unlisted."""
    model, outcomes = alloy_kernel.parse(RANGES.model), set()
    for random in seeds(100):
        writer = Writer(random, **RANGES.vocabulary)
        text = f"{writer.pick('run', 'check')} {{ {writer.formula(1)} }} for 2 but 64 Int"
        if any(hard in text for hard in ("mul[", "div[", "rem[")):
            continue  # a proof about a product of 64 bits may take for ever
        try:
            result = model.solve(text, ints=ints)
            outcomes.add(result.outcome)
            assert str(result)
        except AlloyError as refusal:
            outcomes.add(refusal.diagnostics[0].code)
    assert outcomes == {"sat", "unsat", "scope-too-large"}


@pytest.mark.parametrize(
    "formula",
    [
        "some disj a, b: A | a.n = b.n and b in a.^(n + ~(b <: n))",
        "some a: A | a.n = B.m and (a.n -> a) ++ (B.m -> B) = B.m -> B",
        "not lone Int.(Pair.at)",
        "#Int.next = 7 and not lone next.Int",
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
