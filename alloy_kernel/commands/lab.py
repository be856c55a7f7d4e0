"""Setting Jupyter up: a working copy of the tutorials, and the kernel for another environment."""

from __future__ import annotations

import json
import os
import shutil
import sys
import tempfile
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
    """A file that is already there is left alone, so a deleted one comes back as new."""
    # A wheel holds them inside the package, and a checkout beside it.
    origin = _PACKAGE / "tutorials"
    origin = origin if origin.is_dir() else _PACKAGE.parent / "tutorials"
    for source in origin.rglob("*"):
        name = source.relative_to(origin)
        is_clutter = any(part.startswith((".", "__")) for part in name.parts)
        if source.is_file() and not is_clutter and not os.path.lexists(folder / name):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, folder / name)


def install_kernel(prefix: Path | None) -> list[Path]:
    """Register this Python's kernel and its Lab extension, under `prefix` or else for the user."""
    from jupyter_client.kernelspec import KernelSpecManager

    spec = json.loads((_PACKAGE / "kernel" / "spec" / "kernel.json").read_bytes())
    spec["argv"][0] = sys.executable
    with tempfile.TemporaryDirectory() as scratch:
        staged = Path(shutil.copytree(_PACKAGE / "kernel" / "spec", Path(scratch, "alloy")))
        (staged / "kernel.json").write_text(json.dumps(spec, indent=2), "utf-8")
        kernel = KernelSpecManager().install_kernel_spec(
            str(staged), "alloy", user=prefix is None, prefix=str(prefix) if prefix else None
        )
    data_folder = Path(kernel).parent.parent
    return [Path(kernel), *_install_extensions(data_folder), *_install_defaults(data_folder)]


def _install_extensions(data_folder: Path) -> list[Path]:
    """Ours, and the two that its widgets need, unless the other Jupyter has those."""
    folder = data_folder / "labextensions"
    copies = {folder / "alloy-kernel": _PACKAGE / "widgets" / "labextension"}
    for name in ("anywidget", "@jupyter-widgets/jupyterlab-manager"):
        origin = Path(sys.prefix, "share", "jupyter", "labextensions", name)
        if origin.is_dir() and not (folder / name).exists():
            copies[folder / name] = origin
    for target, origin in copies.items():
        shutil.copytree(origin, target, dirs_exist_ok=True)
    return list(copies)


def _install_defaults(data_folder: Path) -> list[Path]:
    """The setting that lets Stop reach a widget. JupyterLab reads it only from its own folder."""
    if not (data_folder / "lab").is_dir():
        return []
    target = data_folder / "lab" / "settings" / "overrides.d" / "alloy-kernel.json"
    target.parent.mkdir(parents=True, exist_ok=True)
    return [shutil.copyfile(_PACKAGE / "kernel" / "lab_defaults.json", target)]
