"""Holds the engine's answers against brute force."""

import os
from random import Random

from support.brute_force import answers

from alloy_kernel.instances.shape import shape_of


def seeds(count):
    """Generators for `count` seeds. ALLOY_KERNEL_SEEDS=20 runs twenty times as many."""
    return map(Random, range(count * int(os.environ.get("ALLOY_KERNEL_SEEDS", "1"))))


def assert_same_verdict(result, traces, text):
    """`traces` are all that the model allows. Returns those that answer the command."""
    expected = answers(traces, result.command)
    assert result.outcome == ("sat" if expected else "unsat"), text
    if expected:
        assert result.instance.length == min(len(trace.states) for trace in expected), text
    return expected


def assert_same_shapes(result, expected, text):
    found = [shape_of(instance.trace) for instance in result.instances()]
    assert len(found) == len(set(found)), text
    assert set(found) == set(map(shape_of, expected)), text
