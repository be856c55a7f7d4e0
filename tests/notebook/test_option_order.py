"""A magic's options stand in any order."""

from itertools import permutations

import pytest
from support.notebooks import Cells

MODEL = """sig A {} var sig On in A {}
pred init { no On } pred turn[a: A] { On' = On + a } pred step { some a: A | turn[a] }
pred few { lone On }"""
ALGORITHM = "--algorithm Count { variables n = 0; { a: n := N; b: assert n = 0 } }"


@pytest.fixture
def cells(tmp_path):
    cells = Cells(tmp_path)
    cells.run(MODEL, "model")
    return cells


@pytest.mark.parametrize(
    ("cell", "options", "said"),
    [
        ("%%pluscal {}\n" + ALGORITHM, ["N=2", "--show", "expect 0"], "sig "),
        ("%%check {}\nno A", ["for 2 but 1 A", "expect 0"], "Counterexample found"),
        ("%%run {}\nsome A", ["named for 2", "expect 0"], "named"),
        ("%%example {}\nA = a", ["named for 2", "expect 0"], "named"),
        ("%states init step few {}", ["for 2", "expect 0"], "few"),
        ("%induct init step few {}", ["for 2", "expect 0"], "few"),
    ],
)
def test_expect_is_heeded_wherever_it_stands(cells, cell, options, said):
    for order in permutations(options):
        reply = cells.run(cell.replace("{}", " ".join(order)), "asked")
        assert said in "\n".join(reply.outputs), reply.text
        assert "(`expect 0`)" in reply.error


@pytest.mark.parametrize(
    "line",
    [
        "--package shop -o 'my tests' init step for 1",
        "-o 'my tests' init step --package=shop for 1 --refusals",
        "--refusals init step for 1 -o 'my tests' --package shop",
    ],
)
def test_testgen_takes_options_around_the_system(cells, tmp_path, line):
    reply = cells.run(f"%testgen {line}")
    assert reply.error is None
    assert list((tmp_path / "my tests").rglob("shop/*.java"))


def test_a_limit_stands_before_or_after_the_command(cells):
    before = cells.run("%count --limit 2 run {} for 2")
    assert before.error is None
    assert before.text == cells.run("%count run {} for 2 --limit 2").text


@pytest.mark.parametrize("options", ["expect 1 N=2 expect 0", "N=2 expect 1 2 --show"])
def test_an_algorithm_has_one_expectation(cells, options):
    assert "`expect` stands once" in cells.run(f"%%pluscal {options}\n{ALGORITHM}").error


def test_a_string_holds_no_option(cells):
    algorithm = ALGORITHM.replace("n = 0;", 'n = "";').replace("n = 0", 'n # ""')
    assert cells.run(f'%%pluscal N="a expect 1 --b" expect 0\n{algorithm}').error is None
