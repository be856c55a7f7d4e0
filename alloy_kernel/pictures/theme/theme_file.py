"""Reading the Alloy Analyzer's `.thm` files."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Literal, TypeVar, get_args
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from alloy_kernel.diagnostics import AlloyError, Span
from alloy_kernel.pictures.layout.shapes import SHAPES
from alloy_kernel.pictures.scene.scene import Stroke
from alloy_kernel.pictures.scene.schema import drawable_functions, short_name
from alloy_kernel.pictures.theme.palette import COLOURS, HEX_COLOUR
from alloy_kernel.pictures.theme.theme import EVERY_FIELD, EVERY_SIG, Style, Theme, theme_key
from alloy_kernel.semantics.hierarchy import top_level
from alloy_kernel.semantics.typed import Module

_Choice = TypeVar("_Choice")

_COLOURS = {name: name for name in COLOURS} | {"gray": "grey"}
_STROKES: dict[str, Stroke] = {name: name for name in get_args(Stroke)}
_SHAPES = {name.replace("inverted-", "inv "): name for name in SHAPES} | {
    "egg": "pill",
    "dbl circle": "circle",
    "dbl octagon": "octagon",
    "tpl octagon": "octagon",
    "lined diamond": "diamond",
    "lined square": "box",
    "lined circle": "circle",
}
_WITNESS = re.compile(r"\$[\w$/'\"]+")
_YES = {"yes": True, "true": True, "no": False, "false": False}
_NO = {word: not value for word, value in _YES.items()}


def read_theme_file(name: Span, module: Module) -> Theme:
    """The theme in the file `name`. Entries for declarations that the module lacks are ignored."""
    view = _read_view(name)
    projected = [key for each in view.iterfind("projection/type") for key in _keys(each, module)]
    projection = (
        top_level(sig).name for key in projected for sig in module.sigs if sig.name == key
    )
    theme = Theme(projection=tuple(dict.fromkeys(projection)))
    # The Analyzer draws functions unless it is told not to.
    theme = theme.restyled(map(theme_key, drawable_functions(module)), Style(hidden=False))
    for entry in view:
        if entry.tag == "defaultnode":
            theme = theme.restyled([EVERY_SIG], _style(entry, "type"))
        elif entry.tag == "defaultedge":
            theme = theme.restyled([EVERY_FIELD], _style(entry, "relation"))
        elif entry.tag in ("node", "edge"):
            for subject in entry:
                theme = theme.restyled(_keys(subject, module), _style(entry, subject.tag))
    return theme


def _read_view(name: Span) -> Element:
    path = Path(name.text.strip('"'))
    try:
        view = ElementTree.parse(path.expanduser()).find("view")
    except OSError as error:
        raise AlloyError.at("theme", name, f"Cannot read {path}: {error.strerror}.") from None
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise AlloyError.at("theme", name, f"{path} is not well-formed XML: {error}.") from None
    if view is None:
        raise AlloyError.at("theme", name, f"{path} is not an Analyzer theme: it has no <view>.")
    return view


def _keys(subject: Element, module: Module) -> list[str]:
    name = subject.get("name", "").replace("this/", "")
    if _WITNESS.fullmatch(name) or name in (EVERY_SIG, "Int", "String"):
        return [name]
    if subject.tag != "relation":
        sigs = [sig.name for sig in module.sigs if sig.name == name]
        sigs = sigs or [sig.name for sig in module.sigs if short_name(sig.name) == name]
        if sigs or subject.tag == "type":
            return sigs
    # Projection drops columns, so a set may be a field, and a relation's first type another sig.
    fields = [field for field in module.fields if field.name == name]
    owner = subject.get("owner") or next((column.get("name") for column in subject), None)
    owned = [field for field in fields if field.sig.name == owner]
    return [theme_key(field) for field in owned or fields]


def _style(entry: Element, subject: str) -> Style:
    def choice(attribute: str, choices: Mapping[str, _Choice]) -> _Choice | None:
        return choices.get(entry.get(attribute, "").lower())

    # A colour that the Analyzer lacks is in an attribute of our own. See theme_export.py.
    colour, label = entry.get("exactcolor", ""), entry.get("label")
    style = Style(
        colour=colour
        if colour in COLOURS or HEX_COLOUR.fullmatch(colour)
        else choice("color", _COLOURS),
        shape=choice("shape", _SHAPES),
        stroke=choice("style", _STROKES),
        label=label and " ".join(label.splitlines()),
        hidden=choice("visible", _NO),
        hide_unconnected=choice("hideunconnected", _YES),
    )
    rank: Literal["down", "up", "free"] | None = None
    if choice("layout", _YES):
        rank = "up"
    elif entry.get("constraint"):
        rank = "down" if choice("constraint", _YES) else "free"
    style = replace(style, attribute=choice("attribute", _YES), rank=rank)
    if subject == "set":
        return replace(style, hidden=choice("showlabel", _NO), hide_members=style.hidden)
    # The Analyzer's `visible` is about the edges alone.
    return replace(style, hidden=False) if style.attribute else style
