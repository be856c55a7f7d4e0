"""The manual's examples run as they stand."""

import glob
import re
import shlex
import shutil
import subprocess
import sys

import pytest
from support.course import ROOT, TUTORIALS
from support.notebooks import Cells, write_notebook

import alloy_kernel
from alloy_kernel.cli import main

PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
OUTCOME_EXPECTED = {0: ["unsat"], 1: ["sat"], None: ["sat", "unsat"]}
WITH_MAGICS, WITHOUT_MAGICS = r"(?s)\A(?=.*^%).+", r"(?s)\A(?!.*^%).+"

# What stands in for the reader's own files, which the command lines name.
MODEL = "sig A {}\npred few { lone A }\nrun few\ncheck noOversell { no A } expect 1\n"
READERS_FILES = ["shop.als", "model.als", "models/a.als", "exercises.als"]
READERS_NOTEBOOKS = ["lesson.ipynb", "class/student.ipynb"]


def examples(language, pattern=r"(?s)\A.+"):
    """Each match of the pattern in a block of that language, named after its place."""
    for page in PAGES:
        text = page.read_text("utf-8")
        for block in re.finditer(rf"^```{language}\n(.*?)^```", text, re.S | re.M):
            line = text.count("\n", 0, block.start()) + 1
            for example in re.findall(pattern, block[1], re.M):
                yield pytest.param(example, id=f"{page.name}:{line}")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    shutil.copytree(TUTORIALS, tmp_path / "tutorials")
    for name in READERS_NOTEBOOKS:
        write_notebook(tmp_path / name, MODEL, "%%exercise few\nlone A")
    for path in map(tmp_path.joinpath, READERS_FILES):
        path.parent.mkdir(exist_ok=True)
        path.write_text(MODEL)
    (tmp_path / "Lock.tla").write_text("--algorithm Lock { { skip } }")
    (tmp_path / "Large.cfg").write_text("SPECIFICATION Spec")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize("text", list(examples("alloy", WITHOUT_MAGICS)))
def test_model(text):
    for result in alloy_kernel.parse(text).solve_all():
        assert result.outcome in OUTCOME_EXPECTED[result.command.expect], str(result)


@pytest.mark.parametrize("text", list(examples("alloy", WITH_MAGICS)))
def test_cell_with_magics(text, tmp_path):
    reply = Cells(tmp_path).run(text)
    assert reply.error is None
    assert reply.outputs


@pytest.mark.parametrize("text", list(examples("python")))
def test_python(text, folder):
    (folder / "example.py").write_text(text, "utf-8")
    subprocess.run([sys.executable, "example.py"], check=True)


@pytest.mark.parametrize("line", list(examples("sh", r"^alloy-kernel (?:exec|convert|grade) .*")))
def test_command_line(line, folder):
    _, *words = shlex.split(line, comments=True)
    assert main([each for word in words for each in glob.glob(word) or [word]]) == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`.*?`", "", page.read_text("utf-8"))
    links = re.findall(r"\]\(([\w./-]+)[#)]", prose)
    assert [link for link in links if not (page.parent / link).exists()] == []
