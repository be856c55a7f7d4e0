"""Random tables of `%induct`, held against a plain enumeration of pairs of states."""

from itertools import product

import pytest
from support.agreement import seeds

import alloy_kernel

# A state is the lamps that are on, and a number. Each formula comes with its meaning.
LAMPS = frozenset([0, 1])
STATES = list(product(map(frozenset, [[], [0], [1], [0, 1]]), range(-4, 4)))
TESTS = {
    "lone On": lambda on, n: len(on) < 2,
    "some On": lambda on, n: bool(on),
    "On != Lamp or C.n > 0": lambda on, n: on != LAMPS or n > 0,
    "C.n < 3": lambda on, n: n < 3,
    "C.n != 2": lambda on, n: n != 2,
    "C.n >= 0": lambda on, n: n >= 0,
    "C.n >= #On": lambda on, n: n >= len(on),
    "div[2, C.n.plus[1]] >= 0": lambda on, n: n != -1 and int(2 / (n + 1)) >= 0,
    "some Lamp": lambda on, n: True,
}
STARTS = {
    "no On and C.n = 0": lambda on, n: not on and n == 0,
    "one On and C.n = 1": lambda on, n: len(on) == 1 and n == 1,
    "C.n = #On": lambda on, n: n == len(on),
}
MOVES = {
    "On' = On and C.n' = C.n.plus[1]": lambda s, t: t == (s[0], s[1] + 1),
    "On' = On and C.n' = C.n.minus[2]": lambda s, t: t == (s[0], s[1] - 2),
    "no On' and C.n' = 0": lambda s, t: t == (frozenset(), 0),
    "On' = Lamp - On and C.n' = C.n": lambda s, t: t == (LAMPS - s[0], s[1]),
    "C.n' = #On' and some l: Lamp - On | On' = On + l": lambda s, t: (
        s[0] < t[0] and len(t[0] - s[0]) == 1 and t[1] == len(t[0])
    ),
}
STEP_FACTS = {"some Lamp": lambda s, t: True, "C.n' >= C.n": lambda s, t: t[1] >= s[1]}


def depths(initial, steps):
    found, frontier, depth = {}, set(initial), 0
    while frontier:
        found |= dict.fromkeys(frontier, depth)
        frontier, depth = {t for s, t in steps if s in frontier} - found.keys(), depth + 1
    return found


def plain(state):
    values = {relation.name: rows for relation, rows in state.items()}
    return frozenset(int(lamp[-1]) for (lamp,) in values["On"]), next(iter(values["n"]))[1]


@pytest.mark.parametrize("random", list(seeds(60)))
def test_each_cell_agrees_with_every_pair_of_states(random):
    start, step_fact = random.choice(list(STARTS)), random.choice(list(STEP_FACTS))
    always, at_first = (random.choice([*TESTS, *["some Lamp"] * 9]) for _ in range(2))
    invariant = random.sample(list(TESTS), random.randint(1, 3))
    actions = [(random.choice(list(TESTS)), move) for move in random.sample(list(MOVES), 3)]
    bodies = [f"({guard}) and ({move})" for guard, move in actions]
    text = f"""sig Lamp {{}} var sig On in Lamp {{}} one sig C {{ var n: Int }}
        pred a {{ {bodies[0]} }} pred b {{ {bodies[1]} }} pred step {{ a or b or ({bodies[2]}) }}
        fact {{ ({at_first}) and always (({always}) and {step_fact}) }}
        fact {{ {random.choice(["", "always step"])} }}"""
    conjuncts = " ".join(f"{{ {each} }}" for each in invariant)
    request = f"{{ {start} }} step {conjuncts} for exactly 2 Lamp, 3 Int"
    result = alloy_kernel.parse(text).induct(request)

    states = [s for s in STATES if TESTS[always](*s)]
    initial = [s for s in states if STARTS[start](*s) and TESTS[at_first](*s)]
    allowed = [(s, t) for s, t in product(states, states) if STEP_FACTS[step_fact](s, t)]
    a, b, c = ({p for p in allowed if TESTS[g](*p[0]) and MOVES[m](*p)} for g, m in actions)
    reached = depths(initial, a | b | c)
    # Where only the width blocks a step, the search over traces may give no verdict.
    is_at_edge = any(n in (-4, -3, 3) for _, n in reached)
    otherwise = ["unreachable", "not known"] if is_at_edge else ["unreachable"]
    columns = {
        name: {p for p in steps if all(TESTS[each](*p[0]) for each in invariant)}
        for name, steps in {"a": a, "b": b, "other steps": c - a - b}.items()
    }
    if not columns["other steps"]:
        del columns["other steps"]
    fires = any(columns.values())
    columns = {"init": {(s,) for s in initial}, **columns}

    assert result.induction.columns == list(columns)
    for conjunct, row in zip(invariant, result.induction.rows, strict=True):
        for cell in row:
            cases = columns[cell.column]
            broken = {case for case in cases if not TESTS[conjunct](*case[-1])}
            assert cell.status == ("fails" if broken else "holds" if cases else "never"), cell
            if broken:
                shown = tuple(map(plain, cell.breach.trace.states))
                assert shown in broken
                assert cell.breach.reach in (["reachable"] if shown[0] in reached else otherwise)
                assert cell.breach.steps == reached.get(shown[0])
    fails = any(cell.status == "fails" for cell in result.induction.cells)
    assert result.outcome == ("sat" if fails else "unsat")
    assert result.is_pass == (not fails and bool(initial) and fires)
