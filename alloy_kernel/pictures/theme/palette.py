"""Colours, each as a pair for light and dark pages.

The hues are Okabe and Ito's, which stay apart under the common kinds of colour blindness.
"""

import re
from functools import cache
from typing import NamedTuple


class Paint(NamedTuple):
    light: str
    dark: str


PAPER = Paint("#ffffff", "#111111")
INK = Paint("#1c2128", "#eceff3")
FAINT = Paint("#6a727c", "#969ea8")
WITNESS = Paint("#8a1c5a", "#f5a9d3")
ADDED = Paint("#8fe8bd", "#11683f")
LIT = Paint("#ffe14d", "#857000")

COLOURS = {
    "blue": "#0072b2",
    "orange": "#e69f00",
    "green": "#009e73",
    "purple": "#cc79a7",
    "sky": "#56b4e9",
    "red": "#d55e00",
    "yellow": "#e3d210",
    "grey": "#7d8590",
    "white": "#f4f4f4",
    "black": "#222222",
}
HEX_COLOUR = re.compile(r"#[0-9a-fA-F]{6}")
NODE_COLOURS = ("blue", "orange", "purple", "green", "yellow", "red", "sky", "grey")
EDGE_COLOURS = ("blue", "red", "green", "purple", "black", "orange", "sky")

_LEAST_CONTRAST = 4.5  # WCAG's, for text


@cache
def fill_of(colour: str) -> Paint:
    """A tint on which `INK` reads. `colour` is a name in `COLOURS`, or `#rrggbb`."""
    hue = COLOURS.get(colour, colour)
    return Paint(_mix(hue, PAPER.light, 0.78), _mix(hue, PAPER.dark, 0.7))


@cache
def ink_of(colour: str) -> Paint:
    """The shade nearest to `colour` that has enough contrast for text on `PAPER`."""
    hue = COLOURS.get(colour, colour)
    return Paint(_readable(hue, PAPER.light, "#000000"), _readable(hue, "#303030", "#ffffff"))


def contrast(first: str, second: str) -> float:
    darker, lighter = sorted(map(_luminance, (first, second)))
    return (lighter + 0.05) / (darker + 0.05)


def _readable(hue: str, ground: str, toward: str) -> str:
    shades = (_mix(hue, toward, step / 20) for step in range(21))
    return next(shade for shade in shades if contrast(shade, ground) >= _LEAST_CONTRAST)


def _mix(first: str, second: str, share: float) -> str:
    pairs = zip(bytes.fromhex(first[1:]), bytes.fromhex(second[1:]), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in pairs).hex()


def _luminance(colour: str) -> float:
    channels = (byte / 255 for byte in bytes.fromhex(colour[1:]))
    red, green, blue = (
        each / 12.92 if each <= 0.04045 else float(((each + 0.055) / 1.055) ** 2.4)
        for each in channels
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue
