"""The time limit covers the translation to Alloy, and the reading of that."""

import json

import pytest
from support.clock import Clock
from support.notebooks import write_notebook

import alloy_kernel
from alloy_kernel.cli import main
from alloy_kernel.pluscal import check
from alloy_kernel.semantics.assembly import Assembly
from alloy_kernel.syntax import parser

COUNTER = "--algorithm Up { variable n = 0; { while (n < 3) n := n + 1 } }"
DOUBLER = "--algorithm Up { variables n = 1, i = 0; { while (i < 6) { n := n + n; i := i + 1 } } }"
REASON = "The time limit of 60 s ran out."


@pytest.mark.parametrize(
    "phase",
    [
        (check, "translate"),
        (check, "resolve_source"),
        (parser, "_read"),
        (Assembly, "_check_claims"),
        (check._Checker, "_claims"),
    ],
    ids=lambda phase: phase[1],
)
def test_each_phase_is_cut_short(phase, monkeypatch):
    late = Clock(monkeypatch).runs_out_in(*phase)
    monkeypatch.setattr(check._Checker, "_unsearched", _noting(late, ended := []))
    result = alloy_kernel.check_pluscal(COUNTER, timeout=60)
    assert (result.outcome, result.reason, result.count, ended) == ("undecided", REASON, 0, [0])
    assert REASON in str(result)


def _noting(late, ended, own=check._Checker._unsearched):
    return lambda *arguments: ended.append(len(late)) or own(*arguments)


@pytest.mark.parametrize("phase", ["translate", "resolve_source"])
@pytest.mark.parametrize(("claim", "outcome"), [("n > 0", "undecided"), ("n /= 2", "sat")])
def test_time_runs_out_on_the_way_to_more_room(phase, claim, outcome, monkeypatch):
    Clock(monkeypatch).runs_out_in(check, phase, call=2)
    result = alloy_kernel.check_pluscal(f"{DOUBLER} Inv == {claim}", timeout=60)
    assert result.outcome == outcome
    assert ("`Inv` is violated" if outcome == "sat" else "time limit") in str(result)


def test_a_counterexample_outlasts_the_time_that_a_property_needs_for_more_room(monkeypatch):
    Clock(monkeypatch).runs_out_in(check._Checker, "run", call=2)
    text = f"{COUNTER} Inv == n /= 2\nSteps == [][{{n' * n * 50}} /= {{17}}]_n"
    result = alloy_kernel.check_pluscal(text, timeout=60)
    assert result.outcome == "sat"
    assert "`Inv` is violated" in str(result) and REASON in str(result)


def test_an_assumption_has_only_the_time_that_is_left(monkeypatch):
    Clock(monkeypatch).runs_out_in(check._Checker, "_is_possible")
    text = "--algorithm A { variables d \\in 0..1, n = 4 \\div d; { skip } }"
    assert alloy_kernel.check_pluscal(text, timeout=60).reason == REASON


def test_a_finished_translation_is_still_shown(monkeypatch):
    Clock(monkeypatch).runs_out_in(check, "resolve_source")
    assert "pred step" in alloy_kernel.check_pluscal(COUNTER, "--show", timeout=60).report.alloy


@pytest.mark.parametrize("name", ["Up.tla", "up.ipynb"])
def test_exec_is_undecided(name, tmp_path, capsys, monkeypatch):
    (tmp_path / "Up.tla").write_text(f"---- MODULE Up ----\n(* {COUNTER} *)\n====\n")
    write_notebook(tmp_path / "up.ipynb", "%options timeout=60", f"%%pluscal --show\n{COUNTER}")
    late = Clock(monkeypatch).runs_out_in(check, "translate")
    options = ["--timeout=60"] * name.endswith("tla")
    assert main(["exec", str(tmp_path / name), "--json", *options]) == 3
    [result] = json.loads(capsys.readouterr().out)["results"]
    assert (result["outcome"], result["reason"], late) == ("undecided", REASON, [])
