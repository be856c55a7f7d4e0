"""An SVG of `pictures/paint/svg.py` as PGF, which LaTeX draws with no file and no Inkscape."""

import re
from collections.abc import Iterator
from itertools import pairwise
from xml.etree.ElementTree import Element, fromstring

from alloy_kernel.pictures.layout.typeset import text_width
from alloy_kernel.widgets.latex.escaping import escaped

# Each picture is stored in the notebook, so its commands are one letter long.
MACROS = (
    r"\sffamily\def\p#1,#2;{\pgfpointxy{#1}{#2}}"
    r"\def\M#1;{\pgfpathmoveto{\p#1;}}\def\L#1;{\pgfpathlineto{\p#1;}}"
    r"\def\C#1;#2;#3;{\pgfpathcurveto{\p#1;}{\p#2;}{\p#3;}}\let\Z\pgfpathclose"
    r"\def\F#1;{\definecolor{f}{HTML}{#1}\pgfsetfillcolor{f}}"
    r"\def\S#1;{\definecolor{s}{HTML}{#1}\pgfsetstrokecolor{s}}"
    r"\def\W#1;{\pgfsetlinewidth{#1pt}}\def\D#1;{\pgfsetdash{#1}{0pt}}"
    r"\def\f{\pgfusepath{fill}}\def\s{\pgfusepath{stroke}}\def\b{\pgfusepath{fill,stroke}}"
    # A text's side, place, size and room. TeX's font may be wider than the layout assumed.
    r"\def\T#1;#2;#3;#4;#5{\pgftext[base,#1,at={\p#2;}]{\fontsize{#3}{0}\selectfont\color{f}"
    r"\sbox0{#5}\ifdim\wd0>#4pt\resizebox{#4pt}{!}{\box0}\else\box0\fi}}"
)
_POINTS_PER_PIXEL = 0.6
_ROOM = 430 + 560j  # in points: what A4 and letter paper both have
_LARGEST_COORDINATE = 8000  # TeX overflows at twice that
_MANY_POINTS = 12
_LONGEST_SHORTCUT = 6  # in pixels
_COMMAND = re.compile(r"([A-Za-z])([^A-Za-z]*)")
_NUMBER = re.compile(r"-?[\d.]+")


def pgf_picture(svg: str) -> str:
    root = fromstring(re.sub(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]", "\ufffd", svg))  # XML has none
    width, height = float(root.attrib["width"]), float(root.attrib["height"])
    scale = min(_POINTS_PER_PIXEL, _ROOM.real / width, _ROOM.imag / height)
    unit = max(1, width / _LARGEST_COORDINATE, height / _LARGEST_COORDINATE)
    pen = _Pen(scale, unit, root.attrib["font-size"])
    groups = ("".join(pen.draw(group)) for group in root.iterfind("{*}g"))
    # The box is stated, since a curve's control points may lie far outside it.
    start = (
        rf"\begin{{pgfpicture}}\pgfsetxvec{{\pgfpoint{{{scale * unit:.4f}pt}}{{0pt}}}}"
        rf"\pgfsetyvec{{\pgfpoint{{0pt}}{{-{scale * unit:.4f}pt}}}}"
        r"\pgfsetroundjoin\pgfsetbaseline{0pt}"
        rf"\M0,0;\L{_point(complex(width, height) / unit)}\pgfusepath{{use as bounding box}}"
    )
    return "%\n".join([start, *groups, r"\end{pgfpicture}"])


class _Pen:
    """Writes a colour, a width or a dash only where it changes."""

    def __init__(self, scale: float, unit: float, text_size: str) -> None:
        self._scale, self._unit, self._text_size = scale, unit, text_size
        self._settings = {"D": ""}

    def draw(self, group: Element) -> Iterator[str]:
        origin = complex(*map(float, _NUMBER.findall(group.attrib["transform"])))
        for mark in group:
            fill, stroke = mark.get("fill"), mark.get("stroke")
            if fill:
                yield self._set("F", fill[1:].upper())
            if stroke:
                dashes = mark.get("stroke-dasharray", "").split()
                yield self._set("S", stroke[1:].upper())
                yield self._set("W", self._length(mark.get("stroke-width", "1")))
                yield self._set("D", "".join(f"{{{self._length(each)}pt}}" for each in dashes))
            if "d" in mark.attrib:
                yield from _path(mark.attrib["d"], origin, self._unit)
                yield r"\b" if fill and stroke else r"\f" if fill else r"\s"
            else:
                yield self._text(mark, origin)

    def _text(self, mark: Element, origin: complex) -> str:
        at = origin + complex(float(mark.attrib["x"]), float(mark.attrib["y"]))
        side = "" if mark.get("text-anchor") == "middle" else "left"
        text, is_bold = mark.text or "", mark.get("font-weight") == "bold"
        size = int(mark.get("font-size", self._text_size))
        room = f"{self._length(size)};{self._length(text_width(text, size, is_bold))};"
        weight = r"\bfseries " if is_bold else ""
        return rf"\T {side};{_point(at / self._unit)}{room}{{{weight}{escaped(text)}}}"

    def _set(self, macro: str, value: str) -> str:
        if self._settings.get(macro) == value:
            return ""
        self._settings[macro] = value
        return f"\\{macro} {value};"

    def _length(self, pixels: str | float) -> str:
        return f"{float(pixels) * self._scale:.3g}"


def _path(path: str, origin: complex, unit: float) -> Iterator[str]:
    at = origin
    for command, arguments in _COMMAND.findall(path):
        numbers = list(map(float, _NUMBER.findall(arguments)))
        base = at if command.islower() else origin
        points = [base + complex(x, y) for x, y in zip(numbers[::2], numbers[1::2], strict=False)]
        match command.upper():
            case "H":
                command, points = "L", [complex(base.real + numbers[-1], at.imag)]
            case "V":
                command, points = "L", [complex(at.real, base.imag + numbers[-1])]
            case "A":
                command, points = "C", _half_circle(at, base + complex(*numbers[-2:]))
        yield from _segments(command.upper(), [point / unit for point in points])
        at = points[-1] if points else at


def _segments(command: str, points: list[complex]) -> Iterator[str]:
    if command == "Z":
        yield r"\Z"
    elif command == "C":
        for first in range(0, len(points), 3):
            yield r"\C" + "".join(map(_point, points[first : first + 3]))
    else:
        for index, point in enumerate(_thinned(points)):
            yield (r"\M" if command == "M" and not index else r"\L") + _point(point)


def _thinned(points: list[complex]) -> list[complex]:
    """A rounded corner comes as many points, closer together than paper shows."""
    if len(points) < _MANY_POINTS:
        return points
    kept = points[:1]
    for point, following in pairwise([*points[1:], points[0]]):
        if abs(following - kept[-1]) > _LONGEST_SHORTCUT:
            kept.append(point)
    return kept


def _half_circle(start: complex, end: complex) -> list[complex]:
    """Our only arc is the clockwise end of a badge, and one cubic curve is close enough."""
    bulge = (end - start) * -2j / 3
    return [start + bulge, end + bulge, end]


def _point(point: complex) -> str:
    return f"{round(point.real)},{round(point.imag)};"
