"""A solver that is dropped leaves no circuit behind, and swallows no interrupt."""

import gc

import alloy_kernel
from alloy_kernel.sat.solving import process
from alloy_kernel.sat.solving.solver import Solver


def test_a_dropped_circuit_is_freed_by_the_next_question_and_not_by_a_finalizer():
    def loaded():
        return {key for each in process._pool.idle for key in each.loaded}

    process.end_idle()
    model = alloy_kernel.parse("sig A { r: set A } run { #r = 2 }")
    assert model.solve().outcome == "sat"
    dropped = loaded()
    gc.collect()
    assert model.solve().outcome == "sat"
    assert dropped
    assert not dropped & loaded()
    assert not hasattr(Solver, "__del__")
