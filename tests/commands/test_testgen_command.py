"""`testgen` on the command line and in a notebook, and the files that it leaves."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from support.java import EXAMPLES
from support.notebooks import Cells, write_notebook

from alloy_kernel.cli import main

LAMPS = """sig Lamp {} var sig On in Lamp {}
pred init { no On } pred light[l: Lamp] { l not in On and On' = On + l }
pred dark { no On' } pred step { dark or some l: Lamp | light[l] }
fact { init and always step }"""
CHECK = "check few { always lone On } for 2 expect 1"
DRIVER = Path("out/a/b/TwoLampsDriver.java")


@pytest.fixture
def generate(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("two-lamps.als").write_text(LAMPS)

    def generate(*options, model="two-lamps.als"):
        code = main(["testgen", model, "--package", "a.b", "-o", "out", *options])
        return code, "".join(capsys.readouterr())

    return generate


def test_generating_again_leaves_the_users_files_alone(generate):
    assert "void light(String l)" in generate()[1]
    (own := DRIVER.with_name("LampsTest.java")).write_text("mine")
    before = set(DRIVER.parent.iterdir())
    assert generate("--refusals")[0] == 0
    assert (own.read_text(), set(DRIVER.parent.iterdir())) == ("mine", before)


def test_an_edited_file_is_backed_up(generate):
    generate()
    DRIVER.write_text(edited := DRIVER.read_text() + "// mine")
    assert "is now in TwoLampsDriver.java.1.bak" in generate()[1]
    assert Path(f"{DRIVER}.1.bak").read_text() == edited


def test_a_file_of_the_users_with_our_name_stops_everything(generate):
    DRIVER.parent.mkdir(parents=True)
    (own := DRIVER.with_name("TwoLampsTests.java")).write_text("class TwoLampsTests {}")
    code, said = generate()
    assert (code, list(DRIVER.parent.iterdir())) == (2, [own])
    assert "testgen did not write it" in said


@pytest.mark.parametrize(
    ("options", "code", "words"),
    [
        (["--package", "a.class"], 2, "not a Java package"),
        (["--package", "../a"], 2, "not a Java package"),
        (["--name", "a/b"], 2, "not a name for Java classes"),
        (["--system", "init stop"], 2, "Did you mean `step`?"),
        (["--counterexample", "none"], 2, "There is no command"),
        (["-o", "two-lamps.als"], 2, "is not a folder"),
        (["--timeout", "0.000001"], 3, "Nothing was written"),
    ],
)
def test_bad_input_writes_nothing(generate, options, code, words):
    got, said = generate(*options)
    assert (got, Path("out").exists()) == (code, False)
    assert words in said


def test_a_notebook_is_a_model_too(generate):
    write_notebook(Path("lamps.ipynb"), LAMPS, CHECK)
    assert generate("--counterexample", "few", model="lamps.ipynb")[0] == 0
    assert DRIVER.with_name("LampsFewRegression.java").exists()
    write_notebook(Path("broken.ipynb"), LAMPS, "fact { Typo }")
    assert generate(model="broken.ipynb")[0] == 2


def test_the_sources_do_not_depend_on_hashing_or_on_the_folder(tmp_path):
    model = (EXAMPLES / "job-queue/job-queue.als").read_text()
    written = []
    for seed in "12":
        (folder := tmp_path / seed).mkdir()
        (folder / "queue.als").write_text(model + "check idle { always lone Queue.running }")
        options = ["--refusals", "--counterexample", "idle", "--package", "p", "-o", folder]
        command = [sys.executable, "-m", "alloy_kernel", "testgen", folder / "queue.als", *options]
        subprocess.run(command, check=True, env=os.environ | {"PYTHONHASHSEED": seed})
        written.append({each.name: each.read_bytes() for each in folder.glob("p/*")})
    assert written[0] == written[1] != {}


def test_the_magic_writes_beside_the_notebook(tmp_path):
    cells = Cells(tmp_path)
    cells.run(LAMPS)
    cells.run(CHECK)
    reply = cells.run("%testgen")
    assert reply.text.startswith("Tests planned: testgen\n")
    assert f"runner to {Path('java-tests/model')}." in reply.text
    options = '--package a -o "my tests" --name Lamps --refusals --counterexample few'
    reply = cells.run(f"%testgen init {{ step and no On -On }} for 2 {options}")
    assert "which the code must refuse" in reply.text
    assert (tmp_path / "my tests/a/LampsFewRegression.java").exists()
    assert "is no option" in cells.run("%testgen --fast").error
    assert "expected one argument" in cells.run("%testgen -o").error
    assert "not a Java package" in cells.run("%testgen --package 1").error
    assert "no initial state" in cells.run("%testgen { some none } step").error
    cells.run("%options states=2")
    assert "limit" in cells.run("%testgen for exactly 3 Lamp").text


def test_exec_replays_the_magic_and_writes_nothing(tmp_path, capsys):
    notebook = write_notebook(tmp_path / "lamps.ipynb", LAMPS, "%testgen for exactly 2 Lamp")
    assert main(["exec", str(notebook)]) == 0
    assert "all 5 transitions among 3 states" in capsys.readouterr().out
    assert main(["exec", str(notebook), "--json"]) == 0
    assert list(tmp_path.iterdir()) == [notebook]
    assert main(["exec", str(write_notebook(notebook, LAMPS, "%testgen init stop"))]) == 2
