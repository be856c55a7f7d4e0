import pytest

from alloy_kernel import load
from alloy_kernel.notebook.magics.magic_table import MAGICS


@pytest.fixture
def nodes(kernel):
    kernel.run("sig Node { link: lone Node }", "sig")
    return kernel


def test_check_and_run_take_a_name_a_scope_and_an_expectation(nodes):
    found = nodes.run("%%check acyclic for 2 expect 1\nno n: Node | n in n.^link // none?")
    assert found.error is None
    assert found.text.startswith("Counterexample found: check acyclic\nScope: 2 Node")
    assert nodes.run("%%run for exactly 1 Node\nsome link\nno iden & link").outcomes == ["unsat"]


def test_an_unmet_expect_is_an_error_after_the_result(nodes):
    reply = nodes.run("%%check expect 0\nno link")
    assert reply.outcomes == ["sat"]
    assert "expects no counterexample (`expect 0`), but one was found." in reply.error


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("%%check\nsome Node\nsome Nod", 3),
        ("%%check for 3 Nod\nsome Node", 1),
        ("\n%%check for\nsome Node", 2),
        ("%%check\nno Node } fact { no Node", 2),
        ("%%check", 1),
    ],
)
def test_an_error_under_a_magic_is_on_the_cells_own_line(nodes, text, line):
    reply = nodes.run(text)
    assert reply.error.startswith(f"cell {reply.number}, line {line}: error:")


def test_check_with_a_name_and_no_body_checks_that_assertion(nodes):
    nodes.run("assert empty { no Node }")
    assert nodes.run("%%check empty for 2").outcomes == ["sat"]


def test_scratch_keeps_nothing(nodes):
    before = nodes.run("%module").text
    assert nodes.run("%%scratch\nfact { no Node }\nrun { some Node }", "try").outcomes == ["unsat"]
    assert nodes.run("%%scratch\nfact { no Nod }", "slip").error
    assert nodes.run("%module").text == before


def test_python_has_the_model_the_result_and_the_instance(nodes):
    nodes.run("run looped { some iden & link }")
    code = "%%python\nn = instance.eval('#link')\nmodel.commands[0].label, result.outcome, n"
    assert nodes.run(code).outputs == ["('looped', 'sat', 1)"]
    assert "ZeroDivisionError" in nodes.run("%%python\n1 / 0").error


def test_next_says_when_there_are_no_more(kernel):
    kernel.run("sig A {} run {} for 1")
    assert kernel.run("%next").outcomes == ["sat"]
    assert kernel.run("%next").text == "No more instances in this scope."


def test_state_chooses_what_an_expression_reads(kernel):
    kernel.run("var sig A {} run { no A and after some A } for 1")
    assert kernel.run("#A").text == "0 (state 0)"
    assert kernel.run("%state 1\n#A").outputs[-1] == "1 (state 1)"
    assert "from 0 to 1" in kernel.run("%state 2").error


def test_module_shows_what_is_in_force_by_cell(kernel):
    first = kernel.run("sig A, B {}\nfact F { no A }", "first")
    second = kernel.run("open util/ordering[B]\nsig A { b: B }", "second")
    assert kernel.run("%module").text == (
        "open util/ordering[B]\n\n"
        f"// cell {first.number}\nsig B {{}}\nfact F {{ no A }}\n\n"
        f"// cell {second.number}\nsig A {{ b: B }}"
    )
    assert kernel.run("%module facts").text == f"// cell {first.number}, line 2\nfact F {{ no A }}"


def test_forget_names_the_nearest_name(nodes):
    assert "Did you mean `Node`?" in nodes.run("%forget Nod").error


def test_options_change_the_verdict_until_a_reset(kernel):
    overflow = "check { plus[7, 1] > 7 } for 4 Int"
    assert kernel.run("%options ints=wrap timeout=30").text == "ints=wrap timeout=30 explain=on"
    assert kernel.run(overflow).outcomes == ["sat"]
    assert "is no option" in kernel.run("%options ints=exact timeout=-1").error
    assert kernel.run("%options").text.startswith("ints=wrap")
    assert kernel.run(f"%reset\n{overflow}").outcomes == ["unsat"]


@pytest.mark.parametrize("name", ["saved.als", "saved.md"])
def test_save_writes_the_module_and_its_commands(nodes, name):
    nodes.run("fact { no iden & link }")
    nodes.run("%%check irreflexive for 2\nall n: Node | n.link != n")
    nodes.run(f"%save {name}")
    assert load(nodes.folder / name).solve("irreflexive").outcome == "unsat"


def test_save_keeps_a_copy_of_a_file_that_it_did_not_write(nodes):
    (nodes.folder / "mine.als").write_text("sig Precious {}")
    nodes.run("%save mine.als\n%save mine.als")
    assert [path.read_text() for path in nodes.folder.glob("*.bak")] == ["sig Precious {}"]


def test_save_refuses_while_a_cell_waits(nodes):
    nodes.run("fact { no Missing }", "waits")
    assert "cannot be saved" in nodes.run("%save out.als").error
    assert not (nodes.folder / "out.als").exists()


def test_theme_redraws_and_metamodel_draws(nodes):
    nodes.run("run { some link }")
    assert nodes.run("%theme hide link").outcomes == ["sat"]
    assert "hide" in nodes.run("%theme").text
    assert "Node" in nodes.run("%metamodel").text


def test_help_lists_every_magic(kernel):
    lines = kernel.run("%help").text.splitlines()
    assert [line.split()[0] for line in lines if line.startswith("%")] == list(MAGICS)
    assert "Did you mean `%%check`?" in kernel.run("%check x").error


def test_an_exercise_is_marked_and_drawn(kernel):
    (kernel.folder / "exercises.als").write_text("sig A {} pred few { lone A } run few for 2")
    reply = kernel.run("%%exercise few\nsome A")
    assert reply.outputs[0].startswith("Exercise few: too weak and too strong.")
    pictures = [each for each in reply.messages if "<img" in str(each["content"].get("data"))]
    assert len(pictures) == 2
    at_hand = "%%python\nresult.model.module.sigs[0].span.source.text"
    assert kernel.run(at_hand).text.split() == ["'sig", "A", "{}", "pred", "few", "{}", "'"]
