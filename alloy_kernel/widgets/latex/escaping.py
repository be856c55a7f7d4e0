"""Any text, written so that XeLaTeX prints it as it is."""

import re
import unicodedata

_SPECIAL = {
    **{character: f"\\{character}" for character in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "'": r"\textquotesingle{}",
    '"': r"\textquotedbl{}",
    "`": r"\textasciigrave{}",
}
_NOT_PLAIN = re.compile(r"[^ -~]|[#$%&_{}\\^~'\"`]")
# Fonts join `--` and `<<` into one sign, and nbconvert deletes `files/` from anything like a link.
_TO_KEEP_APART = re.compile(r"([-<>,])(?=\1)|files(?=/)")
_SPACE_THAT_TEX_DROPS = re.compile(r"(?<![^ ]) ")


def escaped(text: str) -> str:
    text = _NOT_PLAIN.sub(lambda found: _spelled(found[0]), text)
    return _SPACE_THAT_TEX_DROPS.sub("~", _TO_KEEP_APART.sub(r"\g<0>{}", text))


def _spelled(character: str) -> str:
    if character in _SPECIAL:
        return _SPECIAL[character]
    code, category = f"{ord(character):04X}", unicodedata.category(character)
    if category[0] in "CZ":
        return " " if character.isspace() else f"<U+{code}>"
    # TeX silently drops a character that the font lacks. The font for formulas has more of them.
    is_in_formulas = category == "Sm" or re.match("[←-⇕⟨⟩Α-ω]", character)
    instead = f"${character}$" if is_in_formulas else f"<U+{code}>"
    return f'\\iffontchar\\font"{code} {character}\\else{{}}{instead}\\fi{{}}'
