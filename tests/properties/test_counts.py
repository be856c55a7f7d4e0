"""Random commands: the count is brute force's number of shapes, or truthfully says it is not."""

import pytest
from support.agreement import assert_same_verdict, seeds
from support.brute_force import all_traces, naive_shape
from support.random_formulas import Writer
from support.small_models import SETTINGS

import alloy_kernel


@pytest.mark.parametrize("name", SETTINGS)
def test_the_count_is_that_of_brute_force(name):
    declarations, scope, vocabulary = SETTINGS[name]
    model = alloy_kernel.parse(declarations)
    traces = all_traces(model.module, model.solve(f"run {{}} {scope}").scopes)
    bounds = set()
    for random in seeds(30):
        writer = Writer(random, **vocabulary)
        text = f"{writer.pick('run', 'check')} {{ {writer.formula(2)} }} {scope}"
        result = model.solve(text)
        if (expected := assert_same_verdict(result, traces, text)) is None:
            continue
        number = len(set(map(naive_shape, expected)))
        limit = max(1, number + random.choice([-1, 0, 1]))
        tally = result.count_instances(limit)
        truth = (number, "exactly") if number <= limit else (limit, "more than")
        assert (tally.number, tally.bound) == truth, text
        bounds.add(tally.bound)
    assert bounds == {"exactly", "more than"}


def test_no_exact_count_is_owed_to_an_unstated_width():
    model = alloy_kernel.parse("one sig O { n: Int }")
    bounds = set()
    for random in seeds(30):
        low, high, factor = random.randint(-7, 7), random.randint(-7, 7), random.randint(1, 3)
        formula = f"O.n > {low} and O.n.div[{factor}] < {high}"
        number = sum(int(n / factor) < high for n in range(low + 1, 100))
        tally = model.solve(f"run {{ {formula} }}").count_instances()
        assert tally.number == number if tally.is_exact else tally.number < number, formula
        bounds.add(tally.bound)
    assert bounds == {"exactly", "at least"}
