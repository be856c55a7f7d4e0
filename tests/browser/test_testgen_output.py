"""`%testgen` on the screen."""

from playwright.sync_api import expect
from support.java import EXAMPLES


def test_it_says_what_is_covered_and_what_to_implement(lab):
    model = (EXAMPLES / "job-queue/job-queue.als").read_text().partition("check")[0]
    notebook = lab.new_notebook(model, "%testgen for exactly 2 Worker, exactly 3 Job --refusals")
    notebook.run_all()
    expect(notebook.output(1)).to_contain_text("among 84 states")
    expect(notebook.output(1)).to_contain_text("Map<String, String> running()")
    notebook.write(0, model.replace("1 + 2", "1"))
    notebook.run(1)
    expect(notebook.output(1)).to_contain_text("Not the module on screen")
