"""`alloy-kernel replay` and `%replay`, and the forms in which a log may come."""

import json
from datetime import datetime

import pytest
from support.logs import POOL, churn, event, write_log
from support.notebooks import Cells, write_notebook

import alloy_kernel
from alloy_kernel.cli import main

MODEL = POOL + "one sig C { size: Int } sig D { size: Int }"
REFUSED = [*churn(3), event("put", k="a")]


@pytest.fixture
def replay(tmp_path, capsys):
    (tmp_path / "pool.als").write_text(MODEL)

    def run(log, *options, model="pool.als"):
        path = tmp_path / "run.jsonl"
        path.write_bytes(log) if isinstance(log, bytes) else write_log(path, log)
        code = main(["replay", str(tmp_path / model), str(path), *options])
        return code, "".join(capsys.readouterr())

    return run


def test_exit_codes(replay):
    assert replay(churn(9))[0] == 0
    code, text = replay(REFUSED)
    assert code == 1 and text.startswith("No instance found: the model refuses line 4 of run.jsonl")
    assert replay(churn(9), "--system", "check { lone Held }")[0] == 1
    assert replay(REFUSED, "--system", "expect 0")[0] == 0
    assert replay(churn(900), "--timeout", "1e-9")[0] == 3
    assert replay([], model="none.als")[0] == 2


def test_json_has_the_line_and_the_path_up_to_it(replay):
    [result] = json.loads(replay(REFUSED, "--json")[1])["results"]
    [path] = result["instances"]
    assert (result["status"], result["log_line"], path["loop"]) == ("failed", 4, None)
    assert [each["text"] for each in path["actions"]] == ["put[a]", "put[b]", "drop[b]"]
    assert path["states"][-1]["Held"] == [["a"]]


def test_a_bom_crlf_blank_lines_and_other_keys_are_fine(replay):
    line = json.dumps(
        {"at": "12:00", "state": None, **event("put", k="é\u2028")}, ensure_ascii=False
    )
    code, text = replay(f"\ufeff\r\n{line}\r\n  \r\n{line}".encode())
    assert code == 1 and "refuses line 4" in text and "Keys that were not read: `at`." in text


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b'{"action": "put"', "This is not JSON"),
        (b"INFO started", "This is not JSON"),
        (b"[{}]", "no JSON object"),
        pytest.param(b"[" * 100_000, "nested too deeply", id="deep"),
        (b'{"args": {"k": "\xe9"}}', "not UTF-8"),
        (b'{"action": "put", "action": "drop"}', "`action` is given twice"),
        (b'{"action": "Put"}', "Did you mean `put`?"),
        (b'{"action": "\\u001b[2J"}', 'no action `"\\u001b[2J"`'),
        (b'{"action": 3}', "a predicate's name"),
        (b'{"args": {"k": "a"}}', "no `action`"),
        (b'{"action": "put", "args": ["a"]}', "`args` must be an object"),
        (b'{"action": "put", "args": {"key": "a"}}', "`put` has no parameter `key`"),
        (b'{"action": "put", "args": {"k": null}}', "`null`, in `k`, is no atom"),
        (b'{"action": "put", "args": {"k": true}}', "is a truth value"),
        (b'{"action": "put", "args": {"k": "C"}}', "`C` is a `C`, and its column holds `Key`"),
        (b'{"state": {"Hold": []}}', "no relation `Hold`"),
        (b'{"state": {"size": []}}', "Write `C.size` or `D.size`"),
        (b'{"state": {"Held": [["a", "b"]]}}', "A tuple of `Held` has 1 atom"),
        (b'{"state": {"C.size": 3}}', '[["C", <Int>], …]'),
        (b'{"state": {"C.size": [["c", 3]]}}', "Write `C`"),
        (b'{"state": {"C.size": [["C", "3"]]}}', "a number with no quotes"),
        (b'{"state": {"C.size": [["C", 1.5]]}}', "is no atom"),
        (b'{"state": {"C.size": [["C", 99999999999999999999]]}}', "needs 68 bits"),
    ],
)
def test_a_bad_line_gets_a_message_with_its_number(replay, line, message):
    code, text = replay(b"{}\n\n" + line + b"\n{}\n")
    assert code == 2 and text.startswith("run.jsonl, line 3: error") and message in text


def test_a_whole_number_may_have_a_point(replay):
    sizes = b'{"state": {"C.size": [["C", 3]]}}\n{"state": {"C.size": [["C", %s]]}}'
    assert [replay(sizes % each)[0] for each in (b"3.0", b"4.0", b"1e30")] == [0, 1, 2]


def test_utf_16_is_refused(replay):
    assert replay("{}\n".encode("utf-16"))[0] == replay("{}\n".encode("utf-16-le"))[0] == 2


def test_the_api_takes_a_path_lines_or_dictionaries(tmp_path):
    model, path = alloy_kernel.parse(POOL), tmp_path / "run.jsonl"
    for log in (write_log(path, REFUSED), path, path.read_text().splitlines(True), iter(REFUSED)):
        assert model.replay(log).replay.line == 4
    rich = {"at": datetime(2020, 1, 1), "state": {"Held": {("a",)}}}
    assert model.replay([rich]).outcome == "sat"
    with pytest.raises(alloy_kernel.AlloyError, match="line 2: error: This event is not JSON"):
        model.replay([{}, {"state": {"Held": object()}}])


def test_the_magic_opens_the_log_at_the_failure(tmp_path):
    write_log(tmp_path / "my run.jsonl", REFUSED)
    cells = Cells(tmp_path)
    cells.run(POOL)
    reply = cells.run('%replay "my run.jsonl" init step few for 5')
    assert reply.outcomes == ["unsat"] and reply.shown[0].stepper.state == 3
    assert cells.run("Held").text.startswith("{a}")
    assert "No more instances" in cells.run("%next").text
    assert "no more are counted" in cells.run("%count").text
    assert "Cost of replay my run.jsonl" in cells.run("%cost").text
    assert "Cannot read" in cells.run("%replay other.jsonl").error


def test_exec_replays_the_magic_and_replay_reads_a_notebook(tmp_path, replay):
    notebook = tmp_path / "pool.ipynb"
    write_notebook(notebook, POOL, "%replay run.jsonl")
    for log, code in [(churn(5), 0), (REFUSED, 1), (b"?", 2)]:
        assert replay(log, model="pool.ipynb")[0] == code
        assert main(["exec", str(notebook)]) == code


def test_the_path_is_drawn_at_its_failure_or_at_any_state():
    instance = alloy_kernel.parse(POOL).replay([*churn(41), event("put", k="a")]).instance
    assert "line 42 is refused" in instance.to_svg()
    assert "State 20 (line 20), after put[c]" in instance.to_svg(20)
    assert 'label="a"' in instance.to_xml()
    with pytest.raises(alloy_kernel.AlloyError, match="no state 42 to draw: the last one is 41"):
        instance.to_svg(42)
