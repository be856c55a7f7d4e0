"""Java's types and parameter lists, as Alloy writes them."""

import re

_SIMPLE = dict.fromkeys(("int", "long", "short", "byte", "Integer", "Long"), "Int") | {
    "char": "String",
    "Object": "univ",
}
_COLLECTIONS = {
    "seq": ("List", "Deque", "Queue", "Stack", "Vector"),
    "set": ("Set", "Collection", "Iterable"),
    "lone": ("Optional",),
}
_TOP_COMMA = re.compile(r",(?![^<]*>)")


class NoEquivalent(Exception):
    """Such as a list of lists, which needs a signature in between."""


def alloy_type(java: str) -> str:
    java = java.strip().removeprefix("? extends ")
    if java.endswith("[]"):
        return f"seq {_element(java[:-2])}"
    name, _, inside = (part.strip() for part in java.removesuffix(">").partition("<"))
    if not inside:
        return _SIMPLE.get(name, name)
    if name.endswith("Map") and "," in inside:
        key, value = inside.split(",", 1)
        value = alloy_type(value)
        if value.startswith("seq "):
            value = f"({value})"
        return f"{_element(key)} -> {value if ' ' in value else f'lone {value}'}"
    for multiplicity, names in _COLLECTIONS.items():
        if name.endswith(names):
            return f"{multiplicity} {_element(inside)}"
    raise NoEquivalent


def alloy_parameters(java: str) -> str:
    declared = (each.strip().removeprefix("final ") for each in _TOP_COMMA.split(java))
    pairs = (each.rpartition(" ") for each in declared if each)
    return ", ".join(f"{name}: {alloy_type(kind)}" for kind, _, name in pairs)


def _element(java: str) -> str:
    element = alloy_type(java)
    if not element.isidentifier():
        raise NoEquivalent
    return element
