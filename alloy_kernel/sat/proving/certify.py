"""Checks an invariant on a fresh solver. It shares no code with IC3 or with the clause encoder."""

from pysat.solvers import Solver

from alloy_kernel.sat.gates import ALL, INPUT
from alloy_kernel.sat.proving.machine import FIRST_LATCH, BitMachine, Cube


def flaw_of(machine: BitMachine, cubes: list[Cube]) -> str | None:
    """What is wrong with the invariant "in none of these cubes"; None if it is a proof."""
    solver = Solver(name="glucose4", bootstrap_with=_tseitin(machine))
    solver.append_formula([[literal] for literal in machine.state])

    def literals(cube: Cube, time: int) -> list[int]:
        return [machine.latches[abs(x) - FIRST_LATCH][time] * (1 if x > 0 else -1) for x in cube]

    def is_possible(assumed: list[int]) -> bool:
        return solver.solve_limited(assumed, expect_interrupt=True) is not False

    starts = solver.nof_vars() + len(machine.gates) + 1
    solver.append_formula([[-starts, literal] for literal in machine.init])
    if any(is_possible([starts, *literals(cube, 0)]) for cube in cubes):
        return "it does not hold at the start"
    solver.add_clause([-starts])
    solver.append_formula([[-literal for literal in literals(cube, 0)] for cube in cubes])
    if is_possible([machine.bad]):
        return "it does not imply the claim"
    solver.append_formula([[literal] for literal in machine.step])
    if any(is_possible(literals(cube, 1)) for cube in cubes):
        return "a step does not keep it"
    return None


def _tseitin(machine: BitMachine) -> list[list[int]]:
    """Each gate's variable is its index, and equals it. No selector is taken to be exclusive."""
    clauses: list[list[int]] = []
    last = len(machine.gates)

    def conjunction(output: int, inputs: list[int]) -> None:
        clauses.extend([-output, each] for each in inputs)
        clauses.append([output, *(-each for each in inputs)])

    for index, (kind, *wires) in enumerate(machine.gates):
        if kind == ALL:
            conjunction(index, wires)
        elif kind != INPUT:
            first = last
            for pair in zip(wires[::2], wires[1::2], strict=True):
                last += 1
                conjunction(last, list(pair))
            conjunction(-index, [-each for each in range(first + 1, last + 1)])
    return clauses
