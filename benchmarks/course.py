"""Every lesson on a fresh kernel, one core and 1 GB: `python benchmarks/course.py`. It needs Linux.

A cell is timed from its request to its last output, live widget included. The kernel has been idle
for a moment first, as it would be while a student reads. Memory is the sum of the peak resident
sizes of the kernel and its solver.
"""

import os
import re
import resource
import shutil
import statistics
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
import psutil
from jupyter_client.manager import start_new_kernel

TUTORIALS = Path(__file__).resolve().parents[1] / "tutorials"
READING_SECONDS = 3
CAP = 10**9  # bytes


def time_cell(client, cell):
    start = time.perf_counter()
    reply = client.execute_interactive(cell.source, allow_stdin=True, output_hook=lambda _: None)
    if reply["content"]["status"] != "ok":
        raise SystemExit(f"This cell failed:\n{cell.source}")
    return (time.perf_counter() - start) * 1000


def peak_megabytes(kernel):
    processes = [kernel, *kernel.children(recursive=True)]
    reports = [Path(f"/proc/{each.pid}/status").read_text() for each in processes]
    return sum(int(re.search(r"VmHWM:\s*(\d+)", each)[1]) for each in reports) * 1024 / 1e6


def measure(lesson, folder):
    notebook = nbformat.read(lesson, as_version=4)
    name = notebook.metadata.kernelspec.name
    manager, client = start_new_kernel(kernel_name=name, cwd=folder)
    try:
        time.sleep(READING_SECONDS)
        times = [time_cell(client, cell) for cell in notebook.cells if cell.cell_type == "code"]
        return times, peak_megabytes(psutil.Process(manager.provisioner.pid))
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def main():
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    resource.setrlimit(resource.RLIMIT_DATA, (CAP, CAP))  # each kernel and solver inherits both
    os.environ["MEM_LIMIT"] = str(CAP)
    print(f"{'Lesson':24} {'Cells':>5} {'Median ms':>10} {'Slowest ms':>11} {'Peak MB':>8}")
    for lesson in sorted(TUTORIALS.glob("[0-9]*.ipynb")):
        with TemporaryDirectory() as folder:  # a lesson may write files beside itself
            times, memory = measure(lesson, shutil.copytree(TUTORIALS, folder, dirs_exist_ok=True))
        median = statistics.median(times)
        print(f"{lesson.stem:24} {len(times):5} {median:10.0f} {max(times):11.0f} {memory:8.0f}")


if __name__ == "__main__":
    main()
