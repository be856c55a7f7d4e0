"""For each shortcut, a model that is just outside it. The solver must still find the instance."""

import pytest
from support.switches import ALONE, outcome

import alloy_kernel

TIME = "sig A {} var sig P, Q in A {}"
ORDERED = "open util/ordering[T] as t"

# A check here is false, and a run has an instance.
CASES = {
    "`all` over a varying set stays outside `always`": (
        TIME,
        "check { (all x: P | always x in Q) implies always P in Q } for 2 but 2 steps",
    ),
    "`all` over an empty set holds whatever its body": (
        TIME,
        "run { some A and (all x: P | no A) } for 2 but 1 steps",
    ),
    "`eventually always` is weaker than `always`": (
        TIME,
        "check { (eventually always some P) implies some P } for 1 but 2 steps",
    ),
    "`*` has no pair for an atom that is gone": (
        "var sig A { var r: set A }",
        "run { some x: A | after no x.*r } for 1 but 2 steps",
    ),
    "each call has its own witness": (
        f"{TIME} pred has {{ some x: A | x in P }}",
        "run { always (one P and P != P') and after has and after after has } for 2 A, 2 steps",
    ),
    "a call and its negation are lowered apart": (
        f"{TIME} pred p {{ (some x: A | x in P) and (all x: A | x in Q) }}",
        "run { no P and always (p or not p) } for 2 but 1 steps",
    ),
    "a later witness comes from a later state": (
        TIME,
        "run { no P and eventually (some x: P & Q | x in A) } for 2 but 2 steps",
    ),
    "a witness after `after` comes from the next state": (
        TIME,
        "run { no P and after (some x: P & Q | x in A) } for 2 but 2 steps",
    ),
    "under `always`, each state has its own witness": (
        TIME,
        "run { P != P' and always (some x: A | P = x) } for 2 but 2 steps",
    ),
    "so it has under `always after`": (
        TIME,
        "run { always P != P' and always after (some x: A | P = x) } for 2 but 2 steps",
    ),
    "under `all`, each binding has its own inner witness": (
        "sig A {}",
        "run { #A = 2 and all x: A | some s: set A | some y: A | s = x and y = x } for 2 A",
    ),
    "a chosen set may hold two atoms": (
        "sig A {}",
        "run { #A = 2 and all x: A | some s: set A | s = A } for 2 A",
    ),
    "a witness that is a set is not pinned": (
        "sig A {}",
        "run { some s: set A | #s = 3 } for exactly 3 A",
    ),
    "a witness may be of either kind": (
        "sig A {} sig B {}",
        "run { some disj x, y: A + B | x + y in B } for 2 A, 2 B",
    ),
    "children of an abstract signature may take any of its atoms": (
        "abstract sig T {} sig A, B extends T {}",
        "run { #B = 2 } for 3 T, 2 A, 2 B",
    ),
    "cousins share the atoms of their grandparent": (
        "abstract sig T {} abstract sig U, V extends T {} sig A extends U {} sig B extends V {}",
        "run { one A and one B } for 2 T, 2 U, 2 V, 1 A, 1 B",
    ),
    "a child may come anywhere in its parent's order": (
        f"{ORDERED} abstract sig T {{}} sig A, B extends T {{}}",
        "run { t/first in B and t/last in A } for 2 T, 1 A, 1 B",
    ),
    "so may a `one` child": (
        f"{ORDERED} sig T {{}} one sig A extends T {{}}",
        "run { t/first.(t/next) = A } for 3 T",
    ),
    "a child's order may run against its parent's": (
        f"{ORDERED} open util/ordering[A] as a sig T {{}} sig A extends T {{}}",
        "run { t/lt[a/last, a/first] } for 4 T, 2 A",
    ),
    "whichever of the two is opened first": (
        f"open util/ordering[A] as a {ORDERED} sig T {{}} sig A extends T {{}}",
        "run { t/lt[a/last, a/first] } for 4 T, 2 A",
    ),
    "an order of one's own may leave out atoms of the scope": (
        "sig T {} one sig O { head: set T, tail: T -> T } { pred/totalOrder[T, head, tail] }",
        "run { #T = 2 and one O.tail } for 3 T",
    ),
    "`some` is no functional column": (
        "sig A { r: some A }",
        "run { some x: A | #x.r = 2 } for 2 A",
    ),
    "a multiplicity binds only keys that meet their own": (
        "sig A {} sig B {} one sig R { r: (A -> some B) -> lone A }",
        "run { some x: A, y: B | #y.(x.(R.r)) = 2 } for 2 A, 2 B",
    ),
    "a field's integers may change with its bound": (
        "var sig S in Int {} one sig A { var n: lone S - 0 }",
        "run { no S and after A.n = 1 } for 2 steps",
    ),
    "a scope allows as many atoms as it says": (
        "sig T {} sig A extends T {}",
        "run { #A = 3 } for 5 T, 3 A",
    ),
    "the past of a later lap differs at each depth": (
        "one sig A {} var sig P in A {}",
        "run { some P and eventually before before before some P } for 1 steps",
    ),
    "`always` looks at later laps of the loop": (
        "one sig A {} var sig P in A {}",
        "check { always not before some P } for 1 steps",
    ),
    "`until` looks for its goal round the loop": (
        "one sig A {} var sig P in A {}",
        "run { no P and after (some P and (some P until no P)) } for 2 steps",
    ),
    "the loop may lead to a fuller state than the first": (
        TIME,
        "run { no P and after #((eventually some Q) implies P else P - Q)' = 2 } for 2 A, 2 steps",
    ),
    "what fails at one length may hold at a greater": (
        "one sig C { var n: Int } fact { C.n = -4 always (C.n < 3 implies C.n' = C.n.plus[1]) }",
        "run { eventually C.n = 3 } for 8 steps",
    ),
    "a count includes the tuples that are certain": (
        "sig A {} one sig B, C extends A {}",
        "run { mul[#A, #A] = 9 } for 4 A",
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_the_instance_is_found_under_every_switch(name):
    text, command = CASES[name]
    model = alloy_kernel.parse(text)
    for switches in ALONE:
        assert outcome(model, f"{command}, 3 Int", switches) == "sat", switches


def test_a_static_field_holds_its_definition_still():
    model = alloy_kernel.parse("one sig A { copy = P } var sig P in A {}")
    for switches in ALONE:
        assert outcome(model, "run { P != P' } for 2 steps, 3 Int", switches) == "unsat", switches
