"""A model's text as Java names, strings and comments. It is all ASCII, and none can become code."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator

KEYWORDS = frozenset(
    """_ abstract assert boolean break byte case catch char class const continue default do double
    else enum extends false final finally float for goto if implements import instanceof int
    interface long native new null package private protected public return short static strictfp
    super switch synchronized this throw throws transient true try void volatile
    while""".split()  # noqa: SIM905
)
# The methods of Object, and words that Java reads specially in some places.
_TAKEN = KEYWORDS | frozenset(
    "clone equals finalize getClass hashCode notify notifyAll toString wait yield".split()  # noqa: SIM905
)
_LETTERS = ("Lu", "Ll", "Lo", "Nd")
_MOST_LINES = 200  # javac recurses on each `+`
_LONGEST_PIECE = 10_000  # a constant has 65,535 bytes, and a character takes up to 6
_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r"}


class Names:
    """Hands out Java names that differ from each other. One that is taken gets an underscore."""

    def __init__(self) -> None:
        self._used = set(_TAKEN)

    def fresh(self, wanted: str) -> str:
        name = "".join(each if _is_letter(each) else "_" for each in wanted)
        name = name if name[0].isalpha() else f"_{name}"
        while name in self._used:
            name += "_"
        self._used.add(name)
        return name


def _is_letter(character: str) -> bool:
    """By an old Unicode, which every JDK knows."""
    return unicodedata.ucd_3_2_0.category(character) in _LETTERS and ord(character) < 0x10000


def lower_first(name: str) -> str:
    return name.lower() if name.isupper() else name[:1].lower() + name[1:]


def upper_first(name: str) -> str:
    return name[:1].upper() + name[1:]


def class_name(text: str) -> str:
    """`lru-cache` is `LruCache`. It is a file's name too, so it keeps to ASCII."""
    name = "".join(map(upper_first, re.findall(r"[A-Za-z0-9]+", text)))
    return name if name[:1].isalpha() else f"Model{name}"


def _escaped(pattern: str, spell: Callable[[int], str], text: str) -> str:
    """Spells each UTF-16 unit of the characters that match."""

    def units(found: re.Match[str]) -> str:
        data = found[0].encode("utf-16-be", "surrogatepass")
        return "".join(spell(int.from_bytes(data[at : at + 2])) for at in range(0, len(data), 2))

    return re.sub(pattern, units, text)


def in_ascii(code: str) -> str:
    """So that the compiler's encoding does not matter."""
    return _escaped(r"[^\n -~]", "\\u{:04x}".format, code)


def token(text: str) -> str:
    """For the graph's text, where punctuation has a meaning."""
    return _escaped(r"[^A-Za-z0-9_$/.]", "%{:04X}".format, text)


def literal(text: str) -> str:
    # After a backslash, even an escaped one, some compilers misread `\u`.
    spelled = "".join(_ESCAPES.get(each, each) for each in text)
    return '"' + re.sub(r"\\\\(?=[^ -~])", r"\\134", spelled) + '"'


def comment(text: str) -> str:
    """For Javadoc, on one line. No `*/`, tag or `\\u` is left."""
    unsafe = r"[^ -~]|[\\@&<>]|(?<=\*)/|^/"
    return re.sub(unsafe, lambda found: f"&#{ord(found[0])};", " ".join(text.split()))


def string_arguments(lines: Iterable[str], indent: int) -> str:
    """Arguments whose concatenation is that of the lines, each within the limit on a constant."""
    margin = " " * indent
    joint = f"\n{margin}    + "
    return ",\n".join(margin + joint.join(map(literal, piece)) for piece in _pieces(lines))


def _pieces(lines: Iterable[str]) -> Iterator[list[str]]:
    piece: list[str] = []
    size = 0
    for line in lines:
        for start in range(0, len(line), _LONGEST_PIECE):
            part = line[start : start + _LONGEST_PIECE]
            if len(piece) == _MOST_LINES or size + len(part) > _LONGEST_PIECE:
                yield piece
                piece, size = [], 0
            piece.append(part)
            size += len(part)
    yield piece
