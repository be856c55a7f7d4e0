"""Which of a class's files are whose."""

import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from alloy_kernel.commands.grade.file_names import is_receipt, original, site_students, stem
from alloy_kernel.commands.grade.hand_ins import (
    HandedFile,
    UnreadableFile,
    files_in_folder,
    files_in_zip,
)
from alloy_kernel.commands.ipynb import file_error

# Google Classroom names different students' files `week1`, `week1(1)`: these are not copies.
_NAMESAKE = re.compile(r"\S\(\d+\)$")


class Student(NamedTuple):
    name: str
    files: list[HandedFile]
    entries: list[str]  # their files and folders at the top, such as `ann` and `ann (1).zip`


def class_files(given: Path) -> tuple[list[HandedFile], list[str]]:
    """All the files in a folder, or in a zip of the whole class, and notes for every row."""
    fix = "Give a folder or a zip that holds each student's work."
    try:
        if given.is_dir():
            return list(files_in_folder(given)), []
        files = files_in_zip(HandedFile((), given.read_bytes, given.stat().st_size, path=given))
    except OSError as error:
        raise file_error(given, f"Cannot read {given}: {error.strerror}.", fix) from None
    except UnreadableFile as reason:
        raise file_error(given, f"{given} is not read, since {reason}.", fix) from None
    # A zip that was made of a folder has that folder at its top.
    tops = _by_top(files)
    inner = [replace(each, parts=each.parts[1:]) for each in files if len(each.parts) > 1]
    if len(tops) != 1 or site_students(tops) or not inner:
        return files, []
    (top,) = tops
    if given.name.startswith(top) or site_students(_by_top(inner)):
        return inner, []
    return inner, [f"The zip's only folder, {top}, is taken for the class, not for one student."]


def students(files: Iterable[HandedFile]) -> list[Student]:
    tops: dict[str, list[HandedFile]] = defaultdict(list)
    for top, own in _by_top(files).items():
        for name, theirs in (_export(own) or {top: own}).items():
            tops[name] += theirs
    from_sites = site_students(tops)
    groups: dict[str, dict[str, str]] = defaultdict(dict)
    for top, own in sorted(tops.items()):
        is_file = any(each.read and each.name == top for each in own)
        name = from_sites.get(top) or (stem(top) if is_file else top)
        is_unique = top in from_sites or _NAMESAKE.search(name)
        groups[name if is_unique else original(name)[0]][top] = name
    return [_student(name, group, tops) for name, group in sorted(groups.items())]


def _student(shared: str, names: dict[str, str], tops: dict[str, list[HandedFile]]) -> Student:
    name, *others = set(names.values())
    files = [each for top in names for each in tops[top]]
    return Student(shared if others else name, files, [top for top in names if not is_receipt(top)])


def _by_top(files: Iterable[HandedFile], depth: int = 0) -> dict[str, list[HandedFile]]:
    tops = defaultdict(list)
    for each in files:
        if len(each.parts) > depth:
            tops[each.parts[depth]].append(each)
    return tops


def _export(files: list[HandedFile]) -> dict[str, list[HandedFile]] | None:
    """The entries of a zip, if it is a course site's export of several students."""
    if len(files) == 1 and len(files[0].parts) == 1 and files[0].is_zip and files[0].path:
        with suppress(UnreadableFile):  # it is tried again as a student's, and then gets its note
            inner = _by_top(files_in_zip(files[0]), depth=1)
            if len(set(site_students(inner).values())) > 1:
                return inner
    return None
