"""Skolemization: lowers a formula that must hold, and lets the solver choose its existentials.

An outermost existential becomes a skolem relation, called a witness. One under `all` or `always`
becomes a "choose" term, which gets new solver inputs for each binding and state.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import reduce
from math import prod
from typing import Literal, NamedTuple

from alloy_kernel.diagnostics import Span
from alloy_kernel.logic.lower_expressions import ExpressionLowerer, Postponed, SlotFrame, bindings
from alloy_kernel.logic.switches import SWITCHES
from alloy_kernel.logic.terms import FORMULA, PARTIAL, VARYING, Relation, Term, conjuncts, subterms
from alloy_kernel.semantics import typed
from alloy_kernel.semantics.library import is_in_library
from alloy_kernel.semantics.quoting import declarations_span
from alloy_kernel.semantics.typed import Expr, Var

# "now": read once, in the first state. "later": read once, in some state. "often": many times.
When = Literal["now", "later", "often"]


@dataclass(frozen=True)
class Skolem:
    name: str
    variable: Var
    term: Term
    is_atom: bool


class Site(NamedTuple):
    """The context of a subformula. `positive` is its polarity; `owner` prefixes skolem names."""

    frame: SlotFrame
    owner: str
    positive: bool = True
    when: When = "now"

    def flipped(self) -> Site:
        return Site(self.frame, self.owner, not self.positive, self.when)

    def within(self, frame: SlotFrame) -> Site:
        return Site(frame, self.owner, self.positive, self.when)

    def at(self, when: When) -> Site:
        return self if self.when == "often" else Site(self.frame, self.owner, self.positive, when)


Parts = Iterator[tuple[Span, Term]]


class Skolemizer:
    def __init__(
        self,
        expressions: ExpressionLowerer,
        every_atom: Term,
        atoms_in: Callable[[typed.Type], int],
        itemize: bool,
        as_system: bool,
        arguments: frozenset[Var],
    ) -> None:
        """With `itemize`, conjunctions are split even where they hold no existential.

        With `as_system`, steps are marked as such: in facts, and in an assertion's premise.
        `arguments` are variables that pick one step, and are sooner chosen than expanded.
        """
        self._arguments = arguments
        self._expressions = expressions
        self._build = expressions.build
        self._every_atom = every_atom
        self._atoms_in = atoms_in
        self._splits = itemize or as_system
        self._as_system = as_system
        self.marks_steps = False
        self.premises: set[Term] = set()  # the conjuncts of premises that describe steps
        self._has_existential: dict[tuple[Expr, bool], bool] = {}
        self._calls: dict[tuple[object, ...], list[tuple[Span, Term]]] = {}
        self.skolems: list[Skolem] = []

    def parts(self, node: Expr, site: Site) -> Parts:
        """Conjuncts that together say `node`, or its negation, each with its text."""
        expressions, build = self._expressions, self._build
        if not (self._splits or self._holds_existential(node, site.positive)):
            yield self._plain(node, site)
            return
        match node:
            case typed.Unary(op="not") if self._is_premise(site):
                yield from self._premise(node.operand, site.flipped(), has_goals=True)
            case typed.Unary(op="not"):
                yield from self._quoting(node, self.parts(node.operand, site.flipped()))
            case typed.Unary(op="always" | "eventually" | "after"):
                yield from self._quoting(node, self._in_time(node, site))
            case typed.Nary(op="and" | "or"):
                branches = [(operand, site) for operand in node.operands]
                yield from self._connect(node, branches, (node.op == "and") == site.positive)
            case typed.Binary(op="implies") if self._is_premise(site):
                yield from self._premise(node.left, site.flipped())
                yield from self.parts(node.right, site)
            case typed.Binary(op="implies"):
                branches = [(node.left, site.flipped()), (node.right, site)]
                yield from self._connect(node, branches, not site.positive)
            case typed.Conditional():
                condition = expressions.value(node.condition, site.frame)
                cases = [(condition, node.then), (build.not_(condition), node.otherwise)]
                rules = [(case, self._branch(body, site)) for case, body in cases]
                combine = build.implies if site.positive else build.and_
                join = build.all_of if site.positive else build.any_of
                formula = join([combine(case, body) for case, (body, _) in rules])
                yield node.span, build.and_(formula, *[tidy for _, (_, tidy) in rules])
            case typed.Let():
                inner = expressions.enter_let(node, site.frame)
                yield from self.parts(node.body, site.within(inner))
            case typed.Name(target=Var() as variable):
                named = site.frame.values[variable]
                assert isinstance(named, Postponed)
                expressions.count_unfolding(node)
                frame = SlotFrame(named.frame.values, site.frame.depth)
                yield from self.parts(named.node, site.within(frame))
            case typed.Call():
                yield from self._call(node, site)
            case typed.Quantified(op="all" | "some" | "no"):
                yield from self._quantified(node, site)
            case _:
                yield self._plain(node, site)

    def _plain(self, node: Expr, site: Site) -> tuple[Span, Term]:
        formula = self._expressions.value(node, site.frame)
        return node.span, self._build.signed(formula, site.positive)

    def _is_premise(self, site: Site) -> bool:
        is_assumed = not site.positive and site.when == "now"
        return self._as_system and is_assumed and not self.marks_steps

    def _premise(self, node: Expr, site: Site, has_goals: bool = False) -> Parts:
        """The conjuncts of an assertion's premise, which join `premises` if they describe steps.

        `has_goals` is for `not (system and eventually bad)`, whose `eventually` is no premise.
        """
        self.marks_steps = True
        parts = [(span, f) for span, whole in self.parts(node, site) for f in conjuncts([whole])]
        self.marks_steps = False
        formulas = [formula for _, formula in parts]
        if any(term.op == "step" for term in subterms(formulas)):
            self.premises.update(f for f in formulas if not (has_goals and _is_eventuality(f)))
        yield from parts

    def each_state(self, node: Expr, site: Site) -> Parts:
        """The parts of a formula that is to hold in every state."""
        site = site.at("often")
        if not self.marks_steps:
            return self.parts(node, site)
        step = self._build.step
        return ((span, step(f) if is_step else f) for span, f, is_step in self._rules(node, site))

    def _rules(self, node: Expr, site: Site) -> Iterator[tuple[Span, Term, bool]]:
        """Each conjunct under an `always`, and whether it constrains a step or a single state.

        In `always (lone Inside and step)`, `lone Inside` is about a state. All of the predicate
        `step` is about a step, even a guard in it that reads no next state.
        """
        build = self._build
        match node if site.positive else None:
            case typed.Nary(op="and", operands=operands):
                for operand in operands:
                    yield from self._rules(operand, site)
            case typed.Binary(op="implies", left=left, right=right):
                otherwise = self._whole(left, site.flipped())
                for span, rule, is_step in self._rules(right, site):
                    yield span, build.or_(otherwise, rule), is_step or _reads_next_state(otherwise)
            case typed.Quantified(op="all") as each if all(d.is_first_order for d in each.decls):
                binders, frame = self._expressions.binders(each, site.frame)
                for span, rule, is_step in self._rules(each.body, site.within(frame).at("often")):
                    for slot, domain in reversed(binders):
                        rule = build.forall(slot, domain, rule)
                    yield span, rule, is_step or _reads_next_state(rule)
            case _:
                parts = list(self.parts(node, site))
                is_step = any(_reads_next_state(formula) for _, formula in parts)
                yield from ((span, formula, is_step) for span, formula in parts)

    def _whole(self, node: Expr, site: Site) -> Term:
        if not (self.marks_steps or self._holds_existential(node, site.positive)):
            return self._plain(node, site)[1]
        return self._build.all_of([formula for _, formula in self.parts(node, site)])

    @staticmethod
    def _quoting(node: Expr, parts: Parts) -> Parts:
        """The parts. A single one takes the whole node's span, to quote its operator too."""
        found = list(parts)
        yield from [(node.span, found[0][1])] if len(found) == 1 else found

    def _holds_existential(self, node: Expr, positive: bool) -> bool:
        key = (node, positive)
        known = self._has_existential.get(key)
        if known is None:
            self._has_existential[key] = False  # for recursive calls, which are refused later
            known = self._has_existential[key] = self._finds_existential(node, positive)
        return known

    def _finds_existential(self, node: Expr, positive: bool) -> bool:
        holds = self._holds_existential
        match node:
            case typed.Binary():
                return node.op == "implies" and (
                    holds(node.left, not positive) or holds(node.right, positive)
                )
            case typed.Nary(op="and" | "or"):
                return any(holds(operand, positive) for operand in node.operands)
            case typed.Quantified(op="all" | "some" | "no"):
                return (node.op == "some") == positive or holds(
                    node.body, positive != (node.op == "no")
                )
            case typed.Unary(op="not" | "always" | "eventually" | "after"):
                return holds(node.operand, positive != (node.op == "not"))
            case typed.Call():
                return holds(node.function.body, positive)
            case typed.Let():
                return holds(node.body, positive)
            case typed.Conditional():
                return holds(node.then, positive) or holds(node.otherwise, positive)
        return isinstance(node, typed.Name)

    def _connect(self, node: Expr, branches: list[tuple[Expr, Site]], conjoin: bool) -> Parts:
        if conjoin or len(branches) == 1:
            for branch, site in branches:
                yield from self.parts(branch, site)
            return
        lowered = [self._branch(branch, site) for branch, site in branches]
        either = self._build.any_of([formula for formula, _ in lowered])
        yield node.span, self._build.and_(either, *[tidy for _, tidy in lowered])

    def _branch(self, node: Expr, site: Site) -> tuple[Term, Term]:
        """One disjunct, and a rule that its skolems are empty unless it holds."""
        build = self._build
        before = len(self.skolems)
        formula = self._whole(node, site)
        chosen = build.any_of([build.some(skolem.term) for skolem in self.skolems[before:]])
        return formula, build.implies(chosen, formula)

    def _in_time(self, node: typed.Unary, site: Site) -> Parts:
        build = self._build
        self._expressions.saw_time = True
        if node.op == "after":
            for span, formula in self.parts(node.operand, site.at("later")):
                yield span, build.next(formula)
        elif (node.op == "always") == site.positive:
            for span, formula in self.each_state(node.operand, site):
                yield span, build.always(formula)
        else:
            yield node.span, build.eventually(self._whole(node.operand, site.at("later")))

    def _call(self, node: typed.Call, site: Site) -> Parts:
        expressions = self._expressions
        arguments = [expressions.value(argument, site.frame) for argument in node.arguments]
        key = (node.function, site.positive, site.when, self.marks_steps, *arguments)
        parts = self._calls.get(key)
        if parts is None:
            owner, witnesses = node.function.name.rpartition("/")[2], len(self.skolems)
            with expressions.enter_call(node, arguments) as frame:
                inner = Site(frame, owner, site.positive, site.when)
                parts = list(dict.fromkeys(self.parts(node.function.body, inner)))
            if len(self.skolems) == witnesses:  # else another call needs witnesses of its own
                self._calls[key] = parts
        if is_in_library(node.function.span):
            parts = [(node.span, self._build.all_of([formula for _, formula in parts]))]
        yield from parts

    def _quantified(self, node: typed.Quantified, site: Site) -> Parts:
        inner = site.flipped() if node.op == "no" else site
        first_order = all(decl.is_first_order for decl in node.decls)
        if (node.op == "some") != site.positive:
            yield self._expanded(node, inner, True) if first_order else self._plain(node, site)
        elif site.when != "often" and len(self.skolems) < SWITCHES.most_witnesses:
            yield from self._witnessed(node, inner)
        elif first_order and self._has_few_bindings(node):
            yield self._expanded(node, inner, False)
        else:
            yield node.span, self._chosen(node, inner)

    def _has_few_bindings(self, node: typed.Quantified) -> bool:
        if self._expressions.integers.in_binary and any(_is_int(d.bound) for d in node.decls):
            return False
        variables = [variable for variable, _, _ in bindings(node.decls)]
        sizes = [self._atoms_in(each.type) for each in variables]
        if self._arguments.issuperset(variables) and max(sizes) >= SWITCHES.few_arguments:
            return False
        return (prod(sizes) if len(sizes) > 2 else 0) < SWITCHES.few_bindings

    def _expanded(self, node: typed.Quantified, site: Site, universal: bool) -> tuple[Span, Term]:
        build = self._build
        binders, frame = self._expressions.binders(node, site.frame)
        body = self._whole(node.body, site.within(frame).at("often"))
        for slot, domain in reversed(binders):
            body = (build.forall if universal else build.exists)(slot, domain, body)
        return node.span, body

    def _witnessed(self, node: typed.Quantified, site: Site) -> Parts:
        build, frame = self._build, site.frame
        declared = []
        for variable, decl, others in bindings(node.decls):
            domain = self._expressions.domain(decl, others, frame)
            upper = self._expressions.integers.ranges.superset(domain)
            if domain.on_lasso or (site.when == "later" and domain.free & VARYING):
                upper = self._upper_in_any_state(domain)
            is_atom = decl.is_first_order
            name = f"{site.owner}_{variable.name}" if site.owner else variable.name
            witness = build.relation(Relation(name, upper, unique=int(is_atom)))
            self.skolems.append(Skolem(name, variable, witness, is_atom))
            declared.append((domain, self._declared(witness, domain, decl, frame)))
            frame = frame.let(variable, witness)
        parts = self.parts(node.body, site.within(frame))
        if not any(domain.flags & PARTIAL for domain, _ in declared):
            yield from ((declarations_span(node), rule) for _, rule in declared)
            yield from parts
            return
        # Over a domain that has no value, the quantifier is unknown whatever its body says.
        formula = build.all_of([formula for _, formula in parts])
        for domain, rule in reversed(declared):
            formula = build.given(build.and_(rule, formula), domain)
        yield node.span, formula

    def _upper_in_any_state(self, domain: Term) -> Term:
        if domain.op == "relation":
            return domain
        return reduce(self._build.product, [self._every_atom] * domain.sort)

    def _chosen(self, node: typed.Quantified, site: Site) -> Term:
        build, frame = self._build, site.frame
        binders = []
        for variable, decl, others in bindings(node.decls):
            domain = self._expressions.domain(decl, others, frame)
            chosen, slot = build.variable(frame.depth, domain.sort), frame.depth
            frame = frame.bind(variable, chosen)
            rule = self._declared(chosen, domain, decl, frame)
            binders.append((slot, domain, rule, (variable, decl.is_first_order)))
        body = self._whole(node.body, site.within(frame).at("often"))
        superset = self._expressions.integers.ranges.superset
        for slot, domain, rule, tag in reversed(binders):
            body = build.given(build.and_(rule, body), domain)
            body = build.binder("choose", FORMULA, slot, superset(domain), body, tag)
        return body

    def _declared(self, value: Term, domain: Term, decl: typed.Decl, frame: SlotFrame) -> Term:
        counts = self._expressions.multiplicities(value, decl.bound, frame)
        return self._build.and_(counts, self._expressions.integers.member(value, domain))


def _is_int(bound: Expr, callers: tuple[typed.Function, ...] = ()) -> bool:
    """Whether it is `Int`, or what a filter leaves of it."""
    match bound:
        case typed.Unary(operand=inner) | typed.Binary(op="-", left=inner):
            return _is_int(inner, callers)
        case typed.Quantified(op="set"):
            return _is_int(bound.decls[0].bound, callers)
        case typed.Call(function=function) if function not in callers:
            return _is_int(function.body, (*callers, function))
    return isinstance(bound, typed.Name) and bound.target is typed.INT


def _is_eventuality(formula: Term) -> bool:
    """Whether it is `eventually P`, where P does not speak of all the time to come."""
    if formula.op != "not" or formula.args[0].op != "always":
        return False
    return not any(term.op == "always" for term in subterms(formula.args[0].args))


def _reads_next_state(formula: Term) -> bool:
    """Whether it has a prime or an `after` that is not under `always` or `until`."""
    terms = subterms([formula], within=lambda term: term.op not in ("always", "until"))
    return any(term.op == "next" for term in terms)
