import pytest
from support.scenes import edges, nodes, scene_of, theme_of
from support.traces import trace_of

from alloy_kernel.diagnostics import AlloyError
from alloy_kernel.pictures.theme.theme import Theme
from alloy_kernel.pictures.theme.theme_language import theme_text

MODEL = """
sig Day {}
sig Pet { owner: Day -> Person, age: Int }
sig Cat extends Pet {}
sig Person { likes: set Pet }
sig Away in Person {}
"""
STATE = {
    "Day": "Day$0",
    "Pet": "Cat$0",
    "Cat": "Cat$0",
    "Person": "Person$0 Person$1",
    "Away": "Person$1",
    "owner": "Cat$0->Day$0->Person$0",
    "likes": "Person$0->Cat$0",
    "age": "Cat$0->2",
}


@pytest.fixture(scope="module")
def trace():
    return trace_of(MODEL, STATE)


def test_colour_and_shape_pass_to_children_and_members(trace):
    scene = scene_of(trace, "colour Pet #AA0000; shape Pet diamond\ncolor Away gray // a remark")
    looks = {node.id: (node.colour, node.shape) for node in scene.nodes}
    assert looks["Cat$0"] == ("#aa0000", "diamond")
    assert looks["Person$1"][0] == "grey" != looks["Person$0"][0]


def test_labels(trace):
    scene = scene_of(trace, 'label Cat "Tom; cat"; label likes "is fond of"')
    assert "Tom; cat 0" in nodes(scene)
    assert ("Person$0", "is fond of", "Cat$0") in edges(scene)


def test_attributes_and_edges_change_places(trace):
    scene = scene_of(trace, "attribute likes; edge Pet.age")
    assert nodes(scene)["Person$0"] == ["likes: Cat$0"]
    assert ("Cat$0", "age", "2") in edges(scene)


def test_hiding(trace):
    scene = scene_of(trace, "hide Pet, Away")
    assert (nodes(scene), scene.edges) == ({"Day$0": [], "Person$0": [], "Person$1": []}, ())
    assert "Day$0" not in nodes(scene_of(trace, "hide-unconnected Day"))
    assert "Person$1" not in nodes(scene_of(trace, "hide-members Away"))
    assert scene_of(trace, "hide Pet; show Pet") == scene_of(trace)


def test_a_theme_prints_as_the_statements_that_make_it(trace):
    text = 'project Day; label Cat "a b"; hide likes, $x; point owner up; line owner bold'
    theme = theme_of(trace.module, text)
    assert theme_of(trace.module, theme_text(theme)) == theme
    assert theme_of(trace.module, "reset", theme) == Theme()


@pytest.mark.parametrize(
    ("text", "place", "words"),
    [
        ("hid Pet", "hid", "Did you mean `hide`?"),
        ("hide Persn", "Persn", "Did you mean `Person`?"),
        ("colour Pet mauve", "mauve", "Choose from blue"),
        ("shape Pet", "shape Pet", "Write `shape NAME VALUE`"),
        ("project Cat", "Cat", "Write `project Pet`"),
        ("project likes", "likes", "not a top-level signature"),
        ("reset Pet", "Pet", "stands alone"),
        ("load no such.thm", "no such.thm", "Cannot read"),
    ],
)
def test_a_mistake_is_named_at_its_place(trace, text, place, words):
    with pytest.raises(AlloyError) as caught:
        theme_of(trace.module, text)
    assert caught.value.diagnostics[0].span.text == place
    assert words in str(caught.value)


THEME_FILE = """<?xml version="1.0"?>
<alloy><view nodetheme="Martha">
<projection> <type name="Day"/> </projection>
<defaultnode/> <defaultedge/>
<node color="Red" shape="Inv House" label="Kätzchen"> <type name="Cat"/> <type name="Gone"/> </node>
<node visible="no"> <set name="Away" type="Person"/> </node>
<edge visible="no" attribute="yes">
  <relation name="owner"> <type name="Pet"/> <type name="Person"/> </relation>
</edge>
<edge style="Dashed" layout="yes">
  <relation name="likes"> <type name="Person"/> <type name="Pet"/> </relation>
</edge>
</view></alloy>
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_analyzer_theme_file(trace, tmp_path, encoding):
    path = tmp_path / "my pets.thm"
    path.write_text(THEME_FILE, encoding, newline="\r\n")
    scene = scene_of(trace, str(path))
    assert nodes(scene) == {"Kätzchen 0": ["owner: Person$0", "age: 2"], "Person$0": []}
    assert (scene.nodes[0].colour, scene.nodes[0].shape) == ("red", "inverted-house")
    assert [(edge.stroke, edge.rank) for edge in scene.edges] == [("dashed", "up")]


@pytest.mark.parametrize(
    ("text", "words"), [("sig A {}", "not well-formed"), ("<a/>", "no <view>")]
)
def test_a_file_that_is_no_theme(trace, tmp_path, text, words):
    (tmp_path / "x.thm").write_text(text)
    with pytest.raises(AlloyError, match=words):
        theme_of(trace.module, f'load "{tmp_path / "x.thm"}"')
