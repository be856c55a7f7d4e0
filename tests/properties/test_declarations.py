"""Random signatures, fields and scopes: the solver finds just the instances that there are."""

import pytest
from support.agreement import assert_same_shapes, assert_same_verdict, seeds
from support.brute_force import TooMany, all_traces, naive_shape

import alloy_kernel
from alloy_kernel.instances.shape import shape_of

MULTIPLICITIES = ["", "", "", "one", "lone", "some"]


def random_signatures(random, time):
    """For each signature, its name, what comes before it, and what comes after."""
    signatures, extendable = [], []
    for name in "ABCD"[: random.randint(1, 3 if time else 4)]:
        kind = (
            random.choice(["top", "extends", "extends", "extends", "in"]) if signatures else "top"
        )
        words = [random.choice(MULTIPLICITIES), "var" * (time and random.random() < 0.5)]
        if kind == "in":
            parents = {random.choice(signatures)[0] for _ in range(2)}
            ancestry = f"in {' + '.join(sorted(parents))}"
        else:
            ancestry = f"extends {random.choice(extendable)}" if kind == "extends" else ""
            words.append("abstract" * (random.random() < 0.3))
            extendable.append(name)
        signatures.append((name, " ".join(words), ancestry))
    return signatures


def random_field(random, name, sigs, time):
    one, other = random.choice(sigs), random.choice(sigs)
    left, right = random.choice(MULTIPLICITIES), random.choice(MULTIPLICITIES)
    count = random.choice(["", "set", "one", "lone", "some"])
    declaration = random.choice(
        [
            f"{name}: {count} {one}",
            f"{name}: {count} {one}",
            f"{name}: {count} {one} + {other} - this",
            f"{name}: disj {count} {one}",
            f"disj {name}, {name}2: {count} {one}",
            f"{name}: {one} {left} -> {right} {other}",
            f"{name}: seq {one}",
        ]
    )
    return f"{'var' * (time and random.random() < 0.6)} {declaration}"


def random_model(random, time):
    signatures = random_signatures(random, time)
    names = [name for name, _, _ in signatures]
    fields = {random.choice([*names, None]): random_field(random, "f", names, time)}
    text = "".join(
        f"{words} sig {name} {ancestry} {{ {fields.get(name, '')} }}\n"
        for name, words, ancestry in signatures
    )
    scopes = ["2 seq"] + [f"{random.choice(['', '2..'])}2 steps"] * ("var" in text)
    for name, words, ancestry in signatures:
        if "one" not in words.split() and "in" not in ancestry and random.random() < 0.4:
            exactly = "exactly" * (random.random() < 0.3 and "var" not in words)
            scopes.append(f"{exactly} {random.randint(0, 2)} {name}")
    return f"{text}run {{}} for {random.randint(1, 2 if time else 3)} but {', '.join(scopes)}"


@pytest.mark.parametrize("time", [False, True], ids=["static", "temporal"])
def test_every_shape_is_found_once(time):
    compared = tried = 0
    for random in seeds(40 if time else 80):
        text = random_model(random, time)
        tried += 1
        try:
            model = alloy_kernel.parse(text)
            result = model.solve()
            if sum(n for sig, n in result.scopes.limits.items() if not sig.parent) > 4:
                continue
            traces = all_traces(model.module, result.scopes, most=600)
        except (alloy_kernel.AlloyError, TooMany):  # such as `lone sig A` with a scope of 2
            continue
        assert_same_shapes(result, assert_same_verdict(result, traces, text), text)
        pairs = {(naive_shape(trace), shape_of(trace)) for trace in traces}
        assert len(pairs) == len({naive for naive, _ in pairs}) == len({own for _, own in pairs})
        compared += 1
    assert compared > tried / 2
