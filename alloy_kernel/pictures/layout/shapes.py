"""Node outlines as convex polygons around their text. Points are complex numbers, y downwards."""

from __future__ import annotations

import cmath
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple

Polygon = tuple[complex, ...]


class Rect(NamedTuple):
    """A rectangle given by its centre and its size."""

    centre: complex
    size: complex

    @property
    def top_left(self) -> complex:
        return self.centre - self.size / 2

    @property
    def bottom_right(self) -> complex:
        return self.centre + self.size / 2

    def overlaps(self, other: Rect, gap: complex = 0j) -> bool:
        apart = self.centre - other.centre
        reach = (self.size + other.size) / 2 + gap
        return abs(apart.real) < reach.real and abs(apart.imag) < reach.imag


def bounds(points: Iterable[complex]) -> Rect:
    listed = list(points) or [0j]
    xs, ys = [point.real for point in listed], [point.imag for point in listed]
    least, most = complex(min(xs), min(ys)), complex(max(xs), max(ys))
    return Rect((least + most) / 2, most - least)


def _mirrored(*right: complex) -> Polygon:
    """The polygon whose right half is given, from top to bottom."""
    return (*right, *(-point.conjugate() for point in reversed(right) if point.real))


def _flipped(polygon: Polygon) -> Polygon:
    return tuple(point.conjugate() for point in polygon)


def _rounded(x: float, y: float, radius: float) -> Polygon:
    arc = [cmath.rect(radius, cmath.pi / 8 * step) for step in range(5)]
    lower = [complex(x - radius, y - radius) + point for point in arc]
    return _mirrored(*(point.conjugate() for point in reversed(lower)), *lower)


def _oval(x: float, y: float) -> Polygon:
    turns = (cmath.rect(1, cmath.pi / 12 * step) for step in range(24))
    return tuple(complex(x * turn.real, y * turn.imag) for turn in turns)


def _trapezoid(x: float, y: float) -> Polygon:
    return _mirrored(complex(x - 2, -y), complex(x + 9, y))


def _house(x: float, y: float) -> Polygon:
    return _mirrored(complex(0, -y - 9), complex(x, 2 - y), complex(x, y))


def _triangle(x: float, y: float) -> Polygon:
    return _mirrored(complex(0, -2.6 * y), complex(2 * x, y))


# Each takes half the width and half the height of what it must hold.
SHAPES: dict[str, Callable[[float, float], Polygon]] = {
    "box": lambda x, y: _rounded(x, y, 4),
    "pill": lambda x, y: _rounded(x + 4, y, min(y, 18)),
    "hexagon": lambda x, y: _mirrored(complex(x - 2, -y), complex(x + 9, 0), complex(x - 2, y)),
    "parallelogram": lambda x, y: (
        complex(x + 8, -y),
        complex(x - 1, y),
        complex(-x - 8, y),
        complex(1 - x, -y),
    ),
    "octagon": lambda x, y: _mirrored(
        complex(x - 6, -y), complex(x + 3, 9 - y), complex(x + 3, y - 9), complex(x - 6, y)
    ),
    "house": _house,
    "trapezoid": _trapezoid,
    "ellipse": lambda x, y: _oval(x * 1.25, y * 1.3),
    "circle": lambda x, y: _oval(abs(complex(x, y)) - 4, abs(complex(x, y)) - 4),
    "diamond": lambda x, y: _mirrored(complex(0, -1.8 * y), complex(1.6 * x, 0), 1.8j * y),
    "triangle": _triangle,
    "inverted-house": lambda x, y: _flipped(_house(x, y)),
    "inverted-trapezoid": lambda x, y: _flipped(_trapezoid(x, y)),
    "inverted-triangle": lambda x, y: _flipped(_triangle(x, y)),
}
DEFAULT_SHAPES = tuple(SHAPES)[:7]  # those that waste little room


class Outline(NamedTuple):
    """A polygon centred on the origin."""

    points: Polygon
    size: complex
    content: Rect  # the room for text
    sides: Polygon  # for each side, the number s with (point * s).real == 1 all along it

    def rim(self, direction: complex) -> complex:
        """Where a ray from the centre leaves the polygon."""
        direction = direction or 1j
        return direction / max((direction * side).real for side in self.sides)


@lru_cache(maxsize=512)
def outline(shape: str, content: complex) -> Outline:
    points = SHAPES[shape](content.real / 2, content.imag / 2)
    box = bounds(points)
    points = tuple(point - box.centre for point in points)
    sides = tuple(
        1j * (end - start).conjugate() / (start.conjugate() * (end - start)).imag
        for start, end in zip(points, (*points[1:], points[0]), strict=True)
        if abs(end - start) > 1e-6
    )
    return Outline(points, box.size, Rect(-box.centre, content), sides)
