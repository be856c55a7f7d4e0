"""Only someone who asks for a picture pays for importing what draws it."""

import subprocess
import sys

import pytest

SCRIPT = """
import sys
from pathlib import Path

from alloy_kernel.cli import main

try:
    main(sys.argv[1:])
finally:
    Path("modules.txt").write_text(" ".join(sys.modules))
"""
DRAWING = {"alloy_kernel.pictures", "alloy_kernel.widgets", "pygraphviz", "pyvis", "networkx"}
MODELS = [
    "sig A { f: A } run { some f } check { no f } check { f in A -> A }",
    "var sig A {} run { no A; one A } check { always no A } for 1.. steps",
]


def imported_by_exec(folder, model, *flags):
    (folder / "a.als").write_text(model)
    command = [sys.executable, "-c", SCRIPT, "exec", "a.als", *flags]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.stdout and not done.stderr
    return set((folder / "modules.txt").read_text().split()) & {*DRAWING, "IPython"}


@pytest.mark.parametrize("flags", [[], ["--json"]])
@pytest.mark.parametrize("model", MODELS)
def test_exec_imports_nothing_that_draws(tmp_path, model, flags):
    assert imported_by_exec(tmp_path, model, *flags) == set()


def test_exec_with_svg_imports_no_widget(tmp_path):
    imported = imported_by_exec(tmp_path, MODELS[0], "--svg", "pictures")
    assert imported == {"alloy_kernel.pictures", "pygraphviz"}
