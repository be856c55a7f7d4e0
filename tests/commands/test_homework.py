"""Homework that is a whole model: what earns points, what cannot, and what students are shown."""

import base64
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support.course import ROOT
from support.notebooks import Cells, Kernel, write_notebook

from alloy_kernel.analysis.homework import judging
from alloy_kernel.cli import main
from alloy_kernel.commands.grade.feedback import page_names
from alloy_kernel.commands.grade.marking import grade
from alloy_kernel.search.options import Undecided

EXAMPLE = ROOT / "examples" / "library-homework"
RIGHT = (EXAMPLE / "class" / "ann.als").read_text()
MODEL = RIGHT[: RIGHT.index("check")]
NAMES = "sig Member {}\nsig Book { lentTo: set Member, waiting: set Member }\n"
OWN_BOOK = "no waiting & lentTo"
SMALL = "sig A { f: set A }\n%%example some1 expect 1\nf = a -> b\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    for path in EXAMPLE.glob("library.*"):
        shutil.copy(path, tmp_path)
    (tmp_path / "class").mkdir()
    monkeypatch.chdir(tmp_path)


def marks(model=None, homework="library.homework"):
    if model is not None:
        Path("class/ann.als").write_text(model)
    headings, row = grade(Path("class"), [Path(homework)], 60, Path("pages"))
    return {name.split(".")[-1]: mark for name, mark in zip(headings, row, strict=True)}


def small_marks(questions, model, start=SMALL):
    Path("small.homework").write_text(start + questions)
    return marks(model, "small.homework")


def page(name="ann"):
    """With its pictures decoded."""
    html = Path(f"pages/{name}.html").read_text("utf-8")
    return html + "".join(base64.b64decode(x).decode() for x in re.findall(r'base64,(.*?)"', html))


def test_the_teaching_page_leads_from_an_empty_folder_to_marks(tmp_path):
    text = (ROOT / "docs" / "teaching.md").read_text("utf-8")
    section = text.split("## From an empty folder")[1].split("\n## ")[0]
    script = f'alloy-kernel() {{ "{sys.executable}" -m alloy_kernel "$@"; }}\n'
    script += "".join(re.findall(r"(?s)```sh\n(.*?)```", section))
    (empty := tmp_path / "empty").mkdir()
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    said = subprocess.check_output(["bash", "-ec", script], cwd=empty, env=environment)
    assert said.decode("utf-8-sig") == re.search(r"(?s)```text\n(.*?)```", section)[1]
    assert "<img" in (empty / "feedback" / "bo.html").read_text("utf-8")


def test_the_worked_example_is_marked_alike_by_one_process_and_by_two():
    rows = grade(EXAMPLE / "class", [EXAMPLE], 60)
    assert rows == grade(EXAMPLE / "class", [EXAMPLE], 60, jobs=2)
    assert rows[1] == ["ann", 10, *["correct"] * 6, "caught", "caught", ""]
    wrong = ["correct", "too weak", "correct", "too strong", "too weak", "correct"]
    assert rows[2] == ["bo", 6, *wrong, "caught", "missed", ""]


@pytest.mark.parametrize("fact", ["some none", "no Book", "no lentTo"])
def test_a_model_that_allows_no_example_earns_nothing(fact):
    found = marks(f"{MODEL}fact {{ {fact} }}")
    assert (found["score"], found["shared"], found["borrowing"]) == (0, "vacuous", "vacuous")


def test_a_predicate_that_never_holds_earns_nothing():
    found = marks(NAMES + "pred mayBorrow[m: Member, b: Book] { some none }")
    assert (found["onlyFromShelf"], found["borrowing"]) == ("vacuous", "too weak")


@pytest.mark.parametrize(
    ("checks", "mark"),
    [
        (f"check {{ {OWN_BOOK} }} for 0 expect 1", "caught"),
        (f"pred fine {{ {OWN_BOOK} }} assert a {{ fine }} check a", "caught"),
        (f"check {{ nonsense }} check {{ {OWN_BOOK} }}", "caught"),
        ("check { some none } expect 1", "missed"),
        ("check { no waiting } for 0", "missed"),
        ("check { lone waiting } for 1", "missed"),
        ("check { all b: Book | some b.lentTo & b.waiting implies no b }", "missed"),
        (f"sig Own {{}} check {{ no Own and {OWN_BOOK} }}", "missed"),
        (f"fact {{ no waiting }} run {{ {OWN_BOOK} }} check {{ no waiting }}", "missed"),
    ],
)
def test_only_a_check_that_tells_a_variant_from_the_solution_earns(checks, mark):
    assert marks(MODEL + checks)["waitsForOwnBook"] == mark


@pytest.mark.parametrize(
    "model",
    [
        "sig A { f: set A } pred simple {}",
        "sig A { f: set A } let simple { no none }",
        "sig A { f: set A } fun plus[a, b: Int]: Int { 0 }",
        "sig A { f: set A } sig Pad {} fact { some f implies #Pad > 5 }",
        "sig A { f: set A } fact { some f implies #A > 3 }",
        "open util/ordering[A] sig A { f: set A } fact { #A = 3 implies no f }",
    ],
)
def test_a_property_is_not_won_by_names_or_by_scopes(model):
    start = "private pred simple { plus[#(iden & f), 0] = 0 }\n" + SMALL
    found = small_marks("%%property p for 3\nsimple", model, start)
    assert (found["some1"], found["p"]) == ("correct", "too weak")


@pytest.mark.parametrize(
    ("model", "note"),
    [
        ("sig A {} fun f: A -> A { none -> none }", "lacks the field `A.f`"),
        ("sig A { f: set B } sig B {}", "`A.f` is not declared as"),
        ("sig B {} sig A in B { f: set A }", "`A` is not declared as"),
        ("sig A { var f: set A }", "`A.f` is not declared as"),
        ("open secret sig A { f: set A }", "only the `util` modules"),
        ("sig A { f: set A } fact {", "ann.als, line 1"),
    ],
)
def test_a_model_without_the_given_names_is_an_error(model, note):
    found = small_marks("", model)
    assert (found["score"], found["some1"]) == (0, "error")
    assert note in found["notes"]


def test_a_predicate_of_other_types_fails_only_what_needs_it():
    found = marks(NAMES + "pred mayBorrow[m, b: univ] {}")
    assert (found["queue"], found["borrowing"]) == ("correct", "error")


def test_orders_time_and_recursion_are_carried_over():
    names = "open util/ordering[A]\nsig A {}\nvar sig On in A {}\n"
    size = "private fun size[s: set A]: Int { no s => 0 else plus[1, size[s - min[s]]] }\n"
    questions = (
        "%%example starts expect 1\nA = a + b\nno On\n;\nOn = a\n"
        "%%property closed for 3\nalways On.prevs in On\n"
        "%%property few for 3 but 3 steps\nalways size[On] < 3"
    )
    model = names + "fact { no On and always On' = On + min[A - On] }"
    found = small_marks(questions, model, names + size)
    assert [found[each] for each in ("starts", "closed")] == ["correct", "correct"]
    assert small_marks(questions, names, names + size)["few"] == "too weak"


def test_what_is_undecided_earns_nothing_and_is_not_called_wrong(monkeypatch):
    def give_up(*_):
        raise Undecided("Time ran out.")

    monkeypatch.setattr(judging, "solve", give_up)
    found = marks(RIGHT)
    assert (found["score"], found["borrowing"], found["noLimit"]) == (5, "undecided", "undecided")
    assert "library.noLimit: Time ran out." in found["notes"]


@pytest.mark.parametrize("head", ["", "%%alloy\n"])
def test_a_notebook_is_read_as_run_all_would_leave_it(head):
    check = f"%%check for 2\n{OWN_BOOK}"
    cells = ["sig Old {} fact { no Book }", "%reset", NAMES, "fact oops { no Book }", MODEL]
    cells += ["%forget oops", "Book.lentTo", "%homework library"]
    write_notebook(Path("class/ann.ipynb"), *(head + each for each in cells), check)
    found = marks()
    assert (found["score"], found["waitsForOwnBook"], found["notes"]) == (9, "caught", "")


def test_of_several_files_the_one_for_the_homework_counts():
    Path("class/ann").mkdir()
    Path("class/ann/library.als").write_text(RIGHT, "utf-16")
    Path("class/ann/try.als").write_text(NAMES)
    found = marks()
    assert found["score"] == 10
    assert "taken from ann/library.als" in found["notes"]


def test_a_student_tries_the_visible_part(tmp_path):
    cells = Cells(tmp_path)
    assert "Did you mean `library`?" in cells.run("%homework librar").error
    cells.run(NAMES + "pred mayBorrow[m: Member, b: Book] {}\nfact few { lone waiting }")
    cells.run("fact small { #Member < 3 implies lone lentTo.Member }")
    assert "queue: too strong" in (text := cells.run("%homework library").text)
    assert "lone waiting" in text
    cells.run("fact few {}")
    reply = cells.run("%homework library")
    assert "2 of 4 points" in reply.text
    assert len(reply.shown) == 2
    assert "Book$" not in reply.shown[0].stepper.text()  # the example, and nothing else
    assert "borrowing" not in reply.text
    cells.run(MODEL)
    assert "4 of 4 points" in cells.run("%homework library").text


def test_a_real_kernel_draws_what_is_wrong(tmp_path):
    kernel = Kernel(tmp_path)
    try:
        kernel.run(NAMES + "pred mayBorrow[m: Member, b: Book] {}")
        reply = kernel.run("%homework library")
    finally:
        kernel.stop()
    assert reply.error is None
    assert "2 of 4 points" in reply.text
    assert "atlas->ann" in reply.text


def test_feedback_draws_faults_and_keeps_secrets():
    marks(NAMES + "pred mayBorrow[m: Member, b: Book] {}\ncheck mine { no waiting }")
    text = page()
    assert text.count("<img") == 4  # an example, two properties and the check
    secrets = "oneBorrower notOwn queues twoBooks waitingAtShelf borrowing waitsForOwnBook noLimit"
    assert [each for each in [*secrets.split(), "iff", "library.hidden"] if each in text] == []


def test_an_error_in_a_hidden_example_does_not_quote_it():
    Path("small.hidden").write_text("%%example e expect 1\nf = Zero -> b")
    start = "one sig Zero extends A {}\n" + SMALL
    found = small_marks("", "sig A { f: set A } sig Zero extends A {}", start)
    assert found["e"] == "error"
    assert "small.hidden" in found["notes"]
    assert "small.hidden" not in page()


LOOPLESS = "%%example loop expect 0\nA = a + b\nf = a -> a\n%%property p for 3\nno iden & f\n"


@pytest.mark.parametrize(
    "own",
    [
        "pred a {} fun b: A { A }",
        "sig Other { a: A, f: Other }",
        "one sig a {}",
        "enum Letter { a, b }",
        "one sig Head, b extends A {}",
        "sig Tag { name: String, on: disj A } fact { Tag.on = A }",
    ],
)
def test_a_students_own_declarations_change_no_mark(own):
    questions = "A = a + b\n" + LOOPLESS
    found = small_marks(questions, f"sig A {{ f: set A }} {{ this not in f }} {own}")
    assert (found["score"], found["notes"]) == (3, "")
    found = small_marks(questions, f"sig A {{ f: set A }} {own}")
    assert [found[each] for each in ("some1", "loop", "p")] == ["correct", "too weak", "too weak"]
    assert "could not be drawn" not in page()


def test_a_given_signature_may_become_a_one_sig():
    start = "sig Shop { has: set A } sig A {}\n%%example e expect 1\nhas = shop -> a\n"
    questions = "%%example two expect 0\nShop = x + y\n%%property p\nlone Shop"
    assert small_marks(questions, "one sig Shop { has: set A } sig A {}", start)["score"] == 3


@pytest.mark.parametrize(
    ("opened", "mark"),
    [
        ("open util/ordering[A] as order", "correct"),
        ("open util/ordering[B] open util/ordering[A]", "correct"),
        ("open util/ordering[B]", "error"),
    ],
)
def test_a_given_order_is_found_under_any_alias(opened, mark):
    start = f"open util/ordering[A]\n{SMALL}next = a -> b\n"
    later = "A" if mark == "error" else "nexts[this]"
    model = f"{opened} sig B {{}} sig A {{ f: set A }} {{ f in {later} }}"
    found = small_marks("%%property p\nf in ^next", model, start)
    assert (found["some1"], found["p"]) == (mark, mark)


@pytest.mark.parametrize("cell", ["Fact { no waiting }", "check { no }", "%%check\nno Book and"])
def test_a_cell_that_is_left_out_is_named(cell):
    write_notebook(Path("class/ann.ipynb"), RIGHT, cell, "Book.lentTo")
    found = marks()
    assert (found["score"], found["notes"].count("is left out")) == (10, 1)
    assert "cell 2" in page()


def test_work_that_does_not_count_is_named():
    write_notebook(Path("class/ann.ipynb"), RIGHT, "%reset", NAMES)
    assert "the last is taken" in marks()["notes"]
    Path("class/ann.ipynb").unlink()
    assert "none of its signatures is declared in ann.als" in marks("sig Novel {}")["notes"]
    marks(MODEL + "assert idle { no Book } assert used { no Book } check used")
    assert re.findall("Add `check (.*?)`", page()) == ["idle"]


def test_students_text_stays_text():
    Path("class/<b>x.als").write_text(NAMES + "fact { <script>alert(1)</script> }")
    marks()
    text = page("b_x")
    assert "&lt;script&gt;" in text
    assert not re.search("<script|<b>x", text)


def test_pages_have_plain_and_distinct_names():
    names = ["../../up", "up", "UP", "..", "C:\\x", "nul", "Zoë"]
    stems = ["up", "up-2", "UP-3", "student", "C_x", "nul_", "Zoë"]
    assert list(page_names(names)) == [f"{each}.html" for each in stems]


@pytest.mark.parametrize(
    "option", [["--feedback", "class/pages"], ["--feedback", "class"], ["-o", "library.hidden"]]
)
def test_outputs_stay_clear_of_inputs(option, capsys):
    Path("class/ann.als").write_text(RIGHT)
    assert main(["grade", "class", "--exercises", "library.homework", *option]) == 2
    assert "Cannot write" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("public", "hidden", "message"),
    [
        ("", "", "starts with its signatures"),
        ("sig A {}", "", "asks nothing"),
        ("fact {}" + SMALL, "", "Only names are given"),
        (SMALL + "%%solution", "", "Move it to x.hidden"),
        (SMALL + "%%check", "", "no section"),
        (SMALL + "%%property\nno f", "", "needs a name"),
        (SMALL + "%%property some1\nno f", "", "is taken"),
        (SMALL + "%%property p worth lots\nno f", "", "no number of points"),
        (SMALL + "%%property p expect 1\nno f", "", "Only a name"),
        (SMALL + "%%property p\n", "", "x.homework, line"),
        (SMALL + "%%property p\n\nno g", "", "x.homework, line 6"),
        (SMALL + "%%example e\nno f", "", "no verdict"),
        ("sig A {}\n%%property p\nno A", "", "allows nothing would do"),
        (SMALL, "fact {}", "belongs below"),
        (SMALL, "%%variant v", "there is none"),
        (SMALL, "%%solution\nfact { no f }", "own solution is marked too strong"),
        (SMALL, "%%solution\n%%variant v\nfact { no f }", "own solution is marked missed"),
    ],
)
def test_a_teachers_slip_is_told_before_any_marking(public, hidden, message, capsys):
    Path("x.homework").write_text(public)
    Path("x.hidden").write_text(hidden)
    assert main(["grade", "class", "--exercises", "x.homework"]) == 2
    said = capsys.readouterr().err
    assert message in said
    assert "Traceback" not in said


def plain_marks(weight, answer):
    sheet = f"sig U {{ f: set U }}\npred p {{ no iden & f }}\nrun p for 3 {weight}\n"
    Path("exercises.als").write_text(sheet)
    write_notebook(Path("class/ann.ipynb"), f"%%exercise p\n{answer}")
    return marks(homework="exercises.als")


@pytest.mark.parametrize(
    ("answer", "score"),
    [
        ("no f & iden", 3),
        ("no f", 1.5),
        ("lone f & iden", 1.5),
        ("one f", 0),
        ("no none", 0),
        ("some none", 0),
    ],
)
def test_weights_and_partial_credit(answer, score):
    assert plain_marks("// @worth 3 partial 1.5", answer)["score"] == score
    assert ("<img" in page()) == (score < 3)
    assert "iden &amp; f" not in page()


def test_a_plain_comment_is_no_weight():
    assert plain_marks("// worth 3 points", "no f & iden")["score"] == 1


@pytest.mark.parametrize("weight", ["", "-1", "nan", "1 partial 2", "1 2"])
def test_a_bad_weight_is_an_error(weight, capsys):
    Path("exercises.als").write_text(f"sig U {{}} pred p {{ no U }} run p // @worth {weight}")
    assert main(["grade", "class", "--exercises", "exercises.als"]) == 2
    assert "exercises.als, line 1" in capsys.readouterr().err
