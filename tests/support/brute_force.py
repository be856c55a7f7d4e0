"""Every instance of a tiny model, found by trying them all with the evaluator."""

from itertools import chain, combinations, groupby, pairwise, permutations, product

from alloy_kernel.instances.confirm import violations
from alloy_kernel.instances.evaluation.arithmetic import Arithmetic, Fault
from alloy_kernel.instances.evaluator import Evaluator
from alloy_kernel.instances.trace import Trace
from alloy_kernel.semantics.typed import INT, SEQ_INT, STRING, UNIV


class TooMany(Exception):
    """The model has more candidate instances than the caller allowed."""


def subsets(items):
    items = list(items)
    sizes = range(len(items) + 1)
    return map(frozenset, chain.from_iterable(combinations(items, size) for size in sizes))


def all_traces(module, scopes, most=20_000):
    """One trace for each lasso that satisfies the declarations and facts, up to renaming."""
    states = candidate_states(module, scopes, most)
    least, greatest = scopes.steps or (1, 1)
    found = {}
    for count, (lasso, loop) in enumerate(_lassos(module, states, least, greatest)):
        if count > most:
            raise TooMany
        trace = Trace(module, scopes, lasso, loop)
        if next(violations(trace), None) is None:
            found.setdefault((len(lasso), loop, naive_shape(trace)), trace)
    return list(found.values())


class _Watchful(Arithmetic):
    has_lacked_atom = False

    def _no_atom(self, number, span):
        self.has_lacked_atom = True
        return super()._no_atom(number, span)


class _Tolerant(_Watchful):
    """Goes on past a fault, to see whether an operand after it lacks an atom."""

    def apply(self, *operation):
        try:
            return super().apply(*operation)
        except Fault:
            return 0


class _LaterTolerant(_Tolerant):
    """Keeps the first fault: a value for it could decide an `or`, and hide the other operand."""

    def apply(self, *operation):
        return (_Tolerant if self.has_faulted else _Watchful).apply(self, *operation)


def answers(traces, command):
    """The traces that are instances of a run, or counterexamples to a check."""
    return [trace for trace in traces if is_answer(trace, command)]


def is_answer(trace, command):
    """None if a check both divides by zero and lacks an atom: the evaluator cannot tell then."""
    evaluator = Evaluator(trace)
    truth = evaluator.value(command.formula)
    if truth is not None or command.kind == "run" or not evaluator.world.numbers.has_faulted:
        return truth is (command.kind == "run")
    for arithmetic in (_Watchful, _Tolerant, _LaterTolerant):
        evaluator = Evaluator(trace)
        numbers = evaluator.world.numbers = arithmetic(trace.scopes)
        evaluator.value(command.formula)
        if numbers.has_lacked_atom:
            return None
    return True


def _lassos(module, states, least, greatest):
    static = [each for each in (*module.sigs, *module.fields) if not each.is_var]
    configurations = {}
    for state in states:
        configurations.setdefault(tuple(state[each] for each in static), []).append(state)
    for length in range(least, greatest + 1):
        for alike in configurations.values():
            yield from product(product(alike, repeat=length), range(length))


def candidate_states(module, scopes, most):
    """States that respect little but the types: the evaluator judges all the rest."""
    builtin = {
        INT: frozenset((number,) for number in scopes.integers),
        SEQ_INT: frozenset((number,) for number in range(scopes.max_seq)),
        STRING: frozenset((text,) for text in scopes.strings),
    }
    states = [{}]
    for relation in (*module.sigs, *module.fields):
        grown = []
        for state in states:
            for value in _values(relation, builtin | state, scopes):
                grown.append({**state, relation: value})
                if len(grown) > most:
                    raise TooMany
        states = grown
    return states


def _values(relation, state, scopes):
    if relation.name in ("First", "Next"):  # any order is a renaming of the one by name
        return [_order(relation, state)]
    if hasattr(relation, "bound"):
        columns = [[_atoms(sig, state) for sig in row] for row in relation.type.products]
        rows = sorted({row for each in columns for row in product(*each)}, key=str)
        if getattr(relation.bound, "op", None) not in ("one_of", "lone_of"):
            return subsets(rows)
        choices = [[None, *group] for _, group in groupby(rows, key=lambda row: row[0])]
        return (frozenset(filter(None, chosen)) for chosen in product(*choices))
    if relation.parent or relation.subset_of:
        parents = relation.subset_of or [relation.parent]
        return subsets(sorted({row for parent in parents for row in state[parent]}, key=str))
    atoms = [(f"{relation.name}${index}",) for index in range(scopes.limits[relation])]
    if relation.is_var:
        return subsets(atoms)
    return [frozenset(atoms[:count]) for count in range(len(atoms) + 1)]


def _order(relation, state):
    atoms = sorted(_atoms(relation.type.products[0][1], state))
    rows = zip(atoms[:1]) if relation.name == "First" else pairwise(atoms)
    return frozenset(owner + row for row in rows for owner in state[relation.sig])


def _atoms(sig, state):
    sigs = [each for each in state if not hasattr(each, "bound")] if sig is UNIV else [sig]
    return {row[0] for each in sigs for row in state.get(each, ())}


def naive_shape(trace, horizon=12):
    """The least spelling of a long prefix of the unrolling, over every renaming."""
    relations = [*trace.module.sigs, *trace.module.fields]
    cycle = trace.states[trace.loop :]
    unrolled = (trace.states + cycle * horizon)[: horizon if trace.scopes.steps else 1]
    atoms = {atom for state in trace.states for rows in state.values() for atom in chain(*rows)}
    atoms = [atom for atom in atoms if isinstance(atom, str) and not atom.startswith('"')]

    def spelling(order):
        names = {atom: f"#{index}" for index, atom in enumerate(order)}
        return tuple(
            tuple(sorted(tuple(names.get(atom, str(atom)) for atom in row) for row in state[each]))
            for state in unrolled
            for each in relations
        )

    return min(map(spelling, permutations(atoms)))
