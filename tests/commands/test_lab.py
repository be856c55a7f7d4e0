"""Which folder `alloy-kernel lab` opens, and what it adds there."""

import shutil
from pathlib import Path

import pytest
from jupyterlab.labapp import LabApp

from alloy_kernel.cli import main
from alloy_kernel.commands.lab import copy_tutorials

LESSON = "01-map-and-null.ipynb"


@pytest.fixture
def lab(monkeypatch):
    def opened_from(folder, *options):
        folder.mkdir(parents=True, exist_ok=True)
        monkeypatch.chdir(folder)
        monkeypatch.setattr(LabApp, "launch_instance", lambda arguments: None)
        assert main(["lab", *options]) == 0
        return Path.cwd()

    return opened_from


@pytest.mark.parametrize("name", ["alloy-tutorials", "renamed"])
@pytest.mark.parametrize("below", [".", "exercises", "mine/week1"])
def test_inside_a_copy_it_opens_that_copy(lab, tmp_path, name, below):
    copy = tmp_path / name
    copy_tutorials(copy)
    (copy / LESSON).write_text("my work")
    assert lab(copy / below) == copy
    assert (copy / LESSON).read_text() == "my work"
    assert not list(copy.rglob("alloy-tutorials"))


def test_a_blank_copy_inside_the_work_is_passed_over(lab, tmp_path):
    copy = lab(tmp_path)
    copy_tutorials(copy / "alloy-tutorials")
    assert lab(copy) == copy == tmp_path / "alloy-tutorials"


def test_work_inside_a_bare_folder_of_the_same_name_is_found(lab, tmp_path):
    copy = tmp_path / "alloy-tutorials/alloy-tutorials"
    copy_tutorials(copy)
    assert lab(copy.parent) == copy


def test_a_stray_lesson_makes_no_copy_of_its_folder(lab, tmp_path):
    (tmp_path / LESSON).write_text("a download")
    assert lab(tmp_path) == tmp_path / "alloy-tutorials"


def test_a_folder_that_is_asked_for_is_used(lab, tmp_path):
    copy = lab(tmp_path)
    assert lab(copy, "--dir", "fresh") == copy / "fresh"


def test_an_earlier_copy_gains_what_it_lacks_and_loses_nothing(lab, tmp_path, capsys):
    copy = lab(tmp_path)
    whole = set(copy.rglob("*.*"))
    shutil.rmtree(copy / "models")
    for file in list(copy.rglob("1*")):
        file.unlink()
    kept = list(copy.rglob("*.*"))
    for file in kept:
        file.write_text("my work")
    assert "Added" not in capsys.readouterr().out
    lab(copy)
    assert set(copy.rglob("*.*")) == whole
    assert {file.read_text() for file in kept} == {"my work"}
    assert "exercises/10-pluscal.als" in capsys.readouterr().out
