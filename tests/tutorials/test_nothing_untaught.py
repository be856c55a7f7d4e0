"""A student who reads in the index's order meets no construct that the prose has not shown."""

from functools import cache
from itertools import chain, pairwise

import pytest
from support.constructs import shown_in_prose, used_in_cell, used_in_formula
from support.course import (
    LESSONS,
    alloy_in,
    exercise_file,
    exercise_in,
    read,
    reading_order,
    solutions,
)

from alloy_kernel.syntax import tree

SOLUTIONS = {each.exercise: each for each in solutions()}


def needed_for(exercise, lesson):
    functions = [
        each for each in exercise_file(lesson).paragraphs if isinstance(each, tree.Function)
    ]
    (reference,) = (each.body.span.text for each in functions if each.names[0].text == exercise)
    formulas = reference, SOLUTIONS[exercise].answer, SOLUTIONS[exercise].near_miss
    return set().union(*map(used_in_formula, formulas))


@cache
def shown_by_each_cell(lesson):
    cells = read(lesson).cells
    is_about_pluscal = any(cell.source.startswith("%%pluscal") for cell in cells)
    texts = (cell.source if cell.cell_type == "markdown" else "" for cell in cells)
    return [shown_in_prose(text, is_about_pluscal) for text in texts]


def untaught(lesson):
    """A cell's code may be explained right below it. What an exercise needs comes before it."""
    earlier = reading_order()[: reading_order().index(lesson)]
    shown = set().union(*chain.from_iterable(map(shown_by_each_cell, earlier)))
    steps = pairwise(shown_by_each_cell(lesson))
    for cell, (here, below) in zip(read(lesson).cells, steps, strict=False):
        shown |= here
        if cell.cell_type == "markdown":
            continue
        used = used_in_cell(alloy_in(cell, lesson))
        if exercise := exercise_in(cell):
            used |= needed_for(exercise, lesson)
        else:
            used -= below
        if used - shown:
            yield f"{sorted(used - shown)} at: {cell.source.splitlines()[0]}"
            shown |= used


@pytest.mark.parametrize("lesson", LESSONS)
def test_each_construct_is_introduced_before_it_is_needed(lesson):
    assert "\n".join(untaught(lesson)) == ""


@pytest.mark.parametrize(
    ("cell", "construct", "no_introduction", "introduction"),
    [
        ("no a", "no …", "`no x: A | …`", "`no x`"),
        ("no a: A | p", "no x: … | …", "`no x`", "`no x: A | …`"),
        ("lone a", "lone …", "`f: lone A`", "`lone x`"),
        ("let a = b | p", "let", "let us see", "`let`"),
        ("a != b", "!=", "`cache.get(user) != null`", "`a != b`"),
        ("%%check\np implies q", "implies", "```text\n`implies`\n```", "`a implies b`"),
        ("%%scratch\n%%check\np", "%%check", "`check`", "`%%check`"),
        ("%%run for exactly 2 A\np", "exactly", "`for 2`", "`for exactly 2 A`"),
        ("%%pluscal\nawait x", "PlusCal's await", "`wait`", "`await`"),
    ],
)
def test_what_counts_as_an_introduction(cell, construct, no_introduction, introduction):
    assert construct in used_in_cell(cell)
    assert construct not in shown_in_prose(no_introduction, is_about_pluscal=True)
    assert construct in shown_in_prose(introduction, is_about_pluscal=True)
