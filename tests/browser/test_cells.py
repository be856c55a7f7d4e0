"""A verdict is about the cells that now exist, however one came to go."""

import re

import pytest
from playwright.sync_api import expect
from support.browser import Window

PASSES, FAILS = "No counterexample found", "Counterexample found"
CHECK = "check { lone A }"
GREEN_BAR = '[style*="#009e73"]'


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


def mend_with_one_click(notebook, index, named):
    notebook.run(index)
    assert re.match(f"Not the module on screen: .*{named}", notebook.text(index))
    expect(notebook.output(index).locator(GREEN_BAR)).to_have_count(0)
    button = notebook.output(index).get_by_role("button", name="Run those cells")
    button.click()
    expect(notebook.output(index)).to_contain_text(re.compile("^(No c|C)ounterexample found"))
    expect(button).to_have_count(0)


def test_an_edit_that_was_not_run_is_known_after_a_reload(lab, notebook):
    notebook.write(1, "fact { some A }")
    notebook.save()
    lab.reload()
    notebook = lab.open(notebook.name)
    mend_with_one_click(notebook, 3, "cell 2 has changed since it ran")
    assert notebook.text(3).startswith(FAILS)


def test_an_undone_deletion(notebook):
    notebook.act(1, "delete-cell")
    assert verdict(notebook, 2) == FAILS
    notebook.window.command("notebook:undo-cell-action")
    mend_with_one_click(notebook, 3, "lone A.* has not been run")
    assert notebook.text(3).startswith(PASSES)


def test_a_second_tab(browser, server, notebook):
    notebook.save()
    other = Window(browser, server, "lab/workspaces/second?reset")
    try:
        twin = other.open(notebook.name)
        twin.write(1, "fact { some A }")
        twin.run(1)
        assert verdict(twin, 3) == FAILS
    finally:
        other.page.close()
    mend_with_one_click(notebook, 3, "has changed since it ran")
    assert notebook.text(3).startswith(PASSES)


def test_a_count_that_tells_of_a_pass_goes_out_of_date_too(notebook):
    notebook.write(4, "%count")
    notebook.run(4)
    expect(notebook.output(4).locator(GREEN_BAR)).to_have_count(1)
    notebook.write(1, "fact { some A }")
    expect(notebook.output(4).locator(".alloy-notice")).to_contain_text("Out of date")


def test_a_pass_is_out_of_date_while_its_fact_says_otherwise(notebook):
    output, text = notebook.output(3), "fact {\nlone A }"
    expect(output.locator(GREEN_BAR)).to_have_count(1)
    notebook.write(1, "fact { some A }")
    expect(output.locator(".alloy-notice")).to_contain_text("Out of date")
    expect(output.locator(GREEN_BAR)).to_have_count(0)
    assert notebook.save().cells[3].outputs[0].data["text/plain"].startswith("Out of date")
    notebook.write(1, text)
    expect(output.locator(GREEN_BAR)).to_have_count(1)
    assert notebook.text(3).startswith(PASSES)
    notebook.act(1, "delete-cell")
    expect(notebook.output(2).locator(".alloy-notice")).to_contain_text("Out of date")


def test_a_python_notebook_is_compared_too(lab):
    cells = [
        "%load_ext alloy_kernel",
        "%%alloy\nsig A {} fact { lone A }",
        "x = open",
        "%%check\nlone A",
    ]
    notebook = lab.new_notebook(*cells, kernel="python3")
    notebook.run_all()
    assert notebook.text(3).startswith(PASSES)
    notebook.write(1, "%%alloy\nsig A {}")
    mend_with_one_click(notebook, 3, "has changed since it ran")
    assert notebook.text(3).startswith(FAILS)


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
