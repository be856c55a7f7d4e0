"""What the lessons ask a reader to do with the mouse, in the output of the cell above."""

import re

from playwright.sync_api import expect
from support.graphs import eventually, on_screen, places


def _press(output, name):
    output.get_by_role("button", name=name, exact=True).click()


def press_next(output):
    for number in (2, 3):
        _press(output, "Next")
        expect(output).to_contain_text(re.compile(f"(Instance|Counterexample) {number}"))


def press_next_and_drag(output):
    press_next(output)
    mouse, before = output.page.mouse, places(output)["Entry$0"]
    x, y = on_screen(output, "Entry$0")
    mouse.move(x, y)
    mouse.down()
    mouse.move(x + 90, y, steps=4)
    mouse.up()
    eventually(lambda: places(output)["Entry$0"]["x"] > before["x"])


def open_the_table(output):
    button = output.get_by_role("button", name="Table", exact=True)
    if button.get_attribute("aria-pressed") != "true":  # a wide window has it open already
        button.click()
    expect(output.get_by_role("table", name="Person")).to_contain_text("Ada")


def open_the_facts(output):
    output.get_by_text("Facts in force").click()
    expect(output.get_by_text("fact nobodyFollowsThemselves")).to_be_visible()


def step_through(*actions):
    def act(output):
        _press(output, "State 0")
        for number, action in enumerate(actions, 1):
            _press(output, "Next state")
            caption = re.compile(rf"State {number}\b.*, after {re.escape(action)}")
            expect(output.locator("figcaption")).to_contain_text(caption)

    return act


def click_a_state(output):
    output.get_by_role("application").first.scroll_into_view_if_needed()
    output.page.mouse.click(*on_screen(output, "0"))
    expect(output.locator(".alloy-state")).to_contain_text("total = 0")


def copy_the_example(output):
    output.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    _press(output, "Copy example")
    expect(output).to_contain_text("Copied")
    assert output.page.evaluate("navigator.clipboard.readText()").startswith("%%example")


def click_the_failing_cell(output):
    output.locator("td summary").click()
    expect(output.get_by_text("State 0 is unreachable")).to_be_visible()


CLICKS = [
    ("01-map-and-null.ipynb", "Press **Next** a few times", press_next_and_drag),
    ("02-tables-and-joins.ipynb", "The **Table** view", open_the_table),
    ("03-followers.ipynb", "Open **Facts in force**", open_the_facts),
    ("06-linked-structures.ipynb", "Press **Next**", press_next),
    ("08-state-and-time.ipynb", "Step along the timeline", step_through("borrow", "close")),
    (
        "08-state-and-time.ipynb",
        "Go through it one step at a time",
        step_through("borrow", "close", "borrow", "close", "borrow"),
    ),
    ("09-lost-update.ipynb", "Step along the timeline", step_through(*["read", "write"] * 2)),
    ("10-pluscal.ipynb", "Click on a state", click_a_state),
    ("11-intentional-naming.ipynb", "Press **Next**", press_next),
    ("13-testing-a-model.ipynb", "Press **Next**", press_next),
    ("13-testing-a-model.ipynb", "Press **Copy example**", copy_the_example),
    (
        "14-proofs-and-fairness.ipynb",
        "Step along the timeline",
        step_through("acquire", *["tick"] * 12, "expire", "acquire"),
    ),
    ("14-proofs-and-fairness.ipynb", "Click the cell that fails", click_the_failing_cell),
    (
        "15-tests-and-logs.ipynb",
        "Step along the timeline",
        step_through("pay[scarf]", "pay[hat]", "cancel[hat]", "ship[scarf]"),
    ),
]
