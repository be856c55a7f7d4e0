"""A problem read as a transition system: what it says of first states, all states and steps."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from alloy_kernel.logic.problem import Constraint, Problem
from alloy_kernel.logic.terms import Term, conjuncts, subterms


@dataclass
class System:
    """The problem's constraints imply these, and say no more unless some are `left_out`."""

    problem: Problem
    formulas: list[Term]  # of the constraints, whole
    static: list[Term] = field(default_factory=list)
    initial: list[Term] = field(default_factory=list)
    invariant: list[Term] = field(default_factory=list)
    step: list[Term] = field(default_factory=list)
    left_out: list[tuple[Constraint, Term]] = field(default_factory=list)

    def relations(self, goals: Iterable[Term]) -> tuple[list[Term], list[Term]]:
        """Those that make up a state: the model's own, and then the witnesses to remember.

        A witness that only picks the first state, or only reaches a goal, is none of them.
        """
        own = _relations(self.problem.meanings.values())
        in_goals = _relations(goals)
        shared = [each for each in _relations(self.initial) if each in in_goals]
        remembered = dict.fromkeys([*_relations([*self.invariant, *self.step]), *shared])
        return list(own), [each for each in remembered if each not in own]


def system_of(problem: Problem, constraints: Sequence[Constraint]) -> System:
    """A part of a step that reads only its first state is a guard, and no fact about every state.

    Only a problem that was lowered as a system tells the two apart.
    """
    system = System(problem, [constraint.formula for constraint in constraints])
    for constraint in constraints:
        for formula in conjuncts([constraint.formula]):
            if reads_one_state(formula):
                (system.initial if formula.free else system.static).append(formula)
            elif formula.op == "always" and reads_two_states(formula.args[0]):
                for part in conjuncts(formula.args):
                    (system.step if part.ahead else system.invariant).append(part)
            else:
                system.left_out.append((constraint, formula))
    return system


def reads_one_state(term: Term) -> bool:
    return not term.on_lasso and not term.ahead


def is_guard(rule: Term) -> bool:
    """Whether it is a part of a step that reads only the step's first state."""
    return rule.op == "step" and reads_one_state(rule.args[0])


def reads_two_states(term: Term) -> bool:
    """At most: a state and the next."""
    return not term.on_lasso and term.ahead <= 1


def is_goal(formula: Term, positive: bool = True) -> bool:
    """Whether it is made by `and` and `or` of `eventually P` and `P`, where P reads one state."""
    if reads_one_state(formula):
        return True
    if formula.op == "not":
        return is_goal(formula.args[0], not positive)
    if formula.op == "always":
        return not positive and reads_one_state(formula.args[0])
    return formula.op == "and" and all(is_goal(part, positive) for part in formula.args)


def most_telling(goals: Sequence[Term]) -> Term:
    """Of goals that must all hold: the last that waits for something, or the first that varies.

    The others include rules such as "a witness has a value only if its alternative is taken".
    """
    awaiting = [goal for goal in goals if _awaits(goal, True)]
    return awaiting[-1] if awaiting else max(goals, key=lambda goal: goal.free)


def _awaits(goal: Term, positive: bool) -> bool:
    if not goal.on_lasso or goal.op == "always":
        return goal.on_lasso
    if goal.op == "not":
        return _awaits(goal.args[0], not positive)
    return (any if positive else all)(_awaits(part, positive) for part in goal.args)


def _relations(terms: Iterable[Term]) -> dict[Term, None]:
    return dict.fromkeys(term for term in subterms(terms) if term.op == "relation")
