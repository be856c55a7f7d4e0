import json

import pytest
from support.traces import trace_of

import alloy_kernel
from alloy_kernel.cli import main
from alloy_kernel.systems.actions import step_actions

ACTIONS = """
sig P {} var sig On in P {}
pred light[p: P] { p not in On and On' = On + p }
pred dim[p: P] { p in On and On' = On - p }
pred jam[p: P] { p in On - P and On' = On }
pred idle { On' = On }
pred flip[q: P] { light[q] or dim[q] or jam[q] }
pred step { idle or some p: P | flip[p] }
"""
STATES = [{"P": "P$0 P$1"}, {"On": "P$1"}, {"On": ""}]
NAMED = [["light[P$1]"], ["dim[P$1]"], ["idle"]]


def named(*given):
    return [list(map(str, calls)) for calls in step_actions(*given)]


@pytest.mark.parametrize(
    "spec",
    [
        "fact { no On and always (idle or some p: P | light[p] or dim[p]) }",
        "fact { always step }",
        "pred spec { no On always { step } } fact { spec }",
        "fact { always (idle or some p: P { some P let q = p | flip[q] }) }",
        "fact { always (some P implies step else idle) }",
        "fact { always step and always eventually idle and always (some On or no On) }",
        "run { always step }",
        "check { always step implies always no On }",
    ],
)
def test_each_step_is_named_however_the_choice_is_written(spec):
    trace = trace_of(ACTIONS + spec, *STATES, loop=2)
    assert named(trace, trace.module.commands[0]) == NAMED


def test_a_step_may_start_after_the_first_state():
    trace = trace_of(ACTIONS + "fact { no On ; always step }", *STATES, loop=2)
    assert named(trace)[1:] == NAMED[1:]


def test_a_model_with_no_step_names_nothing():
    assert named(trace_of(ACTIONS, *STATES, loop=2)) == [[], [], []]


def test_an_action_that_changes_state_itself_is_not_opened_up():
    model = """
        var sig A, B {}
        pred keepA { A' = A } pred dropA { no A' }
        pred work { B' = B and (keepA or dropA) }
        pred halt { no B' and some B }
        fact { always (work or halt) }
    """
    assert named(trace_of(model, {})) == [["work"]]


@pytest.mark.parametrize(
    ("spec", "dead"),
    [
        ("fact { always step } check { always On in P }", ["jam"]),
        (
            "fact { no On always step } check { always On in P } for 3 but 1 steps",
            ["light", "dim", "jam"],
        ),
        ("check { always step implies always On in P }", ["jam"]),
        ("fact { always step } check { always idle implies always On = On' }", ["jam"]),
        ("fact { always (idle or some p: P | dim[p]) } check { always On' in On }", []),
    ],
)
def test_dead_actions(spec, dead):
    explanation = alloy_kernel.parse(ACTIONS + spec).solve().explanation
    names = [action.call.function.name for action in explanation.dead_actions]
    assert names == dead


SWITCHBOARD = """
sig P {} var sig On in P {}
pred light[p: P] { On' = On + p }
pred setAll[ps: set P, n: Int] { On' = ps and n = #ps }
fact { no On and always ((some p: P | light[p]) or setAll[P, #P] or some On and no On') }
run { some On' and no On'' } for exactly 1 P
"""


def test_a_step_lists_every_call_that_fits_and_what_it_changes():
    first, last = alloy_kernel.parse(SWITCHBOARD).solve().instance.actions
    assert (first.name, first.arguments) == ("light", {"p": "P$0"})
    assert first.calls[1].arguments == {"ps": {("P$0",)}, "n": 1}
    assert first.changes == {"On": ({("P$0",)}, set())}
    assert (last.name, last.arguments, last.changes["On"].removed) == (None, {}, {("P$0",)})


def test_the_text_of_a_trace_names_its_steps():
    assert str(alloy_kernel.parse(SWITCHBOARD).solve().instance).splitlines()[1:] == [
        "State 0",
        "  On = {}",
        "Step light[P$0] or setAll[P$0, 1]: On gains {P$0}",
        "State 1",
        "  On = {P$0}",
        "Step: On loses {P$0}",
        "Then back to state 0, for ever",
    ]


def test_json_has_the_same_steps(tmp_path, capsys):
    (tmp_path / "m.als").write_text(SWITCHBOARD)
    main(["exec", str(tmp_path / "m.als"), "--json"])
    first, last = json.loads(capsys.readouterr().out)["results"][0]["instances"][0]["actions"]
    assert (first["name"], first["arguments"]) == ("light", {"p": "P$0"})
    assert first["calls"][1]["arguments"] == {"ps": [["P$0"]], "n": 1}
    assert last["changes"] == {"On": {"added": [], "removed": [["P$0"]]}}


def test_a_static_instance_has_no_steps():
    assert alloy_kernel.parse("sig A {}").solve().instance.actions == []
