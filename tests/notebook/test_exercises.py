import csv
import io

import pytest
from support.notebooks import Cells, write_notebook

from alloy_kernel.cli import main
from alloy_kernel.notebook.editor.completion import complete
from alloy_kernel.notebook.editor.inspection import describe

SHEET = """sig User { follows: set User }
fun fans[u: User]: set User { follows.u }
private fun secretLoops: User -> User { iden & follows }
pred leak { modest }

pred modest { all secretUser: User | secretUser -> secretUser not in secretLoops }
run modest for 3

pred mutual[a, b: User] { a -> b + b -> a in follows }
run mutual for 3

pred small { #User < 3 }
run small for 2
"""


@pytest.fixture
def cells(tmp_path):
    (tmp_path / "social.exercises.als").write_text(SHEET)
    return Cells(tmp_path)


@pytest.mark.parametrize(
    ("exercise", "answer", "mark"),
    [
        ("modest", "all u: User | u not in fans[u]", "correct"),
        ("modest", "no iden & follows\nsome User or no User // two lines", "correct"),
        ("modest", "User in User", "too weak"),
        ("modest", "no follows", "too strong"),
        ("modest", "some follows", "too weak and too strong"),
        ("modest", "// your answer here\n", "not tried yet"),
        ("mutual", "a in b.follows and b in a.follows", "correct"),
        ("mutual", "a in b.follows", "too weak"),
        ("small", "User = User", "too weak"),  # from 3 on, past the scope
        ("small", "plus[#User, 1] < 4", "correct"),
        ("modest", "div[#User, 0] = 1", "too strong"),
    ],
)
def test_marks(cells, exercise, answer, mark):
    reply = cells.run(f"%%exercise {exercise}\n{answer}", "answer")
    assert reply.error is None
    assert reply.text.startswith(f"Exercise {exercise}: {mark}.")
    assert "secret" not in reply.text


def test_the_instance_drawn_holds_nothing_but_the_fault(cells):
    assert "too strong" in cells.run("%%exercise modest\nsome User and no iden & follows").text
    assert cells.run("no User").text.startswith("true")


def test_the_instance_drawn_shows_the_fault_and_can_be_read(cells):
    reply = cells.run("%%exercise mutual\na in b.follows")
    assert "it allows this instance, which should be refused" in reply.outputs[1]
    assert cells.run("$mutual_a in $mutual_b.follows").text.startswith("true")
    assert cells.run("$mutual_b in $mutual_a.follows").text.startswith("false")


def test_next_shows_more_of_what_is_wrongly_allowed(cells):
    first = cells.run("%%exercise modest\nlone User or some User").outputs[1]
    second = cells.run("%next").text
    assert second.startswith("Your answer is too weak")
    assert second != first
    assert cells.run("some iden & follows").text.startswith("true")


def test_a_student_gets_hints_on_the_form_of_an_answer(cells):
    assert cells.run("%%exercise mutual\n").text.endswith("It may use `a, b: User`.")
    assert "Write only the formula" in cells.run("%%exercise modest\npred modest {}").error
    assert "line 2: warning" in cells.run("%%exercise modest\nno User & Int").text


def test_the_notebooks_module_plays_no_part(cells):
    cells.run("sig User { follows: set User } fact { no follows } pred mine {} fact { ")
    cells.run("pred mine {} fact { no univ }", "facts")
    assert "too weak" in cells.run("%%exercise modest\nUser in User").text
    assert "`mine`" in cells.run("%%exercise modest\nmine").error


@pytest.mark.parametrize(
    "answer",
    [
        "modest",
        "this/modest",
        "leak",
        "no secretLoops",
        "no secretLoop",
        "small",
        "} fact { no User",
    ],
)
def test_an_answer_cannot_name_a_reference(cells, answer):
    reply = cells.run(f"%%exercise modest\n{answer}")
    assert reply.error.startswith("cell 1, line 2: error:")
    assert "Did you mean `secret" not in reply.error


def test_nothing_else_reveals_one(cells, tmp_path):
    cells.run("%%exercise modest\nsome follows")
    assert cells.run("modest").error
    assert "cannot be loaded" in cells.run("%load social.exercises.als").error
    (tmp_path / "exercises.als").write_text("pred secretToo {}")
    assert "holds the answers" in cells.run("open exercises").error
    assert complete(cells.notebook.workspace, "secret", 6)[1] == []
    assert describe(cells.notebook.workspace, "modest", 3) is None
    cells.run("%save saved.als")
    assert "secret" not in (tmp_path / "saved.als").read_text()


@pytest.mark.parametrize("fault", ["not in secretLoops +", "not in secretLoop"])
def test_a_fault_in_the_teachers_file_is_not_quoted(cells, tmp_path, fault):
    (tmp_path / "social.exercises.als").write_text(SHEET.replace("not in secretLoops", fault))
    error = cells.run("%%exercise modest\nno follows").error
    assert "has a fault on line 6" in error
    assert "secret" not in error


def test_an_unknown_exercise_gets_the_nearest_name(cells):
    assert "Did you mean `modest`?" in cells.run("%%exercise modesty\nno User").error


def graded(tmp_path, capsys, *options):
    arguments = ["grade", str(tmp_path / "class"), "--exercises", str(tmp_path), *options]
    assert main(arguments) == 0
    return {row["student"]: row for row in csv.DictReader(io.StringIO(capsys.readouterr().out))}


def test_grade_marks_each_students_last_answers(cells, tmp_path, capsys):
    right, wrong = "%%exercise modest\nno iden & follows", "%%exercise modest\nno follows"
    touch = f"%%python\nopen({str(tmp_path / 'ran')!r}, 'w')"
    write_notebook(tmp_path / "class/first.ipynb", wrong, touch, right, "%%exercise modest\n")
    write_notebook(tmp_path / "class/second/a.ipynb", right, wrong)
    write_notebook(tmp_path / "class/second/deep/b.ipynb", "%%exercise mutual\na in (")
    write_notebook(
        tmp_path / "class/second/.ipynb_checkpoints/z.ipynb", "%%exercise small\nno User"
    )
    write_notebook(
        tmp_path / "class/=1+1;@x.ipynb", "%%alloy\n%%exercise small\n#User<3", kernel="python3"
    )
    (tmp_path / "class/cut.ipynb").write_text('{"cells": [')
    rows = graded(tmp_path, capsys)
    assert {name: list(row.values())[1:-1] for name, row in rows.items()} == {
        "'=1+1;'@x": ["1", "not tried", "not tried", "correct"],
        "cut": ["0", "not tried", "not tried", "not tried"],
        "first": ["1", "correct", "not tried", "not tried"],
        "second": ["0", "too strong", "error", "not tried"],
    }
    assert "not JSON" in rows["cut"]["notes"]
    assert "b.ipynb, cell 1, line 2" in rows["second"]["notes"]
    assert not (tmp_path / "ran").exists()


def test_grade_survives_an_endless_answer(cells, tmp_path, capsys):
    names = [f"x{number}" for number in range(40)]
    links = " or ".join(f"{a} in {b}.follows" for a in names for b in names)
    endless = f"one {', '.join(names)}: User | {links}"
    write_notebook(tmp_path / "class/a.ipynb", f"%%exercise modest\n{endless}")
    write_notebook(tmp_path / "class/b.ipynb", "%%exercise small\n#User <= 2")
    rows = graded(tmp_path, capsys, "--timeout", "1")
    assert rows["a"]["modest"] in ("undecided", "error")
    assert rows["b"]["small"] == "correct"
