"""Lowers a formula that must hold, and has the solver choose the values of its existentials.

An outermost existential becomes a relation of its own: a witness. One under `all` or `always`
becomes a "choose" term, which is chosen anew for each binding and state.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from alloy_kernel.diagnostics import Span
from alloy_kernel.logic.expressions import Expressions, Frame, Postponed, bindings
from alloy_kernel.logic.switches import SWITCHES
from alloy_kernel.logic.terms import FORMULA, VARYING, Relation, Term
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


class Place(NamedTuple):
    """Where in a formula we are. `owner` names the predicate or command, for witnesses."""

    frame: Frame
    owner: str
    positive: bool = True
    when: When = "now"

    def flipped(self) -> Place:
        return Place(self.frame, self.owner, not self.positive, self.when)

    def within(self, frame: Frame) -> Place:
        return Place(frame, self.owner, self.positive, self.when)

    def at(self, when: When) -> Place:
        return self if self.when == "often" else Place(self.frame, self.owner, self.positive, when)


Parts = Iterator[tuple[Span, Term]]


class Skolemizer:
    def __init__(
        self,
        expressions: Expressions,
        every_atom: Term,
        atoms_in: Callable[[typed.Type], int],
        itemize: bool,
    ) -> None:
        """With `itemize`, conjunctions are split even where they hold no existential."""
        self._expressions = expressions
        self._build = expressions.build
        self._every_atom = every_atom
        self._atoms_in = atoms_in
        self._itemize = itemize
        self._has_existential: dict[tuple[Expr, bool], bool] = {}
        self._calls: dict[tuple[object, ...], list[tuple[Span, Term]]] = {}
        self.skolems: list[Skolem] = []

    def parts(self, node: Expr, place: Place) -> Parts:
        """Conjuncts that together say `node`, or its negation, each with its text."""
        expressions, build = self._expressions, self._build
        if not (self._itemize or self._holds_existential(node, place.positive)):
            yield self._plain(node, place)
            return
        match node:
            case typed.Unary(op="not"):
                yield from self._quoting(node, self.parts(node.operand, place.flipped()))
            case typed.Unary(op="always" | "eventually" | "after"):
                yield from self._quoting(node, self._in_time(node, place))
            case typed.Nary(op="and" | "or"):
                branches = [(operand, place) for operand in node.operands]
                yield from self._connect(node, branches, (node.op == "and") == place.positive)
            case typed.Binary(op="implies"):
                branches = [(node.left, place.flipped()), (node.right, place)]
                yield from self._connect(node, branches, not place.positive)
            case typed.Conditional():
                condition = expressions.value(node.condition, place.frame)
                cases = [(condition, node.then), (build.not_(condition), node.otherwise)]
                rules = [(case, self._branch(body, place)) for case, body in cases]
                combine = build.implies if place.positive else build.and_
                join = build.all_of if place.positive else build.any_of
                formula = join([combine(case, body) for case, (body, _) in rules])
                yield node.span, build.and_(formula, *[tidy for _, (_, tidy) in rules])
            case typed.Let():
                inner = expressions.enter_let(node, place.frame)
                yield from self.parts(node.body, place.within(inner))
            case typed.Name(target=Var() as variable):
                named = place.frame.values[variable]
                assert isinstance(named, Postponed)
                expressions.count_unfolding(node)
                frame = Frame(named.frame.values, place.frame.depth)
                yield from self.parts(named.node, place.within(frame))
            case typed.Call():
                yield from self._call(node, place)
            case typed.Quantified(op="all" | "some" | "no"):
                yield from self._quantified(node, place)
            case _:
                yield self._plain(node, place)

    def _plain(self, node: Expr, place: Place) -> tuple[Span, Term]:
        formula = self._expressions.value(node, place.frame)
        return node.span, self._build.signed(formula, place.positive)

    def _whole(self, node: Expr, place: Place) -> Term:
        if not self._holds_existential(node, place.positive):
            return self._plain(node, place)[1]
        return self._build.all_of([formula for _, formula in self.parts(node, place)])

    @staticmethod
    def _quoting(node: Expr, parts: Parts) -> Parts:
        """The parts; a single one is quoted with the operator that stands before it."""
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

    def _connect(self, node: Expr, branches: list[tuple[Expr, Place]], conjoin: bool) -> Parts:
        if conjoin or len(branches) == 1:
            for branch, place in branches:
                yield from self.parts(branch, place)
            return
        lowered = [self._branch(branch, place) for branch, place in branches]
        either = self._build.any_of([formula for formula, _ in lowered])
        yield node.span, self._build.and_(either, *[tidy for _, tidy in lowered])

    def _branch(self, node: Expr, place: Place) -> tuple[Term, Term]:
        """One alternative, and that its witnesses have values only if it is taken."""
        build = self._build
        before = len(self.skolems)
        formula = self._whole(node, place)
        chosen = build.any_of([build.some(skolem.term) for skolem in self.skolems[before:]])
        return formula, build.implies(chosen, formula)

    def _in_time(self, node: typed.Unary, place: Place) -> Parts:
        build = self._build
        self._expressions.saw_time = True
        if node.op == "after":
            for span, formula in self.parts(node.operand, place.at("later")):
                yield span, build.next(formula)
        elif (node.op == "always") == place.positive:
            for span, formula in self.parts(node.operand, place.at("often")):
                yield span, build.always(formula)
        else:
            yield node.span, build.eventually(self._whole(node.operand, place.at("later")))

    def _call(self, node: typed.Call, place: Place) -> Parts:
        expressions = self._expressions
        arguments = [expressions.value(argument, place.frame) for argument in node.arguments]
        key = (node.function, place.positive, place.when, *arguments)
        parts = self._calls.get(key)
        if parts is None:
            owner, witnesses = node.function.name.rpartition("/")[2], len(self.skolems)
            with expressions.enter_call(node, arguments) as frame:
                inner = Place(frame, owner, place.positive, place.when)
                parts = list(dict.fromkeys(self.parts(node.function.body, inner)))
            if len(self.skolems) == witnesses:  # else another call needs witnesses of its own
                self._calls[key] = parts
        if is_in_library(node.function.span):
            parts = [(node.span, self._build.all_of([formula for _, formula in parts]))]
        yield from parts

    def _quantified(self, node: typed.Quantified, place: Place) -> Parts:
        inner = place.flipped() if node.op == "no" else place
        first_order = all(decl.is_first_order for decl in node.decls)
        if (node.op == "some") != place.positive:
            yield self._expanded(node, inner, True) if first_order else self._plain(node, place)
        elif place.when != "often" and len(self.skolems) < SWITCHES.most_witnesses:
            yield from self._witnessed(node, inner)
        elif first_order and self._count_bindings(node) < SWITCHES.few_bindings:
            yield self._expanded(node, inner, False)
        else:
            yield node.span, self._chosen(node, inner)

    def _count_bindings(self, node: typed.Quantified) -> int:
        sizes = [self._atoms_in(variable.type) for variable, _, _ in bindings(node.decls)]
        count = 1
        for size in sizes:
            count *= size
        return count if len(sizes) > 2 else 0

    def _expanded(self, node: typed.Quantified, place: Place, universal: bool) -> tuple[Span, Term]:
        build, frame = self._build, place.frame
        binders = []
        for variable, decl, others in bindings(node.decls):
            binders.append((frame.depth, self._expressions.domain(decl, others, frame)))
            frame = frame.bind(variable, build.variable(frame.depth, 1))
        body = self._whole(node.body, place.within(frame).at("often"))
        for slot, domain in reversed(binders):
            body = (build.forall if universal else build.exists)(slot, domain, body)
        return node.span, body

    def _witnessed(self, node: typed.Quantified, place: Place) -> Parts:
        build, frame = self._build, place.frame
        for variable, decl, others in bindings(node.decls):
            upper = domain = self._expressions.domain(decl, others, frame)
            if domain.on_lasso or (place.when == "later" and domain.free & VARYING):
                upper = self._upper_in_any_state(domain)
            is_atom = decl.is_first_order
            name = f"{place.owner}_{variable.name}" if place.owner else variable.name
            witness = build.relation(Relation(name, upper, unique=int(is_atom)))
            self.skolems.append(Skolem(name, variable, witness, is_atom))
            yield declarations_span(node), self._declared(witness, domain, decl, frame)
            frame = frame.let(variable, witness)
        yield from self.parts(node.body, place.within(frame))

    def _upper_in_any_state(self, domain: Term) -> Term:
        if domain.op == "relation":
            return domain
        upper = self._every_atom
        while upper.sort < domain.sort:
            upper = self._build.product(upper, self._every_atom)
        return upper

    def _chosen(self, node: typed.Quantified, place: Place) -> Term:
        build, frame = self._build, place.frame
        binders, rules = [], []
        for variable, decl, others in bindings(node.decls):
            domain = self._expressions.domain(decl, others, frame)
            chosen = build.variable(frame.depth, domain.sort)
            binders.append((frame.depth, domain, (variable, decl.is_first_order)))
            frame = frame.bind(variable, chosen)
            rules.append(self._declared(chosen, domain, decl, frame))
        body = build.and_(*rules, self._whole(node.body, place.within(frame).at("often")))
        for slot, domain, tag in reversed(binders):
            body = build.binder("choose", FORMULA, slot, domain, body, tag)
        return body

    def _declared(self, value: Term, domain: Term, decl: typed.Decl, frame: Frame) -> Term:
        counts = self._expressions.multiplicities(value, decl.bound, frame)
        return self._build.and_(counts, self._build.subset(value, domain))
