import pytest
from support.notebooks import Cells

import alloy_kernel
from alloy_kernel.analysis.hints import trials
from alloy_kernel.notebook.notebook import Notebook

SHEET = """open util/ordering[Level]
sig Level {}
sig User { follows: set User, blocks: set User, level: one Level }
sig Admin in User {}
private fun secretLoops: User -> User { iden & follows }
let followed[u] = some follows.u

pred modest { all secretUser: User | secretUser -> secretUser not in secretLoops }
run modest for 3
pred acyclic { no secretUser: User | secretUser in secretUser.^follows }
run acyclic for 3
pred popular { all secretUser: Admin | some follows.secretUser }
run popular for 3
pred mutual[a, b: User] { a in b.follows and b in a.follows }
run mutual for 3
pred small { #User < 3 }
run small for 2
pred ranked { all a: User, b: a.follows | lte[a.level, b.level] }
run ranked for 3
pred apart { all disj a, b: User | a.level != b.level }
run apart for 3
pred tidy { no follows & blocks and blocks = ~blocks and Admin.follows in Admin }
run tidy for 3
pred ring { all u: User | u in u.^follows }
run ring for 3
pred friends[a, b: User] { a -> b in follows & ~follows }
run friends for 3
pred known[a, b: User] { a in b.follows + b.blocks.blocks }
run known for 3
pred inRange[n: Int] { n >= 0 and n <= 6 }
run inRange for 1
"""
TRASH = """sig File {}
var sig Trash in File {}
pred kept { always Trash in Trash' }
run kept for 2
pred emptied { always (some Trash implies eventually no Trash) }
run emptied for 2
"""


@pytest.fixture
def sheet(tmp_path):
    path = tmp_path / "exercises.als"
    path.write_text(SHEET)
    return path


@pytest.fixture
def cells(sheet):
    return Cells(sheet.parent)


@pytest.mark.parametrize(
    ("name", "answer", "place", "kind"),
    [
        ("modest", "some u: User | u not in u.follows", "some u: User", "quantifier"),
        ("modest", "all u: User | u not in u.blocks", "blocks", "name"),
        ("modest", "no iden & follows\nsome User", "some User", "surplus"),
        ("acyclic", "all u: User | u not in u.follows", "follows", "closure"),
        ("popular", "all u: Admin | one follows.u", "one", "multiplicity"),
        ("popular", "all u: Admin | some u.follows", "follows", "transpose"),
        ("popular", "all u: User | followed[u]", "User", "name"),
        ("mutual", "a in b.follows or b in a.follows", "or", "connective"),
        ("mutual", "a in b.follows || b in a.follows", "||", "connective"),
        ("mutual", "a in b.follows // one\nor /* two */ b in a.follows", "or", "connective"),
        ("ring", "all u: User | u in u.*follows", "*follows", "closure"),
        ("friends", "a in b.follows", "follows", "narrow"),
        ("known", "a in b.follows", "b.follows", "widen"),
        ("inRange", "n > 0 and n <= 6", ">", "comparison"),
        ("inRange", "n >= 0 and n <= 3", "3", "number"),
        ("small", "#User < 4", "4", "number"),  # wrong only past the exercise's scope
        ("ranked", "all a: User, b: a.follows | lt[a.level, b.level]", None, "call"),
        ("apart", "all a, b: User | a.level != b.level", "all a, b: User", "disj"),
        ("apart", "all a: User, b: User | a.level != b.level", "all a: User, b: User", "disj"),
    ],
)
def test_a_hint_has_a_place_and_a_kind(sheet, name, answer, place, kind):
    hint = alloy_kernel.hint(sheet, name, answer)
    assert (hint.place.text, hint.kind, hint.edits) == (place or "lt[a.level, b.level]", kind, 1)
    assert "secret" not in "".join(hint.steps) + hint.place.source.text


@pytest.mark.parametrize(
    ("name", "answer", "kind"),
    [
        ("kept", "Trash in Trash'", "add temporal"),
        ("kept", "always Trash in Trash", "prime"),
        ("emptied", "always some Trash implies eventually no Trash", "brackets"),
        ("emptied", "always (some Trash implies after no Trash)", "temporal"),
    ],
)
def test_hints_about_time(sheet, name, answer, kind):
    sheet.write_text(TRASH)
    assert alloy_kernel.hint(sheet, name, answer).kind == kind


def test_two_faults_are_told_one_at_a_time(sheet):
    hint = alloy_kernel.hint(sheet, "acyclic", "some u: User | u not in u.follows")
    assert hint.edits == 2
    assert "Two changes" in hint.steps[0]


def test_an_edit_that_is_right_only_in_the_stated_scope_is_no_hint(sheet):
    # With two users `#User < 9`, and much else, agrees with the reference.
    assert alloy_kernel.hint(sheet, "small", "#User > 9").edits != 1


def test_the_magic_gives_the_place_and_then_the_kind(cells):
    assert "`%hint`" in cells.run("%%exercise acyclic\nall u: User |\n  u not in u.follows").text
    first, second, third = (cells.run("%hint").text for _ in range(3))
    assert "line 3: A change to this part" in first
    assert "      u not in u.follows\n                 ^^^^^^^\n" in first
    assert "how many steps" not in first
    assert "how many steps" in second
    assert third == second
    assert cells.run("some ^follows & iden").text.startswith("true")  # the instance is still there


def test_an_answer_on_the_first_line_is_underlined_at_its_place(cells):
    cells.run("%%exercise modest some iden & follows")
    quoted, carets = cells.run("%hint").text.splitlines()[2:4]
    assert (quoted.index("some"), carets.strip()) == (carets.index("^"), "^^^^")


def test_a_new_answer_starts_again(cells):
    cells.run("%%exercise modest\nsome iden & follows")
    cells.run("%hint")
    cells.run("%%exercise modest\nno iden & blocks")
    assert "hint 1 of 2" in cells.run("%hint").text
    assert "%hint" not in cells.run("%%exercise modest\nno iden & follows").text
    assert "needs no hint" in cells.run("%hint").text


@pytest.mark.parametrize("last", ["%reset", "%%exercise modest\n", "%%exercise modest\nmodest"])
def test_without_a_marked_answer_there_is_no_hint(cells, last):
    cells.run("%%exercise modest\nsome follows")
    cells.run(last)
    assert "no marked answer" in cells.run("%hint").error


def test_where_no_edit_is_found_the_conjuncts_are_judged(sheet):
    hint = alloy_kernel.hint(sheet, "tidy", "no follows & blocks\nlone Level")
    assert (hint.place, hint.kind, hint.edits) == (None, None, 0)
    assert hint.steps[0].startswith("No small change was found")
    assert "line 1: This part is right" in hint.steps[1]
    assert "line 2: This part is too strict" in hint.steps[1]


@pytest.mark.parametrize("limit", ["_EVALUATOR_WORK", "_SOLVER_WORK"])
def test_effort_is_counted(sheet, monkeypatch, limit):
    monkeypatch.setattr(trials, limit, 1)
    hint = alloy_kernel.hint(sheet, "acyclic", "no iden & follows")
    assert hint.place is None
    assert "too loose" in hint.steps[0]


@pytest.mark.parametrize(
    ("file", "name", "answer", "message"),
    [
        ("exercises.als", "modes", "no follows", "no exercise `modes`"),
        ("exercises.als", "modest", "no secretLoops", "secretLoops"),
        ("exercises.als", "modest", "", "error"),
        ("missing.als", "modest", "no follows", "missing.als"),
    ],
)
def test_bad_input_is_an_error(sheet, file, name, answer, message):
    with pytest.raises(alloy_kernel.AlloyError, match=message):
        alloy_kernel.hint(sheet.with_name(file), name, answer)


def test_a_wrong_closure_is_underlined_with_its_operator(sheet):
    sheet.write_text("sig N { r: set N }\npred reach[a, b: N] { b in a.*r }\nrun reach for 3")
    assert alloy_kernel.hint(sheet, "reach", "b in a.^r").place.text == "^r"


@pytest.mark.parametrize(
    ("answer", "said"), [("Admin in User", "true of every"), ("some none", "false of every")]
)
def test_an_answer_that_says_nothing_is_not_praised(sheet, answer, said):
    assert said in alloy_kernel.hint(sheet, "tidy", answer).steps[0]


def test_a_python_notebook_is_told_its_own_spelling(cells, sheet):
    cells.notebook = Notebook(sheet.parent, is_python=True)
    error = cells.run("%hint").error
    assert "`%%alloy exercise`" in error
    assert "`%alloy hint`" in error
    assert "run `%alloy hint`" in cells.run("%%exercise modest\nsome iden & follows").text
    assert "Run `%alloy hint` again" in cells.run("%hint").text


def test_a_hint_asked_for_below_the_answer_is_sent_to_another_cell(cells):
    error = cells.run("%%exercise modest\nsome follows\n%hint").error
    assert "line 3" in error
    assert "another cell" in error


def test_an_answer_whose_cell_is_gone_or_rewritten_gets_no_hint(cells):
    cells.run("%%exercise modest\nsome iden & follows", "answer")
    assert "hint 1 of 2" in cells.run("%hint", "hint").text
    assert "no marked answer" in cells.run("%hint", "hint", deleted=["answer"]).error
    cells.run("%%exercise modest\nsome iden & follows", "other")
    cells.run("%%exercize modest\nno iden & follows", "other")
    assert "no marked answer" in cells.run("%hint", "hint").error
