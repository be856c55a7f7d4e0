"""`alloy-kernel lab`: opens JupyterLab on a working copy of the tutorials."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
_INDEX = "index.ipynb"


def open_lab(folder: Path, jupyter_arguments: Sequence[str]) -> None:
    from jupyterlab.labapp import LabApp

    copy_tutorials(folder)
    print(f"Your copy of the tutorials is in {folder.resolve()}", flush=True)
    os.chdir(folder)
    LabApp.launch_instance([f"--LabApp.default_url=/lab/tree/{_INDEX}", *jupyter_arguments])


def copy_tutorials(folder: Path) -> None:
    """Copy the tutorials that `folder` lacks. A file that is already there is left alone."""
    # A wheel holds them inside the package, and a checkout beside it.
    origin = _PACKAGE / "tutorials"
    origin = origin if origin.is_dir() else _PACKAGE.parent / "tutorials"
    for source in origin.rglob("*"):
        name = source.relative_to(origin)
        is_clutter = any(part.startswith((".", "__")) for part in name.parts)
        if source.is_file() and not is_clutter and not os.path.lexists(folder / name):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, folder / name)
