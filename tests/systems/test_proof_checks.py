"""A proof is checked before it is believed, and each front door asks for one."""

import json

import pytest
from support.notebooks import Cells, write_notebook
from support.switches import ENGINES, switched

import alloy_kernel
from alloy_kernel.cli import main
from alloy_kernel.diagnostics import EngineBug
from alloy_kernel.sat.proving.prover import Prover

TURNS = """
sig Cook {}
var sig Holding, Cooking in Cook {}
pred take[c: Cook] { no Holding and Holding' = c and Cooking' = Cooking }
pred cook[c: Cook] { c in Holding and Cooking' = Cooking + c and Holding' = Holding }
pred leave[c: Cook] { c in Holding and Holding' = Holding - c and Cooking' = Cooking - c }
fact { no Holding + Cooking and always (some c: Cook | take[c] or cook[c] or leave[c]) }
assert alone { always lone Cooking }
"""
PROVED = "holds for traces of any length"


@pytest.mark.parametrize(
    ("corrupt", "flaw"),
    [
        (lambda cubes: [], "does not imply the claim"),
        (lambda cubes: [*cubes, ()], "does not hold at the start"),
        (lambda cubes: [cube for cube in cubes if len(cube) == 1], "a step does not keep it"),
    ],
)
def test_a_corrupted_invariant_is_refused(monkeypatch, corrupt, flaw):
    advance = Prover.advance

    def corrupting(prover, queries):
        is_done = advance(prover, queries)
        if prover.invariant:
            prover.invariant = corrupt(prover.invariant)
        return is_done

    model = alloy_kernel.parse(TURNS)
    with switched(**ENGINES["proves"]):
        assert model.prove("check alone for 3").is_pass
        monkeypatch.setattr(Prover, "advance", corrupting)
        with pytest.raises(EngineBug, match=flaw):
            model.prove("check alone for 3")


def test_symmetry_proves_what_has_too_many_states_to_list():
    result = alloy_kernel.parse(TURNS).prove("check alone for 30")
    assert result.is_pass and "30 Cook, 1.. steps" in str(result) and PROVED in str(result)


@pytest.mark.parametrize(
    "ask", ["%prove", "%prove alone", "%prove mine", "%prove check { always lone Holding } for 2"]
)
def test_a_bounded_pass_offers_a_proof(tmp_path, ask):
    cells = Cells(tmp_path)
    cells.run(TURNS)
    assert "`%prove`" in cells.run("mine: check alone for 4 but 3 steps").text
    text = cells.run(ask).text
    assert PROVED in text and "%prove" not in text
    assert ("4 Cook" in text) == (ask in ("%prove", "%prove mine"))


def test_a_proof_is_about_the_module_as_it_is_now(tmp_path):
    cells = Cells(tmp_path)
    cells.run(TURNS, cell="model")
    cells.run("check alone", cell="check")
    cells.run(TURNS.replace("no Holding and Holding' = c", "Holding' = c"), cell="model")
    assert cells.run("%prove", cell="proof").outcomes == ["sat"]


@pytest.mark.parametrize(
    ("before", "ask", "message"),
    [
        ("", "%prove", "No command has been run yet"),
        ("", "%prove alnoe", "`alone`"),
        ("", "%prove sig X {}", "One command"),
        ("", "%prove 0", "no name of a command"),
        ("", "%prove alone for 2", "`%prove check alone for 2`"),
        ("%%scratch\nfact { no Cooking }\ncheck alone", "%prove", "declarations of its own"),
    ],
)
def test_a_request_that_names_no_command_is_refused(tmp_path, before, ask, message):
    cells = Cells(tmp_path)
    cells.run(TURNS)
    cells.run(before)
    assert message in cells.run(ask).error


def test_a_static_command_is_answered_as_it_is():
    assert alloy_kernel.parse("sig A {} check { no A }").prove().outcome == "sat"


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_exec_proves(tmp_path, capsys, jobs):
    model = tmp_path / "clock.als"
    model.write_text("""
        one sig C { var n: Int }
        fact { C.n = 0 and always (C.n' = C.n.plus[1].rem[20] or C.n' = C.n) }
        check { always C.n < 15 }
        check { always (C.n < 19 or once C.n = 18) }
    """)
    assert main(["exec", str(model), "-j", jobs]) == 0
    capsys.readouterr()
    assert main(["exec", str(model), "--prove", "--json", "-j", jobs]) == 1
    results = json.loads(capsys.readouterr().out)["results"]
    assert [each["outcome"] for each in results] == ["sat", "unsat"]


def test_exec_replays_a_proof(tmp_path, capsys):
    write_notebook(tmp_path / "n.ipynb", TURNS, "check alone", "%prove")
    assert main(["exec", str(tmp_path / "n.ipynb")]) == 0
    assert capsys.readouterr().out.count(PROVED) == 1
