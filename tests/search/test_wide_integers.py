"""Java's `int` and `long`: what works without listing `Int`, and where the rest is refused."""

from itertools import islice

import pytest

import alloy_kernel
from alloy_kernel.diagnostics import AlloyError

MODEL = """
sig A { n: Int } one sig B { lo, hi: Int }
fun range[from, to: Int]: set Int { { i: Int | from <= i and i < to } }
"""
COUNTER = """
one sig C { var n: Int }
pred init { C.n = 2000000000 }
pred step { C.n' = (C.n < 2000000003 implies C.n.next else C.n) }
pred low { C.n in { i: Int | i < 2000000002 } }
"""

each_width = pytest.mark.parametrize("width", [32, 64])
each_arithmetic = pytest.mark.parametrize("ints", ["exact", "wrap"])


def solve(command, width, ints="exact", model=MODEL):
    return alloy_kernel.parse(f"{model}\n{command} for 2 but {width} Int").solve(ints=ints)


def number(instance, text):
    return instance.eval(f"int[{text}]")


@each_width
def test_the_midpoint_overflows_only_when_it_wraps(width):
    check = "check { 0 <= B.lo and B.lo <= B.hi implies div[plus[B.lo, B.hi], 2] >= 0 }"
    assert solve(check, width).is_pass
    found = solve(check, width, "wrap").instance
    assert number(found, "B.lo") + number(found, "B.hi") >= 2 ** (width - 1)


@each_arithmetic
@pytest.mark.parametrize("value", [-(2**63), 2**63 - 1])
def test_the_ends_of_long_are_literals(value, ints):
    run = f"run {{ B.lo = {value} and B.lo in min + max }}"
    assert number(solve(run, 64, ints).instance, "B.lo") == value


def test_a_long_literal_widens_a_width_that_is_not_stated():
    assert (
        alloy_kernel.parse(MODEL).solve("run { B.lo = 0x7fffffffffffffff }").scopes.bitwidth == 64
    )


@pytest.mark.parametrize(
    "command",
    [
        "run { B.lo = 9223372036854775808 }",
        "run { B.lo = -9223372036854775809 }",
        "run {} for 65 Int",
        "run {} for 2147483648",
    ],
)
def test_what_is_past_long_is_refused(command):
    with pytest.raises(AlloyError, match="the limit is"):
        alloy_kernel.parse(MODEL).solve(command)


@each_width
@each_arithmetic
@pytest.mark.parametrize(
    ("formula", "nearest"),
    [
        ("B.lo > 500", 501),
        ("lt[B.lo, B.hi] and lte[B.hi, -500]", -501),
        ("pos[B.lo] and zero[B.hi] and neg[negate[B.lo]]", 1),
        ("signum[B.lo] = -1", -1),
        ("larger[B.lo, 7] = 1000 and smaller[B.lo, 7] = 7", 1000),
        ("#A.n = 2 and min[A.n] = 70 and B.lo = max[A.n]", 71),
        ("(B.lo < 0 implies negate[B.lo] else B.lo) = 99 and B.lo != 99", -99),
        ("A.n = 40 + 50 and B.lo = (sum a: A | a.n)", 90),
        ("B.lo.prev = 1000", 1001),
        ("next[B.lo] = -1000 and B.hi in nexts[B.lo]", -1001),
        ("B.lo in range[300, 70000] - 300", 301),
        ("1000 in range[B.hi, B.lo]", 1001),
        ("some B.lo & range[300, 400] and B.lo in Int", 300),
        ("some i: range[300, 400] | B.lo = i", 300),
        ("some disj i, j: Int | i = 0 and j = B.lo and j >= 0", 1),
        ("some A and all a: A | some i: range[300, 400] | B.lo = plus[i, i]", 600),
        ("some A and all a: A | some i: Int | i > 9 and i < 99 and B.lo = mul[i, 3]", 30),
        ("B.lo in A + Int and some univ - A and some Int + A", 0),
    ],
)
def test_idioms_work_and_give_the_number_nearest_to_zero(formula, nearest, width, ints):
    assert number(solve(f"run {{ {formula} }}", width, ints).instance, "B.lo") == nearest


@each_width
@each_arithmetic
def test_the_ends_have_no_neighbour(width, ints):
    check = "check { (no B.lo.next iff B.lo = max) and (no B.lo.prev iff B.lo = min) }"
    assert solve(check, width, ints).is_pass


@each_width
def test_a_range_bounds_a_field(width):
    model = "one sig P { age: { i: Int | 18 <= i and i < 150 }, debt: Int - 0 }"
    assert number(solve("run {}", width, model=model).instance, "P.age") == 18
    assert solve("check { P.age < 150 and P.debt != 0 }", width, model=model).is_pass


@each_width
@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("run { some A and #Int > 0 }", "#Int"),
        ("run { B.hi = B.lo.next and B.hi in B.lo.^next }", "^next"),
        ("run { B.lo = max[Int] }", "max[Int]"),
        ("run { some A and one Int }", "one Int"),
        ("run { some A and all i: Int | i <= B.hi }", "all i: Int | i <= B.hi"),
        ("run { some A and one i: Int | i = B.hi }", "one i: Int | i = B.hi"),
        ("run { some chosen: set Int | 3 in chosen }", "chosen"),
        ("run { #range[1, 5] = 4 }", "{ i: Int | from <= i and i < to }"),
        ("run { B.lo in { i: Int | rem[i, B.hi] = 0 } }", "{ i: Int | rem[i, B.hi] = 0 }"),
        ("sig S { seen: set Int } run {}", "seen"),
        ("sig Small in Int {} run {}", "Small"),
    ],
)
def test_a_refusal_points_at_what_needs_every_integer(text, place, width):
    with pytest.raises(AlloyError, match="has to list them all") as refusal:
        solve(text, width)
    assert refusal.value.diagnostics[0].span.text == place


@each_width
def test_the_evaluator_lists_nothing(width):
    instance = solve("run { B.lo = 70000 }", width).instance
    assert instance.eval("#Int") == 2**width
    assert instance.eval("B.lo.next + next.(B.lo)") == {(70001,), (69999,)}
    assert instance.eval("B.lo & range[0, 80000]") == {(70000,)}
    assert instance.eval(
        "Int in univ and Int != univ and Int = univ & Int and B.lo -> 70001 in next"
    )
    for vast in ("Int", "next", "range[0, 5]", "#range[0, 5]", "Int - 0", "Int -> B", "~iden"):
        with pytest.raises(AlloyError, match="has no value here"):
            instance.eval(vast)


@each_width
def test_next_counts_pictures_and_xml(width):
    result = solve("run { no A and B.hi = 0 and B.lo in range[70000, 70003] }", width)
    found = [number(each, "B.lo") for each in islice(result.instances(), 5)]
    assert sorted(found) == [70000, 70001, 70002]
    assert result.count_instances().number == 3
    assert "70000" in result.instance.to_svg()
    assert f'bitwidth="{width}"' in result.instance.to_xml()
    assert '<atom label="70000"' in result.instance.to_xml()


@each_width
def test_explanations_and_vacuity(width):
    failed = solve("check { B.lo > 5 implies B.lo.next in range[0, 70000] }", width)
    assert "70000" in failed.explain()
    assert "range[0, 70000] has too many integers to list" in failed.explain()
    assert "too many integers" in solve("check { B.lo not in univ - A }", width).explain()
    model = MODEL + "fact big { B.lo > 70000 } fact small { B.lo in range[0, 9] }"
    assert solve("check { no A }", width, model=model).is_vacuous
    assert "small" in solve("run {}", width, model=model).explain()


@each_width
@each_arithmetic
def test_traces_and_reachable_states(width, ints):
    found = solve("check { init and always step implies always low }", width, ints, COUNTER)
    assert found.instance.length == 4
    states = alloy_kernel.parse(COUNTER).states(f"init step for {width} Int", ints=ints)
    assert states.count == 4


def test_the_formula_grows_in_step_with_the_width():
    check = "check { B.lo > 0 and B.hi > 0 implies plus[B.lo, B.hi] > B.lo }"
    narrow, wide = (solve(check, width).cost.gates for width in (16, 64))
    assert narrow < wide < 5 * narrow


def test_a_width_that_a_literal_forces_is_refused_at_the_set_too():
    with pytest.raises(AlloyError, match="21 bits") as refusal:
        alloy_kernel.parse("sig A { n: set Int } run { some a: A | a.n > 1000000 }").solve()
    assert refusal.value.diagnostics[0].span.text == "n"
