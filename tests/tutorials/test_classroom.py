import json
import re
import shutil
import subprocess
import sys

import pytest
from jupyterhub.auth import PAMAuthenticator
from support.course import ROOT
from traitlets.config import PyFileConfigLoader

BINDER = ROOT / "binder"


def test_binder_opens_on_a_page_that_exists():
    settings = json.loads((BINDER / "jupyter_server_config.json").read_text())
    assert (ROOT / settings["LabApp"]["default_url"].removeprefix("/lab/tree/")).is_file()


def test_the_hub_admits_only_its_group_and_only_from_this_machine():
    config = PyFileConfigLoader(str(BINDER / "jupyterhub/jupyterhub_config.py")).load_config()
    assert config.JupyterHub.bind_url.startswith("http://127.0.0.1:")
    assert config.JupyterHub.authenticator_class == "pam"
    assert config.JupyterHub.spawner_class == "localprocess"
    authenticator = PAMAuthenticator(config=config)
    assert not (authenticator.allow_all or authenticator.allowed_users or authenticator.admin_users)
    assert authenticator.allowed_groups == {"alloy-students"}


@pytest.mark.skipif(
    sys.platform != "linux" or not shutil.which("configurable-http-proxy"),
    reason="needs Linux, and configurable-http-proxy on PATH",
)
def test_a_student_goes_through_a_lesson_on_the_hub():
    command = [sys.executable, ROOT / "benchmarks/classroom.py", "--students=1", "--pause=0"]
    report = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    assert re.search(r"[1-9]\d+ cells, 0 failed", report)
