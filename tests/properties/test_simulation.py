"""Solutions found by simulating a batch, against brute force and against the solver."""

from itertools import product

import pytest
from support.agreement import seeds
from support.algorithms import EXAMPLES, LAMPS
from support.random_algorithms import Algorithm
from support.switches import SIMULATING, switched

import alloy_kernel
from alloy_kernel.sat.circuit import Circuit
from alloy_kernel.sat.gates import FALSE, TRUE
from alloy_kernel.sat.solving.enumeration import Enumeration
from alloy_kernel.sat.solving.lane_search import LaneSearch
from alloy_kernel.sat.solving.question import Question
from alloy_kernel.sat.solving.watch import OutOfTime, Watch

PLENTY = 10**9


def random_question(random):
    circuit = Circuit(Watch())
    pinned, free = circuit.inputs(random.randint(0, 3)), circuit.inputs(random.randint(1, 5))
    literals = [TRUE, *pinned, *free]

    def some(count):
        return [random.choice(literals) * random.choice([1, -1]) for _ in range(count)]

    makers = [
        lambda: circuit.all(some(random.randint(2, 3))),
        lambda: circuit.pairs(some(2 * random.randint(2, 3))),
        lambda: circuit.choose(*some(3)),
        lambda: circuit.iff(*some(2)),
    ]
    for _ in range(random.randint(1, 14)):
        literals.append(random.choice(makers)())
    required = [literals[-1] * random.choice([1, -1]), *some(random.randint(0, 2))]
    shown = [*random.sample(free, random.randint(0, len(free))), *some(random.randint(0, 2))]
    return Question(circuit, required, pinned, shown), free


def subsets(items):
    for flags in product([False, True], repeat=len(items)):
        yield tuple(item for item, flag in zip(items, flags, strict=True) if flag)


def brute_force(question, free, given):
    found = set()
    for chosen in subsets(free):
        holds = question.circuit.valuation([*(question.pinned[at] for at in given), *chosen])
        if all(map(holds, question.required)):
            found.add(tuple(at for at, literal in enumerate(question.shown) if holds(literal)))
    return sorted(found)


@pytest.mark.parametrize("most_lanes", [1, 20, 32_768])
def test_random_circuits_have_the_solutions_of_brute_force(most_lanes):
    left_open = 0
    for random in seeds(400):
        question, free = random_question(random)
        inputs = list(subsets(range(len(question.pinned))))
        expected = [brute_force(question, free, given) for given in inputs]
        with switched(most_lanes=most_lanes):
            search, most = LaneSearch(question), random.choice([1, 2, PLENTY])
        assert search.solutions(inputs, PLENTY, PLENTY) == expected
        hurried = search.solutions(inputs, most, random.randint(1, 200))
        left_open += hurried.count(None)
        for found, every in zip(hurried, expected, strict=True):
            if found is not None:
                assert set(found) <= set(every) and len(found) == min(most, len(every))
    assert left_open


def listing(result):
    space = result.answer.states.reached.space
    return space.states, space.parents, space.successors, space.hits, space.blocked, result.outcome


def assert_same_as_solver(search):
    with switched(calls_per_round=PLENTY):
        expected = listing(search())
    for name, switches in SIMULATING.items():
        with switched(**switches):
            assert listing(search()) == expected, name


def test_algorithms_have_the_solvers_states_steps_and_labels():
    algorithms = [each for each in map(Algorithm, seeds(12)) if len(each.search()[0]) < 150]
    assert algorithms
    for case in [*EXAMPLES, *((each.text(braces=True), "") for each in algorithms)]:
        assert_same_as_solver(lambda case=case: alloy_kernel.check_pluscal(*case))


@pytest.mark.parametrize(
    ("model", "request_"),
    [
        (LAMPS, "init { Lit in Lit' and one Lit' - Lit } dark dim for 4"),
        ("sig N { var f: one N }", "{ f.~f in iden } { f' = f.f } { some iden & f } for 3"),
        ("sig N { var e: set N } fact { always no iden & ^e }", "{ no e } { e in e' } for 3"),
        ("one sig C { var x: Int }", "{ C.x < 0 } { C.x' = C.x.plus[3] } for 4 Int"),
    ],
)
def test_steps_that_assign_nothing_or_overflow_have_the_solvers_states(model, request_):
    assert_same_as_solver(lambda: alloy_kernel.parse(model).states(request_))


def test_many_states_and_first_states_cost_few_calls_of_the_solver(monkeypatch):
    solved, calls = Enumeration._solved, []

    def counting(*arguments):
        answers = solved(*arguments)
        calls.extend(1 + len(each) for each in answers)
        return answers

    monkeypatch.setattr(Enumeration, "_solved", counting)
    for init in ("init", "{}"):
        calls.clear()
        result = alloy_kernel.parse(LAMPS).states(f"{init} step known for exactly 13 Lamp")
        assert (result.outcome, result.count) == ("unsat", 2**13)
        assert sum(calls) < 1_000


def chain(watch, length):
    """A gate so deep, which equals the first of two inputs if the second is false."""
    circuit = Circuit(watch)
    first, second = circuit.inputs(2)
    last = first
    for _ in range(length):
        last = -circuit.choose(second, FALSE, last)
    return Question(circuit, [last, -second], [first], [second])


def test_a_deep_circuit_needs_no_deep_recursion():
    assert LaneSearch(chain(Watch(), 20_000)).solutions([(), (0,)], 2, PLENTY) == [[], [()]]


def test_the_time_limit_ends_a_simulation():
    watch = Watch()
    search = LaneSearch(chain(watch, 1_000))
    watch.start(0)
    with pytest.raises(OutOfTime):
        search.solutions([()], 1, PLENTY)
