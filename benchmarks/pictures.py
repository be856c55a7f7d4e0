"""Times Next on the tutorials, and the drawing of 200 atoms and 1,000 tuples.

python benchmarks/pictures.py

The browser's figures need Chromium and the `test` extra. A click is timed up to the frame that
shows its result.
"""

import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

import nbformat
from timing import median_seconds, seconds

import alloy_kernel
from alloy_kernel.diagnostics import Source
from alloy_kernel.notebook.module.requests import Request
from alloy_kernel.notebook.notebook import Notebook
from alloy_kernel.notebook.outputs import Verdict
from alloy_kernel.notebook.stepper import Stepper
from alloy_kernel.widgets.presenter import Presenter

ROOT = Path(__file__).parents[1]
BASICS = ("01-map-and-null", "03-followers", "04-sweater-shop")
CLICKS = 10
LOOKING = 500  # milliseconds before each click in the browser
SMALL = "sig User { follows: set User } check { no iden & ^follows } for 4"

# From a click to the frame after the stepper has shown the answer.
TIME_A_CLICK = """(button) => new Promise((resolve) => {
  const started = performance.now();
  const painted = () => resolve((performance.now() - started) / 1000);
  const shown = () => requestAnimationFrame(() => setTimeout(painted));
  document.addEventListener("alloy-shown", shown, { once: true });
  button.click();
})"""


def large_model():
    """200 atoms and 1,000 random tuples, all given, so that solving takes little."""
    pairs = sorted(random.Random(0).sample([(a, b) for a in range(200) for b in range(200)], 1000))
    facts = [
        f"N{atom}.link = {' + '.join(f'N{b}' for a, b in pairs if a == atom) or 'none'}"
        for atom in range(200)
    ]
    names = ", ".join(f"N{atom}" for atom in range(200))
    body = "\n".join(facts)
    return f"abstract sig N {{ link: set N }}\none sig {names} extends N {{}}\nfact {{\n{body}\n}}"


def shown(stepper):
    """All that the kernel does to put an instance on the page, and in the saved notebook."""
    presenter = Presenter(stepper)
    presenter.still()
    presenter.view()
    return presenter


def steppers_of(lesson):
    notebook = Notebook(ROOT / "tutorials")
    for cell in nbformat.read(ROOT / f"tutorials/{lesson}.ipynb", 4).cells:
        if cell.cell_type == "code":
            notebook.begin(Request(cell.id))
            for output in list(notebook.run(Source("cell", cell.source))):
                if isinstance(output, Verdict) and output.stepper.instance:
                    yield output.stepper


def next_times(stepper):
    presenter = shown(stepper)

    def click():
        presenter.act("next")
        presenter.view()
        presenter.still()

    return [seconds(click) for _ in range(CLICKS) if not stepper.is_exhausted]


def report(what, times):
    spread = (
        f"median {1000 * statistics.median(times):5.0f} ms, slowest {1000 * max(times):5.0f} ms"
    )
    print(f"{what:52}{spread}, of {len(times)}")


def in_python():
    for lesson in BASICS:
        times = [each for stepper in steppers_of(lesson) for each in next_times(stepper)]
        report(f"Next in the kernel, {lesson}", times)
    result = alloy_kernel.parse(large_model()).solve(0)
    print(
        f"{'200 atoms, to_svg()':52}median {1000 * median_seconds(result.instance.to_svg):5.0f} ms"
    )
    report("200 atoms, in the kernel", [seconds(lambda: shown(Stepper(result))) for _ in range(5)])


def in_the_browser():
    sys.path.insert(0, str(ROOT / "tests"))
    from support.browser import CHROMIUM, NO_BROWSER, Window, running_browser
    from support.jupyter_server import running_server

    if CHROMIUM is None:
        print(f"The rest {NO_BROWSER}")
        return
    with (
        tempfile.TemporaryDirectory() as home,
        running_server(Path(home)) as server,
        running_browser() as browser,
    ):
        notebook = Window(browser, server).new_notebook(
            SMALL, "%reset", "%load large.als", "run {}"
        )
        (server.root / "large.als").write_text(large_model())
        notebook.run(0)
        report("Next in JupyterLab", clicks(notebook.stepper(0), "Next", CLICKS))
        notebook.run(1, 2, 3)
        started = time.perf_counter()
        stepper = notebook.stepper(3)
        report("200 atoms, from the still to the live graph", [time.perf_counter() - started])
        report("200 atoms, laid out and drawn again in JupyterLab", clicks(stepper, "Rearrange", 5))


def clicks(stepper, name, count):
    button = stepper.get_by_role("button", name=name, exact=True)
    times = []
    for _ in range(count):
        stepper.page.wait_for_timeout(LOOKING)
        times.append(button.evaluate(TIME_A_CLICK))
    return times


if __name__ == "__main__":
    in_python()
    in_the_browser()
