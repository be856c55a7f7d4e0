"""The notebook's rules, through a real kernel."""

import pytest

SOME_A = "run { some A }"


def allows_some_a(kernel, **request):
    reply = kernel.run(SOME_A, "ask", **request)
    assert reply.error is None
    return reply.outcomes == ["sat"]


@pytest.fixture
def forbidden(kernel):
    """The cell "fact" forbids every A."""
    kernel.run("sig A {}", "sig", existing=["sig", "fact", "ask"])
    kernel.run("fact { no A }", "fact", existing=["sig", "fact", "ask"])
    assert not allows_some_a(kernel)
    return kernel


@pytest.mark.parametrize(
    "text", ["pred p {}", "", "// fact { no A }", "%help", "%%python\n1", "chek {}", "run nothing"]
)
def test_whatever_a_cell_now_holds_replaces_its_facts(forbidden, text):
    forbidden.run(text, "fact")
    assert allows_some_a(forbidden)


def test_a_deleted_cell_is_withdrawn_before_the_request_runs(forbidden):
    reply = forbidden.run(SOME_A, "ask", deleted=["fact"])
    assert reply.outcomes == ["sat"]
    assert "Withdrawn from the module: a nameless fact" in reply.text


def test_a_deletion_that_comes_with_a_blank_cell_counts(forbidden):
    forbidden.run("", "blank", deleted=["fact"])
    assert allows_some_a(forbidden)


def test_a_deletion_that_comes_with_a_cancelled_request_counts(forbidden):
    failing = forbidden.send("%%python\nimport time; time.sleep(0.3); 1 / 0", "bad", stops=True)
    cancelled = forbidden.send(SOME_A, "ask", deleted=["fact"])
    forbidden.finish(failing)
    assert forbidden.answer_to(cancelled)["status"] == "aborted"
    while (request := forbidden.send("%help")) and forbidden.answer_to(request)["status"] != "ok":
        pass
    assert allows_some_a(forbidden)


def test_declarations_come_before_commands_and_outlast_a_failed_one(kernel):
    reply = kernel.run("check missing\nrun { some A }\nsig A {}\nfact { no A }", "one")
    assert reply.outcomes == ["unsat"]
    assert "`missing`" in reply.error
    assert not allows_some_a(kernel)


def test_the_later_cell_hides_and_the_hidden_one_comes_back(kernel):
    first = kernel.run("sig A {} fact F { no A }", "first")
    second = kernel.run("fact F { some A }", "second")
    assert f"fact F (cell {second.number}) hides fact F (cell {first.number})." in second.text
    assert allows_some_a(kernel)
    back = kernel.run(SOME_A, "ask", deleted=["second"])
    assert back.outcomes == ["unsat"]
    assert f"in force again: fact F (cell {first.number})" in back.text


def test_running_the_hidden_cell_again_turns_the_tables(kernel):
    for cell, text in [
        ("1", "fact F { no A }"),
        ("2", "sig A {} fact F {}"),
        ("1", "fact F { no A }"),
    ]:
        kernel.run(text, cell)
    assert not allows_some_a(kernel)


def test_kinds_have_separate_names(kernel):
    for text in ["sig A {}", "pred put { no A }", "assert put { put }", "fact put { no A }"]:
        assert "hides" not in kernel.run(text, text).text
    assert kernel.run("check put run put").outcomes == ["unsat", "sat"]


def test_callables_overload_by_types_and_never_by_names(kernel):
    kernel.run("sig A {} sig B {} pred p[a: A] { no a }", "1")
    assert "hides" not in kernel.run("pred p[a: B] { no a }", "2").text
    assert "hides" in kernel.run("pred p[other: A] { some other }", "3").text
    assert kernel.run("run { some a: A | p[a] } run { some b: B | p[b] }").outcomes == [
        "sat",
        "unsat",
    ]


def test_a_cell_waits_for_an_unknown_name_and_commands_refuse(kernel):
    kernel.run("sig A {} sig Node {}", "sigs")
    waiting = kernel.run("fact { no A + Nodes }", "waits")
    assert waiting.error is None
    assert "waits for `Nodes`" in waiting.text
    assert "Did you mean `Node`?" in waiting.text
    refused = kernel.run(SOME_A, "ask")
    assert refused.outcomes == []
    assert f"cell {waiting.number} waits for `Nodes`" in refused.error
    assert (
        f"delete it, `%forget cell {waiting.number}`, or declare its names again" in refused.error
    )
    kernel.run("sig Nodes {}", "later")
    assert not allows_some_a(kernel)


@pytest.mark.parametrize("text", ["fact F { no A", "fact F { A }", "fact F { no Missing }"])
@pytest.mark.parametrize("way_out", ["mend", "delete", "forget name", "forget cell", "declare"])
def test_each_way_out(kernel, text, way_out):
    kernel.run("sig A {}", "sig")
    troubled = kernel.run(text, "troubled")
    assert (troubled.error is None) == ("Missing" in text)
    assert f"cell {troubled.number}" in kernel.run(SOME_A, "ask").error
    arguments = {
        "mend": ("fact F {}", "troubled"),
        "delete": ("%help", "other", ["troubled"]),
        "forget name": ("%forget F", "other"),
        "forget cell": (f"%forget cell {troubled.number}", "other"),
        "declare": ("fact F {}", "other"),
    }
    assert kernel.run(*arguments[way_out]).error is None
    assert allows_some_a(kernel)


@pytest.mark.parametrize(
    "text", ["chek x", "check {", "run missing", "A +", "%nothing", "%load a\0", "!ls", "A?"]
)
def test_any_other_failure_changes_nothing(forbidden, text):
    before = forbidden.run("%module").text
    reply = forbidden.run(text, "slip")
    assert reply.error.startswith(f"cell {reply.number}, line 1: error:")
    assert "Traceback" not in reply.text
    assert forbidden.run("%module").text == before
    assert not allows_some_a(forbidden)


def test_a_load_replaces_that_paths_earlier_load(kernel):
    path = kernel.folder / "model.als"
    path.write_text("sig A {} fact { no A }")
    kernel.run("%load model.als", "first")
    assert not allows_some_a(kernel)
    path.write_text("sig A {}")
    assert "model.als has changed since it was loaded" in kernel.run(SOME_A).text
    kernel.run("%load ./model.als", "second")
    assert allows_some_a(kernel, deleted=["second"])
    assert "`A`" in kernel.run(SOME_A, "ask", deleted=["first"]).error


def test_a_changed_file_is_opened_again(kernel):
    path = kernel.folder / "library.als"
    assert kernel.run("open library", "open").error
    for text, allowed in [("sig A {} fact { no A }", False), ("sig A {} fact { A=A  }", True)]:
        path.write_text(text)
        assert allows_some_a(kernel) == allowed
    path.write_text("sig A {")
    assert "library.als, line 1" in kernel.run(SOME_A).error


def test_forget_holds_until_the_declaring_cell_runs_again(kernel):
    kernel.run("sig A {} fact F { no A }", "declares")
    kernel.run("%forget F", "forgets")
    assert allows_some_a(kernel, deleted=["forgets"])
    kernel.run("sig A {} fact F { no A }", "declares")
    assert not allows_some_a(kernel)


def test_an_expression_reads_the_instance_now_shown(kernel):
    assert "no instance to read yet" in kernel.run("univ").error
    kernel.run("sig A {} run { some A } for 2")
    sizes = [kernel.run("#A").text]
    kernel.run("%next")
    assert [*sizes, kernel.run("#A").text] == ["1", "2"]
    assert kernel.run("A - A$0").text == "{A$1}"
    assert kernel.run("some A").text.startswith("true in this instance\nThat is no check.")
    assert kernel.run("no A").text == "false in this instance"


def test_the_evaluator_refuses_after_a_command_with_no_instance(kernel):
    kernel.run("sig A {} run { some A } check { A = A }")
    assert "said no counterexample found" in kernel.run("A").error


def test_the_evaluator_says_when_the_module_has_changed(kernel):
    kernel.run("sig A {}", "sig")
    kernel.run(SOME_A, "ask")
    kernel.run("sig A {}", "sig")
    assert kernel.run("A").outputs == ["{A$0}"]
    kernel.run("fact { no A }", "fact")
    value, remark = kernel.run("A").outputs
    assert value == "{A$0}"
    assert remark.startswith("The module has changed since")


def test_a_cell_that_the_extension_no_longer_lists_is_withdrawn(forbidden):
    assert allows_some_a(forbidden, existing=["sig", "ask"])


def test_another_notebook_or_a_console_withdraws_nothing(forbidden):
    reply = forbidden.run(SOME_A, "theirs", existing=["theirs"], document="two")
    assert reply.outcomes == forbidden.run(SOME_A).outcomes == ["unsat"]


def test_a_renamed_notebook_is_known_by_its_cells(forbidden):
    assert allows_some_a(forbidden, existing=["sig", "ask"], document="renamed")


def test_with_no_cell_id_names_are_replaced(kernel):
    for text in ["sig A {}", "fact F { no A }", "fact F { some A }"]:
        kernel.run(text)
    assert allows_some_a(kernel)
    kernel.run("%forget F")
    assert kernel.run("%module facts").text == "No fact is in force."


def test_with_no_cell_id_a_nameless_fact_is_not_added_twice(kernel):
    for text in ["sig A {}", "fact { no A }", "fact {\n  no A // again\n}", "fact { lone A }"]:
        kernel.run(text)
    assert kernel.run("%module facts").text.count("fact {") == 2


@pytest.mark.parametrize("text", ["fact F { no A", "fact F { A }", "fact F {} pred p { A }"])
def test_with_no_cell_id_a_failing_cell_changes_nothing(kernel, text):
    kernel.run("sig A {} fact F { no A }")
    assert kernel.run(text).error
    assert not allows_some_a(kernel)
