import pytest

from alloy_kernel.diagnostics import Source
from alloy_kernel.syntax.skim import skim


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("abstract sig A, B { f: ", [("sig", "A"), ("sig", "B")]),
        ("enum E { a, b", [("sig", "E"), ("sig", "a"), ("sig", "b")]),
        ('fact "no loops" { ( } assert ok {', [("fact", "no loops"), ("assert", "ok")]),
        ("pred A.p[ fun f", [("callable", "p"), ("callable", "f")]),
        ("let m[x] = x +\n", [("callable", "m")]),
        ("let m = all x: A | p\nlet n = B", [("callable", "m"), ("callable", "n")]),
        ("fact { let x = A | ", []),
    ],
)
def test_declarations_are_seen_in_broken_text(text, names):
    outline = skim(Source("cell", text))
    assert outline.has_declaration
    assert outline.names == names


@pytest.mark.parametrize(
    "text", ["let x = A | some x", "let x = A { some x }", "A.f // sig B", "a fun/add b", '"fact"']
)
def test_an_expression_declares_nothing(text):
    assert skim(Source("cell", text)) == (False, False, [])


def test_a_command_is_no_declaration():
    assert skim(Source("cell", "check { let x = A | x")) == (False, True, [])
