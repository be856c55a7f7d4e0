"""Random examples against random facts: the verdict and the blame are those of brute force."""

from itertools import islice, product
from random import Random

import pytest
from support.agreement import seeds
from support.brute_force import subsets
from support.notebooks import Cells
from support.random_formulas import Writer
from support.switches import switched

import alloy_kernel
from alloy_kernel.analysis.examples import lazy_encoding
from alloy_kernel.instances.confirm import broken_declarations, rules_of
from alloy_kernel.instances.evaluator import Evaluator
from alloy_kernel.instances.trace import Trace

ATOMS = [("a",), ("b",)]
VALUES = {
    "B": list(subsets(ATOMS)),
    "S": list(subsets(ATOMS)),
    "r": list(subsets(x + y for x, y in product(ATOMS, ATOMS))),
}
STATIC = "sig A { r: lone A } sig B extends A {} sig S in A {}", ["B", "S", "r"], 1
TEMPORAL = "sig A {} sig B extends A {} var sig S in A {}", ["B", "S"], 3


def random_case(random, declarations, names, length):
    vocabulary = {1: ["A", "B", "S"], 2: ["r"] if "r" in names else ["(S -> B)"]}
    writer = Writer(random, vocabulary, time=length > 1)
    facts = "".join(f"\nfact f{n} {{ {writer.formula(2)} }}" for n in range(3))
    given = {
        (name, state): random.choice(VALUES[name])
        for state in range(length)
        for name in names
        if (name == "S" or not state) and random.random() < 0.6
    }
    loop = random.choice([None, *range(length)]) if length > 1 else None
    states = [["A = a + b"], *([] for _ in range(length - 1))]
    for (name, state), rows in given.items():
        states[state].append(f"{name} = {' + '.join(map(' -> '.join, sorted(rows))) or 'none'}")
    text = "%%example case" + f" for {length} steps" * (length > 1) + "\n"
    text += "\n;\n".join(map("\n".join, states)) + f"\nback to state {loop}" * (loop is not None)
    return declarations + facts, text, given, loop


def broken_in_each_completion(module, scopes, names, length, given, loop):
    """For each way to fill the example in, the names of the facts and fields that are broken."""
    declared = {each.name: each for each in (*module.sigs, *module.fields)}
    slots = [(name, at) for name in names for at in range(length if name == "S" else 1)]
    options = [[given[slot]] if slot in given else VALUES[slot[0]] for slot in slots]
    owners = [each.name for each in (*module.fields, *module.facts)]
    for values, back in product(product(*options), range(length) if loop is None else [loop]):
        chosen = dict(zip(slots, values, strict=True))
        states = tuple(
            {declared["A"]: frozenset(ATOMS)}
            | {declared[name]: chosen[name, at * (name == "S")] for name in names}
            for at in range(length)
        )
        trace = Trace(module, scopes, states, back)
        assert not list(broken_declarations(trace))
        evaluator, rules = Evaluator(trace), zip(owners, rules_of(module), strict=True)
        yield {owner for owner, rule in rules if evaluator.value(rule.formula) is not True}


def assert_same_verdict_and_blame(result, broken, case):
    assert result.outcome == ("unsat" if all(broken) else "sat"), case
    blamed = result.example.broken
    assert set.intersection(*broken) <= {each.rule.owner.name for each in blamed}, case
    assert bool(blamed) == all(broken), case
    for each in blamed:
        together = {rule.owner.name for rule in (each.rule, *each.others)}
        assert all(together & names for names in broken), case


@pytest.mark.parametrize("setting", [STATIC, TEMPORAL], ids=["static", "temporal"])
@pytest.mark.parametrize("seed", range(3))
def test_verdict_blame_and_saved_command(setting, seed, tmp_path):
    outcomes = set()
    for number, _ in enumerate(seeds(20)):
        random = Random(f"{seed} {number}")
        source, text, given, loop = random_case(random, *setting)
        cells, case = Cells(tmp_path), f"{source}\n{text}"
        cells.run(source, "model")
        result = cells.run(text, "example").shown[0].result
        module = result.model.module
        broken = list(broken_in_each_completion(module, result.scopes, *setting[1:], given, loop))
        assert_same_verdict_and_blame(result, broken, case)
        outcomes.add(result.outcome)
        with switched(many_left_out=1):
            assert_same_verdict_and_blame(result.model.example(text), broken, case)
        if result.instance:
            assert result.model.example(result.instance.to_example()).outcome == "sat", case
        saved = alloy_kernel.parse(cells.run("%module").text)
        assert saved.solve("case").outcome == result.outcome, case
    assert outcomes == {"sat", "unsat"}


CLOSURES = ["^r", "^r", "*r", "^(r + g)", "^(r - g)", "^(r + ~r)", "^(^r - r)", "(A <: reach)"]
GRAPH_FACTS = [
    "no iden & {0}",
    "A -> A in {0}",
    "g in {0}",
    "no g & {0}",
    "{0} = {1}",
    "#({0} :> A) = 5",
    "all x: A | lone x.r",
    "one x: A | A in x.{0}",
    "all x: A | some y: A - x | y in x.^(r - y -> A) and x not in y.{0}",
    "r.r in r + g",
    "some s: set A | s.{0} in s and some s and s != A",
    "all s: set A | some s implies some s.{0}",
]


@pytest.mark.parametrize("rounds", [0, 0.4, 100], ids=["given up", "mixed", "lemmas"])
def test_rules_and_closures_that_are_put_off(rounds, monkeypatch):
    monkeypatch.setattr(lazy_encoding, "_ROUNDS_PER_ATOM", rounds)
    pairs, outcomes = list(product("abc", repeat=2)), set()
    for number, _ in enumerate(seeds(25)):
        random = Random(f"{rounds} {number}")
        writer = Writer(random, {1: ["A", "A.r", "g.A"], 2: ["r", "g", *CLOSURES]})
        facts = [each.format(*random.sample(CLOSURES, 2)) for each in random.sample(GRAPH_FACTS, 2)]
        source = "sig A { r, g: set A, reach = this.^@r }" + "".join(
            f"\nfact f{n} {{ {each} }}" for n, each in enumerate([*facts, writer.formula(1)])
        )
        given = frozenset(random.sample(pairs, 3))
        text = f"A = a + b + c  g = {' + '.join(map(' -> '.join, sorted(given)))}"
        model, case = alloy_kernel.parse(source), f"{source}\n{text}"
        with switched(many_left_out=1):
            result = model.example(text)
            others = list(islice(result.instances(), 3))  # each is confirmed
        (sig,), (r, g, reach) = model.module.sigs, model.module.fields
        broken = []
        for edges in subsets(pairs):
            paths = edges
            for _ in range(2):
                paths |= {(a, d) for a, b in paths for c, d in paths if b == c}
            state = {sig: frozenset(zip("abc")), r: edges, g: given, reach: paths}
            truth = Evaluator(Trace(model.module, result.scopes, (state,))).value
            broken.append({f.name for f in model.module.facts if truth(f.body) is not True})
        assert_same_verdict_and_blame(result, broken, case)
        assert len(others) == len(list(islice(model.example(text).instances(), 3))), case
        outcomes.add(result.outcome)
    assert outcomes == {"sat", "unsat"}


def test_they_are_put_off_in_each_state_and_beside_wide_integers():
    """Too many ways for brute force, so the whole formula is the judge."""
    outcomes = set()
    for random in seeds(40):
        names = {1: ["A", "A.r"], 2: ["r", "r'", "^r", "^(r + r')", "^(r + n)", "(n.~n)"]}
        writer = Writer(random, names, time=True)
        source = "sig A { var r: set A, n: lone Int }"
        source += f"\nfact {{ always {writer.formula(1)} }}\nfact {{ {writer.formula(2)} }}"
        text = "%%example for 3 steps, 3 Int\nA = a + b + c\nr = a -> b + b -> c"
        model, width = alloy_kernel.parse(source), random.choice([1, 7])
        with switched(many_left_out=1, binary_from_width=width):
            result = model.example(text)
            assert result.instance or result.example.broken, source
        assert result.outcome == model.example(text).outcome, source
        outcomes.add(result.outcome)
    assert outcomes == {"sat", "unsat"}
