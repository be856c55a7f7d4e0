"""Each engine for `1.. steps` alone, against a plain search of the graph of states."""

from collections import Counter

import pytest
from properties.test_formulas import SETTINGS
from support.agreement import seeds
from support.random_formulas import Writer
from support.switches import ENGINES, switched
from support.temporal_logic import (
    LAMPS,
    LEAVES,
    YES,
    always,
    eventually,
    has_trace,
    neg,
    random_formula,
    temporal_parts,
)

import alloy_kernel

MOVES = {
    "(some l: Lamp - On | On' = On + l) and C.n' = C.n": lambda on, n: [
        (on | {lamp}, n) for lamp in LAMPS if lamp not in on
    ],
    "(some l: On | On' = On - l) and C.n' = C.n": lambda on, n: [(on - {x}, n) for x in on],
    "On' = On and C.n' = C.n.plus[1].rem[3]": lambda on, n: [(on, (n + 1) % 3)],
    "On' = Lamp - On and C.n' = 2": lambda on, n: [(frozenset(LAMPS) - on, 2)],
    "no On' and C.n' = 0": lambda on, n: [(frozenset(), 0)],
    "On' = On and C.n' = C.n": lambda on, n: [(on, n)],
}
GUARDS = {"some Lamp": YES, "some  Lamp": YES, **LEAVES}
SHORTCUTS = ("learns_images", "folds_recurrence", "awaits_once", "pushes_quantifiers")


def random_question(random, is_invariant):
    """A model with a check, and whether that has a counterexample."""
    actions = [(random.choice(list(GUARDS)), move) for move in random.sample(list(MOVES), 3)]
    step = " or ".join(f"({guard} and {move})" for guard, move in actions)

    def successors(state):
        enabled = (move for guard, move in actions if GUARDS[guard][1](state))
        return {each for move in enabled for each in MOVES[move](*state)}

    while True:
        text, claim = random_formula(random, 0 if is_invariant else 3)
        fair, fairness = random_formula(random, 1)
        text, claim = f"always ({text})", always(claim(None))
        if not is_invariant and random.random() < 0.5:
            text, claim = text.removeprefix("always "), claim[1][2][1]
        wanted, fact = neg(claim), ""
        if random.random() < 0.4:
            wanted = ("and", wanted, always(eventually(fairness(None))))
            fact = f"fact {{ always eventually ({fair}) }}"
        if len(temporal_parts(wanted)) <= 7:
            break
    model = f"""
        sig Lamp {{}} var sig On in Lamp {{}} one sig C {{ var n: Int }}
        fact {{ no On and C.n = 0 and always ({step}) }} {fact}
        check {{ {text} }} for exactly 2 Lamp, 3 Int
    """
    return model, "sat" if has_trace(wanted, (frozenset(), 0), successors) else "unsat"


@pytest.mark.parametrize("engine", ENGINES)
def test_each_engine_agrees_with_a_plain_search(engine):
    outcomes = Counter()
    for random in seeds(120 if engine == "proves" else 50):
        model, expected = random_question(random, is_invariant=engine == "lists_states")
        shortcuts = {name: random.random() < 0.7 for name in SHORTCUTS}
        with switched(**ENGINES[engine], **shortcuts):
            outcome = alloy_kernel.parse(model).prove().outcome
        outcomes[outcome] += 1
        # A listing may give up on a counterexample, but the tableau's proves all that holds.
        may_give_up = engine == "lists_states" or (engine, expected) == ("lists_tableau", "sat")
        assert outcome == expected or (outcome == "undecided" and may_give_up), (model, shortcuts)
    assert outcomes["unsat"] > 5 and outcomes["sat"] + outcomes["undecided"] > 5


@pytest.mark.parametrize("name", [name for name in SETTINGS if "time" in SETTINGS[name].vocabulary])
def test_ic3_never_proves_what_a_bounded_search_refutes(name):
    setting, outcomes = SETTINGS[name], set()
    model = alloy_kernel.parse(setting.model)
    for random in seeds(40):
        writer = Writer(random, **setting.vocabulary)
        command = f"run {{ ({writer.formula(3)}) and not ({writer.formula(3)}) }} {setting.scope}"
        with switched(**ENGINES["proves"]):
            outcome = model.prove(command, ints=setting.ints).outcome
        bounded = model.solve(command, ints=setting.ints).outcome
        assert outcome == "sat" or outcome == bounded == "unsat", command
        outcomes.add(outcome)
    assert outcomes == {"sat", "unsat"}


def test_a_violation_on_no_infinite_trace_is_vacuous_whichever_engine_proves():
    vacuous = 0
    for random in seeds(60):
        model, expected = random_question(random, is_invariant=True)
        if expected == "unsat" and "eventually" not in model:
            causes = []
            for engine in ("lists_states", "proves"):
                with switched(**ENGINES[engine]):
                    result = alloy_kernel.parse(model).prove()
                causes.append(result.answer.cause)
            assert causes[0] == causes[1], model
            vacuous += causes[0] == "dead end"
    assert vacuous
