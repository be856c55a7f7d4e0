"""What a teacher says that a question is worth."""

import re

from alloy_kernel.diagnostics import AlloyError, Span


def read_points(word: str, place: Span) -> float:
    if not re.fullmatch(r"[0-9]{1,6}(\.[0-9]{1,2})?", word):
        message = f"`{word}` is no number of points." if word else "The points are missing."
        raise AlloyError.at("points", place, message, "Write a number such as 2 or 0.25.")
    return float(word)


def points_shown(points: float) -> int | float:
    points = round(points, 2)
    return int(points) if points == int(points) else points
