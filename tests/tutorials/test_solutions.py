import pytest
from support.course import LESSONS, TUTORIALS, code_cells, exercise_in, read, solutions
from support.notebooks import Cells, write_notebook

from alloy_kernel.cli import main
from alloy_kernel.commands.grade.marking import grade

SOLUTIONS = solutions()


def mark(exercise, answer):
    reply = Cells(TUTORIALS).run(f"%%exercise {exercise}\n{answer}")
    assert reply.error is None
    return reply.text.splitlines()[0].removeprefix(f"Exercise {exercise}: ").rstrip(".")


def test_each_exercise_of_the_lessons_has_a_solution():
    cells = [cell for lesson in LESSONS for cell in code_cells(read(lesson))]
    assert [each.exercise for each in SOLUTIONS] == list(filter(None, map(exercise_in, cells)))


@pytest.mark.parametrize("solution", SOLUTIONS, ids=lambda each: each.exercise)
def test_the_solution_is_correct_and_its_near_miss_is_marked_as_said(solution):
    assert mark(solution.exercise, solution.answer) == "correct"
    assert mark(solution.exercise, solution.near_miss) == solution.mark_of_miss


def test_each_reference_has_an_instance():
    assert main(["exec", *map(str, (TUTORIALS / "exercises").iterdir())]) == 0


def test_handing_in_the_whole_folder_earns_no_marks_from_the_solutions(tmp_path):
    first = SOLUTIONS[0]
    answer = f"%%exercise {first.exercise}\n{first.answer}"
    write_notebook(tmp_path / "student" / "answers.ipynb", answer)
    for path in TUTORIALS.glob("*.ipynb"):
        (tmp_path / "student" / path.name).write_bytes(path.read_bytes())
    _, (student, score, *_) = grade(tmp_path, [TUTORIALS], timeout=60)
    assert (student, score) == ("student", 1)
