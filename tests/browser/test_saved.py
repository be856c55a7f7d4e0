"""What a notebook shows once its kernel is gone."""

import json

import nbformat
import pytest
from nbconvert import HTMLExporter, LatexExporter
from playwright.sync_api import expect
from support.scenes import saved_texts

from alloy_kernel.widgets.show import PICTURE_MIME, WIDGET_MIME

MARKUP = "<img src=x onerror=window.hit=1>"
MODEL = f'sig A {{ s: String }}\nfact {{ A.s = "{MARKUP}" }}'
COMMAND = "run { some A } for 2"


def expect_a_still(output):
    picture = output.locator("img")
    expect(picture).to_be_visible()
    assert picture.evaluate("image => image.decode().then(() => image.naturalWidth)") > 50
    assert "Instance found" in output.inner_text()
    assert "model not found" not in output.inner_text()
    return saved_texts(picture.evaluate("image => image.outerHTML"))


def test_a_saved_notebook_shows_what_was_shown(lab):
    notebook = lab.new_notebook(MODEL, COMMAND)
    notebook.run_all()
    stepper = notebook.stepper(1)
    stepper.get_by_role("button", name="Next").click()
    expect(stepper).to_contain_text("Instance 2")
    saved = notebook.save()
    assert len(json.dumps(saved.cells[1].outputs)) < 20_000
    notebook.close()

    # Without a kernel, and then with a new one, which knows nothing of the old widget.
    for with_kernel in (False, True):
        reopened = lab.open(notebook.name, with_kernel)
        assert "+ A$1" in expect_a_still(reopened.output(1))
        reopened.close()

    saved.cells[0].source += " "  # which voids Jupyter's signature
    nbformat.write(saved, lab.server.root / "untrusted.ipynb")
    untrusted = lab.open("untrusted.ipynb", with_kernel=False)
    assert not lab.page.evaluate("jupyterapp.shell.currentWidget.model.cells.get(1).trusted")
    assert "+ A$1" in expect_a_still(untrusted.output(1))

    page = lab.page.context.browser.new_page(offline=True)
    page.set_content(HTMLExporter().from_notebook_node(saved)[0])
    assert "+ A$1" in expect_a_still(page.locator(".alloy-still"))
    page.close()


@pytest.fixture
def saving_widget_state(lab):
    toggle = "@jupyter-widgets/jupyterlab-manager:saveWidgetState"

    def switch(is_on):
        lab.command(toggle)
        script = "([name, isOn]) => jupyterapp.commands.isToggled(name) === isOn"
        lab.page.wait_for_function(script, arg=[toggle, is_on])

    switch(True)
    yield
    switch(False)


def exported_page(lab, name):
    """What File > Save and Export Notebook As > HTML downloads, opened with no network."""
    url = f"{lab.server.url}nbconvert/html/{name}?download=true&token={lab.server.token}"
    page = lab.page.context.browser.new_page(offline=True)
    page.set_content(lab.page.request.get(url).text())
    return page


def test_an_export_has_the_pictures_although_widget_state_was_saved(lab, saving_widget_state):
    notebook = lab.new_notebook(MODEL, COMMAND)
    notebook.run_all()
    notebook.stepper(1).get_by_role("button", name="Next").click()
    expect(notebook.stepper(1)).to_contain_text("Instance 2")
    saved = notebook.save()
    data = saved.cells[1].outputs[0].data
    assert data[PICTURE_MIME]["model_id"] in json.dumps(saved.metadata.widgets)
    with exported_page(lab, notebook.name) as page:
        assert "+ A$1" in expect_a_still(page.locator(".alloy-still"))
    assert r"{\bfseries + A\$1}" in LatexExporter().from_notebook_node(saved)[0]
    notebook.close()

    # As an earlier release saved it. Saving it again mends it.
    data[WIDGET_MIME] = {"model_id": data[PICTURE_MIME]["model_id"], "version_major": 2}
    nbformat.write(saved, lab.server.root / "earlier.ipynb")
    earlier = lab.open("earlier.ipynb")
    assert "+ A$1" in expect_a_still(earlier.output(1))
    assert WIDGET_MIME not in earlier.save().cells[1].outputs[0].data


def test_the_mark_out_of_date_reaches_latex_and_leaves_it_again(lab):
    notebook = lab.new_notebook("sig A {}", "check { no A }")
    notebook.run_all()
    notebook.stepper(1)
    for text, marks in [("one sig A {}", 1), ("sig A {}", 0)]:
        notebook.write(0, text)
        expect(notebook.output(1).locator(".alloy-outdated")).to_have_count(marks)
        latex = LatexExporter().from_notebook_node(notebook.save())[0]
        assert (latex.count("Out of date"), latex.count("Counterexample found")) == (marks, 1)


def test_a_stepper_outlives_a_reload_but_not_a_restart(lab):
    notebook = lab.new_notebook(MODEL, COMMAND)
    notebook.run_all()
    notebook.stepper(1)
    notebook.save()
    lab.reload()
    notebook = lab.open(notebook.name)
    notebook.stepper(1).get_by_role("button", name="Next").click()
    expect(notebook.stepper(1)).to_contain_text("Instance 2")
    notebook.restart_kernel()
    assert "+ A$1" in expect_a_still(notebook.output(1))
    notebook.run_all()
    expect(notebook.stepper(1)).to_contain_text("Instance 1")


def test_markup_in_a_string_stays_text(lab):
    notebook = lab.new_notebook(MODEL, COMMAND)
    notebook.run_all()
    stepper = notebook.stepper(1)
    stepper.get_by_role("button", name="Tree").click()
    stepper.locator(".alloy-tree").get_by_text("A", exact=True).click()
    stepper.locator(".alloy-tree").get_by_text("A$0").click()
    stepper.get_by_label("Evaluate").fill("A.s")
    stepper.get_by_label("Evaluate").press("Enter")
    for part in ("tables", "tree", "answer", "facts"):
        expect(stepper.locator(f".alloy-{part}")).to_contain_text(MARKUP)
    expect(notebook.output(1).locator("img[src=x]")).to_have_count(0)
    assert lab.page.evaluate("window.hit") is None
