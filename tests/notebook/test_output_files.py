"""Nothing that writes a file loses what was there."""

import errno
import os
import stat
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support.notebooks import Cells, write_notebook

from alloy_kernel import Model
from alloy_kernel.cli import main
from alloy_kernel.output_files import CannotWrite, write_file

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links, modes and pipes")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def files():
    return {each.as_posix(): each.read_bytes() for each in Path().rglob("*") if each.is_file()}


def backups():
    return [each.read_text("utf-8") for each in sorted(Path().rglob("*.bak"))]


def test_each_text_is_backed_up_once():
    for text in ("one", "two", "two", "one", "two", "three"):
        write_file(Path("a"), text.encode())
    assert files() == {"a": b"three", "a.1.bak": b"one", "a.2.bak": b"two"}


@pytest.mark.parametrize("failing_write", [1, 2])
@pytest.mark.parametrize("failure", [OSError(errno.ENOSPC, "No space"), KeyboardInterrupt()])
def test_a_failure_half_way_changes_nothing(monkeypatch, failing_write, failure):
    writes = []

    def fsync(descriptor):
        writes.append(descriptor)
        if len(writes) == failing_write:
            raise failure

    Path("a").write_text("mine")
    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises((CannotWrite, KeyboardInterrupt)):
        write_file(Path("a"), b"new")
    assert files() == {"a": b"mine"}


@posix_only
def test_links_and_permissions_are_kept():
    Path("real").write_text("mine")
    Path("real").chmod(0o640)
    Path("link").symlink_to("real")
    Path("twin").hardlink_to("real")
    Path("real.1.bak").symlink_to("real")
    backup = write_file(Path("link"), b"new")
    assert Path("link").is_symlink()
    assert [Path(name).read_text() for name in ("real", "twin", backup)] == ["new", "mine", "mine"]
    assert {stat.S_IMODE(os.stat(name).st_mode) for name in ("real", backup)} == {0o640}


@posix_only
def test_a_pipe_is_written_to_and_not_replaced():
    os.mkfifo("pipe")
    with open(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_file(Path("pipe"), b"report")
        assert (reader.read(), Path("pipe").is_fifo()) == (b"report", True)


@posix_only
@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("exec --junit a.als lib.md", "a model's ending"),
        ("exec a.als --junit new.IPYNB", "a model's ending"),
        ("exec --xml a.als lib.md", "a model's ending"),
        ("exec --svg a.als lib.md", "a model's ending"),
        ("exec lib.md --junit soft.xml", "a model's ending"),
        ("exec a.als --junit hard.xml", "also an input, a.als"),
        ("exec a.als --junit opened.xml", "also an input"),
        ("exec loads.ipynb --xml hard.xml", "also an input"),
        ("exec a.als --svg out -n 2", "also an input"),
        ("exec model.txt --junit out/../model.txt", "also an input"),
        ("exec a.als --junit r.xml --xml ./r.xml", "both --junit and --xml"),
        ("exec a.als --junit r-2.xml --xml r.xml", "both --junit and --xml"),
        ("exec a.als --junit out", "it is a folder"),
        ("exec a.als --junit model.txt/r.xml", "not a folder"),
        ("exec a.als --xml model.txt", "not a folder"),
        ("exec a.als --junit locked.xml", "read-only"),
        ("exec a.als --junit loop.xml", "Cannot write loop.xml"),
        ("convert a.als lib.md", "also an input"),
        ("convert loads.ipynb a.als", "also an input"),
        ("convert loads.ipynb lib.md", "also an input"),
        ("convert a.als same.md", "also an input"),
        ("grade class --exercises a.als -o a.als", "a model's ending"),
        ("grade class --exercises a.als -o hard.xml", "also an input"),
        ("grade class --exercises a.als -o class/bo.zip", "also an input"),
    ],
)
def test_a_harmful_output_is_refused_before_any_solving(monkeypatch, capsys, line, cause):
    Path("a.als").write_text("open lib pred p {} run p")
    Path("lib.md").write_text("```alloy\nsig A {}\n```")
    write_notebook(Path("loads.ipynb"), "%load a.als", "%exec")
    write_notebook(Path("class/ann.ipynb"), "%%exercise p\nno A")
    Path("out").mkdir()
    for name in ("model.txt", "locked.xml", "class/bo.zip"):
        Path(name).write_text("run {}")
    Path("locked.xml").chmod(0o444)
    for name, target in (("soft.xml", "a.als"), ("same.md", "a.als"), ("loop.xml", "loop.xml")):
        Path(name).symlink_to(target)
    for name, target in (
        ("hard.xml", "a.als"),
        ("opened.xml", "lib.md"),
        ("out/a-p-2.svg", "a.als"),
    ):
        Path(name).hardlink_to(target)
    monkeypatch.delattr(Model, "solve")
    before = files()
    assert main(line.split()) == 2
    out, err = capsys.readouterr()
    assert (out, cause in err, "Traceback" in err) == ("", True, False)
    assert files() == before


@pytest.mark.parametrize(
    ("option", "name"), [("--junit", "r.xml"), ("--xml", "r.xml"), ("--svg", "r.svg")]
)
def test_exec_replaces_its_own_report_and_backs_up_an_edited_one(capsys, option, name):
    for sig in "ABC":
        Path("a.als").write_text(f"one sig {sig} {{}} run show{sig} {{}}")
        assert main(["exec", "a.als", option, name]) == 0
    assert (backups(), ElementTree.parse(name).getroot() is not None) == ([], True)
    edited = Path(name).read_text("utf-8").replace("C", "D")
    Path(name).write_text(edited, "utf-8")
    main(["exec", "a.als", option, name])
    assert backups() == [edited]
    assert f"is now in {name}.1.bak" in capsys.readouterr().err


@pytest.mark.parametrize("target", ["b.md", "b.ipynb"])
def test_convert_keeps_a_backup(capsys, target):
    Path("a.als").write_text("sig A {}")
    Path(target).write_text("mine")
    for _ in range(2):
        assert main(["convert", "a.als", target]) == 0
    assert backups() == ["mine"]
    assert f"is now in {target}.1.bak" in capsys.readouterr().out


def test_grade_keeps_marks_that_were_changed_by_hand():
    Path("exercises.als").write_text("sig A {} pred few { lone A } run few")
    write_notebook(Path("class/ann.ipynb"), "%%exercise few\nlone A")
    Path("marks.csv").write_text("ann,2")
    for _ in range(2):
        assert main(["grade", "class", "--exercises", "exercises.als", "-o", "marks.csv"]) == 0
    assert backups() == ["ann,2"]
    assert Path("marks.csv").read_text("utf-8").startswith("\ufeffstudent,")


def test_save_backs_up_hand_edits_but_not_its_own_work(tmp_path):
    cells = Cells(tmp_path)
    for sig in "AB":
        cells.run(f"sig {sig} {{}}\n%save m.als")
    assert backups() == []
    edited = Path("m.als").read_text() + "fact { no A }\n"
    Path("m.als").write_text(edited)
    assert "is now in m.als.1.bak" in cells.run("%save m.als").text
    assert backups() == [edited]


def test_save_after_a_restart_loses_nothing(tmp_path):
    Cells(tmp_path).run("sig A {} sig B {}\n%save m.als")
    saved, restarted = Path("m.als").read_text(), Cells(tmp_path)
    assert "The module is empty" in restarted.run("%save m.als").error
    assert (Path("m.als").read_text(), backups()) == (saved, [])
    restarted.run("sig A {}\n%save m.als")
    assert backups() == [saved]


@pytest.mark.parametrize("name", ["x.xml", "x.svg", "x.ipynb", "x"])
def test_save_writes_alloy_only_under_its_own_endings(tmp_path, name):
    assert ".als" in Cells(tmp_path).run(f"sig A {{}}\n%save {name}").error
    assert files() == {}
