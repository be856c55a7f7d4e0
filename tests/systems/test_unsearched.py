"""A limit that is met before the first state gives an undecided report, like any other limit."""

import json

import pytest
from support.notebooks import Cells, write_notebook

import alloy_kernel
from alloy_kernel.cli import main
from alloy_kernel.notebook.outputs import States
from alloy_kernel.widgets.show import mime_bundle

AT_ONCE = 1e-9  # seconds
REASON = "The time limit of 1e-09 s ran out."
# Each is large enough for the limits to be looked at while it is translated.
MODEL = """sig A { var r: set A }
pred init { no r } pred step { r' = ^r } pred safe { no iden & r }"""
REQUEST = "init step safe for 20"
ALGORITHM = """--algorithm Up {
  variable f = [i \\in 1..30 |-> 0];
  { with (i \\in 1..30, j \\in 1..30) f[i] := f[j] + 1 }
}"""
ASSUMING = f"ASSUME 1 < 2\n{ALGORITHM}"  # which is checked before the search starts


def of_model(**limits):
    return alloy_kernel.parse(MODEL).states(REQUEST, **limits)


@pytest.mark.parametrize(
    "search",
    [
        of_model,
        lambda **limits: alloy_kernel.check_pluscal(ALGORITHM, **limits),
        lambda **limits: alloy_kernel.check_pluscal(ASSUMING, **limits),
    ],
    ids=["model", "algorithm", "assumption"],
)
def test_python_gets_a_report(search):
    result = search(timeout=AT_ONCE)
    assert (result.outcome, result.reason) == ("undecided", REASON)
    assert (result.count, result.depth) == (0, 0)
    assert str(result) == f"Undecided: {result.report.subject}\n{REASON}"
    assert REASON in mime_bundle(States(result))["text/html"]


def test_a_formula_past_its_limit_gets_a_report(monkeypatch):
    monkeypatch.setattr("alloy_kernel.sat.circuit.formula_share", lambda memory: 0)
    result = of_model()
    assert result.outcome == "undecided"
    assert result.reason.startswith("The formula would outgrow its limit of 0 MB")


@pytest.mark.parametrize("magic", [f"%states {REQUEST}", f"%%pluscal\n{ASSUMING}"])
def test_a_notebook_and_exec_say_the_same(magic, tmp_path, capsys):
    texts = [MODEL, f"%options timeout={AT_ONCE}", magic]
    *_, reply = map(Cells(tmp_path).run, texts)
    assert (reply.outcomes, reply.error) == (["undecided"], None)

    assert main(["exec", "--json", str(write_notebook(tmp_path / "slow.ipynb", *texts))]) == 3
    (result,) = json.loads(capsys.readouterr().out)["results"]
    assert (result["outcome"], result["reason"]) == ("undecided", REASON)
    assert result["text"] == reply.text
