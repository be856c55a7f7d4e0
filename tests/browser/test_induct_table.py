"""The table of `%induct` on the screen."""

from playwright.sync_api import expect
from support.mutex import MUTEX


def test_a_failing_cell_opens_its_states_with_no_kernel(lab):
    notebook = lab.new_notebook(MUTEX, "%induct init step exclusive")
    notebook.run_all()
    expect(notebook.output(1)).to_contain_text(
        "Counterexample found to induction, not to the invariant"
    )
    notebook.save()
    notebook.close()
    output = lab.open(notebook.name, with_kernel=False).output(1)
    pictures = output.locator("td img")
    expect(pictures).to_have_count(2)
    expect(pictures.last).to_be_hidden()
    output.locator("summary").click()
    expect(pictures.last).to_be_visible()
    expect(output.get_by_text("State 0 is unreachable")).to_be_visible()


def test_a_pass_goes_out_of_date_and_tells_of_an_edit(lab):
    notebook = lab.new_notebook(MUTEX, "%induct init step exclusive owned")
    notebook.run_all()
    expect(notebook.output(1)).to_contain_text("The invariant is inductive")
    notebook.write(0, MUTEX.replace("t in Holder and ", ""))
    expect(notebook.output(1)).to_contain_text("Out of date")
    notebook.run(1)
    expect(notebook.output(1)).to_contain_text("Not the module on screen")
