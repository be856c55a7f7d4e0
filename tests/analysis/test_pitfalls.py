"""A cause that no line states is named, and the fix that is named works as it is written."""

import re

import pytest

import alloy_kernel

ORDER = "open util/ordering[A] "
FAMILY = f"{ORDER} abstract sig P {{}} sig A, B extends P {{}}"
GRAPH = "sig M {} sig N { r: set N }"
NAMED = "sig P { name: disj String }"
STARVED, EMPTY = "makes the scope of `A` exact", "`A` is ordered, so it needs a first atom"
PAIRS = "pairs every atom of `univ` with itself, integers included"


def fixed(text, scope, explanation):
    """The model as a user would change it, reading only the explanation."""
    for old, new in re.findall(r"^`(.+?)` .*\n  Write `(.+)` in its place", explanation, re.M):
        assert text.count(old) == 1
        text = text.replace(old, new)
    scopes = re.findall(r"with `(for .+?)`", explanation)
    return f"{text} {scopes[0] if scopes else scope}"


@pytest.mark.parametrize(
    ("text", "scope", "causes"),
    [
        (f"{FAMILY} run {{ some B }}", "", [STARVED, "none of the 3 atoms that `P`"]),
        (f"{FAMILY} run {{ #B = 2 }}", "for 4 but 3 A", [STARVED, "1 of the 4 atoms"]),
        (f"{FAMILY} run {{ #B = 6 }}", "for 2", [STARVED]),
        (f"{FAMILY} sig C {{}} run {{ some B and #C = 4 }}", "", [STARVED]),
        (f"{FAMILY} one sig C extends P {{}} run {{ some B }}", "", [STARVED]),
        (
            f"{FAMILY} var sig On in B {{}} run {{ eventually some On }}",
            "for 3 but 2 steps",
            [STARVED],
        ),
        (f"{FAMILY} check {{ all b: B | no b }}", "", [STARVED, "something to test"]),
        (f"{FAMILY} check {{ no B }}", "", [STARVED, "there is a counterexample"]),
        (f"{ORDER} sig P {{}} sig A extends P {{}} run {{ some P - A }}", "for 5", [STARVED]),
        (
            f"{ORDER} sig P {{}} sig M, B extends P {{}} sig A extends M {{}} run {{ some B }}",
            "",
            [STARVED, "that `P` may have"],
        ),
        (
            f"open util/ordering[B] {FAMILY} sig C extends P {{}} run {{ some C }}",
            "",
            ["the scope of `A` and `B` exact"],
        ),
        (f"{ORDER} sig A {{}} run {{}}", "for 3 but 0 A", [EMPTY]),
        (f"{ORDER} sig A {{}} sig B {{}} run {{ #B = 2 }}", "for 0", [EMPTY]),
        (f"{ORDER} sig A {{}} check {{ no A }}", "for 0", [EMPTY]),
        (f"{FAMILY} run {{}}", "for 3 but 3 B", [EMPTY, "its siblings take all"]),
        (f"{NAMED} run {{ some P }}", "", ["`String` is empty"]),
        (f"{NAMED} run {{ #P = 5 }}", "for 5", ["`String` is empty"]),
        (f"{NAMED} check {{ lone P }}", "", ["`String` is empty"]),
        (f'{NAMED} run {{ #P = 3 and "a" in P.name }}', "", ["only the model's 1 literal"]),
        ("run { some s: String | s = s }", "", ["`String` is empty"]),
        (f"{GRAPH} run {{ some M and *r in N -> N }}", "", [f"`*r` {PAIRS}"]),
        (f"{GRAPH} run {{ #*r = 3 }}", "", [PAIRS]),
        (f"{GRAPH} run {{ #iden = 3 }}", "", [PAIRS]),
        (f"{GRAPH} fact {{ iden in r }} check {{ no r }}", "", [f"`iden` {PAIRS}"]),
        (f"{GRAPH} check {{ r = *r implies no r }}", "", [PAIRS]),
        (f"{GRAPH} run {{ iden in r and *(~r) in r }}", "", ["`iden` pairs", "`*(~r)` pairs"]),
        (f"{GRAPH} pred p[s: univ -> univ] {{ iden in s }} run {{ some M p[r] }}", "", [PAIRS]),
        ("sig E {} one sig O { le: E -> E } { iden in le } run { #E = 4 }", "", [PAIRS]),
        (f"{GRAPH} run {{ all x: univ | x in N }}", "", ["`univ` holds the integers"]),
        (f"{FAMILY} fact {{ some String }} run {{ some B }}", "", [STARVED, "`String` is empty"]),
    ],
)
def test_the_cause_is_named_and_its_fix_works(text, scope, causes):
    result = alloy_kernel.parse(f"{text} {scope}").solve()
    assert result.outcome == "unsat"
    explanation = result.explain()
    assert [cause for cause in causes if cause not in explanation] == []
    assert alloy_kernel.parse(fixed(text, scope, explanation)).solve().outcome == "sat"


@pytest.mark.parametrize(
    "text",
    [
        f"{FAMILY} run {{ some B and no B }}",
        f"{FAMILY} run {{ #P = 5 }}",
        f"{FAMILY} sig C {{}} run {{ #C = 4 }}",
        f"{FAMILY} check {{ some A }}",
        f"{FAMILY} check {{ lone B }} for 4 but 3 A",
        "sig P { name: lone String } run { #P = 4 }",
        f"{NAMED} run {{ #P = 3 }} for 3 but exactly 2 String",
        f"{GRAPH} run {{ some N and no n: N | n in n.*r }}",
        f"{GRAPH} run {{ some m: M | m -> m not in *r }}",
        f"{GRAPH} run {{ #N = 4 and r in iden }}",
        f"{GRAPH} pred p[s: univ -> univ] {{ s not in iden }} run {{ lone N and p[r] }}",
    ],
)
def test_a_rule_that_is_not_at_fault_is_not_blamed(text):
    assert alloy_kernel.parse(text).solve().explanation.diagnosis is None


def test_only_the_place_at_fault_is_named():
    model = alloy_kernel.parse(f"{FAMILY} {GRAPH} run {{ r in *r and iden in r and no String }}")
    assert [each.span.text for each in model.solve().explanation.diagnosis.pitfalls] == ["iden"]


def test_an_empty_order_promises_no_instance_beside_a_conflict():
    model = alloy_kernel.parse(f"{ORDER} sig A {{}} run {{ A != A }} for 0")
    explanation = model.solve().explain()
    assert EMPTY in explanation
    assert "there is an instance" not in explanation


def advice(text):
    """What the fix of the model's error quotes."""
    with pytest.raises(alloy_kernel.AlloyError) as error:
        alloy_kernel.parse(text).solve()
    return re.findall(r"`(.+?)`", error.value.diagnostics[0].fix)


@pytest.mark.parametrize(("written", "size"), [("exactly 2 A", 2), ("exactly 2..4 A", 4)])
def test_a_var_signature_gets_its_size_from_a_fact(written, size):
    scope, fact = advice(f"var sig A {{}} run {{}} for {written}")
    assert (
        alloy_kernel.parse(f"var sig A {{}} {fact} run {{}} for {scope}")
        .solve()
        .instance.eval(f"always #A = {size}")
    )


def test_a_var_subset_gets_its_size_from_a_fact():
    model = "sig B {} var sig A in B {}"
    [fact] = advice(f"{model} run {{}} for 3 but exactly 2 A")
    assert alloy_kernel.parse(f"{model} {fact} run {{}}").solve().instance.eval("always #A = 2")


def test_a_var_signature_is_ordered_through_a_static_one():
    static, subset = advice(f"{ORDER} var sig A {{}}")
    model = alloy_kernel.parse(f"open util/ordering[AnyA] {static} {subset} {{}}")
    assert model.solve("run { first in A and after no A }").outcome == "sat"
    assert advice(f"{ORDER} sig B {{}} var sig A in B {{}}")[0] == "B"


@pytest.mark.parametrize(("least", "greatest"), [(1, 6), (0, 8), (10, 40), (-3, 9), (-20, -2)])
def test_a_range_of_integers_is_told_its_width_and_its_bounds(least, greatest):
    width, bound = advice(f"run {{}} for 3 but {least}..{greatest} Int")
    model = alloy_kernel.parse(f"one sig O {{ n: {bound} }} run {{}} for 3 but {width}")
    found = sorted(each.eval("sum[O.n]") for each in model.solve().instances())
    assert found == list(range(least, greatest + 1))


@pytest.mark.parametrize(
    ("written", "formula"),
    [
        ("100 Int", "100 in Int"),
        ("1..6 seq", "#seq/Int = 6"),
        ("1..3 String", "#String = 3"),
    ],
)
def test_a_greatest_number_is_turned_into_a_scope(written, formula):
    scope = advice(f"run {{}} for 3 but {written}")[-1]
    assert alloy_kernel.parse(f"run {{ {formula} }} for 3 but {scope}").solve().outcome == "sat"


def test_a_range_of_lowercase_int_may_start_below_zero():
    with pytest.raises(alloy_kernel.AlloyError, match="Write `5 Int`"):
        alloy_kernel.parse("run {} for -3..9 int")
