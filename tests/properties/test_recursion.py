"""Recursive calls, unrolled in each way, against the evaluator in every instance."""

from itertools import product

import pytest
from properties.test_formulas import Setting, compare
from support.agreement import assert_same_verdict, seeds
from support.brute_force import all_traces
from support.random_formulas import Writer
from support.switches import switched

import alloy_kernel

LISTS = Setting(
    """
    sig A { r: lone A } sig S in A {} fact { lone S }
    pred even[c: lone A] { no c or odd[c.r] }
    pred odd[c: lone A] { some c and even[c.r] }
    pred meets[c: lone A, s: set univ] { meets[c.r, s] or some c & s }
    pred pairs[s: set A] { no s or some x: s | x.r in s - x and one x.r and pairs[s - x - x.r] }
    fun last[c: lone A]: lone A { no c.r implies c else last[c.r] }
    fun spread[s: set A, e: univ -> univ]: set A {
        A & s.e in s implies s else spread[s + A & s.e, e] }
    fun length[c: lone A]: Int { no c implies 0 else length[c.r].plus[1] }
    fun swap[s, t: set A]: set A { some s & S implies t else swap[t, s.r] }
    """,
    "for 3",
    {
        "names": {1: ["A", "S", "S", "S.r"], 2: ["r"]},
        "calls": {
            0: [
                *["even[S.r & {set}]", "odd[S]", "meets[S, {set}]", "pairs[A & {set}]"] * 2,
                *["length[S] = #{set}", "length[S & {set}] < 2"],
            ],
            1: ["last[S.r]", "spread[A & {set}, {relation}]", "swap[A & {set}, S.r]"],
        },
    },
    depth=2,
    commands=30,
)
NUMBERS = Setting(
    """
    sig A { n: lone Int, r: lone A } lone sig S in A {} fact { A.n in -1 + 0 + 2 and lone r }
    fun down[i: Int]: Int { (i <= 0 or i > 3) implies i else minus[1, down[minus[i, 1]]] }
    fun gcd[i, j: Int]: Int { j = 0 implies i else gcd[j, rem[i, j]] }
    fun end[c: lone A]: Int { no c.r implies (no c.n implies div[1, #c] else c.n) else end[c.r] }
    """,
    "for 2 but 3 Int",
    {
        "names": {1: ["A", "n.Int"], 2: ["r"]},
        "calls": {0: ["down[{number}] > 1", "gcd[{number}, A.n] = 1", "end[S] in A.n"]},
        "integers": ("(A.n)", "down[A.n]", "end[S]"),
    },
    depth=1,
    commands=30,
)
TRACES = Setting(
    """
    sig A { var r: lone A } one sig S in A {} fact { always lone r }
    pred ends[c: lone A] { no c or ends[c.r] }
    pred stays[s: set A] { no s or some x: s | x <: r' = x <: r and stays[s - x] }
    """,
    "for 2 but 1 Int, 2 steps",
    {"names": {1: ["A", "S"], 2: ["r"]}, "calls": {0: ["ends[S]", "stays[S + S.r]"]}, "time": True},
    depth=2,
    commands=20,
)


def command(writer, depth):
    call = writer.call(depth - 1)
    joined = f"{call} {writer.pick('and', 'or', 'iff', 'implies')} {writer.formula(depth)}"
    return f"{writer.pick('run', 'check')} {{ {'always' * writer.time} ({joined}) }}"


@pytest.mark.parametrize(
    ("setting", "switches"),
    [
        *product([LISTS, NUMBERS, TRACES], [{}, {"most_cases": 1, "shallow_depth": 0}]),
        (NUMBERS, {"binary_from_width": 1}),
    ],
)
def test_the_search_agrees_with_brute_force(setting, switches):
    with switched(**switches):
        compare(setting, lambda writer: command(writer, setting.depth))


@pytest.mark.parametrize("switches", [{"first_depth": 1}, {"shallow_depth": 1}], ids=str)
def test_calls_that_were_cut_short_change_no_verdict(switches):
    model = alloy_kernel.parse(NUMBERS.model)
    outcomes = set()
    for random in seeds(30):
        text = f"{command(Writer(random, **NUMBERS.vocabulary), 1)} {NUMBERS.scope}"
        with switched(**switches):
            outcome = model.solve(text).outcome
        assert outcome == model.solve(text).outcome, text
        outcomes.add(outcome)
    assert outcomes == {"sat", "unsat"}


def test_a_set_passed_for_one_atom_changes_no_verdict():
    model = alloy_kernel.parse(LISTS.model)
    traces = all_traces(model.module, model.solve("run {} for 3").scopes)
    calls = {0: ["even[A & {set}]", "length[A & {set}] < 2", "meets[A - S, {set}]"]}
    for random in seeds(30):
        text = f"{command(Writer(random, LISTS.vocabulary['names'], calls), 1)} for 3"
        assert_same_verdict(model.solve(text), traces, text)


def test_a_call_has_the_value_of_a_plain_search():
    """The evaluator is the other tests' judge, so it is held against Python's own recursion."""
    for random in seeds(20):
        edges = {(a, b) for a, b in product(range(5), repeat=2) if random.random() < 0.3}
        tuples = " + ".join(f"N{a} -> N{b}" for a, b in edges) or "none -> none"
        model = alloy_kernel.parse(
            f"abstract sig N {{ e: set N }} one sig N0, N1, N2, N3, N4 extends N {{}}"
            f"fact {{ e = {tuples} }} pred wins[n: N] {{ some m: n.e | not wins[m] }}"
        )

        def wins(node, path=(), edges=edges):
            if node in path:
                return None
            replies = {wins(b, (*path, node)) for a, b in edges if a == node}
            return True if False in replies else None if None in replies else False

        for node in range(5):
            for text, truth in ((f"wins[N{node}]", True), (f"not wins[N{node}]", False)):
                assert (model.solve(f"run {{ {text} }}").outcome == "sat") == (wins(node) is truth)
                holds = model.solve(f"check {{ {text} }}").outcome == "unsat"
                assert holds == (wins(node) is truth)
