"""Finds a minimal unsat core: constraints that cannot hold together, with none to spare."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from alloy_kernel.instances.trace import Scopes
from alloy_kernel.logic.lower import lower
from alloy_kernel.logic.problem import Constraint, Problem
from alloy_kernel.sat.encoding import Encoding
from alloy_kernel.sat.recursive_calls import TooDeep
from alloy_kernel.sat.solving.solver import SatAnswer
from alloy_kernel.sat.solving.watch import Watch
from alloy_kernel.search.options import Options, Undecided
from alloy_kernel.search.shortest import lengths
from alloy_kernel.search.working import working
from alloy_kernel.semantics.library import is_in_library
from alloy_kernel.semantics.typed import Command, Field, Module, Sig

# Left out first, so that of two conflicts the one in the user's own formulas is reported.
_IMPLICIT_FIRST = ("scope", "exact-scope", "hierarchy", "abstract", "multiplicity", "disj", "field")
_MOST_UNSETTLED = 2  # attempts that may use up their effort before we give up


class Conflict(NamedTuple):
    constraints: list[Constraint]
    is_minimal: bool  # False if the effort ran out before each was shown to be needed


def find_conflict(
    module: Module, command: Command, options: Options, scopes: Scopes
) -> Conflict | None:
    """For a command that has no instance. None if the effort ran out before even a start was made.

    The scopes of top-level signatures and the types of fields are taken as given.
    """
    watch = options.started_watch()
    conflict = None
    with suppress(Undecided), working(command, watch):
        problem = lower(module, command, options.ints, scopes.bitwidth, scopes, itemize=True)
        for smaller in _shrinking_conflicts(problem, watch, options.conflicts):
            conflict = smaller
    return conflict


def _is_given(constraint: Constraint) -> bool:
    """Whether it is machinery, which no user wrote or could change."""
    sig = constraint.owner.sig if isinstance(constraint.owner, Field) else constraint.owner
    if isinstance(sig, Sig) and sig.is_private and is_in_library(constraint.span):
        return True
    return constraint.kind == "structure" or (isinstance(sig, Sig) and sig.is_meta)


def _rank(constraint: Constraint) -> int:
    kind = constraint.kind
    return _IMPLICIT_FIRST.index(kind) if kind in _IMPLICIT_FIRST else len(_IMPLICIT_FIRST)


def _shrinking_conflicts(problem: Problem, watch: Watch, effort: int | None) -> Iterator[Conflict]:
    """Tries to drop each constraint in turn, and yields the core as it gets smaller."""
    blamable = [rule for rule in problem.constraints if not _is_given(rule)]
    yield Conflict(blamable, is_minimal=False)
    given = [rule.formula for rule in problem.constraints if _is_given(rule)]
    encoding = Encoding(problem, watch, given)
    switches = _switched(encoding, blamable)
    answer = encoding.solve(list(switches), effort)
    if answer.outcome is not False:
        return
    needed: list[int] = []
    untried = sorted(answer.literals, key=lambda switch: (_rank(switches[switch]), switch))
    unsettled = 0
    while True:
        is_minimal = not (unsettled or untried)
        yield Conflict([switches[x] for x in sorted(needed + untried)], is_minimal)
        if not untried or unsettled == _MOST_UNSETTLED:
            return
        candidate = untried.pop(0)
        try:
            answer = encoding.solve(needed + untried, effort)
        except TooDeep:
            answer = SatAnswer(None, [])
        if answer.outcome is False:
            untried = [switch for switch in untried if switch in answer.literals]
        else:
            needed.append(candidate)
            unsettled += answer.outcome is None


def _switched(encoding: Encoding, constraints: list[Constraint]) -> dict[int, Constraint]:
    """A selector literal for each constraint: assuming it switches the constraint on."""
    length = lengths(encoding)[-1]
    encoding.require(encoding.goal(length), encoding.canonical(length))
    switches = {}
    for rule in constraints:
        switch = encoding.circuit.input()
        literal = encoding.translator.value(rule.formula, 0, length)
        encoding.require(encoding.circuit.either(-switch, literal))
        switches[switch] = rule
    return switches
