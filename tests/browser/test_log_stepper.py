"""A replayed log in the stepper."""

from playwright.sync_api import expect
from support.logs import POOL, churn, event, write_log


def test_a_long_log_opens_at_its_failure_and_any_state_is_a_step_away(lab):
    write_log(
        lab.server.root / "long.jsonl", [*churn(9_997), event("put", k="<b>"), event("put", k="a")]
    )
    notebook = lab.new_notebook(POOL, "%replay long.jsonl")
    notebook.run_all()
    stepper = notebook.stepper(1)
    shown = stepper.locator(".alloy-stop[aria-pressed=true]")
    expect(stepper).to_contain_text("the model refuses line 9999 of long.jsonl")
    expect(shown).to_have_text("9998line 9999 is refused")
    expect(stepper.locator(".alloy-stops")).to_contain_text("put[<b>]")
    expect(stepper.get_by_role("button", name="Fork")).to_have_count(0)
    stepper.get_by_label("Go to state").fill("5000")
    stepper.get_by_label("Go to state").press("Enter")
    for state in range(5000, 5007):
        expect(shown).to_have_text(str(state))
        stepper.get_by_label("Next state").click()
    stepper.get_by_role("button", name="First").click()
    expect(shown).to_have_text("0")
    stepper.get_by_role("button", name="Failure").click()
    expect(shown).to_contain_text("9998")
    expect(stepper.get_by_label("Next state")).to_have_attribute("aria-disabled", "true")
