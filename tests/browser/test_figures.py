"""`%count` and `%cost` beside a live stepper."""

from playwright.sync_api import expect


def test_a_count_leaves_the_stepper_and_can_be_stopped(lab):
    endless = "%count run {} for 7 --limit 100000000"
    notebook = lab.new_notebook("sig A { r: set A }\nrun {} for 3", "%count\n%cost", endless)
    notebook.run(0)
    stepper = notebook.stepper(0)
    stepper.get_by_role("button", name="Next").click()
    expect(stepper).to_contain_text("Instance 2")
    notebook.run(1)
    expect(notebook.output(1)).to_contain_text("Exactly 117 instances")
    expect(notebook.output(1)).to_contain_text("12 primary variables")
    notebook.select(2)
    lab.page.keyboard.press("Control+Enter")
    expect(notebook.output(2)).to_contain_text("Counting")
    lab.command("notebook:interrupt-kernel")
    expect(notebook.output(2)).to_contain_text("At least")
    expect(stepper).to_contain_text("Instance 2")
