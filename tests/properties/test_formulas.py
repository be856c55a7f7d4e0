"""Random formulas over fixed models: the solver and brute force give the same answers."""

from dataclasses import dataclass

import pytest
from support.agreement import assert_same_shapes, assert_same_verdict, seeds
from support.brute_force import all_traces
from support.random_formulas import Writer

import alloy_kernel


@dataclass
class Setting:
    model: str
    scope: str
    vocabulary: dict
    depth: int = 3
    commands: int = 50
    ints: str = "exact"


GRAPH = Setting(
    """
    sig A { r: set A } sig B extends A {} sig S in A {}
    fact { lone B and lone S - B and #r < 4 }
    fun image[s: set univ, e: univ -> univ]: set univ { s.e - s }
    pred closed[s: set univ, e: univ -> univ] { all x: s | x.e in s }
    """,
    "for 2 but 1 Int",
    {
        "names": {1: ["A", "A", "B", "B", "S", "S", "univ", "none"], 2: ["r", "r", "r", "iden"]},
        "calls": {0: ["closed[{set}, {relation}]"], 1: ["image[{set}, {relation}]"]},
    },
    commands=100,
)
CHAINS = Setting(
    "sig A { r: lone A } sig S in A {} fact { lone S }",
    "for 3",
    {"names": {1: ["A", "S"], 2: ["r"]}},
)
NUMBERS = """
    sig A { n: lone Int }
    fact { A.n in -4 + -1 + 0 + 2 + 3 }
    pred holds[i: Int, s: set Int] { i in s }
    fun twice[i: Int]: set A { n.(plus[i, i]) }
"""
NUMBER_WORDS = {
    "names": {1: ["A", "n.Int"], 2: ["(n.~n)"]},
    "calls": {0: ["holds[{number}, A.n]", "holds[{number}, Int - 0]"], 1: ["twice[{number}]"]},
    "integers": ("(A.n)",),
}
TIME_CALLS = {0: ["grows[{set}]", "was[{set}]"], 1: ["coming[{set}]"]}
TIME_HELPERS = """
    pred grows[s: set univ] { s in s' }
    pred was[s: set univ] { before once some s }
    fun coming[s: set univ]: set univ { s' - s }
"""

SETTINGS = {
    "static": GRAPH,
    "three atoms": CHAINS,
    "an ordering": Setting(
        "open util/ordering[A] sig A { r: lone A } lone sig B extends A {} fact { lone r }",
        "for 3",
        {
            "names": {1: ["A", "B", "first", "last"], 2: ["r", "ordering/next"]},
            "calls": {0: ["lt[A & {set}, last]"], 1: ["max[A & {set}]", "nexts[A & {set}]"]},
        },
        depth=2,
        commands=30,
    ),
    "exact integers": Setting(NUMBERS, "for 2 but 3 Int", NUMBER_WORDS, 2, 80),
    "wrapping integers": Setting(NUMBERS, "for 2 but 3 Int", NUMBER_WORDS, 2, 80, "wrap"),
    "long lassos": Setting(
        "one sig A {} var sig P in A {}" + TIME_HELPERS,
        "for 1 Int, 5 steps",
        {"names": {1: ["P", "P", "P", "A"]}, "calls": TIME_CALLS, "time": True},
        depth=4,
    ),
    "varying kinds": Setting(
        "var sig A {} var sig B extends A {} var one sig S in A {}" + TIME_HELPERS,
        "for 2 but 1 Int, 2 steps",
        {"names": {1: ["A", "B", "S", "S"]}, "calls": TIME_CALLS, "time": True},
        commands=30,
    ),
    "varying atoms": Setting(
        "var sig A { var r: lone A } fact { always lone r }" + TIME_HELPERS,
        "for 2 but 1 Int, 2 steps",
        {
            "names": {1: ["A", "A", "univ"], 2: ["r", "r", "iden"]},
            "calls": TIME_CALLS,
            "time": True,
        },
    ),
    "varying integers": Setting(
        "one sig A { var n: Int } fact { always A.n in -2 + 0 + 1 }",
        "for 2 Int, 3 steps",
        {"names": {1: ["A", "n.1"]}, "integers": ("(A.n)",), "time": True},
        depth=2,
    ),
}


def compare(setting, write_command):
    model = alloy_kernel.parse(setting.model)
    traces = all_traces(
        model.module, model.solve(f"run {{}} {setting.scope}", ints=setting.ints).scopes
    )
    outcomes = set()
    for count, random in enumerate(seeds(setting.commands)):
        text = f"{write_command(Writer(random, **setting.vocabulary))} {setting.scope}"
        result = model.solve(text, ints=setting.ints)
        expected = assert_same_verdict(result, traces, text)
        if expected is not None and (len(expected) < 12 or count % 10 == 0):
            assert_same_shapes(result, expected, text)
        outcomes.add(result.outcome)
    assert outcomes == {"sat", "unsat"}


@pytest.mark.parametrize("name", SETTINGS)
def test_first_order_formulas(name):
    def command(writer):
        formulas = [writer.formula(SETTINGS[name].depth) for _ in range(writer.pick(1, 2))]
        return f"{writer.pick('run', 'check')} {{ {' iff '.join(formulas)} }}"

    compare(SETTINGS[name], command)


def existential(writer, depth):
    """A formula whose quantifiers over sets stand only under `and`, `or` and a plain `all`."""
    if depth == 0:
        return f"({writer.formula(1)} and {writer.formula(1)})"
    form = writer.pick("set", "set", "relation", "all", "and", "or")
    if form in ("and", "or"):
        return f"({existential(writer, depth - 1)} {form} {existential(writer, depth - 1)})"
    name, inner = writer.with_variable(2 if form == "relation" else 1)
    owned = [writer.pick("A", "A - S", "S + A.r") for _ in range(2)]
    left, right = (writer.pick("set", "one", "lone", "some") for _ in range(2))
    head = {
        "all": f"all {name}: {owned[0]}",
        "set": f"some {name}: {writer.pick('set', 'lone', 'some')} {owned[0]}",
        "relation": f"some {name}: ({owned[0]}) {left} -> {right} ({owned[1]})",
    }[form]
    return f"({head} | {existential(inner, depth - 1)})"


def test_existentials_over_sets_and_relations():
    def command(writer):
        formula = existential(writer, writer.pick(1, 2))
        return writer.pick(f"run {{ {formula} }}", f"check {{ not {formula} }}")

    compare(Setting(GRAPH.model, GRAPH.scope, GRAPH.vocabulary), command)
