"""Runs the LALR tables over tokens, building the tree as it goes."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable
from functools import cache
from typing import Any

from alloy_kernel.diagnostics import Source, Span, Tick
from alloy_kernel.syntax import build
from alloy_kernel.syntax.lalr_tables import END, Tables, load_tables
from alloy_kernel.syntax.lexer import SOFT_KEYWORDS, Token
from alloy_kernel.syntax.limits import MAX_DEPTH, too_deep

_MAX_STACK = 6 * MAX_DEPTH  # no level of nesting takes more entries

Rule = tuple[str, int, Callable[..., Any] | None, list[int | None]]


@cache
def _grammar() -> tuple[Tables, list[Rule]]:
    tables = load_tables()
    return tables, [
        (name, length, getattr(build, alias) if alias else None, kept)
        for name, length, alias, kept in tables.rules
    ]


@cache
def _unit_actions() -> frozenset[int]:
    """The reductions that only rename the top of the stack."""
    rules = enumerate(_grammar()[0].rules)
    return frozenset(~n for n, (_, length, alias, _) in rules if length == 1 and not alias)


@cache
def _after_units(below: int, state: int, kind: str) -> int:
    """The state after a run of unit reductions. Cached: a name takes one for each precedence."""
    actions, rules, _, _ = _grammar()[0]
    while (action := actions[state].get(kind, 0)) in _unit_actions():
        state = actions[below][rules[~action][0]]
    return state


class Automaton:
    """One parse, from `tokens[index]` on. Afterwards `index` is where it stopped.

    `names` are soft keywords to be read as names wherever they stand.
    """

    def __init__(
        self, source: Source, tokens: list[Token], goal: str, index: int, names: Collection[str]
    ) -> None:
        tables, self._rules = _grammar()
        self.source = source
        self.tokens = tokens
        self.index = index
        self.values: list[Any] = [None]
        self._goal = goal
        self._names = names
        self._actions = tables.actions
        self._accept = tables.accept[goal]
        self._states = [tables.start[goal]]
        self._starts = [0]

    def run(self, tick: Tick = None) -> bool:
        """Whether the tokens are a sentence. If so, its tree is the last of `values`."""
        actions, rules, units, tokens = self._actions, self._rules, _unit_actions(), self.tokens
        states, values, starts = self._states, self.values, self._starts
        while True:
            if tick:
                tick()
            token = tokens[self.index]
            kind = token.kind
            if kind in SOFT_KEYWORDS and self._is_name(kind):
                kind = "NAME"
                token = tokens[self.index] = token._replace(kind=kind)
            while (action := actions[states[-1]].get(kind)) is not None and action < 0:
                if action in units:
                    states[-1] = _after_units(states[-2], states[-1], kind)
                else:
                    self._reduce(rules[~action], token)
            if action is None:
                return kind == END and states[-1] == self._accept
            if len(states) > _MAX_STACK:
                raise too_deep(Span(self.source, token.start, token.end))
            states.append(action)
            values.append(token)
            starts.append(token.start)
            self.index += 1

    def accepts(self, *kinds: str) -> bool:
        """Whether tokens of these kinds could come next."""
        return self._after(self._states, kinds) is not None

    def rewind(self) -> int:
        """Undoes the bad token's reductions. Gives the index at which its paragraph starts."""
        first = 0
        if self._goal == "file":
            start = self._starts[2] if len(self._starts) > 2 else self.tokens[self.index].start
            first = bisect_left(self.tokens, start, key=lambda token: token.start)
        kinds = [token.kind for token in self.tokens[first : self.index]]
        self._states = self._after(self._states[:1], kinds) or self._states
        return first

    def _after(self, states: list[int], kinds: Iterable[str]) -> list[int] | None:
        states = states.copy()
        for kind in kinds:
            while (action := self._actions[states[-1]].get(kind)) is not None and action < 0:
                name, length, _, _ = self._rules[~action]
                del states[len(states) - length :]
                states.append(self._actions[states[-1]][name])
            if action is None:
                return None
            states.append(action)
        return states

    def _is_name(self, keyword: str) -> bool:
        """A keyword that Alloy 6 added is a name only where Alloy 6 could not read it."""
        if keyword in self._names:
            return True
        following = self.tokens[self.index + 1].kind
        if following in ("QUANTIFIER", "let") and self.accepts(keyword):
            return False  # even where the binder lacks its brackets
        readings = (following, "NAME") if following in SOFT_KEYWORDS else (following,)
        if any(self.accepts(keyword, reading) for reading in readings):
            return False
        return self.accepts("NAME") and (
            following == END
            or not self.accepts(keyword)
            or any(self.accepts("NAME", reading) for reading in readings)
        )

    def _reduce(self, rule: Rule, lookahead: Token) -> None:
        name, length, builder, kept = rule
        base = len(self._states) - length
        values = self.values
        start = self._starts[base] if length else lookahead.start
        children = [None if place is None else values[base + place] for place in kept]
        if builder is None:
            value = children[0]
        else:
            value = builder(Span(self.source, start, self.tokens[self.index - 1].end), *children)
        self._states[base:] = (self._actions[self._states[base - 1]][name],)
        self._starts[base:] = (start,)
        values[base:] = (value,)
