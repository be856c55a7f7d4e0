"""Labels, `expect N` and `[]` that do not mean what they say, and the ways out that we offer."""

import pytest
from support.front_end import errors_of, resolved

from alloy_kernel.diagnostics import Source
from alloy_kernel.semantics.resolve import find_command, resolve_source

MODEL = """
sig User { boss: lone User }
pred dark { no User }
pred dusk { dark }
pred leads[u: User] { some boss.u }
pred boss { no User.boss }
fun heads: set User { User.boss }
fun above[u: User]: set User { u.^boss }
assert safe { no iden & boss }
let quiet = { no User }
let all_users = User
"""


def warnings_of(text):
    return resolved(MODEL + text).warnings


@pytest.mark.parametrize(
    ("text", "noun", "advice", "mended"),
    [
        ("run dark { some User }", "predicate", "`run dark` with no body", "run dark"),
        ("run dark { some User }", "predicate", "add `dark`", "run dark { dark and some User }"),
        ("run dark {}", "predicate", "another label", "run other {}"),
        ("run dark leads", "predicate", "call it in a body", "run dark { dark }"),
        ("late: run dark {}", "predicate", "`run dark` with no body", "late: run dark"),
        ("run dark { some dark: User | no dark }", "predicate", "`run dark`", "run dark"),
        ("run boss { some User.boss }", "predicate", "`run boss`", "run boss"),
        ("run leads {}", "predicate", "call it", "run leads { some u: User | leads[u] }"),
        ("check dark { no User }", "predicate", "To check it, add `dark`", "check dark { dark }"),
        ("check safe { no User }", "assertion", "`check safe` with no body", "check safe"),
        ("run safe {}", "assertion", "`check safe` with no body", "check safe"),
        ("pred safe {} check safe {}", "assertion", "`check safe`", "pred safe {} check safe"),
        ("run heads {}", "function", "`run heads` with no body", "run heads"),
        ("check heads {}", "function", "call it in the body", "check heads { no heads }"),
        ("run quiet {}", "macro", "call it in the body", "run quiet { quiet }"),
    ],
)
def test_a_label_that_names_something_unused(text, noun, advice, mended):
    (warning,) = warnings_of(text)
    assert warning.code == "label"
    assert f"the {noun} `{warning.span.text}`" in warning.message
    assert advice in warning.fix
    assert not warnings_of(mended)


@pytest.mark.parametrize(
    "text",
    [
        "dark: run { some User }",
        "run dark { not this/dark[] }",
        "run dark { dusk }",
        "run dark dusk",
        "check safe safe",
        "let via = dark\nrun dark { via }",
        "pred via { quiet } run quiet { via }",
        "run above { some User.above }",
        "pred loop { loop } run loop { loop }",
        "run User {}",
        "fact named {} run named {}",
        "open util/ordering[User] run first {} run add {}",
    ],
)
def test_a_label_that_misleads_nobody(text):
    assert not warnings_of(text)


def test_a_label_may_name_a_predicate_of_an_opened_file(tmp_path):
    (tmp_path / "lamps.als").write_text("pred dark {} private pred dim {}")
    source = Source("main.als", "open lamps run dark {} run dim {}", tmp_path / "main.als")
    assert [each.span.text for each in resolve_source(source).warnings] == ["dark"]


def test_a_broken_predicate_behind_a_label_is_reported_once():
    assert len(errors_of("pred p {} pred q { no Missing } run p { q }")) == 1


@pytest.mark.parametrize("body", ["", "some s: seq User | some s", "some sig$"])
def test_a_new_command_hands_over_its_warnings(body):
    warnings = []
    find_command(resolved(MODEL), f"run dark {{ {body} }} expect 2", warnings)
    assert [each.code for each in warnings] == ["label", "expect"]


@pytest.mark.parametrize(("verb", "sought"), [("run", "instances"), ("check", "counterexamples")])
def test_expect_is_no_count(verb, sought):
    (warning,) = warnings_of(f"{verb} {{}} for 4 expect 4")
    assert (warning.code, warning.span.text) == ("expect", "4")
    assert f"not a count of {sought}" in warning.message
    for mended in ("expect 0", "expect 1"):
        assert f"`{mended}`" in warning.fix
        assert not warnings_of(f"{verb} {{}} for 4 {mended}")


@pytest.mark.parametrize("element", ["User", "Int", "String"])
@pytest.mark.parametrize(
    "place",
    [
        "sig Team { us: @ }",
        "sig Team, Club { var us, them: @ }",
        "pred p[us: @] {}",
        "fun f[us: set univ]: @ { BODY }",
        "run { some us: @ | some us }",
    ],
)
def test_an_array_type(place, element):
    def declared(bound):
        columns = "Int -> " * (bound.count("->") + bound.count("seq"))
        return warnings_of(place.replace("@", bound).replace("BODY", columns + element))

    for brackets, bounds in [
        ("[]", [f"set {element}", f"seq {element}", element]),
        ("[][]", [f"Int -> Int -> lone {element}", element]),
    ]:
        (warning,) = declared(element + brackets)
        assert (warning.code, warning.span.text) == ("array", element + brackets)
        for bound in bounds:
            assert f"`{bound}`" in warning.fix
            assert not declared(bound)


@pytest.mark.parametrize(
    "text",
    [
        "sig Team { us: set User[] }",
        "sig Team { us: seq User[][] }",
        "sig Team { us: Int -> User[] }",
        "sig Team { us: (User + Team)[] }",
        "sig Team { us: set User, lead: us[] }",
        "run { some u: User | u[] in User }",
    ],
)
def test_other_brackets_that_do_nothing(text):
    (warning,) = warnings_of(text)
    assert warning.code == "array"
    assert warning.fix.startswith("Leave it out.")
    assert not warnings_of(text.replace("[]", ""))


@pytest.mark.parametrize(
    "body",
    [
        "dark[] and quiet[] and some heads[]",
        "some u: heads[] | u.leads[]",
        "some u: all_users[] | some u.above[]",
        "some Int[1]",
    ],
)
def test_a_call_may_have_empty_brackets(body):
    assert not warnings_of(f"run {{ {body} }}")
