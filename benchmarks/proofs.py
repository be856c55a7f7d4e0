"""Times our IC3 beside ABC's `pdr`, on the same circuits.

python benchmarks/proofs.py SUITE.jsonl FOLDER

Each line of the suite is {"name": a model in FOLDER, "commands": [{"index", "exact"}]}. Those whose
"exact" is "unsat" are timed. Needs `berkeley-abc` or `abc` on PATH.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
import time
from functools import reduce
from pathlib import Path
from statistics import geometric_mean

import alloy_kernel
from alloy_kernel.logic.lower import lower
from alloy_kernel.sat.gates import ALL, INPUT
from alloy_kernel.sat.proving.ic3 import Ic3
from alloy_kernel.sat.solving.watch import Watch
from alloy_kernel.systems.proofs.attempt import all_awaited, build, fair_loop

LIMIT = 20  # seconds
LEAST = 0.01  # ABC reports no less


class Aig:
    """An and-inverter graph as AIGER numbers it: inputs, then latches, then gates."""

    def __init__(self, inputs, latches):
        self.inputs, self.latches, self.ands = inputs, latches, []

    def both(self, a, b):
        if a in (0, 1) or b in (0, 1):
            return 0 if 0 in (a, b) else a * b
        self.ands.append((max(a, b), min(a, b)))
        return 2 * (self.inputs + self.latches + len(self.ands))

    def all(self, literals):
        return reduce(self.both, literals, 1)

    def any(self, literals):
        return self.all(each ^ 1 for each in literals) ^ 1

    def binary(self, nexts, bad):
        first = self.inputs + self.latches
        head = f"aig {first + len(self.ands)} {self.inputs} {self.latches} 1 {len(self.ands)}"
        body = bytearray("\n".join([head, *map(str, nexts), str(bad), ""]), "ascii")
        for index, (a, b) in enumerate(self.ands, first + 1):
            for delta in (2 * index - a, a - b):
                while delta >= 128:
                    body.append(delta & 127 | 128)
                    delta >>= 7
                body.append(delta)
        return body


def aiger(machine):
    """Next states are inputs. Three more latches load the first, and note a broken constraint."""
    gates, count = machine.gates, len(machine.latches)
    aig = Aig(len(gates), count + 3)
    own = [2 * (aig.inputs + 1 + latch) for latch in range(aig.latches)]
    is_loaded, has_stepped, is_broken = own[count:]
    value = {now: latch for (now, _), latch in zip(machine.latches, own, strict=False)}

    def literal(x):
        return value[abs(x)] ^ (x < 0)

    for index, (kind, *wires) in enumerate(gates):
        wires = list(map(literal, wires))
        if kind == INPUT:
            value.setdefault(index, 2 * index + 2)
        else:
            pairs = map(aig.both, wires[::2], wires[1::2])
            value[index] = aig.all(wires) if kind == ALL else aig.any(pairs)
    nexts = [
        aig.any([aig.both(is_loaded, value[following]), aig.both(is_loaded ^ 1, 2 * now + 2)])
        for now, following in machine.latches
    ]
    starts_well = aig.any([has_stepped, aig.all(map(literal, machine.init))])
    is_state = aig.all([starts_well, *map(literal, machine.state)])
    breaks = aig.both(is_loaded, aig.all([is_state, *map(literal, machine.step)]) ^ 1)
    bad = aig.all([is_loaded, is_broken ^ 1, is_state, literal(machine.bad)])
    return aig.binary([*nexts, 1, is_loaded, aig.any([is_broken, breaks])], bad)


def ours(machine):
    started, search, conclusion = time.perf_counter(), Ic3(machine), None
    while not conclusion and time.perf_counter() < started + LIMIT:
        conclusion = search.advance(100)
    return conclusion and conclusion.kind, max(LEAST, time.perf_counter() - started)


def abc(machine):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "m.aig").write_bytes(aiger(machine))
        program = shutil.which("berkeley-abc") or "abc"
        command = [program, "-c", f"read m.aig; strash; pdr -T {LIMIT}"]
        said = subprocess.run(
            command, cwd=folder, capture_output=True, text=True, check=True
        ).stdout
    kind = "invariant" if "Property proved" in said else "path" if "asserted" in said else None
    return kind, max(LEAST, float(re.findall(r"Time =\s*([\d.]+)", said)[-1]))


def main(suite, folder):
    ratios = {all_awaited: [], fair_loop: []}
    for case in map(json.loads, Path(suite).read_text("utf-8").splitlines()):
        module = alloy_kernel.load(Path(folder, case["name"])).module
        for wanted in (each for each in case["commands"] if each["exact"] == "unsat"):
            command = module.commands[wanted["index"]]
            problem = lower(module, command, "exact")
            formulas = [each.formula for each in problem.constraints]
            for target, own in ratios.items():
                machine = build(problem, formulas, target, Watch()).machine
                if (mine := ours(machine))[0] != "path":
                    theirs = abc(machine)
                    assert theirs[0] != "path", "ABC refutes what we did not"
                    own.append(theirs[1] / mine[1])
                    print(f"{command.label:36}{mine[1]:7.2f} s, ABC {theirs[1]:7.2f} s", flush=True)
                    break
    groups = {"safety": ratios[all_awaited], "liveness": ratios[fair_loop]}
    for name, own in {**groups, "all": [x for each in ratios.values() for x in each]}.items():
        print(f"{name}: {geometric_mean(own):.2f} times ABC's speed, over {len(own)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
