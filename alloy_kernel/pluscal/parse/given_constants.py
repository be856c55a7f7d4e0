"""Definitions, and the values that a cell's first line or a `.cfg` puts in their place."""

from __future__ import annotations

import re
from typing import NamedTuple

from alloy_kernel.pluscal.parse.pluscal_tree import (
    AstNode,
    Unreadable,
    example_value,
    mistake,
    unsupported,
)

TRANSLATED = ("Init", "Next", "Spec", "vars", "Terminating")
_UNSET = "defaultInitValue"
_STANDARD_NAMES = re.compile(  # which a .cfg may replace
    r"Nat|Int|STRING|Seq|Len|Append|Head|Tail|SubSeq|SelectSeq|Cardinality|IsFiniteSet|Print|PrintT"
    r"|Assert|ToString|Permutations|SortSeq|RandomElement"
)


class Definition(NamedTuple):
    name: AstNode
    parameters: tuple[AstNode, ...]
    body: AstNode
    is_constant: bool = False  # given a value from outside, where an unknown name is a model value

    @classmethod
    def of(cls, node: AstNode) -> Definition:
        name, parameters, body = node.args
        return cls(name, parameters.args, body)


def set_constants(
    definitions: dict[str, Definition], parts: list[AstNode], arguments: list[AstNode]
) -> None:
    """The first line's values win over a .cfg's, and those over the module's definitions."""
    declared = {name.text: name for part in parts if part.kind == "constants" for name in part.args}
    configured = _by_name([arg for part in parts if part.kind == "CONSTANT" for arg in part.args])
    known = {*declared, *definitions}
    for setting in configured.values():
        _check_setting(setting, known, configured)
    settings = configured | _by_name(arguments)
    settings.pop(_UNSET, None)
    for text, setting in sorted(settings.items(), key=lambda pair: pair[1].kind == "<-"):
        name, value = setting.args
        old, new = definitions.get(text), definitions.get(value.text)
        parameters = old.parameters if old else ()
        definitions[text] = Definition(name, parameters, value, is_constant=True)
        if setting.kind == "<-" and new and (new.parameters or setting not in arguments):
            if old and len(parameters) != len(new.parameters):
                message = f"`{text}` and `{value.text}` take different numbers of arguments."
                raise mistake(value.span, message)
            definitions[text] = new._replace(name=name)
    for text, name in declared.items():
        if text not in definitions and text != _UNSET:
            example = example_value(text)
            fix = f"Give one on the first line: `%%pluscal {text}={example}`."
            if name.span.source.path:
                line = f"CONSTANT {text} = {example}"
                fix = f"Give one in the .cfg file, `{line}`, or on a cell's first line."
            error = mistake(name.span, f"The constant `{text}` has no value.", fix)
            if name.span.text == text:
                raise error
            # An operator, `F(_)`, is refused only if it is needed.
            holes = (name,) * len(re.findall(r"\b_\b", name.span.text))
            definitions[text] = Definition(name, holes, Unreadable.of(name.span, error), True)


def _by_name(settings: list[AstNode]) -> dict[str, AstNode]:
    found: dict[str, AstNode] = {}
    for each in settings:
        if found.setdefault(each.args[0].text, each) is not each:
            raise mistake(each.args[0].span, f"`{each.args[0].text}` is given a value twice.")
    return found


def _check_setting(setting: AstNode, known: set[str], configured: dict[str, AstNode]) -> None:
    name, value = setting.args
    if name.text in (*TRANSLATED, _UNSET) and (setting.kind, value.text) != ("=", _UNSET):
        raise unsupported(name.span, f"replacing `{name.text}`")
    if name.text not in known and name.text != _UNSET and not _STANDARD_NAMES.fullmatch(name.text):
        raise mistake(name.span, f"The module has no constant or definition `{name.text}`.")
    if setting.kind == "<-" and value.text not in known:
        raise mistake(value.span, f"`{value.text}` is not defined.")
    for node in value.walk() if setting.kind == "=" else ():
        own = configured.get(node.text)
        if (
            node.kind == "NAME"
            and node.text in known
            and not (own and own.args[1].text == node.text)
        ):
            what = f"a model value with the name of a constant or a definition, `{node.text}`"
            raise unsupported(node.span, what, f"To use its value, write `<- {node.text}`.")
