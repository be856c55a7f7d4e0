"""A counterexample's first picture shows the bug."""

import pytest
from properties.test_formulas import SETTINGS
from support.agreement import seeds
from support.random_formulas import Writer
from support.scenes import svg_texts

import alloy_kernel
from alloy_kernel.notebook.stepper import Stepper
from alloy_kernel.widgets.presenter import Presenter
from alloy_kernel.widgets.view import shown_panes

CHAIN = """
abstract sig N { next, other: set N }
one sig A, B, C, D extends N {}
sig Marked in N {}
fact { next = A->B + B->C + D->C and other = A->B and Marked = C + D }
fun marked: set N { Marked - D }
"""
COUNTER = """
one sig Clock { var n: Int }
pred tick { Clock.n < 3 and Clock.n' = Clock.n.plus[1] }
pred wrap { Clock.n = 3 and Clock.n' = 1 }
fact { Clock.n = 0 and always (tick or wrap) }
"""


def presenter_of(model, command, **more):
    return Presenter(Stepper(alloy_kernel.parse(model).solve(command), **more))


def lit(presenter):
    scene = shown_panes(presenter._current(), presenter._answer(), False)[0].scene
    found = {
        f"{edge.source[0]} {label.text} {edge.target[0]}"
        for edge in scene.edges
        for label in edge.labels
        if label.lit
    }
    labels = ((node, each) for node in scene.nodes for each in node.badges + node.lines)
    found |= {f"{node.title} {label.text}" for node, label in labels if label.lit}
    return found | {node.title for node in scene.nodes if node.lit}


@pytest.mark.parametrize(
    ("assertion", "expected"),
    [
        ("no A.next", {"A next B"}),
        ("no A.other", {"A other B"}),
        ("C not in A.^next", {"A next B", "B next C"}),
        ("next in other", {"B next C", "D next C", "A other B"}),
        ("next = other", {"B next C", "D next C", "A other B"}),
        ("no C.~next & D", {"D next C"}),
        ("#next.C < 2", {"B next C", "D next C"}),
        ("let r = next - other | no r.C :> B", {"B next C"}),
        ("no marked", {"C marked", "C Marked"}),
    ],
)
def test_just_the_tuples_behind_the_explanation_are_lit(assertion, expected):
    assert lit(presenter_of(CHAIN, f"check {{ {assertion} }}")) == expected


def test_the_evaluator_box_takes_over_the_light():
    presenter = presenter_of(CHAIN, "check { no marked }")
    presenter.act("evaluate", text="D")
    assert lit(presenter) == {"D"}


def test_nothing_is_lit_in_a_run_an_exercise_or_with_explanations_off():
    assert not lit(presenter_of(CHAIN, "run { some A.next }"))
    assert not lit(presenter_of(CHAIN, "check { no A.next }", heading="Not yet"))
    assert not lit(presenter_of(CHAIN, "check { no A.next }", explains=False))


@pytest.mark.parametrize(
    ("assertion", "failing"),
    [
        ("always Clock.n != 2", [2]),
        ("not eventually Clock.n = 3", [3]),
        ("always (Clock.n = 2 implies eventually Clock.n = 0)", [2]),
        ("after always Clock.n > 1", [1]),
        ("(always Clock.n != 3) or always Clock.n != 1", [3, 1]),
        ("always div[6, Clock.n.minus[2]] != 9", [2]),
        ("eventually always Clock.n = 1", []),
    ],
)
def test_a_trace_opens_on_the_state_that_fails(assertion, failing):
    timeline = presenter_of(COUNTER, f"check {{ {assertion} }}").view()["timeline"]
    assert [at for at, stop in enumerate(timeline["stops"]) if stop["fails"]] == sorted(failing)
    assert timeline["position"] == (failing[0] if failing else timeline["position"])


def test_a_tuple_is_lit_only_in_the_state_in_which_it_is_read():
    presenter = presenter_of(COUNTER, "check { always Clock.n != 2 }")
    assert lit(presenter) == {"Clock n: 2"}
    presenter.act("go", position=3)
    assert not lit(presenter)


def test_a_script_draws_the_state_that_fails():
    instance = alloy_kernel.parse(COUNTER).solve("check { always Clock.n != 2 }").instance
    assert "State 2, after tick: the check fails here" in svg_texts(instance.to_svg())
    assert "State 0" in svg_texts(instance.to_svg(0))


def test_an_ordered_model_opens_on_the_time_with_the_tuples_at_fault():
    model = """
    open util/ordering[Time]
    sig Time {}
    sig Guest {}
    one sig Room { inside: Guest -> Time }
    fact { no Room.inside.(first + first.next + last) }
    """
    presenter = presenter_of(model, "check { no inside } for 4")
    assert presenter.view()["timeline"]["position"] == 2
    assert lit(presenter) == {"R inside G"}


def test_the_step_that_closes_the_loop_has_its_own_action():
    presenter = presenter_of(COUNTER, "run {}")
    presenter.act("go", position=4)
    view = presenter.view()
    assert view["timeline"]["position"] == 1
    assert view["panes"][0]["caption"] == "State 1, after wrap"
    assert "n: 3" in view["panes"][0]["nodes"][0]["label"]
    presenter.act("go", position=1)
    assert presenter.view()["panes"][0]["caption"] == "State 1, after tick"


def test_the_download_has_both_states_of_a_pair():
    presenter = presenter_of(COUNTER, "run {}")
    presenter.act("pair", paired=True)
    texts = svg_texts(presenter.file("svg")["text"])
    assert {pane["caption"] for pane in presenter.view()["panes"]} < set(texts)
    assert texts.count("Clock") == 3  # twice as a node, and once in the legend


def test_a_failure_that_needs_the_loop_to_come_round_says_so():
    presenter = presenter_of(COUNTER, "check { always (Clock.n = 1 implies before Clock.n = 0) }")
    assert presenter.view()["panes"][0]["caption"].endswith("fails here, in a later round")
    presenter.act("go", position=3)
    assert lit(presenter) == {"Clock n: 3"}


@pytest.mark.parametrize("assertion", ["no other.univ", "A.*other = A"])
def test_wide_integers_are_not_listed(assertion):
    assert lit(presenter_of(CHAIN, f"check {{ {assertion} }} for 32 Int")) == {"A other B"}


def test_witnesses_keep_their_dates_when_time_is_projected():
    model = """
    open util/ordering[Time]
    sig Time {}
    sig Room { busy: set Time }
    sig Meeting { start, end: Time }
    fact { all m: Meeting | lt[m.start, m.end] }
    """
    check = "check { all a, b: Meeting | lte[a.end, b.start] implies a.end = b.start } for 4"
    view = presenter_of(model, check).view()
    assert view["timeline"]
    assert {tuple(node["label"].split("\n")[1:]) for node in view["panes"][0]["nodes"]} == {
        ("(a)", "start: Time$0", "end: Time$1"),
        ("(b)", "start: Time$2", "end: Time$3"),
    }


@pytest.mark.parametrize("name", SETTINGS)
def test_any_counterexample_can_be_drawn_and_lights_only_tuples_that_it_has(name):
    setting = SETTINGS[name]
    model, drawn = alloy_kernel.parse(setting.model), 0
    for random in seeds(40):
        formula = Writer(random, **setting.vocabulary).formula(setting.depth)
        instance = model.solve(f"check {{ {formula} }} {setting.scope}", ints=setting.ints).instance
        if instance:
            drawn += bool(svg_texts(instance.to_svg()))
            for (declaration, state), rows in instance.evidence.rows.items():
                assert rows <= instance.trace.states[state].get(declaration, rows), formula
    assert drawn > 10
