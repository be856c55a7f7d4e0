"""A verdict is about the cells that now exist, however one came to go."""

import re

import pytest

PASSES, FAILS = "No counterexample found", "Counterexample found"
CHECK = "check { lone A }"


@pytest.fixture
def notebook(lab):
    """Cell 1 holds the fact that makes the check in cell 3 pass."""
    notebook = lab.new_notebook("sig A {}", "fact {\nlone A }", "sig B {}", CHECK, "")
    notebook.run_all()
    assert notebook.text(3).startswith(PASSES)
    return notebook


def verdict(notebook, index):
    notebook.run(index)
    return re.search(f"^({PASSES}|{FAILS})", notebook.text(index), re.MULTILINE)[0]


def test_editing_and_deleting_a_fact(notebook):
    notebook.write(1, "fact { some A }")
    notebook.run(1)
    assert verdict(notebook, 3) == FAILS
    notebook.write(1, "fact { #A < 2 }")
    notebook.run(1)
    assert verdict(notebook, 3) == PASSES
    notebook.act(1, "delete-cell")
    assert verdict(notebook, 2) == FAILS


@pytest.mark.parametrize(("index", "command"), [(2, "merge-cell-above"), (0, "merge-cell-below")])
def test_a_merged_cell_leaves_no_fact_behind(notebook, index, command):
    merged = min(index, 1)
    notebook.act(index, command)
    notebook.run(merged)
    assert verdict(notebook, 2) == PASSES
    notebook.write(merged, "sig B {}" if merged else "sig A {}")
    notebook.run(merged)
    assert verdict(notebook, 2) == FAILS


@pytest.mark.parametrize("half", [1, 2])
def test_a_split_cell_leaves_no_fact_behind(notebook, half):
    halves = ["fact { lone A }", "fact { A = A }"]
    notebook.write(1, "\n".join(halves if half == 1 else reversed(halves)))
    notebook.run(1)
    notebook.put_cursor(1, line=1)
    notebook.window.command("notebook:split-cell-at-cursor")
    notebook.run(1, 2)
    assert verdict(notebook, 4) == PASSES
    notebook.act(half, "delete-cell")
    assert verdict(notebook, 3) == FAILS


def test_a_verdict_warns_of_a_cell_edited_since_it_ran(notebook):
    assert "Edited" not in notebook.text(3)
    notebook.write(1, "fact { some A }")
    assert verdict(notebook, 3) == PASSES
    assert "Edited but not run again" in notebook.text(3)


def test_an_emptied_cell(notebook):
    notebook.write(1, " \n")
    notebook.run(1)
    assert verdict(notebook, 3) == FAILS


def test_a_cell_made_markdown(notebook):
    notebook.act(1, "change-cell-to-markdown")
    assert verdict(notebook, 3) == FAILS


def test_a_deletion_followed_by_a_blank_cell(notebook):
    notebook.act(1, "delete-cell")
    notebook.run(3)
    assert verdict(notebook, 2) == FAILS


def test_a_moved_cell_keeps_its_fact(notebook):
    notebook.act(1, "move-cell-down")
    assert verdict(notebook, 3) == PASSES


def test_cells_are_still_tracked_after_a_restart(notebook):
    notebook.restart_kernel()
    notebook.run(0, 1)
    notebook.act(1, "change-cell-to-markdown")
    assert verdict(notebook, 3) == FAILS
