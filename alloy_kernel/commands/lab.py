"""`alloy-kernel lab`: opens JupyterLab on a working copy of the tutorials."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
_INDEX = "index.ipynb"
_FOLDER = "alloy-tutorials"


def open_lab(folder: Path | None, jupyter_arguments: Sequence[str]) -> None:
    from jupyterlab.labapp import LabApp

    folder = folder or working_copy(Path.cwd())
    was_there = _is_copy(folder)
    added = copy_tutorials(folder)
    print(f"Your copy of the tutorials is in {folder.resolve()}", flush=True)
    if was_there and added:  # the index there may be too old to list them
        print(f"Added to it: {', '.join(name.as_posix() for name in added)}", flush=True)
    os.chdir(folder)
    LabApp.launch_instance([f"--LabApp.default_url=/lab/tree/{_INDEX}", *jupyter_arguments])


def working_copy(here: Path) -> Path:
    """The copy that `here` lies in, under whatever name, or else the usual place below it."""
    around = (here, *here.parents)
    named = [folder for folder in around if folder.name == _FOLDER]
    below = [folder / _FOLDER for folder in (here, *named)]
    return next(filter(_is_copy, (*around, *below)), named[0] if named else below[0])


def copy_tutorials(folder: Path) -> list[Path]:
    """Copy the tutorials that `folder` lacks, and name them. A file that is there is left alone."""
    origin, added = _origin(), []
    for source in sorted(origin.rglob("*")):
        name = source.relative_to(origin)
        is_clutter = any(part.startswith((".", "__")) for part in name.parts)
        if source.is_file() and not is_clutter and not os.path.lexists(folder / name):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, folder / name)
            added.append(name)
    return added


def _origin() -> Path:
    """A wheel holds the tutorials inside the package, and a checkout beside it."""
    inside = _PACKAGE / "tutorials"
    return inside if inside.is_dir() else _PACKAGE.parent / "tutorials"


def _is_copy(folder: Path) -> bool:
    """A lesson alone may be a download, so the index or the usual name must go with it."""
    has_lesson = any(os.path.isfile(folder / each.name) for each in _origin().glob("[0-9]*.ipynb"))
    is_marked = folder.name == _FOLDER or os.path.isfile(folder / _INDEX)
    return has_lesson and is_marked and folder.resolve() != _origin().resolve()
