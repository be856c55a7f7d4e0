"""Where exercises are kept: in files beside the notebook, known by their names."""

from pathlib import Path

PATTERNS = ("exercises.als", "*.exercises.als", "exercises/*.als")
HOMEWORK, HIDDEN = ".homework", ".hidden"  # what students get of a homework, and what they do not


def holds_exercises(path: Path) -> bool:
    return any(map(path.match, PATTERNS))


def exercise_files(folder: Path) -> list[Path]:
    return sorted({path for pattern in PATTERNS for path in folder.glob(pattern)})


def homework_files(folder: Path) -> list[Path]:
    return sorted(folder.glob(f"*{HOMEWORK}"))
