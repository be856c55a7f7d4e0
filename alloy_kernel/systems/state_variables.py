"""A state as Boolean variables, or "cells": one for each tuple that a relation may hold."""

from collections.abc import Iterable, Sequence

from alloy_kernel.instances.trace import State as Values
from alloy_kernel.logic.terms import Term
from alloy_kernel.sat.encoding import Encoding
from alloy_kernel.sat.gates import FALSE, TRUE
from alloy_kernel.sat.solving.question import Question
from alloy_kernel.sat.solving.watch import Watch
from alloy_kernel.sat.translate import Translator
from alloy_kernel.search.decode import tuple_reader
from alloy_kernel.semantics.hierarchy import lineage
from alloy_kernel.systems.transitions import System, most_telling, reads_one_state

State = tuple[int, ...]  # the places of the cells that hold, in order


class StateVariables:
    """The cells come in this order: of static relations, of `var` ones, and then of skolems."""

    def __init__(self, system: System, goals: Iterable[Term], watch: Watch) -> None:
        self.system = system
        self.encoding = Encoding(system.problem, watch, required=[], refines=False)
        own, witnesses = system.relations(goals)
        static, varying = ([each for each in own if bool(each.free) == way] for way in (0, 1))
        self.relations = [*static, *varying, *witnesses]
        self.cells = self._cells_of(self.relations)
        self.static_count = len(self._cells_of(static))
        self.own_count = len(self._cells_of(own))
        self._now = self.literals(0)
        self._axioms_of_now = len(self.encoding.translator.universe.axioms)

    def _cells_of(self, relations: list[Term]) -> list[tuple[Term, int]]:
        return [
            (relation, index)
            for relation in relations
            for index, literal in _inputs(self.encoding, relation, 0).items()
            if literal != TRUE
        ]

    def literals(self, time: int, encoding: Encoding | None = None) -> list[int]:
        """In another `encoding` of the same problem, if one is given."""
        encoding = encoding or self.encoding
        matrices = {relation: _inputs(encoding, relation, time) for relation in self.relations}
        return [matrices[relation].get(index, FALSE) for relation, index in self.cells]

    def hold(self, formulas: Iterable[Term], time: int = 0) -> list[int]:
        paced = self.encoding.circuit.watch.paced(formulas)
        return [self.encoding.translator.value(formula, time) for formula in paced]

    def question(self, required: list[int], shown: Sequence[int], pins: bool = True) -> Question:
        """A question whose input is the current state. With `pins` false it takes no input."""
        axioms = self.encoding.translator.universe.axioms
        if pins:  # a state that was found has already satisfied its own
            axioms = axioms[self._axioms_of_now :]
        return Question(
            self.encoding.circuit, [*axioms, *required], self._now if pins else [], shown
        )

    def atoms(self, place: int) -> tuple[tuple[str, int], ...]:
        """A cell's atoms, as they are called at every bit width."""
        relation, index = self.cells[place]
        atoms = self.encoding.algebra.atoms(index, relation.sort)
        return tuple(map(self.encoding.translator.universe.key, atoms))

    def values(self, state: State, by_var_children: bool = True) -> Values:
        """Each signature and field. An atom is named after its most specific signature.

        Without `by_var_children`, that is never a `var` one that extends another, so an atom has
        the same name in every state.
        """
        encoding = self.encoding
        holds = encoding.circuit.valuation(self._now[place] for place in state)
        names: dict[int, str] = {}
        for sig in sorted(encoding.problem.scopes.limits, key=lambda sig: len(lineage(sig))):
            if sig.is_var and sig.parent and not by_var_children:
                continue
            members = sorted(encoding.matrix(sig, 0, 1).cells.items())
            names |= {a: f"{sig.name}${n}" for n, (a, x) in enumerate(members) if holds(x)}
        tuples, meanings = tuple_reader(encoding, holds, names), encoding.problem.meanings
        return {name: tuples(encoding.translator.value(term)) for name, term in meanings.items()}


def goal_literal(translator: Translator, goal: Term, positive: bool = True) -> int:
    """A test of one state. Each trace that meets the goal has a state that passes it."""
    if reads_one_state(goal):
        literal: int = translator.value(goal)
        return literal if positive else -literal
    if goal.op != "and":
        return goal_literal(translator, goal.args[0], positive != (goal.op == "not"))
    circuit = translator.universe.algebra.circuit
    if not positive:
        return circuit.any([goal_literal(translator, part, False) for part in goal.args])
    # Two parts may hold in different states, so only one that varies can be asked for.
    varying = most_telling(goal.args)
    parts = [part for part in goal.args if part is varying or not part.free]
    return circuit.all([goal_literal(translator, part) for part in parts])


def _inputs(encoding: Encoding, relation: Term, time: int) -> dict[int, int]:
    return encoding.algebra.inputs_of(encoding.translator.value(relation, time)).cells
