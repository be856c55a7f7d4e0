"""Random transition systems with guards and dead ends, held against a plain search."""

import re
from itertools import product
from typing import NamedTuple

import pytest
from support.agreement import seeds
from support.random_algorithms import Algorithm
from support.random_formulas import Writer
from support.reachable import reachable
from support.switches import SIMULATING, switched

import alloy_kernel
from alloy_kernel import check_pluscal
from alloy_kernel.instances.evaluator import Evaluator
from alloy_kernel.logic.switches import SWITCHES

# A state is the lamps that are on, and a number. Each formula comes with its meaning.
LAMPS = frozenset([0, 1])
DECLARATIONS = "sig Lamp {} var sig On in Lamp {} one sig C { var n: Int }"
SCOPE = "exactly 2 Lamp"
TESTS = {
    "lone On": lambda on, n: len(on) < 2,
    "some On": lambda on, n: bool(on),
    "no On": lambda on, n: not on,
    "C.n < 3": lambda on, n: n < 3,
    "C.n != 2": lambda on, n: n != 2,
    "C.n < 11": lambda on, n: n < 11,
    "C.n >= #On": lambda on, n: n >= len(on),
    "some Lamp": lambda on, n: True,
    "no Lamp": lambda on, n: False,
}
EFFECTS = {
    "(some l: Lamp | On' = On + l) and C.n' = C.n": lambda on, n: [(on | {x}, n) for x in LAMPS],
    "(some l: On | On' = On - l) and C.n' = C.n": lambda on, n: [(on - {x}, n) for x in on],
    "On' = Lamp - On and C.n' = C.n.plus[1].rem[5]": lambda on, n: [(LAMPS - on, (n + 1) % 5)],
    "On' = On and C.n < 4 and C.n' = C.n.mul[4].plus[1]": lambda on, n: [(on, 4 * n + 1)] * (n < 4),
    "no On' and C.n' = 0": lambda on, n: [(frozenset(), 0)],
    "On' = On and C.n' = C.n": lambda on, n: [(on, n)],
}


class System(NamedTuple):
    text: str
    invariant: str
    successors: dict
    depths: dict

    @property
    def violations(self):
        return [state for state in self.depths if not TESTS[self.invariant](*state)]

    def has_lasso(self, most_states):
        """Through a violation. Paths are told apart by their last state and the states on them."""
        paths, bad = {(next(iter(self.depths)), frozenset())}, set(self.violations)
        for _ in range(most_states):
            paths = {(last, seen | {last}) for last, seen in paths}
            if any(seen & bad and seen & self.successors[last] for last, seen in paths):
                return True
            paths = {(other, seen) for last, seen in paths for other in self.successors[last]}
        return False

    def goes_on_for_ever(self, state):
        onward = reachable([state], self.successors.get)
        return any(each in reachable(self.successors[each], self.successors.get) for each in onward)


def random_system(random):
    actions = [
        (random.choice(list(TESTS)[:-1]), effect)
        for effect in random.sample(list(EFFECTS), random.randint(1, 3))
    ]
    shared = random.choice(list(TESTS))  # a guard of the whole step

    def successors(state):
        enabled = [e for guard, e in actions if TESTS[guard](*state) and TESTS[shared](*state)]
        return {following for effect in enabled for following in EFFECTS[effect](*state)}

    choice = " or ".join(f"({guard} and {effect})" for guard, effect in actions)
    text = (
        f"{DECLARATIONS} pred init {{ no On and C.n = 0 }} pred step {{ {shared} and ({choice}) }}"
    )
    depths = reachable([(frozenset(), 0)], successors)
    invariant = random.choice([shared, *TESTS][:-1])
    return System(text, invariant, {state: successors(state) for state in depths}, depths)


@pytest.fixture(params=[1, 7], ids=["bit vectors", "atoms"])
def both_encodings(request):
    with switched(binary_from_width=request.param):
        yield


@pytest.mark.usefixtures("both_encodings")
@pytest.mark.parametrize(
    ("fact", "switches"),
    [("", {}), ("fact { init and always step }", {}), *(("", own) for own in SIMULATING.values())],
)
def test_states_finds_what_a_plain_search_finds(fact, switches):
    outcomes = set()
    for random in seeds(30):
        system = random_system(random)
        model = alloy_kernel.parse(system.text + fact)
        with switched(**switches):
            result = model.states(f"init step {{ {system.invariant} }} for {SCOPE}")
        assert result.outcome == ("sat" if system.violations else "unsat"), system
        assert (result.count, result.depth) == (len(system.depths), max(system.depths.values()))
        if system.violations:
            assert len(result.report.run.rows) == system.depths[system.violations[0]], system
        outcomes.add(result.outcome)
    assert outcomes == {"sat", "unsat"}


def checked(system, is_premise, steps):
    claim, behaviour = f"always {system.invariant}", "init and always step"
    text = system.text if is_premise else f"{system.text} fact {{ {behaviour} }}"
    claim = f"({behaviour}) implies {claim}" if is_premise else claim
    return alloy_kernel.parse(text).solve(f"check {{ {claim} }} for {SCOPE}, {steps} steps")


def assert_dead_end(result, system, is_expected):
    vacuity = result.explanation and result.explanation.vacuity
    dead_end = vacuity and vacuity.dead_end
    assert bool(dead_end) == is_expected, system
    if dead_end:
        states = dead_end.path.states
        assert len(states) == system.depths[system.violations[0]] + 1, system
        values = {name.name: rows for name, rows in states[-1].items()}
        last = frozenset(range(len(values["On"]))), next(iter(values["n"]))[1]
        assert dead_end.is_stuck == (not system.successors[last]), system
    return result.outcome, bool(dead_end)


@pytest.mark.usefixtures("both_encodings")
@pytest.mark.parametrize("is_premise", [False, True])
def test_any_length_agrees_with_a_plain_search(is_premise):
    answers = set()
    for random in seeds(25):
        system = random_system(random)
        result = checked(system, is_premise, "1..")
        is_refuted = any(map(system.goes_on_for_ever, system.violations))
        assert result.outcome == ("sat" if is_refuted else "unsat"), system
        answers.add(assert_dead_end(result, system, bool(system.violations) and not is_refuted))
    assert len(answers) == 3


@pytest.mark.parametrize(
    ("is_premise", "trusts_stuttering"), list(product([False, True], repeat=2))
)
def test_a_bounded_check_shows_each_path_that_closes_no_loop(
    is_premise, trusts_stuttering, monkeypatch
):
    monkeypatch.setattr(SWITCHES, "trusts_stuttering", trusts_stuttering)
    answers = set()
    for random in seeds(30):
        system, steps = random_system(random), random.randint(2, 4)
        result = checked(system, is_premise, steps)
        is_refuted = system.has_lasso(steps)
        assert result.outcome == ("sat" if is_refuted else "unsat"), system
        is_near = any(system.depths[state] < steps for state in system.violations)
        answers.add(assert_dead_end(result, system, is_near and not is_refuted))
    assert len(answers) == 3


def test_a_path_that_is_shown_breaks_the_assertion_however_it_goes_on():
    """The facts have no infinite trace, so every assertion is vacuous for one cause or another."""
    model = alloy_kernel.parse("""
        sig A {} var sig P, Q in A {}
        pred grow { P in P' and one P' - P }
        fact { no P and always grow }
    """)
    shown = 0
    for random in seeds(60):
        writer = Writer(random, {1: ["A", "P", "P", "Q"]}, time=True)
        result = model.solve(f"check {{ {writer.formula(3)} }} for 2 but 3 steps")
        if dead_end := result.explanation.vacuity.dead_end:
            path = dead_end.path
            for loop in range(len(path.states)):
                lasso = type(path)(path.module, path.scopes, path.states, loop)
                assert Evaluator(lasso).value(result.command.formula) is False, result.command.span
            shown += 1
    assert shown > 15


def findings(result):
    pattern = (
        r"^(`.*` (?:holds|is violated)|Line \d+: .*?(?= in (?:at least )?\d+ state)|Deadlock:)"
    )
    return set(re.findall(pattern, str(result), re.MULTILINE))


@pytest.mark.parametrize("binary_from_width", [1, 7])
def test_states_past_a_tiny_limit_agrees_with_its_full_listing(binary_from_width):
    outcomes = set()
    for random in seeds(20):
        system, other = random_system(random), random.choice(list(TESTS))
        model = alloy_kernel.parse(system.text)
        request = f"init step {{ {system.invariant} }} {{ {other} }} for {SCOPE}"
        with switched(binary_from_width=binary_from_width):
            whole, cut = model.states(request), model.states(request, limit=random.randint(1, 2))
        assert cut.outcome == whole.outcome, (system.text, request)
        assert findings(cut) - {"Deadlock:"} == findings(whole) - {"Deadlock:"}, system.text
        if "At least" in str(cut):
            outcomes.add(cut.outcome)
    assert outcomes == {"sat", "unsat"}


def test_pluscal_past_a_tiny_limit_agrees_with_its_full_listing():
    outcomes = set()
    for random in seeds(20):
        algorithm = Algorithm(random)
        if len(algorithm.search()[0]) < 400:
            text = algorithm.text(braces=True)
            text = text.replace("--algorithm", random.choice(["--algorithm", "--fair algorithm"]))
            whole, cut = check_pluscal(text), check_pluscal(text, limit=random.randint(1, 3))
            assert cut.outcome == whole.outcome, text
            assert findings(cut) <= findings(whole), text
            left = findings(whole) - findings(cut)  # it is not decided once something else fails
            assert all("`Termination`" in each for each in left), text
            if "At least" in str(cut):
                outcomes.add(cut.outcome)
    assert outcomes == {"sat", "unsat"}
