import pytest

import alloy_kernel

SHAPES = """
abstract sig Shape {}
sig Circle, Square extends Shape {}
sig Pen {}
"""


def limits(text, scope):
    scopes = alloy_kernel.parse(text).solve(f"run {{}} {scope}").scopes
    return {sig.name: count for sig, count in scopes.limits.items()}


@pytest.mark.parametrize(
    ("scope", "expected"),
    [
        ("", {"Shape": 3, "Circle": 3, "Square": 3, "Pen": 3}),
        ("for 5 but 2 Circle", {"Shape": 5, "Circle": 2, "Square": 3, "Pen": 5}),
        ("for 1 but 2 Circle, 4 Square", {"Shape": 6, "Circle": 2, "Square": 4, "Pen": 1}),
        ("for 2 but exactly 4 Circle", {"Shape": 4, "Circle": 4, "Square": 0, "Pen": 2}),
    ],
)
def test_limits_are_derived(scope, expected):
    assert limits(SHAPES, scope) == expected


def test_a_limit_inherited_by_one_child_takes_nothing_from_a_sibling_declared_earlier():
    text = """
    sig Late extends Middle {}
    abstract sig Middle extends Top {}
    sig Early extends Middle {}
    sig Top {}
    """
    assert set(limits(text, "").values()) == {3}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("sig A, B {}\nrun {} for 2 A", "no scope for `B`"),
        ("one sig A {}\nrun {} for 2 A", "`one`"),
        ("some sig A {}\nrun {} for 0 A", "`some`"),
        ("sig A {} sig B in A {}\nrun {} for 2 but 1 B", "subset"),
        ("sig A {}\nrun {} for 2 but 3 steps", "no steps"),
        ("sig A { s: seq A }\nrun {} for 2 but 9 seq, 4 Int", "at most 7"),
        ("sig A {}\nrun {} for 100000", "100,000 atoms"),
        ("sig A { r: A -> A }\nrun {} for exactly 500 A", "125,000,000 tuples"),
        ("var sig A {}\nrun {} for 1 but 5000 steps", "5,000 steps"),
    ],
)
def test_a_bad_scope_is_refused_at_its_command(text, words):
    with pytest.raises(alloy_kernel.AlloyError) as caught:
        alloy_kernel.parse(text).solve(0)
    assert words in str(caught.value)
    assert caught.value.diagnostics[0].line == 2


def test_a_check_over_a_range_stops_at_the_first_size_that_fails():
    result = alloy_kernel.parse("sig A {} check { #A < 3 } for 1..6 A").solve(0)
    assert (result.outcome, list(result.scopes.limits.values())) == ("sat", [3])


def test_a_run_over_a_range_ends_at_the_last_size_with_an_instance():
    result = alloy_kernel.parse("sig A {} run { #A < 5 } for exactly 1..9:2 A").solve(0)
    assert result.instance.eval("#A") == 3


@pytest.mark.parametrize(
    ("formula", "scope", "bitwidth"),
    [
        ("Box.n = 7", "for 3", 4),
        ("Box.n = -8", "for 3", 4),
        ("Box.n = 8", "for 3", 5),
        ("Box.n = #A", "for 7", 4),
        ("Box.n = #A and A = Box.all_", "for exactly 20 A", 6),
        ("Box.n = plus[#A, #A]", "for exactly 5 A", 5),
        ("#A > Box.n", "for exactly 20 A", 4),
        ("#A > 100 or some A", "for 3 but 4 Int", 4),
    ],
)
def test_the_width_grows_for_literals_and_stored_counts(formula, scope, bitwidth):
    model = alloy_kernel.parse("sig A {} one sig Box { n: Int, all_: set A }")
    result = model.solve(f"run {{ {formula} }} {scope}")
    assert (result.outcome, result.scopes.bitwidth) == ("sat", bitwidth)


def test_a_huge_literal_costs_nothing_where_no_integer_is_stored():
    model = alloy_kernel.parse("sig A { r: set A }")
    assert model.solve("run { some A.*r and mul[#A, 1000000] = 2000000 }").outcome == "sat"


@pytest.mark.parametrize("ints", ["exact", "wrap"])
@pytest.mark.parametrize(
    ("formula", "outcome"),
    [
        ("#A = 4", "sat"),
        ("#A > 2 and #A < 4", "sat"),
        ("#A < 0", "unsat"),
        ("1 = 2", "unsat"),
        ("some Int", "unsat"),
        ("some A and #A = plus[#A, 1]", "unsat"),
    ],
)
def test_atoms_can_be_counted_with_no_integer_atom(formula, outcome, ints):
    model = alloy_kernel.parse(f"sig A {{}} run {{ {formula} }} for 4 but 0 Int")
    assert model.solve(0, ints=ints).outcome == outcome


def test_with_no_integer_atom_numbers_wrap_just_past_the_count_of_atoms():
    model = alloy_kernel.parse("sig A {} run { 7 > 0 and 8 < 0 } for 4 but 0 Int")
    assert model.solve(0, ints="wrap").outcome == "sat"


@pytest.mark.parametrize(
    ("sigs", "outcome"),
    [
        ("sig Event {}", "unsat"),
        ("abstract sig Event {} sig Send extends Event {}", "unsat"),
        ("abstract sig Event {} sig Send, Drop extends Event {}", "sat"),
        ("sig Event {} sig Send extends Event {}", "sat"),
    ],
)
def test_only_a_divided_signature_is_ordered_in_a_scope_of_zero(sigs, outcome):
    model = alloy_kernel.parse(f"open util/ordering[Event] {sigs} run {{ no first }} for 0")
    assert model.solve(0).outcome == outcome


def test_strings_can_be_ordered():
    model = alloy_kernel.parse('open util/ordering[String] run { "b".next = "a" }')
    assert model.solve(0).instance.eval("first") == {('"b"',)}
