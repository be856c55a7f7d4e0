"""Plain words for text that is no token at all."""

import unicodedata

Advice = tuple[str, str | None]

_MEANT = {
    "=": "＝≡", "!=": "≠", "<=": "≤", ">=": "≥", "in": "∈⊆⊂", "not in": "∉⊈", "and": "∧",
    "or": "∨", "not": "¬", "implies": "⇒⟹", "iff": "⇔↔⟺", "all": "∀", "some": "∃", "no": "∄",
    "+": "∪＋", "&": "∩", "->": "→×⟶", "none": "∅", "-": "−‐‑∖", "'": "′´", "|": "∣｜",
    "^": "ˆ", "~": "˜∼", "*": "∗", ".": "·", ",": "，", ":": "：", "(": "（", ")": "）",
    "..": "…",
}  # fmt: skip
_FIXES = {
    "\\": "For a difference of sets write `-`, and between formulas `and` or `or`.",
    "/": "To divide, write `div[a, b]`. A comment starts with `//`, `--` or `/*`.",
    "%": "For a remainder, write `rem[a, b]`.",
    "?": "For a choice, write `condition implies a else b`.",
    "`": "Leave out Markdown's backquotes. A prime is `'`.",
    "–": "Write `-`, or `--` to start a comment.",
    "—": "Write `-`, or `--` to start a comment.",
}


def about_invalid(text: str) -> Advice:
    if "\ufffd" in text:
        return "This file is not UTF-8, so a character here cannot be read.", "Save it as UTF-8."
    if text.startswith("/*"):
        return "This comment is never closed.", "End it with `*/`."
    if text.startswith("="):
        fix = "For an implication, write `=>`." if text.endswith(">") else "To compare, write `=`."
        return f"Alloy has no `{text[:4]}`.", fix
    if text[0] in '"“”':
        return _about_string(text)
    if text[0] in "0123456789":
        return "A name cannot start with a digit.", "Put a space after the number."
    return _about_character(text)


def _about_string(text: str) -> Advice:
    content, quote, rest = text[1:].replace("”", '"').rpartition('"')
    if not quote or (content.endswith("\\") and not content.endswith("\\\\")):
        return "This string is not closed on its line.", 'End it with `"`.'
    if not content:
        return "A string cannot be empty.", "For no string, use the empty set, `none`."
    if rest or "\\" not in content:
        return "A string must be followed by a space or an operator.", None
    return "This string has an unknown escape.", 'The escapes are `\\\\`, `\\"` and `\\n`.'


def _about_character(character: str) -> Advice:
    meant = next((plain for plain, others in _MEANT.items() if character in others), None)
    fix = f"Write `{meant}`." if meant else _FIXES.get(character)
    if character.isascii() and character.isprintable():
        return f"`{character}` has no meaning in Alloy.", fix
    name = unicodedata.name(character, "control character").lower()
    shown = f"`{character}`" if character.isprintable() else "This"
    return f"{shown} ({name}, U+{ord(character):04X}) has no meaning in Alloy.", fix
