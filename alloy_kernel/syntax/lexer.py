"""Text to tokens, with the merges that need more than one token of lookahead.

A token's kind is its own text for a keyword or an operator, and otherwise a terminal of the
grammar. Nothing is refused here: text that is no token gets the kind INVALID, which no rule takes.
"""

import re
import unicodedata
from typing import NamedTuple

from alloy_kernel.diagnostics import Tick
from alloy_kernel.syntax.lalr_tables import END


class Token(NamedTuple):
    kind: str
    text: str  # in its usual spelling
    start: int
    end: int


TEMPORAL_PREFIXES = frozenset({"always", "eventually", "after", "historically", "once", "before"})
TEMPORAL_INFIXES = frozenset({"until", "releases", "since", "triggered"})
# Older models use these as names, so the parser decides each time.
SOFT_KEYWORDS = TEMPORAL_PREFIXES | TEMPORAL_INFIXES | {"var"}
# fmt: off
KEYWORDS = SOFT_KEYWORDS | {
    "abstract", "all", "and", "as", "assert", "but", "check", "disj", "else", "enum", "exactly",
    "expect", "extends", "fact", "for", "fun", "iff", "implies", "in", "int", "let", "lone",
    "module", "no", "not", "one", "open", "or", "pred", "private", "run", "seq", "set", "sig",
    "some", "sum", "pred/totalOrder", "fun/add", "fun/sub", "fun/mul", "fun/div", "fun/rem",
}
BUILT_IN_NAMES = frozenset({
    "univ", "none", "iden", "this", "Int", "String", "seq/Int", "fun/min", "fun/max", "fun/next",
})
_SPELLINGS = {
    "&&": "and", "||": "or", "!": "not", "=>": "implies", "<=>": "iff", "::": ".", "=<": "<=",
    "‘": "'", "’": "'",
}
# fmt: on
NAME_LIKE = SOFT_KEYWORDS | {"NAME"}
ENDS_OPERAND = frozenset({"NAME", "BUILT_IN", "NUMBER", "STRING", ")", "]", "}", "'"})

_KINDS = (
    {word: word for word in KEYWORDS}
    | dict.fromkeys(BUILT_IN_NAMES, "BUILT_IN")
    | dict.fromkeys(("<", ">", "<=", ">="), "COMPARISON")
)
_MULTIPLICITIES = frozenset({"set", "one", "lone", "some"})
_QUANTIFIERS = frozenset({"all", "some", "no", "one", "lone", "sum"})
_BEFORE_SET = frozenset({".", "=", "in", "COMPARISON", "+", "-", "&", "[", ","})
_MERGING = _QUANTIFIERS | {"in", "=", "COMPARISON", "->", "NUMBER", "run", "check"}
_NAME_CATEGORIES = frozenset({"Lu", "Ll", "Lt", "Lm", "Lo", "Nl", "Nd", "Sc", "Pc", "Mn", "Mc"})
_PLAIN_PRIMES = str.maketrans("‘’", "''")

_INVISIBLE = r"\s\ufeff\u200b-\u200d\u2060\xad"
_LETTER = rf"[^\x00-\x23\x25-\x40\x5b-\x5e`\x7b-\x7f{_INVISIBLE}‘’“”]"
_WORD = rf"{_LETTER}(?:[A-Za-z0-9_\"]+|{_LETTER})*+"
_AFTER_PRIME = r"(?!(?:in|not|and|or|implies|iff|else|until|releases|since|triggered)\b)\w+"
_PRIMED_WORD = rf"{_WORD}(?:['‘’]+(?:{_AFTER_PRIME})?\"*)*+"
_TOKEN = re.compile(
    rf"""(?:[{_INVISIBLE}]+|(?://|--)[^\r\n]*|/\*.*?\*/)*+(?:
        (?P<word>{_PRIMED_WORD}(?:[ \t]*/[ \t]*{_PRIMED_WORD})*+)
      | (?P<operator><=>|>>>|->|=>|=<|<=|>=|<:|:>|::|<<|>>|&&|\|\||\+\+|\.\.|=(?!=)
            |[-+.,:;|&!#@~^*<>()\[\]{{}}'‘’])
      | (?P<NUMBER>(?:0x(?:_*[0-9A-Fa-f]{{2}})+_*|0b_*[01][01_]*|[0-9]+)(?![\w$"]))
      | (?P<STRING>["“](?:[^"\\\r\n\ufffd]|\\["\\n])+"(?![\w$"])|[“”][^"“”\\\r\n\ufffd]+[“”])
      | (?P<INVALID>/\*.*|["“](?:[^"\\\r\n]|\\[^\r\n])*"?\w*|[0-9]\w*|=+>?|.)
      | \Z)""",
    re.VERBOSE | re.DOTALL,
)


def tokenize(text: str, start: int = 0, end: int | None = None, tick: Tick = None) -> list[Token]:
    """The tokens of `text[start:end]`, and then one of the kind END."""
    plain = _split(text, start, len(text) if end is None else end, tick)
    tokens: list[Token] = []
    index = 0
    while index < len(plain):
        if plain[index].kind in _MERGING:
            if tick:
                tick()
            index = _merge(tokens, plain, index)
        else:
            tokens.append(plain[index])
        index += 1
    return tokens


def foreign_character(word: str) -> int | None:
    """The place of the first character in a word that no name may hold."""
    for place, character in enumerate(word):
        is_plain = character.isascii() or character in "‘’"
        if not is_plain and unicodedata.category(character) not in _NAME_CATEGORIES:
            return place
    return None


def _split(text: str, start: int, end: int, tick: Tick) -> list[Token]:
    tokens = []
    for found in _TOKEN.finditer(text, start, end):
        if tick:
            tick()
        kind = found.lastgroup
        if kind is None:
            break
        word = found[kind]
        first, last = found.span(kind)
        if kind == "operator":
            word = _SPELLINGS.get(word, word)
            kind = _KINDS.get(word, word)
        elif kind == "word":
            if "/" in word:
                word = "".join(word.split())
            kind = _KINDS.get(word, "NAME")
            if not word.isascii():
                tokens.append(_unicode_name(word, first, last))
                continue
        tokens.append(Token(kind, word, first, last))
    return [*tokens, Token(END, "", end, end)]


def _unicode_name(word: str, start: int, end: int) -> Token:
    place = foreign_character(word)
    if place is not None:
        return Token("INVALID", word[place], start + place, start + place + 1)
    return Token("NAME", unicodedata.normalize("NFC", word.translate(_PLAIN_PRIMES)), start, end)


def _merge(done: list[Token], plain: list[Token], index: int) -> int:
    """Add the token at `index`, merged with its neighbours. Gives the index of the last it took."""
    token = plain[index]
    kind = token.kind
    previous = done[-1].kind if done else None
    if kind == "->":
        return _merge_arrow(done, plain, index)
    if kind in _QUANTIFIERS:
        if previous not in (":", "disj") and _starts_declaration(plain, index + 1):
            token = Token("QUANTIFIER", *token[1:])
    elif kind == "NUMBER":
        if previous == "-" and not _ends_operand(done[-3:-1]):
            token = Token(kind, "-" + token.text, done.pop().start, token.end)
    elif kind in ("run", "check"):
        if previous == ":" and len(done) > 1 and done[-2].kind in NAME_LIKE:
            done[-2:] = [done[-2]._replace(kind="LABEL")]
    elif previous == "not":
        token = Token("COMPARISON", "!" + token.text, done.pop().start, token.end)
    done.append(token)
    return index


def _ends_operand(done: list[Token]) -> bool:
    """Whether these last tokens end an operand, so that a `-` after them subtracts."""
    kinds = [token.kind for token in done]
    if kinds[-1:] and kinds[-1] in SOFT_KEYWORDS:
        return kinds[0] in _BEFORE_SET
    return bool(kinds) and (kinds[-1] in ENDS_OPERAND or kinds[-1] in ("int", "sum"))


def _merge_arrow(done: list[Token], plain: list[Token], index: int) -> int:
    first = done.pop() if done and done[-1].kind in _MULTIPLICITIES else plain[index]
    if plain[index + 1].kind in _MULTIPLICITIES:
        index += 1
    last = plain[index]
    left, right = ("set" if end.kind == "->" else end.kind for end in (first, last))
    done.append(Token("ARROW", f"{left}->{right}", first.start, last.end))
    return index


def _starts_declaration(tokens: list[Token], index: int) -> bool:
    """Whether `disj x, y:` starts here. If so, Alloy 4's `disjoint` is respelled."""
    first = index
    is_old_disj = tokens[index].text == "disjoint" and tokens[index + 1].kind in NAME_LIKE
    if is_old_disj or tokens[index].kind == "disj":
        index += 1
    while tokens[index].kind in NAME_LIKE and tokens[index + 1].kind == ",":
        index += 2
    if tokens[index].kind not in NAME_LIKE or tokens[index + 1].kind != ":":
        return False
    if is_old_disj:
        tokens[first] = tokens[first]._replace(kind="disj")
    return True
