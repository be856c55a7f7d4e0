"""Finds the steps that only the bit width blocks.

The step is asked again with the bits that one step may add, and with each greater number held at
the widest integer. A successor that only this question has needs an integer that the scope lacks.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import replace

from alloy_kernel.logic.builder import Builder
from alloy_kernel.logic.lower import lower
from alloy_kernel.logic.problem import Problem
from alloy_kernel.logic.room import width_after_step
from alloy_kernel.logic.scopes import WIDEST
from alloy_kernel.logic.terms import NUMBER, Term, subterms
from alloy_kernel.sat.gates import TRUE
from alloy_kernel.sat.solving.enumeration import Enumeration
from alloy_kernel.sat.solving.question import Question
from alloy_kernel.sat.solving.watch import Watch
from alloy_kernel.systems.state_variables import State, StateVariables
from alloy_kernel.systems.transitions import System, system_of

_COMPUTING = frozenset(["arithmetic", "int_next", "less", "count", "sum", "total"])
_WIDEST_LISTED = 10  # where each integer is an atom
_NEEDING_ATOMS = frozenset(["integers", "int_next", "atom", "holds"])


def computes_integers(problem: Problem, formulas: Iterable[Term]) -> bool:
    """With no arithmetic, integers are just atoms, and their number is a scope like any other."""
    scopes = problem.scopes
    terms = list(subterms(formulas))
    operators = {term.op for term in terms}
    computes = bool(operators & _COMPUTING) or any(
        term.op == "number" and term.data not in scopes.integers for term in terms
    )
    return scopes.ints == "exact" and computes and bool(operators & _NEEDING_ATOMS)


class Overflow:
    def __init__(
        self, system: System, cells: StateVariables, enumeration: Enumeration, watch: Watch
    ) -> None:
        self._enumeration = enumeration
        self._system = wide = _widened(system)
        self._cells = StateVariables(wide, (), watch)
        self._cells.encoding.translator.hope = TRUE  # a call that was cut may allow a step
        self._own_count = cells.own_count
        places = {key: place for place, key in enumerate(_keys(self._cells))}
        self._places = [places.get(key) for key in _keys(cells)]
        self._question: Question | None = None

    def blocked(self, states: list[State], successors: Sequence[Iterable[State]]) -> list[bool]:
        """For each state, whether wider integers would give it another successor."""
        inputs = [self._widen(state) for state in states]
        known = [{self._widen(each, self._own_count) for each in own} for own in successors]
        self._question = self._question or self._step_from(inputs[0])
        most = max(map(len, known)) + 1
        found = self._enumeration.solutions(self._question, inputs, most)
        return [not own.issuperset(wider) for own, wider in zip(known, found, strict=True)]

    def _widen(self, state: State, count: int | None = None) -> State:
        places = (self._places[place] for place in state if count is None or place < count)
        return tuple(sorted(place for place in places if place is not None))

    def _step_from(self, state: State) -> Question:
        """A rule about every integer, which no state of the narrower scope obeys, is left out."""
        cells, system = self._cells, self._system

        def hold_now(rules: list[Term]) -> bool:
            question = cells.question(cells.hold(rules), [])
            return bool(self._enumeration.solutions(question, [state], 1)[0])

        rules = system.invariant
        if not hold_now(rules):
            rules = [rule for rule in rules if hold_now([rule])]
        required = [*cells.hold(system.step), *cells.hold(rules, 1)]
        return cells.question(required, cells.literals(1)[: cells.own_count])


def _keys(cells: StateVariables) -> Iterator[object]:
    for place, (relation, _) in enumerate(cells.cells):
        yield relation.data.name, place < cells.own_count, cells.atoms(place)


def step_width(narrow: Problem, in_binary: bool) -> int:
    """Holding a number at the widest integer is not enough: a test such as `rem` sees that."""
    widest = WIDEST if in_binary else _WIDEST_LISTED
    return max(narrow.scopes.bitwidth + 1, min(width_after_step(narrow), widest))


def one_step_wider(narrow: Problem) -> Problem:
    return lower(
        narrow.module,
        narrow.command,
        "exact",
        step_width(narrow, narrow.in_binary),
        narrow.scopes,
        as_system=narrow.as_system,
        in_binary=narrow.in_binary,
    )


def _widened(system: System) -> System:
    problem = one_step_wider(system.problem)
    wide = system_of(problem, problem.constraints)
    clamp = Clamp(problem.build, problem.scopes.integers)
    return replace(
        wide, invariant=list(map(clamp, wide.invariant)), step=list(map(clamp, wide.step))
    )


class Clamp:
    """Rewrites a term so that a number that needs an atom takes the nearest one."""

    def __init__(self, build: Builder, integers: range) -> None:
        self._build = build
        self._least, self._greatest = map(self._build.number, (integers[0], integers[-1]))
        self._done: dict[Term, Term] = {}

    def __call__(self, term: Term) -> Term:
        if term not in self._done:
            args = tuple(map(self, term.args))
            if term.op in ("atom", "holds", "fits"):
                args = tuple(self._nearest(arg) if arg.sort == NUMBER else arg for arg in args)
            self._done[term] = term if args == term.args else copy(term)
            self._done[term].args = args
        return self._done[term]

    def _nearest(self, number: Term) -> Term:
        build, least, greatest = self._build, self._least, self._greatest
        raised = build.if_(build.less(number, least), least, number)
        return build.if_(build.less(greatest, number), greatest, raised)
