import pytest

import alloy_kernel

GRAPH = "sig N { e: set N } var sig On in N {}\n"


def solve(command):
    return alloy_kernel.parse(GRAPH).solve(command)


def witnesses(result):
    return {witness.variable.name for witness in result.instance.trace.witnesses}


def test_a_counterexample_names_the_variables_that_break_it():
    assert witnesses(solve("check { all a, b: N | b in a.e implies a in b.e }")) == {"a", "b"}


def test_only_the_part_that_fails_has_witnesses():
    result = solve("check { (all fine: N | fine in N) and (all bad: N | no bad.e) }")
    assert witnesses(result) == {"bad"}


def test_a_witness_is_found_in_a_later_state():
    result = solve("check { no On implies always all n: On | some n.e }")
    assert (witnesses(result), result.instance.length) == ({"n"}, 2)


@pytest.mark.parametrize(
    ("formula", "outcome"),
    [
        ("#N = 2 and all n: N | some s: set N | n in s and one s", "sat"),
        ("some N and all n: N | some s: set n.e | s != n.e and n.e in s", "unsat"),
        ("no On and after some On and (always some s: set N | s = On)", "sat"),
        ("no N or some r: N one -> one N | no r & iden", "sat"),
        ("one N and some r: N one -> one N | no r & iden", "unsat"),
        ("let p = (some s: set N | #s = 2) | p and one N", "unsat"),
        ("one N and some disj s, t: some N | s = s", "unsat"),
    ],
)
def test_an_existential_over_sets_is_chosen_for_each_binding(formula, outcome):
    assert solve(f"run {{ {formula} }}").outcome == outcome


def test_a_wide_existential_under_a_universal_is_chosen_for_each_binding():
    path = "all n: N | some a, b, c, d: N | a in n.e and b in a.e and c in b.e and d in c.e"
    assert solve(f"run {{ e in N one -> one N and {path} }} for exactly 6 N").outcome == "sat"
    assert solve(f"run {{ no ^e & iden and {path} }} for exactly 6 N").outcome == "unsat"


def test_a_call_that_is_shared_is_written_out_once():
    layers = [f"pred p{i + 1} {{ p{i} and (p{i} or no A) }}" for i in range(60)]
    model = alloy_kernel.parse("\n".join(["sig A {} pred p0 { some x: A | lone x }", *layers]))
    assert model.solve("run p60").outcome == "sat"


def test_calls_that_multiply_without_end_are_refused(monkeypatch):
    monkeypatch.setattr("alloy_kernel.logic.lower_expressions.MOST_UNFOLDINGS", 1000)
    layers = [f"pred p{i + 1}[s: set A] {{ p{i}[s.r] or p{i}[r.s] }}" for i in range(60)]
    text = "\n".join(["sig A { r: set A } pred p0[s: set A] { some s }", *layers])
    with pytest.raises(alloy_kernel.AlloyError, match="1,000 different calls"):
        alloy_kernel.parse(text).solve("run p60")
