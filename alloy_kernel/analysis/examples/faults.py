"""Evaluates every declaration and fact in a refused example, and finds the tuples at fault."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

from alloy_kernel.analysis.evidence import find_evidence
from alloy_kernel.analysis.why import Place, Quote, Reason, explain_with
from alloy_kernel.instances.confirm import declaration_of, rules_of
from alloy_kernel.instances.evaluation.relations import ALLOWS, EMPTY
from alloy_kernel.instances.evaluator import Evaluator
from alloy_kernel.instances.trace import Atom, Row, Tuples, is_internal, own_atoms
from alloy_kernel.logic.problem import Constraint, Kind, Problem
from alloy_kernel.search.rewriting import conjunction
from alloy_kernel.semantics import typed
from alloy_kernel.semantics.library import is_in_library
from alloy_kernel.semantics.typed import Claim, Expr, Field, Function, Sig

if TYPE_CHECKING:
    from alloy_kernel.analysis.examples.blame import Blame, Yielding

_MOST_FOLLOWED = 24  # cases of one formula whose tuples are traced


class Offence(NamedTuple):
    """Tuples, and the words that go before them: "not in `Person`"."""

    what: str
    rows: Tuples
    state: int | None  # None if it is the same in all
    relation: Sig | Field | None = None  # that holds the tuples


@dataclass(frozen=True)
class Broken:
    rule: Constraint
    offences: Sequence[Offence] = ()
    reason: Reason | None = None
    others: Sequence[Constraint] = ()  # if any, the rule fails only together with them


class Findings(NamedTuple):
    broken: list[Broken]
    is_complete: bool
    may_lack_room: bool = False  # a larger scope than we chose might let a rule hold
    narrow_width: int | None = None  # with so few bits, the example is allowed


def find_faults(blame: Blame, problem: Problem, tick: Callable[[], None]) -> Findings:
    found = []
    for each in _Inspection(blame, problem, tick).broken():
        own = [y for y in blame.yieldings if y.rule.owner is each.rule.owner]
        if not own and not blame.is_complete:
            continue
        conflicts = map(_partners, [y for y in own if _is_alike(y.rule, each.rule)] or own)
        found.append(replace(each, others=min(conflicts, key=len, default=[])))
    # A scope has no formula to evaluate, and a rule may have given way before another did.
    owners = {each.rule.owner for each in found}
    for yielding in blame.yieldings:
        rule, others = yielding.rule, _partners(yielding)
        if rule.owner not in owners and (others or rule.kind.endswith("scope") or not found):
            owners.add(rule.owner)
            found.append(Broken(rule, others=others))
    return Findings(found, blame.is_complete)


def _partners(yielding: Yielding) -> list[Constraint]:
    """The other rules of a conflict, where one rule may take part for several states."""
    rule = yielding.rule
    others = (each for each in yielding.others if each.span != rule.span or each.kind != rule.kind)
    return list(dict.fromkeys(others))


def _is_alike(rule: Constraint, part: Constraint) -> bool:
    one, other = rule.span, part.span
    overlaps = one.source is other.source and one.start < other.end and other.start < one.end
    return overlaps and rule.kind == part.kind


class _Inspection:
    def __init__(self, blame: Blame, problem: Problem, tick: Callable[[], None]) -> None:
        self._trace, self._false = blame.trace, problem.build.false
        self._evaluator = Evaluator(blame.trace)
        self._world = self._evaluator.world
        self._world.tick, self._world.is_orderly = tick, True
        # Positions are shared among the rules, so the loop is unrolled as far as any needs.
        rules = [rule.formula for rule in rules_of(problem.module)]
        self._everything = conjunction(problem.command.span, rules)
        self._evaluator.unroll_for(self._everything)
        self._yielded = {each.rule.owner for each in blame.yieldings}
        self._length = blame.trace.given.length if blame.trace.given else 1

    def broken(self) -> Iterator[Broken]:
        module = self._trace.module
        for sig in module.sigs:
            yield from self._declaration(sig, self._sig_offences)
            for field in sig.fields:
                yield from self._declaration(field, self._field_offences)
        for sig in module.sigs:
            for fact in sig.facts:
                places = [
                    Place({sig.this: frozenset([row])}, position)
                    for position in self._world.future(0)
                    for row in sorted(self._world.states[position][sig], key=str)
                ]
                yield from self._fact("appended-fact", sig, fact, places)
        for claim in module.facts:
            yield from self._fact("fact", claim, claim.body, [Place({}, 0)])

    def _declaration(
        self, owner: Sig | Field, offences: Callable[..., Iterator[tuple[Kind, str, Tuples]]]
    ) -> Iterator[Broken]:
        found: dict[Kind, dict[tuple[str, Tuples], list[int]]] = defaultdict(dict)
        for state in range(len(self._trace.states)):
            for kind, what, rows in offences(owner, state):
                if rows or kind == "multiplicity":
                    found[kind].setdefault((what, rows), []).append(state)
        span = owner.declaration if isinstance(owner, Field) else owner.span
        for kind, entries in found.items():
            listed = [
                Offence(*entry, None if len(states) == len(self._trace.states) else state, owner)
                for entry, states in entries.items()
                for state in states[:1]
            ]
            yield Broken(Constraint(kind, owner, span, self._false), self._stated_first(listed))

    def _stated_first(self, offences: list[Offence]) -> list[Offence]:
        """What follows the example's last state matters only if nothing before it is wrong."""
        return [each for each in offences if (each.state or 0) < self._length] or offences[:1]

    def _sig_offences(self, sig: Sig, at: int) -> Iterator[tuple[Kind, str, Tuples]]:
        states = self._trace.states
        atoms = states[at][sig]
        if parents := [sig.parent] if sig.parent else sig.subset_of:
            names = " + ".join(each.name for each in parents)
            values = [self._value(typed.Name(sig.span, sig.this.type, p), {}, at) for p in parents]
            strays = frozenset(row for row in atoms if not any(row in each for each in values))
            yield "hierarchy", f"in `{sig.name}`, but not in `{names}`", strays
            if sig.equals_parents:
                yield "hierarchy", f"in `{names}` only", EMPTY.union(*values) - atoms
        roots = [each for each in self._trace.module.sigs if not each.parent and not each.subset_of]
        siblings = sig.parent.children if sig.parent else roots
        for other in siblings[: siblings.index(sig)] if sig in siblings else ():
            shared = atoms & EMPTY.union(*[state[other] for state in states])
            yield "hierarchy", f"in both `{other.name}` and `{sig.name}`", shared
        if sig.is_abstract and sig.children:
            yield "abstract", "in no signature that extends it", own_atoms(states[at], sig)
        if not ALLOWS[sig.multiplicity](len(atoms)):
            yield "multiplicity", "its atoms are", atoms

    def _field_offences(self, field: Field, at: int) -> Iterator[tuple[Kind, str, Tuples]]:
        state, formula = self._trace.states[at], declaration_of(field)
        rows, owners, this = state[field], state[field.sig], field.sig.this
        strays = frozenset(row for row in rows if row[:1] not in owners)
        yield "field", f"the first atom is not in `{field.sig.name}`", strays
        images: dict[Row, list[Row]] = defaultdict(list)
        for row in rows:
            images[row[:1]].append(row)
        outside, miscounted, lacking = set[Row](), set[Row](), set[Row]()
        for owner in owners:
            bindings = {this: frozenset([owner])}
            if self._evaluator.value(formula, bindings, at) is not True:
                bound = self._value(field.bound, bindings, at)
                beyond = [row for row in images[owner] if row[1:] not in bound]
                outside.update(beyond)
                miscounted.update(() if beyond else images[owner])
                lacking.update(() if images[owner] else [owner])
        yield "field", "not what it allows", frozenset(outside)
        is_sequence = any(typed.SEQ_INT in product for product in field.type.products)
        miscount = "an index is skipped or repeated" if is_sequence else "too many, or too few"
        yield "field", miscount, frozenset(miscounted)
        yield "field", f"`{field.name}` is empty for", frozenset(lacking)
        for other in field.disjoint_from:
            yield "disj", f"also in `{other.name}`", rows & state[other]
        if field.has_disjoint_values:
            uses = Counter(row[1:] for row in rows)
            yield "disj", "a value is shared", frozenset(r for r in rows if uses[r[1:]] > 1)

    def _value(self, node: Expr, bindings: dict[typed.Var, Tuples], at: int) -> Tuples:
        value = self._evaluator.value(node, dict(bindings), at)
        return frozenset([(value,)]) if isinstance(value, int) else value or EMPTY

    def _fact(
        self, kind: Kind, owner: Sig | Claim, formula: Expr, places: list[Place]
    ) -> Iterator[Broken]:
        """One for each false formula of a block."""
        formula = typed.unwrapped(formula)
        if isinstance(formula, typed.Nary) and formula.op == "and":
            for part in formula.operands:
                yield from self._fact(kind, owner, part, places)
            return
        is_suspect = owner in self._yielded
        failing = [at for at in places if self._fails(formula, at, is_suspect)]
        if not failing:
            return
        cases = [case for at in failing for case in self._cases(formula, at, is_suspect)]
        cases = [case for case in cases if case[1].position < self._length] or cases[:1]
        reason = explain_with(self._evaluator, formula, *failing[0])
        offences = sorted(self._culprits(cases), key=lambda each: each.state or 0)
        offences += () if is_in_library(formula.span) else self._bindings(cases)
        if isinstance(owner, Sig):
            this = typed.Name(owner.span, owner.this.type, owner.this)
            value = failing[0].bindings[owner.this]
            reason = replace(reason, given=(Quote("this", this, failing[0], value),))
        rule = Constraint(kind, owner, formula.span, self._false)
        yield Broken(rule, offences, None if is_in_library(formula.span) else reason)

    def _fails(self, formula: Expr, place: Place, is_suspect: bool) -> bool:
        truth = self._evaluator.value(formula, *place)
        return truth is False or (truth is None and is_suspect)

    def _cases(
        self,
        formula: Expr,
        place: Place,
        is_suspect: bool,
        calls: frozenset[Function] = frozenset(),
    ) -> Iterator[tuple[Expr, Place]]:
        """Of a formula that fails, each innermost part to blame, under every binding."""
        formula, (bindings, position) = typed.unwrapped(formula), place
        parts: list[tuple[Expr, Place]] = []
        match formula:
            case typed.Nary(op="and"):
                parts = [(part, place) for part in formula.operands]
            case typed.Unary(op="always"):
                parts = [
                    (formula.operand, Place(bindings, t)) for t in self._world.future(position)
                ]
            case typed.Call(function=function) if function not in calls:
                calls |= {function}
                inner = self._evaluator.substitute(function.variables, formula.arguments, bindings)
                parts = [(function.body, Place(inner, position))] * (
                    not is_in_library(function.span)
                )
            case typed.Quantified(op="all" | "no"):
                body = formula.body
                if formula.op == "no":
                    body = typed.Unary(body.span, body.type, "not", body)
                every = self._evaluator.each_binding(formula, bindings, position)
                parts = [(body, Place(each, position)) for each in every]
        failing = [part for part in parts if self._fails(*part, is_suspect)]
        for part in failing:
            yield from self._cases(*part, is_suspect, calls)
        if not failing:
            yield formula, place

    def _culprits(self, cases: list[tuple[Expr, Place]]) -> Iterator[Offence]:
        """The stored tuples behind the cases. A signature's atoms only if no field has any."""
        found: dict[tuple[Sig | Field, int | None], set[Row]] = defaultdict(set)
        reasons = tuple(explain_with(self._evaluator, f, *at) for f, at in cases[:_MOST_FOLLOWED])
        group = Reason(self._everything, Place({}, 0), 0, False, because=reasons)
        for (relation, state), rows in find_evidence(self._trace, group).rows.items():
            if not isinstance(relation, Function):
                found[relation, state if relation.is_var else None] |= rows
        keys = [key for key in found if isinstance(key[0], Field) or key[0].is_var] or list(found)
        for relation, at in keys:
            is_order = isinstance(relation, Field) and is_internal(relation)
            name = relation.name.lower() if is_order else relation.name
            tuples = frozenset(row[is_order:] for row in found[relation, at])
            yield Offence(f"at fault in `{name}`", tuples, at, relation)

    def _bindings(self, cases: list[tuple[Expr, Place]]) -> Iterator[Offence]:
        """The atoms for which the formula is false."""
        found: dict[tuple[str, int], set[Row]] = defaultdict(set)
        for _, (bindings, position) in cases:
            atoms: dict[str, Atom] = {
                variable.name: row[0]
                for variable, value in bindings.items()
                if isinstance(value, frozenset) and len(value) == 1
                for row in value
                if len(row) == 1
            }
            key = " -> ".join(atoms), self._world.state_number(position)
            found[key].update([tuple(atoms.values())] if atoms else [])
        is_timed = len(self._trace.states) > 1
        for (names, state), rows in found.items():
            if names or is_timed:
                what = f"false for `{names}`" if names else "false"
                yield Offence(what, frozenset(rows), state if is_timed else None)
