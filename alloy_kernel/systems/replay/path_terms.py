"""The rules of a path, lowered in a scope that holds a log's atoms."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, reduce
from typing import NamedTuple

from alloy_kernel.diagnostics import Span
from alloy_kernel.instances.trace import Ints
from alloy_kernel.logic.builder import Builder
from alloy_kernel.logic.terms import VARYING, Relation, Term, conjuncts, subterms
from alloy_kernel.search.named_atoms import PinnedAtoms, lower_with_names
from alloy_kernel.search.rewriting import conjunction
from alloy_kernel.semantics import typed
from alloy_kernel.semantics.typed import FORMULA, NONE, Claim, Expr, Field, Sig, Type, Var
from alloy_kernel.systems.replay.events import Log
from alloy_kernel.systems.replay.path_rules import PathRules
from alloy_kernel.systems.transitions import reads_one_state

FIRST_ROOM = 3


class Sizes(NamedTuple):
    """What the scope leaves to us."""

    room: int  # for atoms that the log does not name
    width: int  # the least
    strings: int = 0  # that neither the log nor the model has


class OpenTerm(NamedTuple):
    """A formula to be read in a state, with a slot for each argument and an empty one after."""

    term: Term
    slots: Sequence[tuple[int, int]] = ()  # each with its arity
    choices: Sequence[Term] = ()  # whose variables are free in it too, outermost first


class PathTerms:
    def __init__(self, rules: PathRules, log: Log, ints: Ints, sizes: Sizes) -> None:
        self.sizes = sizes
        span = rules.machine.span
        invocations = dict.fromkeys(event.invocation for event in log.events)
        invariants = [each.body for each in rules.invariants]
        parts = [rules.initial, rules.lasting, invariants]
        opened = [_Opened(span, conjunction(span, each), ()) for each in parts]
        opened += (_Opened(span, *rules.step(invocation)) for invocation in invocations)
        far = [Claim(None, each.span, each) for each in rules.far]
        module = replace(rules.module, facts=[*(each.claim for each in opened), *far])
        command = replace(rules.machine.command, kind="run")
        picked = frozenset(v for decls in rules.binders for decl in decls for v in decl.variables)
        problem = lower_with_names(module, command, log.naming, ints, *sizes, arguments=picked)
        self.problem = problem
        self.atoms = PinnedAtoms(problem, log.naming, log.spans.__getitem__)
        owned = {
            each: [r.formula for r in problem.constraints if r.owner is each]
            for each in module.facts
        }
        self.initial, self.lasting, self.invariant, *steps = (
            each.rule(owned[each.claim]) for each in opened
        )
        self.steps = {
            invocation: _choosing_first(step, problem.build)
            for invocation, step in zip(invocations, steps, strict=True)
        }
        self.far = [term for claim in far for term in owned[claim]]
        # A declaration that reads other states is among the `rules` already.
        declared = conjuncts(r.formula for r in problem.constraints if r.kind != "fact")
        bodies = (each.args[0] if each.op == "always" else each for each in declared)
        self.declared = list(dict.fromkeys(filter(reads_one_state, bodies)))
        own = [each.term for each in (self.initial, self.lasting, self.invariant, *steps)]
        terms = list(subterms([*problem.meanings.values(), *self.declared, *own]))
        self.static: list[Term] = [t for t in terms if t.op == "relation" and not t.free]
        self.varying = [name for name, term in problem.meanings.items() if term.free & VARYING]
        self.stored: dict[Relation, Sig | Field] = {
            term.data: name
            for name in reversed(self.varying)
            if (term := problem.meanings[name]).op == "relation"
        }
        past = [term for term in terms if term.op in ("since", "before")]
        self.reads_past = bool(past)
        self.primes = cache(self._primes)
        self.margin = max(map(self.primes, past), default=0)  # how far ahead a past operator reads

    def _primes(self, term: Term) -> int:
        return (term.op == "next") + max(map(self.primes, term.args), default=0)


def _choosing_first(rule: OpenTerm, build: Builder) -> OpenTerm:
    """Takes a hidden argument's choice out of a step, so that the equations under it are found."""
    parts = conjuncts([rule.term])
    for at, part in enumerate(parts):
        if part.op == "choose" and not rule.term.free >> part.data[0] & 1:
            term = build.all_of([*parts[:at], part.args[1], *parts[at + 1 :]])
            return _choosing_first(OpenTerm(term, rule.slots, (*rule.choices, part)), build)
    return rule


class _Opened:
    """A formula with free variables is lowered as `always some x: set …, end: set none | formula`.

    That gives each variable a slot, and leaves each existential to be chosen state by state.
    """

    def __init__(self, span: Span, formula: Expr, arguments: tuple[Var, ...]) -> None:
        nothing: Expr = typed.Name(span, Type(((NONE,),)), NONE)
        self._variables = [*arguments, Var("end", span, nothing.type)]

        def times(left: Expr, right: Expr) -> Expr:
            return typed.Arrow(span, Type(((NONE,) * (left.type.arity + 1),)), left, right)

        decls = tuple(
            typed.Decl((each,), typed.Unary(span, bound.type, "set_of", bound))
            for each in self._variables
            for bound in [reduce(times, [nothing] * each.type.arity)]
        )
        some = typed.Quantified(span, FORMULA, "some", decls, formula)
        self.claim = Claim(None, span, typed.Unary(span, FORMULA, "always", some))

    def rule(self, lowered: list[Term]) -> OpenTerm:
        binders = {t.data[1][0]: t for t in subterms(lowered) if t.op == "choose"}
        if self._variables[-1] not in binders:  # it is false, whatever they are
            return OpenTerm(lowered[0].args[0] if lowered[0].op == "always" else lowered[0])
        slots = [(binders[each].data[0], each.type.arity) for each in self._variables]
        return OpenTerm(binders[self._variables[-1]].args[1], slots)
