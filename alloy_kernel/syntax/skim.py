"""What can be told from tokens alone, even of text that does not parse."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from alloy_kernel.diagnostics import Source
from alloy_kernel.syntax.errors.habits import OPENING_WORDS
from alloy_kernel.syntax.lexer import ENDS_OPERAND, NAME_LIKE, Token, tokenize
from alloy_kernel.syntax.limits import MAX_CHARACTERS

Kind = Literal["sig", "fact", "assert", "callable"]

DECLARATION_KEYWORDS = frozenset({"sig", "enum", "fact", "assert", "pred", "fun", "open", "module"})
PARAGRAPH_KEYWORDS = DECLARATION_KEYWORDS | {"run", "check", "LABEL"}
_QUALIFIERS = frozenset({"abstract", "one", "lone", "some", "var", "private"})


class Skim(NamedTuple):
    has_declaration: bool
    has_command: bool
    names: list[tuple[Kind, str]]


def skim(source: Source) -> Skim:
    """A `let` counts as a declaration if it has the shape of a macro."""
    tokens = tokenize(source.text[:MAX_CHARACTERS])
    kinds = {token.kind for token in tokens}
    names = [(kind, token.text) for kind, token in _declarations(tokens)]
    has_declaration = bool(names or kinds & DECLARATION_KEYWORDS)
    return Skim(has_declaration, bool(kinds & {"run", "check"}), names)


def starts_like_paragraph(source: Source) -> bool:
    """`class A {}`, `Fact { ... }` and `fcat { ... }` also parse as formulas side by side."""
    from difflib import get_close_matches

    tokens = tokenize(source.text[:MAX_CHARACTERS])
    if len(tokens) < 3 or "\n" in source.text[tokens[0].end : tokens[1].start]:
        return False
    word, following = tokens[0].text, tokens[1].kind
    if following == "NAME" and (word in OPENING_WORDS or word.lower() in PARAGRAPH_KEYWORDS):
        return True
    if word == "@":  # `@Override void ...`
        return following == tokens[2].kind == "NAME" and tokens[1].text[0].isupper()
    if (following, tokens[2].kind, tokens[-2].kind) == ("NAME", "=", ";"):  # `int n = 3;`
        return sum(token.kind == ";" for token in tokens) == 1 and tokens[0].kind in ("NAME", "int")
    has_braces = following in ("NAME", "{") and any(token.kind == "{" for token in tokens)
    is_misspelt = get_close_matches(word.lower()[:40], PARAGRAPH_KEYWORDS, 1, 0.72)
    return tokens[0].kind == "NAME" and has_braces and bool(is_misspelt)


def mentioned_declarations(tokens: list[Token]) -> Iterator[Token]:
    """The names that a broken paragraph may have meant to declare, its fields included."""
    if not tokens or tokens[0].kind not in PARAGRAPH_KEYWORDS - {"sig"}:
        yield from (token for token in tokens if token.kind in NAME_LIKE)
    yield from (token for _, token in _declarations(tokens))


def next_paragraph(text: str, tokens: list[Token], first: int, failed: int) -> int:
    """The index at which to go on, when the paragraph at `first` failed at token `failed`."""
    for index in range(failed, len(tokens) - 1):
        token = tokens[index]
        is_macro = token.kind == "let" and text[token.start - 1] == "\n" and index > failed
        if not (token.kind in PARAGRAPH_KEYWORDS or is_macro):
            continue
        if tokens[index + 1].kind not in NAME_LIKE | {"{", "STRING", "BUILT_IN", "run", "check"}:
            continue
        start = index
        while start > first + 1 and tokens[start - 1].kind in _QUALIFIERS:
            start -= 1
        before = tokens[start - 1]
        if before.kind == "}" or (not is_macro and "\n" in text[before.end : tokens[start].start]):
            return start
    return len(tokens) - 1


def _declarations(tokens: list[Token]) -> Iterator[tuple[Kind, Token]]:
    depth = 0
    for index, token in enumerate(tokens[:-1]):
        depth += (token.kind in "{([") - (token.kind in "})]")
        following = tokens[index + 1]
        if following.kind == "STRING" and token.kind in ("fact", "assert"):
            following = following._replace(kind="NAME", text=following.text[1:-1])
        if token.kind in ("pred", "fun") and _kind_at(tokens, index + 2) == ".":
            following = tokens[min(index + 3, len(tokens) - 1)]
        if following.kind not in NAME_LIKE:
            continue
        match token.kind:
            case "sig":
                yield from (("sig", name) for name in _listed(tokens, index + 1))
            case "enum":
                yield from (("sig", name) for name in (following, *_listed(tokens, index + 3)))
            case "fact":
                yield "fact", following
            case "assert":
                yield "assert", following
            case "pred" | "fun":
                yield "callable", following
            case "let" if depth <= 0 and _is_macro(tokens, index):
                yield "callable", following


def _kind_at(tokens: list[Token], index: int) -> str | None:
    return tokens[index].kind if index < len(tokens) else None


def _listed(tokens: list[Token], index: int) -> Iterator[Token]:
    while _kind_at(tokens, index) in NAME_LIKE:
        yield tokens[index]
        if _kind_at(tokens, index + 1) != ",":
            return
        index += 2


def _is_macro(tokens: list[Token], index: int) -> bool:
    """Tells `let a = e` from the expressions `let a = e | f` and `let a = e { f }`."""
    if index and tokens[index - 1].kind not in ENDS_OPERAND | {"private"}:
        return False
    if _kind_at(tokens, index + 2) != "=":
        return _kind_at(tokens, index + 2) in ("[", "(", "{")
    depth = bodies_owed = 0
    for place in range(index + 3, len(tokens)):
        kind, follows_operand = tokens[place].kind, tokens[place - 1].kind in ENDS_OPERAND
        if depth == 0:
            if kind in PARAGRAPH_KEYWORDS or (kind == "let" and follows_operand):
                break
            bodies_owed += kind in ("QUANTIFIER", "let")
            bodies_owed -= kind == "|" or (kind == "{" and follows_operand)
            if bodies_owed < 0:
                return False
        depth += (kind in "{([") - (kind in "})]")
    return True
