"""Algorithms with sequences, records and procedures, each against a plain search of its states."""

from itertools import product

import pytest
from support.reachable import put, reachable

import alloy_kernel
from alloy_kernel import check_pluscal
from alloy_kernel.pluscal.temporal_check import Properties
from alloy_kernel.search.options import Undecided

QUEUE = r"""--algorithm Queue {
  variable queue = <<>>, last = NULL;
  process (Producer \in {"p", "q"}) { put: while (TRUE) {
    await Len(queue) < Size;
    queue := Append(queue, self) } }
  process (Consumer = "c") { take: while (TRUE) {
    await queue # <<>>;
    last := Head(queue) || queue := Tail(queue) } }
}
Bounded == Len(queue) <= Size /\ queue \in Seq({"p", "q"})"""

CHANNELS = r"""--algorithm Channels {
  variables inbox = [n \in 1..2 |-> <<>>], acked = {};
  process (Node \in 1..2) variable sent = 0; { run: while (TRUE) {
    either {
      await sent < N;
      sent := sent + 1;
      inbox[3 - self] := Append(@, [kind |-> "data", from |-> self, id |-> sent]) }
    or {
      await inbox[self] # <<>>;
      with (m = Head(inbox[self]))
        if (m.kind = "data")
          inbox := [inbox EXCEPT ![self] = Tail(@),
                                 ![m.from] = Append(@, [kind |-> "ack", id |-> m.id])]
        else { acked := acked \cup {[node |-> self, id |-> m.id]}; inbox[self] := Tail(@) } } } }
}
InOrder == \A a \in acked : a.id = 1 \/ [a EXCEPT !.id = @ - 1] \in acked
CHECK_DEADLOCK FALSE"""

LOCK = r"""--algorithm Spin {
  variables held = FALSE, waiting = <<>>;
  FAIR process (Thread \in 1..2) { again: while (TRUE) {
    if (Queued) waiting := Append(waiting, self);
    enter: await ~held /\ (Queued => Head(waiting) = self);
           held := TRUE;
           if (Queued) waiting := Tail(waiting);
    leave: held := FALSE } }
}
NobodyStarves == \A t \in 1..2 : pc[t] = "enter" ~> pc[t] = "leave" """

FACTORIAL = r"""--algorithm Factorial {
  variable result = 1;
  procedure Times(n) variable copy = n; {
    test: if (n > 1) { call Times(n - 1); multiply: result := result * copy };
    back: return }
  { start: call Times(K); end_: assert result = Expected }
}"""


def assert_same_states(result, depths):
    assert (result.count, result.depth) == (len(depths), max(depths.values()))


@pytest.mark.parametrize("size", [1, 5])
def test_a_bounded_queue(size):
    def successors(state):
        queue, last = state
        yield from (((*queue, each), last) for each in "pq" if len(queue) < size)
        yield from [(queue[1:], queue[0])] if queue else []

    result = check_pluscal(QUEUE, f"Size={size} NULL=NULL")
    assert_same_states(result, reachable([((), None)], successors))
    assert result.outcome == "unsat"


def test_a_queue_with_no_bound_is_no_pass_but_its_counterexample_is_found():
    endless = QUEUE.replace("await Len(queue) < Size;", "")
    result = check_pluscal(endless.partition("Bounded")[0], "NULL=NULL")
    assert result.outcome == "undecided"
    assert "`Append(queue, self)` on line 5 goes past" in result.reason
    assert "Deadlock" not in str(result)
    assert "first after 8 steps" in str(check_pluscal(endless, "Size=7 NULL=NULL"))


def test_a_constraint_bounds_the_states_as_in_tlc():
    """A state past it is not counted, but its invariants are checked."""
    text = (
        QUEUE.replace("await Len(queue) < Size;", "")
        + "\nShort == Len(queue) <= 3\nCONSTRAINT Short"
    )
    result = check_pluscal(text, "Size=4 NULL=NULL")
    assert (result.outcome, result.count) == (
        "unsat",
        check_pluscal(QUEUE, "Size=3 NULL=NULL").count,
    )
    assert "states within `Short`" in str(result)
    assert check_pluscal(text, "Size=3 NULL=NULL").outcome == "sat"


def test_a_message_channel():
    def successors(state):
        inbox, acked, sent = state
        for me, other in ((0, 1), (1, 0)):
            if sent[me] < 2:
                longer = (*inbox[other], ("data", sent[me] + 1))
                yield put(inbox, other, longer), acked, put(sent, me, sent[me] + 1)
            for kind, number in inbox[me][:1]:
                rest = put(inbox, me, inbox[me][1:])
                if kind == "data":
                    yield put(rest, other, (*rest[other], ("ack", number))), acked, sent
                else:
                    yield rest, acked | {(me, number)}, sent

    result = check_pluscal(CHANNELS, "N=2 --show")
    assert_same_states(result, reachable([(((), ()), frozenset(), (0, 0))], successors))
    assert result.outcome == "unsat"
    assert alloy_kernel.parse(result.report.alloy).states("init step").count == result.count


def test_nested_values_are_shown_as_they_are_written():
    text = CHANNELS.replace("InOrder ==", "Unanswered == acked = {}\nInOrder ==")
    shown = str(check_pluscal(text, "N=1"))
    assert 'inbox = [1: <<[from |-> 2, id |-> 1, kind |-> "data"]>>, 2: <<>>]' in shown
    assert "acked = {[id |-> 1, node |-> 2]}" in shown


def test_tickets_are_compared_through_an_operator_of_the_users():
    text = r"""a \prec b == a[1] < b[1] \/ (a[1] = b[1] /\ a[2] < b[2])
      --algorithm Turns { variables ticket \in [1..2 -> 0..1], served = <<>>;
        process (P \in 1..2) {
          wait: await <<ticket[self], self>> \prec <<ticket[3 - self], 3 - self>> \/ served # <<>>;
                served := Append(served, self) } }
      Fair == served # <<>> /\ ticket[1] <= ticket[2] => served[1] = 1"""
    result = check_pluscal(text)
    assert (result.outcome, result.count) == ("unsat", 12)


@pytest.mark.parametrize(("fair", "queued"), [*product(["fair", "fair+"], [False, True])])
def test_a_lock_starves_a_thread_unless_it_is_queued_or_strongly_fair(fair, queued):
    def successors(state):
        held, waiting, at = state
        for t in (0, 1):
            if at[t] == 0:
                yield held, (*waiting, t) if queued else (), put(at, t, 1)
            elif at[t] == 2:
                yield False, waiting, put(at, t, 0)
            elif not held and (not queued or waiting[0] == t):
                yield True, waiting[1:], put(at, t, 2)

    result = check_pluscal(LOCK.replace("FAIR", fair), f"Queued={str(queued).upper()}")
    assert_same_states(result, reachable([(False, (), (0, 0))], successors))
    starves = fair == "fair" and not queued
    assert result.outcome == ("sat" if starves else "unsat")
    assert not starves or "repeat for ever" in result.report.run.below[-1]


@pytest.mark.parametrize(("k", "expected"), [(1, 1), (5, 120)])
def test_a_procedure_that_calls_itself(k, expected):
    result = check_pluscal(FACTORIAL, f"K={k} Expected={expected}")
    # The start and `end_`; a test and a return for each call; a product for each but one; the end.
    assert (result.outcome, result.count) == ("unsat", 2 + 2 * k + (k - 1) + 1)
    assert check_pluscal(FACTORIAL, f"K={k} Expected=0").outcome == "sat"


def test_processes_share_a_procedure_but_not_its_variables():
    text = r"""--algorithm Bank { variable total = 0;
      procedure Add(by) variable seen; { read: seen := total; write: total := seen + by; return }
      process (A \in 1..2) { a: call Add(self) }
      process (B = 3) { b: call Add(4); c: skip } }"""

    def successors(state):
        total, threads = state
        for t, (at, seen) in enumerate(threads):
            if at == "call":
                yield total, put(threads, t, ("read", None))
            elif at == "read":
                yield total, put(threads, t, ("write", total))
            elif at == "write":
                yield seen + (1, 2, 4)[t], put(threads, t, ("c" if t == 2 else "Done", None))
            elif at == "c":
                yield total, put(threads, t, ("Done", None))

    assert_same_states(check_pluscal(text), reachable([(0, (("call", None),) * 3)], successors))


def test_calls_without_end_are_no_pass_and_a_missing_return_is_an_error():
    endless = "--algorithm A { procedure P() { a: call P(); b: return } { c: call P() } }"
    result = check_pluscal(endless)
    assert result.outcome == "undecided"
    assert "goes past 64 items, or calls" in result.reason
    assert check_pluscal(endless.replace(" b:", "")).outcome == "unsat"  # a tail call
    fallen = check_pluscal("--algorithm A { procedure P() { a: skip } { c: call P() } }")
    assert "the procedure `P` reaches its end with no `return`" in str(fallen)


def test_the_count_is_exact_though_a_property_is_not_decided(monkeypatch):
    def give_up(*_):
        raise Undecided("No proof.")

    monkeypatch.setattr(Properties, "counterexample", give_up)
    report = check_pluscal(LOCK.replace("FAIR", "fair"), "Queued=TRUE")
    assert report.outcome == "undecided"
    assert "At least" not in str(report)
