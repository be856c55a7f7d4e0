import itertools
import random

import pytest

from alloy_kernel.pictures.layout.layout import lay_out, move_node
from alloy_kernel.pictures.layout.shapes import SHAPES, Rect
from alloy_kernel.pictures.scene.scene import Edge, Label, Scene, SceneNode


def graph(names, pairs, shape="box"):
    nodes = tuple(SceneNode(name, name, shape=shape) for name in names)
    return Scene(nodes, tuple(Edge(a, b, "f", (Label("field"),)) for a, b in dict.fromkeys(pairs)))


def random_graph(seed, node_count, edge_count):
    choose = random.Random(seed).choice
    names = [f"Node${number}" for number in range(node_count)]
    pairs = [(choose(names), choose(names)) for _ in range(edge_count)]
    return graph(names, pairs, choose(list(SHAPES)))


def assert_sound(scene, layout):
    boxes = [layout.box(node.id) for node in scene.nodes]
    assert not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))
    for edge in scene.edges:
        route = layout.routes[edge.id]
        assert layout.box(edge.source).overlaps(Rect(route.tail, 1 + 1j))
        assert layout.box(edge.target).overlaps(Rect(route.tip, 1 + 1j))


@pytest.mark.parametrize("size", [(0, 0), (1, 1), (6, 9), (30, 4), (60, 110), (200, 1000)])
def test_nodes_stay_apart_and_edges_reach_them(size):
    scene = random_graph(1, *size)
    assert_sound(scene, lay_out([scene]))


def test_edges_point_down():
    places = lay_out([graph("cab", ["ab", "bc"])]).places
    assert places["a"].imag < places["b"].imag < places["c"].imag


def test_unconnected_nodes_wrap_into_rows():
    places = lay_out([random_graph(0, 60, 0)]).places.values()
    assert max(at.real for at in places) - min(at.real for at in places) < 600


@pytest.mark.parametrize("seed", range(15))
def test_nodes_that_stay_keep_their_place(seed):
    first, second = random_graph(seed, 5, 5), random_graph(seed, 8, 10)
    second = Scene(first.nodes + second.nodes[5:], second.edges)
    before = lay_out([first])
    after = lay_out([second], before)
    assert {node: after.places[node] for node in before.places} == before.places
    assert_sound(second, after)


def test_a_node_that_grows_into_its_neighbour_gives_way():
    before = lay_out([graph("ab", [])])
    grown = Scene(
        (SceneNode("a", "a"), SceneNode("b", "b", lines=(Label("a line that is long" * 2),))), ()
    )
    after = lay_out([grown], before)
    assert after.places["a"] == before.places["a"]
    assert_sound(grown, after)


def test_a_new_node_goes_below_the_one_that_points_to_it():
    places = lay_out([graph("abc", ["ab", "bc"])], lay_out([graph("ab", ["ab"])])).places
    assert places["c"].imag > places["b"].imag


def test_labels_of_edges_that_are_added_between_two_nodes_stay_apart():
    scene = graph("ab", ["ab"])
    more = tuple(Edge("a", "b", kind, (Label(kind),)) for kind in ("sender", "recipient", "third"))
    layout = lay_out([Scene(scene.nodes, more)], lay_out([scene]))
    labels = [Rect(layout.routes[edge.id].label, layout.plan.label_sizes[edge.id]) for edge in more]
    assert not any(a.overlaps(b) for a, b in itertools.combinations(labels, 2))


def test_a_drag_reroutes_only_that_nodes_edges():
    scene = graph("abc", ["ab", "bc"])
    before = lay_out([scene])
    after = move_node(before, "c", 400 - 300j)
    assert after.routes["a", "b", "f"] == before.routes["a", "b", "f"]
    assert_sound(scene, after)
