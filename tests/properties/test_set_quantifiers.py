"""Quantifiers over sets, expanded or refined, against trying every set in every instance."""

from dataclasses import replace

import pytest
from properties.test_formulas import SETTINGS, compare
from support.agreement import seeds
from support.brute_force import all_traces
from support.random_formulas import Writer
from support.switches import switched

import alloy_kernel
from alloy_kernel.instances.evaluation import quantifier_code
from alloy_kernel.instances.evaluation.all_sets import SymbolicEvaluator
from alloy_kernel.instances.evaluator import Evaluator

SETS = {
    "static": (("A", "A - S", "S + A.r"), ("A", "A - B")),
    "three atoms": (("A", "A.r"), ()),
    "exact integers": (("A", "n.Int"), ()),
    "wrapping integers": (("A", "n.Int"), ()),
    "long lassos": (("A", "P"), ()),
    "varying atoms": (("A", "A.r"), ()),
}


def setting_for(name):
    setting = SETTINGS[name]
    return replace(setting, vocabulary={**setting.vocabulary, "sets": SETS[name]}, commands=20)


def formula(writer):
    inner = f"({writer.over_sets(writer.pick(1, 1, 2))})"
    forms = [inner, f"not {inner}", f"{inner} iff {writer.formula(0)}"]
    return writer.pick(*forms, *[f"always {inner}", f"eventually not {inner}"] * writer.time)


@pytest.mark.parametrize(
    "switches",
    [{"few_tuples": 0}, {"few_tuples": 0, "mirrors_witnesses": False}, {"few_tuples": 12}],
    ids=str,
)
@pytest.mark.parametrize("name", SETS)
def test_the_search_agrees_with_brute_force(name, switches):
    with switched(**switches):
        compare(setting_for(name), lambda w: f"{w.pick('run', 'check')} {{ {formula(w)} }}")


def test_refinement_agrees_with_bit_vectors():
    setting = setting_for("exact integers")

    def command(writer):
        name, inner = writer.with_integer()
        word = writer.pick("all", "some", "one", "lone")
        return f"run {{ {word} {name}: set (A.n + 1) | {inner.formula(1)} }}"

    with switched(few_tuples=0, binary_from_width=1):
        compare(setting, command)


@pytest.mark.parametrize("name", SETS)
def test_all_sets_at_once_are_evaluated_as_each_by_itself(name, monkeypatch):
    setting, truths = setting_for(name), []
    own_truth = SymbolicEvaluator.truth

    def noted(*arguments):
        truths.append(own_truth(*arguments))
        return truths[-1]

    monkeypatch.setattr(SymbolicEvaluator, "truth", noted)
    model = alloy_kernel.parse(setting.model)
    scopes = model.solve(f"run {{}} {setting.scope}", ints=setting.ints).scopes
    traces = all_traces(model.module, scopes)
    for random in seeds(25):
        text = f"run {{ {formula(Writer(random, **setting.vocabulary))} }} {setting.scope}"
        sample, values = random.sample(traces, 3), []
        for few in (0, 10**9):
            monkeypatch.setattr(quantifier_code, "FEW_SETS", few)
            command = model.solve(text, ints=setting.ints).command
            values.append([Evaluator(trace).value(command.formula) for trace in sample])
        assert values[0] == values[1], text
    assert set(truths) == {True, False}
