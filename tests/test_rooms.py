"""The shape of the package. Imports inside functions and under `TYPE_CHECKING` count."""

import ast
import re
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import grimp
import pytest

import alloy_kernel
from alloy_kernel.analysis.explanation import Examined, examine, explain
from alloy_kernel.pictures.paint.network import frame_network
from alloy_kernel.pictures.paint.svg import frame_svg
from alloy_kernel.pictures.scene.state_scene import state_scene, states_to_draw
from alloy_kernel.pictures.viewer import Viewer
from alloy_kernel.sat.solving.process import Process
from alloy_kernel.text.explanations import explanation_text
from alloy_kernel.text.model_states import model_report
from alloy_kernel.text.verdicts import headline, remarks, trace_text

# From the top down. A room imports only those after it.
ROOMS = """__main__ kernel cli __init__ magics commands widgets notebook model java pictures text
pluscal analysis systems search sat logic instances semantics syntax output_files
diagnostics""".split()  # noqa: SIM905
FILES = sorted(Path(alloy_kernel.__file__).parent.rglob("*.py"))


def imports(**options):
    graph = grimp.build_graph("alloy_kernel", cache_dir=None, **options)
    return graph, {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}


def room(module):
    return [*module.split("."), "__init__"][1]


def test_imports_point_down_the_rooms():
    upward = [
        (importer, each)
        for importer, imported in imports()[1].items()
        for each in imported
        if ROOMS.index(room(each)) < ROOMS.index(room(importer))
    ]
    assert upward == []


def test_no_imports_form_a_circle():
    graph, edges = imports()
    # On a circle this raises, and names its modules.
    assert set(TopologicalSorter(edges).static_order()) == graph.modules


@pytest.mark.parametrize("name", ["text", "pictures", "java"])
def test_words_and_pictures_cannot_reach_the_solver(name):
    """They may name a type of the rooms that solve, but import none of that code to run it."""
    graph, _ = imports(exclude_type_checking_imports=True)
    assert not graph.find_shortest_chains(f"alloy_kernel.{name}", "alloy_kernel.sat")


def test_words_and_pictures_send_nothing_to_the_solver(monkeypatch):
    """An object that is handed to them could solve when asked, which no import would show."""
    model = alloy_kernel.parse("""
        sig A {} var sig On in A {}
        pred init { no On } pred step { some a: A - On | On' = On + a } pred few { lone On }""")
    hollow = explain(examine(model.solve("check { all a: A - A | a in On }").answer))
    empty = explain(Examined(model.solve("run { #A = 4 }").answer))
    found, states = model.solve("check { no A }"), model.states("init step few").answer
    trace = found.instance.trace
    monkeypatch.setattr(Process, "send", lambda *_: pytest.fail("The solver was called."))

    assert headline(hollow.answer)[0] == "Not a pass"
    assert remarks(found.answer)[0].startswith("Scope")
    assert "The scope is too small" in explanation_text(empty)
    assert "A$0" in trace_text(trace) and "<svg" in frame_svg(Viewer(trace))
    assert frame_network(Viewer(trace)).nodes
    report = model_report(states)
    assert "breaks few" in report.run_text
    assert state_scene(report.graph, states_to_draw(report.graph, []), []).nodes
    with pytest.raises(pytest.fail.Exception):
        model.solve("run { #A = 2 }")


@pytest.mark.parametrize("page", ["CONTRIBUTING.md", "docs/architecture.md"])
def test_the_guides_name_files_that_exist(page):
    root = Path(__file__).parents[1]
    named = re.findall(r"`((?:\w+/)+[\w.]*)`", (root / page).read_text("utf-8"))
    assert len(named) > 10
    assert [
        n for n in named if not any(root.glob(n)) and not any(root.glob(f"alloy_kernel/**/{n}"))
    ] == []


def test_each_file_has_a_name_of_its_own():
    names = Counter(path.name for path in FILES if not path.name.startswith("__"))
    assert [name for name, count in names.items() if count > 1] == []


def test_each_class_has_a_name_of_its_own():
    """But for a node of the syntax tree, which keeps its name once it is typed."""
    trees = [ast.parse(path.read_bytes()) for path in FILES if path.name != "tree.py"]
    names = Counter(each.name for t in trees for each in t.body if isinstance(each, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []
