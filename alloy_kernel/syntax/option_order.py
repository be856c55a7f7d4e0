"""A magic takes `expect N` anywhere among its options. Alloy's grammar wants it last."""

from itertools import pairwise

from alloy_kernel.syntax.lexer import tokenize


def with_expect_last(options: str) -> str:
    """`expect 1 safe for 3` gives `safe for 3 expect 1`."""
    tokens = tokenize(options)
    for word, number in pairwise(tokens[:-2]):
        if (word.kind, number.kind) == ("expect", "NUMBER"):
            rest = options[number.end : tokens[-2].end].lstrip()
            return f"{options[: word.start]}{rest} {options[word.start : number.end]}"
    return options
