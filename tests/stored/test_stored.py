"""What people have stored still opens whole. Never write these files again, and do not edit them.

At commit c296961, the kernel ran library.ipynb beside exercises.als, which saved library.als and
library.md. Then `exec --json library.als broken.als warned.als` printed exec.json.
"""

import json
import shutil
from pathlib import Path

import nbformat
import pytest
from nbconvert import HTMLExporter
from support.notebooks import Cells

from alloy_kernel.cli import main

VERDICTS = [("stocked", "sat"), ("unshared", "unsat"), ("allShelved", "sat")]
MODELS = ["library.ipynb", "library.als", "library.md"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).parent, tmp_path / "stored"))
    return Path.cwd()


@pytest.fixture
def exec_json(capsys):
    def run(*files):
        capsys.readouterr()
        main(["exec", "--json", *files])
        return json.loads(capsys.readouterr().out)

    return run


def verdicts(report):
    assert (report["exit_code"], report["warnings"]) == (0, [])
    return [(each["label"], each["outcome"]) for each in report["results"]]


def keys(value, above=()):
    """The path to each key, however deep."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield (*above, key)
            yield from keys(inner, (*above, key))
    elif isinstance(value, list):
        for index, inner in enumerate(value):
            yield from keys(inner, (*above, index))


@pytest.mark.parametrize("name", MODELS)
def test_exec_gives_the_same_verdicts(name, exec_json):
    assert verdicts(exec_json(name)) == VERDICTS


@pytest.mark.parametrize("name", MODELS)
def test_converting_keeps_the_verdicts_and_the_comments(name, exec_json):
    target = Path("copy.md" if name.endswith(".ipynb") else "copy.ipynb")
    assert main(["convert", name, str(target)]) == 0
    assert verdicts(exec_json(str(target))) == VERDICTS
    text = target.read_text("utf-8")
    assert "« rangé »" in (text if target.suffix == ".md" else str(json.loads(text)))


@pytest.mark.parametrize("name", ["library.als", "library.md"])
def test_a_saved_module_loads(name, folder):
    cells = Cells(folder)
    assert cells.run(f"%load {name}").error is None
    reply = cells.run("run stocked for 2\nrun { some b: Book | not lone holds.b }")
    assert reply.outcomes == ["sat", "unsat"]


def test_the_notebook_runs_again_with_the_same_answers(folder):
    cells = Cells(folder)
    *asking, saving = nbformat.read("library.ipynb", 4).cells[1:]
    for cell in asking:
        reply = cells.run(cell.source)
        assert reply.error is None
        assert reply.text.split("\n")[0] == cell.outputs[0].data["text/plain"].split("\n")[0]
    assert cells.run(saving.source).error is None


def test_the_notebook_exports_with_its_pictures_and_colours():
    page = HTMLExporter().from_filename("library.ipynb")[0]
    assert page.count('src="data:image/svg+xml') == 3
    assert '<span class="kd">sig</span>' in page


def test_the_exercise_file_marks_the_notebook(capsys):
    Path("class").mkdir()
    shutil.copy("library.ipynb", "class/ann.ipynb")
    assert main(["grade", "class", "--exercises", "exercises.als"]) == 0
    rows = capsys.readouterr().out.splitlines()
    assert rows == ["student,score,tidy,shares,notes", "ann,1,correct,too weak,"]


def test_the_json_has_every_key_that_it_had(exec_json):
    old = json.loads(Path("exec.json").read_bytes())
    new = exec_json("library.als", "broken.als", "warned.als")
    assert set(keys(old)) - set(keys(new)) == set()
    assert new["exit_code"] == old["exit_code"]
    for key in ("file", "status", "label", "kind", "place", "expect", "outcome", "vacuous"):
        assert [each[key] for each in new["results"]] == [each[key] for each in old["results"]]
