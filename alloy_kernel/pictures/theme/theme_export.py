"""Writing a theme as a `.thm` file, which the Alloy Analyzer reads too."""

import math
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from alloy_kernel.pictures.scene.schema import drawable_functions
from alloy_kernel.pictures.theme.looks import Looks
from alloy_kernel.pictures.theme.palette import COLOURS
from alloy_kernel.pictures.theme.theme import EVERY_FIELD, EVERY_SIG, Style, theme_key
from alloy_kernel.semantics.hierarchy import top_level
from alloy_kernel.semantics.typed import Field, Module, Sig
from alloy_kernel.text.verdicts import printable

_ANALYZER_COLOURS = ("blue", "green", "red", "yellow", "grey", "white", "black")


def theme_file_text(looks: Looks, module: Module) -> str:
    root = Element("alloy")
    view = SubElement(root, "view")
    projection = SubElement(view, "projection")
    for sig in looks.projected:
        SubElement(projection, "type", name=sig.name)
    # In a file, a function is drawn unless the file hides it.
    functions = {theme_key(each): each for each in drawable_functions(module)}
    styles = {key: Style(hidden=looks.style(each).hidden) for key, each in functions.items()}
    styles |= {key: each.over(styles.get(key, Style())) for key, each in looks.theme.styles.items()}
    declared: list[Sig | Field] = [*module.sigs, *module.fields]
    by_key = {theme_key(each): each for each in declared}
    for key, style in styles.items():
        if key in (EVERY_SIG, EVERY_FIELD):
            tag, kind = ("defaultnode", "type") if key == EVERY_SIG else ("defaultedge", "relation")
            SubElement(view, tag, _attributes(style, kind))
            continue
        if key in functions:
            subjects = _columns(key, functions[key].body.type.products[0], looks)
        else:
            subjects = _subjects(key, by_key.get(key), looks)
        for subject in subjects:
            tag = "edge" if subject.tag == "relation" else "node"
            SubElement(view, tag, _attributes(style, subject.tag)).append(subject)
    ElementTree.indent(root)
    return ElementTree.tostring(root, "unicode", xml_declaration=False) + "\n"


def _subjects(key: str, declaration: Sig | Field | None, looks: Looks) -> Iterator[Element]:
    if isinstance(declaration, Field):
        for subject in _columns(declaration.name, declaration.type.products[0], looks):
            subject.set("owner", declaration.sig.name)
            yield subject
    elif declaration and declaration.subset_of:
        yield Element("set", name=key, type=declaration.subset_of[0].name)
    elif key.startswith("$"):
        yield Element("set", name=key, type=EVERY_SIG)
    elif declaration or key in ("Int", "String"):
        yield Element("type", name=key)


def _columns(name: str, columns: tuple[Sig, ...], looks: Looks) -> Iterator[Element]:
    """The Analyzer knows a relation by the columns that projection leaves. One column is a set."""
    left = [sig for sig in columns if top_level(sig) not in looks.projected] or list(columns)
    if len(left) == 1:
        yield Element("set", name=name, type=left[0].name)
    else:
        relation = Element("relation", name=name)
        relation.extend(Element("type", name=sig.name) for sig in left)
        yield relation


def _attributes(style: Style, kind: str) -> dict[str, str]:
    """`exactcolor` is our own attribute: the Analyzer gets the nearest colour that it has."""
    shown = None if style.hidden is None else not style.hidden
    members_shown = None if style.hide_members is None else not style.hide_members
    shape = style.shape and style.shape.replace("inverted-", "inv ")
    values = {
        "color": style.colour and _nearest_colour(style.colour).replace("grey", "gray").title(),
        "exactcolor": None if style.colour in _ANALYZER_COLOURS else style.colour,
        "shape": shape and shape.replace("pill", "egg").title(),
        "style": style.stroke and style.stroke.title(),
        "label": style.label and printable(style.label),
        "hideunconnected": style.hide_unconnected,
        "visible": members_shown if kind == "set" else shown,
        "showlabel": shown if kind == "set" else None,
        "attribute": None if style.hidden and kind != "set" else style.attribute,
        "layout": style.rank and style.rank == "up",
        "constraint": style.rank and style.rank != "free",
    }
    words: dict[object, str] = {True: "yes", False: "no"}
    return {name: words.get(each, str(each)) for name, each in values.items() if each is not None}


def _nearest_colour(colour: str) -> str:
    def channels(name: str) -> bytes:
        return bytes.fromhex(COLOURS.get(name, name)[1:])

    return min(_ANALYZER_COLOURS, key=lambda each: math.dist(channels(each), channels(colour)))
