"""Random temporal formulas about lamps, and the textbook explicit search that decides them.

A formula is a tuple. Its leaves are functions of a state: (the lamps that are on, a number).
"""

from collections import defaultdict
from itertools import product

import networkx
from support.reachable import reachable

LAMPS = (0, 1)
YES = ("leaf", lambda state: True)
LEAVES = {
    "some On": ("leaf", lambda state: bool(state[0])),
    "On = Lamp": ("leaf", lambda state: len(state[0]) == len(LAMPS)),
    "C.n = 0": ("leaf", lambda state: state[1] == 0),
    "C.n = 2": ("leaf", lambda state: state[1] == 2),
}
_ON = {lamp: ("leaf", lambda state, lamp=lamp: lamp in state[0]) for lamp in LAMPS}


def neg(a):
    return ("not", a)


def either(a, b):
    return neg(("and", neg(a), neg(b)))


def eventually(a):
    return ("until", YES, a)


def always(a):
    return neg(eventually(neg(a)))


UNARY = {
    "not {}": neg,
    "always {}": always,
    "eventually {}": eventually,
    "after {}": lambda a: ("after", a),
    "before {}": lambda a: ("before", a),
    "once {}": lambda a: ("since", YES, a),
    "historically {}": lambda a: neg(("since", YES, neg(a))),
    "always eventually {}": lambda a: always(eventually(a)),
    "eventually always {}": lambda a: eventually(always(a)),
}
BINARY = {
    "and": lambda a, b: ("and", a, b),
    "or": either,
    "implies": lambda a, b: either(neg(a), b),
    "iff": lambda a, b: ("and", either(neg(a), b), either(a, neg(b))),
    "until": lambda a, b: ("until", a, b),
    "since": lambda a, b: ("since", a, b),
    "releases": lambda a, b: neg(("until", neg(a), neg(b))),
    "triggered": lambda a, b: neg(("since", neg(a), neg(b))),
}


def random_formula(random, depth, is_bound=False):
    """Its text, and a function from the value of the variable `l` to its tuple."""
    kind = random.choice(["unary"] * 4 + ["binary"] * 3 + ["quantified"] * (not is_bound))
    if depth == 0 or random.random() < 0.1:
        if is_bound and random.random() < 0.7:
            primes = random.choice([0, 0, 0, 1, 2])
            later = [lambda a: a, UNARY["after {}"], lambda a: ("after", ("after", a))][primes]
            return "l in On" + "'" * primes, lambda lamp: later(_ON[lamp])
        text = random.choice(list(LEAVES))
        return text, lambda _: LEAVES[text]
    text, a = random_formula(random, depth - 1, is_bound or kind == "quantified")
    if kind == "quantified":
        word, join = random.choice([("all", BINARY["and"]), ("some", either)])
        return f"{word} l: Lamp | ({text})", lambda _: join(*map(a, LAMPS))
    if kind == "unary":
        form = random.choice(list(UNARY))
        return form.format(f"({text})"), lambda lamp: UNARY[form](a(lamp))
    word, (other, b) = random.choice(list(BINARY)), random_formula(random, depth - 1, is_bound)
    return f"({text}) {word} ({other})", lambda lamp: BINARY[word](a(lamp), b(lamp))


def temporal_parts(formula):
    own = [formula] if formula[0] in ("after", "before", "until", "since") else []
    operands = () if formula[0] == "leaf" else formula[1:]
    return list(dict.fromkeys([*own, *(part for a in operands for part in temporal_parts(a))]))


def _holds(formula, state, bits):
    """`bits` has each `after` and `before`; and each `until` a step on, and `since` a step back."""
    op, *parts = formula
    if op == "leaf":
        return parts[0](state)
    if op in ("after", "before"):
        return formula in bits
    values = [_holds(part, state, bits) for part in parts]
    if op in ("until", "since"):
        return values[1] or (values[0] and formula in bits)
    return not values[0] if op == "not" else all(values)


def has_trace(formula, start, successors):
    parts = temporal_parts(formula)
    future = frozenset(part for part in parts if part[0] in ("after", "until"))
    nodes = [
        (state, frozenset(part for part, bit in zip(parts, choice, strict=True) if bit))
        for state in reachable([start], successors)
        for choice in product([False, True], repeat=len(parts))
    ]

    def told(node):
        """The bits that a node dictates to its neighbours."""
        subject = {part: part[1] if part[0] in ("after", "before") else part for part in parts}
        return frozenset(part for part in parts if _holds(subject[part], *node))

    dictated = {node: told(node) for node in nodes}
    entered = defaultdict(list)
    for node in nodes:
        entered[node[0], dictated[node] & future, node[1] - future].append(node)

    def after(node):
        keys = ((state, node[1] & future, dictated[node] - future) for state in successors(node[0]))
        return [each for key in keys for each in entered[key]]

    first = [n for n in nodes if n[0] == start and n[1] <= future and _holds(formula, *n)]
    graph = networkx.DiGraph((a, b) for a in reachable(first, after) for b in after(a))
    return any(
        graph.subgraph(component).number_of_edges()
        and all(
            any(not _holds(part, *node) or _holds(part[2], *node) for node in component)
            for part in parts
            if part[0] == "until"
        )
        for component in networkx.strongly_connected_components(graph)
    )
