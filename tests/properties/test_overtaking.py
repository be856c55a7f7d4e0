"""The room for an unstated width, against the least counterexample that plain counting finds."""

from operator import add, ge, le, mul, sub

from support.agreement import seeds

import alloy_kernel
from alloy_kernel.logic.integers import bits_for
from alloy_kernel.logic.lower import lower
from alloy_kernel.logic.room import needed_room

COUNTED = range(1, 3000)
LITERALS = [2, 3, 4, 5, 7, 9, 12, 20, 30, 50]
N = "n", lambda n: n


def divided(a, b):
    return a // b if a >= 0 else -(-a // b)


def literal(value):
    return str(value), lambda _: value


def number(random, leaves, depth):
    """Alloy text that reads `n`, and the same as a Python function."""
    if not depth:
        return random.choice(leaves)
    (a, f), (b, g) = number(random, leaves, depth - 1), number(random, leaves, depth - 1)
    k = random.choice(LITERALS)
    name, operation = random.choice([("plus", add), ("minus", sub), ("mul", mul)])
    return random.choice(
        [
            (f"{name}[{a}, {k}]", lambda n: operation(f(n), k)),
            (f"mul[{a}, {k}]", lambda n: f(n) * k),
            (f"{name}[{a}, {b}]", lambda n: operation(f(n), g(n))),
            (f"div[{a}, {k}]", lambda n: divided(f(n), k)),
            (f"(n > {k} implies {a} else {b})", lambda n: f(n) if n > k else g(n)),
            (f"(rem[n, {k}] = 0 implies {a} else {b})", lambda n: g(n) if n % k else f(n)),
        ]
    )


def recursive(random, name):
    """A function that adds up a gain on the way down to 0, and some calls of it."""
    text, gain = number(random, [N, N, literal(1), literal(0)], random.choice([0, 1, 1, 2]))
    k = random.choice([1, 1, 2, 5])
    step, lower_n = random.choice(
        [(f"minus[n, {k}]", lambda n: max(0, n - k))] * 3 + [("div[n, 3]", lambda n: n // 3)]
    )
    values = [0]
    for n in COUNTED:
        values.append(gain(n) + values[lower_n(n)])
    j = random.choice(LITERALS)
    calls = [
        *[(f"{name}[n]", values.__getitem__)] * 2,
        (f"{name}[minus[n, {j}]]", lambda n: values[max(0, n - j)]),
        (f"{name}[div[n, {j}]]", lambda n: values[n // j]),
    ]
    return (
        f"fun {name}[n: Int]: Int {{ n <= 0 implies 0 else plus[{text}, {name}[{step}]] }}",
        calls,
    )


def test_the_room_holds_the_least_counterexample_of_a_claim_about_recursion():
    late = 0
    for random in seeds(40):
        (first, of_first), (second, of_second) = recursive(random, "f"), recursive(random, "g")
        for _ in range(12):
            left, f = number(random, of_first, random.choice([0, 0, 1]))
            leaves = random.choice([[N], [N], of_second, [literal(random.choice(LITERALS))]])
            right, g = number(random, leaves, random.choice([1, 1, 2]))
            sign, holds = random.choice([("<=", le), (">=", ge)])
            least = next((n for n in COUNTED if not holds(f(n), g(n))), 0)
            if least >= 32:
                late += 1
                claim = f"all n: Int | n > 0 implies {left} {sign} {right}"
                model = alloy_kernel.parse(f"{first}\n{second}\ncheck {{ {claim} }}")
                problem = lower(model.module, model.commands[0], "exact")
                assert needed_room(problem).width >= bits_for(least), (first, second, claim)
    assert late >= 20
