"""A command's warnings come with its verdict, in a notebook and under `exec`."""

import json

import pytest
from support.algorithms import LAMPS, TICKETS
from support.notebooks import Cells, write_notebook

from alloy_kernel.cli import main

LABEL, EXPECT, ARRAY = "is only a label", "`expect 4` is read as", "no array types"
CELLS = [
    ("run dim { some Lit }", LABEL, "run dim { dim and some Lit }"),
    ("%%run dim\nsome Lit", LABEL, "%%run dim"),
    ("%%check known\nno Lit - Lamp", LABEL, "%%check known\nknown"),
    ("%%scratch\nrun dim {}", LABEL, "%%scratch\nrun dim"),
    ("%%scratch\nsig Room { ls: Lamp[] } run {}", ARRAY, "%%scratch\nsig Room {} run {}"),
    ("%%check for 2 expect 4\nno Lit", EXPECT, "%%check for 2 expect 1\nno Lit"),
    ("%%run dim expect 4", EXPECT, "%%run dim expect 1"),
    ("%%run expect 4\nsome s: seq Lamp | s.isEmpty", EXPECT, "%%run\nsome seq/Int"),
    ("%states init step dim expect 4", EXPECT, "%states init step dim expect 1"),
    ("%states init step { Lit in Lamp[] }", ARRAY, "%states init step { Lit in Lamp }"),
    (f"%%pluscal N=2 expect 4{TICKETS}", EXPECT, f"%%pluscal N=2 expect 1{TICKETS}"),
]


@pytest.fixture
def cells(tmp_path):
    cells = Cells(tmp_path)
    cells.run(LAMPS, "a")
    return cells


@pytest.mark.parametrize(("cell", "said", "mended"), CELLS)
def test_the_warning_follows_the_verdict(cells, cell, said, mended):
    reply = cells.run(cell, "b")
    assert (len(reply.outcomes), reply.error) == (1, None)
    assert said in reply.outputs[-1]
    assert reply.text.count(": warning:") == 1
    reply = cells.run(mended, "b")
    assert (len(reply.outcomes), reply.error) == (1, None)
    assert ": warning:" not in reply.text


@pytest.mark.parametrize("cell", [cell for cell, said, _ in CELLS if said == EXPECT])
def test_the_warning_points_at_the_number(cells, cell):
    place, line, carets = cells.run(cell, "b").outputs[-1].splitlines()[:3]
    assert place.startswith("cell 2, line 1:")
    assert line[carets.index("^") :] == "4"


def test_deepen_warns_of_a_new_command(cells):
    assert LABEL in cells.run("%deepen run dim { some Lit }").text


def test_exec_prints_each_warning_of_a_notebook_once(tmp_path, capsys):
    declaration = "sig Hall { ls: Lamp[] }"
    path = write_notebook(tmp_path / "n.ipynb", LAMPS, *(each[0] for each in CELLS), declaration)
    assert main(["exec", str(path), "--json"]) == 0
    out, err = capsys.readouterr()
    assert err.count(": warning:") == len(json.loads(out)["warnings"]) == len(CELLS) + 1


def test_exec_warns_of_a_command_on_the_command_line(tmp_path, capsys):
    path = tmp_path / "lamps.als"
    path.write_text(LAMPS)
    assert main(["exec", str(path), "-c", "run dim { some Lit }"]) == 0
    assert LABEL in capsys.readouterr().err
