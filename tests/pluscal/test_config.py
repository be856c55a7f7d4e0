"""A `.cfg` is obeyed or refused at its line, by `exec` and from Python."""

import json

import pytest
from support.notebooks import write_notebook
from support.pluscal_trees import algorithm_of, refusal, shown

from alloy_kernel import check_pluscal
from alloy_kernel.cli import main

MODULE = r"""---- MODULE M ----
(* --fair algorithm A { fair process (P = 1) { a: skip } } *)
CONSTANTS F(_), G(_)
None == CHOOSE x : x \notin {1}
Ids == 1
Few == 0..2
Short(S) == {S}
Safety == Init /\ [][Next]_vars
Weak == PrintT(Few) /\ Safety /\ Print(1, WF_vars(Next))
Loud == /\ PrintT(Few)
        /\ Spec
Strong == Spec /\ SF_vars(Next)
Started == Init
Circle == Circle
Termination == <>(\A self \in ProcSet: pc[self] = "Done")
===="""


def test_constants_and_overrides():
    config = """\\* comment
        CONSTANTS None = None (* another *) Ids = {p, "q", -1},
          Nat <- Few  Seq <- Short
        CONSTANT F <- Short defaultInitValue = defaultInitValue"""
    algorithm = algorithm_of(MODULE, config=config)
    entries = {
        name: (len(each.parameters), shown(each.body), each.is_constant)
        for name, each in algorithm.definitions.items()
    }
    assert entries["None"] == (0, "None", True)
    assert entries["Ids"] == (0, 'set(p, "q", negate(1))', True)
    assert entries["Nat"] == (0, "..(0, 2)", False)
    assert entries["Seq"] == entries["F"] == (1, "set(S)", False)
    assert "defaultInitValue" not in entries
    assert (algorithm.is_configured, algorithm.flags) == (True, set())


def test_the_first_line_wins_and_can_replace_too():
    definitions = algorithm_of(MODULE, "Ids=3 G <- Short", "CONSTANT Ids = 2").definitions
    assert [shown(definitions[name].body) for name in ("Ids", "G")] == ["3", "set(S)"]


@pytest.mark.parametrize(
    ("config", "fairness"),
    [
        ("", (True, "fair")),
        ("SPECIFICATION Spec", (True, "fair")),
        ("SPECIFICATION Loud", (True, "fair")),
        ("SPECIFICATION Safety", (False, "")),
        ("SPECIFICATION Weak", (True, "")),
        ("INIT Started NEXT Next", (False, "")),
    ],
)
def test_the_specification_decides_the_fairness(config, fairness):
    algorithm = algorithm_of(MODULE, config=config)
    assert (algorithm.is_fair, algorithm.processes[0].fairness) == fairness


@pytest.mark.parametrize(
    ("line", "quoted", "message"),
    [
        *(
            (f"{word} Few", word, f"does not support `{word}`")
            for word in ("SYMMETRY", "VIEW", "ACTION_CONSTRAINT", "ALIAS", "POSTCONDITION")
        ),
        ("CONSTANT Nat <- [M]Few", "Nat", "`<- [M]`"),
        ("CONSTANT Nat <- Many", "Many", "not defined"),
        ("CONSTANT N = 1", "N", "no constant or definition `N`"),
        ("CONSTANT Init <- Few", "Init", "replacing `Init`"),
        ("CONSTANT Ids <- Short", "Short", "numbers of arguments"),
        ("CONSTANT Ids = Few", "Few", "write `<- Few`"),
        ("CONSTANT Ids = 1 Ids = 2", "Ids", "twice"),
        ("CONSTANT Ids = {1", "1", "The text ends here"),
        ("CONSTANT Ids =", "Ids", "no value"),
        ("SPECIFICATION Strong", "Strong", "`SF_vars(Next)` (cell, line 12)"),
        ("SPECIFICATION Started", "Started", "It lacks"),
        ("SPECIFICATION Circle", "Circle", "It lacks"),
        ("SPECIFICATION Spec Weak", "Weak", "one name"),
        ("SPECIFICATION Spec INIT Init", "INIT", "Give one"),
        ("INIT Init", "Init", "together"),
        ("INIT Few NEXT Next", "Few", "the specification `Few`"),
        ("INVARIANT Few PROPRETY Few", "PROPRETY", "not defined"),
        ("INVARIANT Few > 1", ">", "a name should come next"),
        ("invariant Few", "invariant", "a keyword should come next"),
    ],
)
def test_a_refusal_is_at_its_line(line, quoted, message):
    error = refusal(MODULE, config=f"\n{line}")
    assert (str(error.span), error.span.text) == ("config, line 2", quoted)
    assert message in str(error)


def test_a_next_of_the_users_own_is_not_taken_for_the_algorithms():
    text = MODULE.replace("Ids == 1", "Next == FALSE")
    assert refusal(text, config="SPECIFICATION Safety").code == "unsupported"


@pytest.fixture
def spec(tmp_path):
    algorithm = "--algorithm Up { variable n = 0; { a: while (n < K) n := n + 1 } }"
    files = {
        "Up.tla": f"---- MODULE Up ----\nCONSTANT K\n(* {algorithm} *)\nSmall == n < 3\n====",
        "MC.tla": "---- MODULE MC ----\nEXTENDS Up\nNever == n < 0\n====",
        "MC.cfg": "CONSTANT K = 2\nINVARIANT Small",
        "Large.cfg": "CONSTANT K = 3\nINVARIANT Small",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, "utf-8-sig", newline="\r\n")
    return tmp_path / "MC.tla"


def test_exec(spec, capsys):
    def execute(*options, path=spec):
        return main(["exec", str(path), *map(str, options)]), "".join(capsys.readouterr())

    code, text = execute("--json")
    [result] = json.loads(text)["results"]
    assert (code, result["outcome"], "4 distinct states" in result["text"]) == (0, "unsat", True)
    assert execute("--config", spec.with_name("Large.cfg"))[0] == 1
    assert "at least" in execute("--states", 2)[1].lower()
    assert execute("-c", result["label"])[0] == 0
    for outcome, message in [
        (execute("-c", "Small"), "no command `Small`"),
        (execute("--config", spec.with_name("No.cfg")), "Cannot read"),
        (execute("--junit", spec.with_suffix(".cfg")), "MC.cfg"),
        (execute(path=spec.with_name("Up.tla")), "`CONSTANT K = 2`"),
    ]:
        assert (outcome[0], message in outcome[1]) == (2, True)


def test_config_is_only_for_tla_files(capsys):
    with pytest.raises(SystemExit):
        main(["exec", "model.als", "--config", "MC.cfg"])
    assert "--config is for .tla files" in capsys.readouterr().err


def test_a_cell_extends_from_its_notebooks_folder(spec, capsys):
    notebook = spec.with_name("up.ipynb")
    write_notebook(notebook, "%%pluscal K=3\nEXTENDS Up\nOdd == n ? 1\nINVARIANT Small")
    assert main(["exec", str(notebook)]) == 1
    assert "`Odd` cannot be read" in capsys.readouterr().err


def test_from_python(spec):
    assert check_pluscal(spec).count == 4
    assert check_pluscal(spec, "K=1").count == 3
    assert check_pluscal(spec, config=spec.with_name("Large.cfg")).outcome == "sat"
    text = spec.with_name("Up.tla").read_text("utf-8")
    assert check_pluscal(text, config=spec.with_suffix(".cfg")).count == 4
