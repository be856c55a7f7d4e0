"""Recursion: its values, calls that never end, and its limits."""

from concurrent.futures import ThreadPoolExecutor

import pytest

import alloy_kernel
from alloy_kernel.logic.room import needed_room

MODEL = alloy_kernel.parse("""
sig N { tail: lone N, kids: set N, v: Int }
fun length[c: lone N]: Int { no c implies 0 else length[c.tail].plus[1] }
fun counted[c: lone N, n: Int]: Int { no c implies n else counted[c.tail, n.plus[1]] }
fun lastValue[c: N]: Int { no c.tail implies c.v else lastValue[c.tail] }
pred reaches[a, b: N] { a = b or some c: a.kids | reaches[c, b] }
fun total[s: set Int]: Int { no s implies 0 else plus[max[s], total[s - max[s]]] }
fun fib[n: Int]: Int { n < 2 implies n else plus[fib[minus[n, 1]], fib[minus[n, 2]]] }
fun sumTo[n: Int]: Int { n = 0 implies 0 else plus[n, sumTo[minus[n, 1]]] }
fun ack[m, n: Int]: Int { m = 0 implies plus[n, 1]
  else n = 0 implies ack[minus[m, 1], 1] else ack[minus[m, 1], ack[m, minus[n, 1]]] }
fun cycle[n: Int]: Int { n = 1 implies 0 else cycle[rem[plus[n, 2], 6]] }
fun squared[n: Int]: Int { squared[mul[n, n]] }
fun added[n, so_far: Int]: Int { n <= 0 implies so_far else added[minus[n, 1], plus[so_far, n]] }
fun climb[i, n: Int]: Int { i = n implies 0 else climb[plus[i, 1], n] }
fun steps_[n: Int]: Int { n <= 0 implies 0 else plus[1, steps_[minus[n, 1]]] }
fun log[n: Int]: Int { n <= 1 implies 0 else plus[1, log[div[n, 2]]] }
fun twoTo[n: Int]: Int { n <= 0 implies 1 else mul[2, twoTo[minus[n, 1]]] }
fun positives[c: lone N]: set Int { no c implies { i: Int | i > 0 } else positives[none] }
pred acyclic { no ^tail & iden }
""")


@pytest.mark.parametrize(
    "command",
    [
        "check { acyclic implies all c: N | length[c] = #c.*tail } for 8 expect 0",
        "run { some c: N | length[c] = 25 } for 25 expect 1",
        "check { acyclic implies all c: N | counted[c, 0] = length[c] } for 6 expect 0",
        "check { acyclic implies all c: N | lastValue[c] in c.*tail.v } for 4 expect 0",
        "check { all a, b: N | b in a.*kids implies reaches[a, b] } for 5 expect 0",
        "run { some a, b: N | b not in a.*kids and reaches[a, b] } for 5 expect 0",
        "check { total[N.v] = sum[N.v] } for 3 but 4 Int expect 0",
        "check { fib[50] = 12586269025 and ack[2, 3] = 9 and sumTo[100] = 5050 } expect 0",
        "check { all n: Int | n >= 0 implies mul[2, sumTo[n]] = mul[n, plus[n, 1]] } expect 0",
        "check { all n: Int | twoTo[n] > n } expect 0",
        "check { all c: N | mul[7, 7] in positives[c] } expect 0",
        # No pass is owed to the bit width, which none of these states.
        "check { all a, b: N | a.v = 15 implies b.v != fib[a.v] } expect 1",
        "check { all a: N | a.v != fib[20] } expect 1",
        "check { all n: Int | n >= 0 implies sumTo[n] < 500 } expect 1",
        "check { all n: Int | n > 0 implies sumTo[n] <= mul[100, n] } expect 1",
        "check { all n: Int | n > 0 implies div[sumTo[n], 20] <= mul[2, n] } expect 1",
        "check { all n: Int | n > 0 implies sumTo[n] < mul[40, steps_[n]] } expect 1",
    ],
)
def test_verdicts(command):
    result = MODEL.solve(command)
    assert result.outcome == ("sat" if result.command.expect else "unsat")
    assert not result.is_vacuous


@pytest.mark.parametrize(
    ("claim", "reason"),
    [
        ("all c: N | length[c] >= 0", "`length` calls itself with the same arguments"),
        ("all a, b: N | reaches[a, b] iff b in a.*kids", "`reaches` calls itself with the same"),
        ("cycle[0] = 0", "`cycle` calls itself with the same arguments"),
        ("all n: Int | sumTo[n] >= 0", "`sumTo` calls itself with ever larger numbers"),
        ("climb[3, 1] = 0", "`climb` calls itself with ever larger numbers"),
        ("squared[2] > 0", "`squared` calls itself with ever larger numbers"),
    ],
)
def test_a_call_that_never_ends_refutes_a_check(claim, reason):
    result = MODEL.solve(f"check {{ {claim} }}")
    assert result.outcome == "sat"
    assert reason in str(result)


def test_a_call_that_never_ends_satisfies_no_run():
    for formula in ("length[c] > 0", "not length[c] > 0"):
        assert MODEL.solve(f"run {{ some c: N | c.tail = c and {formula} }}").outcome == "unsat"


@pytest.mark.parametrize("command", ["check { sumTo[400] = 80200 }", "run { sumTo[400] = 80200 }"])
def test_calls_past_the_limit_give_no_wrong_verdict(command):
    result = MODEL.solve(command)
    assert result.outcome != ("sat" if command.startswith("check") else "unsat")
    assert result.outcome == "sat" or "`sumTo` may call itself more than 320 deep" in result.reason


@pytest.mark.parametrize("claim", ["added[2000, 0] > 0", "climb[0, mul[50, 50]] = 0"])
def test_a_growing_argument_on_the_way_to_a_base_case_is_no_counterexample(claim):
    assert MODEL.solve(f"check {{ {claim} }}").outcome == "undecided"


def test_no_pass_is_owed_to_a_width_that_keeps_calls_shallow():
    result = MODEL.solve("check { all n: Int | steps_[n] < mul[7, mul[7, mul[7, 7]]] }")
    assert result.outcome == "undecided"
    assert "may need 14 bits" in result.reason
    problem = MODEL.solve("check { all n: Int | log[n] < 40 } for 7 Int")._answer.problem
    assert needed_room(problem).width >= 42


def test_advice_on_depth_fits_a_function_without_numbers():
    model = alloy_kernel.parse("""open util/ordering[T] sig T {}
        pred grounded[t: T] { t = first or grounded[t.prev] }""")
    reason = model.solve("check { grounded[last] } for 330").reason
    assert reason.endswith("more than 320 deep. Use a smaller scope.")


def test_next_and_counts_follow_deeper_calls_than_the_first_instance_needs():
    result = MODEL.solve("run { no tail + kids and steps_[N.v] > 0 } for exactly 1 N, 7 Int")
    assert sorted(each.eval("sum[N.v]") for each in result.instances()) == list(range(1, 64))
    tally = result.count_instances()
    assert (tally.bound, tally.number) == ("exactly", 63)


def test_a_number_that_runs_away_is_shown_from_a_pool_and_next_claims_no_end():
    model = alloy_kernel.parse("""sig A { v: Int } check { all a: A | down[a.v] = 0 }
        fun down[n: Int]: Int { n = 0 implies 0 else down[minus[n, 1]] }""")
    with ThreadPoolExecutor(1) as pool:
        (result,) = model.solve_all(executor=pool)
    assert result.instance.eval("$a.v < 0") is True
    with pytest.raises(alloy_kernel.Undecided, match="more than 320 deep"):
        list(result.instances())
    assert "ever larger numbers" in str(model.solve(0, maximize="#A"))


def test_the_best_value_may_lie_past_the_first_depth():
    result = MODEL.solve("run { one N and N.v >= 0 } for 1 but 6 Int", maximize="sumTo[N.v]")
    assert (result.optimum, result.is_optimal) == (31 * 32 // 2, True)


def test_an_example_follows_deep_calls():
    model = alloy_kernel.parse("""one sig K { n, sum_: Int } fact { K.sum_ = up[K.n] }
        fun up[n: Int]: Int { n <= 0 implies 0 else plus[n, up[minus[n, 1]]] }""")
    assert model.example("n = K -> 30\nsum_ = K -> 465").outcome == "sat"
    assert model.example("n = K -> 30\nsum_ = K -> 464").outcome == "unsat"


SYSTEM = """
sig P { var up: lone P }
fun depth[p: lone P]: Int { no p implies 0 else plus[1, depth[p.up]] }
pred init { no up }
pred link[p, q: P] { p not in q.*up and no p.up and up' = up + p -> q }
pred step { up' = up or some p, q: P | link[p, q] }
pred bounded { all p: P | depth[p] <= #P }
pred flat { all p: P | depth[p] < 3 }
pred later[p: lone P] { no p or after later[p.up] }
pred primed[p: lone P] { no p or (some p' and primed[p.up]) }
"""


@pytest.mark.parametrize(("invariant", "outcome"), [("bounded", "unsat"), ("flat", "sat")])
def test_every_engine_for_systems_takes_recursion(invariant, outcome):
    model = alloy_kernel.parse(SYSTEM)
    claim = f"check {{ init and always step implies always {invariant} }} for 3"
    assert model.solve(claim).outcome == model.prove(claim).outcome == outcome
    assert model.states(f"init step {invariant} for 3").outcome == outcome
    log = [{"action": "link", "args": {"p": p, "q": q}} for p, q in ("ab", "bc")]
    assert model.replay(log, system=f"init step {invariant}").outcome == (
        "sat" if outcome == "unsat" else "unsat"
    )


def test_engines_for_systems_take_an_argument_that_only_the_steps_keep_lone():
    model = alloy_kernel.parse(SYSTEM.replace("var up: lone P", "var up: set P"))
    assert model.states("init step bounded for 3").outcome == "unsat"
    claim = "check { init and always step implies always bounded } for 3"
    assert model.prove(claim).outcome == "unsat"


def test_a_proof_of_liveness_takes_recursion():
    model = alloy_kernel.parse(SYSTEM + "fact { always no iden & ^up }")
    assert model.prove("check { eventually always bounded } for 3").outcome == "unsat"


def test_engines_for_systems_follow_calls_past_the_first_depth():
    model = alloy_kernel.parse("""one sig C { var n: Int }
        fun up[k: Int]: Int { k <= 0 implies 0 else plus[k, up[minus[k, 1]]] }
        pred init { C.n = 0 }
        pred tick { C.n' = (up[C.n] < 300 implies plus[C.n, 1] else 0) }
        pred small { up[C.n] <= 300 }""")
    listed = model.states("init tick small for 6 Int")
    assert (listed.outcome, listed.count) == ("unsat", 25)
    assert model.testgen("init tick for 6 Int").states == 25
    assert model.induct("init tick small for 6 Int").outcome == "unsat"
    run = "run { init and always tick and eventually C.n = 24 } for 6 Int"
    assert model.prove(run).instance.length == 25


@pytest.mark.parametrize(("name", "place"), [("later", "later[p.up]"), ("primed", "primed[p.up]")])
def test_recursion_from_state_to_state_is_refused_at_the_call(name, place):
    model = alloy_kernel.parse(SYSTEM)
    with pytest.raises(alloy_kernel.AlloyError) as caught:
        model.solve(f"run {name}")
    assert caught.value.diagnostics[0].span.text == place
    with pytest.raises(alloy_kernel.AlloyError, match="from one state to another"):
        model.solve("run { some p: P | up != up' and no p.up and some p.up' }").instance.eval(
            f"all p: P | {name}[p.up]"
        )


def test_all_integers_stay_all_integers_inside_a_call():
    model = alloy_kernel.parse("""sig N { up: lone N } fact { no ^up & iden }
        pred has[n: lone N, s: set Int] { no n implies mul[7, 7] in s else has[n.up, s] }""")
    assert model.solve("check { all n: N | has[n, Int] }").outcome == "unsat"
    assert model.solve("run { some n: N | not has[n, Int] } for 3 but 4 Int").outcome == "unsat"
    assert model.solve("run { some n: N | has[n, Int] }").outcome == "sat"
