"""Finite-path semantics for a check: is there a bad prefix, whatever would come after it?

The path is the first states of a lasso, marked by the flag `ON_PATH`. A formula holds *strongly* if
the path alone proves it, and *weakly* if the path alone does not refute it. So `eventually P` holds
weakly on every path, and strongly on one that reaches P.
"""

from __future__ import annotations

from dataclasses import replace
from functools import cache
from math import inf

from alloy_kernel.diagnostics import BUILT_IN
from alloy_kernel.logic.problem import Constraint, Problem
from alloy_kernel.logic.terms import FORMULA, VARYING, Relation, Term
from alloy_kernel.semantics.typed import Sig

ON_PATH = Sig("on the path", BUILT_IN, is_var=True)  # not empty in the path's states


def on_paths(problem: Problem) -> Problem:
    """Reads the facts weakly and the negated assertion strongly. Needs `lower(as_system=...)`."""
    build, command = problem.build, problem.command
    own_atom = build.atoms(frozenset([(problem.atom_count,)]))
    flag = build.relation(Relation(ON_PATH.name, own_atom, varies=True))
    on_path = build.some(flag)
    read = _Reader(problem, on_path).read
    rules = [
        replace(rule, formula=read(rule.formula, rule.kind == "command"))
        for rule in problem.constraints
    ]
    has_no_gap = build.always(build.implies(build.next(on_path), on_path))
    for formula in (on_path, has_no_gap, build.eventually(build.not_(on_path))):
        rules.append(Constraint("structure", command, command.span, formula))
    return replace(
        problem,
        atom_count=problem.atom_count + 1,
        meanings={**problem.meanings, ON_PATH: flag},
        constraints=rules,
    )


class _Reader:
    def __init__(self, problem: Problem, on_path: Term) -> None:
        self._build, self._premises, self._on_path = problem.build, problem.premises, on_path
        self.read = cache(self._read)
        self._reach = cache(self._reach_of)

    def _reach_of(self, term: Term) -> float:
        """How many states past its own a term may read."""
        if term.op in ("always", "until"):
            return inf
        own = max((self._reach(arg) for arg in term.args if arg.free & VARYING), default=0)
        return max(own, 1) if term.op == "step" else own + (term.op == "next")

    def _where(self, condition: Term, formula: Term, strongly: bool) -> Term:
        """The formula; or, past the path's end, false if read strongly and true if weakly."""
        build = self._build
        return build.and_(condition, formula) if strongly else build.implies(condition, formula)

    def _read(self, formula: Term, strongly: bool) -> Term:
        """The formula, read strongly or weakly, in a state that is on the path."""
        build, args, on_path = self._build, formula.args, self._on_path
        reach = self._reach(formula)
        if not reach:
            return formula
        strongly = strongly and formula not in self._premises

        def part(index: int) -> Term:
            return self.read(args[index], strongly)

        match formula.op:
            case "not":
                return build.not_(self.read(args[0], not strongly))
            case "and":
                return build.all_of(map(part, range(len(args))))
            case "iff":
                both_ways = build.and_(build.implies(*args), build.implies(*args[::-1]))
                return self.read(both_ways, strongly)
            case "forall" | "choose" | "every" if not self._reach(args[0]):
                slot, tag = formula.data
                return build.binder(formula.op, FORMULA, slot, args[0], part(1), tag)
            case "next":
                return build.next(self._where(on_path, part(0), strongly))
            case "step":
                return self._where(build.next(on_path), part(0), strongly)
            case "always":
                return build.false if strongly else build.always(build.implies(on_path, part(0)))
            case "until":
                return build.temporal("until", part(0), self._where(on_path, part(1), strongly))
            case "since" | "before":
                return build.temporal(formula.op, *map(part, range(len(args))))
        if reach == inf:
            return build.signed(build.false, strongly)
        for _ in range(int(reach)):
            on_path = build.next(on_path)
        return self._where(on_path, formula, strongly)
