"""No pass is owed to a width that we chose: a much greater one finds no counterexample either."""

import pytest
from support.agreement import seeds

import alloy_kernel

COMPARISONS = ["=", "=", "=", "<", ">", ">=", "!="]


def literal(random):
    return random.choice([random.randint(-9, 9), random.randint(2, 7), random.randint(10, 130)])


def number(random, names, depth):
    if depth == 0:
        return random.choice([*names, *names, f"({literal(random)})", "(#Crowd)"])
    left = number(random, names, depth - 1)
    operator = random.choice(["plus", "plus", "minus", "mul", "mul", "div"])
    if operator in ("mul", "div"):
        return f"{operator}[{left}, {literal(random) or 1}]"
    return f"{operator}[{left}, {number(random, names, random.randrange(depth))}]"


def static_model(random):
    """Each field is tied to those before it, so the numbers grow along a chain."""
    names, rules = ["R.a"], [f"R.a {random.choice(COMPARISONS)} {literal(random)}"]
    for name in ("R.b", "R.c", "R.d")[: random.randint(1, 3)]:
        own = random.choice([name, name, name, number(random, [name], 1)])
        other = number(random, names, random.randint(0, 2))
        rules.append(f"{own} {random.choice(COMPARISONS)} {other}")
        names.append(name)
    claim = f"{number(random, names, 1)} {random.choice(COMPARISONS)} {number(random, names, 0)}"
    text = "sig Crowd {} one sig R { a, b, c, d: Int }"
    return text, f"check {{ {' and '.join(rules)} implies {claim} }} for 9 but {{}}"


def temporal_model(random):
    """The claim counts steps, so no literal tells how far the number gets."""
    step = f"R.x' {random.choice(['=', '=', '>', '<'])} {number(random, ['R.x'], 2)}"
    text = f"""
        sig Crowd {{}} one sig R {{ var x, n: Int }}
        pred rest {{ R.x' = R.x and R.n' = R.n }}
        fact {{ R.x = {literal(random)} and R.n = 0 }}
        fact {{ always (rest or ({step} and R.n' = R.n.plus[1])) }}
    """
    return text, f"check {{ always R.n < {random.choice([2, 2, 3])} }} for 9 but 3 steps, {{}}"


@pytest.mark.parametrize("write", [static_model, temporal_model])
def test_an_unstated_width_hides_no_counterexample(write):
    outcomes = set()
    for random in seeds(60 if write is static_model else 30):
        text, command = write(random)
        model = alloy_kernel.parse(text)
        chosen = model.solve(command.replace("{}", "9 Crowd"))
        if chosen.outcome == "unsat":
            assert model.solve(command.replace("{}", "30 Int")).outcome == "unsat", (text, command)
        outcomes.add((chosen.outcome, chosen.scopes.bitwidth > 8))
    assert {("sat", True), ("sat", False), ("unsat", True)} <= outcomes
