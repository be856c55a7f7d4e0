"""Logs held against models: the verdict, the line at fault, and the words."""

from random import Random

import pytest
from support.logs import POOL, churn, event, toggles
from support.switches import switched

import alloy_kernel
from alloy_kernel import AlloyError, parse
from alloy_kernel.diagnostics import EngineBug
from alloy_kernel.instances.evaluation import formula_code
from alloy_kernel.sat.solving.solver import SatAnswer
from alloy_kernel.sat.solving.watch import TooLarge
from alloy_kernel.systems.replay import following, stretch


def fault(model, events, system=None, **options):
    """The line that is refused, or None if the log is allowed."""
    result = parse(model).replay(events, system, **options)
    assert result.outcome == ("unsat" if result.replay.line else "sat"), str(result)
    return result.replay.line


def test_an_allowed_log_is_a_trace_with_its_own_names():
    result = parse(POOL).replay([event("put", k="a"), event(state={"Held": [["a"], ["b"]]})])
    assert str(result).startswith("Instance found: the model allows the log (2 events)")
    assert list(map(str, result.instance.actions)) == ["put[a]", "put[b]"]
    assert result.instance.eval("Held - a", 2) == {("b",)}
    assert "for ever" not in str(result.instance) and "State 2" not in str(result)


def test_a_refusal_has_the_line_the_state_before_and_the_false_conjunct():
    events = [event("put", {"Held": ["a"]}, k="a"), event("put", k="a"), event("drop", k="z")]
    result = parse(POOL).replay(events)
    assert str(result).startswith("No instance found: the model refuses line 2 of the log")
    assert result.explain().split("\n")[1:] == [
        "The state before it is state 1:",
        "  Held = {a}",
        "  Key = {a, z}",
        "Why `put[a]` does not fit:",
        "  `put[k]` is false  [model, line 9]",
        "    `k not in Held` is false  [model, line 4]",
        "      k = {a}",
        "      Held = {a}",
    ]
    assert result.instance.length == 2


def test_a_hidden_relation_is_not_blamed_for_one_that_is_given():
    model = """
        sig Key {} var sig Held in Key {} one sig C { var size: Int }
        pred put[k: Key] { Held' = Held + k
                           C.size' = #Held' }
        fact { no Held and C.size = 0 and always (some k: Key | put[k]) }"""
    text = parse(model).replay([event("put", {"size": [["C", 2]]}, k="a")]).explain()
    assert "`C.size' = #Held'` is false" in text and "#Held' = 1" in text


def test_an_empty_log_needs_only_an_initial_state():
    assert "The log has no event" in str(parse(POOL).replay([]))
    result = parse(POOL + "fact { some Held }").replay([])
    assert (result.outcome, result.instance) == ("unsat", None)
    assert "no initial state" in str(result)


def test_an_empty_event_is_a_step_and_stutters_only_if_the_model_may():
    same = event(state={"Held": ["a"]})
    assert [fault(POOL, [same, *[{}] * n, same]) for n in (0, 1, 2)] == [2, None, 4]
    lazy = POOL.replace("always step", "always (step or Held' = Held)")
    assert fault(lazy, [same, same]) is None


def test_the_last_state_may_be_a_deadlock_but_obeys_the_facts():
    once = "one sig A {} var sig On in A {} pred go { no On and some On' }"
    assert fault(once + "fact { no On and always go }", [event("go")]) is None
    assert fault(once + "fact { always (no On and go) }", [event("go")]) == 1
    assert fault(once, [event("go"), event("go")], "{ no On } go") == 2


def test_a_choice_is_taken_back_hundreds_of_lines_later():
    for last in "xy":
        events = [event("put"), *churn(901), event("drop", k=last)]
        result = parse(POOL).replay(events)
        assert str(result.instance.actions[0]) == f"put[{last}]"
    assert fault(POOL, [*events, event("drop", k="x")]) == 904


def test_a_static_relation_is_one_for_the_whole_log():
    model = """
        sig Door { key: one Key } sig Key {} var sig Open in Door {}
        pred turn[d: Door, k: Key] { d.key = k and Open' = Open + d }
        fact { no Open and always (some d: Door, k: Key | turn[d, k]) }"""
    events = [event("turn", d=f"d{n % 7}", k=f"k{n % 7 % 3}") for n in range(60)]
    assert fault(model, events) is None
    assert fault(model, [*events, event("turn", d="d1", k="k0")]) == 61
    result = parse(model).replay([events[0], event(state={"key": [["d0", "k1"]]})])
    assert "`Door.key` never changes" in result.explain()


def test_atoms_that_the_log_never_names_get_room():
    assert fault(POOL, [event("put")] * 50) is None
    assert fault(POOL, [event("put")] * 5, "for 4") == 5
    assert fault(POOL + "fact { #Key > 20 }", [{}]) is None


def test_a_name_that_the_facts_have_no_room_for_is_blamed_where_it_first_comes():
    assert fault(POOL + "fact { #Key = 2 }", [event("put", k=key) for key in "abc"]) == 3


def test_a_hidden_order_is_searched_for_and_has_any_size():
    model = """
        open util/ordering[Stage] sig Stage {} one sig At { var at: Stage }
        pred go[s: Stage] { s = At.at.next and At.at' = s }
        pred end { At.at = last and At.at' = first }
        fact { At.at = first and always (end or some s: Stage | go[s]) }"""
    lap = [event("go", s="z"), event("go", s="a"), event("end")]
    assert fault(model, lap * 2) is None
    assert fault(model, [*lap, lap[1]]) == 4
    assert fault(model, lap, "for 4") == 3
    with pytest.raises(AlloyError, match="limit is 50"):
        fault(model, [event("go", s=f"s{n}") for n in range(200)])


ZOO = """
    abstract sig Animal {} sig Dog, Cat extends Animal {} one sig Rex extends Dog {}
    enum Mood { Calm, Wild } one sig Pen { var mood: Mood }
    pred bark[a: Animal] { a in Dog and Pen.mood' = Wild }
    pred purr[a: Animal] { a in Cat and Pen.mood' = Calm }
    fact { always (some a: Animal | bark[a] or purr[a]) }"""


def test_which_child_a_name_is_of_is_the_solvers_to_find():
    assert fault(ZOO, [event("purr", a="x"), event("bark", a="y"), event("purr", a="z")]) is None
    assert fault(ZOO, [event("purr", a="x"), event("bark", a="x")]) == 2
    barks = [event("bark", a=name) for name in "xyz"]
    assert fault(ZOO, barks, "for exactly 3 Dog") == 3
    assert fault(ZOO, [event("purr", a="w"), *barks], "for 5 but exactly 4 Dog") is None


@pytest.mark.parametrize(
    ("name", "line"), [("Rex", 1), ("Rex$0", 1), ("Dog$4", 1), ("Cat$0", None)]
)
def test_a_signatures_name_says_what_an_atom_is(name, line):
    assert fault(ZOO, [event("purr", {"mood": [["Pen", "Calm$0"]]}, a=name)]) == line


def test_one_name_in_two_signatures_is_two_atoms():
    model = """
        sig Key, Value {} one sig S { var map: Key -> Value, var seen: set Key + Value }
        pred put[k: Key, v: Value] { S.map' = k -> v }
        fact { always (some k: Key, v: Value | put[k, v]) }"""
    result = parse(model).replay([event("put", k=1, v="1"), event("put", k="a", v="a")])
    assert list(map(str, result.instance.actions)) == ["put[Key$1, Value$1]", "put[a, Value$a]"]
    seen = event(state={"seen": [["S", "b"]]})
    assert fault(model, [seen, event("put", v="b")]) is None
    with pytest.raises(AlloyError, match=r"`b` could be a `Key` or `Value`"):
        fault(model, [seen])


def test_atoms_come_and_go_and_arguments_may_be_sets():
    model = """
        var sig Job {}
        pred start[j: Job] { j not in Job and Job' = Job + j }
        pred stop[js: set Job] { Job' = Job - js }
        fact { no Job and always ((some j: Job' | start[j]) or some js: set Job | stop[js]) }"""
    started = [event("start", j="a"), event("start", j="b")]
    for js, left in [(["a", "b"], []), ([["a"]], ["b"]), ("b", ["a"]), (None, ["a", "b"])]:
        assert fault(model, [*started, event("stop", {"Job": left}, js=js)]) is None
    assert fault(model, [*started, event("stop", js=["a", "c"])]) == 3


COUNTER = """
    one sig C { var n: Int }
    pred add_[d: Int] { C.n' = C.n.plus[d] }
    pred double { C.n' = C.n.mul[2] }
    fact { C.n = 1 and always (double or some d: Int | add_[d]) }"""


def test_an_unstated_width_causes_no_refusal():
    assert fault(COUNTER, [event("double")] * 40) is None
    assert fault(COUNTER, [event("double")] * 40, "for 32 Int") == 31
    assert fault(COUNTER, [event("add_", {"n": [["C", 2**63 - 1]]})]) is None
    assert fault(COUNTER, [event("add_", {"n": [["C", 2**40]]}, d=2**40)]) == 1
    wrapped = [event("add_", {"n": [["C", -(2**31)]]}, d=2**31 - 1)]
    assert fault(COUNTER, wrapped, "for 32 Int", ints="wrap") is None


@pytest.mark.parametrize(
    "guard", ["no C.n.next.next.next.next.next.next.next", "(all i: Int | i < 5.plus[5])"]
)
def test_an_unstated_width_causes_no_pass(guard):
    model = parse(COUNTER.replace("pred double {", f"pred double {{ {guard} and "))
    assert model.replay([event("double")]).outcome == "undecided"
    assert model.replay([event("double")], "for 4 Int").outcome == "sat"


def test_a_division_by_zero_refuses_a_line():
    result = parse(COUNTER.replace("plus", "div")).replay([event("add_", d=0)])
    assert result.replay.line == 1
    assert "divides by zero" in result.explain()


def test_strings_and_truth_values():
    model = """
        open util/boolean one sig S { var text: lone String, var on: Bool }
        pred say[s: String, b: Bool] { s != "no" and S.text' = s and S.on' = b }
        fact { no text and always (some s: String, b: Bool | say[s, b]) }"""
    state = {"text": [["S", '"S"']], "on": [["S", "True"]]}
    assert fault(model, [event("say", state, s="S", b=True)]) is None
    assert fault(model, [event("say", state, b=False)]) == 1
    assert fault(model, [event("say", s="no")]) == 1
    assert fault(model, [event("say")]) is None


def test_a_hidden_sequence_is_never_cut_short():
    model = """
        sig Item {} one sig Q { var items: seq Item }
        pred push[i: Item] { Q.items' = Q.items.add[i] }
        pred pop[i: Item] { i = Q.items.first and Q.items' = Q.items.rest }
        pred empty { no items and no items' }
        fact { no items and always (empty or some i: Item | push[i] or pop[i]) }"""
    pushes, pops = ([event(action, i=name) for name in "abcdefghi"] for action in ("push", "pop"))
    assert fault(model, [*pushes, *pops, event("empty")]) is None
    assert fault(model, [*pushes, *pops[:5], event("empty")]) == 15


@pytest.mark.parametrize("system", ["", "init step"])
def test_a_guard_may_read_the_past(system):
    model = POOL.replace("  k not in Held", "  historically k not in Held")
    assert fault(model, churn(5), system) is None
    assert fault(model, churn(9), system) == 6
    model = POOL.replace("k in Held and", "before put[k] and")
    assert fault(model, [*churn(41), event("drop", k="a")], system) == 42


def test_a_fact_that_looks_back_at_a_step_holds_of_the_last_state_too():
    model = POOL + "fact { always (#Held = 2 implies before (some k: Key | drop[k])) }"
    assert fault(model, churn(2)) == 2


def test_fairness_is_said_to_be_unused_but_a_promise_can_be_broken():
    fair = parse(POOL + "fact { always eventually no Held }").replay(churn(20))
    assert fair.outcome == "sat"
    assert "the facts at model, line 12" in str(fair) and "fairness, was not used" in str(fair)
    promise = POOL + "fact { always (some Held implies always some Held) }"
    result = parse(promise).replay([*churn(5), event("drop", k="a"), {}])
    assert result.replay.line == 6
    assert "`some Held` is false in state 6" in result.explain()
    assert fault(promise, [event("put", k="a"), {}, {}, {}]) is None


def test_a_signatures_own_fact_may_be_about_a_step():
    model = POOL + "one sig Log { var seen: set Key } { seen' = seen + Held }"
    seen = [event("put", {"seen": []}, k="a"), event(state={"seen": []})]
    assert fault(model, seen) == 2


@pytest.mark.parametrize("system", ["check few", "init step few", "check { #Held < 3 } for 9"])
def test_invariants_are_checked_along_the_way(system):
    model, puts = parse(POOL), [event("put", k=key) for key in "abcd"]
    assert "Kept in every state" in str(model.replay(churn(9), system))
    result = model.replay(puts, system)
    assert (result.outcome, result.replay.line) == ("unsat", 3)
    assert "line 3 of the log breaks" in str(result) and "#Held = 3" in result.explain()
    assert model.replay([*puts[:2], {}], system).outcome == "sat"
    assert "refuses line 2" in str(model.replay(puts[:1] * 2, system))


def test_an_invariant_may_be_broken_at_the_start():
    assert "every initial state breaks" in str(parse(POOL).replay([{}], "check { some Held }"))


def test_an_event_may_name_one_of_several_actions_of_a_step():
    model = """
        sig T {} var sig On in T {}
        pred up[t: T] { t in On' } pred down[t: T] { t not in On' }
        fact { always (all t: T | up[t] or down[t]) and always (one On' - On) and no On }"""
    assert fault(model, [event("up", t="a"), event("down", t="a"), event("up", t="a")]) is None
    assert fault(model, [event("up", {"On": ["b"]}, t="a")]) == 1


STORE = """
    sig Key, Value {} one sig S { var map: Key -> lone Value }
    pred put[k: Key, v: Value] { S.map' = S.map ++ k -> v }
    pred get[k: Key, v: Value] { S.map[k] = v and map' = map }
    fact { no map and always (some k: Key, v: Value | put[k, v] or get[k, v]) }"""


def test_many_names_work_or_meet_a_stated_limit():
    puts = [event("put", k=f"k{n % 200}", v=f"v{n * 7 % 199}") for n in range(1000)]
    assert fault(STORE, [*puts, puts[-9] | {"action": "get"}]) is None
    with pytest.raises(AlloyError, match="the limit for their product is 20,000,000"):
        fault(STORE, [{}, *puts])


def test_the_work_grows_in_proportion_to_the_log(monkeypatch):
    model = parse(POOL.replace("k in Held and", "k in Held and once no Held and"))
    calls = []
    for owner, name in [(stretch.Stretch, "add"), (formula_code, "_joined")]:
        real = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *all_, real=real: calls.append(1) or real(*all_))

    def work(count):
        calls.clear()
        assert model.replay([event("put"), *churn(count), event("drop", k="z")]).outcome == "sat"
        return len(calls)

    assert work(2001) < 15 * work(201)


def test_a_hard_search_gives_way_to_a_longer_one_and_not_to_a_fresh_start(monkeypatch):
    real, answers, starts = stretch.Solver.solve, [], []
    follow = following.Follower.follow

    def solve(*arguments):
        answers.append(real(*arguments))
        return answers[-1]

    monkeypatch.setattr(stretch.Solver, "solve", solve)
    monkeypatch.setattr(following.Follower, "follow", lambda f: starts.append(f) or follow(f))
    assert fault(POOL, list(toggles(1500, 150, Random(7)))) is None
    assert any(each.outcome is None for each in answers) and len(starts) == 1


def test_a_log_that_needs_long_searches_is_not_searched_at_every_length_each_time(monkeypatch):
    real, calls = stretch.Stretch.add, []
    monkeypatch.setattr(stretch.Stretch, "add", lambda *all_: calls.append(1) or real(*all_))
    assert fault(POOL, list(toggles(3000, 40, Random(0)))) is None
    assert len(calls) < 2.5 * 3000


def test_no_search_reaches_past_the_states_that_are_given_whole(monkeypatch):
    real, lengths = stretch.Stretch.solve, []

    def solve(self, end, *also):
        lengths.append(end - self.start if self.start else 0)  # the first also guesses the atoms
        return real(self, end, *also)

    monkeypatch.setattr(stretch.Stretch, "solve", solve)
    held, events = set(), []
    for key in Random(0).choices("abcde", k=600):
        held ^= {key}
        events.append(event(state={"Held": sorted(held)}) if len(events) % 10 == 9 else {})
    with switched(conflicts_for_an_event=0.001):
        assert fault(POOL, events) is None
    assert max(lengths) == 10


def test_a_hidden_configuration_is_not_guessed_one_line_at_a_time(monkeypatch):
    real, calls = stretch.Stretch.add, []
    monkeypatch.setattr(stretch.Stretch, "add", lambda *all_: calls.append(1) or real(*all_))
    model = """sig Key {} sig Vip in Key {} var sig Last in Key {}
        pred fast[k: Key] { k in Vip and Last' = k }
        pred slow[k: Key] { k not in Vip and Last' = k }
        fact { no Last and always (some k: Key | fast[k] or slow[k]) }"""
    actions = Random(0).choices(["fast", "slow"], k=200)
    events = [event(each, {"Last": [f"k{n}"]}, k=f"k{n}") for n, each in enumerate(actions)]
    assert fault(model, events) is None
    assert len(calls) < 5 * len(events)


@pytest.mark.parametrize("crowd", [0, 10**9])
def test_a_search_that_gave_way_is_finished_if_the_longer_one_is_too_large(crowd, monkeypatch):
    real_extend_to, real_solve = stretch.Stretch.extend_to, stretch.Solver.solve

    def extend_to(self, end):
        if end - self.start > 60:
            raise TooLarge
        return real_extend_to(self, end)

    def solve(self, goals, conflicts):
        return SatAnswer(None, []) if conflicts else real_solve(self, goals)

    monkeypatch.setattr(stretch.Stretch, "extend_to", extend_to)
    monkeypatch.setattr(stretch.Solver, "solve", solve)
    events = [*churn(201), *[event("put")] * 3, event(state={"Held": list("awxyz")})]
    with switched(atoms_of_a_crowd=crowd):
        assert fault(POOL, events) is None
        assert fault(POOL, [*events, event("drop", k="b")]) == 206


def test_a_path_that_the_evaluator_refuses_is_no_verdict(monkeypatch):
    monkeypatch.setattr(stretch.Stretch, "solve", lambda self, *_: self.circuit.valuation([]))
    with pytest.raises(EngineBug):
        parse(POOL).replay([event("put", k="a")] * 2)


def test_running_out_of_time_is_undecided():
    result = alloy_kernel.parse(POOL).replay(churn(500), "for 5 Key", timeout=1e-9)
    assert (result.outcome, result.replay.line) == ("undecided", None)
    assert "time limit" in str(result)


@pytest.mark.parametrize(
    ("system", "message"),
    [
        ("init", "are needed"),
        ("check", "An invariant is needed"),
        ("check step", "An invariant can read no further"),
        ("init { eventually no Held }", "The step can read no further"),
        ("for 3 steps", "leave out steps"),
        ("for 1", "`b` is one `Key` too many"),
    ],
)
def test_a_bad_system_gets_a_message(system, message):
    with pytest.raises(AlloyError, match=message):
        parse(POOL).replay(churn(3), system)


MIXED = """
    sig K {} sig V {} one sig Admin {} var sig H in K + V {}
    pred any[x: K + V] { x not in H and H' = H + x }
    pred key[x: K] { H' = H + x }
    pred value[x: V] { H' = H + x }
    fact { no H and always (some k: K, v: V, x: K + V | key[k] or value[v] or any[x]) }"""


@pytest.mark.parametrize("name", ["a", 1])
def test_a_name_is_the_same_atom_with_its_signature_in_front(name):
    both = [event("key", x=name), event("value", x=name)]
    assert fault(MIXED, [*both, event("any", x=f"K${name}")]) == 3
    assert fault(MIXED, [event("key", x=f"K${name}"), event("any", x=name)]) == 2
    assert fault(MIXED, [event("key", x=name), event("any", x=f"V${name}")]) is None


@pytest.mark.parametrize("at", range(3))
def test_a_name_in_two_signatures_is_ambiguous_wherever_it_stands(at):
    events = [event("key", x="a"), event("value", x="a")]
    events.insert(at, event("any", x="a"))
    with pytest.raises(AlloyError, match=f"line {at + 1}: error: `a` could be a `K` or `V`"):
        parse(MIXED).replay(events)


def test_the_namesake_of_a_one_sig_is_told_how_to_write_itself():
    with pytest.raises(AlloyError, match=r"write `K\$Admin`"):
        parse(MIXED).replay([event("key", x="Admin")])
    assert fault(MIXED, [event("key", x="K$Admin")]) is None


@pytest.mark.parametrize(
    "body",
    [
        "always lone Held",
        "always lone Held and always Held in Key",
        "all k: Key | always (k in Held implies Held = k)",
    ],
)
@pytest.mark.parametrize("system", ["check Alone", "init step Alone"])
def test_an_assertion_about_every_state_is_an_invariant(body, system):
    model, events = f"{POOL} assert Alone {{ {body} }}", churn(3)
    assert fault(model, events[:1], system) is None
    assert fault(model, events, system) == 2


def test_an_invariant_that_looks_ahead_is_not_told_to_become_a_fact():
    with pytest.raises(AlloyError, match="Look back from the later state"):
        parse(POOL).replay([], "check { always Held in Held' }")


@pytest.mark.parametrize(
    ("field", "fact", "blamed"),
    [
        ("set", "always lone held", "`lone held` is false"),
        ("lone", "", "breaks the declaration of `held`"),
        ("disj set", "", "breaks the declaration of `held`"),
    ],
)
def test_a_rule_that_the_action_would_break_is_blamed_and_not_the_action(field, fact, blamed):
    model = f"""
        sig Key {{}} sig Box {{ var held: {field} Key }}
        pred put[b: Box, k: Key] {{ held' = held + b -> k }}
        fact {{ no held and always (some b: Box, k: Key | put[b, k]) {fact} }}"""
    second = event("put", b="y", k="a") if "disj" in field else event("put", b="x", k="b")
    why = parse(model).replay([event("put", b="x", k="a"), second]).explain()
    assert blamed in why and "held' =" not in why, why


def test_a_number_past_a_stated_width_is_blamed():
    model = """
        sig Box { var n: Int }
        pred add[b: Box] { n' = n ++ b -> plus[b.n, 4] }
        fact { Box.n = 0 and always (some b: Box | add[b]) }"""
    result = parse(model).replay([event("add", b="x")] * 2, "for 4 Int")
    assert result.replay.line == 2 and "it needs the atom 8" in result.explain()


def test_atoms_without_a_name_are_used_only_if_they_are_needed():
    events = [event(state={"Held": ["a"]}), {}, event("drop"), event("put", k="c")]
    assert parse(POOL).replay(events).instance.eval("Key") == {("a",), ("c",)}
    assert len(parse(POOL).replay([event("put")] * 3).instance.eval("Key")) == 3


def test_a_relation_is_assigned_whole_under_a_hidden_argument_of_many_values(monkeypatch):
    monkeypatch.setattr(stretch, "MOST_HIDDEN", 10_000)
    events = [event("put", k=f"k{n}", v=f"v{n}") for n in range(40)]
    events += [event("put"), event("put", k="k1"), event("get", k="k1", v="v7")]
    events += [event("get", k="k2", v="v9"), event("get", v="v30")]
    actions = parse(STORE).replay(events).instance.actions
    assert list(map(str, actions[40:42])) == ["put[k2, v9]", "put[k1, v7]"]
    assert fault(STORE, [*events, event("get", k="k3", v="v4")]) == 46
