"""Runs the lessons and saves their outputs in them: `python tests/tutorials/refresh.py [FILE…]`."""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbclient import NotebookClient

TUTORIALS = Path(__file__).parents[2] / "tutorials"


def refresh(path):
    """Keeps nothing that depends on the time, the machine or a live widget."""
    notebook = nbformat.read(path, as_version=4)
    with TemporaryDirectory() as folder:  # a lesson may write files beside itself
        shutil.copytree(path.parent, folder, dirs_exist_ok=True)
        NotebookClient(
            notebook,
            record_timing=False,
            store_widget_state=False,
            coalesce_streams=True,
            resources={"metadata": {"path": folder}},
        ).execute()
    if notebook.metadata.language_info.name == "python":
        del notebook.metadata.language_info["version"]
    for cell in notebook.cells:
        cell.metadata.clear()
        if cell.cell_type == "code":
            cell.outputs = [each for each in cell.outputs if not _is_spent_progress_line(each)]
    nbformat.write(notebook, path)


def _is_spent_progress_line(output):
    return output.get("data") == {"text/plain": ""}


if __name__ == "__main__":
    for lesson in map(Path, sys.argv[1:] or sorted(TUTORIALS.glob("*.ipynb"))):
        refresh(lesson)
        print(f"Refreshed {lesson.name}")
