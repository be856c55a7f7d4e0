"""Runtime checks and room apply where a value is used, and only if it is."""

import pytest

from alloy_kernel import check_pluscal

QUEUE = r"""--algorithm Q {
  variables q = <<>>, got = 0;
  process (P = 1) { put: q := Append(q, 3) }
  process (C = 2) { take: with (h = Head(q)) { GUARD; got := h; q := Tail(q) } }
}
"""
GUARDED = QUEUE.replace("GUARD", "await q # <<>>")
COUNT = "--fair algorithm C { variable x = 0; { a: while (x < 7) x := x + 1 } }\n"


def test_a_with_may_name_a_value_before_its_guard():
    report = check_pluscal(GUARDED)
    assert (report.outcome, report.count) == ("unsat", 3)
    assert "`q` is empty" in str(check_pluscal(QUEUE.replace("GUARD", "skip")))


def test_an_invariant_that_needs_more_room_is_not_left_undecided():
    report = check_pluscal(COUNT + r"Apart == Cardinality({x * 5, x * 5 + 1}) = 2")
    assert (report.outcome, report.count) == ("unsat", 9)


@pytest.mark.parametrize(
    ("first", "following", "last"),
    [
        ("{0}", r"{t + 1 : t \in s}", "{9}"),
        ("{[ttl |-> 0]}", r"{[m EXCEPT !.ttl = @ - 1] : m \in s}", "{[ttl |-> -9]}"),
        ("{<<>>}", r"{Append(t, 0) : t \in s}", r"{[i \in 1..9 |-> 0]}"),
        ("{0}", r"UNION {{t + 1} : t \in s}", "{9}"),
        ("{0}", r"LET f == [t \in s |-> t + 1] IN {f[t] : t \in s}", "{9}"),
    ],
)
def test_a_set_made_from_its_own_members_grows_only_as_far_as_it_goes(first, following, last):
    report = check_pluscal(f"""--algorithm S {{ variables s = {first}, n = 0;
      {{ a: while (n < 9) {{ s := {following}; n := n + 1 }}; assert s = {last} }} }}""")
    assert (report.outcome, report.count) == ("unsat", 11)


@pytest.mark.parametrize("limit", [2, 100])
@pytest.mark.parametrize(("by", "outcome"), [(1, "unsat"), (2, "sat")])
def test_an_action_gets_the_room_that_it_needs(by, outcome, limit):
    report = check_pluscal(COUNT + rf"Up == [][x' \in {{x + {by}, x + 9}}]_x", limit=limit)
    assert report.outcome == outcome
    assert "no value" not in str(report)


@pytest.mark.parametrize("claim", ["[][q' = Tail(q) \\/ q = <<>>]_q", "~<><<Head(q) = 5>>_q"])
def test_an_action_with_no_value_is_reported_as_such(claim):
    text = str(check_pluscal(f"{GUARDED}Claim == {claim}"))
    assert "`Claim` has no value after 1 step." in text
    assert "In the last step, on line 6, `q` is empty." in text


@pytest.mark.parametrize(("bound", "is_cut"), [(3, True), (9, False)])
def test_a_pass_says_when_the_constraint_cut_runs_off(bound, is_cut):
    may_stop = """--fair algorithm A { variable x = 0;
      { a: while (x < 7) either x := x + 1 or goto Done } }"""
    text = str(
        check_pluscal(f'{may_stop} Low == x < {bound} Ends == <>(pc = "Done") CONSTRAINT Low')
    )
    within = " that stays within the constraint" * is_cut
    assert f"`Ends` holds in every fair run{within}." in text
    assert f"every fair run{within} ends." in text


@pytest.mark.parametrize("limit", [1, 100])
def test_liveness_is_no_pass_if_the_constraint_cuts_every_fair_run_off(limit):
    result = check_pluscal(f"{COUNT}Low == x < 3\nNever == <>(x = 9)\nCONSTRAINT Low", limit=limit)
    assert result.outcome == "undecided"
    assert "No fair run stays within the constraint" in result.reason
