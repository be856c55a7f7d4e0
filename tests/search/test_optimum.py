"""The best instance: from Python, in a notebook and with `exec`."""

import json

import pytest
from support.notebooks import Cells, Kernel, write_notebook
from support.pigeons import PIGEONS

import alloy_kernel
from alloy_kernel.cli import main

GRAPH = "sig N { r: set N }\npred acyclic { no ^r & iden }\nassert few { lone r }\n"
NUMBERS = "one sig O { x, y: Int }"
COUNTER = "one sig C { var n: Int } fact { C.n = 0 and always (n' = n or C.n' = C.n.plus[1]) }"
REACHES = "run { some i: Int | eventually C.n = i }"


@pytest.mark.parametrize(
    ("text", "number", "greatest"),
    [
        (f"{GRAPH} run acyclic for 5", "#r", 10),
        (f"{GRAPH} check {{ all n: N | no n.r }} for 4", "#n.r", 4),
        (f"{GRAPH} run {{ #N != 3 }} for exactly 2..5 N", "#N", 5),
        (f"{NUMBERS} run {{}} for 32 Int", "O.x", 2**31 - 1),
        (f"{NUMBERS} run {{ O.x < mul[1000, 1000] }}", "O.x", 999_999),
        (f"{NUMBERS} run {{ O.x > 0 and plus[O.x, O.y] = 100 }}", "mul[O.x, O.y]", 2500),
        (f"{NUMBERS} run {{ O.x >= 0 }}", "div[-6, O.x]", 0),
        (f"{NUMBERS} check {{ all i: O.x.div[0] | i = 1 }} for 3 Int", "O.y", 3),
        (f"{COUNTER} {REACHES} for 12 steps", "i", 11),
        (f"{COUNTER} {REACHES} for 5 Int, 1.. steps", "i", 15),
    ],
)
def test_the_optimum_is_proved(text, number, greatest):
    model = alloy_kernel.parse(text)
    result = model.solve(maximize=number)
    assert type(result.optimum) is int
    assert (result.optimum, result.is_optimal) == (greatest, True)
    assert f"`{number}` = {greatest}, proved greatest" in str(result)
    assert model.solve(minimize=f"minus[0, {number}]").optimum == -greatest


@pytest.mark.parametrize(
    ("formula", "aim"),
    [
        ("", {"maximize": "O.x"}),
        ("", {"minimize": "mul[O.x, O.y]"}),
        ("", {"maximize": "div[O.x, 1000]"}),
        ("", {"minimize": "#Int"}),
        ("", {"maximize": "#iden"}),
        ("O.x = max[Int]", {"minimize": "O.x"}),
    ],
)
def test_a_value_that_our_width_decides_is_not_best(formula, aim):
    model = alloy_kernel.parse(NUMBERS)
    result = model.solve(f"run {{ {formula} }}", **aim)
    assert not result.is_optimal
    assert "not proved" in str(result)
    width = f"{result.scopes.bitwidth} Int"
    assert f"such as `{width}`" in result.reason
    stated = model.solve(f"run {{ {formula} }} for {width}", **aim)
    assert (stated.optimum, stated.is_optimal) == (result.optimum, True)


def test_a_number_that_never_has_a_value_has_no_optimum():
    result = alloy_kernel.parse(NUMBERS).solve("run { O.x = 0 }", minimize="div[1, O.x]")
    assert (result.optimum, result.is_optimal) == (None, False)
    assert "The number has no value in any instance" in str(result)


def test_a_command_that_finds_nothing_is_explained_as_usual():
    model = alloy_kernel.parse(GRAPH)
    result = model.solve("run { #N = 4 }", maximize="#r")
    assert (result.outcome, result.optimum) == ("unsat", None)
    assert "with `for 4` there is an instance" in str(result)
    assert model.solve("check { all n: N - N | no n }", maximize="#r").is_vacuous


def test_shrinking_and_next_keep_the_optimum():
    result = alloy_kernel.parse(GRAPH).solve("run { no iden & r and no r.r } for 3", maximize="#r")
    assert [each.eval("#r") for each in result.instances()] == [2, 2]
    assert result.count_instances().number == 2


@pytest.mark.parametrize(
    ("aim", "error", "words"),
    [
        ({"minimize": "N"}, alloy_kernel.AlloyError, r"write `#\(N\)`"),
        ({"minimize": "some N"}, alloy_kernel.AlloyError, "is a formula"),
        ({"minimize": "#M"}, alloy_kernel.AlloyError, "`M`"),
        ({"minimize": ""}, alloy_kernel.AlloyError, "no expression"),
        ({"minimize": 3}, ValueError, "Alloy text"),
        ({"minimize": "#N", "maximize": "#N"}, ValueError, "not both"),
    ],
)
def test_a_bad_number_is_refused(aim, error, words):
    with pytest.raises(error, match=words):
        alloy_kernel.parse(GRAPH).solve("run {}", **aim)


def test_stop_keeps_the_best_so_far():
    def stop(progress):
        if progress.best is not None:
            raise KeyboardInterrupt

    with pytest.raises(alloy_kernel.BestSoFar) as stopped:
        alloy_kernel.parse(PIGEONS).solve("run {}", maximize="#home.Hole", progress=stop)
    result = stopped.value.result
    assert not result.is_optimal
    assert result.instance.eval("#home.Hole") == result.optimum
    assert "not proved greatest" in str(result)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("%maximize {#r} acyclic", "run acyclic, with `#r` = 3, proved greatest"),
        ("%minimize {#r} few", "check few, with `#r` = 2, proved least"),
        ("%maximize { #{n: N | no n.r} } run { some r } for 4 -- }", "= 3, proved greatest"),
        ("run acyclic for 4\n%maximize {#r}", "= 6, proved greatest"),
        ("%maximize {#r} acyclic\n%count", "1 instance: run acyclic, with `#r` = 3"),
        ("%maximize #r acyclic", "The number comes first"),
        ("%maximize {#r acyclic", "is not closed"),
        ("%maximize {} acyclic", "no number between the braces"),
        ("%maximize {#r}", "No command has been run yet"),
        ("%maximize {#r} acyclic for 4", "Write `%maximize {#r} run acyclic for 4`"),
        ("%maximize {#r} cyclic", "`cyclic`"),
        ("%minimize {r} acyclic", "There is no number to minimize"),
    ],
)
def test_the_magics(line, words, tmp_path):
    cells = Cells(tmp_path)
    cells.run(GRAPH, "model")
    assert words in cells.run(line, "question").text


def test_a_python_notebook_has_the_magics(tmp_path):
    kernel = Kernel(tmp_path, "python3")
    try:
        kernel.run("%load_ext alloy_kernel")
        kernel.run(f"%%alloy\n{GRAPH}")
        kernel.run("N = 0")  # IPython would put this in place of `{N}`
        assert "= 3, proved greatest" in kernel.run("%alloy maximize {#r} acyclic").text
        assert "no number to minimize" in kernel.run("%alloy minimize {N} acyclic").text
    finally:
        kernel.stop()


@pytest.fixture
def execute(tmp_path, capsys):
    def execute(text, *options):
        path = tmp_path / "model.als"
        path.write_text(text, "utf-8")
        code = main(["exec", str(path), "--json", *options])
        return code, json.loads(capsys.readouterr().out)["results"]

    return execute


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_exec_gives_the_optimum(execute, jobs):
    text = f"{GRAPH} run acyclic run acyclic for 4"
    code, results = execute(text, "--maximize", "#r", "-j", jobs, "-n", "2")
    assert code == 0
    assert [(each["optimum"], each["optimal"]) for each in results] == [(3, True), (6, True)]
    assert [len(each["instances"][0]["states"][0]["N.r"]) for each in results] == [3, 6]
    assert "`#r` = 6, proved greatest" in results[1]["text"]


@pytest.mark.parametrize("jobs", ["1", "2"])
@pytest.mark.parametrize(("number", "code"), [("O.x", 3), ("div[1, 0]", 1), ("O", 2)])
def test_exec_succeeds_only_with_a_proof(execute, number, code, jobs):
    assert execute(f"{NUMBERS} run {{}} run {{}}", "--minimize", number, "-j", jobs)[0] == code


def test_a_timeout_keeps_the_best_so_far(execute):
    code, [result] = execute(f"{PIGEONS} run {{}}", "--maximize=#home.Hole", "--timeout=3")
    assert (code, result["outcome"], result["optimal"]) == (3, "sat", False)
    assert len(dict(result["instances"][0]["states"][0]["Pigeon.home"])) == result["optimum"]
    assert "not proved greatest" in result["text"]
    assert "time limit" in result["reason"]


def test_exec_replays_the_magics(tmp_path, capsys):
    cells = GRAPH, "%maximize {#r} acyclic", "%minimize {#N} run { some r }"
    assert main(["exec", str(write_notebook(tmp_path / "best.ipynb", *cells)), "--json"]) == 0
    assert [each["optimum"] for each in json.loads(capsys.readouterr().out)["results"]] == [3, 1]


def test_no_best_is_owed_to_a_number_that_has_no_atom():
    model = alloy_kernel.parse(
        "run { some n: Int | n >= 1 and n <= 7 and (n = 1 or no m: Int | m = mul[n, n]) }"
    )
    result = model.solve(maximize="n")
    assert not result.is_optimal and "owed to the bit width" in result.reason


@pytest.mark.parametrize("way", ["save", "convert"])
def test_a_written_file_keeps_the_line_and_its_command(way, tmp_path):
    texts = [
        "sig A { r: set A }\nrun few { #A < 3 }",
        "%minimize {#A} few",
        "%maximize {#r} run dense { no iden & r } for 4",
    ]
    path = tmp_path / "a.als"
    if way == "save":
        cells = Cells(tmp_path)
        for text, cell in [("%minimize {#r} run edited {}", 2), *zip(texts, range(3), strict=True)]:
            cells.run(text, f"c{cell}")
        cells.run("%save a.als", "save")
    else:
        assert main(["convert", str(write_notebook(tmp_path / "a.ipynb", *texts)), str(path)]) == 0
    assert all(f"// {line}" in path.read_text() for line in texts[1:])
    model = alloy_kernel.load(path)
    assert sorted(each.label for each in model.commands) == ["dense", "few"]
    assert model.solve("dense", maximize="#r").optimum == 12
