"""Symmetry breaking keeps some renaming of every instance, wherever its comparisons are cut."""

from unittest.mock import patch

import pytest
from support.agreement import seeds
from support.planted import planted
from support.switches import FROM_STAGE, breaking_symmetry, outcome, switched

import alloy_kernel
from alloy_kernel.sat import encoding

SHELVES = """
    abstract sig Book {}
    sig Classic, Novel extends Book {}
    sig Reader { owns: set Book, wants: one Novel }
    fact { Reader -> Classic in owns }
    fact { all n: Novel | one owns.n and one wants.n }
    fact { all r: Reader | one r.owns & Novel }
"""


def wants_an_own_book(classics):
    scope = f"exactly 2 Reader, exactly 2 Novel, exactly {classics} Classic, 1 Int"
    return f"check {{ some owns & wants }} for {scope}"


def test_a_small_question_reaches_symmetry_breaking_when_it_is_forced():
    with patch.object(encoding, "lex_leader_rules", wraps=encoding.lex_leader_rules) as spy:
        outcome(alloy_kernel.parse(SHELVES), wants_an_own_book(1), breaking_symmetry(3))
    assert spy.called


@pytest.mark.parametrize("length", [1, 2, 3, 20])
def test_constant_rows_do_not_end_the_comparison_of_a_relation(length):
    # If the classics use up the readers' comparison of `owns`, then the readers are sorted by
    # `wants` and the novels by `owns`, and a crossed pair has no naming that suits both.
    model = alloy_kernel.parse(SHELVES)
    for classics in (length - 1, length, length + 1):
        assert outcome(model, wants_an_own_book(classics), breaking_symmetry(length)) == "sat"


@pytest.mark.parametrize("formula", ["x not in S", "x in S", "x in S and y not in S", "y in S - x"])
def test_a_pinned_witness_need_not_be_the_greatest_atom(formula):
    model = alloy_kernel.parse("sig A {} sig S in A {} fact { one S }")
    command = f"run {{ some x, y: A | {formula} }} for exactly 3 A, 1 Int"
    assert outcome(model, command, breaking_symmetry(20)) == "sat"


def test_another_trace_of_a_configuration_may_have_another_witness():
    model = alloy_kernel.parse("sig A {} one sig S in A {} var sig P in A {}")
    result = model.solve("run { some x: A | always P = x } for exactly 2 A, 1 steps, 1 Int")
    other = result.move("trace", result.instance)
    assert {result.instance.eval("P = S"), other and other.eval("P = S")} == {True, False}


@pytest.mark.parametrize("time", [False, True], ids=["static", "temporal"])
def test_a_planted_instance_is_found_at_every_length(time):
    for random in seeds(20 if time else 60):
        plant = planted(random, time)
        model, command = alloy_kernel.parse(plant.model), plant.command(exactly=True)
        for length in (1, 2, random.randint(3, 8), 1000):
            found = outcome(model, command, breaking_symmetry(length))
            assert found == "sat", (plant.model, command, length)


def test_the_rivals_order_keeps_every_instance_too(monkeypatch):
    def mirrored(encoding, length, is_thorough):
        monkeypatch.setattr(encoding.solver, "require_of_rival", encoding.solver.require)
        return encoding.mirrored_canonical(length)

    monkeypatch.setattr(encoding.Encoding, "lasting_canonical", mirrored)
    for random in seeds(40):
        plant = planted(random, time=random.random() < 0.3)
        model, command = alloy_kernel.parse(plant.model), plant.command(exactly=True)
        for length in (1, 3, 1000):
            switches = {"stage_conflicts": FROM_STAGE["short"], "rival_symmetry_length": length}
            assert outcome(model, command, switches) == "sat", (plant.model, command, length)


def test_joint_swaps_keep_a_renaming_of_every_pair_of_functions():
    model = alloy_kernel.parse("sig A { f, g: one B } sig B {}")
    for random in seeds(60):
        f, g = ([random.randrange(4) for _ in range(4)] for _ in "fg")
        rows = (f"a{at}.f = b{f[at]} and a{at}.g = b{g[at]}" for at in range(4))
        atoms = "disj a0, a1, a2, a3: A, disj b0, b1, b2, b3: B"
        command = f"run {{ some {atoms} | {' and '.join(rows)} }} for exactly 4 A, exactly 4 B"
        switches = breaking_symmetry(random.choice([2, 5, 1000]))
        assert outcome(model, command, {**switches, "pins_witnesses": False}) == "sat", command


def test_joint_swaps_settle_a_pigeonhole_argument_in_few_conflicts():
    model = alloy_kernel.parse("""
        sig Seat {} sig Guest { before, later: Seat }
        fact { all s: Seat | lone before.s and lone later.s }
    """)
    with switched(stage_conflicts=(0, 0, 0, 10**6)):
        result = model.solve(
            "check { Guest.later in Guest.before => Guest.before in Guest.later } for 14"
        )
    assert result.outcome == "unsat" and result.cost.conflicts < 30_000
