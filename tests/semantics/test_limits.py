import pytest
from support.front_end import errors_of, resolved

from alloy_kernel.semantics.types import show_type
from alloy_kernel.syntax.limits import MAX_CHARACTERS


@pytest.mark.parametrize("operator", [" + ", " and ", " or "])
def test_a_chain_of_5000_terms_is_flat(operator):
    chain = operator.join(["A" if operator == " + " else "no A"] * 5000)
    body = resolved(f"sig A {{}} fact {{ {'some ' * (operator == ' + ')}{chain} }}").facts[0].body
    assert len(getattr(body, "operand", body).operands) == 5000


def test_a_union_of_1000_signatures_has_their_parent_s_type():
    names = [f"S{i}" for i in range(1000)]
    text = f"sig P {{}} one sig {', '.join(names)} extends P {{}} fact {{ no {'+'.join(names)} }}"
    assert show_type(resolved(text).facts[0].body.operand.type) == "P"


def nested(depth):
    return [
        "not " * depth + "some A",
        "some A" + ".iden" * depth,
        "some A" + "'" * depth,
        "all x: A | " * depth + "some x",
        "some A => no A else " * depth + "no A",
        "{" * depth + "}" * depth,
    ]


@pytest.mark.parametrize("formula", nested(490), ids=lambda text: text[:12])
def test_nesting_within_the_limit_loads(formula):
    assert len(resolved(f"sig A {{}} fact {{ {formula} }}").facts) == 1


@pytest.mark.parametrize("formula", [*nested(510), "(" * 50_000], ids=lambda text: text[:12])
def test_nesting_past_the_limit_is_refused(formula):
    assert [each.code for each in errors_of(f"sig A {{}} fact {{ {formula} }}")] == ["too-deep"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (" " * (MAX_CHARACTERS + 1), "2,000,000 characters"),
        ("let m = m + m  fact { some m }", "20 levels"),
        ("let m[x] = x + x  fact { some " + "m[" * 40 + "univ" + "]" * 40 + " }", "100,000 terms"),
        ("fact { let a = univ | " + "let a = a -> a | " * 40 + "some a }", "64 columns"),
        (
            "sig A0 {}" + "".join(f"sig A{i + 1} extends A{i} {{}}" for i in range(600)),
            "500 levels",
        ),
        ("fact { 1 = " + "9" * 5000 + " }", "9,223,372,036,854,775,807"),
    ],
    ids=["text", "recursion", "expansion", "arity", "hierarchy", "number"],
)
def test_a_refusal_names_its_limit(text, words):
    (error,) = errors_of(text)
    assert words in error.message
