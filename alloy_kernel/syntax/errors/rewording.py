"""Where an error touches a phrase of Java, says so instead, with the text to write there."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from alloy_kernel.diagnostics import Diagnostic, Span
from alloy_kernel.syntax.errors.java_phrases import PHRASES, Phrase, Place
from alloy_kernel.syntax.errors.java_types import NoEquivalent, alloy_parameters, alloy_type

_REACH = 150  # characters on each side of an error
_MOST_REWORDED = 50  # each one tries every phrase
_TRANSLATIONS: dict[str, Callable[[str], str]] = {
    "type": alloy_type,
    "element": alloy_type,
    "result": alloy_type,
    "parameters": alloy_parameters,
    "field": lambda name: name[0].lower() + name[1:],
}


def reworded_stop(error: Diagnostic, declared: Collection[str], place: Place) -> Diagnostic:
    """For a syntax error. The parser sees one cell, and another may declare the phrase's word."""
    found, better = next(_readings(error, declared, place), (None, error))
    if word := found and found.groupdict().get("word"):
        _, other = next(_readings(error, {*declared, word}, place), (None, error))
        return replace(better, subject=word, if_declared=other)
    return better


def reworded(errors: Sequence[Diagnostic], declared: Collection[str]) -> list[Diagnostic]:
    """For errors of names and types. The others that a phrase has caused are left out."""
    kept = list(errors)
    for error in errors[:_MOST_REWORDED]:
        if error.code == "syntax" or error not in kept:
            continue
        found, better = next(_readings(error, declared, "formula"), (None, error))
        if found:
            kept[kept.index(error)] = better
            kept = [each for each in kept if each is better or not _follows(each, error, found)]
    return kept


def _follows(other: Diagnostic, error: Diagnostic, found: re.Match[str]) -> bool:
    if other.span.source is not error.span.source:
        return False
    if other.subject and other.subject == found.groupdict().get("name"):
        return other.line == error.line
    return found.start() <= other.span.start < found.end()


def _readings(
    error: Diagnostic, declared: Collection[str], place: Place
) -> Iterator[tuple[re.Match[str], Diagnostic]]:
    source, start, end = error.span
    text, said = source.text, f"{error.message} {error.fix}"
    first = max(start - error.column + 1, start - _REACH)
    last = start + len(re.split(r"[\r\n]|//|--(?!;)", text[start : start + _REACH])[0])
    for phrase in PHRASES:
        if phrase.place not in (None, place):
            continue
        for found in re.compile(phrase.pattern, re.MULTILINE).finditer(text, first, last):
            # The parser may stop at the first token after the phrase.
            is_just_before = error.code == "syntax" and not text[found.end() : start].strip()
            touches = found.start() < end and (start < found.end() or is_just_before)
            word = found.groupdict().get("word")
            is_own = word in declared and word != error.subject
            if touches and not is_own and phrase.if_said.format_map(found.groupdict()) in said:
                with suppress(NoEquivalent):
                    yield found, _said_of(phrase, found, error)


def _said_of(phrase: Phrase, found: re.Match[str], error: Diagnostic) -> Diagnostic:
    groups = found.groupdict("")
    parts = {name: _TRANSLATIONS.get(name, str.strip)(text) for name, text in groups.items()}
    advice = [phrase.remark.format_map(parts)]
    if phrase.replacement is not None:
        text = phrase.replacement.format_map(parts).removesuffix("[]")
        advice.insert(0, f"Write `{text}`." if text else "Leave it out.")
    span = Span(error.span.source, *found.span("it" if "it" in groups else 0))
    message, fix = phrase.message.format_map(parts), " ".join(advice).strip()
    if phrase.may_wait:
        return replace(error, span=span, message=message, fix=fix)
    return Diagnostic("syntax", span, message, fix)
