"""Finds the rules that must give way for a refused example to be completed."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from alloy_kernel.analysis.examples.example_bounds import stored_relation
from alloy_kernel.analysis.examples.example_reading import Example
from alloy_kernel.analysis.examples.lazy_encoding import LazyEncoding, lazily_first
from alloy_kernel.instances.trace import Trace
from alloy_kernel.logic.problem import Constraint, Problem
from alloy_kernel.logic.terms import Term, conjuncts
from alloy_kernel.sat.encoding import Encoding
from alloy_kernel.sat.gates import FALSE, TRUE
from alloy_kernel.sat.solving.watch import Watch
from alloy_kernel.search.decode import Solution, decode
from alloy_kernel.search.shortest import lengths
from alloy_kernel.semantics.typed import INT

_CONFLICTS = 5_000  # for each question


class Yielding(NamedTuple):
    """A rule that cannot hold with the example and all the `others`, though with any fewer."""

    rule: Constraint
    others: list[Constraint]
    is_constant: bool = False  # false whatever the solver fills in


class Blame(NamedTuple):
    yieldings: list[Yielding]
    trace: Trace  # has the example's tuples; if complete, it keeps all that did not give way
    is_complete: bool  # False if the effort ran out on some question

    @property
    def rule_count(self) -> int:
        """Of the rules that gave way, each once, in however many states."""
        return len({(each.rule.kind, each.rule.span) for each in self.yieldings})


def blame(example: Example, problem: Problem, watch: Watch) -> Blame | None:
    """Takes the last rule out of one minimal conflict after another, until there is none.

    A rule that is broken by itself is a minimal conflict alone, so none of those is missed.
    """
    _forget_multiplicities(problem)
    structure = [rule.formula for rule in problem.constraints if rule.kind == "structure"]
    return lazily_first(partial(_blame_in, example), problem, watch, structure)


def _blame_in(example: Example, encoding: LazyEncoding) -> Blame | None:
    length = lengths(encoding)[-1]
    encoding.require(encoding.goal(length), encoding.canonical(length))
    if example.loop is not None:
        encoding.require(encoding.translator.lasso.loops(length)[example.loop])
    yieldings, rules = [], {}
    for rule, switch in _switches(encoding, length):
        if switch == FALSE:
            yieldings.append(Yielding(rule, [], is_constant=True))
        elif switch != TRUE:
            rules[switch] = rule
    sparse = [-cell for cell in encoding.cells(length, length)]
    is_complete = True
    while not (
        answer := encoding.solve(list(rules), _CONFLICTS if rules else None, sparse)
    ).outcome:
        if answer.outcome is None:  # what has been found so far is still so
            is_complete, rules = False, {}
            continue
        core, is_minimal = _minimal(encoding, [x for x in rules if x in answer.literals])
        if not core:
            return None
        is_complete &= is_minimal
        yieldings.append(Yielding(rules.pop(core[-1]), [rules[each] for each in core[:-1]]))
    trace = decode(encoding, Solution(length, frozenset(answer.literals)))
    states = (
        {name: value if (given := example.given.value(name, at)) is None else given
         for name, value in state.items()}
        for at, state in enumerate(trace.states)
    )  # fmt: skip
    return Blame(yieldings, replace(trace, states=tuple(states)), is_complete)


def _forget_multiplicities(problem: Problem) -> None:
    """`lone` is then a rule like any other. A number stays one number: a set is too costly."""
    for field in problem.module.fields:
        is_number = any(INT in product for product in field.type.products)
        if (relation := stored_relation(problem, field)) and not (
            is_number and (problem.in_binary or (field.is_var and not relation.given))
        ):
            relation.unique = 0


def _switches(encoding: LazyEncoding, length: int) -> Iterator[tuple[Constraint, int]]:
    """Declarations first, then facts in the order of time. An `always` comes state by state."""
    parts: list[tuple[Constraint, Term, int]] = []
    for rule in encoding.problem.constraints:
        for part in conjuncts([rule.formula] * (rule.kind != "structure")):
            if part.op == "always" and not part.args[0].on_lasso:
                parts += ((rule, part.args[0], at) for at in range(length))
            else:
                parts.append((rule, part, 0))
    parts.sort(key=lambda each: (each[0].kind.endswith("fact"), each[1].on_lasso, each[2]))
    return ((rule, encoding.switch(part, at, length)) for rule, part, at in parts)


def _minimal(encoding: Encoding, untried: list[int]) -> tuple[list[int], bool]:
    """A part of a core, in its order, and whether each switch was shown to be needed."""
    needed: list[int] = []
    is_minimal = True
    while untried:
        candidate = untried.pop()  # the later ones first, which leaves the earliest fault
        answer = encoding.solve(untried + needed, _CONFLICTS)
        if answer.outcome is False:
            untried = [each for each in untried if each in answer.literals]
        else:
            needed.insert(0, candidate)
            is_minimal &= answer.outcome is not None
    return needed, is_minimal
