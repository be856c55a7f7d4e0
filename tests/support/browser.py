"""Driving JupyterLab and Notebook 7 in Chromium. The fixtures are in tests/browser/conftest.py."""

import contextlib
import itertools
import os
import shutil

import nbformat
from playwright.sync_api import expect, sync_playwright
from support.jupyter_server import PATIENCE

_NAMES = ("chromium", "chromium-browser", "google-chrome")
CHROMIUM = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, _NAMES)), None)
NO_BROWSER = "needs Chromium: put `chromium` on PATH, or its path in $CHROMIUM"

_numbers = itertools.count()


@contextlib.contextmanager
def running_browser():
    expect.set_options(timeout=PATIENCE * 1000 / 2)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"])
        try:
            yield browser
        finally:
            browser.close()


def write_notebook(server, cells, kernel="alloy"):
    """A new notebook of these code cells. Returns its name."""
    name = f"notebook-{next(_numbers)}.ipynb"
    notebook = nbformat.v4.new_notebook(
        cells=[nbformat.v4.new_code_cell(cell) for cell in cells],
        metadata={"kernelspec": {"name": kernel, "display_name": kernel}},
    )
    nbformat.write(notebook, server.root / name)
    return name


class Window:
    """A browser window on the server. A request for any other place is refused, and recorded."""

    def __init__(self, browser, server, path="lab?reset"):
        self.server = server
        self.outside_requests = []
        self.errors = []
        self.page = browser.new_page(viewport={"width": 1280, "height": 1300})
        self.page.set_default_timeout(PATIENCE * 1000 / 2)
        self.page.on("pageerror", lambda error: self.errors.append(error.stack or str(error)))
        self.page.route(lambda url: not url.startswith(server.url), self._refuse)
        self.page.goto(f"{server.url}{path}{'&' if '?' in path else '?'}token={server.token}")
        self._wait_for_app()

    def _refuse(self, route):
        self.outside_requests.append(route.request.url)
        route.abort()

    def _wait_for_app(self):
        self.page.wait_for_function("window.jupyterapp")
        self.page.evaluate("jupyterapp.restored")

    def reload(self):
        self.page.reload()
        self._wait_for_app()

    def command(self, name, **arguments):
        script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args); }"
        self.page.evaluate(script, [name, arguments])

    def set_theme(self, name):
        self.command("apputils:change-theme", theme=f"JupyterLab {name}")
        expect(self.page.locator("body")).to_have_attribute(
            "data-jp-theme-name", f"JupyterLab {name}"
        )
        expect(self.page.locator("#jupyterlab-splash")).to_have_count(0)

    def open(self, name, with_kernel=True):
        preference = {} if with_kernel else {"shouldStart": False, "canStart": False}
        self.command("docmanager:open", path=name, kernelPreference=preference)
        return NotebookTab(self, name, with_kernel)

    def new_notebook(self, *cells, kernel="alloy"):
        return self.open(write_notebook(self.server, cells, kernel))


class NotebookTab:
    """The notebook in front. Cells are counted from 0."""

    def __init__(self, window, name, with_kernel=True):
        self.window, self.page, self.name = window, window.page, name
        self.page.wait_for_function(
            "name => jupyterapp.shell.currentWidget?.context?.path === name", arg=name
        )
        # After a reload, Lab restores other notebooks too, and one may be visible for a moment.
        self._id = self.page.evaluate("jupyterapp.shell.currentWidget.id")
        self._on_panel("await panel.revealed")
        if with_kernel:
            self._on_panel("await panel.sessionContext.ready")
            self._on_panel("await panel.sessionContext.session.kernel.info")

    def _on_panel(self, script, value=None):
        prelude = "const panel = jupyterapp.shell.currentWidget;"
        return self.page.evaluate(f"async (value) => {{ {prelude} {script} }}", value)

    def cell(self, index):
        panel = self.page.locator(f"#{self._id}")
        return panel.locator(f'.jp-Cell[data-windowed-list-index="{index}"]')

    def output(self, index):
        return self.cell(index).locator(".jp-OutputArea")

    def stepper(self, index):
        """The cell's live widget, once it is there."""
        stepper = self.output(index).locator(".alloy-stepper")
        expect(stepper).to_be_visible()
        return stepper

    def select(self, index):
        self._on_panel("panel.content.deselectAll(); panel.content.activeCellIndex = value", index)
        self._on_panel("await panel.content.scrollToItem(value)", index)

    def act(self, index, command):
        """One of Jupyter's `notebook:` commands, on that cell."""
        self.select(index)
        self.window.command(f"notebook:{command}")

    def run(self, *indices):
        for index in indices:
            self.act(index, "run-cell")

    def run_all(self):
        self.window.command("notebook:run-all-cells")

    def write(self, index, text):
        script = "panel.model.cells.get(value[0]).sharedModel.setSource(value[1])"
        self._on_panel(script, [index, text])

    def put_cursor(self, index, line):
        self.select(index)
        self._on_panel(
            "panel.content.activeCell.editor.setCursorPosition(value)", {"line": line, "column": 0}
        )

    def text(self, index):
        """The `text/plain` of the cell's outputs, and its errors."""
        outputs = self._on_panel("return panel.model.cells.get(value).outputs.toJSON()", index)
        return "\n".join(
            each.get("evalue") or each.get("text") or each["data"]["text/plain"] for each in outputs
        )

    def save(self):
        self._on_panel("await panel.context.save()")
        return nbformat.read(self.window.server.root / self.name, as_version=4)

    def restart_kernel(self):
        self._on_panel("await panel.sessionContext.restartKernel()")

    def close(self):
        """Stops its kernel, and drops what was not saved."""
        self._on_panel("await panel.sessionContext.shutdown(); panel.dispose()")
