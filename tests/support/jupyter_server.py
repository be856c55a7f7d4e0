"""A real Jupyter server on loopback, with this checkout's kernel and extension and nothing of the
user's."""

import contextlib
import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import alloy_kernel

PACKAGE = Path(alloy_kernel.__file__).parent
PATIENCE = 120  # seconds; nothing waits this long unless it is broken
# A folder into which pip has put another JupyterLab and Notebook, to be served instead of ours.
OTHER_LAB = os.environ.get("ALLOY_KERNEL_LAB")


@dataclass(frozen=True)
class Server:
    url: str
    token: str
    root: Path


@contextlib.contextmanager
def running_server(home):
    """Serves `home / "root"`, in JupyterLab and in Notebook 7."""
    root = home / "root"
    root.mkdir(parents=True, exist_ok=True)
    token = secrets.token_hex()
    arguments = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--port=0",
        f"--ServerApp.root_dir={root}",
        f"--IdentityProvider.token={token}",
        "--LabApp.expose_app_in_browser=True",
        "--JupyterNotebookApp.expose_app_in_browser=True",
        "--LabApp.news_url=None",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    log = home / "server.log"
    with log.open("w") as stream:
        command = [sys.executable, "-m", "jupyterlab", *arguments]
        process = subprocess.Popen(command, env=_environment(home), stdout=stream, stderr=stream)
    try:
        yield Server(_wait_for_url(process, home / "runtime", log), token, root)
    finally:
        process.terminate()
        process.wait(PATIENCE)


def _environment(home):
    data = home / "data"
    shutil.copytree(PACKAGE / "widgets/labextension", data / "labextensions/alloy-kernel")
    shutil.copytree(PACKAGE / "kernel/spec", data / "kernels/alloy")
    quiet = home / "settings/@jupyterlab/apputils-extension/notification.jupyterlab-settings"
    quiet.parent.mkdir(parents=True)
    quiet.write_text(json.dumps({"fetchNews": "false"}))
    environment = os.environ | {
        "JUPYTER_PATH": str(data),
        "JUPYTER_DATA_DIR": str(data),
        "JUPYTER_CONFIG_DIR": str(home / "config"),
        "JUPYTER_RUNTIME_DIR": str(home / "runtime"),
        "JUPYTERLAB_SETTINGS_DIR": str(home / "settings"),
        "JUPYTERLAB_WORKSPACES_DIR": str(home / "workspaces"),
        "IPYTHONDIR": str(home / "ipython"),
    }
    if OTHER_LAB:
        other = Path(OTHER_LAB).resolve()
        environment["PYTHONPATH"] = os.pathsep.join([str(other), str(PACKAGE.parent)])
        environment["JUPYTER_PATH"] += f"{os.pathsep}{other / 'share/jupyter'}"
        environment["JUPYTERLAB_DIR"] = str(other / "share/jupyter/lab")
    return environment


def _wait_for_url(process, runtime, log):
    deadline = time.monotonic() + PATIENCE
    while process.poll() is None and time.monotonic() < deadline:
        for info in runtime.glob("jpserver-*.json"):
            with contextlib.suppress(json.JSONDecodeError):  # still being written
                return json.loads(info.read_text())["url"]
        time.sleep(0.1)
    raise RuntimeError(f"Jupyter did not start:\n{log.read_text()}")
