"""The graph of reachable states as a scene. Of a large one, a part is drawn."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from alloy_kernel.pictures.scene.scene import Edge, Label, LegendEntry, Scene, SceneNode
from alloy_kernel.text.state_report import StateGraph, listing

_MOST_DRAWN_WHOLE = 60
_DRAWN_OF_MANY = 24
_DRAWN_ABREAST = 4
_MOST_EDGES = 150
_MOST_WITH_VALUES = 32
_VALUES_THAT_FIT = 5
_CHARACTERS_ABREAST = 150
_NAMES_ON_AN_EDGE = 2
_MOST_LOOPS = 8
_KINDS = {"green": "initial", "blue": "reachable", "grey": "finished", "red": "something is wrong"}


def states_to_draw(graph: StateGraph, path: Sequence[int]) -> list[int]:
    """Every state of a small graph. Of a large one, the end of `path` and a few shallow states."""
    space = graph.space
    everything = range(len(space.states))
    if len(everything) <= _MOST_DRAWN_WHOLE and sum(map(len, space.successors)) <= _MOST_EDGES:
        return list(everything)
    drawn = set(path[-_MOST_DRAWN_WHOLE:])
    level: Sequence[int] = space.initial
    while level and len(drawn) < _DRAWN_OF_MANY:
        level = sorted(level, key=lambda state: (state not in drawn, state))[:_DRAWN_ABREAST]
        drawn.update(level)
        depth = space.depths[level[0]]
        level = list({b for a in level for b in space.after(a) if space.depths[b] > depth})
    return sorted(drawn)


def _values_fit(graph: StateGraph, drawn: Collection[int]) -> bool:
    if len(drawn) > _MOST_WITH_VALUES:
        return False
    widths: Counter[int] = Counter()
    for state in drawn:
        lines = listing(graph.values(state))
        if len(lines) > _VALUES_THAT_FIT:
            return False
        widths[graph.space.depths[state]] += max(map(len, lines), default=0)
    return max(widths.values(), default=0) <= _CHARACTERS_ABREAST


def state_scene(graph: StateGraph, drawn: Collection[int], path: Sequence[int]) -> Scene:
    """The `path` is bold. Steps that change nothing are drawn only in a small graph."""
    shows_values = _values_fit(graph, drawn)
    nodes = [_node(graph, state, drawn, shows_values) for state in drawn]
    colours = {node.colour for node in nodes}
    legend = [LegendEntry(c, text, "node", c) for c, text in _KINDS.items() if c in colours]
    edges = list(_edges(graph, drawn, set(pairwise(path))))
    if any(edge.stroke == "bold" for edge in edges):
        legend.append(LegendEntry("path", "the steps in the table", "edge", "red"))
    return Scene(tuple(nodes), tuple(edges), tuple(legend))


def _node(graph: StateGraph, state: int, drawn: Collection[int], shows_values: bool) -> SceneNode:
    space = graph.space
    fault = graph.faults.get(state)
    colour = "grey" if state in graph.ends else "blue" if space.depths[state] else "green"
    hidden = sum(each not in drawn for each in space.after(state))
    is_open = bool(hidden) or state >= len(space.successors)
    badges = [Label(fault, strong=True)] if fault else []
    badges += [Label(f"{hidden} more")] if hidden else []
    lines = map(Label, listing(graph.values(state))) if shows_values else ()
    return SceneNode(
        str(state),
        f"s{state}",
        "red" if fault else colour,
        badges=tuple(badges),
        lines=tuple(lines),
        stroke="dashed" if is_open else "solid",
    )


def _edges(graph: StateGraph, drawn: Collection[int], bold: set[tuple[int, int]]) -> Iterator[Edge]:
    space = graph.space
    steps = [(a, b) for a in drawn for b in space.after(a) if b in drawn]
    steps.sort(key=lambda step: (step not in bold, space.parents[step[1]] != step[0]))
    for source, target in sorted(steps[:_MOST_EDGES]):
        names = graph.actions(source, target)
        if not names or (source == target and len(drawn) > _MOST_LOOPS):
            continue
        names = names if len(names) <= _NAMES_ON_AN_EDGE else [f"{names[0]}, …"]
        descent = space.depths[target] - space.depths[source]
        is_bold = (source, target) in bold
        yield Edge(
            str(source),
            str(target),
            "step",
            tuple(map(Label, names)),
            "red" if is_bold else "grey",
            "bold" if is_bold else "solid",
            rank="down" if descent > 0 else "up" if descent else "free",
        )
