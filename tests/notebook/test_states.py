"""`%states` and `%%pluscal` as cells, in a notebook and under `exec`."""

import json
from base64 import b64decode

import pytest
from support.algorithms import LAMPS, PETERSON, TICKETS
from support.notebooks import Cells, write_notebook
from support.scenes import svg_texts

import alloy_kernel
from alloy_kernel.cli import main
from alloy_kernel.notebook.outputs import States
from alloy_kernel.widgets.show import mime_bundle
from alloy_kernel.widgets.state_graph import StatePresenter


@pytest.fixture
def cells(tmp_path):
    return Cells(tmp_path)


def test_states_reads_the_growing_module(cells):
    cells.run(LAMPS, "a")
    assert "4 distinct states" in cells.run("%states init step for exactly 2 Lamp", "b").text
    cells.run("fact { always lone Lit }", "c")
    assert "3 distinct states" in cells.run("%states init step for exactly 2 Lamp", "b").text
    cells.run("fact { no Lmap }", "c")
    assert cells.run("%states init step", "b").error


def test_the_limit_is_an_option(cells):
    cells.run(LAMPS + "%options states=5")
    assert cells.run("%states init step for exactly 3 Lamp").outcomes == ["undecided"]


def test_pluscal_leaves_the_module_alone(cells):
    cells.run(LAMPS, "a")
    before = cells.run("%module").text
    reply = cells.run(f"%%pluscal N=2 --show{TICKETS}", "b")
    assert (reply.outcomes, reply.error) == (["sat"], None)
    assert alloy_kernel.parse(reply.outputs[1]).solve("AllCounted").outcome == "sat"
    assert cells.run("%module").text == before


def test_an_unmet_expectation_is_an_error(cells):
    assert "expects no counterexample" in cells.run(f"%%pluscal N=2 expect 0{TICKETS}").error


def test_an_error_gives_the_line_in_the_cell(cells):
    assert "line 4: error: `N` is not declared" in cells.run(f"%%pluscal{TICKETS}").error


@pytest.mark.parametrize(
    ("cell", "outcome", "code"),
    [
        (f"%%pluscal N=2{TICKETS}", "sat", 1),
        (f"%%pluscal{PETERSON}", "unsat", 0),
        ("%states init step { lone Lit } for 2", "sat", 1),
        (f"%%pluscal N=2 expect 1{TICKETS}", "sat", 0),
        ("%states init step { lone Lit } expect 1", "sat", 0),
        ("%states init step known for 2 expect 1", "unsat", 1),
        ("%states init step for 2", "sat", 0),
        ("%options states=2\n%states init step for 2", "undecided", 3),
    ],
)
def test_exec_replays_them(tmp_path, capsys, cell, outcome, code):
    path = write_notebook(tmp_path / "threads.ipynb", LAMPS, cell)
    assert main(["exec", str(path), "--json", "--junit", str(tmp_path / "report.xml")]) == code
    assert [each["outcome"] for each in json.loads(capsys.readouterr().out)["results"]] == [outcome]


def picture_texts(report):
    html = mime_bundle(States(report), live=False)["text/html"]
    return svg_texts(b64decode(html.partition("base64,")[2].partition('"')[0]).decode())


def test_the_saved_graph_names_its_edges_after_actions():
    report = alloy_kernel.parse(LAMPS).states("init step for exactly 2 Lamp")
    assert {"light[Lamp$0]", "light[Lamp$1]", "blackout", "s3"} <= set(picture_texts(report))
    algorithm = alloy_kernel.check_pluscal(TICKETS, "N=2")
    assert {"look(1)", "write(2)", "breaks AllCounted"} <= set(picture_texts(algorithm))


def test_a_large_graph_is_drawn_in_part_and_grows_on_request():
    result = alloy_kernel.parse(LAMPS).states("init step for exactly 7 Lamp")
    presenter = StatePresenter(States(result), result.report.graph)
    assert "25 of 128 states are drawn." in presenter.still()["text/html"]
    presenter.act("pick", state=0)
    assert presenter.view()["picked"]["hidden"] == 3
    presenter.act("reveal")
    assert len(presenter.view()["pane"]["nodes"]) == 28


def test_a_string_stays_text():
    report = alloy_kernel.check_pluscal(
        '--algorithm A { variable x = ""; { x := "<b>&" } } I == x = ""'
    )
    assert "<b>&" not in mime_bundle(States(report), live=False)["text/html"]
    assert 'x = "<b>&"' in picture_texts(report)
