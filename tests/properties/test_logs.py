"""Logs of random systems, held against the solver's own traces and against a plain search."""

import json
import re
from functools import cache, lru_cache
from itertools import islice, pairwise, permutations
from typing import NamedTuple

import pytest
from support.agreement import seeds
from support.brute_force import subsets
from support.random_formulas import Writer
from support.switches import REPLAY_VALUES, switched

import alloy_kernel
from alloy_kernel.instances.trace import declared_relations, sorted_tuples

LAMPS = "abc"
DECLARATIONS = """
    open util/ordering[Lamp]
    sig Lamp {} sig Red extends Lamp {} var sig On in Lamp {}
    one sig C { var n: Int, var last: lone Lamp }
    pred init { no On and C.n = 0 and no C.last }
"""


class World(NamedTuple):
    """A state, with what is static and all that the guards read of the past."""

    order: tuple
    red: frozenset
    on: frozenset = frozenset()
    n: int = 0
    last: str | None = None
    before: frozenset = frozenset()
    ever: frozenset = frozenset()
    was_full: bool = False


GUARDS = {
    "some Lamp": lambda w, x: True,
    "x not in On": lambda w, x: x not in w.on,
    "x in On": lambda w, x: x in w.on,
    "x in Red": lambda w, x: x in w.red,
    "(x in Red iff C.n < 2)": lambda w, x: (x in w.red) == (w.n < 2),
    "x != C.last": lambda w, x: x != w.last,
    "x.prevs in On": lambda w, x: w.on >= set(w.order[: w.order.index(x)]),
    "(once x in On)": lambda w, x: x in w.ever,
    "(historically x not in On)": lambda w, x: x not in w.ever,
    "(not before x in On)": lambda w, x: x not in w.before,
}
# Each gives the lamps that are on, the number and the last lamp.
EFFECTS = {
    "On' = On + x and C.n' = C.n and C.last' = x": lambda w, x: [(w.on | {x}, w.n, x)],
    "On' = On - x and C.n' = C.n.plus[1] and no C.last'": lambda w, x: [
        (w.on - {x}, w.n + 1, None)
    ],
    "On' in On + x and C.n' = #On and last' = last": lambda w, x: [
        (on, len(w.on), w.last) for on in subsets(w.on | {x})
    ],
    "(x in Red implies On' = Lamp - On else On' = On) and n' = n and C.last' = x": lambda w, x: [
        (frozenset(LAMPS) - w.on if x in w.red else w.on, w.n, x)
    ],
    "On' = On and (C.n' = 0 or C.n' = C.n.plus[5]) and C.last' = x.next": lambda w, x: [
        (w.on, n, (*w.order, None)[w.order.index(x) + 1]) for n in (0, w.n + 5)
    ],
    "On' = On and n' = n and last' = last": lambda w, x: [(w.on, w.n, w.last)],
}
FACTS = {
    "": lambda w: True,
    "always eventually no On": lambda w: True,
    "lone Red": lambda w: len(w.red) < 2,
    "always On != Lamp": lambda w: len(w.on) < 3,
    "always (#On > 1 implies always some On)": lambda w: bool(w.on) or not w.was_full,
}
INVARIANTS = {"": lambda w: True, "lone On": lambda w: len(w.on) < 2, "C.n < 6": lambda w: w.n < 6}


class Lamps:
    def __init__(self, random):
        self.actions = {
            f"act{n}": (random.choice(list(GUARDS)), effect)
            for n, effect in enumerate([next(iter(EFFECTS)), *random.sample(list(EFFECTS), 2)])
        }
        self.steps = cache(lambda world: list(self._steps(world)))
        self.fact = random.choice(list(FACTS))
        self.invariant = random.choice(["", *INVARIANTS])
        text = DECLARATIONS.replace("last", "latest") + f"fact {{ {self.fact} }}\n"
        for name, (guard, effect) in self.actions.items():
            text += f"pred {name}[x: Lamp] {{ {guard} and {effect} }}\n".replace("last", "latest")
        text += f"pred step {{ some y: Lamp | {' or '.join(f'{a}[y]' for a in self.actions)} }}\n"
        is_in_facts, is_scoped = random.random() < 0.5, random.random() < 0.5
        text += "fact { init and always step }" * (is_in_facts or random.random() < 0.3)
        self.text = text + "fact { #Lamp = 3 }" * (not is_scoped)
        self.reads_ever = "once" in text or "historically" in text
        invariant = self.invariant and f"{'check' * is_in_facts} {{ {self.invariant} }}"
        self.system = f"{'init step' * (not is_in_facts)} {invariant} {'for 3' * is_scoped}"

    def first_worlds(self):
        orders = permutations(LAMPS) if re.search("prevs|next", self.text) else [tuple(LAMPS)]
        worlds = (World(order, red) for order in orders for red in subsets(LAMPS))
        return list(filter(FACTS[self.fact], worlds))

    def _steps(self, world):
        for name, (guard, effect) in self.actions.items():
            for x in (each for each in LAMPS if GUARDS[guard](world, each)):
                for on, n, last in EFFECTS[effect](world, x):
                    history = (  # only what is read, or the worlds would be many
                        world.on if "before" in self.text else frozenset(),
                        world.ever | on if self.reads_ever else frozenset(),
                        "implies always" in self.fact and (world.was_full or len(on) > 1),
                    )
                    after = World(world.order, world.red, on, n, last, *history)
                    if FACTS[self.fact](after):
                        yield name, x, after

    def log(self, random, length):
        world, events = random.choice(self.first_worlds()), []
        while len(events) < length and (steps := list(self.steps(world))):
            name, x, world = random.choice(steps)
            events.append({"action": name, "args": {"x": x}, "state": logged(world)})
        return events

    def first_fault(self, events):
        """The line that no behaviour explains, and whether that is only for the invariant."""
        worlds = kept = set(self.first_worlds())
        for line, event in enumerate(events, 1):
            onward = {w: {s[2] for s in self.steps(w) if fits(event, *s)} for w in worlds}
            worlds = set().union(*onward.values())
            kept = set(filter(INVARIANTS[self.invariant], set().union(*map(onward.get, kept))))
            if not kept:
                return line, bool(worlds)
        return None, False


@lru_cache(10_000)
def logged(world):
    return {
        "On": [[x] for x in sorted(world.on)],
        "C.n": [["C", world.n]],
        "latest": [["C", world.last]] * bool(world.last),
        "Red": [[x] for x in sorted(world.red)],
    }


def fits(event, name, x, after):
    state = logged(after)
    return (
        event.get("action", name) == name
        and event.get("args", {}).get("x", x) == x
        and all(state[key] == value for key, value in event.get("state", {}).items())
    )


def hidden(events, random):
    """With some of the actions, arguments and relations left out."""
    action, argument, relation = (random.choice([0, 0.3, 0.8, 1]) for _ in range(3))

    def some_of(table, share):
        return {key: value for key, value in table.items() if random.random() >= share}

    return [
        {"state": some_of(event["state"], relation)}
        | (
            {"action": event["action"], "args": some_of(event["args"], argument)}
            if event["action"] and random.random() >= action
            else {}
        )
        for event in events
    ]


def change(event, random, actions):
    other = World((), *random.choices(list(subsets(LAMPS)), k=2), random.randint(0, 7), "b")
    key = random.choice(["action", "args", *logged(other)])
    if key in ("action", "args"):
        event["action"] = random.choice(list(actions))
        event["args"] = {"x": random.choice(LAMPS)} if key == "args" else {}
    else:
        event["state"][key] = logged(other)[key]


SETTINGS = [{}, {"binary_from_width": 1}]
SETTINGS += ({name: value} for name, values in REPLAY_VALUES.items() for value in values)


def test_a_changed_log_is_allowed_just_when_a_plain_search_allows_it():
    hasty = {"conflicts_for_an_event": 0.001}  # so that some searches are given up
    kinds = set()
    for random in seeds(40):
        lamps = Lamps(random)
        model = alloy_kernel.parse(lamps.text)
        for changes in (0, 1, 1):
            events = hidden(lamps.log(random, random.choice([2, 6, 12])), random)
            for event in random.sample(events, min(changes, len(events))):
                change(event, random, lamps.actions)
            line, is_broken = lamps.first_fault(events)
            for switches in [hasty, hasty | {"first_retrace": 1} | random.choice(SETTINGS)]:
                with switched(**switches):
                    result = model.replay(events, lamps.system)
                case = f"{lamps.text}\n{lamps.system} {switches}\n{json.dumps(events)}\n{result}"
                assert result.outcome == ("unsat" if line else "sat"), case
                assert result.replay.line == line, case
                assert ("breaks `" in result.heading[1]) == is_broken, case
                assert not line or re.search("is false|line breaks", result.explain()), case
                kinds.add((result.outcome, is_broken))
    assert len(kinds) == 3


MODELS = {
    "sequences": """
        sig Key {} one sig Cache { var order: seq Key }
        pred put[k: Key] {
          #order < 3 and k not in Cache.order.elems and Cache.order' = Cache.order.add[k] }
        pred evict { some Cache.order and Cache.order' = Cache.order.rest }
        pred load[s: seq Key] { #s = 2 and Cache.order' = s }
        fact { no order and always (evict or (some k: Key | put[k]) or some s: seq Key | load[s]) }
        run { eventually #order = 3 and eventually evict } for 3 but 6 steps""",
    "atoms that come and go": """
        var sig Job { var after_: set Job } var sig Urgent extends Job {}
        pred start[j: Job] { j not in Job and Job' = Job + j and after_' = after_ + j -> Job }
        pred finish[js: set Job] {
          some js and Job' = Job - js and after_' = Job' <: after_ :> Job' }
        fact { no Job and always ((some j: Job' | start[j]) or some js: set Job | finish[js]) }
        run { eventually (some after_ and some Urgent) } for 3 but 6 steps""",
    "kinds and an order": """
        open util/ordering[Animal] open util/boolean
        abstract sig Animal { likes: lone Animal } sig Dog, Cat extends Animal {}
        one sig Rex extends Dog {} enum Mood { Calm, Wild }
        one sig Pen { var fed: set Animal, var mood: Mood, var open_: Bool }
        pred feed[disj a, b: Animal, m: Mood] {
          lt[a, b] and Pen.fed' = a + b.likes and Pen.mood' = m and Pen.open_' = Not[Pen.open_] }
        pred rest { fed' = fed and mood' = mood and open_' = open_ }
        fact { no fed and always (rest or some disj a, b: Animal, m: Mood | feed[a, b, m]) }
        run { some Cat and eventually #fed = 2 and eventually Rex in Pen.fed } for 4 but 5 steps""",
    "numbers and strings": """
        one sig Account { var total: Int, var note: lone String }
        pred pay[n: Int, why: String] {
          n > 0 and Account.total' = Account.total.plus[n] and Account.note' = why }
        pred clear { Account.total' = 0 and no note' }
        fact { Account.total = 0 and no note
               always (clear or some n: Int, why: "rent" + "a \\" b" | pay[n, why]) }
        run { eventually Account.total > 1000000 and eventually clear } for 32 Int, 5 steps""",
}


def log_of(instance, random):
    """Round the loop a few times, in the words of `exec --json`."""
    trace, events = instance.trace, []
    states = [*range(instance.length), *[*range(instance.loop, instance.length)] * 3]
    for at, onward in pairwise(states):
        call = random.choice(instance.actions[at].calls or [instance.actions[at]])
        arguments = {
            name: sorted_tuples(value) if isinstance(value, frozenset) else value
            for name, value in call.arguments.items()
        }
        after = trace.states[onward]
        state = {repr(each): sorted_tuples(after[each]) for each in declared_relations(trace)}
        events.append({"action": call.name, "args": arguments, "state": state})
    return events


def assert_replays(model, instance, random, systems):
    events, facts = log_of(instance, random), [each.text for each in model.facts]
    for log in (events, hidden(events, random), hidden(events, random)):
        system = random.choice(systems)
        with switched(**random.choice(SETTINGS)):
            result = model.replay(log, system)
        # Under `eventually historically p`, a hidden choice may leave no way on, which is said.
        is_open = "No way on" in (result.reason or "") and log is not events
        assert result.outcome == "sat" or is_open, f"{facts}\n{system}\n{json.dumps(log)}\n{result}"


@pytest.mark.parametrize("name", MODELS)
def test_every_trace_that_the_solver_finds_replays_with_any_part_hidden(name):
    model = alloy_kernel.parse(MODELS[name])
    scope = "for " + model.commands[0].span.text.split(" for ")[-1].split(" but")[0].split(",")[0]
    found = list(zip(seeds(8), model.solve().instances(), strict=False))
    assert len(found) >= 8
    for random, instance in found:
        assert_replays(model, instance, random, [scope, ""])


def test_traces_replay_under_random_facts_about_any_time():
    replayed = 0
    for random in seeds(40):
        writer = Writer(random, {1: ["A", "P", "P", "Q"]}, time=True)
        model = alloy_kernel.parse(f"""
            sig A {{}} var sig P, Q in A {{}}
            pred flip[a: A] {{ P' = P - a + (a - P) }} pred copy {{ Q' = P }}
            fact {{ always (copy or some a: A | flip[a]) }}
            fact {{ {writer.formula(3)} }} fact {{ always {{ {writer.formula(2)} }} }}""")
        for instance in islice(model.solve("run { some P' } for 2 but 2..4 steps").instances(), 2):
            assert_replays(model, instance, random, ["for 2"])
            replayed += 1
    assert replayed > 20
