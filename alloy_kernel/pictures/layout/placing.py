"""Places for new nodes among those that must stay where they are."""

from __future__ import annotations

from collections.abc import Mapping

from alloy_kernel.pictures.layout.geometry import SizedGraph
from alloy_kernel.pictures.layout.shapes import Rect, bounds

_TIGHT_GAP = 8 + 16j  # the least distance between nodes that keep their place
_GAP = 56 + 52j  # the least distance around a new node
_COLUMN = 40
_REACH = 8  # columns to either side
_WRONG_WAY = 110  # the penalty, as pixels of edge length, for an edge that does not point down
_BLOCKED = 160  # the penalty for an edge that passes through a node


def place_among(plan: SizedGraph, kept: Mapping[str, complex]) -> dict[str, complex]:
    """Positions for all nodes. One in `kept` moves only if it has grown and overlaps another."""
    boxes: dict[str, Rect] = {}
    for node, place in kept.items():
        box = Rect(place, plan.outlines[node].size)
        if not any(box.overlaps(other, _TIGHT_GAP) for other in boxes.values()):
            boxes[node] = box
    pairs = list(dict.fromkeys(plan.ranked_pairs()))
    waiting = [node for node in plan.outlines if node not in boxes]
    while waiting:
        ties = {node: _ties(node, pairs, boxes) for node in waiting}
        node = max(waiting, key=lambda each: (each in kept, len(ties[each])))
        waiting.remove(node)
        size = plan.outlines[node].size
        if node in kept:
            boxes[node] = _nudged(Rect(kept[node], size), boxes)
        else:
            lines = [(boxes[a], boxes[b]) for a, b in pairs if a in boxes and b in boxes]
            boxes[node] = _best_box(size, ties[node], list(boxes.values()), lines[:60])
    return {node: boxes[node].centre for node in plan.outlines}


def _ties(
    node: str, pairs: list[tuple[str, str]], boxes: dict[str, Rect]
) -> list[tuple[Rect, int]]:
    """Its placed neighbours, each with 1 if the node belongs below it, or -1 if above."""
    return [
        (boxes[other], side)
        for upper, lower in pairs
        for end, other, side in ((lower, upper, 1), (upper, lower, -1))
        if end == node and other in boxes
    ]


def _nudged(box: Rect, boxes: dict[str, Rect]) -> Rect:
    distance = 0
    while True:
        distance += 8
        for direction in (1, -1, 1j, -1j):
            moved = Rect(box.centre + direction * distance, box.size)
            if not any(moved.overlaps(other, 2 * _TIGHT_GAP) for other in boxes.values()):
                return moved


def _best_box(
    size: complex, ties: list[tuple[Rect, int]], boxes: list[Rect], lines: list[tuple[Rect, Rect]]
) -> Rect:
    whole = bounds(corner for box in boxes for corner in (box.top_left, box.bottom_right))
    anchor = sum(box.centre for box, _ in ties) / len(ties) if ties else whole.centre
    clearance = size.imag / 2 + _GAP.imag + 20
    rows = {round(box.centre.imag) for box in boxes}
    rows |= {round(whole.top_left.imag - clearance), round(whole.bottom_right.imag + clearance)}

    def pull(box: Rect) -> float:
        if not ties:
            return abs(box.centre.real - anchor.real) + 3 * abs(box.centre.imag - anchor.imag)
        return sum(
            abs(box.centre - other.centre)
            + _WRONG_WAY * (side * (box.centre - other.centre).imag < _GAP.imag)
            for other, side in ties
        )

    candidates = [
        Rect(complex(anchor.real + _COLUMN * step, row), size)
        for row in sorted(rows)
        for step in range(-_REACH, _REACH + 1)
    ]
    best, least = candidates[-1], float("inf")  # the row under all the others is always free
    for box in sorted(candidates, key=pull):
        cost = pull(box)
        if cost >= least:
            break
        if any(box.overlaps(other, _GAP) for other in boxes):
            continue
        blocked = sum(_in_the_way(box, *line) for line in lines)
        blocked += sum(_in_the_way(each, box, other) for other, _ in ties[:6] for each in boxes)
        if cost + _BLOCKED * blocked < least:
            best, least = box, cost + _BLOCKED * blocked
    return best


def _in_the_way(box: Rect, start: Rect, end: Rect) -> bool:
    """Whether the straight line between two other boxes passes through this one."""
    line = end.centre - start.centre
    if box in (start, end) or not line:
        return False
    along = min(max(((box.centre - start.centre) / line).real, 0), 1)
    return box.overlaps(Rect(start.centre + along * line, 0j), 6 + 6j)
