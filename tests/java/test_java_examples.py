"""The tests that the examples' READMEs generate pass the true code, and fail the faulty."""

import json
import re
import shlex
import shutil
from contextlib import chdir

import pytest
from support.java import EXAMPLES, Compiled, needs_java

from alloy_kernel.cli import main

FAULTS = [
    "get-does-not-refresh",
    "put-does-not-refresh",
    "evicts-newest",
    "evicts-on-update",
    "one-too-many",
]
KEYS_ONLY = """package com.example.lru;
class KeysOnly extends LruCacheTests {
  protected LruCacheDriver newDriver(LruCacheDriver.Setup setup) {
    LruCache cache = Caches.named(System.getProperty("cache"));
    return new LruCacheDriver() {
      public void put(String k, String v) { cache.put(k, v); }
      public void get(String k) { cache.get(k); }
      public void remove(String k) { cache.remove(k); }
      public java.util.Set<String> held() { return cache.keySet(); }
    };
  }
}"""
FAULTY_QUEUES = """package com.example.jobs;
class Faulty extends JobQueueTests {
  protected JobQueueDriver newDriver(JobQueueDriver.Setup setup) {
    String fault = System.getProperty("fault");
    java.util.Set<String> urgent = fault.equals("unfair") ? java.util.Set.of() : setup.urgent();
    return new JobQueueTest.Driver(new JobQueue(setup.capacity(), urgent, count -> 0)) {
      public void finish(String w) {
        if (!fault.equals("lenient") || running().containsKey(w)) super.finish(w);
      }
      public java.util.Set<String> waiting() {
        if (fault.equals("hidden")) throw new AlloyBinding.Unobserved();
        return super.waiting();
      }
    };
  }
}"""


def compiled(factory, example, extra):
    folder = shutil.copytree(EXAMPLES / example, factory.mktemp("example") / example)
    readme = (folder / "README.md").read_text().replace("\\\n", "")
    _, *words = shlex.split(re.search(r"^alloy-kernel testgen .*", readme, re.M)[0])
    with chdir(folder):
        assert main(words) == 0
    (folder / "src/Extra.java").write_text(extra)
    return Compiled(folder / "classes", folder / "src")


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return compiled(tmp_path_factory, "lru-cache", KEYS_ONLY)


@pytest.fixture(scope="module")
def queue(tmp_path_factory):
    return compiled(tmp_path_factory, "job-queue", FAULTY_QUEUES)


def calls_in(failure):
    return len(re.findall(r"^ +\d+\. \w+\(", failure, re.M))


@pytest.mark.parametrize("example", ["lru-cache", "job-queue"])
def test_the_models_check(example):
    assert main(["exec", str(EXAMPLES / example / f"{example}.als")]) == 0


@needs_java
def test_the_true_cache_passes(cache):
    assert cache.test("com.example.lru.LruCacheTest").is_green
    hidden = cache.test("com.example.lru.KeysOnly", cache="true")
    assert hidden.is_green
    assert "the driver leaves them out: [entries, order, result]" in hidden.printed


@needs_java
@pytest.mark.parametrize("fault", FAULTS)
def test_a_faulty_cache_fails_in_a_few_calls(cache, fault):
    failures = cache.test("com.example.lru.LruCacheTest", cache=fault).failures
    assert min(map(calls_in, failures)) == 3
    assert max(map(calls_in, failures)) <= 4
    assert all(re.search(r"expected: .*\n +observed: .*", each) for each in failures)
    assert all(re.search(r"lru-cache.als, line \d+: .*'", each) for each in failures)
    hidden = cache.test("com.example.lru.KeysOnly", cache=fault).failures
    assert min(map(calls_in, hidden)) <= 4


@needs_java
def test_the_report_cites_the_branch_that_applies(cache):
    failure = cache.test("com.example.lru.KeysOnly", cache="evicts-newest").failures[0]
    assert re.findall(r"lru-cache.als, line \d+: (.*)", failure) == [
        "Held' = Held - Cache.order.first + k",
        "Cache.entries' = Held' <: (Cache.entries ++ k -> v)",
    ]


@needs_java
def test_the_log_is_seeded_json_lines(cache):
    log = cache.main("com.example.lru.WriteLog", "true", "50")
    events = [json.loads(line) for line in log.splitlines()]
    assert len(events) == 50
    assert {each["action"] for each in events} == {"put", "get", "remove"}
    assert set(events[0]["state"]) == {"Held", "Cache.entries", "Cache.result"}
    assert log == cache.main("com.example.lru.WriteLog", "true", "50")
    logs = {cache.main("com.example.lru.WriteLog", each) for each in ("true", *FAULTS)}
    assert len(logs) == 6


@needs_java
@pytest.mark.parametrize("kind", ["true", *FAULTS])
def test_a_log_is_refused_where_it_first_differs_from_the_true_one(cache, kind, tmp_path, capsys):
    true, own = (cache.main("com.example.lru.WriteLog", each) for each in ("true", kind))
    pairs = enumerate(zip(true.splitlines(), own.splitlines(), strict=True), 1)
    line = next((number for number, (a, b) in pairs if a != b), None)
    (log := tmp_path / "cache.jsonl").write_text(own)
    code = main(["replay", str(EXAMPLES / "lru-cache/lru-cache.als"), str(log)])
    assert code == (kind != "true")
    assert (f"refuses line {line} of" if code else "allows") in capsys.readouterr().out


@needs_java
def test_queues_that_choose_differently_all_pass(queue):
    report = queue.test("com.example.jobs.JobQueueTest")
    assert report.is_green
    shares = re.findall(r"where (\d+) of (\d+) calls were made", report.printed)
    assert len(shares) == 3
    assert all(made == every for made, every in shares)
    assert queue.test("com.example.jobs.Faulty", fault="hidden").is_green


@needs_java
@pytest.mark.parametrize(
    ("fault", "calls", "words"),
    [
        ("unfair", 3, "line 29: Queue.running' = Queue.running + w -> j"),
        ("lenient", 1, "observed: it returned"),
    ],
)
def test_a_faulty_queue_fails(queue, fault, calls, words):
    shortest = min(queue.test("com.example.jobs.Faulty", fault=fault).failures, key=calls_in)
    assert calls_in(shortest) == calls
    assert words in shortest
