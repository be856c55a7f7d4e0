import pytest
from support.traces import rows, trace_of

import alloy_kernel
from alloy_kernel.text.verdicts import scopes_text, trace_text, value_text


@pytest.mark.parametrize(
    ("command", "start"),
    [
        ("run { some A }", "Instance found"),
        ("run { A != A }", "No instance found"),
        ("check { no A }", "Counterexample found"),
        ("check { A = A }", "No counterexample found"),
    ],
)
def test_a_result_starts_with_its_verdict(command, start):
    assert str(alloy_kernel.parse("sig A {}").solve(command)).startswith(start)


def scopes(model, command, **options):
    result = alloy_kernel.parse(model).solve(command, **options)
    return scopes_text(result.scopes, result.command)


def test_scopes_are_those_really_used():
    model = "sig A {} sig B extends A {} sig C {} one sig D {} enum E { X, Y }"
    assert scopes(model, "run {} for 4 but 2 B, exactly 1 C") == (
        "Scope: 4 A, 2 B, exactly 1 C, 4 Int (-8 to 7)"
    )


def test_scopes_tell_of_steps_sequences_and_wrapping():
    assert scopes("sig A { var s: seq A }", "run {} for 2 but 3 steps", ints="wrap") == (
        "Scope: 2 A, 2 seq, 1..3 steps, 4 Int (-8 to 7; arithmetic wraps)"
    )


def test_scopes_tell_of_a_widened_bit_width():
    assert "widened to 6" in scopes("sig A { n: Int }", "run { A.n = 20 }")


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (True, "true"),
        (-3, "-3"),
        (frozenset(), "{}"),
        (rows("A$10->1 A$2->-1"), "{A$2->-1, A$10->1}"),
        (frozenset({('"a\n\x1b"b"',)}), r'{"a\n\x1b\"b"}'),
    ],
)
def test_values(value, text):
    assert value_text(value) == text


def test_a_trace_gives_what_never_varies_once():
    trace = trace_of("sig A { var f: set A }", {"A": "A$0"}, {"f": "A$0->A$0"}, loop=1)
    assert trace_text(trace).splitlines() == [
        "A = {A$0}",
        "State 0",
        "  A.f = {}",
        "State 1",
        "  A.f = {A$0->A$0}",
        "Then back to state 1, for ever",
    ]
