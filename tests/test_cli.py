import json
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support.notebooks import write_notebook

from alloy_kernel.cli import main
from alloy_kernel.commands.lab import copy_tutorials

UNBOUNDED = """one sig C { var n: Int }
fact { C.n = 0 and always (C.n' = C.n.plus[9] or C.n' = C.n) }
check { always C.n >= 0 } for 1.. steps"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def execute(capsys):
    def execute(text, *options):
        Path("model.als").write_text(f"sig A {{ r: set A }}\n{text}", "utf-8")
        return main(["exec", "model.als", *options]), *capsys.readouterr()

    return execute


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("", 0),
        ("run { some A } check { A in A }", 0),
        ("check { no A } expect 1 run { A != A } expect 0", 0),
        ("check { no A }", 1),
        ("run { A != A }", 1),
        ("run { some A } expect 0", 1),
        ("check { A in A } expect 1", 1),
        ("run { B }", 2),
        ("check { no A } run { #Int > 0 } for 30 Int", 2),
        (UNBOUNDED, 3),
        (f"{UNBOUNDED} expect 0", 3),
        (f"{UNBOUNDED} check {{ no A }}", 1),
    ],
)
def test_exit_codes(execute, text, code):
    assert execute(text)[0] == code


@pytest.mark.parametrize(
    "options", [["-n", "0"], ["--timeout", "nan"], ["--ints", "x"], ["--what"]]
)
def test_bad_usage_exits_with_2(execute, options):
    with pytest.raises(SystemExit) as stopped:
        execute("", *options)
    assert stopped.value.code == 2


@pytest.mark.parametrize(
    ("wanted", "code"), [("holds", 0), ("1", 1), ("run { some r } for 1", 0), ("2", 2), ("what", 2)]
)
def test_a_command_is_chosen_by_label_index_or_text(execute, wanted, code):
    assert execute("check holds { A in A } check { no A }", "-c", wanted)[0] == code


def test_results_go_to_the_output_and_errors_to_the_error_stream(execute):
    _, out, err = execute("run bare { one A and no r }")
    assert (out.splitlines()[0], err) == ("Instance found: run bare", "")
    _, out, err = execute("run { some B }")
    assert (out, err.split(": ")[0]) == ("", "model.als, line 2")


def test_ints(execute):
    assert execute("check { #A <= 7 } for 10 but 4 Int")[0] == 1
    assert execute("check { #A <= 7 } for 10 but 4 Int", "--ints", "wrap")[0] == 0


def test_json_gives_up_to_n_instances(execute):
    code, out, _ = execute("run single { some a: A | A = a } for 1", "--json", "-n", "5")
    document = json.loads(out)
    (result,) = document["results"]
    assert (document["exit_code"], code) == (0, 0)
    assert [result[key] for key in ("label", "kind", "outcome", "status")] == [
        "single",
        "run",
        "sat",
        "ok",
    ]
    assert result["scopes"]["sigs"] == {"A": 1}
    assert result["instances"] == [
        {
            "states": [{"A": [["A$0"]], "A.r": r}],
            "loop": 0,
            "witnesses": {"$single_a": [["A$0"]]},
            "actions": [],
        }
        for r in ([["A$0", "A$0"]], [])
    ]


def test_json_gives_errors_as_data(execute):
    (result,) = json.loads(execute("run { some B }", "--json")[1])["results"]
    assert [(each["line"], each["column"]) for each in result["errors"]] == [(2, 12)]


def test_xml_and_svg_go_to_a_folder_or_a_file(execute):
    execute("run a { some A } run b { A != A }", "--xml", "out", "--svg", "one.svg", "-n", "2")
    written = sorted(path.as_posix() for path in Path().rglob("*.*") if path.suffix != ".als")
    assert written == ["one-2.svg", "one.svg", "out/model-a-2.xml", "out/model-a.xml"]
    assert {ElementTree.parse(path).getroot().tag[-3:] for path in written} == {"svg", "loy"}


def test_junit_has_each_failures_place_and_keeps_text_as_text(execute):
    text = f'run fine {{}}\ncheck bad {{ no "<b>&\x01" }}\n{UNBOUNDED}'
    execute(text, "--junit", "reports/alloy.xml")
    (suite,) = ElementTree.parse("reports/alloy.xml").getroot()
    assert [suite.get(key) for key in ("tests", "failures", "errors")] == ["3", "1", "1"]
    failure = suite.find("testcase[@name='check bad']/failure")
    assert failure.get("message") == "model.als, line 3: Counterexample found: check bad"


def test_jobs_give_the_same_answers_for_several_files(capsys):
    Path("a.als").write_text("sig A {} run { some A } check { lone A } run { #Int > 0 } for 30 Int")
    write_notebook(Path("b.ipynb"), "sig B {}", "%%check\nB in B")
    answers = []
    for jobs in ("1", "2"):
        code = main(["exec", "a.als", "missing.als", "b.ipynb", "-j", jobs])
        answers.append((code, *capsys.readouterr()))
    assert answers[0] == answers[1]
    assert answers[0][1].endswith("2 ok, 1 failed, 2 error\n")


def test_a_notebook_is_replayed_from_the_top_and_none_of_its_python_runs():
    cells = [
        "# Prose",
        "fact { lone A }",
        "sig A {}",
        "run { some A } expect 1",
        "A",
        "%next\n%save saved.als",
        "%%python\nopen('ran', 'w')",
        "%%scratch\nfact { no A } run { some A } expect 0",
        "%options ints=wrap",
        "%%check for 4 Int expect 1\nplus[7, 1] > 7",
        "%%exercise unanswered\n",
    ]
    write_notebook(Path("a.ipynb"), *cells)
    assert main(["exec", "a.ipynb"]) == 0
    assert main(["exec", "a.ipynb", "--ints", "exact"]) == 1
    assert [path.name for path in Path().iterdir()] == ["a.ipynb"]


@pytest.mark.parametrize(
    ("cell", "is_alloy"),
    [
        *((each, True) for each in ("check bad { no A }", "check bad for 3", "%%run\nsome A")),
        *((each, False) for each in ("{}", "check", "!{x}", "%cd a\nx = '''\n%%run\n'''", "run x")),
    ],
)
def test_bare_alloy_in_a_python_notebook_is_named(capsys, cell, is_alloy):
    cells = ["%load_ext alloy_kernel", "%%alloy\nsig A {}\nrun {}", cell]
    write_notebook(Path("a.ipynb"), *cells, kernel="python3")
    assert main(["exec", "a.ipynb"]) == (2 if is_alloy else 0)
    assert ("cell 3 is Alloy" in capsys.readouterr().err) == is_alloy


def test_a_python_notebooks_alloy_is_replayed():
    cells = ["%load_ext alloy_kernel\n1 / 0", "%%alloy\nsig A {}", "%%check\nno A"]
    write_notebook(Path("a.ipynb"), *cells, kernel="python3")
    assert main(["exec", "a.ipynb"]) == 1


@pytest.mark.parametrize(
    "cell", ["fact { no Missing }", "fact {", "fact { A }", "fcat { no A", "%what"]
)
def test_a_notebook_with_a_bad_cell_is_a_bad_model(capsys, cell):
    write_notebook(Path("a.ipynb"), "sig A {}", "run {}", cell)
    assert main(["exec", "a.ipynb"]) == 2
    assert "a.ipynb, cell 3, line 1" in capsys.readouterr().err


@pytest.mark.parametrize(
    "content",
    [
        "",
        "[]",
        '{"cells": 3}',
        '{"cells": [{}]}',
        "<html>",
        '{"cells": [{"cell_type": "Code", "source": "run {}"}]}',
    ],
)
def test_a_file_that_is_no_notebook_is_named(capsys, content):
    Path("a.ipynb").write_text(content)
    assert main(["exec", "a.ipynb"]) == 2
    assert "a.ipynb is not a notebook" in capsys.readouterr().err


def test_exec_imports_nothing_of_jupyter():
    Path("a.als").write_text("run {}")
    command = [sys.executable, "-X", "importtime", "-m", "alloy_kernel", "exec", "a.als"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert done.stdout.startswith("Instance found")
    slow = ("IPython", "nbformat", "pyvis", "markdown_it", "output_files")
    assert not [name for name in slow if name in done.stderr]


def test_the_working_copy_keeps_edits_and_restores_what_is_missing():
    index = Path("copy/index.ipynb")
    copy_tutorials(Path("copy"))
    original = index.read_bytes()
    index.write_text("my work")
    copy_tutorials(Path("copy"))
    assert index.read_text() == "my work"
    index.unlink()
    copy_tutorials(Path("copy"))
    assert index.read_bytes() == original


def test_install_registers_this_python_and_the_extension():
    assert main(["install", "--prefix", "other"]) == 0
    data = Path("other/share/jupyter")
    assert json.loads((data / "kernels/alloy/kernel.json").read_text())["argv"][0] == sys.executable
    assert (data / "labextensions/alloy-kernel/package.json").exists()


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.als", ""), ("a.als", "\ufeff// to do\n"), ("a.md", "# Title\n```\nsig A {}\n```\n")],
)
def test_a_file_with_no_alloy_is_a_bad_model(capsys, name, text):
    Path(name).write_text(text, "utf-8")
    assert (main(["exec", name]), main(["convert", name, "b.ipynb"])) == (2, 2)
    assert capsys.readouterr().err.count(f"{name} holds no Alloy") == 2


@pytest.mark.parametrize(
    ("kernel", "cells", "cause"),
    [
        ("alloy", ["# Prose", "", "// to do"], "holds no Alloy"),
        ("python3", ["x = {}", "%load x.py", "run script"], "holds no Alloy"),
        (
            "python3",
            ["# Title", "sig A {}", "check { no A }"],
            "`python3`, but its cell 2 is Alloy",
        ),
        ("python3", ["fact { no Int }", "%%check\nno none"], "`python3`, but its cell 1 is Alloy"),
        ("python3", ["%%exercise few\nlone A"], "`python3`, but its cell 1 is Alloy"),
    ],
)
def test_a_notebook_that_would_check_nothing_names_the_cause(capsys, kernel, cells, cause):
    write_notebook(Path("a.ipynb"), *cells, kernel=kernel)
    assert (main(["exec", "a.ipynb"]), main(["convert", "a.ipynb", "b.als"])) == (2, 2)
    assert capsys.readouterr().err.count(cause) == 2


def test_a_failing_check_in_a_quoted_block_fails():
    Path("a.md").write_text("```alloy\nsig A {}\n```\n\n> ```Alloy\n> check { no A }\n> ```\n")
    assert main(["exec", "a.md"]) == 1


@pytest.mark.parametrize(
    ("pattern", "names"),
    [
        ("m/*.als", ["m/[ab].als", "m/a.als", "m/b.als"]),
        ("m/[ab].als", ["m/[ab].als"]),
        ("[old]/?.als", ["[old]/c.als"]),
        ("m/*.md", ["m/*.md"]),
    ],
)
def test_a_pattern_is_expanded_unless_a_file_has_that_name(capsys, pattern, names):
    for path in map(Path, ("m/b.als", "m/a.als", "m/[ab].als", "[old]/c.als")):
        path.parent.mkdir(exist_ok=True)
        path.write_text("run {}")
    assert main(["exec", pattern, "--json"]) == (2 if pattern == "m/*.md" else 0)
    results = json.loads(capsys.readouterr().out)["results"]
    assert [Path(each["file"]).as_posix() for each in results] == names
