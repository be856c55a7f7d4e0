"""`%load_ext alloy_kernel` in a real Python kernel."""

import pytest
from support.notebooks import Kernel


@pytest.fixture(scope="module")
def shared_python(tmp_path_factory):
    kernel = Kernel(tmp_path_factory.mktemp("python"), "python3")
    assert kernel.run("%load_ext alloy_kernel").text == ""
    yield kernel
    kernel.stop()


@pytest.fixture
def python(shared_python):
    shared_python.run("%alloy reset")
    shared_python.run("%%alloy\nsig A {}", "sig")
    return shared_python


def test_examples(python):
    assert python.run("%%example\nA = a + b").outcomes == ["sat"]
    assert python.run("%%alloy\n#A").text == "2"
    assert "expects no instance" in python.run("%%alloy example few expect 0\nno A").error


def test_cells_checks_and_magics(python):
    assert python.run("%%check for 2\nlone A").outcomes == ["sat"]
    assert python.run("%%alloy\n#A").text == "2"
    assert python.run("%alloy next").text == "No more counterexamples in this scope."
    assert "sig A {}" in python.run("%alloy module").text
    assert python.run("%%alloy scratch\nfact { no A } run { some A }").outcomes == ["unsat"]
    assert python.run("%alloy python\nresult.outcome").text == "'unsat'"


def test_a_cell_that_becomes_python_loses_its_facts(python):
    python.run("%%alloy\nfact { no A }", "fact")
    assert python.run("%%check\nno A").outcomes == ["unsat"]
    python.run("x = 1", "fact")
    assert python.run("%%check\nno A").outcomes == ["sat"]


def test_one_cell_may_load_two_files(python):
    (python.folder / "b.als").write_text("sig B {}")
    (python.folder / "c.als").write_text("sig C {}")
    python.run("%alloy load b.als\n%alloy load c.als", "loads")
    assert python.run("%alloy run { some B and some C }").outcomes == ["sat"]


def test_an_error_has_the_cells_own_line_and_no_traceback(python):
    reply = python.run("%%alloy\n\nfact { A }")
    assert reply.error.startswith(f"cell {reply.number}, line 3: error:")


def test_ipythons_own_magics_are_left_alone(python):
    reply = python.run("[get_ipython().find_line_magic(n).__module__ for n in ('load', 'reset')]")
    assert reply.text == "['IPython.core.magics.code', 'IPython.core.magics.namespace']"


def test_reloading_the_extension_keeps_the_module(python):
    assert python.run("%reload_ext alloy_kernel").text == ""
    assert "sig A {}" in python.run("%alloy module").text


@pytest.mark.parametrize(
    "code",
    ["%%alloy\nfact { some Us| }", "%%check for 2\nno Us|", "x = 1\n%alloy run { some Us| }"],
)
def test_alloy_cells_are_completed_and_explained(python, code):
    python.run("%%alloy\n// Someone who signs in.\nsig User {}", "user")
    cursor, code = code.index("|"), code.replace("|", "")
    reply = python.ask("complete", code=code, cursor_pos=cursor)
    assert (reply["matches"], reply["cursor_start"]) == (["User"], cursor - 2)
    reply = python.ask(
        "inspect", code=code.replace("Us", "User"), cursor_pos=cursor, detail_level=0
    )
    assert "Someone who signs in." in reply["data"]["text/plain"]


def test_python_is_still_completed(python):
    assert "print" in python.ask("complete", code="prin", cursor_pos=4)["matches"]


def test_an_answer_on_the_magics_own_line(python):
    (python.folder / "exercises.als").write_text("sig A {} pred few { lone A } run few")
    assert python.run("%%alloy exercise few #A < 2").text.startswith("Exercise few: correct.")
