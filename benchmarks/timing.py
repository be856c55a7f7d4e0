"""What the benchmarks share: a stopwatch, and a real kernel."""

import statistics
import time
from contextlib import contextmanager

from jupyter_client.manager import start_new_kernel

PATIENCE = 600


def seconds(action):
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def median_seconds(action, runs=5):
    return statistics.median(seconds(action) for _ in range(runs))


@contextmanager
def kernel(folder):
    """Yields `run(text, cell)`, which returns when the cell's last output has arrived."""
    manager, client = start_new_kernel(PATIENCE, "alloy", cwd=str(folder))

    def run(text, cell):
        content = {"code": text, "silent": False, "allow_stdin": True}  # as JupyterLab asks
        request = client.session.msg("execute_request", content, metadata={"cellId": str(cell)})
        client.shell_channel.send(request)
        while True:
            message = client.get_iopub_msg(timeout=PATIENCE)
            if message["msg_type"] == "error":
                raise RuntimeError("\n".join(message["content"]["traceback"]))
            is_ours = message["parent_header"].get("msg_id") == request["header"]["msg_id"]
            if is_ours and message["content"].get("execution_state") == "idle":
                return

    try:
        yield run
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
