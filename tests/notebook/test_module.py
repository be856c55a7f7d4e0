"""The growing module's finer points. Its rules as such are tested through a real kernel."""

import pytest
from support.notebooks import Cells

from alloy_kernel import load
from alloy_kernel.notebook.module import cells as cell_records


@pytest.fixture
def cells(tmp_path):
    return Cells(tmp_path)


@pytest.mark.parametrize(
    ("first", "second", "hides"),
    [
        ("pred p[a: A] {}", "pred A.p {}", True),
        ("pred p[a, b: A] {}", "pred p(x: one A, y: set this/A) {}", True),
        ("pred p[a: A + B] {}", "pred p[a: B + A] {}", True),
        ("pred p[r: A -> B] {}", "pred p[r: A one -> lone B] {}", True),
        ("pred p[a: A] {}", "pred p[a: Part] {}", True),
        ("pred p[a: A, b: a.f] {}", "pred p[x: A, y: B] {}", True),
        ("pred p[a: A, b: A - a] {}", "pred p[x, y: A] {}", True),
        ("pred p {}", "fun p: A { A }", True),
        ("pred p[a: A] {}", "let p = A", True),
        ("pred p[a: Missing] {}", "pred p[a: A] {}", True),
        ("pred p[a: A] {}", "pred p[a: Kind] {}", False),
        ("pred p[a: A] {}", "pred p[a, b: A] {}", False),
        ("pred p[a: A, b: B] {}", "pred p[a: B, b: A] {}", False),
        ("enum E { X, Y }", "enum E { X, Z }", True),
        ("one sig X {}", "enum E { X, Z }", True),
        ("open util/ordering[A] as o", "open util/ordering[B] as o", True),
        ("open util/ordering[A]", "open util/ordering[B]", False),
        ("module one_name", "module another", True),
        ("fact { no A }", "fact { no A }", False),
    ],
)
def test_what_hides_what(cells, first, second, hides):
    cells.run("sig A { f: B } sig B {} sig Part in A {} sig Kind extends A {}", "sigs")
    cells.run(first, "first")
    assert (" hides " in cells.run(second, "second").text) == hides
    assert cells.run("run {}").outcomes == ["sat"]


def test_hiding_one_name_leaves_the_rest_of_the_cell(cells):
    cells.run("one sig A, B {} fact { no B }", "first")
    cells.run("sig A {}", "second")
    assert cells.run("run {}").outcomes == ["unsat"]


def test_a_cell_that_another_breaks_is_named_and_is_no_error_of_the_other(cells):
    cells.run("sig A { f: A }", "sig")
    cells.run("fact { A.f in A }", "fact")
    reply = cells.run("sig A { f: A -> A }", "sig")
    assert reply.error is None
    assert "No command can run while cell 2 is broken." in reply.text
    assert "cell 2 is broken" in cells.run("run {}").error


def test_a_broken_cells_nameless_fact_is_not_dropped_by_declaring_its_names(cells):
    cells.run("sig A { f: } fact { no A }", "broken")
    cells.run("sig A {}", "again")
    assert "cell 1 is broken" in cells.run("run { some A }").error


def test_prose_pasted_after_a_declaration_goes_when_it_is_declared_again(cells):
    assert cells.run("assert a { no none } This says that, `a` holds.", "pasted").error
    cells.run("assert a { no none }", "again")
    assert cells.run("check a").outcomes == ["unsat"]


def test_a_deletion_that_was_undone_drops_no_fact(cells):
    cells.run("sig A {} fact { no A }", "fact")
    reply = cells.run("run { some A }", "ask", deleted=["fact"], existing=["fact", "ask"])
    assert reply.outcomes == ["unsat"]


def test_a_comment_that_is_never_closed_is_an_error(cells):
    assert cells.run("/* a remark\nfact { some none }", "open").error


def test_a_percent_sign_in_a_comment_is_no_magic(cells):
    assert cells.run("/*\n%reset\n*/ sig A {}").text == "Declared sig A."


def test_forgetting_a_name_takes_its_hidden_declarations_too(cells):
    cells.run("sig A {} fact F { no A }", "old")
    cells.run("fact F { lone A }", "new")
    assert cells.run("%forget F").text == "Forgot fact F (cell 1), fact F (cell 2)."
    assert cells.run("run { #A = 2 }").outcomes == ["sat"]


def test_forgetting_a_broken_declaration_brings_back_the_one_that_it_hid(cells):
    cells.run("sig A {} fact F { no A }", "old")
    cells.run("fact F { A }", "new")
    assert "in force again: fact F (cell 1)" in cells.run("%forget F").text


def test_forget_takes_a_kind_an_open_or_a_list(cells):
    cells.run("open util/ordering[A] sig A {} pred put {} assert put {} fact F {}", "all")
    cells.run("%forget assert put, util/ordering, F")
    assert cells.run("%module").text == "// cell 1\nsig A {} pred put {}"


def test_a_failing_magic_above_declarations_drops_none_of_them(cells):
    reply = cells.run("%load missing.als\nsig A {} fact { no A } run {}", "one")
    assert "missing.als" in reply.error
    assert reply.outcomes == []
    assert cells.run("run { some A }").outcomes == ["unsat"]


def test_an_interrupt_while_a_cell_is_parsed_leaves_its_new_text_in_force(cells, monkeypatch):
    def interrupted(source):
        raise KeyboardInterrupt

    cells.run("sig A {} fact { some A }", "one")
    with monkeypatch.context() as patch:
        patch.setattr(cell_records, "parse_module", interrupted)
        assert "Interrupted" in cells.run("sig A {} fact { no A }", "one").error
    assert cells.run("run { some A } run {}").outcomes == ["unsat", "sat"]


def test_warnings_are_given_once_by_their_own_cell(cells):
    assert "warning" in cells.run("sig A {} sig B {} fact { no A & B }", "one").text
    assert "warning" not in cells.run("sig C {}", "two").text
    assert "warning" in cells.run("run { some A & B }").text


def test_a_result_lists_its_facts_by_cell(cells):
    cells.run("open util/ordering[A]\nsig A {} { some this }", "sig")
    cells.run("\nfact F { some A }", "fact")
    cells.run("run {}")
    facts = cells.notebook.workspace.stepper.result.facts
    assert sorted(map(str, facts)) == ["cell 1, line 2", "cell 2, line 2"]


def test_next_leaves_the_commands_own_output_and_a_click_there_is_read(cells):
    cells.run("sig A {} run { some A } for 3")
    own = cells.notebook.workspace.stepper
    cells.run("%next\n%next")
    assert (own.index, cells.notebook.workspace.stepper.index) == (0, 2)
    own.next()
    assert cells.run("#A").text == str(own.instance.eval("#A"))
    cells.run("fact { no A }")
    assert own.is_stale


def test_a_loaded_file_opens_what_is_beside_it(cells, tmp_path):
    (tmp_path / "models").mkdir()
    (tmp_path / "models/main.als").write_text("open parts\nfact { no A }")
    (tmp_path / "models/parts.als").write_text("sig A {}")
    cells.run("%load models/main.als", "load")
    assert cells.run("run { some A }").outcomes == ["unsat"]
    assert "Copy what it opens beside it" in cells.run("%save elsewhere.als").text
    assert cells.run("%save models/all.als").text == "Saved models/all.als."
    assert load(tmp_path / "models/all.als").solve(0).outcome == "unsat"
    assert "cannot be saved over" in cells.run("%save models/parts.als").error


def test_an_engine_bug_is_reported_as_ours(cells, monkeypatch):
    from alloy_kernel.diagnostics import EngineBug
    from alloy_kernel.search import bounded

    def refuse(*arguments):
        raise EngineBug("a fact is false")

    monkeypatch.setattr(bounded, "confirm", refuse)
    reply = cells.run("run {}")
    assert reply.outcomes == []
    assert reply.error.startswith("This is a bug in alloy-kernel, not in your model")
