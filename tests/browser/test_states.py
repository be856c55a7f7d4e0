"""The live graph of reachable states."""

from playwright.sync_api import expect
from support.algorithms import TICKETS
from support.graphs import camera, canvas, eventually, on_screen, places

import alloy_kernel

LAMPS = """
sig Lamp {}
var sig Lit in Lamp {}
pred light[l: Lamp] { l not in Lit and Lit' = Lit + l }
%states { no Lit } light for exactly 2 Lamp
"""


def test_a_click_shows_a_state(lab):
    notebook = lab.new_notebook(LAMPS, f"%%pluscal N=2{TICKETS}", "")
    notebook.run_all()
    lamps = notebook.stepper(0)
    expect(lamps).to_contain_text("4 distinct states")
    lab.page.mouse.click(*on_screen(lamps, "3"))
    expect(lamps).to_contain_text("Lit = {Lamp$0, Lamp$1}")
    eventually(lambda: set(places(lamps, pane=1)) == {"Lamp$0", "Lamp$1"})

    tickets = notebook.stepper(1)
    tickets.get_by_role("button", name="4", exact=True).click()
    expect(tickets.locator(".alloy-state")).to_contain_text("breaks AllCounted")
    expect(notebook.cell(1).locator(".cm-line span", has_text="process").first).to_be_visible()


def test_a_large_graph_opens_readable_on_the_path(lab):
    request = "{ no Lit } light { #Lit < 3 } for exactly 5 Lamp"
    notebook = lab.new_notebook(LAMPS.replace("{ no Lit } light for exactly 2 Lamp", request), "")
    notebook.run_all()
    lamps = notebook.stepper(0)
    expect(lamps).to_contain_text("32 distinct states")
    eventually(lambda: camera(lamps)["scale"] >= 0.8)
    model = alloy_kernel.parse(LAMPS.partition("%")[0])
    x, y = on_screen(lamps, str(model.states(request).report.run.states[-1]))
    box = canvas(lamps).bounding_box()
    assert 0 < x - box["x"] < box["width"] and 0 < y - box["y"] < box["height"]

    lamps.get_by_role("button", name="Fit").click()
    eventually(lambda: camera(lamps)["scale"] < 0.8)
