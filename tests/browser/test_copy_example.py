"""From a picture to an `%%example` cell, and that cell's own picture."""

from playwright.sync_api import expect
from support.graphs import on_screen

LAMPS = """
sig Lamp { watts: Int, name: String }
var sig Lit in Lamp {}
pred light[l: Lamp] { l not in Lit and Lit' = Lit + l }
fact { Lamp.watts in 5 and Lamp.name in "<b>" }
"""


def copy_and_run(lab, notebook, stepper):
    lab.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    stepper.get_by_role("button", name="Copy example").click()
    expect(stepper).to_contain_text("Copied")
    cell = lab.page.evaluate("navigator.clipboard.readText()")
    notebook.write(2, cell)
    notebook.run(2)
    expect(notebook.stepper(2)).to_contain_text("the model allows the example")
    return cell


def test_a_counterexample_becomes_an_example(lab):
    notebook = lab.new_notebook(LAMPS, "check { no Lit implies always no Lit }", "")
    notebook.run_all()
    assert 'name = Lamp$0 -> "<b>"' in copy_and_run(lab, notebook, notebook.stepper(1))
    expect(notebook.stepper(2)).not_to_contain_text("Filled in")


def test_so_does_the_path_to_a_reachable_state(lab):
    notebook = lab.new_notebook(LAMPS, "%states { no Lit } light for exactly 2 Lamp", "")
    notebook.run_all()
    states = notebook.stepper(1)
    expect(states).to_contain_text("4 distinct states")
    lab.page.mouse.click(*on_screen(states, "3"))
    assert copy_and_run(lab, notebook, states).endswith(";\nLit = Lamp$0 + Lamp$1")
