"""Stop reaches what a widget's button started. JupyterLab 4.4 needs our lab_defaults.json."""

import pytest
from playwright.sync_api import expect
from support.pigeons import PIGEONS

# One instance has no home at all. To rule out another, the solver must count pigeons and holes.
SLOW_NEXT = f"{PIGEONS}run {{ no home or Pigeon in home.Hole }}"


@pytest.mark.parametrize(
    ("kernel", "cells"),
    [("alloy", [SLOW_NEXT]), ("python3", ["%load_ext alloy_kernel", f"%%alloy{SLOW_NEXT}"])],
)
def test_stop_ends_a_slow_next(lab, kernel, cells):
    notebook = lab.new_notebook(*cells, kernel=kernel)
    notebook.run_all()
    stepper = notebook.stepper(len(cells) - 1)
    stepper.get_by_role("button", name="Next").click()

    def has_stopped():  # a Stop that comes before the search has begun does nothing
        lab.command("notebook:interrupt-kernel")
        lab.page.wait_for_timeout(500)
        return "Interrupted." in stepper.inner_text()

    lab.page.wait_for_timeout(1000)
    assert any(has_stopped() for _ in range(60))
    expect(stepper).to_contain_text("Instance 1")


def started(lab, model, slow_cell):
    notebook = lab.new_notebook(model, slow_cell)
    notebook.run(0)
    notebook.select(1)
    lab.page.evaluate("void jupyterapp.commands.execute('notebook:run-cell')")
    return notebook


def test_a_long_proof_shows_its_progress_and_stops(lab):
    notebook = started(
        lab,
        "one sig C { var x: Int } fact { C.x = 0 and always C.x' = C.x.plus[1].rem[1000003] }",
        "%prove check { always C.x != 999999 } for 22 Int",
    )
    expect(notebook.output(1)).to_contain_text("Proving, none found up to length")
    lab.command("notebook:interrupt-kernel")
    expect(notebook.output(1)).to_contain_text("Interrupted")


def test_the_best_so_far_is_shown_and_outlasts_stop(lab):
    notebook = started(lab, PIGEONS, "%maximize {#home.Hole} run {}")
    expect(notebook.output(1)).to_contain_text("Best so far: 23")
    lab.command("notebook:interrupt-kernel")
    expect(notebook.stepper(1)).to_contain_text("= 23, not proved greatest")
    expect(notebook.output(1)).not_to_contain_text("Best so far")
