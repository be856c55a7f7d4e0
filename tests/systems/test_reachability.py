"""`%states`: its counts against plain searches, its verdicts and its refusals."""

from itertools import product

import pytest
from support.algorithms import LAMPS
from support.reachable import put, reachable

import alloy_kernel
from alloy_kernel import AlloyError

JUGS = """
one sig Jugs { var small, big: Int }
pred init { Jugs.small = 0 and Jugs.big = 0 }
pred become[s, b: Int] { Jugs.small' = s and Jugs.big' = b }
pred step {
  let s = Jugs.small, b = Jugs.big, up = smaller[s, 5.minus[b]], down = smaller[b, 3.minus[s]] |
    become[3, b] or become[s, 5] or become[0, b] or become[s, 0]
    or become[s.minus[up], b.plus[up]] or become[s.plus[down], b.minus[down]]
}
"""
COUNTER = "one sig C { var x: Int } pred init { C.x = 0 } pred up { C.x' = C.x.plus[1] }"


def states(text, request, **options):
    return alloy_kernel.parse(text).states(request, **options)


def test_states_that_rename_each_other_are_counted_apart():
    result = states(LAMPS, "init step for exactly 4 Lamp")
    assert (result.outcome, result.count, result.depth) == ("sat", 16, 4)
    assert "16 distinct states, depth 4\nNo deadlock." in str(result)


def test_each_configuration_is_counted():
    result = states(LAMPS, "init step for 2")
    assert result.count == 1 + 2 + 2 + 4
    assert "2 configurations with 2 distinct states each" in str(result)


def test_the_jugs_against_a_plain_search():
    def successors(state):
        s, b = state
        up, down = min(s, 5 - b), min(b, 3 - s)
        return [(3, b), (s, 5), (0, b), (s, 0), (s - up, b + up), (s + down, b - down)]

    depths = reachable([(0, 0)], successors)
    result = states(JUGS, "init step { Jugs.big != 4 }")
    assert (result.outcome, result.count, result.depth) == (
        "sat",
        len(depths),
        max(depths.values()),
    )
    assert len(result.report.run.rows) == min(depth for (_, b), depth in depths.items() if b == 4)
    assert "End: small = {3}, big = {4}" in str(result)


def test_static_fields_against_a_plain_search():
    model = """
    sig Node { link: lone Node }
    var one sig Token in Node {}
    pred pass { Token' = Token.link }
    """
    starts = product(product([None, 0, 1, 2], repeat=3), range(3))
    starts = [(links, at) for links, at in starts if at not in links]
    depths = reachable(starts, lambda s: [] if s[0][s[1]] is None else [put(s, 1, s[0][s[1]])])
    assert states(model, "{ no link.Token } pass for exactly 3 Node").count == len(depths)


def test_very_many_successors_are_each_found_once():
    assert states(LAMPS, "init { no Lit or Lit' = Lit } for exactly 10 Lamp").count == 1024


def test_the_search_goes_on_past_a_violation():
    result = states(LAMPS, "init step dim for exactly 4 Lamp")
    text = str(result)
    assert text.startswith("Counterexample found")
    assert "16 distinct states" in text
    assert "`dim` is violated in 5 states, first after 3 steps." in text
    assert [row[1][0][:6] for row in result.report.run.rows] == ["light["] * 3


def test_an_invariant_holds_for_any_length():
    text = str(states(LAMPS, "init step known dim for exactly 2 Lamp"))
    assert text.startswith("No counterexample found")
    assert "`dim` holds for traces of any length in this scope." in text


@pytest.mark.parametrize(
    ("invariant", "steps"), [("staysDim", 3), ("dark", 1), ("{ lone Lit }", 2)]
)
def test_an_invariant_may_be_an_assertion_or_have_parameters(invariant, steps):
    assert len(states(LAMPS, f"init step {invariant} for exactly 3 Lamp").report.run.rows) == steps


def test_a_deadlock_comes_with_its_path():
    result = states(LAMPS, "init light for exactly 2 Lamp")
    assert "Deadlock: no step is possible in 1 state, first after 2 steps." in str(result)
    assert len(result.report.run.rows) == 2


def test_the_bit_width_is_neither_a_deadlock_nor_a_proof():
    assert states(COUNTER, "init up { C.x >= 0 }").outcome == "undecided"
    result = states(COUNTER, "init up { C.x >= 0 } for 4 Int")
    assert (result.outcome, result.count) == ("undecided", 8)
    assert "blocked only by the bit width" in result.reason
    assert "deadlock" not in str(result).lower()
    assert "holds" not in str(result)


def test_facts_about_a_state_or_a_step_apply():
    assert states(LAMPS + "fact { always lone Lit }", "init step for exactly 3 Lamp").count == 4


def test_a_path_that_another_fact_forbids_is_no_counterexample():
    request = "init step dim for exactly 3 Lamp"
    allowed = states(LAMPS + "fact { always eventually no Lit }", request)
    forbidden = states(LAMPS + "fact { eventually always lone Lit }", request)
    assert (allowed.outcome, forbidden.outcome) == ("sat", "undecided")
    assert "the facts at model, line 12" in str(forbidden)


def test_atoms_that_come_and_go_keep_their_names():
    model = "var sig File {} pred add { File in File' and one File' - File }"
    graph = states(model, "{ no File } add for 2").report.graph
    assert {graph.values(state)["File"] for state in range(4)} == {
        "{}",
        "{File$0}",
        "{File$1}",
        "{File$0, File$1}",
    }


def test_with_no_initial_state_nothing_is_proved():
    result = states(LAMPS, "{ some Lit and no Lamp } step known")
    assert (result.outcome, result.count) == ("undecided", 0)


def test_past_the_limit_only_the_count_is_open():
    result = states(LAMPS, "init step known for exactly 6 Lamp", limit=20)
    assert str(result).startswith("No counterexample")
    assert "At least 20 distinct states" in str(result)
    assert "limit of 20 states" in states(LAMPS, "init step for exactly 6 Lamp", limit=20).reason
    assert states(LAMPS, "init step dark for exactly 6 Lamp", limit=20).outcome == "sat"
    assert states(LAMPS, "init step known for exactly 4 Lamp", limit=16).outcome == "unsat"


@pytest.mark.parametrize(
    ("request_", "quoted", "message"),
    [
        ("init", "init", "a step are needed"),
        ("init stpe", "stpe", "stpe"),
        ("init step for 2 Lmap", "Lmap", "Lmap"),
        ("init step for 5 steps", "for 5 steps", "leave out steps"),
        ("step step", "step", "initial condition must read one state"),
        ("init { eventually no Lit }", "{ eventually no Lit }", "a state and the next"),
        ("init { Lit'' = Lit }", "{ Lit'' = Lit }", "a state and the next"),
        ("init step blackout", "blackout", "invariant must read one state"),
        ("init step { dim", "init step { dim", "braces"),
        ("init light[l]", "[", "no name"),
    ],
)
def test_a_bad_request_is_refused_at_its_place(request_, quoted, message):
    with pytest.raises(AlloyError) as raised:
        states(LAMPS, request_)
    [diagnostic] = raised.value.diagnostics
    assert diagnostic.span.text == quoted
    assert message in diagnostic.message


def test_a_static_model_is_refused():
    with pytest.raises(AlloyError, match="no `var`"):
        states("sig A {} pred p {}", "p p")
