"""Reads a trace from the solver's model, and gives its atoms names such as `User$0`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from itertools import count
from typing import NamedTuple

from alloy_kernel.diagnostics import EngineBug
from alloy_kernel.instances.trace import Atom, Trace, Tuples, Witness
from alloy_kernel.sat.encoding import Encoding
from alloy_kernel.sat.matrix import Matrix
from alloy_kernel.sat.recursive_calls import TooDeep
from alloy_kernel.semantics.hierarchy import lineage
from alloy_kernel.semantics.typed import Field, Sig, Var


class Solution(NamedTuple):
    length: int
    inputs: frozenset[int]  # the SAT variables that are true


class Contents(NamedTuple):
    """A solution as tuples, so that it can be moved to another encoding of the same problem."""

    length: int
    loop: int
    tuples: list[set[int]]  # of each of the `_matrices`
    is_small: bool  # as its encoding was


def contents(encoding: Encoding, solution: Solution) -> Contents:
    holds = encoding.circuit.valuation(solution.inputs)
    tuples = [
        {index for index, literal in matrix.cells.items() if holds(literal)}
        for matrix in _matrices(encoding, solution.length)
    ]
    return Contents(solution.length, _loop(encoding, solution), tuples, encoding.is_small)


def recall(encoding: Encoding, found: Contents) -> Solution:
    fixed = [encoding.goal(found.length)]
    if encoding.problem.scopes.steps:
        fixed.append(encoding.translator.lasso.loops(found.length)[found.loop])
    for matrix, present in zip(_matrices(encoding, found.length), found.tuples, strict=True):
        fixed += [x if index in present else -x for index, x in matrix.cells.items()]
    try:
        answer = encoding.solve(fixed)
    except TooDeep as cut:  # the evaluator has followed its calls to their end
        return Solution(found.length, frozenset(cut.inputs))
    if not answer.outcome:
        raise EngineBug("Two encodings of one command disagree about an instance.")
    return Solution(found.length, frozenset(answer.literals))


def _matrices(encoding: Encoding, length: int) -> Iterator[Matrix]:
    """What is stored. The witnesses too, where they were hard to find or may be only a guess."""
    yield from (matrix for _, _, matrix in encoding.stored(length))
    if encoding.problem.measure or encoding.problem.recurs_freely:
        for witness in encoding.problem.witnesses:
            yield encoding.algebra.inputs_of(encoding.translator.value(witness.term))


def _loop(encoding: Encoding, solution: Solution) -> int:
    loops = (
        encoding.translator.lasso.loops(solution.length) if encoding.problem.scopes.steps else []
    )
    return next((state for state, literal in enumerate(loops) if literal in solution.inputs), 0)


def tuple_reader(
    encoding: Encoding, holds: Callable[[int], bool], names: dict[int, str]
) -> Callable[[Matrix], Tuples]:
    """Reads a matrix as the tuples whose literals hold, with a name for each atom."""
    builtin, algebra = encoding.translator.universe.builtin, encoding.algebra

    def name(atom: int) -> Atom:
        found = names.get(atom) or builtin(atom, holds)
        return f"absent${atom}" if found is None else found

    @cache
    def tuples(matrix: Matrix) -> Tuples:
        present = (at for at, literal in algebra.listed(matrix).cells.items() if holds(literal))
        return frozenset(tuple(map(name, algebra.atoms(at, matrix.arity))) for at in present)

    return tuples


def decode(encoding: Encoding, solution: Solution) -> Trace:
    problem, length = encoding.problem, solution.length
    holds = encoding.circuit.valuation(solution.inputs)
    tuples = tuple_reader(encoding, holds, _atom_names(encoding, length, holds))
    states: list[dict[Sig | Field, Tuples]] = [
        {
            declared: tuples(encoding.matrix(declared, state, length))
            for declared in problem.meanings
        }
        for state in range(length)
    ]
    loop = _loop(encoding, solution)
    choices: dict[Var, dict[Tuples, None]] = {}
    witnesses: dict[str, Witness] = {}
    for skolem in (*problem.skolems, *problem.witnesses):
        value = tuples(encoding.translator.value(skolem.term))
        if skolem.is_atom and not value:
            continue  # it belongs to an alternative that was not taken
        choices.setdefault(skolem.variable, {})[value] = None
        if skolem in problem.witnesses:
            labels = (f"${skolem.name}" + f"_{n}" * (n > 1) for n in count(1))
            label = next(label for label in labels if label not in witnesses)
            witnesses[label] = Witness(label, skolem.variable, value)
    for variable, matrix in encoding.translator.choices:
        choices.setdefault(variable, {})[tuples(matrix)] = None
    tried = {variable: tuple(values) for variable, values in choices.items()}
    found = (*witnesses.values(),)
    return Trace(
        problem.module, problem.scopes, tuple(states), loop, found, tried, given=problem.given
    )


def _atom_names(encoding: Encoding, length: int, holds: Callable[[int], bool]) -> dict[int, str]:
    """Each atom that exists in some state, named after its most specific signature."""
    kinds: dict[int, Sig] = {}
    for sig in sorted(encoding.problem.scopes.limits, key=lambda sig: len(lineage(sig))):
        for state in range(length if sig.is_var else 1):
            cells = encoding.matrix(sig, state, length).cells
            kinds.update({atom: sig for atom, literal in cells.items() if holds(literal)})
    counts: Counter[Sig] = Counter()
    names = dict(encoding.problem.names or {})
    taken = set(names.values())
    for atom, sig in sorted(kinds.items(), key=lambda item: item[0]):
        while atom not in names:
            if (name := f"{sig.name}${counts[sig]}") not in taken:
                names[atom] = name
            counts[sig] += 1
    return names
