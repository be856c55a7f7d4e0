"""A module or a cell, cut into its top-level units. Each is parsed alone; proofs never are."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import accumulate, chain

from alloy_kernel.diagnostics import AlloyError, Span
from alloy_kernel.pluscal.parse.pluscal_parser import parse_tokens
from alloy_kernel.pluscal.parse.pluscal_tree import AstNode, Unreadable, made_name, mistake
from alloy_kernel.pluscal.parse.tlc_config import IN_CELLS, read_directives
from alloy_kernel.pluscal.parse.tokens import (
    ALGORITHM,
    HEADER,
    INFIX,
    NESTING,
    POSTFIX,
    TlaToken,
    tokenize,
)

MOST_CHARACTERS = 500_000
_BREAKS = ("RULE", "ALGORITHM")
_NEVER_NESTED = (*_BREAKS, "THEOREM", "AXIOM", "EXTENDS", "LOCAL")
_OPENERS = ("CONSTANT", "VARIABLE", "ASSUME", "RECURSIVE", "USE", "INSTANCE")
_SKIPPED = (*_BREAKS, "THEOREM", "AXIOM", "RECURSIVE", "USE")
_LAST_OF_UNIT = {"NAME", "NUMBER", "STRING", "REAL", "RADIX", ")", "]", "}", ">>", "'", "@", ";"}
_LAST_OF_UNIT |= {"OBVIOUS", "OMITTED", "QED", "STEP", *POSTFIX}


@dataclass
class Units:
    parts: list[AstNode] = field(default_factory=list)  # definitions, directives, the algorithm
    local_names: list[str] = field(default_factory=list)
    prose: list[Span] = field(default_factory=list)  # around the module, and after the algorithm


def read_units(text: Span) -> Units:
    if text.end - text.start > MOST_CHARACTERS:
        message = f"This text is longer than the limit of {MOST_CHARACTERS:,} characters."
        raise mistake(text._replace(end=text.start), message)
    units = Units()
    for tokens in _split(list(_module_tokens(text, units))):
        is_local = tokens[0].kind == "LOCAL" and len(tokens) > 1
        tokens = tokens[is_local : -1 if tokens[-1].kind == ";" else None]
        if tokens and tokens[0].kind not in _SKIPPED:
            parts = list(_parsed(tokens))
            units.parts += parts
            units.local_names += (
                p.args[0].text for p in parts if is_local and p.kind == "definition"
            )
    return units


def _module_tokens(text: Span, units: Units) -> Iterator[TlaToken]:
    """The outermost module's tokens. The algorithm goes to `units`, and leaves only its first."""
    header = re.compile(HEADER).search(text.source.text, text.start, text.end)
    if header:
        units.prose.append(text._replace(end=header.start()))
    tokens, depth = tokenize(text._replace(start=header.end()) if header else text), 1
    commented: list[Span] = []
    for token in tokens:
        depth += {"HEADER": 1, "FOOTER": -1}.get(token.kind, 0)
        if not depth:
            units.prose.append(text._replace(start=token.span.end))
            break
        if depth > 1:
            continue
        if token.kind == "COMMENT":
            if found := re.search(rf"{ALGORITHM}\s+\w", token.span.text):
                commented.append(token.span._replace(start=token.span.start + found.start()))
            continue
        if token.kind == "ALGORITHM":
            units.parts.append(_algorithm(chain([token], tokens)))
        yield token._replace(kind="RULE") if token.kind == "FOOTER" else token
    if commented and not units.parts:  # PlusCal reads the first, too
        first = commented.pop(0)
        units.parts.append(_algorithm(tokenize(first)))
        units.prose.append(first._replace(start=units.parts[0].span.end))
    units.prose += commented


def _algorithm(tokens: Iterator[TlaToken]) -> AstNode:
    """Takes no token past the algorithm's end, since prose may follow."""
    own: list[TlaToken] = []
    braces = 0
    for token in tokens:
        if token.kind not in ("COMMENT", "RULE"):
            own.append(token)
            braces += {"{": 1, "}": -1}.get(token.kind, 0)
            if len(own) > 3 and own[2].kind == "{" and not braces:
                break
            if token.word == "algorithm" and own[-2].word == "end":
                break
    return parse_tokens(own, "algorithm")


def _headings(tokens: list[TlaToken]) -> dict[int, int]:
    """From where each definition starts to where its `==` is."""
    kinds = [token.kind for token in tokens]
    opened: list[int] = []
    opening, headings = {}, {}
    for at, kind in enumerate(kinds):
        if NESTING.get(kind) == 1:
            opened.append(at)
        elif kind in NESTING and opened:
            opening[at] = opened.pop()
        elif kind == "==" and at:
            start = opening.get(at - 1, at - (kinds[at - 1] in POSTFIX)) - 1
            is_infix = start == at - 1 > 1 and kinds[at - 2] in INFIX and kinds[at - 3] == "NAME"
            start -= 2 * (is_infix and not tokens[start].starts_line)
            if start >= 0 and kinds[start] == "NAME":
                headings[start] = at
    return headings


def _let_depths(tokens: list[TlaToken]) -> list[int]:
    """A `LET` with no `IN` does not count, so that it spoils only its own definition."""
    opened, changes = [], [0] * len(tokens)
    for at, token in enumerate(tokens):
        if token.kind == "LET":
            opened.append(at)
        elif token.kind == "IN" and opened:
            changes[opened.pop()], changes[at] = 1, -1
    return list(accumulate(changes))


def _split(tokens: list[TlaToken]) -> Iterator[list[TlaToken]]:
    headings, lets = _headings(tokens), _let_depths(tokens)
    start, in_proof, assuming = 0, False, 0
    for at, token in enumerate(tokens[1:], 1):
        first, previous, kind = tokens[start], tokens[at - 1].kind, token.kind
        if first.kind == "THEOREM":  # its `ASSUME … PROVE` and its steps can look like units
            if kind == "STEP" and previous not in ("BY", "ONLY", "USE", ","):
                in_proof, assuming = True, 0
            in_proof &= kind != "QED"
            assuming += kind == "ASSUME" and previous in ("THEOREM", "==", ",")
            assuming -= kind == "PROVE" and assuming > 0
        is_outdented = token.starts_line and token.column <= first.column
        follows_end, is_nested = previous in _LAST_OF_UNIT, in_proof or assuming > 0
        if kind in _NEVER_NESTED or previous in _BREAKS:
            is_start = True
        elif lets[at] or previous in ("LOCAL", "THEOREM", "ASSUME", "AXIOM"):
            is_start = False
        elif at in headings or token.word in IN_CELLS:
            is_start = is_outdented or (follows_end and not is_nested)
        elif kind in _OPENERS:
            is_start = not is_nested and (kind, previous) != ("INSTANCE", "==")
        else:  # stray text becomes a unit, and so an error
            is_start = kind == "NAME" and is_outdented and follows_end and not is_nested
            is_start &= first.word not in IN_CELLS
        if is_start:
            yield tokens[start:at]
            start, in_proof, assuming = at, False, 0
    if tokens:
        yield tokens[start:]


def _parsed(tokens: list[TlaToken]) -> Iterator[AstNode]:
    first, sign = tokens[0], _headings(tokens).get(0)
    span = first.span.through(tokens[-1].span)
    if first.kind == "INSTANCE":
        yield AstNode("instance", span, tuple(AstNode("NAME", each.span) for each in tokens[1:2]))
    elif sign is not None:
        if [each.kind for each in tokens[sign + 1 : sign + 2]] != ["INSTANCE"]:
            yield _definition(tokens, sign, span)
    elif first.word in IN_CELLS:
        yield from read_directives(tokens)
    elif first.kind in ("EXTENDS", "CONSTANT", "VARIABLE", "ASSUME"):
        yield parse_tokens(tokens, "unit")
    else:
        fix = "Write `Name == …`, `INVARIANT Name` or `PROPERTY Name`. A comment starts with `\\*`."
        message = f"`{first.span.text}` starts neither a definition nor a directive."
        raise mistake(first.span, message, fix)


def _definition(tokens: list[TlaToken], sign: int, span: Span) -> AstNode:
    try:
        return parse_tokens(tokens, "unit")
    except AlloyError as error:
        heading = (made_name(tokens[0].word, tokens[0].span), AstNode("parameters", span))
        with suppress(AlloyError):
            stub = parse_tokens([*tokens[: sign + 1], tokens[sign]._replace(kind="NUMBER")], "unit")
            heading = (stub.args[0], stub.args[1])
        return AstNode("definition", span, (*heading, Unreadable.of(span, error)))
