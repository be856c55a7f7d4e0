"""Places in source text, messages about them as data, and their one renderer."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

_WIDEST_QUOTE = 160

Tick = Callable[[], None] | None  # long work calls it often, and it raises to stop that work


@dataclass(eq=False)
class Source:
    """The text of a file or a cell. `name` is what a user calls it: "map.als", "cell 3"."""

    name: str
    text: str = field(repr=False)
    path: Path | None = None

    @property
    def whole(self) -> Span:
        return Span(self, 0, len(self.text))


class Span(NamedTuple):
    """The characters `source.text[start:end]`."""

    source: Source
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def line(self) -> int:
        return self.source.text.count("\n", 0, self.start) + 1

    @property
    def column(self) -> int:
        return self.start - self.source.text.rfind("\n", 0, self.start)

    def through(self, last: Span) -> Span:
        return Span(self.source, self.start, last.end)

    def __str__(self) -> str:
        return f"{self.source.name}, line {self.line}"


BUILT_IN = Span(Source("built in", ""), 0, 0)


@dataclass(frozen=True)
class Diagnostic:
    """One error or warning. `code` names its kind; `subject` is the name it is about, if any."""

    code: str
    span: Span
    message: str
    fix: str | None = None
    severity: Literal["error", "warning"] = "error"
    subject: str | None = None
    # What to say instead, should `subject` be declared where the parser could not see it.
    if_declared: Diagnostic | None = field(default=None, repr=False, compare=False)

    @property
    def line(self) -> int:
        return self.span.line

    @property
    def column(self) -> int:
        return self.span.column

    def __str__(self) -> str:
        lines = [f"{self.span}: {self.severity}: {self.message}", *underline(self.span)]
        if self.fix:
            lines.append(f"  {self.fix}")
        return "\n".join(lines)


def underline(span: Span) -> list[str]:
    """The span's first line with carets under the span, clipped if the line is very long."""
    text = span.source.text
    line_end = text.find("\n", span.start)
    line_end = len(text) if line_end < 0 else line_end
    first = max(span.start - span.column + 1, span.start - _WIDEST_QUOTE // 2)
    last = min(line_end, first + _WIDEST_QUOTE)
    quoted = text[first:last].expandtabs(4).rstrip()
    if not quoted:
        return []
    indent = len(text[first : span.start].expandtabs(4))
    width = len(text[first : min(span.end, last)].expandtabs(4).rstrip()) - indent
    return [f"    {quoted}", "    " + " " * indent + "^" * max(width, 1)]


class AlloyError(Exception):
    """A bad model, or a command that cannot be analysed."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = tuple(diagnostics)
        super().__init__(self.diagnostics)

    @classmethod
    def at(cls, code: str, span: Span, message: str, fix: str | None = None) -> AlloyError:
        return cls([Diagnostic(code, span, message, fix)])

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.diagnostics))


class EngineBug(Exception):
    """The evaluator refused what the solver found. Our fault, and never shown as an answer."""
