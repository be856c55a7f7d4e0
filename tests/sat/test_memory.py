"""The memory at hand, and the option that overrides it."""

import json
import sys

import pytest
from support.notebooks import Cells

import alloy_kernel
from alloy_kernel.cli import main
from alloy_kernel.sat.solving import memory

# Its product is weighed before it is built, so that it is refused at once.
LARGE = "sig A { r: set A } run { some r -> r } for exactly 30 A"


@pytest.fixture
def at_hand(monkeypatch):
    """Reads the memory anew, on a machine of 8 GB with no control group."""
    monkeypatch.setattr(memory, "_installed", lambda: 8 << 30)
    monkeypatch.setattr(memory, "cgroup_caps", lambda *_: [])
    return memory.megabytes_at_hand.__wrapped__


@pytest.mark.parametrize(
    ("given", "megabytes"),
    [(str(1 << 30), 1024), (str(1 << 40), 8192), ("", 8192), ("0", 8192), ("lots", 8192)],
)
def test_a_hub_can_state_less_than_the_machine_has(at_hand, monkeypatch, given, megabytes):
    monkeypatch.setenv("MEM_LIMIT", given)
    assert at_hand() == megabytes


@pytest.mark.parametrize(
    ("membership", "files", "caps"),
    [
        ("0::/", {"memory.max": "1024\n"}, [1024]),
        ("0::/pod/box", {"pod/box/memory.max": "max\n", "pod/memory.max": "512\n"}, [512]),
        ("5:cpu:/\n4:memory:/docker/box", {"memory/memory.limit_in_bytes": "256\n"}, [256]),
        ("0::/", {}, []),
        ("nonsense", {}, []),
    ],
)
def test_caps_of_control_groups(tmp_path, membership, files, caps):
    for name, text in {"cgroup": membership, **files}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, "utf-8")
    assert list(memory.cgroup_caps(tmp_path / "cgroup", tmp_path)) == caps


def test_the_limit_follows_the_option_and_the_message_names_it():
    result = alloy_kernel.parse(LARGE).solve(memory=512)
    assert result.outcome == "undecided"
    assert "96 MB, its share of 512 MB" in result.reason
    assert "`memory`" in result.reason
    assert alloy_kernel.parse("sig A {} run {}").solve(memory=256).outcome == "sat"


@pytest.mark.parametrize("bad", [0, -1, "4G", 1.5])
def test_the_api_takes_only_megabytes(bad):
    with pytest.raises(ValueError, match="megabytes"):
        alloy_kernel.parse(LARGE).solve(memory=bad)


def test_the_option_in_a_notebook(tmp_path):
    cells = Cells(tmp_path)
    assert "memory=512M" in cells.run("%options memory=0.5G").text
    assert "its share of 512 MB" in cells.run(LARGE).text
    assert "memory" not in cells.run("%options memory=auto").text
    for bad in ("4", "lots", "-1G", "1e9"):
        assert "memory=512M|4G|auto" in cells.run(f"%options memory={bad}").text


def test_jobs_divide_the_memory(tmp_path, capsys):
    path = tmp_path / "large.als"
    path.write_text(LARGE + " run { some r -> r } for 31", "utf-8")
    assert main(["exec", str(path), "--json", "-j", "8", "--memory", "1.5G"]) == 3
    assert json.dumps(json.loads(capsys.readouterr().out)).count("its share of 512 MB") >= 2
    with pytest.raises(SystemExit):
        main(["exec", str(path), "--memory", "lots"])


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits the solver process")
def test_the_solver_process_gets_its_share():
    import resource

    from alloy_kernel.sat.solving import process

    for megabytes in (512, 2048):
        alloy_kernel.parse("sig A {} run { some A }").solve(memory=megabytes)
        pid = process._pool.idle[-1]._child.pid
        assert megabytes // 2 < resource.prlimit(pid, resource.RLIMIT_AS)[0] >> 20 < megabytes


def test_a_short_counterexample_is_not_lost_to_a_length_that_does_not_fit():
    model = alloy_kernel.parse("""
        sig A { var r: set A }
        one sig C { var n: Int }
        fact { C.n = 0 and always C.n' = (C.n = 3 => 3 else C.n.plus[1]) }
        fact { always r.r in r }
        check { always C.n < 3 } for exactly 50 A, 10 steps
    """)
    assert [model.solve(memory=256).outcome for _ in range(3)] == ["sat"] * 3


def test_an_instance_with_few_atoms_is_kept_where_the_whole_scope_is_too_large():
    result = alloy_kernel.parse("sig A { r: A -> A } run { some r } for 120").solve()
    instances = result.instances()
    assert next(instances).eval("some r")
    with pytest.raises(alloy_kernel.Undecided, match="1,728,000 tuples"):
        next(instances)
    assert result.count_instances().bound == "at least"
