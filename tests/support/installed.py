"""The package as pip installs it, in a folder of its own. The dependencies are this Python's."""

import subprocess
import sys

from support.course import ROOT

_OFFLINE = ["--quiet", "--no-deps", "--no-index", "--no-build-isolation"]


def build_wheel(folder):
    _pip("wheel", "--wheel-dir", folder, ROOT)
    (wheel,) = folder.glob("*.whl")
    return wheel


def install(origin, target):
    """Returns the environment variables under which Python and Jupyter prefer this copy."""
    _pip("install", "--no-compile", "--target", target, origin)
    return {"PYTHONPATH": str(target), "JUPYTER_PATH": str(target / "share" / "jupyter")}


def copy_tutorials(folder):
    """As `alloy-kernel lab` does, from the copy that the environment prefers."""
    script = (
        "import sys; from alloy_kernel.commands.lab import *; copy_tutorials(Path(sys.argv[1]))"
    )
    subprocess.run([sys.executable, "-P", "-c", script, folder], check=True)


def _pip(action, *arguments):
    subprocess.run([sys.executable, "-m", "pip", action, *_OFFLINE, *arguments], check=True)
