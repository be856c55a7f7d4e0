"""A theme comes back whole from a copied cell and from a saved file."""

import subprocess
import sys

import pytest
from support.scenes import svg_texts, theme_of

import alloy_kernel
from alloy_kernel.pictures.theme.looks import Looks
from alloy_kernel.pictures.theme.theme_export import theme_file_text
from alloy_kernel.pictures.theme.theme_language import theme_cell

MODEL = """
open util/ordering[Time]
sig Time { on: set Key }
sig Key {}
sig Door { on: set Key, at: Key -> Time }
sig Open in Door {}
fun pairs: Door -> Key { Door <: on }
fun used: set Key { Door.on }
run show { some d: Open | some d.on and some d.at.first and some first.on } for 2
"""
THEMES = [
    "reset",
    "project none; colour Door orange; colour Key #123456; colour Door.on green",
    'project Door, Time; label Key "a ""<b>""; & -- x.thm"; label at ""',
    "hide Time.on, Open, used; show pairs; shape Key inverted-house; shape Door pill",
    "attribute Door.on; edge Time.on; point at up; line at dotted; hide $show_d",
    "hide-members Open; hide-unconnected Key; colour univ red; line univ.univ bold",
]


@pytest.mark.parametrize("statements", THEMES)
def test_the_picture_is_the_same_under_the_copy_and_under_the_file(statements, tmp_path):
    model = alloy_kernel.parse(MODEL)
    instance, theme = model.solve(0).instance, theme_of(model.module, statements)
    file = tmp_path / "kept.thm"
    file.write_text(theme_file_text(Looks(model.module, theme), model.module), "utf-8")
    cell = theme_cell(theme, model.module).removeprefix("%theme ")
    picture = instance.to_svg(theme=statements)
    assert instance.to_svg(theme=cell) == picture == instance.to_svg(theme=str(file))
    assert (picture == instance.to_svg()) == (statements == "reset")


def run_exec(folder, *arguments):
    (folder / "m.als").write_text(MODEL)
    command = [sys.executable, "-m", "alloy_kernel", "exec", "m.als", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


def test_exec_draws_under_a_theme(tmp_path):
    assert run_exec(tmp_path, "--svg", "m.svg", "--theme", 'label Door "Gate"').returncode == 0
    assert "Gate 0" in svg_texts((tmp_path / "m.svg").read_text())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--svg", "m.svg", "--theme", "none.thm"], "Cannot read none.thm"),
        (["--svg", "m.svg", "--theme", "hide Dor"], "Did you mean `Door`?"),
        (["--theme", "hide Door"], "give --svg too"),
    ],
)
def test_exec_refuses_a_bad_theme_before_it_solves(tmp_path, arguments, message):
    done = run_exec(tmp_path, *arguments)
    assert (done.returncode, done.stdout) == (2, "") and message in done.stderr
