"""The plan of generated tests, held against the plain listing of every state."""

from itertools import permutations, product

import pytest
from support.java import EXAMPLES

import alloy_kernel
from alloy_kernel import AlloyError
from alloy_kernel.diagnostics import Source, Span
from alloy_kernel.instances.evaluator import Evaluator
from alloy_kernel.model import Exploration
from alloy_kernel.systems.testgen.renaming import composed, kind_of, renamed_state, sameness
from alloy_kernel.systems.testgen.step_calls import StepCalls

SETS = "sig K {} var sig On in K {} pred init { no On }\n"
ADD = "pred add[k: K] { k not in On and On' = On + k }\n"
NUMBER = "one sig C { var n: Int } pred init { C.n = 0 }\n"
SYSTEMS = {
    "cache": ((EXAMPLES / "lru-cache/lru-cache.als").read_text(), "exactly 3 Key, exactly 2 Value"),
    "queue": (
        (EXAMPLES / "job-queue/job-queue.als").read_text(),
        "exactly 2 Worker, exactly 3 Job",
    ),
    "ring": (
        """sig N { next: N } var sig Token in N {} fact { all n: N | N in n.^next }
        pred init { some Token } pred pass[n: N] { n in Token and Token' = Token - n + n.next }
        pred copy[s: set N] { s in Token and Token' = Token + s.next }
        pred step { (some n: N | pass[n]) or some s: set N | copy[s] }""",
        "exactly 4 N",
    ),
    "fresh atoms": (
        """var sig F { var link: lone F } pred init { no F }
        pred make { one F' - F and F in F' and link in link' }
        pred drop[f: F] { F' = F - f and link' = F' <: link :> F' }
        pred step { make or some f: F | drop[f] }""",
        "3",
    ),
}


def plan_of(text, system="init step", **options):
    model = text if isinstance(text, alloy_kernel.Model) else alloy_kernel.parse(text)
    request = Span(Source("system", system), 0, len(system))
    return Exploration.of_tests(model, request, **options).search().answer.states


def frozen(state):
    return tuple(state.values())


def renamings(states):
    atoms = {atom for state in states for rows in state.values() for row in rows for atom in row}
    kinds = [[a for a in atoms if kind_of(a) == kind] for kind in set(map(kind_of, atoms)) - {None}]
    for images in product(*map(permutations, kinds)):
        yield dict(zip(sum(kinds, []), sum(images, ()), strict=True))  # noqa: RUF017


@pytest.mark.parametrize("name", SYSTEMS)
def test_the_graph_is_that_of_every_state_and_the_runs_take_all_of_it(name):
    text, scope = SYSTEMS[name]
    model, system = alloy_kernel.parse(text), f"init step for {scope}"
    reached = model.states(system).answer.states.reached
    calls = StepCalls(reached.machine)
    listed = {
        (frozen(reached.values(before)), call, frozen(reached.values(after)))
        for before, own in enumerate(reached.space.successors)
        for after in own
        for call in calls.named(Evaluator(reached.trace([before, after])))
    }
    plan = plan_of(model, system)
    graph = plan.graph
    unfolded = {
        (
            frozen(renamed_state(graph.states[state], names)),
            offer.call.renamed(names),
            frozen(renamed_state(graph.states[each.state], composed(each.renaming, names))),
        )
        for names in renamings(graph.states)
        for state, offers in graph.offers.items()
        for offer in offers
        for each in offer.arrivals
    }
    assert unfolded == listed

    def kind(before, call, after):
        return call.action, sameness([*before, *call.arguments, *after])

    outcomes = {}
    for before, call, after in listed:
        outcomes.setdefault((before, call), []).append(after)
    taken = set()
    for run in plan.runs:
        start = graph.setups[run.setup].starts[run.start]
        states = {frozen(renamed_state(graph.states[start.state], start.renaming))}
        for call in run.calls:
            steps = [(each, call, a) for each in states for a in outcomes.get((each, call), ())]
            taken.update(kind(*step) for step in steps)
            states = {after for _, _, after in steps}
            assert states
    assert taken == {kind(*step) for step in listed}
    assert model.testgen(system).transitions == len(taken)
    assert sum(len(run.calls) for run in plan.runs) < 3 * len(taken)


def test_only_one_state_of_each_class_is_searched():
    tests = alloy_kernel.parse(f"{SETS}{ADD}pred step {{ some k: K | add[k] }}").testgen(
        "init step for exactly 30 K"
    )
    assert (tests.states, tests.transitions, tests.is_complete) == (31, 30, True)


def test_past_the_limit_a_deep_action_is_still_taken_and_the_share_is_said():
    text = f"""open util/ordering[K] {NUMBER} sig K {{}} var sig On in K {{}}
        pred flip[k: K] {{ On' = (k in On implies On - k else On + k) and n' = n }}
        pred clear {{ On = K and no On' and n' = n }} pred never {{ no K and n' = n }}
        pred step {{ clear or never or some k: K | flip[k] }} fact {{ no On }}"""
    tests = alloy_kernel.parse(text).testgen("init step for 12 K", limit=100)
    assert not tests.is_complete
    assert "states found (1" in str(tests) and "its limit of 100 states" in str(tests)
    assert "no state that was searched allows it: `never`." in str(tests)


def test_setups_that_the_limit_leaves_out_are_told_of():
    tests = alloy_kernel.parse(SYSTEMS["queue"][0]).testgen(limit=20)
    assert "room for 11 of 80 setups. The search stopped" in str(tests)


def test_a_number_with_no_bound_is_not_called_complete():
    text = f"""{NUMBER} pred up {{ C.n' = C.n.plus[1] }}
        pred maybe {{ C.n' = C.n or C.n' = C.n.plus[1] }} pred step {{ up or maybe }}"""
    plan = plan_of(text, "init step for 3 Int", refusals=True)
    assert (plan.gaps.blocked, plan.gaps.unguarded) == (1, 1)
    assert plan.graph.offers[3] == []  # `maybe` has lost an outcome, and `up` is not refused
    assert "needs an integer that `3 Int` lacks" in str(
        alloy_kernel.parse(text).testgen("init step for 3 Int")
    )


def test_bits_are_added_only_while_they_could_complete_the_tests():
    text = f"{NUMBER} pred add[x: Int] {{ x > 0 and C.n' = C.n.plus[x] }}"
    plan = plan_of(text, "init add")
    assert plan.gaps.blocked and plan.scopes.bitwidth < 8


def refused(plan):
    return {
        (offer.call.action.name, offer.lines[0].span.text)
        for offer in plan.graph.every_offer()
        if offer.is_refused
    }


def test_only_a_false_guard_asks_for_a_refusal():
    text = f"""{SETS}{ADD} fact {{ always #On < 3 }} pred drop[k: K] {{ On' = On - k }}
        pred pick {{ some k: On | On' = k }} pred step {{ pick or (some k: K | add[k])
        or some k: On | drop[k] }}"""
    plan = plan_of(text, "init step for exactly 3 K", refusals=True)
    assert refused(plan) == {
        ("add", "k not in On"),
        ("drop", "drop[k]"),
        ("pick", "some k: On | On' = k"),
    }
    assert plan.gaps.unguarded == 1
    assert not refused(plan_of(text))


def test_numbers_next_to_the_allowed_ones_are_refused_only_by_a_guard():
    text = f"""{NUMBER} pred put[x: Int] {{ x > 0 and C.n' = x }}
        pred step {{ put[1] or put[2] }}"""
    offers = plan_of(text, refusals=True).graph.offers[0]
    asked = {min(each.call.arguments[0])[0]: each.is_refused for each in offers}
    assert asked == {-1: True, 0: True, 1: False, 2: False}


@pytest.mark.parametrize(
    ("step", "methods"),
    [
        (
            """pred mix[a, b: set K] { On' = a - b } pred idle { no On and no On' }
            pred step { idle or some a, b: set K | some a and mix[a, b] }""",
            ["void idle()", "void mix(Set<String> a, Set<String> b)"],
        ),
        ("pred step[k: K] { On' = On + k }", ["void step(String k)"]),
        ("pred grow { On in On' } pred step { grow and one On' - On }", ["void step()"]),
        (
            "pred grow { On in On' } pred step[k: K] { grow and On' - On = k }",
            ["void step(String k)"],
        ),
        (f"{ADD}pred step {{ On' = On or some k: K | add[k] }}", ["void add(String k)"]),
        (
            f"{ADD}pred step {{ no On' or some k: K | add[k] }}",
            ["void add(String k)", "void otherStep()"],
        ),
        (
            f"{ADD}pred skip {{ On' = On }} pred step {{ skip or some k: K | add[k] }}",
            ["void skip() (optional)", "void add(String k)"],
        ),
        (
            "pred put[k: K] { On' = k } pred step { put[K] or put[none] }",
            ["void put(Set<String> k)"],
        ),
        (
            """pred on[k: K] { On' = k } pred on[a, b: K] { On' = a + b }
            pred step { some a, b: K | on[a] or on[a, b] }""",
            ["void on(String k)", "void on_(String a, String b)"],
        ),
    ],
)
def test_the_drivers_methods(step, methods):
    tests = alloy_kernel.parse(SETS + step).testgen("init step")
    assert [line.strip() for line in tests.instructions if "void" in line] == methods


@pytest.mark.parametrize("system", ["", "init step"])
@pytest.mark.parametrize("step", ["add[k]", "lone On and add[k]", "let j = k | add[j]"])
def test_a_step_that_only_picks_an_argument_is_not_the_action(step, system):
    text = f"{SETS}{ADD}pred step {{ some k: K | {step} }} fact {{ init and always step }}"
    assert [each.name for each in plan_of(text, system).actions] == ["add"]


GUARDED_CHOICE = f"""{SETS} pred peek[k: K] {{ On' = On }} pred drop[k: K] {{ On' = On - k }}
    pred step {{ some k: K | k in On and (peek[k] or drop[k]) }}
    fact {{ one On and always step }}"""


@pytest.mark.parametrize("system", ["", "{ one On } step"])
def test_a_condition_before_a_choice_of_actions_guards_each(system):
    graph = plan_of(GUARDED_CHOICE, f"{system} for exactly 2 K", refusals=True).graph
    for state, offers in graph.offers.items():
        [on] = (rows for relation, rows in graph.states[state].items() if relation.is_var)
        assert [each.is_refused for each in offers] == [e.call.arguments[0] != on for e in offers]
        assert len(offers) == 4


def test_a_trace_names_no_call_that_the_condition_before_a_choice_forbids():
    instance = alloy_kernel.parse(f"{GUARDED_CHOICE} run {{}} for exactly 2 K").solve().instance
    assert [len(step.calls) for step in instance.actions] == [1]


STEP = f"{SETS}{ADD}pred clear {{ no On' }} pred step {{ clear or some k: K | add[k] }}"


@pytest.mark.parametrize(
    "fact",
    [
        "always all k: K | add[k] implies historically k not in On",
        "all k: K | always (add[k] implies after always not add[k])",
        "always (clear implies not before clear)",
        "always On in On''",
        "after no On",
        "lone On until On = K",
        "eventually historically some On",
        "always (some On implies (eventually no On and before lone On))",
    ],
)
def test_a_fact_that_forbids_calls_over_many_steps_is_refused(fact):
    with pytest.raises(AlloyError, match="reads more than one step, which tests"):
        plan_of(f"{STEP} fact {{ {fact} }}")


@pytest.mark.parametrize(
    "fact",
    [
        "always eventually clear",
        "eventually always clear",
        "all k: K | (eventually always k not in On) implies always eventually add[k]",
        "always all k: On | eventually k not in On",
        "always (once some On implies after eventually clear)",
        "some k: K | eventually add[k]",
        "always some k: K | eventually add[k]",
        "always (some On implies eventually no On else eventually some On)",
        "all i: Int | i.plus[1] = #On implies always eventually #On > i",
        "not always no On",
    ],
)
def test_fairness_is_left_out_and_told_of(fact):
    tests = alloy_kernel.parse(f"{STEP} fact {{ {fact} }}").testgen("init step")
    assert "Not used, as it only says what must happen some day" in str(tests)


@pytest.mark.parametrize("other", ["", "fact { always On in On' }"])
def test_a_step_among_the_facts_that_reads_the_past_is_pointed_at(other):
    text = f"""{SETS}{ADD} pred step {{ some k: K | historically k not in On and add[k] }}
        fact {{ init and always step }} {other}"""
    with pytest.raises(AlloyError, match="reads more") as raised:
        plan_of(text, "")
    assert "step" in raised.value.diagnostics[0].span.text


def test_a_regression_test_that_another_replaces_is_backed_up(tmp_path):
    model = alloy_kernel.parse(f"{STEP} fact {{ init and always step }}")
    for claim in ("no On", "no On", "lone On"):
        said = model.testgen(counterexample=f"check {{ always {claim} }}").write(tmp_path)
    assert [each.name for each in tmp_path.rglob("*.bak")] == ["ModelCheck1Regression.java.1.bak"]
    assert "held is now in" in said


def test_an_unnamed_branch_keeps_an_outcome_that_a_named_action_has_too():
    text = f"{SETS}{ADD}pred step {{ no On' or On' = K or some k: K | add[k] }}"
    plan = plan_of(text, "init step for exactly 2 K")
    other = [each for each in plan.graph.every_offer() if each.call.action is None]
    assert [len(each.arrivals) for each in other] == [2, 2, 2]


def test_an_atom_keeps_its_name_in_a_var_subsignature():
    text = """var sig A {} var sig B extends A {} pred init { no A }
        pred put[a: A] { a not in A and A' = A + a and B' = B + a }
        pred step { some a: A' | put[a] }"""
    graph = plan_of(text, "init step for 2").graph
    assert len(graph.states) == 3
    assert {kind_of(a) for s in graph.states for rows in s.values() for (a,) in rows} == {"A"}


@pytest.mark.parametrize(
    ("claim", "calls", "is_endless"),
    [
        ("always lone On", 2, False),
        ("always (some On implies On' = On)", 2, False),
        ("always step implies always no On", 1, False),
        ("eventually always some On", 2, True),
    ],
)
def test_a_regression_test_ends_at_the_fault(claim, calls, is_endless):
    text = f"""{SETS}{ADD} pred clear {{ some On and no On' }}
        pred step {{ clear or some k: K | add[k] }} fact {{ init and always step }}
        assert claim {{ {claim} }}"""
    found = plan_of(text, "", counterexample="claim").regression
    assert (len(found.graph.offers), found.is_endless) == (calls, is_endless)


@pytest.mark.parametrize(
    ("text", "system", "options", "message"),
    [
        ("sig A {}", "", {}, "no `var` signature"),
        (SETS, "", {}, "No fact of the form `always STEP`"),
        (SETS, "init", {}, "An initial condition and a step are needed"),
        (SETS + ADD, "init add init", {}, "take no invariant"),
        (
            SETS + ADD + "fact { init and always (some k: K | add[k]) }",
            "check init",
            {},
            "take no invariant",
        ),
        (SETS + ADD, "init add for 5 steps", {}, "leave out steps"),
        (SETS + ADD, "{ some none } add", {}, "no initial state"),
        (SETS + ADD, "init add for 0", {}, "nothing to test"),
        (SETS + ADD, "{} add for exactly 9 K", {"limit": 4}, "over 100 initial states"),
        (f"{SETS}{ADD}fact {{ some k: K | always k not in On }}", "init add", {}, "chosen once"),
        (f"{SETS}{ADD}run init", "init add", {"counterexample": 0}, "is a `run`"),
        (f"{SETS}{ADD}check {{ On in K }}", "init add", {"counterexample": 0}, "no counterexample"),
        (f"{SETS}{ADD}check {{ no On }}", "init add", {"counterexample": 0}, "not start with"),
    ],
)
def test_what_cannot_be_tested_is_an_error(text, system, options, message):
    with pytest.raises(AlloyError, match=message):
        alloy_kernel.parse(text).testgen(system, **options)
