"""Each control of the live stepper."""

from pathlib import Path
from xml.etree import ElementTree

from playwright.sync_api import expect
from support.graphs import camera, canvas, eventually, is_painted, on_screen, places
from support.scenes import svg_texts

from alloy_kernel.pictures.theme import palette

BOXES = "sig Toy {}\nsig Box { holds: set Toy }"
ONE_OR_TWO = "check { all b: Box | no b.holds } for 1 Box, 2 Toy"
LAMP = """
sig Lamp {}
var sig Lit in Lamp {}
pred on[l: Lamp] { l not in Lit and Lit' = Lit + l }
pred off[l: Lamp] { l in Lit and Lit' = Lit - l }
fact { always some l: Lamp | on[l] or off[l] }
"""


def click(stepper, name):
    stepper.get_by_role("button", name=name, exact=True).click()


def started(lab, *cells):
    notebook = lab.new_notebook(*cells, "")
    notebook.run_all()
    return notebook, notebook.stepper(len(cells) - 1)


def ask(notebook, index, expression):
    notebook.write(index, expression)
    notebook.run(index)
    return notebook.text(index)


def test_next_and_previous(lab):
    notebook, stepper = started(lab, BOXES, ONE_OR_TWO)
    expect(stepper).to_contain_text("Counterexample found")
    assert is_painted(stepper, palette.WITNESS.light)
    assert not is_painted(stepper, palette.ADDED.light)
    first = places(stepper)
    assert set(first) == {"Box$0", "Toy$0"}

    click(stepper, "Next")
    expect(stepper).to_contain_text("Counterexample 2")
    assert first.items() < places(stepper).items()
    assert is_painted(stepper, palette.ADDED.light)
    assert "{Toy$0, Toy$1}" in ask(notebook, 2, "Toy")

    click(stepper, "Next")
    expect(stepper).to_contain_text("Counterexample 3")
    click(stepper, "Next")
    expect(stepper.get_by_role("status")).to_contain_text("no more counterexamples")
    expect(stepper.get_by_role("button", name="Next")).to_be_disabled()

    notebook.write(0, BOXES + " fact { no holds }")
    notebook.run(0)
    expect(stepper).to_contain_text("The module has changed")
    click(stepper, "Previous")
    expect(stepper).to_contain_text("Counterexample 2 of 3")
    click(stepper, "Previous")
    expect(stepper).to_contain_text("Gone since the last one shown: Toy$1")


def test_dragging_and_zooming(lab):
    _, stepper = started(lab, BOXES, ONE_OR_TWO)
    mouse, before = lab.page.mouse, places(stepper)["Toy$0"]
    x, y = on_screen(stepper, "Toy$0")
    mouse.move(x + 28, y)
    mouse.down()
    mouse.move(x + 148, y, steps=8)
    mouse.up()
    dropped = places(stepper)["Toy$0"]
    assert dropped["x"] > before["x"] + 60
    click(stepper, "Next")
    expect(stepper).to_contain_text("Counterexample 2")
    assert places(stepper)["Toy$0"] == dropped
    click(stepper, "Rearrange")
    eventually(lambda: places(stepper)["Toy$0"] != dropped)

    click(stepper, "Zoom in")
    eventually(lambda: camera(stepper)["scale"] > 1)
    click(stepper, "Fit")
    eventually(lambda: camera(stepper)["scale"] == 1)
    click(stepper, "Zoom out")
    eventually(lambda: camera(stepper)["scale"] < 1)
    canvas(stepper).click(position={"x": 5, "y": 5})
    mouse.wheel(0, -100)
    eventually(lambda: camera(stepper)["scale"] > 0.81)


def test_views_legend_and_evaluator(lab):
    _, stepper = started(lab, BOXES, "fact small { lone Box }", ONE_OR_TWO)
    expect(stepper.get_by_role("table", name="Box").get_by_role("cell")).to_have_text("Toy$0")
    click(stepper, "Table")
    expect(stepper.get_by_role("table")).to_have_count(0)
    click(stepper, "Tree")
    tree = stepper.locator(".alloy-tree")
    tree.get_by_text("Box", exact=True).click()
    tree.get_by_text("Box$0").click()
    expect(tree).to_contain_text("holds:Toy$0")
    click(stepper, "Graph")
    expect(stepper.get_by_role("application")).to_have_count(0)
    click(stepper, "Graph")

    click(stepper, "Toy")
    eventually(lambda: set(places(stepper)) == {"Box$0"})
    click(stepper, "Toy")
    eventually(lambda: set(places(stepper)) == {"Box$0", "Toy$0"})

    box = stepper.get_by_label("Evaluate")
    box.fill("Box.holds")
    box.press("Enter")
    expect(stepper.locator(".alloy-answer")).to_have_text("{Toy$0}")
    assert is_painted(stepper, palette.LIT.light)
    box.fill("Box.hold")
    box.press("Enter")
    expect(stepper.locator(".alloy-answer")).to_contain_text("Did you mean `holds`?")

    stepper.get_by_text("Facts in force (1)").click()
    expect(stepper.get_by_text("fact small")).to_be_visible()


def test_downloads(lab):
    _, stepper = started(lab, BOXES, ONE_OR_TWO)

    def downloaded(kind):
        with lab.page.expect_download() as download:
            click(stepper, f"Download {kind}")
        assert download.value.suggested_filename.endswith(f".{kind.lower()}")
        return Path(download.value.path()).read_text("utf-8")

    svg = downloaded("SVG")
    assert "Toy$0" in svg_texts(svg)
    assert "prefers-color-scheme" not in svg
    assert ElementTree.fromstring(downloaded("XML")).find(".//atom[@label='Toy$0']") is not None


def test_projection(lab):
    command = "run { one holds } for exactly 2 Box, exactly 1 Toy"
    _, stepper = started(lab, BOXES, command)
    stepper.get_by_label("Project over", exact=True).select_option("Box")
    expect(stepper.locator("figcaption")).to_have_text("Box$0")
    assert set(places(stepper)) == {"Toy$0"}
    stepper.get_by_label("Atom of Box").select_option("Box$1")
    expect(stepper.locator("figcaption")).to_have_text("Box$1")
    click(stepper, "Stop projecting over Box")
    eventually(lambda: len(places(stepper)) == 3)


def test_the_timeline(lab):
    notebook, stepper = started(lab, LAMP, "run { no Lit } for exactly 1 Lamp")
    timeline = stepper.get_by_role("group", name="Timeline")
    expect(timeline).to_have_text("0on[Lamp$0]1off[Lamp$0]back to 0")
    click(stepper, "State 1")
    expect(stepper.locator("figcaption")).to_have_text("State 1, after on[Lamp$0]")
    assert is_painted(stepper, palette.ADDED.light)
    assert "{Lamp$0}" in ask(notebook, 2, "Lit")
    click(stepper, "Two states")
    expect(stepper.locator("figcaption").last).to_have_text("State 0, after off[Lamp$0]")
    assert places(stepper, 0) == places(stepper, 1)
    click(stepper, "Next state")
    expect(stepper.locator("figcaption").first).to_have_text("State 0, after off[Lamp$0]")
    click(stepper, "Next state")
    expect(stepper.get_by_role("button", name="Previous state")).to_be_enabled()
    click(stepper, "Previous state")
    expect(stepper.locator("figcaption").first).to_have_text("State 0")


def test_the_four_moves(lab):
    model = "sig Lamp {} var sig Lit in Lamp {}"
    notebook, stepper = started(lab, model, "run { some Lamp } for 2 but 3 steps")
    for count, move in enumerate(["Initial state", "Fork", "Trace", "Configuration"], 2):
        before = ask(notebook, 2, "#Lamp")
        click(stepper, move)
        expect(stepper).to_contain_text(f"Instance {count}")
        assert (ask(notebook, 2, "#Lamp") != before) == (move == "Configuration")
    click(stepper, "Configuration")
    expect(stepper.get_by_role("status")).to_have_text("There is no other configuration.")


def test_the_keyboard_alone(lab):
    notebook, stepper = started(lab, LAMP, "run {} for 2")
    keyboard = lab.page.keyboard
    controls = stepper.locator("button, select, input, summary, [tabindex]")
    controls.first.focus()
    for control in controls.all():
        expect(control).to_be_focused()
        keyboard.press("Tab")

    stepper.get_by_role("button", name="Next", exact=True).focus()
    for count, key in enumerate(["Enter", "Space"], 2):
        keyboard.press(key)
        expect(stepper).to_contain_text(f"Instance {count}")
    stepper.get_by_role("button", name="State 0").press("ArrowRight")
    expect(stepper.locator("figcaption")).to_contain_text("State 1")

    start, before = camera(stepper), places(stepper)
    canvas(stepper).press("ArrowDown")
    keyboard.press("+")
    eventually(lambda: camera(stepper)["y"] > start["y"] and camera(stepper)["scale"] > 1)
    keyboard.press("n")
    keyboard.press("Shift+ArrowRight")
    eventually(lambda: places(stepper)["Lamp$0"]["x"] > before["Lamp$0"]["x"])
    keyboard.type("dd")  # Jupyter's own keys would delete the cell
    assert len(notebook.save().cells) == 3


def test_jupyters_own_keys_reach_it_from_the_graph(lab):
    notebook, stepper = started(lab, BOXES, ONE_OR_TWO)
    keyboard, is_dirty = lab.page.keyboard, "jupyterapp.shell.currentWidget.context.model.dirty"
    assert lab.page.evaluate(is_dirty)
    canvas(stepper).press("Control+s")
    lab.page.wait_for_function(f"!{is_dirty}")

    canvas(stepper).press("n")
    keyboard.press("Escape")  # the first only lets go of the node
    expect(canvas(stepper)).to_be_focused()
    keyboard.press("Escape")
    expect(canvas(stepper)).not_to_be_focused()
    keyboard.press("b")
    assert len(notebook.save().cells) == 4


def test_a_narrow_window_stacks_the_views(lab):
    _, stepper = started(lab, BOXES, ONE_OR_TWO)
    graph, table = canvas(stepper).bounding_box, stepper.locator(".alloy-tables").bounding_box
    eventually(lambda: table() and table()["x"] >= graph()["x"] + graph()["width"] - 1)
    size = lab.page.viewport_size
    lab.page.set_viewport_size({**size, "width": 800})
    try:
        eventually(lambda: table()["y"] >= graph()["y"] + graph()["height"] - 1)
        eventually(lambda: abs(table()["width"] - graph()["width"]) < 2)
    finally:
        lab.page.set_viewport_size(size)


def test_the_dark_theme(lab):
    _, stepper = started(lab, BOXES, ONE_OR_TWO)
    lab.set_theme("Dark")
    try:
        eventually(lambda: is_painted(stepper, palette.WITNESS.dark))
        assert not is_painted(stepper, palette.WITNESS.light)
    finally:
        lab.set_theme("Light")


def test_a_trace_opens_on_the_state_that_fails(lab):
    check = "check { no Lit implies always lone Lit } for 2"
    notebook, stepper = started(lab, LAMP, check)
    failing = stepper.get_by_role("button", name="State 2, where the check fails")
    expect(failing).to_have_attribute("aria-pressed", "true")
    assert is_painted(stepper, palette.LIT.light)
    assert "(state 2)" in ask(notebook, 2, "Lit")


def test_the_step_that_closes_the_loop_is_named_after_its_own_action(lab):
    model = """
    one sig Clock { var n: Int }
    pred tick { Clock.n < 2 and Clock.n' = Clock.n.plus[1] }
    pred wrap { Clock.n = 2 and Clock.n' = 1 }
    fact { Clock.n = 0 and always (tick or wrap) }"""
    _, stepper = started(lab, model, "run {}")
    for caption in ("State 1, after tick", "State 2, after tick", "State 1, after wrap"):
        click(stepper, "Next state")
        expect(stepper.locator("figcaption")).to_have_text(caption)


def test_what_is_clicked_outlives_a_theme_and_can_be_kept(lab):
    notebook, stepper = started(lab, BOXES, ONE_OR_TWO)
    stepper.get_by_label("Project over").select_option("Box")
    expect(stepper.get_by_label("Atom of Box")).to_be_visible()
    ask(notebook, 2, "%theme colour Toy red")
    restyled = notebook.stepper(2)
    expect(restyled.get_by_label("Atom of Box")).to_be_visible()
    lab.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    click(restyled, "Copy theme")
    expect(restyled).to_contain_text("Copied")
    copied = lab.page.evaluate("navigator.clipboard.readText()")
    assert copied == "%theme reset; project Box; colour Toy red"
    with lab.page.expect_download() as download:
        click(restyled, "Download theme")
    saved = ElementTree.parse(download.value.path())
    assert saved.find("view/projection/type").get("name") == "Box"
