"""Random well-formed formulas, as source text, over a given vocabulary."""

from dataclasses import dataclass, field, replace
from random import Random

MULTIPLICITIES = ["", "", "one", "lone", "some"]
ARITHMETIC = ["plus", "minus", "mul", "div", "rem"]


@dataclass(frozen=True)
class Writer:
    """`names[n]` are the expressions of arity n. `calls` maps an arity (0: a formula) to forms."""

    random: Random
    names: dict
    calls: dict = field(default_factory=dict)
    integers: tuple = ()  # sets of integers; with none, no numbers are written
    time: bool = False
    sets: tuple = ()  # of sets, and then of relations: what quantifiers over sets range over
    bound: int = 0  # how many variables are in scope

    def pick(self, *options):
        return self.random.choice(options)

    def formula(self, depth):
        forms = [self._comparison]
        if depth > 0:
            forms += [self._connective] * 2 + [self._quantifier] * 2 + [self._let]
            forms += [self._temporal] * (5 * self.time) + [self.call] * (0 in self.calls)
            forms += [self.over_sets] * (3 * bool(self.sets))
        return f"({self.pick(*forms)(depth - 1)})"

    def over_sets(self, depth):
        owners, relations = self.sets
        name, inner = self.with_variable(1)
        declaration = f"{name}: {self.pick('set', 'set', 'lone', 'some')} {self.pick(*owners)}"
        match self.pick("set", "set", "relation", "pair", "mixed"):
            case "relation" if relations and self.bound < 2:
                name, inner = self.with_variable(2)
                arrow = " -> ".join(self.pick(*MULTIPLICITIES) for _ in range(2))
                declaration = f"{name}: ({self.pick(*relations)}) {arrow} ({self.pick(*relations)})"
            case "pair":
                other, inner = inner.with_variable(1)
                declaration = f"{self.pick('disj', '')} {other}, {declaration}"
            case "mixed":
                other, inner = inner.with_variable(1)
                declaration += f", {other}: {self.pick(name, *owners)}"
        word = self.pick("all", "all", "some", "no", "one", "lone")
        return f"{word} {declaration} | {inner.formula(depth)}"

    def _comparison(self, depth):
        if self.integers and self.random.random() < 0.75:
            return self._integer_comparison(depth + 1)
        arity = self.pick(1, 1, 2)
        left, right = self.set(arity, depth + 1), self.set(arity, depth)
        return self.pick(
            f"{self.pick('no', 'some', 'lone', 'one')} {left}",
            f"{self.pick('no', 'some', 'lone', 'one')} {left}",
            f"{left} {self.pick('in', '=')} {right}",
            f"{left} {self.pick('not in', '!=')} {right}",
            f"#{left} {self.pick('=', '<', '>=')} {self.pick(1, 2, f'#{right}')}",
            self.pick(
                f"disj[{left}, {right}, {self.set(arity, 0)}]",
                f"{self.set(2, depth)} in {self.arrow(2)}",
                f"{self.set(3, depth)} in {self.arrow(3)}",
            ),
        )

    def _integer_comparison(self, depth):
        left, right = self.number(depth + 1), self.number(depth)
        return self.pick(
            f"{left} {self.pick('=', '!=', '<', '<=', '>', '>=', '!<')} {right}",
            f"{left} {self.pick('=', '!=', '<', '<=', '>', '>=', '!<')} {right}",
            f"{left} {self.pick('in', '=', 'not in')} {self.integer_set(depth)}",
            f"{self.pick('no', 'some', 'lone', 'one')} {self.integer_set(depth + 1)}",
        )

    def _connective(self, depth):
        one, other = self.formula(depth), self.formula(depth)
        if self.random.random() < 0.25:
            return self.pick(f"not {one}", f"{self.formula(depth)} implies {one} else {other}")
        return f"{one} {self.pick('and', 'or', 'implies', 'iff')} {other}"

    def _temporal(self, depth):
        if self.random.random() < 0.65:
            operator = self.pick("always", "eventually", "after", "historically", "once", "before")
            return f"{operator} {self.formula(depth)}"
        operator = self.pick("until", "releases", "since", "triggered", ";")
        return f"{self.formula(depth)} {operator} {self.formula(depth)}"

    def _quantifier(self, depth):
        declarations, inner = self._declare(self.pick(1, 1, 2), depth)
        word = self.pick("all", "all", "some", "some", "no", "one", "lone")
        return f"{word} {declarations} | {inner.formula(depth)}"

    def _let(self, depth):
        if self.integers:
            name, inner = self.with_integer()
            return f"let {name} = {self.number(depth)} | {inner.formula(depth)}"
        arity = self.pick(1, 2)
        name, inner = self.with_variable(arity)
        return f"let {name} = {self.set(arity, depth)} | {inner.formula(depth)}"

    def call(self, depth, arity=0):
        holes = {"set": self.set(1, depth), "relation": self.set(2, depth)}
        holes["number"] = self.number(depth) if self.integers else "1"
        return self.pick(*self.calls[arity]).format(**holes)

    def with_variable(self, arity):
        name = f"v{self.bound}"
        names = {**self.names, arity: [*self.names.get(arity, []), name, name, name]}
        return name, replace(self, names=names, bound=self.bound + 1)

    def with_integer(self):
        name = f"v{self.bound}"
        return name, replace(self, integers=(*self.integers, name, name), bound=self.bound + 1)

    def _declare(self, count, depth):
        if count == 1 and self.integers and self.random.random() < 0.4:
            name, inner = self.with_integer()
            return f"{name}: {self.integer_set(depth)}", inner
        first, inner = self.with_variable(1)
        bound = self.set(1, min(depth, 1))
        if count == 1:
            return f"{first}: {bound}", inner
        second, innermost = inner.with_variable(1)
        declarations = self.pick(
            f"{self.pick('', 'disj ')}{first}, {second}: {bound}",
            f"{first}: {bound}, {second}: {inner.set(1, min(depth, 1))}",
        )
        return declarations, innermost

    def arrow(self, arity):
        text = self.pick(*self.names[1])
        for _ in range(arity - 1):
            left, right = self.pick(*MULTIPLICITIES), self.pick(*MULTIPLICITIES)
            text += f" {left} -> {right} {self.pick(*self.names[1])}"
        return text

    def set(self, arity, depth):
        if depth <= 0 or self.random.random() < 0.2:
            if arity not in self.names:
                return f"({self.set(1, 0)} -> {self.set(arity - 1, 0)})"
            prime = "'" if self.time and self.random.random() < 0.25 else ""
            return self.pick(*self.names[arity]) + prime
        return f"({self.pick(*self._set_forms(arity, depth - 1))()})"

    def _set_forms(self, arity, depth):
        def of(size=arity):
            return self.set(size, depth)

        def comprehension():
            declarations, inner = replace(self, integers=())._declare(arity, depth)
            return f"{{{declarations} | {replace(inner, integers=self.integers).formula(depth)}}}"

        forms = [
            lambda: f"{of()} {self.pick('+', '&', '-')} {of()}",
            lambda: f"{of()} {self.pick('+', '&', '-', '++')} {of()}",
            lambda: self.pick(f"{of()}.{of(2)}", f"{of(2)}.{of()}"),
            lambda: f"{self.formula(depth)} implies {of()} else {of()}",
        ]
        if arity < 3:
            forms += [comprehension, lambda: f"{of(arity + 1)}[{of(1)}]"]
        if arity > 1:
            forms += [
                lambda: f"{of(1)} -> {of(arity - 1)}",
                lambda: self.pick(f"{of(1)} <: {of()}", f"{of()} :> {of(1)}"),
            ]
        forms += [lambda: f"{self.pick('~', '^', '*')}{of()}"] * (2 * (arity == 2))
        forms += [lambda: f"({of()})'"] * self.time
        return forms + [lambda: self.call(depth, arity)] * (arity in self.calls)

    def number(self, depth):
        if depth <= 0 or self.random.random() < 0.15:
            literal = f"({self.random.randint(-3, 4)})"
            return self.pick(literal, self.pick(*self.integers), f"(#{self.set(1, 0)})")

        def of():
            return self.number(depth - 1)

        def total():
            declarations, inner = self._declare(1, depth - 1)
            return f"sum {declarations} | {inner.number(depth - 1)}"

        forms = [lambda: f"{self.pick(*ARITHMETIC)}[{of()}, {of()}]"] * 5 + [
            lambda: f"{of()} {self.pick('<<', '>>', '>>>')} {of()}",
            lambda: f"{self.pick('int', 'sum')}[{self.integer_set(depth - 1)}]",
            lambda: f"#{self.integer_set(depth - 1)}",
            lambda: f"{self.formula(depth - 1)} implies {of()} else {of()}",
            lambda: f"{self.pick('negate', 'signum')}[{of()}]",
            lambda: self.pick("fun/min", "fun/max", f"larger[{of()}, {of()}]"),
            total,
        ]
        forms += [lambda: f"({of()})'"] * self.time
        return f"({self.pick(*forms)()})"

    def integer_set(self, depth):
        if depth <= 0:
            return self.pick(*self.integers, *self.integers, "Int")

        def of():
            return self.pick(self.integer_set, self.number)(depth - 1)

        def comprehension():
            name, inner = self.with_integer()
            return f"{{{name}: {of()} | {inner.formula(depth - 1)}}}"

        forms = [
            lambda: f"{of()} {self.pick('+', '&', '-')} {of()}",
            lambda: f"{of()} {self.pick('+', '&', '-')} {of()}",
            lambda: f"{of()}.({of()} -> {of()})",
            lambda: f"{self.pick('max', 'min', 'nexts', 'integer/next')}[{of()}]",
            comprehension,
        ]
        return f"({self.pick(*forms)()})"
