"""Random PlusCal algorithms, each as text in both syntaxes and as Python that runs it."""

from itertools import count
from typing import NamedTuple

from support.reachable import put, reachable

VARIABLES = (
    "x = 0, y \\in 0..1, b = FALSE, s = {}, f = [i \\in 1..2 |-> i], g = [i \\in 1..2 |-> {}]"
)
START = {"x": 0, "b": False, "s": frozenset(), "f": (1, 2), "g": (frozenset(), frozenset())}
DEFINITIONS = "Twice(n) == 2 * n  Has(c, n) == \\E m \\in c : m = n"


class Fault(Exception):
    """An index outside a domain, or an assertion that fails."""


class Code(NamedTuple):
    text: str
    run: object  # from the variables to a value


class Statement(NamedTuple):
    label: str | None
    kind: str
    head: object = None
    blocks: tuple = ()


def _at(function, index):
    if index not in (1, 2):
        raise Fault
    return function[index - 1]


def _set_at(function, index, value):
    _at(function, index)
    return put(function, index - 1, value)


# Each is a template, the types of its operands, and its meaning; an operand is run when called.
OPERATORS = {
    "int": [
        ("({} + {})", "int int", lambda e, a, b: a(e) + b(e)),
        ("({} - {})", "int int", lambda e, a, b: a(e) - b(e)),
        ("({} \\div 2)", "int", lambda e, a: a(e) // 2),
        ("(-{})", "int", lambda e, a: -a(e)),
        ("Twice({})", "int", lambda e, a: 2 * a(e)),
        ("f[{}]", "key", lambda e, k: _at(e["f"], k(e))),
        ("Cardinality({})", "set", lambda e, s: len(s(e))),
        ("(IF {} THEN {} ELSE {})", "bool int int", lambda e, c, a, b: a(e) if c(e) else b(e)),
        ("(CHOOSE m \\in {} \\cup {{2}} : TRUE)", "set", lambda e, s: min(s(e) | {2})),
    ],
    "key": [
        ("({} % 2 + 1)", "int", lambda e, a: a(e) % 2 + 1),
        ("(3 - self)", "", lambda e: 3 - e["self"]),
    ],
    "bool": [
        ("({} < {})", "int int", lambda e, a, b: a(e) < b(e)),
        ("({} = {})", "int int", lambda e, a, b: a(e) == b(e)),
        ("({} # {})", "set set", lambda e, a, b: a(e) != b(e)),
        ("({} = {})", "bool bool", lambda e, a, b: a(e) == b(e)),
        ("({} /\\ {})", "bool bool", lambda e, a, b: a(e) and b(e)),
        ("({} \\/ {})", "bool bool", lambda e, a, b: a(e) or b(e)),
        ("({} => {})", "bool bool", lambda e, a, b: not a(e) or b(e)),
        ("(~{})", "bool", lambda e, a: not a(e)),
        ("({} \\in {})", "int set", lambda e, a, s: a(e) in s(e)),
        ("({} \\subseteq {})", "set set", lambda e, a, b: a(e) <= b(e)),
        ("Has({}, {})", "set key", lambda e, s, a: a(e) in s(e)),
        ("(x > 0 /\\ f[x] = 1)", "", lambda e: e["x"] > 0 and _at(e["f"], e["x"]) == 1),
        (
            "(\\A i \\in {} : f[i] > y)",
            "set",
            lambda e, s: all(e["f"][i - 1] > e["y"] for i in s(e)),
        ),
        ("(f \\in [1..2 -> 1..2])", "", lambda e: set(e["f"]) <= {1, 2}),
    ],
    "set": [
        ("{{{}}}", "key", lambda e, k: frozenset([k(e)])),
        ("({} \\cup {})", "set set", lambda e, a, b: a(e) | b(e)),
        ("({} \\ {})", "set set", lambda e, a, b: a(e) - b(e)),
        ("g[{}]", "key", lambda e, k: _at(e["g"], k(e))),
        ("(1..x)", "", lambda e: frozenset(range(1, e["x"] + 1))),
        ("{{3 - i : i \\in {}}}", "set", lambda e, s: frozenset(3 - i for i in s(e))),
        ("{{i \\in {} : i /= x}}", "set", lambda e, s: s(e) - {e["x"]}),
    ],
}
LEAVES = {
    "int": {"x": None, "y": None, "t": None, "self": None, "1": 1},
    "key": {"self": None, "1": 1, "2": 2},
    "bool": {"b": None, "TRUE": True},
    "set": {"s": None, "{}": frozenset(), "(1..2)": frozenset([1, 2])},
}


class Algorithm:
    """Two processes of one body, which ends or loops as it happens to."""

    def __init__(self, random):
        self._random = random
        self._numbers = count()
        self.body, _ = self._block(2, set(), must_label=True, length=3)
        self._continuations = dict(self._labelled(self.body, ()))

    def _expression(self, kind, depth=2):
        if depth == 0 or self._random.random() < 0.25:
            text, value = self._random.choice(list(LEAVES[kind].items()))
            return Code(text, lambda e: e[text] if value is None else value)
        template, kinds, meaning = self._random.choice(OPERATORS[kind])
        parts = [self._expression(each, depth - 1) for each in kinds.split()]
        runs = [part.run for part in parts]
        return Code(template.format(*(part.text for part in parts)), lambda e: meaning(e, *runs))

    def _assignment(self, name):
        kind = {"b": "bool", "s": "set", "g": "set"}.get(name, "int")
        text, run = self._expression(kind)
        value = Code(f"{text} % 3", lambda e: run(e) % 3) if kind == "int" else Code(text, run)
        if name not in "fg":
            return Code(f"{name} := {value.text}", lambda e: {name: value.run(e)})
        key = self._expression(self._random.choice(["key"] * 5 + ["int"]), 1)
        return Code(
            f"{name}[{key.text}] := {value.text}",
            lambda e: {name: _set_at(e[name], key.run(e), value.run(e))},
        )

    def _block(self, depth, assigned, must_label=False, length=2):
        block = []
        for _ in range(self._random.randint(max(1, length - 1), length)):
            kinds = ["assign"] * 4 + ["await", "assert", "with"]
            kind = self._random.choice(kinds + ["if", "if", "either", "while"] * bool(depth))
            names = self._random.sample("xybsfgt", self._random.randint(1, 2))
            is_clash = kind in ("assign", "with") and not assigned.isdisjoint([*names, "y"])
            label = None
            if must_label or is_clash or kind == "while" or self._random.random() < 0.2:
                label, assigned = f"l{next(self._numbers)}", set()
            statement, assigned = self._statement(label, kind, names, depth, assigned)
            block.append(statement)
            must_label = kind != "while" and any(self._labelled(sum(statement.blocks, ()), ()))
        return tuple(block), assigned

    def _statement(self, label, kind, names, depth, assigned):
        if kind == "assign":
            return Statement(label, kind, list(map(self._assignment, names))), assigned | {*names}
        if kind == "with":
            return Statement(label, kind, self._expression("set")), assigned | {"y"}
        test = self._expression("bool")
        if kind in ("await", "assert"):
            weak = Code(f"x = 0 \\/ {test.text}", lambda e: e["x"] == 0 or test.run(e))
            return Statement(label, kind, weak), assigned
        inner = [self._block(depth - 1, assigned) for _ in range(1 if kind == "while" else 2)]
        statement = Statement(label, kind, test, tuple(block for block, _ in inner))
        return statement, assigned if kind == "while" else inner[0][1] | inner[1][1]

    def _labelled(self, block, rest):
        for index, statement in enumerate(block):
            if statement.label:
                yield statement.label, block[index:] + rest
            for inner in statement.blocks:
                after = block[index + (statement.kind != "while") :] + rest
                yield from self._labelled(inner, after)

    def text(self, braces):
        body = _written(self.body, braces)
        if braces:
            return (
                f"--algorithm Random {{ variables {VARIABLES}; define {{ {DEFINITIONS} }}\n"
                f"process (P \\in 1..2) variable t = self; {{ {body} }} }}"
            )
        return (
            f"--algorithm Random variables {VARIABLES}; define {DEFINITIONS} end define;\n"
            f"process P \\in 1..2 variable t = self; begin {body} end process; end algorithm;"
        )

    def search(self):
        """The states with their depths, whether something fails, and whether it deadlocks."""
        self._failing, stuck = set(), set()

        def successors(state):
            found = [each for process in (1, 2) for each in self._steps(state, process)]
            if not found and state[2] != ("Done", "Done"):
                stuck.add(state)
            return found

        first = (self.body[0].label,) * 2
        starts = [(frozenset((START | {"y": y}).items()), (1, 2), first) for y in (0, 1)]
        return reachable(starts, successors), bool(self._failing), bool(stuck - self._failing)

    def _steps(self, state, process):
        shared, local, labels = state
        if labels[process - 1] != "Done":
            values = dict(shared) | {"self": process, "t": local[process - 1]}
            first, *rest = self._continuations[labels[process - 1]]
            for label, after in self._run(state, first, tuple(rest), values):
                kept = frozenset((name, after[name]) for name, _ in shared)
                yield kept, put(local, process - 1, after["t"]), put(labels, process - 1, label)

    def _run(self, state, statement, rest, values):
        try:
            ways = _ways(statement, values)
        except Fault:
            self._failing.add(state)
            return
        for block, after in ways:
            block += rest
            if not block or block[0].label:
                yield block[0].label if block else "Done", after
            else:
                yield from self._run(state, block[0], block[1:], after)


def _ways(statement, values):
    """What to run next, and with which values."""
    _, kind, head, blocks = statement
    if kind == "assign":
        return [((), values | {k: v for part in head for k, v in part.run(values).items()})]
    if kind == "either":
        return [(block, values) for block in blocks]
    value = head.run(values)
    if kind == "with":
        return [((), values | {"y": each}) for each in value]
    if kind == "if":
        return [(blocks[0 if value else 1], values)]
    if kind == "while":
        return [((*blocks[0], statement) if value else (), values)]
    if kind == "assert" and not value:
        raise Fault
    return [((), values)] if value else []


_FORMS = {
    "await": ("await {};", "await {};"),
    "assert": ("assert {};", "assert {};"),
    "with": ("with v \\in {} do y := v; end with;", "with (v \\in {}) {{ y := v }};"),
    "if": ("if {} then {} else {} end if;", "if ({}) {{ {} }} else {{ {} }};"),
    "while": ("while {} do {} end while;", "while ({}) {{ {} }};"),
    "either": ("either {1} or {2} end either;", "either {{ {1} }} or {{ {2} }};"),
}


def _written(block, braces):
    lines = []
    for label, kind, head, blocks in block:
        if kind == "assign":
            text = " || ".join(part.text for part in head) + ";"
        else:
            text = _FORMS[kind][braces].format(head.text, *(_written(b, braces) for b in blocks))
        lines.append(f"{label}: {text}" if label else text)
    return "\n".join(lines)
