"""Finds the equations by which a rule assigns a whole relation, such as `Held' = Held + k`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from alloy_kernel.instances.naming import is_single
from alloy_kernel.logic.terms import Relation, Term
from alloy_kernel.sat.gates import TRUE
from alloy_kernel.semantics.typed import Field
from alloy_kernel.systems.replay.path_terms import PathTerms


class Assigned(NamedTuple):
    relation: Relation
    owner: Term | None  # the `one sig` whose field it is, if the value lacks that column
    value: Term  # a set or a number


class Equations:
    """Those about the state in which a rule is read, or with `is_step` about the next."""

    def __init__(self, terms: PathTerms, is_step: bool) -> None:
        self._terms = terms
        self._build = build = terms.problem.build
        meanings = terms.problem.meanings
        later: Callable[[Term], Term] = build.next if is_step else lambda term: term
        self._is_step = is_step
        self._targets: dict[Term, tuple[Relation, Term | None]] = {}
        for relation, name in terms.stored.items():
            whole = meanings[name]
            self._targets[later(whole)] = relation, None
            if isinstance(name, Field) and is_single(name.sig):
                owner = meanings[name.sig]
                for spelling in (later(build.join(owner, whole)), build.join(owner, later(whole))):
                    self._targets[spelling] = relation, owner

    def implied(self, formula: Term, truth: Callable[[Term], int]) -> Iterator[Assigned]:
        """`truth` translates a condition, which picks a branch if it is a constant."""
        targets, args = self._targets, formula.args
        match formula.op:
            case "and":
                for part in args:
                    yield from self.implied(part, truth)
            case "equal" | "holds":
                for target, value in (args, args[::-1]):
                    if target in targets:
                        yield Assigned(*targets[target], value)
            case "not" if args[0].op == "some" and (target := args[0].args[0]) in targets:
                yield Assigned(*targets[target], self._build.nothing(target.sort))
            case "not" if args[0].op == "and" and self._is_step:
                ways = [self._build.not_(part) for part in args[0].args]
                ways = [way for way in ways if not self._is_ruled_out(way, truth)]
                if len(ways) == 1:
                    yield from self.implied(ways[0], truth)

    def _is_ruled_out(self, way: Term, truth: Callable[[Term], int]) -> bool:
        parts = way.args if way.op == "and" else (way,)
        return any(not self._terms.primes(part) and truth(part) == -TRUE for part in parts)
