from support.scenes import theme_of
from support.traces import trace_of

from alloy_kernel.pictures.scene.tables import tables
from alloy_kernel.pictures.viewer import Viewer


def spelled(found):
    return {
        (table.name, row.atom.text, column): [(value.text, value.change) for value in cell]
        for table in found
        for row in table.rows
        for column, cell in zip(table.columns, row.cells, strict=True)
    }


def test_a_table_has_inherited_fields_and_those_of_subsets():
    model = "sig A { r: A -> Int } sig B extends A {} sig S in A { f: set A }"
    state = {"A": "B$0", "B": "B$0", "S": "B$0", "r": "B$0->B$0->1", "f": "B$0->B$0"}
    found = tables(Viewer(trace_of(model, state)).frame.snapshot)
    assert spelled(found) == {("B", "B$0", "r"): [("B$0→1", "")], ("B", "B$0", "f"): [("B$0", "")]}
    assert found[0].rows[0].badges == [("S", False)]


def test_changes_are_marked():
    trace = trace_of(
        "sig A { var n: set Int }", {"A": "A$0", "n": "A$0->1 A$0->2"}, {"n": "A$0->2 A$0->3"}
    )
    first, second = (frame.snapshot for frame in Viewer(trace).frames)
    assert spelled(tables(second, first)) == {
        ("A", "A$0", "n"): [("1", "removed"), ("2", ""), ("3", "added")]
    }


def test_a_projected_atom_is_compared_with_the_one_before():
    trace = trace_of("sig T { n: set Int }", {"T": "T$0 T$1", "n": "T$0->1 T$1->1 T$1->2"})
    theme = theme_of(trace.module, "project T")
    first, second = (
        Viewer(trace, theme, choices={trace.module.sigs[0]: atom}).frame.snapshot
        for atom in ("T$0", "T$1")
    )
    assert spelled(tables(second, first)) == {("T", "T$1", "n"): [("1", ""), ("2", "added")]}
