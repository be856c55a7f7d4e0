"""The lessons, on the installed package, as a student runs them."""

import shutil

import pytest
from playwright.sync_api import expect
from support import jupyter_server
from support.browser import NotebookTab, Window
from support.course import LESSONS, TUTORIALS, code_cells, exercise_in, read, solutions
from support.installed import build_wheel, copy_tutorials, install
from support.invitations import invitation
from support.lesson_clicks import CLICKS

SOLUTIONS = {each.exercise: each for each in solutions()}


@pytest.fixture(scope="module")
def course(browser, tmp_path_factory):
    home = tmp_path_factory.mktemp("course")
    with pytest.MonkeyPatch.context() as patch:
        for name, value in install(build_wheel(home), home / "installed").items():
            patch.setenv(name, value)
        patch.setattr(jupyter_server, "PACKAGE", home / "installed" / "alloy_kernel")
        copy_tutorials(home / "root")
        with jupyter_server.running_server(home) as running:
            yield running


@pytest.fixture(scope="module")
def course_window(browser, course):
    window = Window(browser, course)
    yield window
    window.page.close()


def go_through(tab):
    cells = read(tab.name).cells
    tab.window.command("notebook:clear-all-cell-outputs")
    tab.run_all()
    last = max(index for index, cell in enumerate(cells) if exercise_in(cell))
    tab.select(last)
    expect(tab.output(last)).to_contain_text("not tried yet")  # an error would have stopped Run All

    for lesson, quote, act in CLICKS:
        if lesson == tab.name:
            index = invitation(lesson, quote).code_above
            tab.select(index)
            act(tab.output(index))

    solution = SOLUTIONS[exercise_in(cells[last])]
    tab.select(last)
    tab.write(last, cells[last].source + solution.near_miss)
    tab.run(last)
    expect(tab.output(last).locator(".alloy-stepper").first).to_contain_text("Your answer is too")
    tab.write(last, cells[last].source + solution.answer)
    tab.run(last)
    expect(tab.output(last)).to_contain_text(f"Exercise {solution.exercise}: correct.")

    outputs = [each for cell in code_cells(tab.save()) for each in cell.outputs]
    assert any(
        "data:image/svg+xml" in each.get("data", {}).get("text/html", "") for each in outputs
    )
    assert tab.window.outside_requests == []


@pytest.mark.parametrize("lesson", LESSONS)
def test_a_lesson_in_jupyterlab(course_window, lesson):
    tab = course_window.open(lesson)
    try:
        go_through(tab)
    finally:
        tab.close()


def test_a_lesson_in_notebook_7(browser, course):
    shutil.copy(TUTORIALS / LESSONS[0], course.root)  # without the answer that Lab saved in it
    window = Window(browser, course, f"notebooks/{LESSONS[0]}")
    try:
        go_through(NotebookTab(window, LESSONS[0]))
    finally:
        window.page.close()


def test_a_log_is_edited_as_the_lesson_says(course_window):
    page = course_window.page
    course_window.command("filebrowser:go-to-path", path="logs")
    page.locator(".jp-DirListing-item", has_text="tuesday.jsonl").click(button="right")
    for item in ("Open With", "Editor"):
        page.locator(".lm-Menu").get_by_text(item, exact=True).click()
    expect(page.locator(".jp-FileEditor .cm-line").nth(4)).to_contain_text("coat")
    course_window.command("application:close")
