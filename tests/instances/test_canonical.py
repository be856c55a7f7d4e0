from itertools import permutations, product
from random import Random

import pytest

from alloy_kernel.instances.canonical import canonical_form


def renamed(facts, random):
    atoms = sorted({atom for _, row in facts for atom in row})
    names = dict(zip(atoms, random.sample(range(1000), len(atoms)), strict=True))
    return random.sample([(label, tuple(map(names.get, row))) for label, row in facts], len(facts))


def least_over_all_renamings(facts, count):
    return min(
        tuple(sorted((label, tuple(order[atom] for atom in row)) for label, row in facts))
        for order in permutations(range(count))
    )


def undirected(edges):
    return [("edge", row) for row in {pair for a, b in edges for pair in ((a, b), (b, a))}]


def rings(*sizes):
    starts = [sum(sizes[:index]) for index in range(len(sizes))]
    return [
        (start + step, start + (step + 1) % size)
        for start, size in zip(starts, sizes, strict=True)
        for step in range(size)
    ]


def torus(steps):
    cells = list(product(range(4), repeat=2))
    return [(4 * x + y, 4 * ((x + dx) % 4) + (y + dy) % 4) for x, y in cells for dx, dy in steps]


def test_there_are_218_directed_graphs_on_four_nodes():
    pairs = list(permutations(range(4), 2))
    nodes = [("node", (atom,)) for atom in range(4)]
    forms = {
        canonical_form(nodes + [("edge", pair) for i, pair in enumerate(pairs) if bits >> i & 1])
        for bits in range(1 << len(pairs))
    }
    assert len(forms) == 218


def test_forms_agree_with_trying_every_renaming():
    random = Random(1)
    pairs = set()
    for _ in range(600):
        density = random.choice([0.05, 0.1, 0.9, 0.97])
        rows = [row for arity in (2, 3) for row in product(range(3), repeat=arity)]
        facts = [(len(row), row) for row in rows if random.random() < density]
        facts += [(1, (atom,)) for atom in range(3)]
        pairs.add((canonical_form(renamed(facts, random)), least_over_all_renamings(facts, 3)))
    assert len(pairs) == len({form for form, _ in pairs}) == len({least for _, least in pairs})


ROOK = torus([(0, 1), (0, 2), (1, 0), (2, 0)])
SHRIKHANDE = torus([(0, 1), (1, 0), (1, 1)])


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (rings(6), rings(3, 3)),
        (rings(3, 4, 5), rings(4, 4, 4)),
        (ROOK, SHRIKHANDE),
        (rings(100), rings(50, 50)),
        (rings(*[4] * 50), rings(*[4] * 48, 8)),
    ],
)
def test_regular_graphs_that_colours_cannot_tell_apart(one, other):
    random = Random(2)
    one, other = undirected(one), undirected(other)
    assert canonical_form(one) == canonical_form(renamed(one, random))
    assert canonical_form(other) == canonical_form(renamed(other, random))
    assert canonical_form(one) != canonical_form(other)


def test_a_dense_symmetric_graph_needs_no_search_over_its_symmetries():
    facts = [("edge", (a, b)) for a, b in permutations(range(60), 2) if a // 2 != b // 2]
    assert canonical_form(facts) == canonical_form(renamed(facts, Random(3)))
