"""Each optimisation on, off and at tiny limits, alone and with others, against brute force."""

from dataclasses import fields
from itertools import cycle, islice

import pytest
from properties.test_declarations import random_model
from properties.test_formulas import GRAPH, SETTINGS, existential
from support.agreement import assert_same_shapes, assert_same_verdict, seeds
from support.brute_force import TooMany, all_traces
from support.planted import spelled_trace
from support.random_formulas import Writer
from support.switches import (
    ALONE,
    EXAMPLE_VALUES,
    REPLAY_VALUES,
    VALUES,
    outcome,
    random_switches,
    switched,
)

import alloy_kernel
from alloy_kernel.logic.switches import Switches


def test_every_switch_has_other_values_to_try():
    assert set(VALUES | REPLAY_VALUES | EXAMPLE_VALUES) == {
        field.name for field in fields(Switches)
    }
    for name, values in (VALUES | REPLAY_VALUES | EXAMPLE_VALUES).items():
        assert values and getattr(Switches(), name) not in values, name


def trials(count, each):
    """For each seed, some settings of one switch, taken in turn, and as many random settings."""
    alone = cycle(ALONE)
    for random in seeds(count):
        yield random, [*islice(alone, each), *(random_switches(random) for _ in range(each))]


def compare(model, text, traces, settings, ints="exact"):
    for switches in settings:
        with switched(**switches):
            result = model.solve(text, ints=ints)
            traces = assert_same_verdict(result, traces, (text, switches))
            if len(traces) < 8:
                assert_same_shapes(result, traces, (text, switches))
    return result.outcome


def compare_formulas(setting, write_formula):
    model = alloy_kernel.parse(setting.model)
    scope = setting.scope if "Int" in setting.scope else f"{setting.scope} but 3 Int"
    traces = all_traces(model.module, model.solve(f"run {{}} {scope}", ints=setting.ints).scopes)
    outcomes = set()
    for random, settings in trials(30, 3):
        formula = write_formula(Writer(random, **setting.vocabulary))
        outcomes.add(compare(model, f"run {{ {formula} }} {scope}", traces, settings, setting.ints))
    assert outcomes == {"sat", "unsat"}


@pytest.mark.parametrize("name", SETTINGS)
def test_first_order_formulas(name):
    def formula(writer):
        one, other = (writer.formula(SETTINGS[name].depth) for _ in range(2))
        return f"{one} and not {other}"

    compare_formulas(SETTINGS[name], formula)


def test_existentials_over_sets_and_relations():
    compare_formulas(GRAPH, lambda writer: existential(writer, writer.pick(1, 2)))


@pytest.mark.parametrize("time", [False, True], ids=["static", "temporal"])
def test_declarations(time):
    compared = tried = 0
    for random, settings in trials(50, 2):
        text, _, command = random_model(random, time).rpartition("\n")
        command += ", 3 Int"
        tried += 1
        try:
            model = alloy_kernel.parse(text)
            scopes = model.solve(command).scopes
            if sum(n for sig, n in scopes.limits.items() if not sig.parent) > 4:
                continue
            traces = all_traces(model.module, scopes, most=400)
        except (alloy_kernel.AlloyError, TooMany):
            continue
        compare(model, command, traces, settings)
        compared += 1
    assert compared > tried / 3


# Each has something for a switch to act on.
MODELS = {
    "two relations": ("sig A { f: lone A } sig S in A {}", "3 A"),
    "functions both ways": ("sig A { f: lone B } sig B { g: one A }", "3 A, 2 B"),
    "constant rows": (
        "sig A, B {} sig C { f: set A + B, g: lone B } fact { C -> A in f and #g < 2 and #f < 5 }",
        "exactly 1 A, exactly 2 B, exactly 2 C",
    ),
    "sliced children": ("abstract sig T {} sig A, B extends T {} sig S in T {}", "2 A, 2 B"),
    "shared children": ("sig T {} abstract sig U, V extends T {} sig A, B extends U {}", "3 T"),
    "an ordering": (
        "open util/ordering[T] abstract sig T {} sig A extends T {} one sig B extends T {}",
        "3 T, 2 A",
    ),
    "definitions": ("sig A { f: lone A, g = f.@f + this }", "2 A"),
    "listed integers": ("sig A { n: lone -1 + 1 }", "3 A"),
    "traces": ("sig A {} var sig P in A {} var lone sig Q in A {} fact { Q in P }", "2 A, 2 steps"),
}


@pytest.mark.parametrize("name", MODELS)
def test_each_instance_is_found_when_it_is_the_only_one(name):
    text, scope = MODELS[name]
    model, scope = alloy_kernel.parse(text), f"for {scope}, 2 Int"
    traces = all_traces(model.module, model.solve(f"run {{}} {scope}").scopes)
    for random, settings in trials(len(ALONE), 1):
        command = f"run {{ {spelled_trace(random, random.choice(traces))} }} {scope}"
        for switches in settings:
            assert outcome(model, command, switches) == "sat", (command, switches)
    for random in seeds(2):
        with switched(**(switches := random_switches(random))):
            assert_same_shapes(model.solve(f"run {{}} {scope}"), traces, switches)
