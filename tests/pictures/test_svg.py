import itertools
import re

import pytest
from support.scenes import edges, nodes, svg_texts
from support.traces import module_of, trace_of

import alloy_kernel
from alloy_kernel.pictures.paint.network import frame_network
from alloy_kernel.pictures.paint.svg import frame_svg, scene_svg
from alloy_kernel.pictures.scene.metamodel import metamodel_scene
from alloy_kernel.pictures.theme import palette
from alloy_kernel.pictures.viewer import Viewer


def trace_svg(trace):
    return frame_svg(Viewer(trace))


def trace_network(trace):
    return frame_network(Viewer(trace))


def test_an_svg_names_atoms_edges_and_signatures():
    svg = trace_svg(trace_of("sig A { f: A }", {"A": "A$0", "f": "A$0->A$0"}))
    assert svg_texts(svg) == ["f", "A$0", "A", "f"]
    assert re.findall(r"https?://[^\"]*", svg) == ["http://www.w3.org/2000/svg"]


@pytest.mark.parametrize("text", ["</text><script>1</script>", "a&b]]>", "\x00\x1b\ud800", "字"])
def test_a_string_stays_text(text):
    svg = trace_svg(trace_of("sig A { s: String }", {"A": "A$0", "s": f'A$0->"{text}"'}))
    assert len([each for each in svg_texts(svg.encode()) if each.startswith('s: "')]) == 1
    assert "<script" not in svg


def test_a_long_string_is_cut_short():
    svg = trace_svg(trace_of("sig A { s: String }", {"A": "A$0", "s": f'A$0->"{"x" * 9000}"'}))
    assert len(svg) < 4000


def test_an_empty_instance_says_so():
    assert svg_texts(trace_svg(trace_of("sig A {}"))) == ["No atoms to show"]


def test_each_state_of_a_trace_has_its_own_picture():
    instance = alloy_kernel.parse("var sig A {} run { no A; one A }").solve(0).instance
    assert "A$0" not in svg_texts(instance.to_svg(0))
    assert "A$0" in svg_texts(instance.to_svg(1))


def test_pyvis_keeps_parallel_edges_and_merges_loops():
    both = "A$0->A$1 A$0->A$0"
    network = trace_network(
        trace_of("sig A { f, g: set A }", {"A": "A$0 A$1", "f": both, "g": both})
    )
    assert network.get_nodes() == ["A$0", "A$1"]
    assert sorted((edge["to"], edge["label"]) for edge in network.edges) == [
        ("A$0", "f\ng"),
        ("A$1", "f"),
        ("A$1", "g"),
    ]


def test_pyvis_html_holds_no_markup_from_a_string():
    trace = trace_of("sig A { s: String }", {"A": "A$0", "s": 'A$0->"</script><i/href>"'})
    assert "<i/href>" not in trace_network(trace).generate_html()


@pytest.mark.parametrize(("colour", "shade"), list(itertools.product(palette.COLOURS, (0, 1))))
def test_text_reads_in_every_colour(colour, shade):
    assert palette.contrast(palette.INK[shade], palette.fill_of(colour)[shade]) >= 4.5
    assert palette.contrast(palette.ink_of(colour)[shade], palette.PAPER[shade]) >= 4.5


def test_the_metamodel_is_a_class_diagram():
    module = module_of("""
        enum Mode { Read, Write }
        abstract sig Entry { size: Int, mode: set Mode }
        sig Folder extends Entry { var holds: set Entry }
        one sig Root in Folder {}
    """)
    scene = metamodel_scene(module)
    assert nodes(scene) == {
        "Mode": ["enum", "Read, Write"],
        "Entry": ["abstract", "size: Int", "mode: set Mode"],
        "Folder": [],
        "Root": ["one"],
    }
    assert edges(scene) == {("Folder", "var holds: set Entry", "Entry"), ("Root", "in", "Folder")}
    assert ("Folder", "Entry", "extends") in {edge.id for edge in scene.edges}
    assert "Folder" in svg_texts(scene_svg(scene))
