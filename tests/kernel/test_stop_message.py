"""Stop comes as a message: the one way that Jupyter and VS Code share on every system."""

import json

import pytest
from support.course import ROOT
from support.notebooks import Kernel

AS_ON_WINDOWS = "import os; del os.getpgid, os.killpg"
ENDLESS = "import time\nprint('started', flush=True)\nwhile True: time.sleep(0.01)"


def test_the_spec_asks_for_a_message():
    spec = json.loads((ROOT / "alloy_kernel/kernel/spec/kernel.json").read_bytes())
    assert spec["interrupt_mode"] == "message"


@pytest.mark.parametrize("system", ["pass", AS_ON_WINDOWS], ids=["here", "windows"])
def test_the_message_ends_the_cell_and_spares_the_kernel(system, tmp_path):
    kernel = Kernel(tmp_path)
    try:
        request = kernel.send(f"%%python\n{system}\n{ENDLESS}")
        assert any(each["msg_type"] == "stream" for each in kernel.published(request))
        kernel.client.control_channel.send(kernel.client.session.msg("interrupt_request", {}))
        assert "KeyboardInterrupt" in kernel.finish(request).error
        assert kernel.run("run {}").outcomes == ["sat"]
    finally:
        kernel.stop()
