"""A user's expression, read against an instance. It may name atoms and witnesses."""

from alloy_kernel.diagnostics import BUILT_IN, AlloyError, Source, Span
from alloy_kernel.instances.evaluation.arithmetic import Undefined
from alloy_kernel.instances.evaluation.code import Bindings
from alloy_kernel.instances.evaluator import Evaluator, Value
from alloy_kernel.instances.trace import Atom, Trace, own_atoms
from alloy_kernel.semantics.resolve import resolve_expression, visible_names
from alloy_kernel.semantics.typed import Expr, Sig, Type, Var


def evaluate_source(trace: Trace, source: Source, state: int = 0) -> Value:
    node, bindings = read_query(trace, source, state)
    return defined_value(Evaluator(trace, most_integers=1 << 20), node, bindings, state)


def read_query(trace: Trace, source: Source, state: int) -> tuple[Expr, Bindings]:
    """The expression, and the values of the atoms and witnesses that it may name."""
    count = len(trace.states)
    if type(state) is not int or not 0 <= state < count:
        states = "only state 0" if count == 1 else f"states 0 to {count - 1}"
        message = f"There is no state {state!r}: this instance has {states}."
        raise AlloyError.at("no-such-state", Span(source, 0, 0), message)
    bindings: Bindings = {
        Var(str(atom), BUILT_IN, Type(((sig,),))): frozenset([(atom,)])
        for atom, sig in _most_specific_sigs(trace).items()
    }
    for witness in trace.witnesses:
        bindings[Var(witness.name, BUILT_IN, witness.variable.type)] = witness.value
    names = {variable.name: variable for variable in bindings}
    for witness in trace.witnesses:  # also by its variable's name, which is its badge in a picture
        badge = witness.variable.name
        names.setdefault(f"${badge}", names[witness.name])
        if badge in source.text and badge not in visible_names(trace.module):
            names.setdefault(badge, names[witness.name])
    return resolve_expression(trace.module, source, names), bindings


def defined_value(evaluator: Evaluator, node: Expr, bindings: Bindings, state: int) -> Value:
    """Raises `AlloyError`, with the reason, where the evaluator has no answer."""
    value = evaluator.value(node, bindings, state)
    doubt = evaluator.world.doubt
    try:
        if value is not None:
            return value if isinstance(value, int) else frozenset(value)
    except Undefined as too_vast:
        doubt = too_vast
    assert doubt is not None
    span = doubt.span if doubt.span.source is node.span.source else node.span
    lack = "has no value" if node.type.arity else "is neither true nor false"
    raise AlloyError.at("undefined", span, f"This {lack} here: {doubt.reason}.", doubt.fix)


def _most_specific_sigs(trace: Trace) -> dict[Atom, Sig]:
    return {
        row[0]: sig
        for sig in trace.module.sigs
        if not sig.subset_of
        for state in trace.states
        for row in own_atoms(state, sig)
    }
