"""A time limit and Stop end the work at once, whatever it is."""

import gc
import subprocess
import sys
import threading
from unittest.mock import Mock

import pytest
from support.clock import Clock

import alloy_kernel
from alloy_kernel.instances.confirm import confirm
from alloy_kernel.instances.evaluation import apart, quantifier_code
from alloy_kernel.instances.evaluation.diagrams import Diagrams
from alloy_kernel.instances.evaluator import Evaluator
from alloy_kernel.sat.circuit import Circuit
from alloy_kernel.sat.numeric.numbers import OneHotInt, total
from alloy_kernel.sat.refinement import Refiner
from alloy_kernel.sat.solving import enumeration
from alloy_kernel.sat.solving.watch import OutOfTime, Watch
from alloy_kernel.search import optimum, tour, working
from alloy_kernel.search.options import Undecided

EVERY_RELATION = "sig N {} run { all r: N -> N | r in ^r } for exactly 3 N"
PATIENCE = 60  # seconds, after which a test that would hang fails


@pytest.fixture
def native_call(monkeypatch):
    """A closure of diagrams that does not return until it is released, and hears nothing."""
    call, own = Mock(entered=threading.Event(), released=threading.Event()), Diagrams.closure

    def closure(*arguments):
        call.thread = threading.current_thread()
        call.entered.set()
        call.released.wait(PATIENCE)
        call.finished(own(*arguments))

    call.start = lambda: monkeypatch.setattr(Diagrams, "closure", closure)
    yield call
    call.released.set()


@pytest.mark.parametrize("stop", [OutOfTime, KeyboardInterrupt])
def test_a_native_call_is_not_waited_for(stop, native_call):
    result = alloy_kernel.parse(EVERY_RELATION).solve()

    def tick():
        if native_call.entered.is_set():
            raise stop

    native_call.start()
    with pytest.raises(stop):
        confirm(result.answer.trace, result.command, tick)
    assert native_call.thread.is_alive()
    assert not native_call.thread.daemon  # or Python may crash as it exits
    native_call.released.set()
    native_call.thread.join(PATIENCE)
    assert not (native_call.thread.is_alive() or native_call.finished.called)


def test_ticks_that_count_as_work_do_not_depend_on_the_time(monkeypatch):
    result, counts = alloy_kernel.parse(EVERY_RELATION).solve(), set()
    for patience in (PATIENCE, 1e-6):
        monkeypatch.setattr(apart, "_PATIENCE", patience)
        evaluator, tick = Evaluator(result.answer.trace), Mock()
        evaluator.world.tick, evaluator.world.counts_ticks = tick, True
        assert evaluator.value(result.command.formula) is True
        counts.add(tick.call_count)
    assert len(counts) == 1


def test_sets_that_are_tried_one_by_one_are_cut_short(monkeypatch):
    model = alloy_kernel.parse("sig N {} run { all s: set N | s in N + s } for exactly 5 N")
    late = Clock(monkeypatch).runs_out_in(quantifier_code, "fits")
    assert (model.solve(timeout=60).outcome, len(late)) == ("undecided", 1)


@pytest.mark.parametrize(
    "walk", [(Refiner, "_relied_on"), (Circuit, "cone"), (Refiner, "_find_mirrors")]
)
def test_refinement_is_cut_short(walk, monkeypatch):
    model = alloy_kernel.parse("sig N { e: set N } run { all s: set N | s.e in s } for exactly 6 N")
    late = Clock(monkeypatch).runs_out_in(*walk)
    assert (model.solve(timeout=60).outcome, late) == ("undecided", [])


def test_the_value_of_an_objective_is_cut_short(monkeypatch):
    late = Clock(monkeypatch).runs_out_in(optimum, "objective_value")
    result = alloy_kernel.parse("sig N {} run {}").solve(maximize="sum n: N | 1", timeout=60)
    assert (result.outcome, late) == ("undecided", [])


def test_a_long_sum_that_needs_no_new_gate_is_cut_short():
    circuit = Circuit(Watch())
    circuit.watch.start(0)
    with pytest.raises(OutOfTime):
        total([OneHotInt(circuit, {0: 1})] * 1000, lambda a, b: a)


def test_the_clauses_of_a_step_are_cut_short(monkeypatch):
    monkeypatch.setattr(enumeration, "_CLAUSES_BETWEEN_CHECKS", 1)
    late = Clock(monkeypatch).runs_out_in(enumeration, "_encoded")
    model = alloy_kernel.parse("sig Lamp {} var sig Lit in Lamp {}")
    result = model.states("{ no Lit } { one Lit' - Lit } for exactly 3 Lamp", timeout=60)
    assert (result.outcome, late) == ("undecided", [])


@pytest.mark.parametrize("is_interrupted", [False, True])
def test_the_best_so_far_is_shown_with_no_more_solving(is_interrupted, monkeypatch):
    model = alloy_kernel.parse("sig N { e: set N } run { #e < 3 } for exactly 3 N, 5 Int")
    if is_interrupted:
        monkeypatch.setattr(optimum, "improve", Mock(side_effect=KeyboardInterrupt))
        with pytest.raises(alloy_kernel.BestSoFar) as stopped:
            model.solve(maximize="#e")
        result = stopped.value.result
    else:
        Clock(monkeypatch).runs_out_in(optimum, "improve")
        result = model.solve(maximize="#e", timeout=60)
    monkeypatch.setattr(tour, "shrink", None)
    monkeypatch.setattr(tour, "recall", recall := Mock(wraps=tour.recall))
    assert result.instance.eval("#e") == result.optimum
    assert not (result.is_optimal or recall.called)
    alike = model.solve(f"run {{ #e = {result.optimum} }} for exactly 3 N, 5 Int")
    shapes = len(list(result.instances()))
    monkeypatch.undo()
    assert shapes == len(list(alike.instances()))


@pytest.mark.parametrize("stop", [OutOfTime, KeyboardInterrupt])
def test_garbage_is_collected_after_the_answer(stop, monkeypatch):
    monkeypatch.setattr(working, "_MANY_YOUNG", 1000)
    monkeypatch.setattr(working, "Timer", timer := Mock())
    with pytest.raises((Undecided, KeyboardInterrupt)), working.working(Mock(), Watch()):
        raise stop([[] for _ in range(5000)])
    assert timer.call_args.args[1] is gc.collect
    assert gc.isenabled()
    assert not gc.get_freeze_count()


def test_the_command_line_waits_for_no_thread_that_was_left_behind():
    script = """import threading; from alloy_kernel import cli
cli.main = lambda: threading.Thread(target=threading.Event().wait).start() or print("said") or 3
cli.program()"""
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=PATIENCE)
    assert (ended.returncode, ended.stdout.strip()) == (3, b"said")
