import pytest

import alloy_kernel

CASES = {
    "an ordered signature's `one` child can stand anywhere": (
        "open util/ordering[S] sig S {} one sig Mid extends S {}",
        "run { Mid = first.next } for 4",
        "sat",
    ),
    "an order over `one` signatures is free": (
        "open util/ordering[S] abstract sig S {} one sig X, Y, Z extends S {}",
        "run { first = Z and last = X }",
        "sat",
    ),
    "children of an ordered signature can interleave": (
        "open util/ordering[S] abstract sig S {} sig X, Y extends S {}",
        "run { first + last in X and first.next in Y } for 2 X, 2 Y",
        "sat",
    ),
    "two orders on one signature are independent of a child's": (
        "open util/ordering[S] as s open util/ordering[T] as t sig S {} sig T extends S {}",
        "run { t/first = s/last } for 4 but 2 T",
        "sat",
    ),
    "a subsignature keeps within its scope": (
        "sig S {} sig T extends S {}",
        "run { #T = 3 } for 6 but 2 T",
        "unsat",
    ),
    "an atom never changes its signature": (
        "var sig S {} var sig X, Y extends S {}",
        "run { some x: X | eventually x in Y or eventually x in S - X }",
        "unsat",
    ),
    "a mutable subsignature's scope spans the trace": (
        "var abstract sig S {} var sig X extends S {} one sig Y extends S {}",
        "run { some disj x, y: X | after some X - x - y } for 3",
        "unsat",
    ),
    "a multiplicity is not assumed of other columns": (
        "sig A { r: A lone -> A }",
        "run { some a: A | not lone a.r[a] }",
        "sat",
    ),
    "a defined field follows what it is defined by": (
        "sig A { r: set A, twice = r.@r }",
        "check { twice = r.r }",
        "unsat",
    ),
    "a closed table has no row for a number that has no atom": (
        "sig S in Int {} fact { all i: Int | plus[i, 1] in S implies i in S }",
        "run { 7 not in S }",
        "sat",
    ),
    "a number that has no atom is not stored": (
        "one sig Box { n: Int, all_: set Int }",
        "run { Box.n = 7 and Box.all_ = 1 + plus[Box.n, 1] } for 4 Int",
        "unsat",
    ),
}


@pytest.mark.parametrize(("text", "command", "outcome"), CASES.values(), ids=CASES)
def test_verdict(text, command, outcome):
    assert alloy_kernel.parse(text).solve(command).outcome == outcome


def test_a_thousand_one_sigs_and_a_union_of_five_thousand_are_ordinary():
    names = [f"V{index}" for index in range(1000)]
    text = f"abstract sig V {{}} one sig {', '.join(names)} extends V {{}} sig P {{ v: V }}"
    model = alloy_kernel.parse(text)
    assert model.solve(f"check {{ P.v in {' + '.join(names * 5)} }}").outcome == "unsat"
    assert model.solve("run { P.v = V7 + V999 }").instance.eval("#P") == 2
