"""Random examples against random facts: the verdict and the blame are those of brute force."""

from itertools import product
from random import Random

import pytest
from support.agreement import seeds
from support.brute_force import subsets
from support.notebooks import Cells
from support.random_formulas import Writer

import alloy_kernel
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
        assert result.outcome == ("unsat" if all(broken) else "sat"), case
        outcomes.add(result.outcome)
        blamed = result.example.broken
        assert set.intersection(*broken) <= {each.rule.owner.name for each in blamed}, case
        assert bool(blamed) == all(broken), case
        for each in blamed:
            together = {rule.owner.name for rule in (each.rule, *each.others)}
            assert all(together & names for names in broken), case
        if result.instance:
            assert result.model.example(result.instance.to_example()).outcome == "sat", case
        saved = alloy_kernel.parse(cells.run("%module").text)
        assert saved.solve("case").outcome == result.outcome, case
    assert outcomes == {"sat", "unsat"}
