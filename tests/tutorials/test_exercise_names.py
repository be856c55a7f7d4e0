"""An answer is read in the exercise file alone, so that file has the names that a student knows."""

import re
from itertools import pairwise

import pytest
from support.course import LESSONS, alloy_in, code_cells, exercise_file, exercise_in, prose, read

from alloy_kernel.diagnostics import Source
from alloy_kernel.notebook.cell_parts import split_cell
from alloy_kernel.syntax import tree
from alloy_kernel.syntax.lexer import tokenize
from alloy_kernel.syntax.parser import parse_leniently


def meanings(paragraphs):
    """Each name that a formula could use, and the tokens that last declared it."""
    found = {}
    for each in paragraphs:
        if isinstance(each, tree.Sig | tree.Enum):
            found |= {name.text: "a signature" for name in each.names}
            for field in getattr(each, "fields", ()):
                found |= {name.text: tokens(field.bound) for name in field.names}
        elif isinstance(each, tree.Function):
            found[each.names[0].text] = tokens(each)
    return found


def tokens(node):
    return " ".join(each.text for each in tokenize(node.span.text))


def declared_by(lesson):
    """What is in force when the student reaches the exercises."""
    paragraphs = []
    for cell in code_cells(read(lesson)):
        text = alloy_in(cell, lesson)
        if text.startswith("%reset"):
            paragraphs.clear()
        if alloy := split_cell(Source("cell", text)).alloy:
            paragraphs += parse_leniently(alloy).paragraphs
    return meanings(paragraphs)


@pytest.mark.parametrize("lesson", LESSONS)
def test_exercises_have_all_the_lessons_names_or_show_a_model_of_their_own(lesson):
    taught, given = declared_by(lesson), meanings(exercise_file(lesson).paragraphs)
    if taught.keys() & given.keys():
        assert [name for name in taught if given.get(name) != taught[name]] == []
    else:
        assert "The lesson's names are not at hand" in prose(read(lesson))


@pytest.mark.parametrize("lesson", LESSONS)
def test_the_text_gives_each_parameter_and_each_new_name(lesson):
    paragraphs, cells = exercise_file(lesson).paragraphs, read(lesson).cells
    signatures = [each for each in paragraphs if isinstance(each, tree.Sig | tree.Enum)]
    words = re.findall(r"\w+", prose(read(lesson)).partition("## Exercises")[2])
    assert meanings(signatures).keys() - declared_by(lesson).keys() <= set(words)

    functions = {each.names[0].text: each for each in paragraphs if isinstance(each, tree.Function)}
    for question, cell in pairwise(cells):
        if exercise := exercise_in(cell):
            names = {name.text for each in functions[exercise].parameters for name in each.names}
            assert names <= set(re.findall(r"`(\w+)`", question.source))
