"""A mark is earned: there is something to compare on, and "correct" holds past the scope."""

import pytest
from support.notebooks import Cells, write_notebook

from alloy_kernel.analysis import equivalence
from alloy_kernel.cli import main
from alloy_kernel.commands.grade.marking import grade
from alloy_kernel.search.options import Effort

USERS = "sig U { f: set U }\n"
MODEST = USERS + "pred p { no iden & f }\nrun p for 3"
ACYCLIC = USERS + "pred p { no iden & ^f }\nrun p for 7"  # 8 and 9 are too hard to confirm
LAMP = "var lone sig On {}\npred p { always no On }\nrun p for 2 steps"


@pytest.fixture
def answer(tmp_path):
    cells = Cells(tmp_path)

    def run(sheet, text):
        (tmp_path / "exercises.als").write_text(sheet)
        return cells.run(f"%%exercise p\n{text}")

    run.cells = cells
    return run


@pytest.mark.parametrize(
    ("sheet", "text", "mark", "scope"),
    [
        (MODEST, "#U < 4 implies no iden & f", "too weak", "4 U"),
        (MODEST, "#U < 6 and no iden & f", "too strong", "6 U"),
        (MODEST, "#U < 10 implies no iden & f", "too weak", "10 U"),
        (MODEST, "#U < 4 iff no iden & f", "too weak and too strong", "4 U"),
        (MODEST, "no iden & f or some disj a, b, c, d: U | a = a", "too weak", "4 U"),
        (ACYCLIC, "#U < 10 implies all u: U | u not in u.^~f", "too weak", "10 U"),
        (LAMP, "no On and after no On", "too weak", "1..3 steps"),
        ("pred p[n: Int] { n > 0 }\nrun p for 4 Int", "n > 0 and n < 8", "too strong", "5 Int"),
    ],
)
def test_a_fault_past_the_scope_is_found(answer, sheet, text, mark, scope):
    first, second, third, _ = answer(sheet, text).outputs[0].splitlines()
    assert first == f"Exercise p: {mark}."
    assert scope in second
    assert third == "The fault shows only past the exercise's own scope."


def test_that_fault_can_be_read_and_stepped_however_little_effort_is_left(answer, monkeypatch):
    monkeypatch.setattr(equivalence, "_TO_CONFIRM", Effort(100, 4_000))
    answer(MODEST, "#U < 4 implies no iden & f")
    for _ in range(10):
        assert answer.cells.run("#U = 4 and some iden & f").text.startswith("true")
        assert answer.cells.run("%next").text.startswith("Your answer is too weak")


@pytest.mark.parametrize(
    ("sheet", "text", "scope"),
    [
        (MODEST, "all u: U | u not in u.f", "6 U"),
        (MODEST.replace("3", "exactly 3 U"), "#U = 3 and no iden & f", "exactly 3 U"),
        (USERS + "pred p { #U > 2 }\nrun p for 7 but 4 Int", "some n: Int | n = #U and n > 2", ""),
        (USERS + "pred p { #U > 2 }\nrun p for 7", "some n: Int | n = #U and n > 2", "10 U"),
        ('sig A { s: String }\npred p { A.s in "x" }\nrun p', 'no A.s - "x"', "6 A"),
        ("sig A {}\npred p { always some A }\nrun p for 2 steps", "some A", "1..5 steps"),
        ("var sig A {}\nfact { no A }\npred p { eventually some A }\nrun p", "not always no A", ""),
    ],
)
def test_a_correct_answer_says_how_far_it_was_compared(answer, sheet, text, scope):
    first, second = answer(sheet, text).text.splitlines()
    assert first == "Exercise p: correct."
    assert second.startswith("Scope: ")
    assert scope in second


def test_a_larger_scope_that_is_too_hard_leaves_the_mark_and_says_so(answer, monkeypatch):
    monkeypatch.setattr(equivalence, "_TO_CONFIRM", Effort(1, 2))
    sheet = USERS + "pred p { no iden & ^f }\nrun p for 4"
    assert answer(sheet, "all u: U | u not in u.^f").text.splitlines() == [
        "Exercise p: correct.",
        "Scope: 4 U, 4 Int (-8 to 7)",
        "A larger scope was too hard to try.",
    ]


def test_grade_notes_the_scope_of_such_a_fault(tmp_path):
    (tmp_path / "exercises.als").write_text(MODEST)
    write_notebook(tmp_path / "class/ann.ipynb", "%%exercise p\n#U < 4 implies no iden & f")
    _, (*marks, notes) = grade(tmp_path / "class", [tmp_path], 60)
    assert marks == ["ann", 0, "too weak"]
    assert "past the exercise's own scope. Scope: 4 U" in notes


@pytest.mark.parametrize(
    ("facts", "parameters", "cause"),
    [
        ("fact { some U and no U }", "", "the facts contradict each other"),
        ("fact { #U > 3 }", "", "or need more atoms"),
        ("fact { some U and no U }", "[u: U]", "the facts contradict each other"),
        ("sig V {} fact { no V }", "[v: V]", "its parameters have no value"),
        ("", "[disj a, b, c, d: U]", "its parameters have no value"),
        ("fact { all u: U | some u.f and no u.f }", "", "leave empty every signature"),
    ],
)
def test_an_exercise_with_nothing_to_compare_on_is_refused(
    answer, tmp_path, capsys, facts, parameters, cause
):
    sheet = f"{USERS}{facts}\npred p{parameters} {{ no secret: U | some secret.f }} run p for 3"
    write_notebook(tmp_path / "class/ann.ipynb", "%%exercise p\n")
    errors = [answer(sheet, "some f").error, answer(sheet, "").error]
    assert main(["grade", str(tmp_path / "class"), "--exercises", str(tmp_path)]) == 2
    printed = capsys.readouterr()
    assert printed.out == ""
    for error in (*errors, printed.err):
        assert error.startswith("exercises.als, line 3")
        assert cause in error
        assert "secret" not in error
