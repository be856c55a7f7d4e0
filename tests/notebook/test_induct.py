"""`%induct` as a cell, as a saved output, and under `exec`."""

import json
import re
from base64 import b64decode

import pytest
from support.mutex import MUTEX
from support.notebooks import Cells, write_notebook
from support.scenes import svg_texts

import alloy_kernel
from alloy_kernel.analysis.evidence import find_evidence
from alloy_kernel.cli import main
from alloy_kernel.notebook.outputs import States
from alloy_kernel.text.induction_report import reason_of
from alloy_kernel.widgets.show import mime_bundle


def test_it_reads_the_growing_module(tmp_path):
    cells = Cells(tmp_path)
    cells.run(MUTEX, "a")
    assert cells.run("%induct init step exclusive", "b").outcomes == ["sat"]
    cells.run("fact { always owned }", "c")
    assert cells.run("%induct init step exclusive", "b").outcomes == ["unsat"]
    assert "0 counterexamples to induction" in cells.run("%count").text
    assert "Cost of induct" in cells.run("%cost").text
    assert "%induct INIT STEP" in cells.run("%help").text


def test_the_saved_output_has_both_pictures_and_needs_no_widget():
    bundle = mime_bundle(States(alloy_kernel.parse(MUTEX).induct("init step exclusive")))
    assert set(bundle) == {"text/plain", "text/html", "text/latex"}
    svgs = [b64decode(each).decode() for each in re.findall('base64,(.*?)"', bundle["text/html"])]
    first, second = (" ".join(svg_texts(svg)) for svg in svgs)
    assert "State 0: the invariant holds" in first
    assert "State 1, after enter[" in second
    assert "exclusive | holds | holds   | FAILS | holds" in bundle["text/plain"]
    assert bundle["text/latex"].count(r"\begin{pgfpicture}") == 2


def test_the_tuples_at_fault_are_those_of_the_second_state():
    table = alloy_kernel.parse(MUTEX).induct("init step exclusive").induction
    [breach] = [cell.breach for cell in table.cells if cell.breach]
    rows = find_evidence(breach.trace, reason_of(breach)).rows
    lit = {(each.declaration.name, each.state): len(own) for each, own in rows.items()}
    assert lit == {("Inside", 1): 2}


def test_the_users_text_stays_text():
    result = alloy_kernel.parse(MUTEX).induct('init step { some Inside or "<i>" != "<i>" }')
    assert '"<i>' not in mime_bundle(States(result))["text/html"].replace("&quot;", '"')


@pytest.mark.parametrize(
    ("asked", "options", "code", "status"),
    [
        ("init step exclusive owned", [], 0, "holds"),
        ("init step exclusive", [], 1, "fails"),
        ("init step exclusive expect 1", [], 0, "fails"),
        ("{ some none } step exclusive owned", [], 1, "never"),
        ("init step exclusive owned", ["--timeout", "0.000000001"], 3, "undecided"),
    ],
)
def test_exec_replays_it(tmp_path, capsys, asked, options, code, status):
    path = tmp_path / "lock.ipynb"
    write_notebook(path, MUTEX, f"%induct {asked}")
    assert main(["exec", str(path), "--json", *options]) == code
    [result] = json.loads(capsys.readouterr().out)["results"]
    cell = next(each for each in result["induction"] if each["status"] == status)
    assert len(cell["states"] or []) == 2 * (status == "fails")
