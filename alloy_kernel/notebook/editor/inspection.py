"""Shift-Tab: a name's declaration, type and comment, or what an operator means."""

import re
from collections.abc import Iterator
from textwrap import dedent
from typing import Any

from alloy_kernel.diagnostics import Span
from alloy_kernel.notebook.editor.operator_help import describe_operator
from alloy_kernel.notebook.editor.surroundings import variables_at
from alloy_kernel.notebook.magics.magic_table import MAGICS
from alloy_kernel.notebook.workspace import Workspace
from alloy_kernel.semantics.namespaces import Meaning
from alloy_kernel.semantics.resolve import visible_names
from alloy_kernel.semantics.typed import Field, Function, Module, Sig
from alloy_kernel.semantics.types import show_type
from alloy_kernel.syntax import tree
from alloy_kernel.syntax.lexer import NAME_LIKE, Token, tokenize
from alloy_kernel.syntax.parser import parse_leniently

_TRAILING_COMMENT = re.compile(r",?[^\S\n]*(?://|--).*")


def inspection_reply(
    workspace: Workspace, text: str, cursor: int, shift: int = 0
) -> dict[str, Any]:
    description = describe(workspace, text, cursor - shift)
    data = {"text/plain": description} if description else {}
    return {"status": "ok", "found": bool(description), "data": data, "metadata": {}}


def describe(workspace: Workspace, text: str, cursor: int) -> str | None:
    for found in re.finditer(r"(?m)^[^\S\n]*(%%?\w+)", text):
        if found.start() <= cursor <= found.end() and (magic := MAGICS.get(found[1])):
            return f"{magic.usage}\n{magic.summary}"
    token = _token_at(text, cursor)
    if token is None:
        return None
    model = workspace.model_at_hand()
    if token.kind in NAME_LIKE and model:
        # The rest of the line may hold the bound of a variable whose declaration is at the cursor.
        before = text[: token.end] + text[token.end :].partition("\n")[0]
        if descriptions := list(_descriptions(token.text, before, model.module)):
            return "\n\n".join(descriptions)
    return describe_operator("->" if token.kind == "ARROW" else token.text)


def _token_at(text: str, cursor: int) -> Token | None:
    """The token at the cursor. A name wins over an operator, and just after `f[` it is `f`."""
    tokens = tokenize(text)[:-1]
    touching = [each for each in tokens if each.start <= cursor <= each.end]
    if [each.kind for each in touching] in (["["], ["[", "]"]) and cursor == touching[0].end:
        touching = [each for each in tokens if each.end == touching[0].start] or touching
    return min(reversed(touching), key=lambda each: each.kind not in NAME_LIKE, default=None)


def _descriptions(name: str, before: str, module: Module) -> Iterator[str]:
    names = visible_names(module)
    meanings = names.get(name) or names.get(re.sub(r"('+|\$\d+)$", "", name), [])
    if not meanings and (variable := variables_at(before, module).get(name)):
        yield f"{name}: a variable\ntype: {show_type(variable.type)}"
    for meaning in meanings:
        span = meaning.declaration if isinstance(meaning, Field) else _paragraph_at(meaning.span)
        lines = [_with_comments(span), _type_line(meaning), f"from {span}"]
        yield "\n".join(filter(None, lines))


def _type_line(meaning: Meaning) -> str | None:
    match meaning:
        case Sig():
            return f"type: {show_type(meaning.this.type)}"
        case Field():
            return f"type: {show_type(meaning.type)}"
        case Function():
            takes = ", ".join(show_type(each.type) for each in meaning.variables)
            gives = show_type(meaning.result.type) if meaning.result else "formula"
            return f"type: [{takes}] gives {gives}" if takes else f"type: {gives}"
    return None


def _paragraph_at(place: Span) -> Span:
    paragraphs: tuple[tree.Paragraph, ...] = parse_leniently(place.source).paragraphs
    spans = (each.span for each in paragraphs)
    return next((each for each in spans if each.start <= place.start < each.end), place)


def _with_comments(span: Span) -> str:
    """The text, with the comment right above it and the one at the end of its line."""
    text = span.source.text
    *above, indent = text[: span.start].split("\n")
    comment: list[str] = []
    in_block = False
    for line in map(str.strip, reversed([] if indent.strip() else above)):
        in_block |= line.endswith("*/")
        if not (in_block or line.startswith(("//", "--"))):
            break
        comment.insert(0, line)
        in_block &= "/*" not in line
    trailing = _TRAILING_COMMENT.match(text, span.end)
    own = dedent(" " * len(indent) + span.text).strip() + (trailing[0] if trailing else "")
    return "\n".join([*comment, own])
