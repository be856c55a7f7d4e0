"""Every operator on every pair of operands at bit width 3, in both settings of `ints`."""

from itertools import product

import pytest
from support.traces import trace_of

import alloy_kernel
from alloy_kernel.instances.evaluator import Evaluator

OPERATORS = ["fun/add", "fun/sub", "fun/mul", "fun/div", "fun/rem", "<<", ">>", ">>>"]
OPERANDS = list(product(range(-4, 4), repeat=2))


@pytest.mark.parametrize("ints", ["exact", "wrap"])
@pytest.mark.parametrize("operator", OPERATORS)
def test_every_pair_of_operands(operator, ints):
    model = alloy_kernel.parse(f"one sig P {{ a, b: Int }} fun f: Int {{ P.a {operator} P.b }}")
    values = {}
    for a, b in OPERANDS:
        state = {"P": "P$0", "a": f"P$0->{a}", "b": f"P$0->{b}"}
        trace = trace_of(model.module, state, ints=ints, bitwidth=3)
        values[f"(P.a = {a} and P.b = {b})"] = Evaluator(trace).value(
            model.module.functions[0].body
        )

    def outcome(formula):
        return model.solve(f"run {{ {formula} }} for 3 Int", ints=ints).outcome

    defined = {pair: value for pair, value in values.items() if value is not None}
    wrong = [f"({pair} and f != {value})" for pair, value in defined.items()]
    valued = [f"({pair} and (f = 0 or f != 0))" for pair in values if pair not in defined]
    assert outcome(" or ".join(wrong + valued)) == "unsat"
    everywhere = model.solve("run { f = 0 or f != 0 } for 3 Int", ints=ints)
    assert len(list(everywhere.instances())) == len(defined)
