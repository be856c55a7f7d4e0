"""The LALR tables that lark makes from the grammar, kept as plain data in the user's cache.

Importing lark takes longer than reading most models, so it is imported only to make the tables.
"""

from __future__ import annotations

import json
import os
import zlib
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from platformdirs import user_cache_path

if TYPE_CHECKING:
    from lark.grammar import Rule

END = "$END"
_GRAMMAR = Path(__file__).with_name("alloy.lark")


class Tables(NamedTuple):
    """`actions[state][symbol]` is the next state, or `~n` to reduce by `rules[n]`.

    A symbol is a token's kind, or a rule's name in angle brackets. A rule is its name, its length,
    its alias, and the place of each child that it keeps (None for one that is left out).
    """

    actions: list[dict[str, int]]
    rules: list[tuple[str, int, str | None, list[int | None]]]
    start: dict[str, int]
    accept: dict[str, int]


def load_tables() -> Tables:
    grammar = _GRAMMAR.read_bytes()
    version = zlib.crc32(grammar + Path(__file__).read_bytes())
    cached = user_cache_path("alloy-kernel", appauthor=False) / f"grammar-{version:08x}.json"
    with suppress(OSError, ValueError, TypeError):
        return Tables(*json.loads(cached.read_bytes()))
    tables = make_tables(grammar.decode())
    with suppress(OSError):  # a read-only home costs time, nothing else
        cached.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft = cached.with_suffix(f".{os.getpid()}")
        draft.write_text(json.dumps(tables, separators=(",", ":")))
        draft.replace(cached)
    return tables


def make_tables(grammar: str) -> Tables:
    from lark import Lark
    from lark.parsers.lalr_analysis import Shift

    lark = Lark(grammar, parser="lalr", lexer="basic", start=["file", "formulas"])
    table = lark.parse_interactive("", "file").parser_state.parse_conf.parse_table
    symbols = {terminal.name: terminal.pattern.value for terminal in lark.terminals}
    symbols |= {rule.origin.name: f"<{rule.origin.name}>" for rule in lark.rules}
    numbers = {rule: number for number, rule in enumerate(lark.rules)}
    actions = [
        {
            symbols.get(symbol, symbol): target if action is Shift else ~numbers[target]
            for symbol, (action, target) in table.states[state].items()
        }
        for state in range(len(table.states))
    ]
    rules = [
        (symbols[rule.origin.name], len(rule.expansion), rule.alias, _kept_children(rule))
        for rule in lark.rules
    ]
    return Tables(actions, rules, table.start_states, table.end_states)


def _kept_children(rule: Rule) -> list[int | None]:
    present = iter(enumerate(rule.expansion))
    kept: list[int | None] = []
    for is_absent in rule.options.empty_indices or [False] * len(rule.expansion):
        if is_absent:
            kept.append(None)
            continue
        place, symbol = next(present)
        if rule.options.keep_all_tokens or not getattr(symbol, "filter_out", False):
            kept.append(place)
    return kept
