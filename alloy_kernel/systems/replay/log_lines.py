"""A log's text, and the JSON object on each of its lines."""

import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from alloy_kernel.diagnostics import AlloyError, Source, Span
from alloy_kernel.instances.naming import shown

KEYS = ("action", "args", "state")
_FORM = 'Each line is one event, such as {"action": "put", "args": {"k": "a"}}.'


class LogLine(NamedTuple):
    number: int
    span: Span
    content: dict[str, Any]


def log_file(path: Path) -> Source:
    nowhere = Span(Source(path.name, "", path), 0, 0)
    try:
        text = path.read_text("utf-8-sig", "surrogateescape")
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise AlloyError.at("unreadable", nowhere, f"Cannot read {path}: {reason}.") from error
    try:
        sound = len(text.encode().decode()) if "\0" not in text else 0
    except UnicodeEncodeError as error:
        sound = error.start
    if sound < len(text):  # names that differ only in such bytes would become one
        line = Source(path.name, "\n" * text.count("\n", 0, sound), path)
        place = Span(line, len(line.text), len(line.text))
        raise AlloyError.at("unreadable", place, "This is not UTF-8 text.", "Save it as UTF-8.")
    return Source(path.name, text, path)


def log_of(events: Iterable[Mapping[str, Any] | str]) -> Source:
    """The events as the lines of a file. One that is text is such a line already."""
    lines: list[str] = []
    for event in [events] if isinstance(events, Mapping) else events:
        try:
            is_line = isinstance(event, str)
            lines.append(str(event).strip("\r\n\ufeff") if is_line else _as_json(event))
        except (TypeError, ValueError, RecursionError) as error:
            place = Span(Source("the log", "\n" * len(lines)), len(lines), len(lines))
            raise AlloyError.at("log", place, f"This event is not JSON: {error}.") from None
    return Source("the log", "\n".join(lines))


def _as_json(event: object) -> str:
    def plain(value: object) -> object:
        if isinstance(value, set | frozenset):
            return sorted(value, key=repr)
        if isinstance(value, Mapping):
            return dict(value)
        raise TypeError(f"it holds a {type(value).__name__}")

    if isinstance(event, Mapping):  # a timestamp, say, need not be JSON
        event = {
            key: value if key in KEYS or isinstance(value, int | float) else str(value)
            for key, value in event.items()
        }
    return json.dumps(event, default=plain)


def log_lines(source: Source) -> Iterator[LogLine]:
    decode = json.JSONDecoder(object_pairs_hook=_without_repeats, parse_float=_number).decode
    start = 0
    for number, text in enumerate(source.text.split("\n"), 1):
        span = Span(source, start, start + len(text))
        start += len(text) + 1
        if not text.strip():
            continue
        try:
            content = decode(text)
        except json.JSONDecodeError as error:
            place = span._replace(start=span.start + error.pos)
            raise AlloyError.at("log", place, f"This is not JSON: {error.msg}.", _FORM) from None
        except KeyError as error:
            raise AlloyError.at("log", span, f"`{shown(error.args[0])}` is given twice.") from None
        except (ValueError, RecursionError):
            message = "This has too long a number, or is nested too deeply."
            raise AlloyError.at("log", span, message) from None
        if not isinstance(content, dict):
            raise AlloyError.at("log", span, "This is no JSON object.", _FORM)
        yield LogLine(number, span, content)


def _number(text: str) -> float:
    """`3.0` is the integer, as long as a double tells it from its neighbours."""
    number = float(text)
    return int(number) if number.is_integer() and abs(number) < 1 << 53 else number


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    content: dict[str, Any] = {}
    for key, value in pairs:
        if content.setdefault(key, value) != value:
            raise KeyError(key)
    return content
