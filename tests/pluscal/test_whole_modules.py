"""A module is read as it is published, and what is not asked for stops nothing."""

from pathlib import Path

import pytest
from support.pluscal_trees import ALGORITHM, algorithm_of, refusal, shown

PUBLISHED = r"""Prose isn't TLA+ (* and needs no "balance.
------- MODULE Published -------
EXTENDS Naturals, TLAPS, Elsewhere
CONSTANTS Op(_, _)
VARIABLES x, history
ASSUME Named == 1 < 2
AXIOM 1 > 2
(* A comment (* in a comment *) *)
(***************
It starts here: --fair algorithm A { variable x = 0; (* first *) {
  a: x := 1 \* once
} } and then it's prose again {
***************)
\** BEGIN TRANSLATION (chksum = "1")
Init == x = 0
\** END TRANSLATION
LOCAL Small == x < 2
RECURSIVE Sum(_)
Sum(n) == LET m == n - 1
              k == m IN Sum(k)
Other == INSTANCE Other WITH y <- x
LOCAL INSTANCE Unnamed
  ---- MODULE Inner ----
  Small == 0
  ====
Broken(a) == LET b == { a
--------
THEOREM Safe == ASSUME NEW CONSTANT c, VARIABLE v PROVE Spec => []Small
<1> DEFINE Small == 1
           Sum == 2
<1>1. ASSUME NEW n \in Nat PROVE Small
  <2> USE DEF Sum
  <2>. QED BY <1>1, <2>1
<1>2. Broken == 3
<1> QED
  BY <1>1 DEF Small
 Indented == 1
LEMMA Small
PROOF OBVIOUS
HIDE DEF Small
a \prec b == Other!Less(a, b)
=======
Modification history (*"""


def test_a_published_module():
    algorithm = algorithm_of(PUBLISHED, config="")
    bodies = {name: each.body for name, each in algorithm.definitions.items()}
    assert bodies.keys() == {"Small", "Sum", "Broken", "Indented", "\\prec", "Op", "history"}
    assert shown(bodies["Small"]) == "<(x, 2)"
    assert (bodies["history"].kind, bodies["\\prec"].kind) == ("unsupported", "unsupported")
    assert "`Op` has no value" in str(bodies["Op"].error)
    assert bodies["Broken"].error.diagnostics[0].line == 26
    assert [len(algorithm.definitions[name].parameters) for name in ("Op", "Broken")] == [2, 1]
    assert list(map(shown, algorithm.assumptions)) == ["<(1, 2)"]
    assert algorithm.missing_modules == ["Elsewhere", "Unnamed"]
    assert (algorithm.is_fair, algorithm.warnings) == (True, [])


@pytest.fixture
def module(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(name, text):
        Path(f"{name}.tla").write_text(f"---- MODULE {name} ----\n{text}\n====", "utf-8-sig")

    return write


def test_extended_modules_are_read_once_and_keep_their_local_names(module):
    module("Base", "LOCAL Help == 1\nOne == Help")
    module("Work", f"EXTENDS Base\n(* {ALGORITHM} *)")
    algorithm = algorithm_of("EXTENDS Work, Base\nHelp == 2")
    bodies = {name: shown(each.body) for name, each in algorithm.definitions.items()}
    assert bodies == {"Base!Help": "1", "One": "Base!Help", "Help": "2"}
    assert str(algorithm.name.span) == "Work.tla, line 3"
    assert algorithm.files == [Path("Work.tla"), Path("Base.tla")]


@pytest.mark.parametrize(
    ("text", "message"),
    [("EXTENDS Base", "extends itself"), ("(* open", "never closed"), ("CONSTANT N", ".cfg")],
)
def test_a_mistake_in_an_extended_module_is_placed_there(module, text, message):
    module("Base", text)
    error = refusal(f"EXTENDS Base {ALGORITHM}")
    assert str(error.span) == "Base.tla, line 2"
    assert message in str(error)


def test_directives_in_a_cell():
    lines = (
        "A == 1 B == 2\nINVARIANTS A, B\nPROPERTY B Termination CONSTRAINT A\nCHECK_DEADLOCK FALSE"
    )
    algorithm = algorithm_of(f"{ALGORITHM}\n{lines}")
    listed = (algorithm.listed_invariants, algorithm.properties, algorithm.constraints)
    assert [list(map(shown, each)) for each in listed] == [["A", "B"], ["B"], ["A"]]
    assert (algorithm.flags, algorithm.checks_deadlock) == ({"--termination"}, False)
    assert not algorithm.is_configured


@pytest.mark.parametrize("before", ["", "A == x > 0\n", "A == (x ? 0)\n", "THEOREM TRUE\n"])
@pytest.mark.parametrize("line", ["INVARAINT A", "invariant A", "Safe = x > 0", "SYMMETRY A"])
def test_a_mistyped_line_is_refused(before, line):
    error = refusal(f"{ALGORITHM}\n{before}{line}")
    assert error.span.text == line.split()[0]
    assert "neither a definition nor a directive" in error.message


@pytest.mark.parametrize(
    ("text", "quoted"),
    [
        (f"{ALGORITHM}\nSafe == x == 0", "=="),
        (f"{ALGORITHM}\nSafe == x = 0\n  INVARAINT Safe", "INVARAINT"),
        (f"(* {ALGORITHM}\nSafe == x = 0 *)", "Safe =="),
        (f"---- MODULE M ----\n{ALGORITHM}\n====\nINVARIANT Safe", "INVARIANT"),
        (f"{ALGORITHM}\n====\nSafe == x = 0", "Safe =="),
        (f"(* {ALGORITHM} *) (* {ALGORITHM} *)", "--algorithm"),
    ],
)
def test_what_is_passed_over_in_a_cell_gets_a_warning(text, quoted):
    assert [each.span.text for each in algorithm_of(text).warnings] == [quoted]


@pytest.mark.parametrize(
    ("options", "fairness", "is_fair", "flags"),
    [
        ("-wf, -lineWidth 90", ["fair", "fair+"], False, set()),
        ("sf nocfg", ["fair+", "fair+"], False, set()),
        ("-wfNext -label", ["", "fair+"], True, {"--label"}),
        ("-nof, -termination", ["", ""], False, {"--termination"}),
        ("-termination", ["fair", "fair+"], False, {"--termination"}),
    ],
)
def test_options(options, fairness, is_fair, flags):
    text = "--algorithm A { process (P = 1) { skip } fair+ process (Q = 2) { skip } }"
    algorithm = algorithm_of(f"(* PlusCal options ({options}) *) {text}")
    assert [each.fairness for each in algorithm.processes] == fairness
    assert (algorithm.is_fair, algorithm.flags) == (is_fair, flags)


def test_weak_fairness_of_an_algorithm_with_no_process():
    assert algorithm_of(f"\\* PlusCal options (-wf)\n{ALGORITHM}").is_fair


@pytest.mark.parametrize(
    ("text", "quoted", "message"),
    [
        (f"(* PlusCal options (-noDoneDisjunct) *) {ALGORITHM}", "-noDoneDisjunct", "the option"),
        (f"(* PlusCal options (-wf -sf) *) {ALGORITHM}", "-sf", "Only one"),
        ("---- MODULE M ----\nVARIABLE x\nInit == x = 0\n====", "", "no PlusCal algorithm"),
        (ALGORITHM * 2, "--algorithm", "a second"),
        (f"{ALGORITHM} PROPERTY Live", "Live", "not defined"),
        (f"{ALGORITHM} CHECK_DEADLOCK no", "CHECK_DEADLOCK", "`TRUE` or `FALSE`"),
    ],
)
def test_a_refusal(text, quoted, message):
    error = refusal(text)
    assert (error.span.text, message in error.message) == (quoted, True)
