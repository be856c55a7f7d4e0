"""Random TLA+ expressions over nested values, each with a Python function that evaluates it.

In Python a set is a frozenset, and a function, a sequence or a record is a `Fn`.
"""

import re
from itertools import product


class Fn(dict):
    def __hash__(self):
        return hash(frozenset(self.items()))


def seq(items):
    return Fn(enumerate(items, 1))


def items(sequence):
    return [sequence[at + 1] for at in range(len(sequence))]


def record(k, v):
    return Fn({'"k"': k, '"v"': v})


def section(sequence, first, last):
    return seq(sequence[at] for at in range(first, last + 1))


def changed(function, key, new):
    return Fn({**function, key: new(function[key])})


K, V, A, B = '"k"', '"v"', '"a"', '"b"'
# Each variable's kind, the text of the set that it starts in, and that set.
_SHORT = [seq(each) for size in range(3) for each in product((1, 2), repeat=size)]
_NOTES = [record(k, v) for k in (A, B) for v in (1, 2)]
STARTS = {
    "n": ("int", "0..2", [0, 1, 2]),
    "q": ("seq", r"UNION {[1..m -> 1..2] : m \in 0..2}", _SHORT),
    "s": ("set", "SUBSET {1, 2}", [frozenset(each) for each in ((), (1,), (2,), (1, 2))]),
    "r": ("rec", '[k : {"a", "b"}, v : 1..2]', _NOTES),
    "ms": (
        "recs",
        'SUBSET {[k |-> "a", v |-> 1], [k |-> "b", v |-> 2]}',
        [frozenset(each) for each in ((), _NOTES[:1], _NOTES[3:], _NOTES[::3])],
    ),
    "box": (
        "table",
        '[{"a", "b"} -> {<<>>, <<[k |-> "a", v |-> 2]>>}]',
        [Fn({A: a, B: b}) for a, b in product((seq([]), seq(_NOTES[1:2])), repeat=2)],
    ),
    "o": (
        "any",
        r"{NULL} \cup [k : {1}, v : SUBSET {1}] \cup SUBSET {2}",
        ["NULL", record(1, frozenset()), record(1, frozenset([1])), frozenset(), frozenset([2])],
    ),
}
_SEQUENCES = {"seq": "int", "log": "rec"}
_SETS = {"set": "int", "recs": "rec", "sets": "set", "seqs": "seq"}
_KINDS = ["int", "bool", "key", "rec", "table", "any", *_SEQUENCES, *_SETS]
# For each kind, its forms. In a text, `$kind` is an operand. In `$bool@int` it sees an integer `x`.
FORMS = {
    "int": [
        ("1", lambda: 1),
        ("2", lambda: 2),
        ("$int + $int", lambda a, b: a() + b()),
        ("$int - 1", lambda a: a() - 1),
        ("$int % 2", lambda a: a() % 2),
        ("$rec.v", lambda r: r()[V]),
        (r"CHOOSE x \in $set : $bool@int", lambda s, p: sorted(filter(p, s()))[0]),
        ("Sum($seq)", lambda q: sum(items(q()))),
        ("Total($set)", lambda s: sum(s())),
        ("($int :> 5 @@ $seq)[$int]", lambda k, q, i: {**q(), k(): 5}[i()]),
    ],
    "bool": [
        ("$int < $int", lambda a, b: a() < b()),
        (r"$bool /\ $bool", lambda a, b: a() and b()),
        ("$bool => $bool", lambda a, b: not a() or b()),
        (r"$seq \in Seq({1, 2})", lambda q: set(q().values()) <= {1, 2}),
        (r"$seq \in (1..2) \X {1}", lambda q: items(q()) in ([1, 1], [2, 1])),
        (r"$recs \subseteq [k : STRING, v : 1..1]", lambda s: all(r[V] == 1 for r in s())),
        (
            r"$any \in SUBSET Nat",
            lambda o: isinstance(v := o(), frozenset) and min(v, default=0) >= 0,
        ),
        ("$any = NULL", lambda o: o() == "NULL"),
    ],
    "key": [('"a"', lambda: A), ('"b"', lambda: B), ("$rec.k", lambda r: r()[K])],
    "rec": [
        ("[k |-> $key, v |-> $int]", lambda k, v: record(k(), v())),
        ("[$rec EXCEPT !.v = @ + 1]", lambda r: changed(r(), V, lambda v: v + 1)),
    ],
    "table": [
        (r'[x \in {"a", "b"} |-> $log@key]', lambda q: Fn({k: q(k) for k in (A, B)})),
        (
            "[$table EXCEPT ![$key] = Append(@, $rec)]",
            lambda t, k, r: changed(t(), k(), lambda q: seq([*items(q), r()])),
        ),
        (
            "[$table EXCEPT ![$key][1].v = $int]",
            lambda t, k, v: changed(
                t(), k(), lambda q: changed(q, 1, lambda r: changed(r, V, lambda _: v()))
            ),
        ),
    ],
    "any": [
        ("NULL", lambda: "NULL"),
        ("IF $bool THEN $set ELSE $rec", lambda c, a, b: a() if c() else b()),
        ("IF $bool THEN NULL ELSE $table", lambda c, t: "NULL" if c() else t()),
        ("<<$any, $set>>", lambda a, b: seq([a(), b()])),
        (r"[x \in $set |-> $set@int]", lambda s, e: Fn({x: e(x) for x in s()})),
        (r"[x \in $recs |-> $int@rec]", lambda s, e: Fn({x: e(x) for x in s()})),
    ],
    "seq": [(r"[x \in 1..$int |-> $int@int]", lambda n, e: seq(map(e, range(1, n() + 1))))],
    "log": [("$table[$key]", lambda t, k: t()[k()])],
    "set": [
        ("$int .. $int", lambda a, b: frozenset(range(a(), b() + 1))),
        ("DOMAIN $seq", lambda q: frozenset(q())),
        ("UNION $sets", lambda s: frozenset().union(*s())),
        (r"{$int@rec : x \in $recs}", lambda e, s: frozenset(map(e, s()))),
    ],
    "recs": [
        ("[k : {$key}, v : $set]", lambda k, s: frozenset(record(k(), v) for v in s())),
    ],
    "sets": [
        (r"{x \in SUBSET {1, 2} : $bool@set}", lambda p: frozenset(filter(p, STARTS["s"][2])))
    ],
    "seqs": [(r"$set \X {1}", lambda s: frozenset(seq([x, 1]) for x in s()))],
}
for kind in _KINDS:
    FORMS[kind].append((f"IF $bool THEN ${kind} ELSE ${kind}", lambda c, a, b: a() if c() else b()))
    if kind != "any":
        FORMS["bool"].append((f"${kind} = ${kind}", lambda a, b: a() == b()))
for whole, item in _SEQUENCES.items():
    FORMS[whole] += [
        ("<<>>", lambda: seq([])),
        (f"<<${item}, ${item}>>", lambda a, b: seq([a(), b()])),
        (f"Append(${whole}, ${item})", lambda q, x: seq([*items(q()), x()])),
        (f"Tail(${whole})", lambda q: seq(items(section(q(), 1, len(q()) or 1))[1:])),
        (rf"${whole} \o ${whole}", lambda a, b: seq(items(a()) + items(b()))),
        (f"SubSeq(${whole}, $int, $int)", lambda q, a, b: section(q(), a(), b())),
        (f"SelectSeq(${whole}, LAMBDA x : $bool@{item})", lambda q, p: seq(filter(p, items(q())))),
    ]
    FORMS[item] += [
        (f"Head(${whole})", lambda q: q()[1]),
        (f"${whole}[$int]", lambda q, i: q()[i()]),
    ]
    FORMS["int"].append((f"Len(${whole})", lambda q: len(q())))
for whole, item in _SETS.items():
    FORMS[whole] += [
        ("{}", frozenset),
        (f"{{${item}, ${item}}}", lambda a, b: frozenset([a(), b()])),
        (rf"${whole} \cup {{${item}}}", lambda s, x: s() | {x()}),
        (rf"${whole} \ ${whole}", lambda a, b: a() - b()),
        (rf"{{x \in ${whole} : $bool@{item}}}", lambda s, p: frozenset(filter(p, s()))),
    ]
    FORMS["int"].append((f"Cardinality(${whole})", lambda s: len(s())))
    FORMS["bool"] += [
        (rf"${item} \in ${whole}", lambda x, s: x() in s()),
        (rf"\A x \in ${whole} : $bool@{item}", lambda s, p: all(list(map(p, s())))),
        (rf"\E x \in ${whole} : $bool@{item}", lambda s, p: any(list(map(p, s())))),
    ]
DEFINITIONS = r"""
RECURSIVE Sum(_), Total(_)
Sum(z) == IF z = <<>> THEN 0 ELSE Head(z) + Sum(Tail(z))
Total(z) == IF z = {} THEN 0 ELSE LET y == CHOOSE w \in z : TRUE IN y + Total(z \ {y})
"""
_OPERAND = re.compile(r"\$(\w+)(?:@(\w+))?")


def expression(random, kind, names, depth):
    """Its text, and a function of the names' values that raises LookupError where it has none."""
    own = [name for name, each in names.items() if each == kind]
    if own and (depth <= 0 or random.random() < 0.3):
        name = random.choice(own)
        return name, lambda values: values[name]
    forms = FORMS[kind]
    if depth <= 0:
        least = min(form[0].count("$") + 9 * (f"${kind}" in form[0]) for form in forms)
        forms = [f for f in forms if f[0].count("$") + 9 * (f"${kind}" in f[0]) == least]
        forms = [("TRUE", lambda: True)] if kind == "bool" and depth < -1 else forms
        forms = [('[k |-> "a", v |-> 1]', lambda: record(A, 1))] if kind == "rec" else forms
    text, compute = random.choice(forms)
    bound, operands = f"x{len(names)}", []

    def operand(match):
        inner = {**names, bound: match[2]} if match[2] else names
        written, value = expression(random, match[1], inner, depth - 1)
        operands.append((value, match[2]))
        return f"({written})"

    def evaluate(values):
        thunks = [
            (lambda x, own=own: own({**values, bound: x}))
            if binds
            else (lambda own=own: own(values))
            for own, binds in operands
        ]
        for thunk, (_, binds) in zip(thunks, operands, strict=True):
            if not binds and not re.search(r"IF|=>|/\\", text):
                thunk()  # an operand that has no value fails, even if the result does not need it
        return compute(*thunks)

    return _OPERAND.sub(operand, re.sub(r"\bx\b", bound, text)), evaluate


def any_expression(random, names, depth):
    return expression(random, random.choice(_KINDS), names, depth)


def parsed(text):
    """A value as the checker shows it."""
    words = re.findall(r'<<|>>|\|->|"\w*"|-?\w+|\S', text)[::-1]

    def until(end, item):
        found = []
        while words[-1] != end:
            found.append(item())
            words.pop() if words[-1] == "," else None
        words.pop()
        return found

    def pair():
        key, arrow = value(), words.pop()
        return (f'"{key}"' if arrow == "|->" else key), value()

    def value():
        word = words.pop()
        if word in ("<<", "{"):
            return seq(until(">>", value)) if word == "<<" else frozenset(until("}", value))
        if word == "[":
            return Fn(until("]", pair))
        return (
            int(word)
            if re.fullmatch(r"-?\d+", word)
            else {"TRUE": True, "FALSE": False}.get(word, word)
        )

    return value()
