"""Stop reaches what a widget's button started. JupyterLab 4.4 needs our lab_defaults.json."""

import pytest
from playwright.sync_api import expect


def named(count, kind):
    return f"one sig {', '.join(f'{kind}{number}' for number in range(count))} extends {kind} {{}}"


# One instance has no home at all. To rule out another, the solver must count pigeons and holes.
SLOW_NEXT = f"""
abstract sig Hole {{}} {named(23, "Hole")}
abstract sig Pigeon {{ home: disj set Hole }} {named(24, "Pigeon")}
run {{ no home or Pigeon in home.Hole }}
"""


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


def test_a_long_proof_shows_its_progress_and_stops(lab):
    notebook = lab.new_notebook(
        "one sig C { var x: Int } fact { C.x = 0 and always C.x' = C.x.plus[1].rem[1000003] }",
        "%prove check { always C.x != 999999 } for 22 Int",
    )
    notebook.run(0)
    notebook.select(1)
    lab.page.evaluate("void jupyterapp.commands.execute('notebook:run-cell')")
    expect(notebook.output(1)).to_contain_text("Proving, none found up to length")
    lab.command("notebook:interrupt-kernel")
    expect(notebook.output(1)).to_contain_text("Interrupted")
