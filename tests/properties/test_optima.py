"""Random commands and numbers: the optimum, and the instances that have it, are brute force's."""

import pytest
from support.agreement import assert_same_shapes, seeds
from support.brute_force import all_traces, answers, is_answer, subsets
from support.random_formulas import Writer
from support.small_models import SETTINGS

import alloy_kernel
from alloy_kernel.instances.evaluator import Evaluator

BEST = {"minimize": min, "maximize": max}


def random_number(writer):
    if writer.integers:
        return writer.number(2)
    name, inner = writer.with_variable(1)
    counts = f"#({writer.set(writer.pick(1, 2), 2)}), #{{ {name}: A | {inner.formula(1)} }}"
    return f"{writer.pick('plus', 'minus', 'mul', 'div')}[{counts}]"


@pytest.mark.parametrize(
    ("name", "ints"), [*((name, "exact") for name in SETTINGS), ("integers", "wrap")]
)
def test_the_optimum_and_its_instances_are_those_of_brute_force(name, ints):
    declarations, scope, vocabulary = SETTINGS[name]
    scope += "" if "Int" in scope else " but 4 Int"  # or `#iden` would have no optimum
    model = alloy_kernel.parse(declarations)
    traces = all_traces(model.module, model.solve(f"run {{}} {scope}", ints=ints).scopes)
    optima = set()
    for random in seeds(40):
        writer = Writer(random, **vocabulary)
        command = f"{writer.pick('run', 'check')} {{ {writer.formula(2)} }} {scope}"
        sense, number = writer.pick(*BEST), random_number(writer)
        text = f"%{sense} {{{number}}} {command}"
        result = model.solve(command, ints=ints, **{sense: number})
        if any(is_answer(trace, result.command) is None for trace in traces):
            continue
        found = answers(traces, result.command)
        assert result.outcome == ("sat" if found else "unsat"), text
        values = [Evaluator(trace).value(result.command.objective.number) for trace in found]
        best = BEST[sense]((each for each in values if each is not None), default=None)
        assert (result.optimum, result.is_optimal) == (best, best is not None), text
        if best is not None:
            as_good = [trace for trace, value in zip(found, values, strict=True) if value == best]
            assert result.instance.length == min(len(each.states) for each in as_good), text
            assert_same_shapes(result, as_good, text)
        optima.add(best)
    assert len(optima) > 3


def test_the_best_witness_is_that_of_brute_force():
    for random in seeds(15):
        weights = {f"I{index}": random.randint(1, 40) for index in range(7)}
        worths = {item: random.randint(-20, 300) for item in weights}
        room = random.randint(0, 120)
        model = alloy_kernel.parse(
            "abstract sig Item { weight, worth: Int }"
            + "".join(
                f" one sig {item} extends Item {{}} {{ weight = {weight} worth = {worths[item]} }}"
                for item, weight in weights.items()
            )
            + f" pred pack[bag: set Item] {{ (sum i: bag | i.weight) <= {room} }} run pack"
        )
        bags = (bag for bag in subsets(weights) if sum(map(weights.get, bag)) <= room)
        best = max(sum(map(worths.get, bag)) for bag in bags)
        result = model.solve(maximize="sum i: bag | i.worth")
        assert (result.optimum, result.is_optimal) == (best, True)
        assert result.instance.eval("sum i: $pack_bag | i.worth") == best


def test_no_optimum_is_owed_to_an_unstated_width():
    model = alloy_kernel.parse("one sig O { n: Int }")
    proofs = set()
    for random in seeds(30):
        high, factor = random.randint(-7, 7), random.choice([-7, -3, 2, 5, 7])
        formula = f"O.n.div[{factor}].div[7] < {high}"
        allowed = [n for n in range(-1000, 1001) if int(int(n / factor) / 7) < high]
        for sense, best in BEST.items():
            result = model.solve(f"run {{ {formula} }}", **{sense: "O.n"})
            assert result.optimum in allowed, formula
            assert result.is_optimal == (abs(best(allowed)) < 1000), formula
            assert result.optimum == best(allowed) or not result.is_optimal, formula
            proofs.add(result.is_optimal)
    assert proofs == {True, False}
