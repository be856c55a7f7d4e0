"""A problem read as a transition system: what it says of first states, all states and steps."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from alloy_kernel.logic.problem import Constraint, Problem
from alloy_kernel.logic.terms import Term, conjuncts, subterms


@dataclass
class System:
    """A problem's constraints, sorted by the states that they read.

    What reads more than a state and the next, such as fairness, is `left_out`. The system then has
    more traces than the problem does.
    """

    problem: Problem
    formulas: list[Term]  # of the constraints, whole
    static: list[Term] = field(default_factory=list)
    initial: list[Term] = field(default_factory=list)
    invariant: list[Term] = field(default_factory=list)
    step: list[Term] = field(default_factory=list)
    left_out: list[tuple[Constraint, Term]] = field(default_factory=list)

    def relations(self, goals: Iterable[Term]) -> tuple[list[Term], list[Term]]:
        """The state variables: the model's own relations, and then the skolems to remember.

        A skolem that only the initial condition reads, or only a goal, need not be remembered.
        """
        own = _relations(self.problem.meanings.values())
        in_goals = _relations(goals)
        shared = [each for each in _relations(self.initial) if each in in_goals]
        remembered = dict.fromkeys([*_relations([*self.invariant, *self.step]), *shared])
        return list(own), [each for each in remembered if each not in own]


def system_of(problem: Problem, constraints: Sequence[Constraint]) -> System:
    """Sorts the constraints. In `always (n < 3 and n' = 0)`, `n < 3` is a guard and no invariant.

    The two can be told apart only in a problem that was lowered with `as_system`.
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
    """Whether it reads at most a state and the next."""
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
    """Picks the one conjunct of a goal for which the search of the states will look.

    That search tests one state at a time, but the parts of `eventually P and eventually Q` may hold
    in different states. Any one part is necessary, so the choice can only cost a proof, never make
    a false one. A part with no `eventually` may be just a rule about a skolem, so the last
    `eventually` is taken, or else the first part that depends on the state.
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
