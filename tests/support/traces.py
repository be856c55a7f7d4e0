"""Traces written out by hand, for tests that need no solver."""

from alloy_kernel.diagnostics import Source
from alloy_kernel.instances.query import evaluate_source
from alloy_kernel.instances.trace import Scopes, Trace
from alloy_kernel.semantics.resolve import resolve_source


def rows(text):
    """`"A$0->1 A$1->2"` as tuples."""
    return frozenset(tuple(map(_atom, row.split("->"))) for row in text.split())


def _atom(text):
    return int(text) if text.lstrip("-").isdigit() else text


def module_of(text):
    return resolve_source(Source("model", text))


def trace_of(model, *states, loop=0, ints="exact", bitwidth=4, limit=3, strings=(), **more):
    """Each state maps names to rows, and keeps what it does not name from the state before."""
    module = module_of(model) if isinstance(model, str) else model
    values, built = {}, []
    for state in states or [{}]:
        values |= state
        relations = (*module.sigs, *module.fields)
        built.append({each: rows(values.get(each.name, "")) for each in relations})
    limits = {sig: limit for sig in module.sigs if not sig.subset_of}
    steps = (1, 10) if any(each.is_var for each in built[0]) else None
    scopes = Scopes(limits, frozenset(), ints, bitwidth, 3, strings, steps)
    return Trace(module, scopes, tuple(built), loop, **more)


def value(trace, text, state=0):
    return evaluate_source(trace, Source("expression", text), state)
