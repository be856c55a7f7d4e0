import _thread
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

import alloy_kernel
from alloy_kernel.logic.lower import lower
from alloy_kernel.sat.encoding import Encoding
from alloy_kernel.sat.solving.watch import Watch

# Pigeons in holes, told apart by an order so that symmetry breaking cannot help.
HARD = """
open util/ordering[Pigeon]
open util/ordering[Hole]
sig Pigeon { hole: Hole }
sig Hole {}
hard: run { all h: Hole | lone hole.h } for 16 Pigeon, 15 Hole
easy: run { some hole } for 2
"""


def solvers(pid=None):
    children = psutil.Process(pid).children()
    return [child for child in children if "solving.worker" in " ".join(command_line(child))]


def command_line(process):
    try:
        return process.cmdline()
    except psutil.NoSuchProcess:
        return []


def kill_solvers(_=None):
    processes = solvers()
    for process in processes:
        process.kill()
    psutil.wait_procs(processes, timeout=30)


def test_out_of_time_is_undecided_and_the_next_command_is_whole():
    model = alloy_kernel.parse(HARD)
    result = model.solve("hard", timeout=0.3)
    assert (result.outcome, result.instance) == ("undecided", None)
    assert "time limit" in result.reason
    assert model.solve("easy").outcome == "sat"


def test_the_time_limit_also_stops_translation():
    model = alloy_kernel.parse("sig A { r: set A } run { no ^r & ^~r } for exactly 400 A")
    assert "time limit" in model.solve(0, timeout=0.3).reason


def test_the_time_limit_also_stops_the_evaluator():
    wide = "all a, b, c, d, e, f: A | a != b or b != c or c != d or d != e or e != f or a = f"
    model = alloy_kernel.parse(f"sig A {{}} run {{ {wide} }} for exactly 40 A")
    assert "time limit" in model.solve(0, timeout=1).reason


def test_a_formula_that_outgrows_memory_is_undecided():
    model = alloy_kernel.parse("sig A {} check { some A->A->A->A - A->A->A->A } for 300")
    result = model.solve(0)
    assert result.outcome == "undecided"
    assert "MB" in result.reason


def test_an_interrupt_stops_the_solver_and_the_next_command_is_whole():
    model = alloy_kernel.parse(HARD)
    with pytest.raises(KeyboardInterrupt):
        model.solve("hard", progress=lambda _: _thread.interrupt_main())
    assert model.solve("easy").outcome == "sat"


def test_a_solver_killed_at_work_gives_no_verdict():
    model = alloy_kernel.parse(HARD)
    result = model.solve("hard", progress=kill_solvers)
    assert result.outcome == "undecided"
    assert "killed" in result.reason
    assert model.solve("easy").outcome == "sat"


def test_stepping_goes_on_after_an_idle_solver_is_killed():
    instances = alloy_kernel.parse("sig A {} run {} for 4").solve(0).instances()
    sizes = []
    for instance in instances:
        sizes.append(instance.eval("#A"))
        kill_solvers()
    assert sorted(sizes) == [0, 1, 2, 3, 4]


def test_threads_do_not_mix_their_answers():
    model = alloy_kernel.parse("sig A {}")
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda n: model.solve(f"run {{ #A = {n} }} for 5"), range(12)))
    assert [result.outcome for result in results] == ["sat"] * 6 + ["unsat"] * 6


@pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL")
def test_no_solver_outlives_a_killed_parent():
    script = (
        f"import alloy_kernel; alloy_kernel.parse({HARD!r})"
        ".solve('hard', progress=lambda p: p.seconds > 1 and print(p.phase, flush=True))"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as parent:
        assert parent.stdout.readline() == b"solving\n"
        children = solvers(parent.pid)
        parent.send_signal(signal.SIGKILL)
    assert children
    _, alive = psutil.wait_procs(children, timeout=5)
    assert [child for child in alive if command_line(child)] == []


@pytest.mark.skipif(os.cpu_count() < 2, reason="a race needs two cores")
def test_a_rival_answers_where_the_first_solver_is_stuck():
    module = alloy_kernel.parse(HARD).module
    watch = Watch()
    encoding = Encoding(lower(module, module.commands[0], "exact"), watch)
    goal, marker = encoding.goal(1), encoding.circuit.input()
    encoding.solver.require_of_rival([-marker])
    try:
        assert encoding.solve([goal], rival=lambda: [goal, marker]) == (False, [marker])
    finally:
        watch.stop()


def test_a_large_run_is_answered_with_few_atoms_and_next_goes_on_to_all():
    model = alloy_kernel.parse("sig A {} fact { some A }")
    result = model.solve("run {} for 12")
    assert result.cost.variables == 4 and "Scope: 12 A" in str(result)
    assert sorted(each.eval("#A") for each in result.instances()) == list(range(1, 13))
    assert model.solve("run { #A = 11 } for 12").outcome == "sat"
