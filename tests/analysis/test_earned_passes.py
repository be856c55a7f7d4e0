"""Checks that once passed although they are false or test nothing, and true ones beside them."""

import itertools
import time

import pytest

import alloy_kernel
from alloy_kernel.analysis import explanation
from alloy_kernel.cli import main
from alloy_kernel.logic.lower import lower
from alloy_kernel.logic.room import needed_room
from alloy_kernel.notebook.stepper import Stepper
from alloy_kernel.search.options import Effort
from alloy_kernel.widgets.heading import TONE_COLOURS, heading_of
from alloy_kernel.widgets.still import verdict_bundle


def answer(text, command):
    model = alloy_kernel.parse(text)
    if command.startswith("states "):
        return model.states(command.removeprefix("states ")).outcome
    result = model.solve(command)
    return result.answer.cause or result.outcome


TANK = "one sig Tank { var level: Int } pred rest { Tank.level' = Tank.level }"
BOX = "sig Box { a, b, c: Int }"
NARROW = [
    ("sig Seat {} one sig Bus { n: Int } fact { Bus.n = #Seat }", "check { Bus.n < 8 } for 9"),
    (BOX, "check { all x: Box | x.a <= 7 }"),
    (BOX, "check { all i: Int | i >= -8 }"),
    (BOX, "check { no x: Box | x.a = mul[90, 90] }"),
    (BOX, "check { no x: Box | x.a = 50 and x.b = x.a.mul[50] and x.c = x.b.mul[50] }"),
    (BOX, "check { no x: Box | x.a = 7 and x.b > x.a.mul[x.a] and x.c > x.b.mul[x.b] }"),
    (BOX, "check { no x: Box | x.a.div[60] > 60 }"),
    (BOX, "check { no x: Box | x.a >> 9 > 2 }"),
    (BOX, "check { no x: Box | x.a.minus[x.b] > 60 and x.b > 60 }"),
    (BOX, "check { no x: Box | x.a.minus[60] = x.b.mul[60] and x.b > 9 and x.c = x.a.mul[9] }"),
    (BOX, "check { no x: Box | 6 < x.a and x.a < x.b and x.b < x.c }"),
    (BOX, "check { no x: Box | x.a = 7 and x.b = x.a.next }"),
    (BOX, "check { all x: Box | x.a > 2000000000 implies x.a.rem[2] = 1 }"),
    (BOX, "check { no x: Box | x.a = (sum y: Box | y.b) and Box.b = 7 and #Box = 3 }"),
    ("sig Job { id: disj Int } sig Slot {}", "check { #Job < #Slot } for 17 Job, exactly 17 Slot"),
    (
        "sig Log { lines: seq Log }",
        "check { all l: Log | #l.lines < #Log } for 8 but exactly 8 Log",
    ),
    (
        "open util/ordering[Day] sig Day { n: Int }"
        "fact { first.n = 1 and all d: Day - last | d.next.n = d.n.mul[7] }",
        "check { lone Day } for 6",
    ),
    (
        TANK + "fact { Tank.level = 3 and always (rest or Tank.level' = Tank.level.mul[7]) }",
        "check { no d: Tank | eventually (not rest ; not rest ; not rest ; not rest) }",
    ),
    (
        TANK + "fact { Tank.level = 60 and always (rest or Tank.level' = Tank.level.plus[1]) }",
        "check { always Tank.level <= 63 or Tank.level = 0 } for 1.. steps",
    ),
    (BOX, "check { no n: Int | n > 0 and n.rem[5] = 0 and n.rem[7] = 0 }"),
    (BOX, "check { no n, a, b: Int | n > 1 and n = a.mul[a] and n = b.mul[b].mul[b] }"),
    (
        BOX,
        """check { all n: Int | n > 0 implies (n.rem[7] = 0 implies n.plus[n] else n.mul[n])
            >= (n.rem[30] = 0 implies n.mul[5] else n.div[2]) }""",
    ),
    (
        BOX,
        """check { no x, y: Int |
            x > y and x.div[3] < x.div[2].minus[100] and x.mul[9] < x.mul[y].mul[100] }""",
    ),
    (BOX, "check { no x: Box | x.b = x.a.div[60] and x.c = x.b.div[60] and x.c.div[60] > 6 }"),
    (
        "sig Rung { up: lone Rung, y: Int }"
        "fact { all r: Rung | r.y >= 0 and (some r.up implies r.up.y.minus[r.y] >= 20) }",
        "check { no up.up.up.up } for 5",
    ),
    (
        "sig Hand { cards: set Int } fact { all c: Hand.cards | c > 0 and c.rem[2] = 0 }",
        "check { all h: Hand | #h.cards < 7 }",
    ),
    (
        "one sig C { var x, n: Int }",
        "states { C.x >= 0 and C.n = 0 } "
        "{ C.x >= 6 and C.x' = C.x.minus[6] and C.n' = C.n.plus[1] } { C.n < 15 }",
    ),
    (TANK, "states { Tank.level > 5 } rest { Tank.level <= 7 }"),
    (TANK, "states { Tank.level in 0 + mul[7, 7] } rest { Tank.level < 7 }"),
]


@pytest.mark.parametrize(("text", "command"), NARROW)
def test_a_width_of_our_choosing_hides_no_counterexample(text, command):
    assert answer(text, command) == "sat"


@pytest.mark.parametrize(
    ("claim", "width"),
    [
        ("no i: Int | i.minus[100] > 100", 9),
        ("no x: Box | x.a.div[60] > 60", 13),
        ("no x: Box | 13 < x.a and x.a < x.b and x.b < x.c", 6),
    ],
)
def test_the_room_that_is_searched_in_full_holds_the_counterexample(claim, width):
    model = alloy_kernel.parse(f"{BOX} check {{ {claim} }}")
    assert needed_room(lower(model.module, model.commands[0], "exact")).width >= width


def test_a_true_check_of_several_wide_numbers_is_explained_without_trying_them_all():
    claim = "all a, b, c: Int | a <= b and b <= c implies a.plus[b].plus[c].div[3] <= c"
    assert str(alloy_kernel.parse(BOX).solve(f"check {{ {claim} }}")).startswith("No counter")


def test_the_counterexample_has_small_numbers_and_its_width_is_told():
    result = alloy_kernel.parse(BOX).solve("check { no x: Box | x.a > mul[7, 7].mul[7] }")
    assert result.scopes.bitwidth == 10
    assert "10 Int (-512 to 511; bit width widened" in str(result)


def test_a_stated_width_is_a_scope():
    assert answer(BOX, "check { all x: Box | x.a <= 7 } for 3 but 4 Int") == "unsat"
    assert answer(BOX, "check { all x: Box | x.a.plus[1] in Int } for 3 but 4 Int") == "unsat"


def test_numbers_that_outgrow_every_width_are_undecided():
    model = alloy_kernel.parse(
        TANK + "fact { Tank.level = 1 and always (rest or Tank.level' = Tank.level << 20) }"
    )
    result = model.solve("check { always Tank.level > 0 }")
    assert result.outcome == "undecided"
    assert "over 64 bits" in result.reason


def test_a_width_that_cannot_be_listed_is_no_pass():
    model = alloy_kernel.parse("sig Bag { ns: set Int }")
    claim = "some b: Bag | mul[999, 999] in b.ns"
    assert model.solve(f"check {{ not ({claim}) }}").outcome == "undecided"
    assert model.solve(f"run {{ {claim} }} expect 0").outcome == "undecided"
    assert "may need 21 bits" in model.solve(f"run {{ {claim} }}").reason


@pytest.mark.parametrize(
    ("claim", "outcome"),
    [
        ("div[6, #Box] >= 0", "sat"),
        ("rem[6, #Box] >= 0", "sat"),
        ("not div[6, #Box] < 0", "sat"),
        ("(div[6, #Box] > 0) iff (div[6, #Box] > 0)", "sat"),
        ("all x: Box | 1 << x.a > 0", "sat"),
        ("all i: div[6, #Box] + 1 | i = i", "sat"),
        ("all s: set div[6, #Box] + 1 | s = s", "sat"),
        ("#{ x: Box | div[1, x.a] = 9 } = 0", "sat"),
        ("no Box or (some y: Box | all s: set div[6, y.a] + 1 | y = y)", "sat"),
        ("all x: Box | x.a = 0 implies 1 << 256 > 0", "sat"),
        ("some Box implies div[6, #Box] >= 0", "unsat"),
        ("div[6, #Box] >= 0 or no Box", "unsat"),
        ("(no Box implies 0 else div[6, #Box]) >= 0", "unsat"),
        ("let unused = div[6, #Box] | Box = Box", "unsat"),
    ],
)
def test_an_assertion_with_no_value_fails_unless_a_guard_decides_it(claim, outcome):
    assert answer(BOX, f"check {{ {claim} }}") == outcome


@pytest.mark.parametrize(
    ("command", "outcome"),
    [
        ("check { some div[7, #Box].plus[100] & Int } for 0 Box, 4 Int", "sat"),
        ("run { (some Box implies Box.a else 100) in Int and one Box } for 1 but 4 Int", "sat"),
        ("check { div[7, #(100 & Int)] = 0 } for 0 Box, 4 Int", "unsat"),
    ],
)
def test_a_fault_is_told_from_a_number_past_the_width(command, outcome):
    assert alloy_kernel.parse(BOX).solve(command).outcome == outcome


def test_states_keeps_to_what_a_fact_says_of_every_state():
    text = LINE + "pred tidy { lone Full and (fill or rest) } fact { always tidy }"
    request = "{ no Full + Spilt } { fill or rest } { lone Full }"
    assert alloy_kernel.parse(text).states(request).outcome == "unsat"


def test_states_is_vacuous_where_its_invariants_speak_of_nothing():
    model = alloy_kernel.parse(CHAIN + "var sig Cut in Link {}")
    report = model.states("{ no Cut } { Cut in Cut' } { no Cut & Cut.to }")
    assert (report.outcome, report.is_vacuous) == ("unsat", True)
    assert str(report).startswith("Not a pass")
    assert "holds" not in str(report)
    assert not model.states("{ no Cut } { Cut in Cut' } { no Cut }").is_vacuous


def test_an_invariant_with_no_value_is_violated_at_its_division():
    model = alloy_kernel.parse(
        TANK + "pred drain { Tank.level > 0 and Tank.level' = Tank.level.minus[1] }"
    )
    report = model.states("{ Tank.level = 2 } drain { div[4, Tank.level] > 0 }")
    assert report.outcome == "sat"
    assert "`div[4, Tank.level]` has no value: it divides by zero" in str(report)


LINE = """
    sig Cup {} var sig Full, Spilt in Cup {}
    pred fill { (some c: Cup - Full | Full' = Full + c) and Spilt' = Spilt }
    pred rest { Full' = Full and Spilt' = Spilt }
"""
SAFE = LINE + "fact { no Full + Spilt and always (fill or rest) }"
STUCK = LINE + "fact { no Full + Spilt and always (fill or (no Full and rest)) }"
PREMISE = LINE + "pred system { no Full + Spilt and always (fill or (no Full and rest)) }"
CHAIN = "sig Top {} sig Link extends Top { to: one Link } fact { no iden & ^to }"


@pytest.mark.parametrize(
    ("text", "command", "expected"),
    [
        (STUCK, "check { always lone Full }", "dead end"),
        (STUCK, "check { no Full until some Spilt }", "sat"),
        (STUCK, "check { some Spilt releases lone Full }", "dead end"),
        (STUCK, "check { always (some Full implies historically some Full) }", "dead end"),
        (STUCK, "check { always Full' in Full }", "dead end"),
        (STUCK, "check { always lone Full } for 1..3 Cup", "dead end"),
        (STUCK, "check { always Spilt in Cup }", "unsat"),
        (STUCK, "check { eventually Full != Cup or no Cup }", "unsat"),
        (
            STUCK + "fact { always lone Full }",
            "check { always Full in Cup and always lone Full }",
            "unsat",
        ),
        (SAFE + "fact { always eventually no Full }", "check { always no Full }", "dead end"),
        (SAFE, "check { always no Spilt }", "unsat"),
        (SAFE + "pred mess { some Spilt }", "check { not eventually mess }", "unsat"),
        (SAFE, "check { always #Spilt < 1 }", "unsat"),
        (SAFE, "check { no Full implies always no Full } for 3 but 1 steps", "steps"),
        (PREMISE, "check { not (system and eventually #Full > 1) }", "dead end"),
        (PREMISE, "check { not system or always lone Full } for 3 but 1.. steps", "dead end"),
        (
            PREMISE,
            "check { (system implies always no Spilt) and (system implies always lone Full) }",
            "dead end",
        ),
        (PREMISE, "check { not (no Full and always fill) }", "unsat"),
        (STUCK + "fact { no Spilt until some Spilt }", "check { always lone Full }", "dead end"),
        (
            LINE
            + "fact { always all c: Cup | c in Spilt implies (c not in Full and c not in Full') }",
            "check { always no Full & Spilt }",
            "unsat",
        ),
        (CHAIN + "one sig Bag { held: set Link }", "check { Bag.held.to in Bag.held }", "empty"),
        (CHAIN, "check { no iden & ^to }", "empty"),
        (SAFE, "check { (always no Full) implies always lone Full + Cup - Cup }", "unsat"),
        (LINE, "check { (lone Full and fill) implies after lone Full } for 3 but 1 steps", "steps"),
        (LINE, "check { Full in Full' } for 3 but 1 steps", "steps"),
        (
            LINE,
            "check { (no Full ; fill ; rest) implies lone Full'' + Full''' } for 3 but 1 steps",
            "steps",
        ),
        (LINE, "check { Full'' in Full + Full' } for 3 but 2 steps", "steps"),
        (LINE, "check { (rest ; rest) implies Full'' = Full } for 3 but 2 steps", "unsat"),
        (LINE, "check { always Full in Cup } for 3 but 1 steps", "unsat"),
        (CHAIN, "check { no to & ~to }", "empty"),
        (CHAIN, "check { Link in Link.to }", "empty"),
        (CHAIN, "check { no Link }", "unsat"),
        (CHAIN, "check { #Link = 0 and Link = none and not some Link }", "unsat"),
        (CHAIN, "check { Link in Top }", "unsat"),
        (SAFE, "check { always lone Spilt }", "empty"),
    ],
)
def test_a_hollow_pass_is_vacuous_and_an_earned_one_is_not(text, command, expected):
    assert answer(text, command) == expected


def test_a_path_that_needs_more_steps_to_loop_is_told_from_a_deadlock():
    model = alloy_kernel.parse(
        TANK + "fact { Tank.level = 0 and always Tank.level' = Tank.level.plus[1].rem[6] }"
    )
    text = str(model.solve("check { always Tank.level < 2 } for 4 steps"))
    assert "No way on from state 2 closes into a loop within 4 steps." in text
    assert model.solve("check { always Tank.level < 2 } for 6 steps").outcome == "sat"


def test_a_vacuous_check_looks_like_a_failure_everywhere(tmp_path):
    result = alloy_kernel.parse(CHAIN).solve("hollow: check { no to & ~to }")
    first = "Not a pass: check hollow is vacuous, since all that it speaks of is empty"
    stepper = Stepper(result, explains=False)
    assert stepper.text().splitlines()[0] == first
    assert heading_of(stepper)["colour"] == TONE_COLOURS["bad"]
    html = verdict_bundle(stepper, None)["text/html"]
    assert TONE_COLOURS["bad"] in html
    assert "No counterexample" not in html
    (tmp_path / "m.als").write_text(STUCK + "check { always lone Full }")
    assert main(["exec", str(tmp_path / "m.als")]) == 1


def test_a_slow_machine_changes_no_word_of_an_answer(monkeypatch):
    def answers():
        asked = [(CHAIN, "check { no to & ~to }"), (BOX, "run { #Box = 9 }")]
        asked += [(STUCK, "check { always lone Full }"), (BOX, "run { some Box }")]
        return [str(alloy_kernel.parse(text).solve(command)) for text, command in asked]

    idle, clock = answers(), itertools.count(time.monotonic(), 1000.0)
    monkeypatch.setattr("alloy_kernel.sat.solving.watch.monotonic", lambda: next(clock))
    assert answers() == idle
    assert "with `for 9` there is an instance" in idle[1]


def test_vacuity_that_is_not_settled_is_said_to_be_so(monkeypatch):
    monkeypatch.setattr(explanation, "_FOR_VACUITY", Effort(conflicts=1, work=1))
    result = alloy_kernel.parse(CHAIN).solve("check { no to & ~to }")
    assert not result.is_vacuous
    assert not result.explanation.is_vacuity_settled
    assert "Whether this check is vacuous was not settled" in result.describe(None, explains=False)
