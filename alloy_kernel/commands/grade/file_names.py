"""What course sites, browsers and file managers put into a file's name."""

import re
from collections.abc import Iterable
from typing import NamedTuple

# A name is not always unique in a class, so a site's number for the student stays with it.
_MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_.*")
_CANVAS = re.compile(
    r"(?P<name>[^_\s]+)_(?:LATE_|late_)?(?P<id>\d+)_"
    r"(?!20[23]\d[01]\d[0-3]\d_)(?P<upload>\d{5,20})_.+"  # a date is no upload's number
)
# The assignment's title comes first. It ends at a number, as `Week_1` does, or else at a `_`.
_BLACKBOARD = re.compile(
    r"(?:\S{1,80}?(?:_\d+){1,3}|[^_]+)_(?P<name>.+?)_attempt_(?P<attempt>\d{4}(?:-\d\d){5}).*"
)
_ENDINGS = re.compile(r"(?<=.)(\.ipynb)?\.\w+$", re.IGNORECASE)
_COPY = re.compile(
    r"""^Copy\ of\ (?=.)  # Google Drive, Colab
    | (?<=.)(?:
        \ -\ Copy(?:\ \((\d\d?)\))?  # Windows
        | \ copy(?:\ (\d\d?))?  # macOS, VS Code
        | \ \(copy(?:\ (\d\d?))?\)  # Linux
        | -Copy(\d\d?)  # Jupyter
        | \ ?\((\d\d?)\)  # browsers
    )$""",
    re.VERBOSE | re.IGNORECASE,
)


class SiteName(NamedTuple):
    student: str
    attempt: int | None  # its date and time, as digits
    upload: int | None  # grows with each file that the site is given


def site_name(name: str) -> SiteName | None:
    found = _MOODLE.fullmatch(name) or _BLACKBOARD.fullmatch(name) or _CANVAS.fullmatch(name)
    if not found:
        return None
    parts = found.groupdict()
    student = "_".join(parts[key] for key in ("name", "id") if key in parts)
    attempt, upload = (
        int(parts[key].replace("-", "")) if key in parts else None for key in ("attempt", "upload")
    )
    return SiteName(student, attempt, upload)


def site_students(names: Iterable[str]) -> dict[str, str]:
    """The student behind each name that a course site made."""
    found = {name: site for name in names if (site := site_name(name))}
    canvas = [site for site in found.values() if site.upload]
    people = {tuple(site.student.split("_")) for site in canvas}
    # `hw_1_10234_ann` only looks like Canvas's names. Those differ in the name at their start,
    # and never give one number to two files or to two people.
    is_canvas = (
        len({name for name, _ in people}) > 1
        and len({number for _, number in people}) == len(people)
        and len({site.upload for site in canvas}) == len(canvas)
    )
    return {name: site.student for name, site in found.items() if is_canvas or not site.upload}


def is_receipt(name: str) -> bool:
    """Whether this is the .txt receipt that Blackboard adds to each attempt."""
    found = _BLACKBOARD.fullmatch(name)
    return found is not None and name[found.end("attempt") :] == ".txt"


def stem(name: str) -> str:
    """A browser may save a notebook as `week1.ipynb.json`: both endings go."""
    return _ENDINGS.sub("", name)


def original(name: str) -> tuple[str, int]:
    """The name without its copy marks, and the copy's number: `week1 (2)` gives ("week1", 2)."""
    number = 0
    while found := _COPY.search(name):
        number += int(next(filter(None, found.groups()), 1))
        name = name[: found.start()] + name[found.end() :]
    return name.removesuffix(".ipynb"), number
