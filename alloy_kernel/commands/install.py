"""`alloy-kernel install`: registers the kernel with a Jupyter in another environment."""

import json
import shutil
import sys
import tempfile
from pathlib import Path

from jupyter_client.kernelspec import KernelSpecManager

_PACKAGE = Path(__file__).parent.parent


def install_kernel(prefix: Path | None) -> list[Path]:
    """Register this Python's kernel and its Lab extension, under `prefix` or else for the user."""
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
    """Copy our Lab extension, and the two that its widgets need if the other Jupyter lacks them."""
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
