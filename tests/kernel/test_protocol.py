"""What a kernel owes its clients besides answers: help in the editor, and staying alive."""

import psutil
from support.notebooks import PATIENCE, Kernel

# Pigeons and holes, each with a name of its own so that symmetry does not help.
PIGEONS = ", ".join(f"P{number}" for number in range(24))
HOLES = ", ".join(f"H{number}" for number in range(23))
ENDLESS = f"""
abstract sig Hole {{}} one sig {HOLES} extends Hole {{}}
abstract sig Pigeon {{ home: some Hole }} one sig {PIGEONS} extends Pigeon {{}}
run {{ all disj p, q: Pigeon | no p.home & q.home }}
"""


def start_endless(kernel):
    """Gives the request, once the command has shown its progress."""
    request = kernel.send(f"sig A {{}} fact {{ no A }} {ENDLESS}", "endless")
    shown = (
        each["content"].get("data", {}).get("text/plain", "") for each in kernel.published(request)
    )
    assert any(text.startswith("Solving: ") for text in shown)
    return request


def solvers_of(kernel):
    return psutil.Process(kernel.manager.provisioner.pid).children(recursive=True)


def test_it_says_that_its_language_is_alloy(kernel):
    assert kernel.ask("kernel_info")["language_info"]["name"] == "alloy"


def test_an_interrupt_leaves_the_module_whole(kernel):
    request = start_endless(kernel)
    kernel.manager.interrupt_kernel()
    assert kernel.finish(request).error == "Interrupted. The module is whole."
    assert kernel.run("run { some A } run {}").outcomes == ["unsat", "sat"]


def test_a_killed_solver_is_survived(kernel):
    request = start_endless(kernel)
    for process in solvers_of(kernel):
        process.kill()
    assert kernel.finish(request).outcomes == ["undecided"]
    assert kernel.run("run { some A } run {}").outcomes == ["unsat", "sat"]


def test_out_of_time_is_undecided(kernel):
    assert kernel.run(f"%options timeout=0.2\n{ENDLESS}").outcomes == ["undecided"]


def test_no_process_outlives_its_kernel(tmp_path):
    kernel = Kernel(tmp_path)
    try:
        start_endless(kernel)
        solvers = solvers_of(kernel)
        psutil.Process(kernel.manager.provisioner.pid).kill()
        assert solvers
        assert psutil.wait_procs(solvers, PATIENCE)[1] == []
    finally:
        kernel.stop()


def test_completion_and_inspection(kernel):
    kernel.run("// One who posts.\nsig User { follows: set User }")
    completed = kernel.ask("complete", code="User.fo", cursor_pos=7)
    assert (completed["matches"], completed["cursor_start"]) == (["follows"], 5)
    inspected = kernel.ask("inspect", code="some User", cursor_pos=7, detail_level=0)
    assert inspected["data"]["text/plain"].startswith("// One who posts.\nsig User {")
    code = "%%python\nimport itertoo"
    assert "itertools" in kernel.ask("complete", code=code, cursor_pos=len(code))["matches"]


def test_a_console_waits_for_the_closing_brace(kernel):
    assert kernel.ask("is_complete", code="sig A {")["status"] == "incomplete"
    assert kernel.ask("is_complete", code="sig A {\n}")["status"] == "complete"


def test_a_silent_request_runs_and_publishes_nothing(kernel):
    for code, status in (("sig Quiet {} run {}", "ok"), ("run { Unknown }", "error")):
        request = kernel.client.execute(code, silent=True)
        assert [each["msg_type"] for each in kernel.published(request)] == ["status"]
        assert kernel.answer_to(request)["status"] == status
    assert "sig Quiet" in kernel.run("%module").text


def test_a_pass_is_marked_while_a_cell_that_it_rests_on_says_otherwise(kernel):
    def updates(reply):
        messages = (each for each in reply.messages if each["msg_type"] == "update_display_data")
        return [each["content"]["data"]["text/plain"].partition(":")[0] for each in messages]

    kernel.run("sig A {} fact { lone A }", "facts")
    assert kernel.run("check { lone A }", "ask").outcomes == ["unsat"]
    assert updates(kernel.run("sig A {} fact { lone A } pred more {}", "facts")) == []
    assert updates(kernel.run("sig A {}", "facts")) == ["Out of date"]
    assert updates(kernel.run("sig A {} fact { lone A }", "facts")) == ["No counterexample found"]
    assert updates(kernel.run("", "other", deleted=["facts"])) == ["Out of date"]
