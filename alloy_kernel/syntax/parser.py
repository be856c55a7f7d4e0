"""Source text to syntax trees. After an error, reading goes on at the next paragraph."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import pairwise

from alloy_kernel.diagnostics import AlloyError, Diagnostic, Source, Span, Tick
from alloy_kernel.syntax import tree
from alloy_kernel.syntax.automaton import Automaton
from alloy_kernel.syntax.lexer import SOFT_KEYWORDS, Token, tokenize
from alloy_kernel.syntax.limits import MAX_CHARACTERS, too_long
from alloy_kernel.syntax.skim import mentioned_declarations, next_paragraph

_MAX_ERRORS = 50


def parse_module(source: Source) -> tree.File:
    """Raises `AlloyError` with every syntax error."""
    file = parse_leniently(source)
    errors = [each.error for each in file.paragraphs if isinstance(each, tree.Broken)]
    if errors:
        raise AlloyError(errors)
    return file


def parse_leniently(source: Source, *, tick: Tick = None) -> tree.File:
    """A paragraph with a syntax error is kept as `Broken`, so that the others can be checked."""
    parts = _read(source, _tokens(source, tick), tick)
    first = next((part for part in parts if not isinstance(part, tree.Open)), None)
    header = first if isinstance(first, tree.Header) else None
    paragraphs = (
        _misplaced(part) if isinstance(part, tree.Header) else part
        for part in parts
        if part is not header
    )
    return tree.File(source, header, tuple(paragraphs))


def parse_expression(source: Source) -> tree.Expr:
    """One expression, or several formulas as a block."""
    automaton = Automaton(source, _tokens(source), "formulas", 0, ())
    error = _run(automaton)
    if error:
        raise AlloyError([error])
    items: list[tree.Expr] = automaton.values[-1]
    return items[0] if len(items) == 1 else tree.Block(items[0].span.through(items[-1].span), items)


def with_old_names(paragraphs: Sequence[tree.Paragraph]) -> Sequence[tree.Paragraph]:
    """Reparses paragraphs where an Alloy 5 model uses an Alloy 6 keyword as a name.

    With `pred before {...}` declared and nothing `var`, `{ before p }` is two formulas.
    """
    words = (SOFT_KEYWORDS - {"var"}) & {
        each.names[0].text
        for each in paragraphs
        if isinstance(each, tree.Function | tree.Macro) and not each.parameters
    }
    if not words or any(isinstance(each, tree.Sig) and each.has_var for each in paragraphs):
        return paragraphs
    return [_reread(each.span, words) or each for each in paragraphs]


def _reread(span: Span, names: Collection[str]) -> tree.Paragraph | None:
    """One paragraph as an older Alloy reads it, to which these keywords are names."""
    tokens = tokenize(span.source.text, span.start, span.end)
    automaton = Automaton(span.source, tokens, "file", 0, names)
    with suppress(AlloyError):
        match automaton.run() and automaton.values[1]:
            case [tree.Paragraph() as paragraph]:
                _note_features(paragraph, tokens, 0)
                return paragraph
    return None


def _tokens(source: Source, tick: Tick = None) -> list[Token]:
    if len(source.text) > MAX_CHARACTERS:
        raise too_long(Span(source, 0, 0))
    return tokenize(source.text, tick=tick)


def _run(automaton: Automaton, tick: Tick = None) -> Diagnostic | None:
    try:
        if automaton.run(tick):
            return None
    except AlloyError as error:
        return error.diagnostics[0]
    from alloy_kernel.syntax.errors.mistakes import explain

    return explain(automaton)


def _read(source: Source, tokens: list[Token], tick: Tick) -> list[tree.Header | tree.Paragraph]:
    parts: list[tree.Header | tree.Paragraph] = []
    index = errors = 0
    while index < len(tokens) - 1:
        automaton = Automaton(source, tokens, "file", index, ())
        error = _run(automaton, tick)
        for part in automaton.values[1] if len(automaton.values) > 1 else ():
            index = _note_features(part, tokens, index)
            parts.append(part)
        if error:
            errors += 1
            failed = max(automaton.index, index + 1) if errors < _MAX_ERRORS else len(tokens) - 1
            resume = next_paragraph(source.text, tokens, index, failed)
            parts.append(_recovered(source, tokens[index:resume], error))
            index = resume
    return parts


def _note_features(part: tree.Header | tree.Paragraph, tokens: list[Token], first: int) -> int:
    """Sets `uses_seq` and `uses_meta` of the part at token `first`. Gives the index after it."""
    index = first
    while tokens[index].start < part.span.end:
        token = tokens[index]
        if isinstance(part, tree.Paragraph):
            if token.kind == "seq" and tokens[index - 1].kind != "NUMBER":
                part.uses_seq = True
            elif token.kind == "NAME" and "$" in token.text:
                part.uses_meta = True
        index += 1
    return index


def _recovered(source: Source, tokens: list[Token], error: Diagnostic) -> tree.Paragraph:
    """`all x: after { ... }` has no reading in Alloy 6, but has one where `after` is a name."""
    span = Span(source, tokens[0].start, tokens[-1].end)
    words = SOFT_KEYWORDS & {token.kind for token, after in pairwise(tokens) if after.kind == "{"}
    if words and (paragraph := _reread(span, words)):
        return paragraph
    names = (
        tree.Name(Span(source, token.start, token.end), token.text)
        for token in mentioned_declarations(tokens)
    )
    opens = any(token.kind in ("open", "module", "enum", "seq") for token in tokens)
    return tree.Broken(span, tuple(names), error, opens)


def _misplaced(header: tree.Header) -> tree.Broken:
    message = "A `module` line must be the first thing in its file, and there can be only one."
    return tree.Broken(header.span, (), Diagnostic("syntax", header.span, message), True)
