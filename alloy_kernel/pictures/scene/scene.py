"""A labelled graph, before any geometry. It knows nothing of Alloy."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from typing import Literal, TypeVar

Change = Literal["", "added", "removed"]
Stroke = Literal["solid", "dashed", "dotted", "bold"]
EdgeId = tuple[str, str, str]


@dataclass(frozen=True, slots=True)
class Label:
    """A line in a node, a badge, or an edge's label. `rows` holds the tuples that it shows."""

    text: str
    rows: frozenset[tuple[str | int, ...]] = frozenset()
    strong: bool = False
    change: Change = ""
    lit: bool = False  # highlighted
    is_filled_in: bool = False  # by the solver, in an example


@dataclass(frozen=True, slots=True)
class SceneNode:
    id: str
    title: str
    colour: str = "blue"  # see palette.py
    shape: str = "box"  # see shapes.py
    badges: tuple[Label, ...] = ()
    lines: tuple[Label, ...] = ()
    stroke: Stroke = "solid"
    change: Change = ""
    lit: bool = False


@dataclass(frozen=True, slots=True)
class Edge:
    """At most one edge of a `kind` goes from one node to another."""

    source: str
    target: str
    kind: str
    labels: tuple[Label, ...] = ()
    colour: str = "grey"
    stroke: Stroke = "solid"
    head: Literal["arrow", "both", "hollow"] = "arrow"
    rank: Literal["down", "up", "free"] = "down"  # where the layout puts the target
    change: Change = ""

    @property
    def id(self) -> EdgeId:
        return self.source, self.target, self.kind


@dataclass(frozen=True, slots=True)
class LegendEntry:
    key: str
    text: str
    kind: Literal["node", "edge", "badge", "line"]
    colour: str = "grey"
    shape: str = "box"
    hidden: bool = False


@dataclass(frozen=True)
class Scene:
    nodes: tuple[SceneNode, ...]
    edges: tuple[Edge, ...]
    legend: tuple[LegendEntry, ...] = ()


_Part = TypeVar("_Part", Label, SceneNode, Edge)


def mark_changes(before: Scene, after: Scene, *, ghosts: bool) -> Scene:
    """`after`, with new parts marked "added". `ghosts` also puts back lost ones as "removed"."""

    def labels(old: tuple[Label, ...], new: tuple[Label, ...]) -> tuple[Label, ...]:
        return _merge(old, new, lambda label: label.text, lambda _, label: label, ghosts)

    def node(old: SceneNode, new: SceneNode) -> SceneNode:
        lines = labels(old.lines, new.lines)
        return replace(new, badges=labels(old.badges, new.badges), lines=_old_beside_new(lines))

    def edge(old: Edge, new: Edge) -> Edge:
        return replace(new, labels=labels(old.labels, new.labels))

    before = (
        light_up(before, frozenset()) if ghosts and count_lit(before) else before
    )  # what has gone is not at fault
    return Scene(
        _merge(before.nodes, after.nodes, lambda each: each.id, node, ghosts),
        _merge(before.edges, after.edges, lambda each: each.id, edge, ghosts),
        after.legend,
    )


def _merge(
    before: tuple[_Part, ...],
    after: tuple[_Part, ...],
    identify: Callable[[_Part], Hashable],
    compare: Callable[[_Part, _Part], _Part],
    ghosts: bool,
) -> tuple[_Part, ...]:
    old = {identify(part): part for part in before}
    merged = []
    for part in after:
        known = old.pop(identify(part), None)
        merged.append(replace(part, change="added") if known is None else compare(known, part))
    if ghosts:
        merged += (replace(part, change="removed") for part in old.values())
    return tuple(merged)


def _old_beside_new(lines: tuple[Label, ...]) -> tuple[Label, ...]:
    """Put a removed `name: value` line just above the one that replaces it."""
    names = [line.text.partition(":")[0] for line in lines]
    order = sorted(
        range(len(lines)), key=lambda at: (names.index(names[at]), lines[at].change != "removed")
    )
    return tuple(lines[at] for at in order)


def join_edges(scene: Scene) -> Scene:
    """Mirrored edges become one with two heads, and a node's loops one with several labels."""
    by_id = {edge.id: edge for edge in scene.edges}
    loops: dict[str, list[Edge]] = defaultdict(list)
    edges = []
    for edge in scene.edges:
        mirror = by_id.get((edge.target, edge.source, edge.kind))
        if mirror is edge:
            loops[edge.source].append(edge)
        elif mirror is None or _wording(mirror) != _wording(edge):
            edges.append(edge)
        elif edge.source < edge.target:
            pairs = zip(edge.labels, mirror.labels, strict=True)
            labels = tuple(
                replace(one, rows=one.rows | other.rows, lit=one.lit or other.lit)
                for one, other in pairs
            )
            edges.append(replace(edge, kind=f"{edge.kind} both ways", labels=labels, head="both"))
    return replace(scene, edges=(*edges, *map(_one_loop, loops.values())))


def _wording(edge: Edge) -> list[tuple[str, Change]]:
    return [("", edge.change), *((label.text, label.change) for label in edge.labels)]


def _one_loop(loops: list[Edge]) -> Edge:
    first = replace(loops[0], kind="loop")
    if len(loops) == 1:
        return first
    labels = tuple(
        replace(label, change=loop.change or label.change)
        for loop in loops
        for label in loop.labels
    )
    change = first.change if all(loop.change == first.change for loop in loops) else ""
    return replace(first, labels=labels, colour="black", stroke="solid", change=change)


def light_up(scene: Scene, rows: frozenset[tuple[str | int, ...]]) -> Scene:
    """Highlight just the nodes whose atoms are in `rows`, and the labels that show one of them."""
    mentioned = {str(atom) for row in rows for atom in row}

    def labels(parts: tuple[Label, ...], *, by_value: bool = False) -> tuple[Label, ...]:
        def is_lit(label: Label) -> bool:
            shown = (row in rows or (by_value and row[-1:] in rows) for row in label.rows)
            return label.change != "removed" and any(shown)

        return tuple(
            each if each.lit == is_lit(each) else replace(each, lit=not each.lit) for each in parts
        )

    nodes = (
        replace(
            node,
            lit=node.id in mentioned,
            badges=labels(node.badges),
            lines=labels(node.lines, by_value=True),
        )
        for node in scene.nodes
    )
    edges = (replace(edge, labels=labels(edge.labels)) for edge in scene.edges)
    return Scene(tuple(nodes), tuple(edges), scene.legend)


def count_lit(scene: Scene) -> int:
    labels = [label for node in scene.nodes for label in (*node.badges, *node.lines)]
    labels += (label for edge in scene.edges for label in edge.labels)
    return sum(label.lit for label in labels) + sum(node.lit for node in scene.nodes)
