from dataclasses import replace
from itertools import islice

import pytest

import alloy_kernel
from alloy_kernel.instances.confirm import violations
from alloy_kernel.instances.shape import shape_of
from alloy_kernel.notebook.stepper import Stepper

LAMPS = """
sig Lamp {}
var sig Lit in Lamp {}
fact { always lone (Lit - Lit') + (Lit' - Lit) }
"""


@pytest.mark.parametrize(
    ("formula", "size", "count"),
    [
        ("e = ~e and no e & iden", 5, 34),  # graphs
        ("e in N one -> one N", 7, 15),  # partitions of 7
        ("e in N -> one N", 4, 19),  # functions
        ("some a, b: N | e = a -> b", 4, 2),  # witnesses make no new shape
    ],
)
def test_each_shape_comes_once(formula, size, count):
    result = alloy_kernel.parse("sig N { e: set N }").solve(
        f"run {{ {formula} }} for exactly {size} N"
    )
    assert len(list(result.instances())) == count


def test_an_unrolled_trace_is_no_new_shape():
    result = alloy_kernel.parse("var lone sig On in Lamp {} one sig Lamp {}").solve(
        "run {} for 2 steps"
    )
    assert [instance.length for instance in result.instances()] == [1, 1, 2, 2, 2, 2]


def test_instances_start_again_from_the_first():
    result = alloy_kernel.parse("sig A { r: set A }").solve(0)
    first, again = ([i.trace for i in islice(result.instances(), 4)] for _ in range(2))
    assert first == again
    assert result.instance.trace is first[0]


@pytest.mark.parametrize(
    "claim",
    [
        "all a, b: N | b in a.e implies a.w = b.w or a in b.e",
        "all disj a, b, c: N | lone (a + b + c).w or no a.e.e",
        "(all a: N | lone a.e) and (all b: N | b not in b.^w)",
        "#e < 3",
    ],
)
def test_a_counterexample_has_no_tuple_that_can_simply_go(claim):
    result = alloy_kernel.parse("sig N { e: set N, w: lone N }").solve(f"check {{ {claim} }} for 6")
    trace = replace(result.instance.trace, witnesses=(), choices={})
    for name, value in trace.states[0].items():
        for row in value:
            smaller = replace(trace, states=({**trace.states[0], name: value - {row}},))
            assert list(violations(smaller, result.command)), (name, row)


def test_a_run_opens_on_something_of_everything_that_the_model_allows():
    text = "sig A { r: set B, never: set B } sig B { s: lone A } sig C {} fact { no never }"
    instance = alloy_kernel.parse(text).solve("run {} for 5").instance
    sizes = [instance.eval(f"#{name}") for name in ("A", "B", "C", "r", "s", "never")]
    assert sizes == [1, 1, 1, 1, 1, 0]


def test_the_first_instance_does_not_depend_on_the_time_limit():
    result = alloy_kernel.parse("sig A { r: set A }").solve("check { all a: A | no a.r }")
    result._answer = replace(result.answer, options=replace(result.answer.options, timeout=0))
    assert result.instance.eval("#r") == 1


def test_a_strategy_may_give_just_one_trace():
    found = alloy_kernel.parse("sig A {}").solve("check { no A }")
    result = alloy_kernel.Result(found.model, replace(found.answer, instances=None))
    assert [each.trace for each in result.instances()] == [found.answer.trace]
    assert "A = {A$0" in str(result)


@pytest.mark.parametrize("move", ["configuration", "trace", "initial", "fork"])
def test_next_does_not_repeat_what_a_move_has_shown(move):
    result = alloy_kernel.parse("sig A {} var sig On in A {} run {} for 2 but 2 steps").solve()
    stepper = Stepper(result)
    assert stepper.move(move)
    while stepper.next():
        pass
    shapes = [shape_of(each.trace) for each in stepper.shown]
    assert len(shapes) == len(set(shapes)) == len(list(result.instances()))


def test_the_trace_is_a_shortest_one():
    model = alloy_kernel.parse(LAMPS)
    for lamps in range(1, 8):
        result = model.solve(f"run {{ no Lit and eventually Lit = Lamp }} for exactly {lamps} Lamp")
        assert result.instance.length == lamps + 1
