"""Temporal formulas as a Boolean transition system with fairness: the tableau construction.

Each ground temporal subformula gets a variable. For a past one it is a bit of history. For a future
one it is a promise, which the steps must keep, and fairness rules out putting it off for ever.
Every trace of the formulas is a fair path, with each variable at its subformula's true value.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import NamedTuple

from alloy_kernel.logic.problem import Problem
from alloy_kernel.logic.switches import SWITCHES
from alloy_kernel.logic.terms import FIRST_VARIABLE, FORMULA, STATE, Term, conjuncts, subterms
from alloy_kernel.sat.circuit import Circuit
from alloy_kernel.sat.gates import TRUE
from alloy_kernel.sat.matrix import Matrix
from alloy_kernel.sat.translate import Translator, Value
from alloy_kernel.systems.proofs.contexts import FUTURE, PAST, Contexts, recurring_part

Rule = Callable[[int], int]  # a literal for each time


class Key(NamedTuple):
    """Names a state variable, alike in every translation of a problem."""

    owner: Hashable
    atoms: tuple[int, ...]  # of the tuple, or of the values of a subformula's free variables
    time: int = 0


class Tableau(Translator):
    """A state is a window of `depth` states of the trace: two, if a formula has a double prime."""

    def __init__(
        self, problem: Problem, formulas: Sequence[Term], circuit: Circuit, is_plain: bool
    ) -> None:
        """`is_plain` leaves out the shortcuts of translation, for the check of a proof."""
        super().__init__(problem, circuit)
        self.universe.selects = not is_plain or problem.in_binary
        self._problem, self._contexts = problem, Contexts(formulas)
        self._variables: dict[Key, list[int]] = {}  # for each time; one, if it never changes
        self._undefined: list[tuple[Key, Term, list[Matrix]]] = []
        self.state: list[int] = []
        self.init: list[int] = []
        self.step: list[int] = []
        self.fair: dict[Key, int] = {}  # each holds again and again
        self.settled: list[int] = []  # each holds from some time on
        self.awaited: dict[Key, int] = {}  # each holds from some time on, and reads one state
        parts, reach = list(dict.fromkeys(conjuncts(formulas))), self._contexts.reach
        self._terms = list(subterms([*parts, *problem.meanings.values()]))
        bodies = [arg for term in self._terms if term.op in (*FUTURE, *PAST) for arg in term.args]
        self.depth = max(1, *map(reach, [*parts, *bodies]), 0)
        for formula in parts:
            if formula.op == "always" and not recurring_part(formula):
                self._always(partial(self.value, formula.args[0]), reach(formula.args[0]))
            elif reach(formula) == self.depth:  # it reads past the first window
                self.step.append(circuit.either(-self._is_first(), self.value(formula)))
            else:
                (self.init if formula.free else self.state).append(self.value(formula))
        while self._undefined:  # a definition may bring other variables
            self._define(*self._undefined.pop())

    def latches(self) -> dict[Key, tuple[int, int]]:
        """Each state variable's literal now, and after a step."""
        timelines = dict(self._variables)
        for term in (each for each in self._terms if each.op == "relation"):
            times = range(self.depth + 1 if term.free else 1)
            cells = [self._algebra.inputs_of(self.value(term, time)).cells for time in times]
            for index in (at for at, literal in cells[0].items() if literal != TRUE):
                key = Key(term, tuple(self._algebra.atoms(index, term.sort)))
                timelines[key] = [each[index] for each in cells]
        return {
            key._replace(time=time): (line[time], line[min(time + 1, len(line) - 1)])
            for key, line in timelines.items()
            for time in range(max(1, len(line) - 1))
        }

    def _always(self, rule: Rule, reach: int) -> None:
        for time in range(self.depth - reach + 1):
            (self.step if time + reach == self.depth else self.state).append(rule(time))

    def _is_first(self) -> int:
        key = Key("first", ())
        if key not in self._variables:
            now, following = self._variables[key] = list(self._circuit.inputs(2))
            self.init.append(now)
            self.step.append(-following)
        return self._variables[key][0]

    def _fresh(self, term: Term) -> Value:
        slots = self._slots
        if term.op == "next":
            operand = self._compile(term.args[0], -1)
            return lambda: self.lasso.at(slots[STATE] + 1, 0, operand)
        if term.op == "choose" and term.args[1].on_lasso:
            # A promise is about one value, so the values are tried in turn.
            build, (slot, tag), (domain, body) = self._problem.build, term.data, term.args
            if tag[1]:
                return self._compile(build.exists(slot, domain, body), -1)
            none = build.binder("every", FORMULA, slot, domain, build.not_(body), tag)
            return self._compile(build.not_(none), -1)
        if term.op == "since":
            holds, start = (self._compile(arg, -1) for arg in term.args)
            either, both = self._circuit.either, self._circuit.both
            return lambda: either(start(), both(holds(), self._variable_for(term)))
        if term.op in (*FUTURE, *PAST):
            return lambda: self._variable_for(term)
        return super()._fresh(term)

    def _variable_for(self, term: Term) -> int:
        """For the term with the slots' present values. For `since`, its value a step earlier."""
        slots = self._slots
        values = [slots[at] for at in range(FIRST_VARIABLE, len(slots)) if term.free >> at & 1]
        if not all(map(self.universe.is_constant, values)):
            return self._circuit.input()  # it may then have any value, which only adds paths
        rows = (self._algebra.atoms(at, each.arity) for each in values for at in sorted(each.cells))
        sizes = tuple(len(each.cells) for each in values)
        key = Key((term, sizes), tuple(atom for row in rows for atom in row))
        if key not in self._variables:
            is_constant = self._is_constant(term)
            self._variables[key] = list(self._circuit.inputs(1 if is_constant else self.depth + 1))
            self._undefined.append((key, term, slots[FIRST_VARIABLE:]))
        line = self._variables[key]
        return line[min(slots[STATE], len(line) - 1)]

    def _is_constant(self, term: Term) -> bool:
        """`always eventually p` has one value for the whole trace."""
        return SWITCHES.folds_recurrence and recurring_part(term) is not None

    def _define(self, key: Key, term: Term, bindings: list[Matrix]) -> None:
        circuit, contexts, own = self._circuit, self._contexts, self._variables[key]

        def value(part: Term, time: int) -> int:
            self._slots[FIRST_VARIABLE : FIRST_VARIABLE + len(bindings)] = bindings
            literal: int = self.value(part, time)
            return literal

        reach = max(1, *map(contexts.reach, term.args))
        if term.op in PAST:
            remembered = term if term.op == "since" else term.args[0]
            self.init.append(-own[0])
            self._always(lambda t: circuit.iff(own[t + 1], value(remembered, t)), reach)
        elif self._is_constant(term) and (absent := recurring_part(term)):
            if contexts.has_polarity(term, True):
                self.fair[key] = circuit.either(-own[0], -value(absent, 0))
            if contexts.has_polarity(term, False):
                self.settled.append(circuit.either(own[0], value(absent, 0)))
        else:
            self._promise(key, term, value, reach)

    def _promise(self, key: Key, term: Term, value: Callable[[Term, int], int], reach: int) -> None:
        """`always a` is read as the negation of `true until not a`."""
        circuit, contexts, is_until = self._circuit, self._contexts, term.op == "until"
        sign = 1 if is_until else -1
        pending = [sign * literal for literal in self._variables[key]]

        def goal(time: int) -> int:
            return sign * value(term.args[-1], time)

        def expansion(time: int) -> int:
            holds = value(term.args[0], time) if is_until else TRUE
            return circuit.either(goal(time), circuit.both(holds, pending[time + 1]))

        if not is_until:
            self._always(lambda t: circuit.either(pending[t], -pending[t + 1]), 1)
        if contexts.has_polarity(term, not is_until):
            self._always(lambda t: circuit.either(pending[t], -expansion(t)), reach)
        if contexts.has_polarity(term, is_until):
            self._always(lambda t: circuit.either(-pending[t], expansion(t)), reach)
            if SWITCHES.awaits_once and contexts.is_awaited_once(term):
                self.awaited[key] = -pending[0]
            else:
                self.fair[key] = circuit.either(-pending[0], goal(0))
