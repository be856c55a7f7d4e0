import re
from itertools import pairwise

import pytest
from support.course import (
    LESSONS,
    ROOT,
    TUTORIALS,
    code_cells,
    exercise_in,
    prose,
    read,
    reading_order,
    run_all,
)
from support.notebooks import Reply

PAGES = sorted(path.name for path in TUTORIALS.glob("*.ipynb"))
REFRESH = "Run `python tests/tutorials/refresh.py`."


def saved_outcomes(cell):
    texts = [each.data["text/plain"] if "data" in each else each.text for each in cell.outputs]
    return Reply(outputs=texts).outcomes


@pytest.mark.parametrize("lesson", LESSONS)
def test_run_all_gives_the_saved_verdicts_and_so_does_a_second(lesson, kernel_named):
    notebook = read(lesson)
    kernel, cells = kernel_named(notebook.metadata.kernelspec.name), code_cells(notebook)
    for _ in range(2):
        replies = run_all(kernel, notebook)
        assert [each.outcomes for each in replies] == list(map(saved_outcomes, cells)), REFRESH
        for cell, reply in zip(cells, replies, strict=True):
            assert ("not tried yet" in reply.text) == bool(exercise_in(cell))
            assert ": warning:" not in reply.text


@pytest.mark.parametrize("lesson", LESSONS)
def test_each_saved_instance_has_its_picture(lesson):
    outputs = [each for cell in code_cells(read(lesson)) for each in cell.outputs]
    bundles = [each.data for each in outputs if "data" in each]
    found = [each for each in bundles if re.match(r"(Instance|Counterex)", each["text/plain"])]
    assert found, REFRESH
    assert all("data:image/svg+xml" in each["text/html"] for each in found)


@pytest.mark.parametrize("lesson", LESSONS)
def test_nothing_saved_belongs_to_one_run(lesson):
    text = (TUTORIALS / lesson).read_text("utf-8")
    assert not re.search(rf"widget-(view|state)|iopub|{re.escape(str(ROOT))}", text), REFRESH


@pytest.mark.parametrize("lesson", LESSONS)
def test_each_command_is_pinned_by_expect(lesson):
    for cell in code_cells(read(lesson)):
        commands = re.findall(r"^%*(?:run|check|pluscal|states|example)\b", cell.source, re.M)
        assert len(re.findall(r"\bexpect [01]\b", cell.source)) >= len(commands), cell.source


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\(([\w./-]+)\)", prose(read(page)))
    assert links
    assert [link for link in links if not (TUTORIALS / link).exists()] == []


def test_the_index_lists_every_page():
    index = prose(read("index.ipynb"))
    assert [page for page in PAGES if f"({page})" not in index] == ["index.ipynb"]


def test_each_lesson_leads_to_the_next_in_the_index():
    assert sorted(reading_order()) == LESSONS
    for lesson, following in pairwise(reading_order()):
        assert re.findall(r"Next: \[.*\]\((.*)\)", prose(read(lesson))) == [following]
