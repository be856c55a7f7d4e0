"""The answer to an exercise that was marked last, and how much `%hint` has told about it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from alloy_kernel.analysis.exercises import Mark, Sheet
    from alloy_kernel.diagnostics import Source
    from alloy_kernel.search.options import Options


@dataclass
class MarkedAnswer:
    sheet: Sheet
    name: str
    answer: Source
    mark: Mark
    options: Options
    cell_id: str
    steps: tuple[str, ...] = ()  # found when the first is asked for
    shown: int = 0
