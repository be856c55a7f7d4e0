"""`Model.induct`: its table, what it assumes, and what its verdict is worth."""

import pytest
from support.mutex import MUTEX

import alloy_kernel
from alloy_kernel.diagnostics import AlloyError, EngineBug
from alloy_kernel.search.options import Effort
from alloy_kernel.systems.induction import origin, pairs

COUNTER = "one sig C { var n: Int } pred up { C.n' = C.n.plus[1] } pred rest { C.n' = C.n }\n"
LAMPS = "sig Lamp {} var sig On in Lamp {} pred light { one On' - On and On in On' }\n"


def induct(text, request, **options):
    return alloy_kernel.parse(text).induct(request, **options)


def statuses(result):
    return {cell.column: cell.status for cell in result.induction.rows[0]}


def breach(result):
    return next(cell.breach for cell in result.induction.cells if cell.breach)


def test_a_true_invariant_that_is_too_weak_is_not_called_false():
    result = induct(MUTEX, "init step exclusive")
    expected = {"init": "holds", "acquire": "holds", "enter": "fails", "leave": "holds"}
    assert statuses(result) == expected
    assert (result.outcome, breach(result).reach) == ("sat", "unreachable")
    assert str(result).startswith("Counterexample found to induction, not to the invariant")
    assert "invariant is false" not in str(result)
    assert "Step enter[Thread$" in str(result)


def test_each_cell_assumes_the_whole_invariant():
    result = induct(MUTEX, "init step exclusive owned")
    names = [row[0].conjunct for row in result.induction.rows]
    assert names == ["exclusive", "Inside in Holder", "lone Holder"]
    assert result.is_pass


def test_an_assertion_may_be_the_invariant():
    assert induct(MUTEX + "assert safe { always (exclusive and owned) }", "init step safe").is_pass


@pytest.mark.parametrize(
    "fact",
    [
        "no On",
        "always light",
        "no On and always light",
        "eventually always no On",
        "some l: Lamp | always l not in On or no On",
    ],
)
def test_no_fact_about_the_start_or_the_future_hides_a_step(fact):
    result = induct(f"{LAMPS} fact {{ {fact} }}", "{ no On } light { lone On } for exactly 2 Lamp")
    assert statuses(result) == {"init": "holds", "light": "fails"}


def test_a_path_into_a_deadlock_is_reachable():
    result = induct(LAMPS + "fact { always light }", "{ no On } light { #On < 3 } for 3")
    assert (breach(result).reach, breach(result).steps) == ("reachable", 2)
    assert str(result).startswith("Counterexample found:")


def test_a_path_that_a_fact_forbids_does_not_make_the_invariant_false():
    facts = "fact { always (some On implies historically no On) }"
    result = induct(LAMPS + facts, "{ no On } light { no On }")
    assert breach(result).reach == "not known"
    assert "Not used, since they read more than a step" in str(result)


def test_a_step_in_a_signature_hides_nothing_and_proves_nothing_unreachable():
    text = "one sig C { var n: Int } { n' = n.plus[1] }"
    result = induct(text, "{ C.n = 0 } {} { C.n != 3 } for 3 Int")
    assert (result.outcome, breach(result).reach) == ("sat", "not known")


@pytest.mark.parametrize(
    "fact",
    [
        "fact { always lone On }",
        "fact { all disj a, b: Lamp | always a + b not in On }",
        "pred few { always lone On } fact { no On and few }",
        "fact { lone Lamp }",
    ],
)
def test_facts_about_every_state_are_assumed(fact):
    assert induct(LAMPS + fact, "{ no On } light { lone On }").is_pass


def test_what_the_initial_condition_says_of_static_atoms_is_not_assumed_of_steps():
    result = induct(LAMPS, "{ no On and one Lamp } light { lone On }")
    assert breach(result).reach == "unreachable"


@pytest.mark.parametrize(
    ("extra", "asked", "cause"),
    [
        ("", "{ some On and no On } light { On in Lamp }", "there is no initial state"),
        ("", "{ no Lamp and some On } light { no On and some On }", "there is no initial state"),
        ("fact { some none }", "{ no On } light { lone On }", "the facts allow no state"),
        ("", "{ On = Lamp } light { On = Lamp }", "no step is possible"),
        ("", "{} light { all disj a, b: Lamp | a + b not in On } for 1", "nothing to range over"),
        ("", "{} light { #Lamp > 3 implies no On }", "its premise never holds"),
        ("fact { no Lamp }", "{} { On' = On } { lone On }", "all that it speaks of is empty"),
    ],
)
def test_a_pass_that_tests_nothing_is_vacuous(extra, asked, cause):
    result = induct(LAMPS + extra, asked)
    assert result.is_vacuous
    assert not result.is_pass
    assert cause in str(result).splitlines()[0]


def test_an_invariant_that_no_state_satisfies_fails_at_the_start():
    result = induct(LAMPS, "{ no On } light { some On and no On }")
    assert (result.outcome, breach(result).steps) == ("sat", 0)
    assert "no state satisfies the invariant" in str(result)


def test_an_action_that_never_fires_is_marked():
    text = COUNTER + "pred jump { C.n < 0 and C.n' = 5 }"
    result = induct(text, "{ C.n = 0 } { up or jump } { C.n >= 0 }")
    assert statuses(result) == {"init": "holds", "up": "holds", "jump": "never"}
    assert result.is_pass
    assert "never fires" in str(result)


def test_steps_with_no_name_have_a_column():
    result = induct(COUNTER, "{ C.n = 0 } { up or rest or C.n' = -1 } { C.n >= 0 }")
    assert statuses(result)["other steps"] == "fails"


def test_an_action_may_choose_a_set():
    text = LAMPS + "pred put[s: set Lamp] { On' = On - s } pred rest { On' = On }"
    step = "{ rest or (some s: set Lamp | put[s]) or On' = Lamp }"
    result = induct(text, f"{{ no On }} {step} {{ lone On }}")
    assert list(statuses(result).values()) == ["holds", "holds", "holds", "fails"]


@pytest.mark.parametrize("invariant", ["C.n <= 7", "C.n != 100", "C.n.mul[C.n] < 900"])
def test_no_pass_is_owed_to_an_unstated_width(invariant):
    assert induct(COUNTER, f"{{ C.n = 0 }} up {{ {invariant} }}").outcome == "sat"


def test_a_stated_width_is_a_scope():
    assert induct(COUNTER, "{ C.n = 0 } up { C.n <= 7 } for 4 Int").is_pass


def test_division_by_zero_refutes():
    result = induct(COUNTER, "{ C.n = -2 } up { div[0, C.n] = 0 }")
    assert (breach(result).reach, breach(result).steps) == ("reachable", 1)
    assert "divides by zero" in str(result)
    assert induct(COUNTER, "{ C.n = -2 } up { C.n != 0 implies div[0, C.n] = 0 }").is_pass


@pytest.mark.parametrize(
    ("text", "asked", "steps"),
    [
        ("var sig A {}", "{ no A } { one A' - A and A in A' } { #A < 3 }", 2),
        (
            "var sig A {} var sig B, C extends A {}",
            "{ no A } { one A' - A and A in A' } { lone A }",
            1,
        ),
        ("var sig S in Int {}", "{ S = 1 + 2 } { S' = S + 0 } { 0 not in S and S in 1 + 2 }", None),
        (
            'one sig C { var s: String } pred go { C.s = "a" => C.s\' = "b" else C.s\' = "c" }',
            '{ C.s = "a" } go { C.s in "a" + "b" }',
            1,
        ),
        (
            "open util/ordering[T] sig T {} one sig C { var t: T }",
            "{ C.t = first } { C.t' = C.t.next } { C.t != last } for 4",
            2,
        ),
    ],
)
def test_any_kind_of_atom_can_be_sought(text, asked, steps):
    found = breach(induct(text, asked))
    assert (found.reach, found.steps) == ("unreachable" if steps is None else "reachable", steps)


def test_past_the_effort_reachability_is_not_known(monkeypatch):
    monkeypatch.setattr(origin, "EFFORT", Effort(1, 1))
    result = induct(MUTEX, "init step exclusive")
    assert (result.outcome, breach(result).reach) == ("sat", "not known")


def test_out_of_time_is_undecided():
    result = induct(MUTEX, "init step exclusive owned", timeout=1e-9)
    assert result.outcome == "undecided"
    assert "time limit" in str(result)


def test_the_evaluator_refuses_a_wrong_pair(monkeypatch):
    def without_facts(problem, asked, is_initial, has_step):
        return [rule for rule in problem.constraints if rule.owner in asked or rule.kind != "fact"]

    monkeypatch.setattr(pairs, "_assumed", without_facts)
    with pytest.raises(EngineBug):
        induct(LAMPS + "fact { always lone On }", "{ no On } light { lone On }")


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ("init step", "an invariant are needed"),
        ("init step exclusive for 5 steps", "leave out steps"),
        ("init step nope", "nope"),
        ("init step { Inside' = Inside }", "An invariant must read one state"),
        ("init step { eventually no Inside }", "An invariant must read one state"),
        ("step step exclusive", "The initial condition must read one state"),
        ("init { always step } exclusive", "only a state and the next"),
        ("init { Inside'' = Inside } exclusive", "only a state and the next"),
    ],
)
def test_a_bad_request_is_a_clear_error(asked, message):
    with pytest.raises(AlloyError, match=message):
        induct(MUTEX, asked)


def test_stop_ends_it_and_leaves_the_solver_usable(monkeypatch):
    def stop(*_, **__):
        raise KeyboardInterrupt

    for module, name in ((pairs, "shrink"), (origin, "solve")):
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(module, name, stop)
            induct(MUTEX, "init step exclusive")
        assert induct(MUTEX, "init step exclusive owned").is_pass


def test_a_state_of_many_like_atoms_is_traced_back():
    model = alloy_kernel.parse("sig A {} var sig S in A {}")
    table = model.induct("{no S} {some a: A | S' = S + a} {#S < 10} for 10").induction
    [breach] = [cell.breach for cell in table.cells if cell.breach]
    assert (breach.reach, breach.steps) == ("reachable", 9)
