"""Times a real kernel on lessons: its start, each cell up to its picture, and the explanations.

python benchmarks/lessons.py [NOTEBOOK...]
"""

import re
import statistics
import sys
import time
from pathlib import Path

import nbformat
from timing import kernel, seconds

TUTORIALS = Path(__file__).parents[1] / "tutorials"
BASICS = ("01-map-and-null", "03-followers", "04-sweater-shop")
COMMAND = re.compile(r"^(%%(run|check|scratch)|%next|(\w+: *)?(run|check)\b)", re.MULTILINE)
DECLARATION = re.compile(r"^[a-z ]*\b(sig|fact|pred|fun|assert)\b", re.MULTILINE)
READING = 1.5  # seconds between the kernel's start and the first cell
RUNS = 3


def run_once(path, cells, explains):
    started = time.perf_counter()
    with kernel(path.parent) as run:
        start = time.perf_counter() - started
        time.sleep(READING)
        if not explains:
            run("%options explain=off", "options")
        return [start] + [seconds(lambda c=cell: run(c.source, c.id)) for cell in cells]


def medians(path, cells, explains):
    runs = [run_once(path, cells, explains) for _ in range(RUNS)]
    return [1000 * statistics.median(times) for times in zip(*runs, strict=True)]


def main(paths):
    print("Milliseconds, as median / slowest cell")
    print(f"{'lesson':24}{'start':>7}{'declaration':>14}{'command':>14}{'explanations':>14}")
    for path in paths:
        cells = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
        start, *times = medians(path, cells, explains=True)
        _, *bare = medians(path, cells, explains=False)
        commands = [i for i, cell in enumerate(cells) if COMMAND.search(cell.source)]
        declarations = [
            i
            for i, cell in enumerate(cells)
            if i not in commands and DECLARATION.search(cell.source)
        ]
        columns = (
            [times[i] for i in declarations],
            [times[i] for i in commands],
            [times[i] - bare[i] for i in commands],
        )
        figures = [f"{statistics.median(c):.0f} / {max(c):.0f}" if c else "-" for c in columns]
        print(f"{path.stem:24}{start:7.0f}", *[f"{figure:>13}" for figure in figures])


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]] or [TUTORIALS / f"{n}.ipynb" for n in BASICS])
