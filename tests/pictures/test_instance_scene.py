import pytest
from support.scenes import edges, nodes, scene_of, theme_of
from support.traces import rows, trace_of

import alloy_kernel
from alloy_kernel.diagnostics import AlloyError
from alloy_kernel.pictures.layout.typeset import node_text
from alloy_kernel.pictures.scene.scene import light_up
from alloy_kernel.pictures.viewer import Viewer


def solved(model):
    return alloy_kernel.parse(model).solve(0).instance.trace


def test_numbers_strings_and_enums_are_lines_and_not_nodes():
    trace = trace_of(
        "enum Hue { Red, Tan } sig A { n: Int, s: String, h: set Hue }",
        {"A": "A$0", "n": "A$0->3", "s": 'A$0->"x"', "h": "A$0->Red$0"}
        | {"Hue": "Red$0 Tan$0", "Red": "Red$0", "Tan": "Tan$0"},
    )
    assert nodes(scene_of(trace)) == {"A$0": ["n: 3", 's: "x"', "h: Red"]}


def test_a_wide_relation_is_one_edge_with_a_label_for_each_tuple():
    state = {"A": "A$0", "B": "B$0 B$1", "r": "A$0->B$0->B$1 A$0->B$1->B$1"}
    scene = scene_of(trace_of("sig B {} sig A { r: B -> B }", state))
    assert len(scene.edges) == 1
    assert edges(scene) == {("A$0", "r[B$0]", "B$1"), ("A$0", "r[B$1]", "B$1")}


def test_a_relation_in_a_one_signature_is_drawn_between_its_own_ends():
    state = {"G": "G$0", "N": "N$0 N$1", "e": "G$0->N$0->N$1"}
    scene = scene_of(trace_of("sig N {} one sig G { e: N -> N }", state))
    assert (list(nodes(scene)), edges(scene)) == (["N$0", "N$1"], {("N$0", "G.e", "N$1")})


def test_mirrored_tuples_are_one_edge_with_two_heads():
    trace = trace_of("sig A { f: set A }", {"A": "A$0 A$1", "f": "A$0->A$1 A$1->A$0"})
    assert [edge.head for edge in scene_of(trace).edges] == ["both"]


def test_subsets_and_witnesses_are_badges():
    trace = solved("sig A {} sig S in A {} check { all a: A | a not in S } for 1")
    assert [(each.text, each.strong) for each in scene_of(trace).nodes[0].badges] == [
        ("a", True),
        ("S", False),
    ]


def test_a_witness_is_not_drawn_in_a_state_that_lacks_it():
    trace = solved("var sig A {} run { some a: A | after a not in A }")
    assert [nodes(scene_of(trace, position=at)).get("A$0") for at in (0, 1)] == [["a"], None]


def test_an_integer_is_a_node_only_if_it_is_a_witness():
    assert nodes(scene_of(solved("run { some n: Int | n = 5 }"))) == {"5": ["n"]}


def test_signatures_differ_in_colour_and_shape():
    scene = scene_of(trace_of("sig A, B, C {}", {"A": "A$0", "B": "B$0", "C": "C$0"}))
    assert (
        len({node.colour for node in scene.nodes}) == len({node.shape for node in scene.nodes}) == 3
    )
    assert [entry.text for entry in scene.legend] == ["A", "B", "C"]


def test_an_ordering_draws_nothing_of_its_own():
    scene = scene_of(solved("open util/ordering[A] sig A {} run {} for 2"))
    assert (list(nodes(scene)), scene.edges) == (["A$0", "A$1"], ())


def test_a_function_is_in_the_legend_and_drawn_once_shown():
    model = "sig A { f: set A } fun back: A -> A { ~f } fun size: Int { #A }"
    trace = trace_of(model, {"A": "A$0 A$1", "f": "A$0->A$1"})
    assert [each.key for each in scene_of(trace).legend if each.hidden] == ["$back", "$size"]
    shown = scene_of(trace, "show back, size")
    assert ("A$1", "back", "A$0") in edges(shown)
    assert nodes(shown)["2"] == ["size"]


def test_a_function_that_gives_a_set_is_a_badge_unasked():
    trace = trace_of(
        "sig A { f: set A } fun roots: set A { A - A.f }", {"A": "A$0 A$1", "f": "A$0->A$1"}
    )
    assert nodes(scene_of(trace)) == {"A$0": ["roots"], "A$1": []}


CLOCKED = """
open util/ordering[State]
sig Item {}
sig State { held: set Item, count: Int }
run { no first.held and last.held = Item and first.count = 0 and last.count = 1 }
  for 2 State, exactly 1 Item
"""


def test_an_ordered_state_is_projected_at_once():
    trace = solved(CLOCKED)
    assert nodes(scene_of(trace)) == {"Item$0": [], "State$0": ["count: 0"]}
    assert nodes(scene_of(trace, position=1)) == {"Item$0": ["held"], "State$1": ["count: 1"]}
    assert edges(scene_of(trace, "project none")) == {("State$1", "held", "Item$0")}


@pytest.mark.parametrize("dates", ["start, end: Time", "start: Time, end: lone Time"])
def test_a_time_that_only_dates_things_is_not_projected(dates):
    trace = solved(f"""open util/ordering[Time] sig Time {{}} sig Meeting {{ {dates} }}
        check {{ no disj a, b: Meeting | a.start = b.start and some a.end }}""")
    (frame,) = Viewer(trace).frames
    for meeting in ("Meeting$0", "Meeting$1"):
        assert any(line.startswith("start: Time$") for line in nodes(frame.scene)[meeting])


def test_the_timeline_opens_where_the_witness_is_drawn():
    trace = solved("""open util/ordering[Time] sig Time {} sig Lamp { lit: set Time }
        sig Flip { pre, post: Time } { post = pre.next }
        check { no f: Flip | f.post = last } for 1 but 4 Time""")
    frame = Viewer(trace).frame
    assert frame.name == "Time$2"
    assert "f" in nodes(frame.scene)["Flip$0"]


def test_a_long_name_keeps_its_number():
    name = "Very" * 20
    scene = scene_of(solved(f"sig {name} {{}} run {{}} for exactly 2 {name}"))
    titles = [node_text(node).title for node in scene.nodes]
    assert [title[-3:] for title in titles] == ["…$0", "…$1"]


def test_the_timeline_follows_the_ordering_and_not_the_names():
    state = {"Time": "Time$0 Time$1", "First": "o/Ord$0->Time$1", "o/Ord": "o/Ord$0"}
    model = "open util/ordering[Time] as o sig Time { n: lone Int }"
    trace = trace_of(model, state | {"Next": "o/Ord$0->Time$1->Time$0"})
    assert [frame.name for frame in Viewer(trace).frames] == ["Time$1", "Time$0"]


def test_projection_over_two_signatures_follows_both_choices():
    state = {"A": "A$0 A$1", "B": "B$0 B$1", "C": "C$0 C$1", "r": "A$0->B$0->C$0 A$1->B$1->C$1"}
    trace = trace_of("sig A { r: B -> C } sig B, C {}", state)
    a, b, _ = trace.module.sigs
    theme = theme_of(trace.module, "project A, B")

    def badges(choices):
        return nodes(Viewer(trace, theme, choices=choices).frame.scene)

    assert badges({}) == {"C$0": ["r"], "C$1": []}
    assert badges({a: "A$1"}) == {"C$0": [], "C$1": []}
    assert badges({a: "A$1", b: "B$1"}) == {"C$0": [], "C$1": ["r"]}


def test_events_of_other_times_are_left_out():
    state = {"T": "T$0 T$1 T$2", "E": "E$0 E$1", "pre": "E$0->T$0 E$1->T$1"}
    trace = trace_of("sig T {} sig E { pre, post: T }", state | {"post": "E$0->T$1 E$1->T$2"})
    assert nodes(scene_of(trace, "project T")) == {"E$0": ["pre"]}


def test_a_step_marks_what_came_and_what_went():
    first = {"A": "A$0 A$1", "f": "A$0->A$1", "n": "A$0->1"}
    trace = trace_of(
        "sig A { var f: set A, var n: lone Int }", first, {"f": "A$1->A$1", "n": "A$0->2"}
    )
    viewer = Viewer(trace)
    forth, back = viewer.marked(1), viewer.step(1)
    assert {edge.source: edge.change for edge in forth.edges} == {"A$0": "removed", "A$1": "added"}
    assert {edge.source: edge.change for edge in back.edges} == {"A$0": "added", "A$1": "removed"}
    lines = [(line.text, line.change) for line in forth.nodes[0].lines]
    assert lines == [("n: 1", "removed"), ("n: 2", "added")]


def test_a_step_is_named_after_its_predicate():
    trace = solved("""
        var lone sig Lit {}
        pred on { no Lit and some Lit' }
        pred off { some Lit and no Lit' }
        fact { no Lit and always (on or off) }
    """)
    viewer = Viewer(trace)
    assert [viewer.caption(at) for at in range(3)] == [
        "State 0",
        "State 1, after on",
        "State 0, after off",
    ]


def test_a_value_lights_its_atoms_and_its_tuples():
    trace = trace_of("sig A { f: set A }", {"A": "A$0 A$1 A$2", "f": "A$0->A$1 A$1->A$2"})
    scene = light_up(scene_of(trace), rows("A$0->A$1"))
    assert [node.lit for node in scene.nodes] == [True, True, False]
    assert [edge.labels[0].lit for edge in scene.edges] == [True, False]


def test_a_state_that_is_not_there_is_refused():
    with pytest.raises(AlloyError, match="no state 1"):
        alloy_kernel.parse("sig A {}").solve(0).instance.to_svg(1)
