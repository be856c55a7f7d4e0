"""Which of a class's files are whose."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from alloy_kernel.commands.grade.file_names import original, site_name, stem
from alloy_kernel.commands.grade.hand_ins import (
    HandedFile,
    Unreadable,
    files_in_folder,
    files_in_zip,
)
from alloy_kernel.commands.ipynb import file_error

# Google Classroom names different students' files `week1`, `week1(1)`: these are not copies.
_NAMESAKE = re.compile(r"\S\(\d+\)$")


class Student(NamedTuple):
    name: str
    files: list[HandedFile]
    copies: list[str]  # the top-level names that were merged, such as `ann` and `ann (1)`


def class_files(given: Path) -> list[HandedFile]:
    """All the files in a folder, or in a zip of the whole class."""
    if given.is_dir():
        return list(files_in_folder(given))
    whole = HandedFile((), given.read_bytes, given.stat().st_size, path=given)
    try:
        files = files_in_zip(whole)
    except Unreadable as reason:
        fix = "Give a folder or a zip that holds each student's work."
        raise file_error(given, f"{given} is not read, since {reason}.", fix) from None
    return _without_wrapper(files)


def students(files: Iterable[HandedFile]) -> list[Student]:
    tops: dict[str, list[HandedFile]] = defaultdict(list)
    for top, own in _by_top(files).items():
        for name, theirs in (_export(own) or {top: own}).items():
            tops[name] += theirs
    from_sites = _site_students(tops)
    groups: dict[str, dict[str, list[HandedFile]]] = defaultdict(lambda: defaultdict(list))
    for top, own in sorted(tops.items()):
        is_file = any(each.read and each.name == top for each in own)
        name = from_sites.get(top) or (stem(top) if is_file else top)
        is_unique = top in from_sites or _NAMESAKE.search(name)
        groups[name if is_unique else original(name)[0]][name] += own
    return [_student(name, group) for name, group in sorted(groups.items())]


def _student(name: str, group: dict[str, list[HandedFile]]) -> Student:
    files = [each for own in group.values() for each in own]
    if len(group) == 1:
        return Student(next(iter(group)), files, [])
    return Student(name, files, sorted(group))


def _by_top(files: Iterable[HandedFile], depth: int = 0) -> dict[str, list[HandedFile]]:
    tops = defaultdict(list)
    for each in files:
        if len(each.parts) > depth:
            tops[each.parts[depth]].append(each)
    return tops


def _site_students(names: Collection[str]) -> dict[str, str]:
    found = {name: site for name in names if (site := site_name(name))}
    uploads = [site.upload for site in found.values() if site.upload is not None]
    # Canvas never gives two files one number: `cs_101_202409_ann` only looks like its names.
    is_canvas = len(set(uploads)) == len(uploads)
    return {name: site.student for name, site in found.items() if is_canvas or not site.upload}


def _export(files: list[HandedFile]) -> dict[str, list[HandedFile]] | None:
    """The entries of a folder or zip, if it is a course site's export of several students."""
    if len(files) == 1 and len(files[0].parts) == 1 and files[0].is_zip and files[0].path:
        with suppress(Unreadable):  # it is tried again as a student's, and then gets its note
            files = files_in_zip(files[0])
    inner = _by_top(files, depth=1)
    return inner if len(set(_site_students(inner).values())) > 1 else None


def _without_wrapper(files: list[HandedFile]) -> list[HandedFile]:
    """A zip that was made of a folder has that folder at its top."""
    tops = _by_top(files)
    if len(tops) != 1 or _site_students(tops):
        return files
    return [replace(each, parts=each.parts[1:]) for each in files if len(each.parts) > 1] or files
