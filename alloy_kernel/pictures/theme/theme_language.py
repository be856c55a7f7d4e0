"""The statements of `%theme`: `colour Map blue; hide Key; project State`."""

import difflib
import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import groupby
from typing import Any, get_args

from alloy_kernel.diagnostics import AlloyError, Source, Span
from alloy_kernel.pictures.layout.shapes import SHAPES
from alloy_kernel.pictures.scene.scene import Stroke
from alloy_kernel.pictures.scene.schema import drawable_functions, short_name
from alloy_kernel.pictures.theme.palette import COLOURS, HEX_COLOUR
from alloy_kernel.pictures.theme.theme import EVERY_FIELD, EVERY_SIG, Style, Theme, theme_key
from alloy_kernel.pictures.theme.theme_file import read_theme_file
from alloy_kernel.semantics.hierarchy import top_level
from alloy_kernel.semantics.typed import Module

_WORD = re.compile(r'(?:"[^"\n]*")+|[;\n]|(?://|--).*|[^\s,;]+')
_BUILT_IN_KEYS = (EVERY_SIG, EVERY_FIELD, "Int", "String")

# `verb NAME...`: the part of a style that it sets, and to what.
_SWITCHES: dict[str, tuple[str, Any]] = {
    "hide": ("hidden", True),
    "show": ("hidden", False),
    "hide-unconnected": ("hide_unconnected", True),
    "show-unconnected": ("hide_unconnected", False),
    "hide-members": ("hide_members", True),
    "show-members": ("hide_members", False),
    "attribute": ("attribute", True),
    "edge": ("attribute", False),
}
# `verb NAME... VALUE`: the part of a style that it sets, and the values that it takes.
_SETTINGS: dict[str, tuple[str, Collection[str]]] = {
    "colour": ("colour", COLOURS),
    "shape": ("shape", SHAPES),
    "line": ("stroke", get_args(Stroke)),
    "point": ("rank", ("down", "up", "free")),
    "label": ("label", ()),
}
_SPELLINGS = {"color": "colour", "gray": "grey"}
_VERBS = (*_SETTINGS, *_SWITCHES, "project", "load", "reset")


def change_theme(theme: Theme | None, text: Span, module: Module) -> Theme:
    """The theme after the statements in `text`."""
    changed = theme or Theme()
    for words in _statements(text):
        changed = _apply(changed, words, module)
    return changed


def read_theme(text: str, module: Module) -> Theme:
    return change_theme(None, Source("theme", text).whole, module)


def theme_text(theme: Theme | None) -> str:
    """The statements that make this theme."""
    lines = "\n".join(_lines(theme or Theme()))
    return lines or f"The default theme. To change it: %theme {' | '.join(_VERBS)}"


def theme_cell(theme: Theme, module: Module) -> str:
    """A cell that sets just this theme, without what it says of names that the module lacks."""
    known = {*_BUILT_IN_KEYS, *map(theme_key, module.sigs), *map(theme_key, module.fields)}
    styles = {key: each for key, each in theme.styles.items() if key in known or key[0] == "$"}
    projection = theme.projection and tuple(name for name in theme.projection if name in known)
    return f"%theme {'; '.join(['reset', *_lines(Theme(styles, projection))])}"


def _lines(theme: Theme) -> Iterator[str]:
    if theme.projection is not None:
        yield f"project {', '.join(theme.projection) or 'none'}"
    for verb, (part, _) in _SETTINGS.items():
        for key, style in theme.styles.items():
            if (value := getattr(style, part)) is not None:
                quoted = '"' + value.replace('"', '""') + '"'
                yield f"{verb} {key} {quoted if verb == 'label' else value}"
    for verb, (part, value) in _SWITCHES.items():
        if keys := [key for key, style in theme.styles.items() if getattr(style, part) is value]:
            yield f"{verb} {', '.join(keys)}"


def _statements(text: Span) -> Iterator[list[Span]]:
    matches = _WORD.finditer(text.source.text, text.start, text.end)
    words = (each for each in matches if not each[0].startswith(("//", "--")))
    for is_separator, group in groupby(words, lambda word: word[0] in (";", "\n")):
        if not is_separator:
            yield [Span(text.source, *word.span()) for word in group]


def _apply(theme: Theme, words: list[Span], module: Module) -> Theme:
    first, *rest = words
    if first.text not in _VERBS and words[-1].text.strip('"').endswith(".thm"):
        return read_theme_file(first.through(words[-1]), module)
    verb = _one_of(first, _VERBS, "theme statement")
    if verb == "reset":
        if rest:
            raise AlloyError.at("theme", rest[0], "`reset` stands alone.")
        return Theme()
    if len(rest) < (2 if verb in _SETTINGS else 1):
        wanted = {"load": "FILE.thm", "project": "SIGNATURE"}.get(verb, "NAME")
        usage = f"Write `{verb} {wanted}{' VALUE' if verb in _SETTINGS else ''}`."
        raise AlloyError.at("theme", first.through(words[-1]), f"`{verb}` needs more.", usage)
    if verb == "load":
        return read_theme_file(rest[0].through(rest[-1]), module)
    if verb == "project":
        return replace(theme, projection=_projection(rest, module))
    part, value = _SWITCHES.get(verb) or (_SETTINGS[verb][0], _value(verb, rest.pop()))
    parts: dict[str, Any] = {part: value}
    return theme.restyled([key for name in rest for key in _keys(name, module)], Style(**parts))


def _value(verb: str, word: Span) -> str:
    if verb == "label":
        return word.text.removeprefix('"').removesuffix('"').replace('""', '"')
    if verb == "colour" and HEX_COLOUR.fullmatch(word.text):
        return word.text.lower()
    return _one_of(word, _SETTINGS[verb][1], verb)


def _one_of(word: Span, choices: Collection[str], what: str) -> str:
    text = _SPELLINGS.get(word.text.lower(), word.text.lower())
    if text not in choices:
        fix = _suggestion(text, choices) or f"Choose from {', '.join(choices)}."
        raise AlloyError.at("theme", word, f"`{word.text}` is not a {what} that I know.", fix)
    return text


def _suggestion(text: str, choices: Collection[str]) -> str | None:
    near = difflib.get_close_matches(text, choices, 1, 0.7)
    return f"Did you mean `{near[0]}`?" if near else None


def _keys(word: Span, module: Module) -> list[str]:
    """The theme keys for a name. `f` means every field called `f`; `$witness` is not checked."""
    if word.text in _BUILT_IN_KEYS or word.text.startswith("$"):
        return [word.text]
    named = [
        (name, theme_key(each))
        for group in (module.sigs, module.fields, drawable_functions(module))
        for each in group
        for name in dict.fromkeys([short_name(each.name), theme_key(each)])
    ]
    keys = [key for name, key in named if name == word.text]
    if not keys:
        message = f"No signature, field or function without parameters is called `{word.text}`."
        raise AlloyError.at("theme", word, message, _suggestion(word.text, dict(named)))
    return keys


def _projection(words: list[Span], module: Module) -> tuple[str, ...] | None:
    if len(words) == 1 and words[0].text in ("none", "auto"):
        return () if words[0].text == "none" else None
    names = []
    for word in words:
        keys = _keys(word, module)
        sig = next((sig for sig in module.sigs if sig.name in keys), None)
        if sig is None or top_level(sig) is not sig or sig.subset_of:
            fix = f"Write `project {top_level(sig).name}`." if sig and sig.parent else None
            message = f"`{word.text}` is not a top-level signature, so it cannot be projected over."
            raise AlloyError.at("theme", word, message, fix)
        names.append(sig.name)
    return tuple(dict.fromkeys(names))
