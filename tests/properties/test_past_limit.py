"""With a tiny limit on states, the proofs must say what the full listing says."""

import re

import pytest
from support.agreement import seeds
from support.random_algorithms import Algorithm
from support.switches import switched
from test_systems import SCOPE, TESTS, random_system

import alloy_kernel
from alloy_kernel import check_pluscal


def findings(result):
    pattern = (
        r"^(`.*` (?:holds|is violated)|Line \d+: .*?(?= in (?:at least )?\d+ state)|Deadlock:)"
    )
    return set(re.findall(pattern, str(result), re.MULTILINE))


@pytest.mark.parametrize("binary_from_width", [1, 7])
def test_states_agrees_with_its_full_listing(binary_from_width):
    outcomes = set()
    for random in seeds(20):
        system, other = random_system(random), random.choice(list(TESTS))
        model = alloy_kernel.parse(system.text)
        request = f"init step {{ {system.invariant} }} {{ {other} }} for {SCOPE}"
        with switched(binary_from_width=binary_from_width):
            whole, cut = model.states(request), model.states(request, limit=random.randint(1, 2))
        assert cut.outcome == whole.outcome, (system.text, request)
        assert findings(cut) - {"Deadlock:"} == findings(whole) - {"Deadlock:"}, system.text
        if "At least" in str(cut):
            outcomes.add(cut.outcome)
    assert outcomes == {"sat", "unsat"}


def test_pluscal_agrees_with_its_full_listing():
    outcomes = set()
    for random in seeds(20):
        algorithm = Algorithm(random)
        if len(algorithm.search()[0]) < 400:
            text = algorithm.text(braces=True)
            text = text.replace("--algorithm", random.choice(["--algorithm", "--fair algorithm"]))
            whole, cut = check_pluscal(text), check_pluscal(text, limit=random.randint(1, 3))
            assert (cut.outcome, findings(cut)) == (whole.outcome, findings(whole)), text
            if "At least" in str(cut):
                outcomes.add(cut.outcome)
    assert outcomes == {"sat", "unsat"}
