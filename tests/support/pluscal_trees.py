"""PlusCal's trees as short text, for tests of the parser."""

import pytest

from alloy_kernel.diagnostics import AlloyError, Source, Span
from alloy_kernel.pluscal.parse.algorithm import read_algorithm

ALGORITHM = "--algorithm A { variable x = 0; { a: skip } }"


def whole(text, name="cell"):
    return Span(Source(name, text), 0, len(text))


def algorithm_of(text, arguments="", config=None):
    settings = None if config is None else whole(config, "config")
    return read_algorithm(whole(arguments, "arguments"), whole(text), config=settings)


def refusal(text, arguments="", config=None):
    with pytest.raises(AlloyError) as raised:
        algorithm_of(text, arguments, config)
    return raised.value.diagnostics[0]


def shown(node):
    if node.kind in ("NAME", "NUMBER", "STRING"):
        return node.text
    if node.kind == "unsupported":
        return f"unsupported({node.text})"
    return f"{node.kind}({', '.join(map(shown, node.args))})"
