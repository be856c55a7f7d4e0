"""Changes that cannot lose an instance, at sizes that brute force does not reach."""

import re

import pytest
from support.agreement import seeds
from support.planted import planted
from support.random_formulas import Writer
from support.switches import outcome, random_switches

import alloy_kernel

DECLARATIONS = [
    "abstract sig T { f: lone T, g: set C }",
    "sig A extends T {}",
    "sig B extends T { h: C }",
    "sig C {}",
    "sig S in T + C {}",
    "fact { some A and some B and #T > 2 }",
    "fact { all c: C | some g.c }",
]
NAMES = {1: ["A", "B", "C", "S", "S", "T"], 2: ["f", "f", "g", "h"]}
VARYING = [each.replace("f:", "var f:").replace("sig S", "var sig S") for each in DECLARATIONS]
in_time_or_not = pytest.mark.parametrize("time", [False, True], ids=["static", "temporal"])


def random_command(random, time):
    writer = Writer(random, NAMES, time=time)
    return f"run {{ {writer.formula(2)} and not {writer.formula(2)} and {writer.formula(2)} }}"


def scope(atoms, steps):
    return f" for {atoms} but 1 Int" + f", {steps} steps" * bool(steps)


def rearranged(random, declarations, command):
    """The declarations and their fields in another order, and the names exchanged."""

    def shuffled(items):
        return random.sample(items, len(items))

    def shuffle_fields(match):
        return f"{match[1]}{{{','.join(shuffled(match[2].split(',')))}}}"

    names = dict(zip("ABCSTfgh", shuffled("ABCSTfgh"), strict=True))
    text = re.sub(r"(sig [^{]*)\{(.*)\}", shuffle_fields, "\n".join(shuffled(declarations)))
    return [re.sub(r"\b[ABCSTfgh]\b", lambda name: names[name[0]], t) for t in (text, command)]


def assert_never_lost(rows):
    """A row is a command and its outcomes, from the smallest scope to the largest."""
    for command, outcomes in rows:
        assert re.fullmatch("(unsat )*(sat )*", " ".join([*outcomes, ""])), (command, outcomes)
    assert any(len(set(outcomes)) > 1 for _, outcomes in rows)


@in_time_or_not
def test_a_larger_scope_loses_no_instance(time):
    model = alloy_kernel.parse("\n".join(VARYING if time else DECLARATIONS))
    sizes = [(3, 1), (3, 2), (4, 2), (4, 4)] if time else [(2, 0), (3, 0), (4, 0), (6, 0)]
    rows = []
    for random in seeds(30):
        command, switches = random_command(random, time), random_switches(random)
        rows.append((command, [outcome(model, command + scope(*n), switches) for n in sizes]))
    assert_never_lost(rows)


def test_a_larger_width_loses_no_instance():
    model = alloy_kernel.parse("sig A { n: Int } fact { #A > 1 }")
    words = {"names": {1: ["A", "n.1"], 2: ["(n.~n)"]}, "integers": ("(A.n)",)}
    rows = []
    for random in seeds(120):
        writer = Writer(random, **words)
        formula = f"{writer.formula(1)} and {writer.number(2)} = {random.randint(-12, 12)}"
        if re.search(r"Int|fun/m|next|>>>|\*", formula):
            continue  # these mean something else at another width
        commands = [f"run {{ {formula} }} for 3 but {width} Int" for width in (2, 3, 5)]
        switches = random_switches(random)
        rows.append((formula, [outcome(model, command, switches) for command in commands]))
    assert_never_lost(rows)


@in_time_or_not
def test_order_names_and_switches_change_no_verdict(time):
    declarations = VARYING if time else DECLARATIONS
    model, verdicts = alloy_kernel.parse("\n".join(declarations)), set()
    for random in seeds(30):
        command = random_command(random, time) + (scope(4, 3) if time else scope(5, 0))
        verdict = model.solve(command).outcome
        text, renamed = rearranged(random, declarations, command)
        assert alloy_kernel.parse(text).solve(renamed).outcome == verdict, (text, renamed)
        for switches in (random_switches(random), random_switches(random)):
            assert outcome(model, command, switches) == verdict, (command, switches)
        verdicts.add(verdict)
    assert verdicts == {"sat", "unsat"}


@in_time_or_not
def test_a_planted_instance_outlives_every_such_change(time):
    for random in seeds(15 if time else 30):
        plant, switches = planted(random, time), random_switches(random)
        larger = plant.command(more_atoms=random.randint(0, 1), more_steps=random.randint(0, 3))
        text, command = rearranged(random, plant.declarations, larger)
        assert outcome(alloy_kernel.parse(text), command, switches) == "sat", (text, command)
