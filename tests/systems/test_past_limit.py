"""Past the limit on states, `%states` and PlusCal go on with a proof."""

import pytest
from support.algorithms import EXAMPLES, LAMPS, PETERSON, TICKETS

import alloy_kernel
from alloy_kernel import check_pluscal
from alloy_kernel.notebook.outputs import States
from alloy_kernel.systems.proofs import past_limit
from alloy_kernel.widgets.state_graph import StatePresenter

COUNTER = "one sig C { var x: Int } pred init { C.x = 0 } pred up { C.x' = C.x.plus[1] }"
FLICKER = """--algorithm A {{ variables open = FALSE, through = FALSE;
  fair process (Door = 1) {{ swing: while (~through) open := ~open }}
  {guest} process (Guest = 2) {{ enter: await open; through := TRUE }} }}"""


def states(text, request, limit=2):
    return alloy_kernel.parse(text).states(request, limit=limit)


def test_each_invariant_is_decided():
    result = states(LAMPS, "init step known { Lit != Lamp } for exactly 6 Lamp")
    assert "`known` holds for traces of any length in this scope." in str(result)
    assert "is violated in at least 1 state, for example after 6 steps." in str(result)
    assert "Deadlock was not searched past the limit." in str(result)
    view = StatePresenter(States(result), result.report.graph)
    assert len(view.view()["run"]["rows"]) == 6
    assert "the steps in the table" in [each["text"] for each in view.view()["legend"]]


def test_a_violation_needs_no_successor():
    request = "init { C.x < 5 and up } { C.x < 5 }"
    assert states(COUNTER, request).outcome == "sat"


def test_a_violation_may_be_a_first_state_that_was_not_listed():
    result = states(LAMPS, "{ some Lit } step { Lit != Lamp } for exactly 6 Lamp", limit=1)
    assert result.outcome == "sat"


def test_no_pass_is_owed_to_the_width():
    doubling = "{ C.x' = C.x.plus[C.x].plus[1] }"
    for scope in ("", "for 5 Int"):
        result = states(COUNTER, f"init {doubling} {{ C.x >= 0 }} {scope}")
        assert result.outcome == "undecided"
        assert "blocked only by the bit width" in result.reason
    assert states(COUNTER, f"init {doubling} {{ C.x < 50 }}").outcome == "sat"


def test_subjects_that_stay_empty_are_no_pass():
    text = LAMPS + "var sig Hot in Lamp {} var sig Cold in Lamp {}"
    request = "{{ init and no Hot + Cold }} {{ step and no Cold' and {} }} {{ no Hot & Cold }} {}"
    scope = "for exactly 4 Lamp"
    assert str(states(text, request.format("no Hot'", scope))).startswith("Not a pass")
    late = request.format("(Lit = Lamp implies Hot' = Lamp else no Hot')", scope)
    assert str(states(text, late)).startswith("No counterexample")


def test_a_violation_that_an_ignored_fact_forbids_is_undecided():
    text = LAMPS + "fact { not eventually always some Lit  Lit != Lamp until no Lamp }"
    assert states(text, "init step { Lit != Lamp } for exactly 4 Lamp").outcome == "undecided"


def test_with_no_timeout_the_effort_is_limited(monkeypatch):
    monkeypatch.setattr(past_limit, "MOST_WORK", 1)
    assert "effort allowed" in states(LAMPS, "init step known for exactly 6 Lamp").reason
    result = check_pluscal(TICKETS, "N=2", limit=2)
    assert "Not decided: `AllCounted`, `assert` and runtime errors, deadlock." in result.reason
    assert check_pluscal(PETERSON, limit=2, timeout=600).outcome == "unsat"


@pytest.mark.parametrize(("text", "constants"), EXAMPLES, ids=range(len(EXAMPLES)))
def test_the_examples_keep_their_verdicts(text, constants):
    whole, cut = (check_pluscal(text, constants, limit=limit) for limit in (None, 3))
    assert cut.outcome == whole.outcome
    assert bool(cut.report.run) == bool(whole.report.run)


def test_termination_is_decided():
    assert "`Termination` holds" in str(check_pluscal(FLICKER.format(guest="fair+"), limit=1))
    assert "repeat for ever" in str(check_pluscal(FLICKER.format(guest="fair"), limit=1))


def test_the_integers_of_an_algorithm_grow():
    text = "--algorithm A { variable x = 1; { while (x % 7 # 6) x := x + x } }  Positive == x > 0"
    result = check_pluscal(text, limit=2)
    assert result.outcome == "undecided"
    assert "The integers are too few" in result.reason
    assert "holds" not in str(result)


def test_a_deadlock_is_decided_where_a_step_chooses_a_set():
    text = r"""--algorithm A { variable x = {}; { with (a \in SUBSET {1, 2}) x := a } }
        Small == 3 \notin x"""
    result = check_pluscal(text, limit=2)
    assert result.outcome == "unsat"
    assert "`Small` holds" in str(result)


def test_an_interrupted_proof_does_not_disturb_the_next(monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr("alloy_kernel.sat.proving.prover.Prover.flaw_of", interrupted)
        with pytest.raises(KeyboardInterrupt):
            check_pluscal(PETERSON, limit=2)
    assert check_pluscal(PETERSON, limit=2).outcome == "unsat"
