"""Symmetry breaking keeps some renaming of every instance, wherever its comparisons are cut."""

from unittest.mock import patch

import pytest
from support.agreement import seeds
from support.planted import planted
from support.switches import breaking_symmetry, outcome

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
    with patch.object(encoding, "break_symmetries", wraps=encoding.break_symmetries) as spy:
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
