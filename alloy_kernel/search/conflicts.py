"""A minimal set of constraints that cannot hold together."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from alloy_kernel.instances.trace import Scopes
from alloy_kernel.logic.lower import lower
from alloy_kernel.logic.problem import Constraint
from alloy_kernel.sat.encoding import Encoding
from alloy_kernel.sat.watch import Watch
from alloy_kernel.search.options import Options, Undecided
from alloy_kernel.search.shortest import lengths
from alloy_kernel.search.working import working
from alloy_kernel.semantics.typed import Command, Module

# Left out first, so that of two conflicts the one in the user's own formulas is reported.
_IMPLICIT_FIRST = ("scope", "exact-scope", "hierarchy", "abstract", "multiplicity", "disj", "field")


class Conflict(NamedTuple):
    constraints: list[Constraint]
    is_minimal: bool  # False if the effort ran out before each was shown to be needed


def find_conflict(
    module: Module, command: Command, options: Options, scopes: Scopes
) -> Conflict | None:
    """None if the command has an instance, or if time or effort ran out before any conflict.

    The scopes of top-level signatures and the types of fields are taken as given.
    """
    watch = Watch()
    watch.start(options.timeout)
    finder = None
    try:
        with working(command, watch):
            finder = _Finder(module, command, options, scopes, watch)
            finder.minimize()
    except Undecided:
        pass
    return finder.conflict if finder else None


def _rank(constraint: Constraint) -> int:
    kind = constraint.kind
    return _IMPLICIT_FIRST.index(kind) if kind in _IMPLICIT_FIRST else len(_IMPLICIT_FIRST)


class _Finder:
    def __init__(
        self, module: Module, command: Command, options: Options, scopes: Scopes, watch: Watch
    ) -> None:
        problem = lower(module, command, options.ints, like=scopes, itemize=True)
        given = [rule.formula for rule in problem.constraints if rule.kind == "structure"]
        self._encoding = encoding = Encoding(problem, watch, given)
        self._effort = options.effort
        length = lengths(encoding)[-1]
        encoding.require(encoding.goal(length), encoding.canonical(length, by_witnesses=False))
        self._switches: dict[int, Constraint] = {}
        for rule in problem.constraints:
            if rule.kind != "structure":
                switch = encoding.circuit.input()
                literal = encoding.translator.value(rule.formula, 0, length)
                encoding.require(encoding.circuit.either(-switch, literal))
                self._switches[switch] = rule
        self.conflict: Conflict | None = None

    def _keep(self, switches: Sequence[int], is_minimal: bool = False) -> None:
        self.conflict = Conflict([self._switches[x] for x in sorted(switches)], is_minimal)

    def minimize(self) -> None:
        answer = self._encoding.solve(list(self._switches), self._effort)
        if answer.outcome is not False:
            return
        needed: list[int] = []
        untried = sorted(answer.literals, key=lambda switch: _rank(self._switches[switch]))
        is_minimal = True
        while untried:
            self._keep(needed + untried)
            candidate = untried.pop(0)
            answer = self._encoding.solve(needed + untried, self._effort)
            if answer.outcome is False:
                untried = [switch for switch in untried if switch in answer.literals]
            else:
                needed.append(candidate)
                is_minimal &= answer.outcome is True
        self._keep(needed, is_minimal)
