"""The lessons in tutorials/, and their solutions."""

import re
import shutil
from functools import cache
from pathlib import Path
from typing import NamedTuple

import nbformat

from alloy_kernel.diagnostics import Source
from alloy_kernel.syntax.parser import parse_module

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


def alloy_in(cell, lesson):
    """The cell as the Alloy kernel would take it. A cell of plain Python gives nothing."""
    if _kernel_of(lesson) == "alloy":
        return cell.source
    text = re.sub(r"^%load_ext .*\n|^%%alloy\n", "", cell.source)
    return re.sub(r"^(%%?)alloy ", r"\1", text, flags=re.M) if cell.source.startswith("%") else ""


@cache
def _kernel_of(lesson):
    return read(lesson).metadata.kernelspec.name


def solutions():
    return [Solution(*found) for found in _SOLUTION.findall(prose(read("solutions.ipynb")))]


def run_all(kernel, notebook):
    """As JupyterLab's Run All does. Returns each cell's reply."""
    replies = []
    for cell in code_cells(notebook):
        replies.append(kernel.run(cell.source, cell.id))
        assert replies[-1].error is None, f"{cell.source}\n\n{replies[-1].error}"
    return replies


def reading_order():
    """The lessons, as the index's table lists them."""
    return re.findall(r"^\|.*?\]\((\d[\w-]+\.ipynb)\)", prose(read("index.ipynb")), re.M)


def exercise_file(lesson):
    path = TUTORIALS / "exercises" / Path(lesson).with_suffix(".als")
    return parse_module(Source(path.name, path.read_text("utf-8")))


def copy_course(folder):
    """A student's copy, since a lesson may write files beside itself."""
    return shutil.copytree(TUTORIALS, folder / "tutorials")
