"""`1.. steps`: what it proves and refutes, held against the bounded search."""

import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from support.agreement import seeds
from support.switches import ENGINES, switched

import alloy_kernel
from alloy_kernel.analysis.explanation import examine
from alloy_kernel.search.options import Options

STUTTER = "C.x' = C.x"
ROUND_30 = "C.x' = C.x.plus[1].rem[30]"


def counter(step, facts=""):
    return alloy_kernel.parse(
        f"one sig C {{ var x: Int }}\nfact {{ C.x = 0 and always ({step}) }}\n{facts}"
    )


def check(model, formula, scope=""):
    return model.solve(f"check {{ {formula} }} for {scope} 1.. steps")


def test_an_invariant_is_proved_for_any_length():
    result = check(counter(ROUND_30), "always C.x < 30")
    assert result.outcome == "unsat"
    assert "1.. steps" in str(result)
    assert "traces of any length" in str(result)


def test_a_violation_past_ten_steps_comes_with_a_shortest_trace():
    result = check(counter(f"{ROUND_30} or {STUTTER}"), "always C.x < 20")
    assert (result.instance.length, result.instance.loop) == (21, 20)
    assert result.instance.eval("C.x", state=20) == {(20,)}


def test_the_lasso_goes_on_past_the_violation_until_it_closes():
    result = check(counter(ROUND_30), "always C.x != 12")
    assert [(each.length, each.loop) for each in result.instances()] == [(30, 0)]


def test_a_long_trace_comes_back_from_an_executor():
    model = counter(ROUND_30, "check { always C.x != 12 } for 1.. steps")
    with ThreadPoolExecutor(1) as executor:
        assert model.solve_all(executor)[0].instance.length == 30


def test_a_violation_that_leads_only_to_deadlock_is_vacuous():
    model = counter(f"(C.x < 14 and C.x' = C.x.plus[1]) or (C.x = 0 and {STUTTER})")
    result = check(model, "always C.x < 13")
    assert result.outcome == "unsat"
    assert len(result.explanation.vacuity.dead_end.path.states) == 14
    assert "Every way on from state 13 ends in a deadlock" in str(result)


def test_a_refuting_lasso_is_fair():
    model = counter(f"{ROUND_30} or {STUTTER}", "fact { always eventually C.x = 0 }")
    assert check(model, "always C.x < 15").instance.length == 30
    assert check(model, "always C.x < 30").outcome == "unsat"


@pytest.mark.parametrize(
    "fact", ["always (C.x = 12 implies once C.x = 31)", "eventually always C.x'' = 40"]
)
def test_a_violation_that_another_fact_forbids_is_no_counterexample(fact):
    result = check(counter(f"{ROUND_30} or {STUTTER}", f"fact {{ {fact} }}"), "always C.x < 15")
    assert result.outcome == "unsat"


@pytest.mark.parametrize(
    "formula",
    [
        "eventually C.x = 20",
        "always C.x' != 31",
        "always (C.x = 20 implies once C.x = 19)",
        "always eventually C.x = 0",
        "always C.x < 30 and eventually C.x = 3",
    ],
)
def test_any_assertion_can_be_proved(formula):
    assert check(counter(ROUND_30), formula).is_pass


@pytest.mark.parametrize(
    "step",
    [
        "C.x' = C.x.plus[1]",
        "C.x' = C.x.next",
        "C.x' > C.x",
        "C.x' = C.x.plus[100]",
        "C.x' = C.x.plus[2].mul[C.x.plus[2]]",
        "C.x' = 100",
        "some n: Int | n = C.x.plus[1] and C.x' = n.rem[8]",
    ],
)
@pytest.mark.parametrize("claim", ["always C.x >= 0", "always eventually C.x >= 0"])
def test_a_stated_width_is_a_scope_even_if_it_blocks_a_step(step, claim):
    result = check(counter(f"{STUTTER} or ({step})"), claim, "4 Int,")
    assert result.outcome == "unsat"
    is_stored = "some n" not in step or "eventually" not in claim
    assert ("that `4 Int` lacks" in result.reason) or not is_stored


@pytest.mark.parametrize("engine", ENGINES)
def test_no_proof_is_owed_to_a_width_that_is_not_stated(engine):
    with switched(**ENGINES[engine]):
        endless = check(counter(f"{STUTTER} or C.x' = C.x.plus[9]"), "always C.x >= 0")
        doubling = counter(f"{STUTTER} or (C.x < 3 and C.x' = C.x.plus[2].mul[5])")
        through = counter(f"{STUTTER} or some n: Int | n = C.x.plus[7] and C.x' = n.rem[8]")
        assert endless.outcome == "undecided"
        assert check(doubling, "always C.x.rem[2] = 1 or always C.x < 3").outcome != "unsat"
        assert check(through, "always C.x != 1").outcome != "unsat"


@pytest.mark.parametrize(
    "step", ["C.x < 7 and C.x' = C.x.plus[1]", "C.x' = C.x.plus[1] and C.x' <= 7"]
)
def test_a_guard_at_the_edge_of_the_width_is_no_overflow(step):
    assert check(counter(f"{STUTTER} or ({step})"), "always C.x >= 0", "4 Int,").outcome == "unsat"


def test_wrapping_is_a_step_like_any_other():
    result = counter("C.x' = C.x.plus[1]").solve(
        "check { always C.x >= 0 } for 1.. steps", ints="wrap"
    )
    assert result.instance.length == 16


def test_declarations_and_appended_facts_hold_in_every_state():
    model = alloy_kernel.parse(
        """
        sig Cell { var marks: set Cell } { this not in marks and marks in marks' }
        fact { no marks }
        """
    )
    assert check(model, "always no iden & marks", "3 but").outcome == "unsat"


def test_every_configuration_is_searched():
    model = counter(
        f"{STUTTER} or (C.x < mul[4, #Big] and C.x' = C.x.plus[1])", "sig A {} sig Big in A {}"
    )
    assert check(model, "always C.x < 12", "2 but 6 Int,").outcome == "unsat"
    assert check(model, "always C.x < 12", "3 but 6 Int,").instance.length == 13
    assert check(model, "always C.x < 12", "1..3 A, 6 Int,").instance.length == 13


def test_a_witness_keeps_its_value_from_step_to_step():
    model = alloy_kernel.parse(
        """
        sig Node {}
        var sig Seen in Node {}
        fact { no Seen and some leader: Node | always Seen' = Seen + leader }
        """
    )
    assert check(model, "always lone Seen", "3 but").outcome == "unsat"
    assert (
        check(model, "all n: Node | always (n in Seen implies one Seen)", "3 but").outcome
        == "unsat"
    )


def test_several_invariants_are_proved_together():
    model = counter(ROUND_30, "sig Node {}")
    both = "always C.x >= 0 and (all n: Node | always (n in Node and C.x < {}))"
    assert check(model, both.format(30), "2 but").outcome == "unsat"
    assert check(model, both.format(29), "2 but").outcome == "sat"
    inside = "always C.x >= 0 and always (all n: Node | n in Node implies C.x < 30)"
    assert check(model, inside, "2 but").outcome == "unsat"


def test_the_system_may_be_the_assertions_premise():
    model = alloy_kernel.parse("one sig C { var x: Int }")
    premise = f"(C.x = 0 and always {ROUND_30}) implies"
    assert check(model, f"{premise} always C.x < 30").outcome == "unsat"
    assert check(model, f"{premise} always C.x < 29").outcome == "sat"


def test_a_run_finds_a_long_trace_or_none():
    model = counter(ROUND_30)
    assert model.solve("run {} for 1.. steps").instance.length == 30
    assert model.solve("run { eventually C.x = 31 } for 1.. steps").outcome == "unsat"


def test_undecided_says_how_far_it_got():
    model = alloy_kernel.parse(
        "one sig C { var x: Int } fact { C.x = 0 and always C.x' = C.x.plus[1].rem[100003] }"
    )
    heard = []
    result = model.prove(
        "check { always C.x != 99999 } for 20 Int", timeout=2, progress=heard.append
    )
    assert result.outcome == "undecided"
    assert re.match(r"No counterexample of up to \d+ steps? was found. ", result.reason)
    assert {each.phase for each in heard} == {"proving"}


def test_random_graphs_agree_with_the_bounded_search():
    """Of 14 states, so that no shortest lasso through a violation has more than 28."""
    outcomes = set()
    for random in seeds(12):
        edges = {(n, n + 1) for n in range(13) if random.random() < 0.97}
        edges |= {
            (random.randrange(5, 14), random.randrange(14)) for _ in range(random.randrange(4))
        }
        table = " + ".join(f"{a} -> {b}" for a, b in sorted(edges))
        fair = f"fact {{ always eventually C.x = {random.randrange(14)} }}"
        model = counter(f"C.x -> C.x' in {table}", random.choice(["", "", fair]))
        formula = f"always C.x != {random.randrange(7, 15)}"
        bounded = model.solve(f"check {{ {formula} }} for 5 Int, 42 steps")
        unbounded = check(model, formula, "5 Int,")
        outcomes.add(unbounded.outcome)
        assert unbounded.outcome == bounded.outcome, table
        if bounded.instance:
            assert unbounded.instance.length == bounded.instance.length, table
    assert {"sat", "unsat"} <= outcomes


ACTIONS = [
    "some n: Node - On | On' = On + n",
    "some n: On | On' = On - n + n.link",
    "On' = On.link",
    "On' = Node - On",
    "some s: set On | one On - s and On' = s",
    "lone On and On' = On + On.link",
]
INVARIANTS = ["lone On", "On != Node", "some On", "no On & On.link", "On in On.*link.link"]


def test_random_relational_systems_agree_with_the_bounded_search():
    """Three nodes have 8 states in each configuration."""
    for random in seeds(20):
        step = " or ".join(f"({each})" for each in random.sample(ACTIONS, random.randint(1, 2)))
        model = alloy_kernel.parse(
            "sig Node { link: lone Node } var sig On in Node {}\n"
            f"fact {{ {random.choice(['one On', 'no On'])} and always ({step}) }}"
        )
        formula = f"always {random.choice(INVARIANTS)}"
        bounded = model.solve(f"check {{ {formula} }} for 3 but 16 steps")
        assert check(model, formula, "3 but").outcome == bounded.outcome, (step, formula)


LEAPS = [
    "C.x' = C.x.mul[4] and C.x'.rem[2] = 0",
    "C.x'.minus[C.x] = C.x.mul[7]",
    "C.x' = C.x.mul[7] and C.x.mul[6] < C.x'",
]


def leaping(leap):
    """Each step needs several more bits, and tests the new number."""
    return alloy_kernel.parse(f"""
        one sig C {{ var x, n: Int }}
        pred init {{ C.x = 1 and C.n = 0 }}
        pred step {{ C.x' = C.x and C.n' = C.n or C.n < 12 and C.n' = C.n.plus[1] and {leap} }}
        fact {{ init and always step }}""")


@pytest.mark.parametrize("leap", LEAPS)
@pytest.mark.parametrize("engine", ENGINES)
def test_no_proof_is_owed_to_a_width_that_one_step_leaps_over(leap, engine):
    with switched(**ENGINES[engine]):
        assert check(leaping(leap), "always C.n < 12").outcome != "unsat"


@pytest.mark.parametrize("leap", LEAPS)
def test_no_other_pass_is_owed_to_such_a_width(leap):
    model = leaping(leap)
    assert model.solve("check { always C.n < 12 } for 13 steps").outcome == "sat"
    assert model.states("init step { C.n < 12 }").outcome == "sat"
    assert model.states("init step { C.n < 12 }", limit=1).outcome != "unsat"


def test_a_violation_too_deep_to_show_is_still_no_pass():
    model = counter("C.x = 0 and C.x' = 0 or C.x < 1101 and C.x' = C.x.plus[1]")
    result = check(model, "always C.x < 1100", "12 Int,")
    assert not result.is_pass
    assert "too long to show" in str(result)


def test_a_time_limit_does_not_make_a_vacuous_check_a_pass():
    answer = check(counter("C.x = 0 and C.x' = 0 or C.x = 0 and C.x' = 1"), "always C.x = 0").answer
    late = replace(answer, options=Options(timeout=1e-9), pass_kind="unexamined", cause=None)
    assert examine(late).answer.pass_kind == "vacuous"
