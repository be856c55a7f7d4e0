"""How the replay of a log grows with its length, with the state given and with it hidden.

python benchmarks/replay.py [EVENTS …]
"""

import sys
from collections import OrderedDict
from random import Random
from time import perf_counter

import alloy_kernel

CACHE = """
sig Key {}
one sig Cache { var order: seq Key }
fun without[k: Key]: seq Key { Cache.order.delete[Cache.order.idxOf[k]] }
pred hit[k: Key] { k in Cache.order.elems and Cache.order' = without[k].add[k] }
pred miss[k: Key] { k not in Cache.order.elems and order' = order }
pred put[k: Key] {
  k in Cache.order.elems implies Cache.order' = without[k].add[k]
  else #Cache.order = 3 implies Cache.order' = Cache.order.rest.add[k]
  else Cache.order' = Cache.order.add[k]
}
fact { no order and always (some k: Key | hit[k] or miss[k] or put[k]) }
"""
STORE = """
sig Key, Value {}
one sig Store { var map: Key -> lone Value }
pred put[k: Key, v: Value] { Store.map' = Store.map ++ k -> v }
pred get[k: Key, v: Value] { Store.map[k] = v and map' = map }
fact { no map and always (some k: Key, v: Value | put[k, v] or get[k, v]) }
"""
POOL = """
sig Key {}
var sig Held in Key {}
pred put[k: Key] { k not in Held and Held' = Held + k }
pred drop[k: Key] { k in Held and Held' = Held - k }
fact { no Held and always (some k: Key | put[k] or drop[k]) }
"""
ACCOUNT = """
one sig Account { var total: Int }
pred pay[n: Int] { Account.total' = Account.total.plus[n] }
pred refund[n: Int] { (once pay[n]) and Account.total' = Account.total.minus[n] }
fact { Account.total = 0 and always (some n: Int | pay[n] or refund[n]) }
"""


def cache_log(count, random):
    held = OrderedDict()
    for _ in range(count):
        key = random.choice("abcde")
        action = "put" if random.random() < 0.5 else "hit" if key in held else "miss"
        if action != "miss":
            held[key] = held.pop(key, None)
            if len(held) > 3:
                held.popitem(last=False)
        order = [["Cache", index, each] for index, each in enumerate(held)]
        yield {"action": action, "args": {"k": key}, "state": {"order": order}}


def store_log(count, random):
    held = {}
    for _ in range(count):
        key = f"k{random.randrange(200)}"
        action = "get" if key in held and random.random() < 0.5 else "put"
        if action == "put":
            held[key] = f"v{random.randrange(200)}"
        yield {"action": action, "args": {"k": key, "v": held[key]}}


def account_log(count, random):
    total, paid = 0, set()
    for _ in range(count):
        amount = random.randint(1, 20) * 1_000
        is_refund = amount in paid and random.random() < 0.3
        total += -amount if is_refund else amount
        paid.add(amount)
        action = "refund" if is_refund else "pay"
        yield {"action": action, "args": {"n": amount}, "state": {"total": [["Account", total]]}}


def partly_hidden(events, random):
    """Half of the actions, half of the other arguments, and nine states in ten are left out."""
    for event in events:
        shares = {"action": 0.5, "args": 0.5, "state": 0.1}
        kept = {key: value for key, value in event.items() if random.random() < shares[key]}
        yield kept if "action" in kept else {"state": kept.get("state")}


def pool_log(count, random):
    """One key in ten is left out."""
    held = set()
    for _ in range(count):
        key = f"k{random.randrange(200)}"
        event = {"action": "drop" if key in held else "put"}
        held ^= {key}
        yield event if random.random() < 0.1 else event | {"args": {"k": key}}


def refused(events, last):
    return [*list(events)[:-1], last]


def cases(count):
    random = Random(0)
    hit = {"action": "hit", "args": {"k": "z"}}
    actions = [event | {"state": {}} for event in cache_log(count, random)]
    hidden = list(partly_hidden(cache_log(count, random), random))
    yield "LRU cache, 5 keys, all given", CACHE, cache_log(count, random), "sat"
    yield "the same, with no state", CACHE, actions, "sat"
    yield "the same, partly hidden", CACHE, hidden, "sat"
    yield "all given, refused at the end", CACHE, refused(cache_log(count, random), hit), "unsat"
    yield "no state, refused at the end", CACHE, refused(actions, hit), "unsat"
    yield "map of 200 keys and 200 values, no state", STORE, store_log(count, random), "sat"
    get = {"action": "get", "args": {"k": "z", "v": "v0"}}
    yield "the same, refused at the end", STORE, refused(store_log(count, random), get), "unsat"
    yield "wide integers and `once`, all given", ACCOUNT, account_log(count, random), "sat"
    yield "set of 200 keys, one key in ten hidden", POOL, pool_log(count, random), "sat"


def main() -> None:
    counts = list(map(int, sys.argv[1:])) or [1_000, 10_000]
    alloy_kernel.parse(CACHE).replay([{}])  # loads the code, and starts the solver
    print("| log |", " | ".join(f"{count:,} events" for count in counts), "|")
    print("|---|" + "---:|" * len(counts))
    for row in zip(*map(cases, counts), strict=True):
        times = []
        for _, text, events, outcome in row:
            model, log = alloy_kernel.parse(text), list(events)
            started = perf_counter()
            result = model.replay(log)
            times.append(f"{perf_counter() - started:.2f} s")
            if result.outcome != outcome:
                sys.exit(str(result))
        print(f"| {row[0][0]} |", " | ".join(times), "|", flush=True)


if __name__ == "__main__":
    main()
