"""Highlighting, and the front ends other than an Alloy notebook in JupyterLab."""

import tomllib

import pytest
from playwright.sync_api import expect
from support.browser import NotebookTab, Window, write_notebook
from support.course import ROOT
from support.graphs import eventually
from support.jupyter_server import OTHER_LAB


def is_bold(cell, word):
    """Jupyter's themes set keywords, and only those, in bold."""
    script = """(editor, word) => [...editor.querySelectorAll("span")].some(
      (each) => each.textContent == word && getComputedStyle(each).fontWeight >= 600)"""
    return cell.locator(".cm-content").evaluate(script, word)


@pytest.mark.skipif(not OTHER_LAB, reason="needs $ALLOY_KERNEL_LAB, which .ci/run sets")
def test_the_other_lab_is_the_oldest_that_we_claim(lab):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert f"jupyterlab>={lab.page.evaluate('jupyterapp.version')}" in project["dependencies"]


def test_alloy_cells_are_highlighted(lab):
    notebook = lab.new_notebook("sig A {} /* fact\nlone */ -- some", "%%python\nimport os")
    eventually(lambda: is_bold(notebook.cell(0), "sig") and is_bold(notebook.cell(1), "import"))
    assert not any(is_bold(notebook.cell(0), word) for word in ("fact", "lone", "some"))


def test_magics_in_a_python_notebook(lab):
    cells = ["%load_ext alloy_kernel", "%%alloy\nsig A {}", "%%check\nlone A", "sig = lambda: 1"]
    notebook = lab.new_notebook(*cells, kernel="python3")
    eventually(lambda: is_bold(notebook.cell(1), "sig") and is_bold(notebook.cell(2), "lone"))
    eventually(lambda: is_bold(notebook.cell(3), "lambda"))
    assert not is_bold(notebook.cell(3), "sig")
    notebook.run_all()
    expect(notebook.stepper(2)).to_contain_text("Counterexample found")
    notebook.write(3, "%%alloy\nfact { no A }")
    eventually(lambda: is_bold(notebook.cell(3), "fact"))
    notebook.write(3, "%%example\nno A")
    eventually(lambda: is_bold(notebook.cell(3), "no"))
    notebook.run(3)
    expect(notebook.stepper(3)).to_contain_text("the model allows the example")


def test_notebook_7(browser, server):
    name = write_notebook(server, ["sig A {}", "fact { lone A }", "check { lone A }"])
    window = Window(browser, server, f"notebooks/{name}")
    notebook = NotebookTab(window, name)
    eventually(lambda: is_bold(notebook.cell(0), "sig"))
    notebook.run_all()
    assert notebook.text(2).startswith("No counterexample found")
    notebook.act(1, "change-cell-to-markdown")
    notebook.run(2)
    notebook.stepper(2).get_by_role("button", name="Next").click()
    expect(notebook.stepper(2)).to_contain_text("Counterexample 2")
    notebook.close()
    window.page.close()
    assert window.outside_requests == []
