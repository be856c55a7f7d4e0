"""Which of a student's notebooks is the newest. Downloading and unzipping reset a file's time."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from alloy_kernel.commands.grade.file_names import SiteName, original, site_name, stem
from alloy_kernel.commands.grade.hand_ins import HandedFile
from alloy_kernel.commands.grade.handed_models import ModelDraft
from alloy_kernel.diagnostics import Source

_SAME_MOMENT = 2  # seconds: a zip keeps no finer time, and files unzipped together differ by less
# This matches only a cell's metadata, since in a cell's text the quotes would be escaped.
_RUN_TIME = re.compile(rb'"iopub\.execute_input":\s*"([\w:.+-]+)"')


@dataclass(frozen=True, eq=False)
class Copy:
    file: HandedFile
    last_run: float | None
    answers: dict[str, Source | None]  # None where an exercise's cell is left empty
    drafts: Sequence[ModelDraft] = ()  # read only if there is homework

    @property
    def site(self) -> SiteName | None:
        return next(filter(None, map(site_name, self.file.parts)), None)

    @property
    def number(self) -> int:
        """Which copy it is by its name, or by the name of a folder or zip around it."""
        return sum(original(stem(part))[1] for part in self.file.parts)


# Ways to date a copy, the most reliable first: the wording, the measure, and its tolerance.
_EVIDENCE: list[tuple[str, Callable[[Copy], float | None], float]] = [
    ("is from the latest attempt", lambda copy: copy.site.attempt if copy.site else None, 0),
    ("was run last", lambda copy: copy.last_run, 0),
    ("was saved last", lambda copy: copy.file.modified, _SAME_MOMENT),
    ("has the highest copy number", lambda copy: copy.number, 0),
    ("was uploaded last", lambda copy: copy.site.upload if copy.site else None, 0),
]


def last_run(notebook: bytes) -> float | None:
    """When a cell of it last ran, if the editor recorded that."""
    times = []
    for found in _RUN_TIME.findall(notebook):
        with suppress(ValueError, OverflowError, OSError):
            times.append(datetime.fromisoformat(found.decode()).timestamp())
    return max(times, default=None)


def newest(copies: Sequence[Copy]) -> tuple[Copy, str]:
    """The newest copy, and the evidence as a phrase such as "was run last"."""
    for evidence, measure, margin in _EVIDENCE:
        values = {each: value for each in copies if (value := measure(each)) is not None}
        if len(values) == len(copies):
            latest = max(values.values())
            copies = [each for each in copies if latest - values[each] <= margin]
            if len(copies) == 1:
                return copies[0], evidence
    return max(copies, key=lambda each: each.file.parts), "is last by name (nothing shows its age)"
