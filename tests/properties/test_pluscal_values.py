"""Random expressions over nested values: each final state is the one that Python computes."""

from itertools import product

from support.agreement import seeds
from support.random_values import DEFINITIONS, STARTS, any_expression, parsed

from alloy_kernel import AlloyError, check_pluscal


def test_an_expression_has_the_value_that_python_gives_it():
    compared = failing = 0
    for random in seeds(80):
        names = random.sample(sorted(STARTS), 3)
        text, evaluate = any_expression(
            random, {n: STARTS[n][0] for n in names}, random.choice([2, 3])
        )
        expected, fails = set(), False
        for values in product(*(STARTS[name][2] for name in names)):
            try:
                expected.add((*values, evaluate(dict(zip(names, values, strict=True)))))
            except LookupError:
                fails = True
        starts = "".join(rf"{name} \in {STARTS[name][1]}; " for name in names)
        algorithm = f"--algorithm A {{ variables {starts} out; {{ out := {text} }} }}"
        try:
            result = check_pluscal(DEFINITIONS + algorithm, "NULL=NULL")
        except AlloyError as error:
            assert "at most 5,000 values" in str(error), algorithm
            continue
        graph = result.report.graph
        ends = {tuple(parsed(graph.values(end)[n]) for n in (*names, "out")) for end in graph.ends}
        assert (result.outcome, ends) == ("sat" if fails else "unsat", expected), algorithm
        assert "Deadlock" not in str(result), algorithm
        compared, failing = compared + 1, failing + fails
    assert compared > 70
    assert 0 < failing < compared / 2
