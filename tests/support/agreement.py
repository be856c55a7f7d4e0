"""Holds the engine's answers against brute force."""

import os
from random import Random

from support.brute_force import answers, is_answer

from alloy_kernel.instances.shape import shape_of


def seeds(count):
    """Generators for `count` seeds. ALLOY_KERNEL_SEEDS=20 runs twenty times as many."""
    return map(Random, range(count * int(os.environ.get("ALLOY_KERNEL_SEEDS", "1"))))


def assert_same_verdict(result, traces, text):
    """`traces` are all that the model allows. Returns those that answer the command.

    Returns None where brute force can tell only that there are some, or not even that.
    """
    expected = answers(traces, result.command)
    may_fault = result.command.kind == "check" and result.scopes.ints == "exact"
    if may_fault and any(is_answer(trace, result.command) is None for trace in traces):
        assert result.outcome == "sat" or not expected, text
        return None
    assert result.outcome == ("sat" if expected else "unsat"), text
    if expected:
        assert result.instance.length == min(len(trace.states) for trace in expected), text
    return expected


def assert_same_shapes(result, expected, text):
    found = [shape_of(instance.trace) for instance in result.instances()]
    assert len(found) == len(set(found)), text
    assert set(found) == set(map(shape_of, expected)), text
