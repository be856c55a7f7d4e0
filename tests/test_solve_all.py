from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context

import pytest

import alloy_kernel

MODEL = """open util/ordering[Step]
open parts
sig Step { label: lone String, size: Int }
var sig Busy in Part {}
run { some p: Part | p in p.uses } for 2
check { first.size in Int and "a" in String } for 2
check { always no Busy } for 1 but 3 steps
"""


@contextmanager
def dask_executor():
    from distributed import Client, LocalCluster

    local = {"host": "127.0.0.1", "dashboard_address": None}
    with (
        LocalCluster(n_workers=1, threads_per_worker=2, **local) as cluster,
        Client(cluster) as client,
    ):
        yield client.get_executor()


@pytest.fixture
def model(tmp_path):
    """Its files are gone, as they would be on another machine."""
    paths = {tmp_path / "main.als": MODEL, tmp_path / "parts.als": "sig Part { uses: set Part }"}
    for path, text in paths.items():
        path.write_text(text)
    model = alloy_kernel.load(tmp_path / "main.als")
    for path in paths:
        path.unlink()
    return model


@pytest.mark.parametrize(
    "make_executor",
    [ThreadPoolExecutor, lambda: ProcessPoolExecutor(1, get_context("spawn")), dask_executor],
    ids=["threads", "processes", "dask"],
)
def test_any_executor_gives_ordinary_results(model, make_executor):
    with make_executor() as executor:
        looped, holds, busy = model.solve_all(executor=executor)
        with pytest.raises(alloy_kernel.AlloyError, match="line 2"):
            alloy_kernel.parse("sig A {}\nrun { #Int > 0 } for 30 Int").solve_all(executor)
    assert [looped.outcome, holds.outcome, busy.outcome] == ["sat", "unsat", "sat"]
    assert [each.outcome for each in model.solve_all()] == ["sat", "unsat", "sat"]
    assert looped.command is model.commands[0]
    assert looped.instance.eval("some iden & uses")
    assert busy.instance.eval("eventually some Busy")
    first, second, *_ = (next(instances) for instances in [looped.instances()] * 2)
    assert str(first) != str(second)


def chain(line, length):
    return "\n".join(line.format(n=n, m=n + 1) for n in range(length))


LONG_MODELS = {
    "fields": chain("sig S{n} {{ f{n}: lone S{m} }}", 4000) + " sig S4000 {} run {} for 0",
    "calls": chain("pred p{n} {{ p{m} }}", 4000) + " pred p4000 {} run {}",
    "calls that are run": chain("pred p{n} {{ p{m} }}", 400) + " pred p400 {} run p0",
    "nesting": "sig A { r: set A } run { some A" + ".r" * 450 + " }",
}


@pytest.mark.parametrize("text", LONG_MODELS.values(), ids=LONG_MODELS)
def test_a_long_or_deep_model_is_solved_in_a_fresh_process(text):
    with ProcessPoolExecutor(1, get_context("spawn")) as executor:
        (result,) = alloy_kernel.parse(text).solve_all(executor)
    assert result.outcome == "sat"
