"""Counts and costs, in Python, in a notebook and from `exec`."""

import json
from itertools import count

import pytest
from support.notebooks import Cells, write_notebook

import alloy_kernel
from alloy_kernel.cli import main
from alloy_kernel.sat.solving.watch import OutOfTime
from alloy_kernel.search.variety import Variety

# There are 1, 2, 10 and 104 binary relations on 0 to 3 unnamed atoms.
GRAPHS = "sig A { r: set A }\nrun graphs {} for 3"
TOGGLE = "one sig A {} var sig V in A {} pred init { no V } pred step { V' != V }"
DIFFERS = "Not the module on screen: "


@pytest.fixture
def cells(tmp_path):
    return Cells(tmp_path)


def stop_after(monkeypatch, found, error):
    skip, calls = Variety.skip, count(1)

    def stopping(variety):
        if next(calls) == found:
            raise error
        return skip(variety)

    monkeypatch.setattr(Variety, "skip", stopping)


@pytest.mark.parametrize(
    ("ask", "start"),
    [
        ("%count", "Exactly 117 instances: run graphs\nScope: 3 A"),
        ("%count --limit 117", "Exactly 117 instances"),
        ("%count graphs --limit=116 -- a comment", "More than 116 instances"),
        ("%count --limit 1 0", "More than 1 instance:"),
        ("%count run {} for 4", "More than 1,000 instances"),
        ("%count check { no r } for 2", "Exactly 10 counterexamples"),
        ("%count run { some r and no A }", "No instance found"),
        ("%count check { all a: A - A | some a.r }", "Not a pass"),
        ("%count run {} for 1..2 A", "At least 13 instances"),
        ("%cost", "Cost of run graphs\nScope: 3 A, 4 Int (-8 to 7)\nFormula: 3 atoms, 12 primary"),
    ],
)
def test_figures_leave_the_stepper_alone(cells, ask, start):
    stepper = cells.run(GRAPHS).shown[0].stepper
    stepper.next()
    reply = cells.run(ask)
    assert (reply.error, reply.shown) == (None, [])
    assert reply.text.startswith(start)
    assert cells.notebook.workspace.stepper is stepper
    assert (stepper.index, len(stepper.shown)) == (1, 2)
    assert sum(1 for _ in stepper.result.instances()) == 117


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        ("%count", "No command has been shown yet."),
        ("%cost", "No command has been shown yet."),
        ("%count nope", "There is no command `nope`."),
        ("%count --limt 3", "`%count` has no option `--limt`."),
        ("%cost --limit 3", "`%cost` has no option `--limit`."),
        *((f"%count --limit {n}", "from 1 up") for n in ("", "0", "-1", "x", "²", "1 --limit 2")),
    ],
)
def test_misuse(cells, ask, message):
    assert message in cells.run(ask).error


@pytest.mark.parametrize(
    ("command", "number", "reason"),
    [
        ("run {}", 16, "An unstated bit width bounds this count"),
        ("run {} for 4 Int", 16, None),
        ("run { O.n > 0 and O.n < 4 }", 3, None),
    ],
)
def test_an_unstated_width(command, number, reason):
    tally = alloy_kernel.parse("one sig O { n: Int }").solve(command).count_instances()
    assert (tally.number, tally.is_exact) == (number, reason is None)
    assert (tally.reason and tally.reason.partition(":")[0]) == reason


def test_traces_and_states(cells):
    cells.run(TOGGLE)
    ask = "%count run { init and always step } for "
    assert "Exactly 1 instance" in (text := cells.run(f"{ask} 4 steps").text)
    assert "whole infinite trace" in text
    assert "Traces of over 10 steps are not counted." in cells.run(f"{ask} 1.. steps").text
    cells.run("run {}\n%states init step")
    assert cells.run("%count").text.startswith("Exactly 2 distinct states: states init step")
    assert "Formula of one step: 1 atom" in cells.run("%cost").text
    cells.run("%options states=1\n%states init step")
    assert cells.run("%count").text.startswith("At least")


def test_an_algorithm(cells):
    cells.run("%%pluscal\n--algorithm A { variables x = 0; { a: x := 1 } }")
    cells.run("sig Unrelated {}")
    assert cells.run("%count").text.startswith("Exactly 2 distinct states")
    assert "searching" in cells.run("%cost").text


def test_a_timeout_gives_the_count_so_far(cells, monkeypatch):
    result = cells.run(GRAPHS).shown[0].result
    assert result.count_instances(timeout=1e-9).bound == "at least"
    stop_after(monkeypatch, 5, OutOfTime("Time ran out."))
    tally = result.count_instances()
    assert (tally.number, tally.bound, tally.reason) == (5, "at least", "Time ran out.")


def test_an_interrupt_gives_the_count_so_far_and_ends_the_cell(cells, monkeypatch):
    cells.run(GRAPHS)
    stop_after(monkeypatch, 5, KeyboardInterrupt())
    reply = cells.run("%count\n%cost")
    assert [text.splitlines()[0] for text in reply.outputs] == ["At least 5 instances: run graphs"]
    assert reply.error.startswith("Interrupted.")
    assert cells.run("%count").text.startswith("Exactly 117")


@pytest.mark.parametrize("ask", ["%count", "%cost", "%count graphs", "%cost graphs"])
def test_an_edited_cell_is_named_on_the_first_line(cells, ask):
    screen = {"model": GRAPHS, "ask": ask}
    cells.run(GRAPHS, "model", existing=screen)
    assert not cells.run(ask, "ask", existing=screen).text.startswith(DIFFERS)
    screen["model"] += "\nfact { no r }"
    assert cells.run(ask, "ask", existing=screen).text.startswith(f"{DIFFERS}cell 1 has changed")


@pytest.mark.parametrize("change", ["fact { no r }", "%options ints=wrap"])
def test_a_result_from_before_a_change_says_so(cells, change):
    cells.run(GRAPHS)
    cells.run(change)
    assert cells.run("%count").text.startswith(DIFFERS)


@pytest.mark.parametrize(
    ("late", "start"),
    [("fact { no r }", f"{DIFFERS}this verdict needs cell 2"), ("pred p {}", "Exactly 117")],
)
def test_a_cell_below_is_a_difference_if_it_changes_the_count(cells, late, start):
    screen = {"model": GRAPHS, "ask": "%count graphs", "late": late}
    replies = [cells.run(screen[each], each, existing=screen) for each in ("model", "late", "ask")]
    assert replies[-1].text.startswith(start)


def test_the_cost_has_the_phases_that_there_were():
    model = alloy_kernel.parse("sig A {} sig B { f: disj one A }")
    result = model.solve("check { #B <= #A } for 5")
    assert list(result.cost.seconds) == ["lowering", "translating", "solving"]
    assert result.cost.conflicts > 0
    assert result.is_pass
    assert result.explanation
    assert list(result.cost.seconds)[3:] == ["vacuity", "explaining"]
    found = model.solve("run { some f }")
    gates = found.cost.gates
    assert found.instance
    assert list(found.cost.seconds)[3:] == ["confirming", "shrinking"]
    assert found.cost.gates == gates


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_exec(tmp_path, capsys, jobs):
    path = str(write_notebook(tmp_path / "n.ipynb", GRAPHS, "%count\n%cost", "run {} for 2"))

    def printed(*options):
        assert main(["exec", path, "-j", jobs, *options]) == 0
        return capsys.readouterr().out

    plain = json.loads(printed("--json"))["results"]
    assert [(each["count"], each["cost"]) for each in plain] == [(None, None)] * 2
    results = json.loads(printed("--json", "--count", "--limit", "20", "--cost"))["results"]
    counts = [(each["count"]["bound"], each["count"]["number"]) for each in results]
    assert counts == [("more than", 20), ("exactly", 13)]
    assert [each["cost"]["variables"] for each in results] == [12, 6]
    assert "solving" in results[0]["cost"]["seconds"]
    assert "Exactly 117 instances" in printed("--count")
    assert "Formula: 3 atoms" in printed("--cost")


def test_an_exercise_is_not_counted(cells, tmp_path):
    (tmp_path / "exercises").mkdir()
    (tmp_path / "exercises" / "sheet.als").write_text(
        "sig Node { next: lone Node } pred tidy { no iden & next } run tidy for 3"
    )
    cells.run("%%exercise tidy\nno next")
    assert "is an exercise's" in cells.run("%count").error
