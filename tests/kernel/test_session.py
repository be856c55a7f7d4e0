from alloy_kernel.diagnostics import Source
from alloy_kernel.magics import ShellSession


def message(kind, **metadata):
    return {"header": {"msg_id": kind, "msg_type": kind}, "metadata": metadata}


def test_a_widgets_message_while_a_cell_runs_does_not_withdraw_that_cell():
    session = ShellSession(shell=None)
    request = message("execute_request", cellId="facts")
    session.begin(request)
    list(session.notebook.run(Source("cell 1", "sig A {} fact { no A }")))
    session.begin(message("comm_msg"))  # JupyterLab sends these to a subshell, at any time
    session.begin(request)  # the kernel does so as each request ends
    assert [each.text for each in session.notebook.workspace.module.assemble().model.facts] != []
