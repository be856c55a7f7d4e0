"""A page for each student, which needs no other file and runs no script."""

import re
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import count

from alloy_kernel.analysis.points import points_shown
from alloy_kernel.commands.grade.paper import MarkEntry
from alloy_kernel.diagnostics import AlloyError, EngineBug
from alloy_kernel.model import Model, Result
from alloy_kernel.search.answer import Answer
from alloy_kernel.search.options import Undecided
from alloy_kernel.text.verdicts import printable
from alloy_kernel.widgets.heading import TONE_COLOURS
from alloy_kernel.widgets.still import barred, image, preformatted

_HEAD = """<!doctype html>
<html lang="en"><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
<style>
body { font-family: sans-serif; max-width: 50em; margin: 2em auto; padding: 0 1em }
h2 { font-size: 1em; margin: 4px 0 } section { margin: 12px 0 }
</style>
"""
_UNDECIDED = "No verdict was reached, so this is neither right nor wrong. Ask your teacher."
_DEVICE = re.compile(r"(?i)con|prn|aux|nul|(com|lpt)\d")  # Windows has no such files


def page_names(students: Iterable[str]) -> Iterator[str]:
    """Plain names in one folder, which differ even on a disk that ignores case."""
    taken: set[str] = set()
    for student in students:
        stem = re.sub(r"[^\w-]+", "_", student)[:50].strip("_-") or "student"
        stem += "_" * bool(_DEVICE.fullmatch(stem))
        names = (f"{stem}.html" if n == 1 else f"{stem}-{n}.html" for n in count(1))
        name = next(each for each in names if each.casefold() not in taken)
        taken.add(name.casefold())
        yield name


def feedback_page(student: str, entries: Sequence[MarkEntry], notes: Sequence[str]) -> str:
    title = escape(printable(f"{student}: {_out_of(entries)}"))
    parts = [f"{_HEAD}<title>{title}</title><h1>{title}</h1>"]
    parts += (f"<p>{escape(printable(note))}</p>" for note in notes)
    parts += map(_section, entries)
    return "\n".join([*parts, "</html>\n"])


def _out_of(entries: Sequence[MarkEntry]) -> str:
    points, worth = sum(each.points for each in entries), sum(each.worth for each in entries)
    return f"{points_shown(points)} of {points_shown(worth)}"


def _section(entry: MarkEntry) -> str:
    is_open = entry.mark == "undecided"
    points = f" ({_out_of([entry])})" if entry.column and not is_open else ""
    parts = [f"<h2>{escape(entry.title)} &ndash; {entry.mark}{points}</h2>"]
    parts += map(preformatted, [*entry.texts, *[_UNDECIDED] * is_open])
    for heading, answer in entry.instances:
        parts += [f"<p>{escape(heading)}</p>", *_instance(answer)]
    colour = TONE_COLOURS["good" if entry.mark in ("correct", "caught") else "warning"]
    return f"<section>{barred(''.join(parts), colour)}</section>"


def _instance(answer: Answer) -> list[str]:
    try:
        if instance := Result(Model(answer.module), answer).instance:
            return [image(instance.to_svg(), "The instance"), preformatted(str(instance))]
    except (Undecided, AlloyError, EngineBug):
        pass  # the mark stands without its picture
    return ["<p>The instance could not be drawn.</p>"]
