import json

import nbformat
import pytest
from support.notebooks import Cells, write_notebook

from alloy_kernel import load
from alloy_kernel.cli import main

MODEL = """// Rings, and what holds of them.

module rings
open util/ordering[Node]

// Checked before anything is declared.
check { no iden & link } expect 0

fact F { irreflexive } // uses a predicate from below

sig Node { link: lone Node }

pred irreflexive { no iden & link }

fact F { some link }

run { no link } expect 0 sig Other {}

// The end.
"""


def convert(source, target):
    assert main(["convert", str(source), str(target)]) == 0
    return target


def outcomes(path):
    return [result.outcome for result in load(path).solve_all()]


@pytest.mark.parametrize("route", ["ipynb", "md", "md ipynb", "ipynb md", "md ipynb md"])
def test_a_model_means_the_same_after_any_route(tmp_path, route):
    path = tmp_path / "model.als"
    path.write_text(MODEL)
    for number, suffix in enumerate([*route.split(), "als"]):
        path = convert(path, tmp_path / f"{number}.{suffix}")
        assert main(["exec", str(path)]) == 0
        for prose in ("Rings, and what", "Checked before", "from below", "The end."):
            assert path.read_text().count(prose) == 1
    assert outcomes(path) == ["unsat", "unsat"]


def test_a_model_becomes_a_valid_notebook_whose_cells_run_in_turn(tmp_path):
    (tmp_path / "a.als").write_text("// Prose.\n\nsig A {}\nsig B {}\n\nfact { no A }\nrun {}\n")
    notebook = nbformat.read(convert(tmp_path / "a.als", tmp_path / "a.ipynb"), 4)
    nbformat.validate(notebook)
    assert notebook.metadata.kernelspec.name == "alloy"
    assert [(cell.cell_type, cell.source) for cell in notebook.cells] == [
        ("markdown", "Prose."),
        ("code", "sig A {}\nsig B {}"),
        ("code", "fact { no A }"),
        ("code", "run {}"),
    ]


def test_no_cell_of_a_converted_model_waits_or_hides(tmp_path):
    (tmp_path / "a.als").write_text(MODEL.replace("open util/ordering[Node]", ""))
    document = json.loads(convert(tmp_path / "a.als", tmp_path / "a.ipynb").read_text())
    cells = Cells(tmp_path)
    for cell in (each for each in document["cells"] if each["cell_type"] == "code"):
        reply = cells.run("".join(cell["source"]), cell["id"])
        assert reply.error is None
        assert "waits" not in reply.text and "hides" not in reply.text


def test_hidden_declarations_and_their_commands_are_commented_out(tmp_path, capsys):
    path = write_notebook(
        tmp_path / "a.ipynb",
        "# Title\nSome prose.",
        "sig A {} pred p { no A } pred q { p }",
        "run q run { some A }",
        "#A",
        "%%python\nprint('/*')",
        "pred p { some A }\n%next",
        "%%check both for 2\nq implies some A",
    )
    assert convert(path, tmp_path / "a.als").read_text() == (
        "// # Title\n// Some prose.\n\n"
        "sig A {} // Left out (hidden or forgotten later):\n// pred p { no A }\n pred q { p }\n\n"
        "// Left out (it used pred p, hidden or forgotten later):\n// run q\n run { some A }\n\n"
        "// #A\n\n// %%python\n// print('/*')\n\n"
        "// %next\npred p { some A }\n\n"
        "check both {\nq implies some A\n} for 2\n"
    )
    said = capsys.readouterr().out
    assert "Commented out pred p (a.ipynb, cell 2)" in said
    assert "Commented out the command at a.ipynb, cell 3, line 1" in said
    assert outcomes(tmp_path / "a.als") == ["sat", "unsat"]


def test_a_hidden_fact_was_used_by_every_command(tmp_path):
    cells = ["sig A {} fact F { no A }", "run { some A } expect 0", "fact F {}", "run { some A }"]
    path = write_notebook(tmp_path / "a.ipynb", *cells)
    assert outcomes(convert(path, tmp_path / "a.als")) == ["sat"]


def test_a_loaded_file_is_written_in(tmp_path):
    (tmp_path / "base.als").write_text("open util/boolean sig A { b: Bool } fact { no A }")
    path = write_notebook(tmp_path / "a.ipynb", "sig B {}", "%load base.als", "run { some A }")
    assert outcomes(convert(path, tmp_path / "a.als")) == ["unsat"]


EXAMPLES = [
    "# Try\n```alloy\nfact { no A }\n```",
    "# Try\n> ```Alloy\n> fact { no A }\n> ```\n\n1. ~~~{als} x\n   fact { no A }\n   ~~~",
]


LEFT_OPEN = ["```java", "```als", "<!--", "a <!--", "a <!--\n```java", "See ```alloy"]


@pytest.mark.parametrize("prose", [*EXAMPLES, *(f"# Open\n{each}" for each in LEFT_OPEN)])
def test_prose_neither_joins_nor_swallows_the_model(tmp_path, prose):
    code = "sig A {} run { some A } run { A != A } -->"
    path = write_notebook(tmp_path / "a.ipynb", prose, code)
    assert outcomes(convert(path, tmp_path / "a.md")) == ["sat", "unsat"]


@pytest.mark.parametrize("prose", EXAMPLES)
def test_an_example_comes_back_from_markdown_as_it_was(tmp_path, prose):
    path = convert(write_notebook(tmp_path / "a.ipynb", prose, "sig A {}"), tmp_path / "a.md")
    cells = nbformat.read(convert(path, tmp_path / "b.ipynb"), 4).cells
    assert [cell.source for cell in cells] == [prose, "sig A {}"]


def test_blocks_in_quotes_and_lists_become_cells(tmp_path):
    text = "> Note\n> ```als\n> sig A {\n> }\n> ```\n- Step\n  ```alloy\n  run {}\n  ```\nEnd"
    (tmp_path / "a.md").write_text(text)
    cells = nbformat.read(convert(tmp_path / "a.md", tmp_path / "a.ipynb"), 4).cells
    assert [cell.source for cell in cells] == ["> Note", "sig A {\n}", "- Step", "run {}", "End"]


@pytest.mark.parametrize(
    ("content", "target", "cause"),
    [
        (b"sig A {", "b.ipynb", "line 1"),
        (b"", "a.als", "different endings"),
        (b"sig A {} // \xe9", "b.md", "UTF-8"),
    ],
)
def test_what_cannot_be_converted_writes_nothing(tmp_path, capsys, content, target, cause):
    (tmp_path / "a.als").write_bytes(content)
    assert main(["convert", str(tmp_path / "a.als"), str(tmp_path / target)]) == 2
    assert cause in capsys.readouterr().err
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [content]
