"""Whole algorithms, each against a plain search of its states."""

import pytest
from support.agreement import seeds
from support.algorithms import BUFFER, EXAMPLES, PETERSON, PHILOSOPHERS, TICKETS
from support.random_algorithms import Algorithm
from support.reachable import put, reachable

import alloy_kernel
from alloy_kernel import check_pluscal
from alloy_kernel.pictures.scene.state_scene import state_scene


def assert_same_states(result, depths):
    assert (result.count, result.depth) == (len(depths), max(depths.values()))
    assert f"\n{len(depths)} distinct states" in str(result)


@pytest.mark.parametrize("clerks", [1, 2, 3])
def test_an_update_is_lost(clerks):
    def successors(state):
        sold, seen, at = state
        for c in range(clerks):
            if at[c] == "look":
                yield sold, put(seen, c, sold), put(at, c, "write")
            elif at[c] == "write":
                yield seen[c] + 1, seen, put(at, c, "Done")

    result = check_pluscal(TICKETS, f"N={clerks}")
    assert_same_states(result, reachable([(0, (None,) * clerks, ("look",) * clerks)], successors))
    assert result.outcome == ("sat" if clerks > 1 else "unsat")


def test_a_counterexample_has_a_column_for_each_process():
    result = check_pluscal(TICKETS, "N=2")
    assert str(result).startswith("Counterexample found: algorithm Tickets\n")
    assert result.report.run.columns == ["Step", "Clerk(1)", "Clerk(2)"]
    assert result.report.run.below == ["End: sold = 1, seen = ⟨0, 0⟩, pc = ⟨Done, Done⟩"]
    for column in (1, 2):
        look, write = (row[column] for row in result.report.run.rows if row[column])
        assert look == ["line 7  look: seen := sold", "  seen = 0"]
        assert write[0] == "line 8  write: sold := seen + 1"
    assert "  sold = 1, as before" in result.report.run.rows[-1][1] + result.report.run.rows[-1][2]


@pytest.mark.parametrize("order", [("raise", "give"), ("give", "raise")])
def test_peterson_holds_in_one_order_only(order):
    labels = ["idle", *order, "wait", "work"]

    def successors(state):
        wants, yields, at = state
        for p in (0, 1):
            label = labels[at[p]]
            if label != "wait" or not wants[1 - p] or yields != p:
                own = {"raise": True, "work": False}.get(label, wants[p])
                yield (
                    put(wants, p, own),
                    p if label == "give" else yields,
                    put(at, p, (at[p] + 1) % 5),
                )

    lines = PETERSON.split("\n")
    if order[0] == "give":
        lines[5], lines[6] = lines[6], lines[5]
    result = check_pluscal("\n".join(lines))
    depths = reachable([((False, False), 0, (0, 0))], successors)
    assert_same_states(result, depths)
    clashes = [depth for state, depth in depths.items() if state[2] == (4, 4)]
    assert result.outcome == ("unsat" if order[0] == "raise" else "sat")
    assert (len(result.report.run.rows) if result.report.run else None) == min(
        clashes, default=None
    )


def test_philosophers_deadlock():
    def successors(state):
        taken, at = state
        for p in range(4):
            forks = (p, (p + 1) % 4)
            if at[p] == 2:
                yield taken - set(forks), put(at, p, 0)
            elif forks[at[p]] not in taken:
                yield taken | {forks[at[p]]}, put(at, p, at[p] + 1)

    result = check_pluscal(PHILOSOPHERS, "N=4")
    assert_same_states(result, reachable([(frozenset(), (0,) * 4)], successors))
    assert result.outcome == "sat"
    assert "Deadlock: no process can take a step in 1 state, first after 4 steps." in str(result)


def test_a_bounded_buffer_holds():
    def successors(state):
        slots, head, used = state
        if used < 3:
            yield from ((put(slots, (head + used) % 3, p), head, used + 1) for p in "pq")
        if used > 0:
            yield put(slots, head, None), (head + 1) % 3, used - 1

    result = check_pluscal(BUFFER, "Size=3")
    assert_same_states(result, reachable([((None,) * 3, 0, 0)], successors))
    assert result.outcome == "unsat"
    for line in ("`TypeOK` holds", "`Counted` holds", "Every `assert` holds", "No deadlock"):
        assert line in str(result)


def test_random_algorithms_agree_with_their_python():
    compared = 0
    for random in seeds(20):
        algorithm = Algorithm(random)
        depths, fails, deadlocks = algorithm.search()
        if len(depths) < 400:
            text = algorithm.text(braces=random.random() < 0.5)
            result = check_pluscal(text)
            assert (result.count, result.depth) == (len(depths), max(depths.values())), text
            assert ("\nLine " in str(result), "Deadlock" in str(result)) == (fails, deadlocks), text
            compared += 1
    assert compared > 10


@pytest.mark.parametrize(("text", "constants"), EXAMPLES)
def test_the_alloy_that_is_shown_gives_the_same_answers(text, constants):
    result = check_pluscal(text, f"{constants} --show")
    model = alloy_kernel.parse(result.report.alloy)
    assert model.warnings == []
    assert model.states("init step").count == result.count
    for command in model.commands:
        if command.kind == "check":
            is_violated = f"`{command.label}` is violated" in str(result)
            assert model.solve(command).outcome == ("sat" if is_violated else "unsat")


def test_the_step_that_closes_a_loop_is_bold():
    text = "--fair algorithm Spin { variable n = 0; { a: while (n < 2) n := 1 - n } }"
    report = alloy_kernel.check_pluscal(text).report
    scene = state_scene(report.graph, [0, 1], report.run.states)
    assert [edge.stroke for edge in scene.edges] == ["bold", "bold"]
