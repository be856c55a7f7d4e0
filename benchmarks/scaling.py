"""Times each step through each interface, at a usual size and at ten times it.

python benchmarks/scaling.py
"""

import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from timing import kernel, median_seconds, seconds

import alloy_kernel

CELLS = 50
ATOMS = 10
QUERY = "#{ a: Node | some a.next.next }"


def cells(count):
    """A module that grows by a signature, a function and a fact in each cell."""
    return [
        f"sig S{i} {{ to{i}: lone S{max(i - 1, 0)} }}\n"
        f"fun back{i}[s: S{i}]: set S{i} {{ to{i}.(s.to{i}) }}\n"
        f"fact {{ all s: S{i} | lone back{i}[s] }}"
        for i in range(count)
    ]


def chain(atoms):
    """Its instances have as many tuples as atoms, so that both grow with the size."""
    return (
        "open util/ordering[Node]\nsig Node { colour: Colour }\nenum Colour { Red, Green, Blue }\n"
        "fact { all a: Node | a.colour != a.next.colour }\n"
        f"run {{}} for {atoms} Node"
    )


def through_api(size, _):
    text = "\n".join(cells(CELLS * size))
    big, small = alloy_kernel.parse(text), alloy_kernel.parse(chain(ATOMS * size))
    result = small.solve(0)
    instances = result.instances()
    instance = next(instances)
    return {
        "parse": median_seconds(lambda: alloy_kernel.parse(text)),
        "solve in the module": median_seconds(lambda: big.solve("run { some S1 }")),
        "solve, shrink, draw": median_seconds(lambda: small.solve(0).instance.to_svg()),
        "next": median_seconds(lambda: next(instances)),
        "evaluate": median_seconds(lambda: instance.eval(QUERY)),
    }


def through_command_line(size, folder):
    def execute(text, *options):
        path = folder / "model.als"
        path.write_text(text, "utf-8")
        command = [sys.executable, "-m", "alloy_kernel", "exec", path, *options]
        return median_seconds(partial(subprocess.run, command, check=True, capture_output=True))

    return {
        "solve in the module": execute("\n".join([*cells(CELLS * size), "run { some S1 }"])),
        "solve and shrink": execute(chain(ATOMS * size)),
        "ten instances": execute(chain(ATOMS * size), "--json", "-n", "10"),
    }


def through_kernel(size, folder):
    texts = cells(CELLS * size)
    with kernel(folder) as run:
        for cell, text in enumerate(texts):
            run(text, cell)
        edits = iter(range(100))
        times = {
            "edit a cell": median_seconds(lambda: run(f"{texts[1]} // {next(edits)}", 1)),
            "check in the module": median_seconds(lambda: run("check { S1 in S1 }", "check")),
        }
    with kernel(folder) as run:
        time.sleep(1.5)
        times["solve, shrink, draw"] = seconds(lambda: run(chain(ATOMS * size), "model"))
        times["next"] = median_seconds(lambda: run("%next", "next"))
        times["evaluate"] = median_seconds(lambda: run(QUERY, "query"))
    return times


def main():
    print(f"Milliseconds. The usual size is a module of {CELLS} cells, or {ATOMS} atoms.")
    print(f"{'':36}{'usual':>9}{'10x':>9}{'ratio':>8}")
    interfaces = {"API": through_api, "command": through_command_line, "kernel": through_kernel}
    with tempfile.TemporaryDirectory() as folder:
        for name, measure in interfaces.items():
            usual, large = measure(1, Path(folder)), measure(10, Path(folder))
            for step, first in usual.items():
                figures = f"{1000 * first:9.1f}{1000 * large[step]:9.1f}{large[step] / first:8.1f}"
                print(f"{name + ': ' + step:36}{figures}", flush=True)


if __name__ == "__main__":
    main()
