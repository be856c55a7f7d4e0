"""The lessons in tutorials/, and their solutions."""

import re
from pathlib import Path
from typing import NamedTuple

import nbformat

ROOT = Path(__file__).parents[2]
TUTORIALS = ROOT / "tutorials"
LESSONS = sorted(path.name for path in TUTORIALS.glob("[0-9]*.ipynb"))

_SOLUTION = re.compile(r"%%exercise (\w+)\n(.*?)\n```\n\nA near miss, ([a-z ]+): `(.*?)`", re.S)


class Solution(NamedTuple):
    exercise: str
    answer: str
    mark_of_miss: str
    near_miss: str


def read(name):
    return nbformat.read(TUTORIALS / name, as_version=4)


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def prose(notebook):
    return "\n\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")


def exercise_in(cell):
    found = re.match(r"%%(?:alloy )?exercise (\w+)", cell.source)
    return found and found[1]


def solutions():
    return [Solution(*found) for found in _SOLUTION.findall(prose(read("solutions.ipynb")))]


def run_all(kernel, notebook):
    """As JupyterLab's Run All does. Returns each cell's reply."""
    replies = []
    for cell in code_cells(notebook):
        replies.append(kernel.run(cell.source, cell.id))
        assert replies[-1].error is None, f"{cell.source}\n\n{replies[-1].error}"
    return replies
