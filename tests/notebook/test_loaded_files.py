"""What `%save` writes, `%load`, `%exec`, `exec` and `convert` read with the same meaning."""

from pathlib import Path

import pytest
from support.notebooks import Cells, write_notebook

from alloy_kernel.cli import main

MODEL = "sig A {} pred few { lone A } run few check none_ { no A } run { no A and some A }"
OVERFLOWS = "check { plus[7, 1] > 7 } for 4 Int"  # true in arithmetic, false in four bits


@pytest.fixture(autouse=True)
def cells(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("m.als").write_text(MODEL)
    return Cells(tmp_path)


def headlines(reply):
    return [text.splitlines()[0].rpartition(": ")[2] for text in reply.outputs]


@pytest.mark.parametrize(
    ("wanted", "ran"),
    [
        ("few", ["run few"]),
        ("1", ["check none_"]),
        ("run$3", ["run$3"]),
        ("", ["run few", "check none_", "run$3"]),
    ],
)
def test_exec_runs_a_loaded_command(cells, wanted, ran):
    assert "`%exec`" in cells.run("%load m.als", "load").text
    assert headlines(cells.run(f"%exec {wanted}", "exec")) == ran


def test_exec_sees_the_cells_and_numbers_on_through_the_files(cells):
    Path("n.als").write_text("run more { some A }")
    cells.run("%load m.als", "m")
    assert "  3  run more" in cells.run("%load n.als", "n").text
    assert cells.run("%exec 3").outcomes == ["sat"]
    cells.run("fact { no A }", "fact")
    assert cells.run("%exec 3").outcomes == ["unsat"]


def test_exec_says_what_there_is(cells):
    assert "No loaded file has a command." in cells.run("%exec").error
    cells.run("%load m.als", "load")
    assert "0 `few`, 1 `none_`, 2 `run$3`" in cells.run("%exec 3").error
    cells.run("fact { no Missing }", "waits")
    assert cells.run("%exec").error.startswith("No command can run")


@pytest.mark.parametrize(("cell", "code"), [("%exec few", 0), ("%exec 1", 1), ("%exec what", 2)])
def test_exec_is_replayed(cell, code):
    write_notebook(Path("a.ipynb"), "%load m.als", cell)
    assert main(["exec", "a.ipynb"]) == code


@pytest.mark.parametrize("name", ["s.als", "s.md"])
def test_wrap_comes_back_with_the_file(cells, tmp_path, capsys, name):
    assert cells.run(f"%options ints=wrap\n{OVERFLOWS}\n%save {name}").outcomes == ["sat"]
    reply = Cells(tmp_path).run(f"%load {name}\n%exec")
    assert (reply.outcomes, "saved under ints=wrap" in reply.text) == (["sat"], True)
    for options, code, warns in (
        ([], 0, True),
        (["--ints=wrap"], 1, False),
        (["--ints=exact"], 0, False),
    ):
        assert main(["exec", name, *options]) == code
        assert ("saved under ints=wrap" in capsys.readouterr().err) == warns


def test_an_exact_file_is_not_loaded_under_wrap_in_silence(cells):
    cells.run(f"{OVERFLOWS}\n%save s.als")
    assert "saved under" not in cells.run("%reset\n%load s.als").text
    assert "saved under ints=exact" in cells.run("%options ints=wrap\n%load s.als").text


@pytest.mark.parametrize("route", ["als", "md", "als md", "md als"])
def test_convert_keeps_wrap(route):
    path = write_notebook(Path("a.ipynb"), "%options ints=wrap", OVERFLOWS).name
    for target in (f"b.{suffix}" for suffix in [*route.split(), "ipynb"]):
        assert main(["convert", path, target]) == 0
        path = target
    assert main(["exec", path]) == 1


def test_saved_markdown_is_what_the_analyzer_reads(cells):
    cells.run("sig A {} // not a ``` fence\n%save s.md")
    lines = Path("s.md").read_text().splitlines()
    assert lines[:5] + lines[-1:] == ["---", "language: alloy", "---", "", "```alloy", "```"]


def test_a_file_with_no_alloy_is_not_loaded(cells):
    Path("e.md").write_text("```\nfact { no none }\n```")
    assert "e.md holds no Alloy" in cells.run("%load e.md").error
