"""Lowers typed expressions to terms. Calls and lets are inlined, each distinct call once."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple, assert_never

from alloy_kernel.diagnostics import AlloyError
from alloy_kernel.instances.trace import Unrolling
from alloy_kernel.logic.integers import Integers
from alloy_kernel.logic.terms import FIRST_VARIABLE, FORMULA, NUMBER, Op, Term
from alloy_kernel.logic.unrolling import Unroller
from alloy_kernel.semantics import typed
from alloy_kernel.semantics.recursion import is_recursive
from alloy_kernel.semantics.typed import (
    Decl,
    Declared,
    Expr,
    Field,
    Function,
    Sig,
    Var,
    declared_by,
)


class SlotFrame(NamedTuple):
    """The term for each variable in scope. `depth` is the first slot that none of them reads."""

    values: Mapping[Var, Term | Postponed]
    depth: int = FIRST_VARIABLE

    def let(self, variable: Var, value: Term | Postponed) -> SlotFrame:
        return SlotFrame({**self.values, variable: value}, self.depth)

    def bind(self, variable: Var, term: Term) -> SlotFrame:
        """Like `let`, for a quantified variable, which takes up the next slot."""
        return SlotFrame({**self.values, variable: term}, self.depth + 1)

    def term(self, variable: Var) -> Term:
        """Of a quantified variable."""
        value = self.values[variable]
        assert isinstance(value, Term)
        return value


class Postponed(NamedTuple):
    """A formula named by `let`. It is lowered where it is used, in that place's polarity."""

    node: Expr
    frame: SlotFrame


MOST_UNFOLDINGS = 100_000
_SET_OPERATORS: dict[str, Op] = {"&": "intersection", "-": "difference", "++": "override"}
_BOUNDS = ("set_of", "one_of", "lone_of", "some_of")


class ExpressionLowerer:
    def __init__(
        self,
        integers: Integers,
        meaning: Callable[[Sig | Field], Term],
        upper: Callable[[Sig], Term],
        unrolling: Unrolling | None,
    ) -> None:
        """`upper` and `unrolling` are for the `Unroller`."""
        self.build = integers.build
        self.integers = integers
        self.meaning = meaning
        self.strings: dict[str, None] = {}
        self.saw_time = False
        self._calls: dict[tuple[Any, ...], Term] = {}
        self._unfoldings = 0
        self.unroller = Unroller(self.build, upper, self._body, unrolling)
        self._lowerers: dict[type, Callable[[Any, SlotFrame], Term]] = {
            typed.Name: self._name,
            typed.Constant: self._constant,
            typed.Number: lambda node, _: integers.literal(node.value, node.span),
            typed.Text: self._text,
            typed.Unary: self._unary,
            typed.Binary: self._binary,
            typed.Nary: self._nary,
            typed.Arrow: self._arrow,
            typed.Conditional: self._conditional,
            typed.Let: lambda node, frame: self.value(node.body, self.enter_let(node, frame)),
            typed.Quantified: self._quantified,
            typed.Call: self._call,
        }
        if integers.in_binary:
            self._lowerers = {kind: partial(self._placed, f) for kind, f in self._lowerers.items()}

    def _placed(
        self, lowerer: Callable[[Any, SlotFrame], Term], node: Expr, frame: SlotFrame
    ) -> Term:
        term = lowerer(node, frame)
        self.integers.places.note(term, node.span)
        return term

    def value(self, node: Expr, frame: SlotFrame) -> Term:
        return self._lowerers[type(node)](node, frame)

    def set(self, node: Expr, frame: SlotFrame) -> Term:
        term = self._lowerers[type(node)](node, frame)
        return term if term.sort > 0 and term.op != "either" else self.integers.as_set(term)

    def number(self, node: Expr, frame: SlotFrame) -> Term:
        return self.integers.as_number(self.value(node, frame))

    def enter_let(self, node: typed.Let, frame: SlotFrame) -> SlotFrame:
        if node.value.type.arity == 0:
            return frame.let(node.variable, Postponed(node.value, frame))
        return frame.let(node.variable, self.value(node.value, frame))

    def enter_call(self, node: typed.Call, arguments: Sequence[Term]) -> SlotFrame:
        self.count_unfolding(node)
        return _frame_of(node.function, arguments)

    def _body(self, function: Function, arguments: Sequence[Term]) -> Term:
        return self.value(function.body, _frame_of(function, arguments))

    def count_unfolding(self, node: Expr) -> None:
        self._unfoldings += 1
        if self._unfoldings > MOST_UNFOLDINGS:
            message = f"Written out, this command has over {MOST_UNFOLDINGS:,} different calls."
            fix = "Keep the result of an inner call in a field, and define that field by a fact."
            raise AlloyError.at("too-many-calls", node.span, message, fix)

    def _call(self, node: typed.Call, frame: SlotFrame) -> Term:
        arguments = [self.value(argument, frame) for argument in node.arguments]
        if is_recursive(node.function):
            return self.unroller.call(node, arguments)
        key = (node.function, *arguments)
        result = self._calls.get(key)
        if result is None:
            inner = self.enter_call(node, arguments)
            result = self._calls[key] = self.value(node.function.body, inner)
        return result

    def _name(self, node: typed.Name, frame: SlotFrame) -> Term:
        if not isinstance(node.target, Var):
            return self.meaning(node.target)
        value = frame.values[node.target]
        if isinstance(value, Term):
            return value
        self.count_unfolding(node)
        return self.value(*value)

    def _constant(self, node: typed.Constant, _: SlotFrame) -> Term:
        build = self.build
        match node.op:
            case "iden":
                return build.make("identity", 2, self.meaning(typed.UNIV))
            case "int_next":
                return build.int_next
            case "int_min":
                return build.number(self.integers.least)
            case "int_max":
                return build.number(self.integers.greatest)
        assert_never(node.op)

    def _text(self, node: typed.Text, _: SlotFrame) -> Term:
        self.strings[node.atom] = None
        return self.build.make("string", 1, data=node.atom)

    def _unary(self, node: typed.Unary, frame: SlotFrame) -> Term:
        build, op = self.build, node.op
        match op:
            case "not":
                return build.not_(self.value(node.operand, frame))
            case "surely":
                doubtful = self.value(node.operand, frame)
                return build.make("surely", FORMULA, doubtful)
            case "set_of" | "one_of" | "lone_of" | "some_of":
                return self.set(node.operand, frame)
            case "no":
                return build.no(self.set(node.operand, frame))
            case "some" | "lone" | "one":
                return build.counted(op, self.set(node.operand, frame))
            case "~":
                return build.make("transpose", 2, self.set(node.operand, frame))
            case "^":
                return build.closure(self.set(node.operand, frame))
            case "*":
                return build.star(self.set(node.operand, frame), self.meaning(typed.UNIV))
            case "#":
                return build.count(self.set(node.operand, frame))
            case "int":
                return self.number(node.operand, frame)
        self.saw_time = True
        operand = self.value(node.operand, frame)
        match op:
            case "'" | "after":
                return build.primed(operand)
            case "always":
                return build.always(operand)
            case "eventually":
                return build.eventually(operand)
            case "before":
                return build.temporal("before", operand)
            case "once":
                return build.temporal("since", build.true, operand)
            case "historically":
                return build.not_(build.temporal("since", build.true, build.not_(operand)))
        assert_never(op)

    def _binary(self, node: typed.Binary, frame: SlotFrame) -> Term:
        build, integers, op = self.build, self.integers, node.op
        left = self.value(node.left, frame)
        if op == "in":
            return self.conforms(left, node.right, frame)
        right = self.value(node.right, frame)
        match op:
            case ".":
                if left.sort == NUMBER or left.op == "either":
                    left = integers.key_into(right, left)
                return build.join(left, integers.key_into(left, right))
            case "=":
                return integers.equal(left, right)
            case "implies":
                return build.implies(left, right)
            case "iff":
                return build.iff(left, right)
            case "-" if not integers.exact and self._spells_least(node):
                return build.number(integers.least)
            case "&" if integers.in_binary and "identity" in (left.op, right.op):
                return self._loops_of(*((right, left) if left.op == "identity" else (left, right)))
            case "&" | "-" | "++":
                return integers.combined(_SET_OPERATORS[op], left, right)
            case "<:":
                return build.like("restrict_first", integers.as_set(right), integers.as_set(left))
            case ":>":
                return build.like("restrict_last", integers.as_set(left), integers.as_set(right))
            case "<" | ">=":
                less = build.less(integers.as_number(left), integers.as_number(right))
                return build.signed(less, op == "<")
            case ">" | "<=":
                more = build.less(integers.as_number(right), integers.as_number(left))
                return build.signed(more, op == ">")
            case "add" | "sub" | "mul" | "div" | "rem" | "<<" | ">>" | ">>>":
                return integers.arithmetic(op, left, right)
            case "until" | "since":
                self.saw_time = True
                return build.temporal(op, left, right)
            case "releases" | "triggered":
                self.saw_time = True
                negated = build.not_(left), build.not_(right)
                dual = build.temporal("until" if op == "releases" else "since", *negated)
                return build.not_(dual)
        assert_never(op)

    def _loops_of(self, relation: Term, identity: Term) -> Term:
        """`relation & iden`, without a pair for each of many integers."""
        build = self.build
        atoms = build.like("intersection", build.column(relation, 0), identity.args[0])
        return build.like("intersection", relation, build.make("identity", 2, atoms))

    def _spells_least(self, node: typed.Binary) -> bool:
        """The Analyzer reads `0 - 8` as the least 4-bit number, not as a difference of sets."""
        match node.left, node.right:
            case typed.Number(value=0), typed.Number(value=magnitude):
                return magnitude == -self.integers.least
        return False

    def _nary(self, node: typed.Nary, frame: SlotFrame) -> Term:
        build, op = self.build, node.op
        if op == "and" or op == "or":
            parts = [self.value(operand, frame) for operand in node.operands]
            return build.all_of(parts) if op == "and" else build.any_of(parts)
        sets = [self.set(operand, frame) for operand in node.operands]
        match op:
            case "+":
                return build.union(sets, sets[0].sort)
            case "disj":
                return build.given(self.all_disjoint(sets), *sets)
            case "total_order":
                cases = [self._total_order(*sets, slot=frame.depth)]
                if node.orders_nothing_too:
                    cases.append(build.all_of([build.no(each) for each in sets]))
                return build.given(build.any_of(cases), *sets)
        assert_never(op)

    def all_disjoint(self, sets: Sequence[Term]) -> Term:
        if len(sets) < 2:
            return self.build.true
        half = len(sets) // 2
        halves = sets[:half], sets[half:]
        apart = self.build.disjoint(*[self.build.union(part, part[0].sort) for part in halves])
        return self.build.and_(apart, *map(self.all_disjoint, halves))

    def _total_order(self, elements: Term, first: Term, following: Term, *, slot: int) -> Term:
        build = self.build
        element = build.variable(slot, 1)
        reached = build.union((first, build.join(first, build.closure(following))), 1)
        unbranched = build.and_(
            build.counted("lone", build.join(element, following)),
            build.counted("lone", build.join(following, element)),
        )
        return build.and_(
            build.counted("one", first),
            build.equal(elements, reached),
            build.subset(following, build.product(elements, elements)),
            build.no(build.join(following, first)),
            build.forall(slot, elements, unbranched),
        )

    def _arrow(self, node: typed.Arrow, frame: SlotFrame) -> Term:
        return self.build.product(self.set(node.left, frame), self.set(node.right, frame))

    def _conditional(self, node: typed.Conditional, frame: SlotFrame) -> Term:
        build = self.build
        condition, then, otherwise = (self.value(part, frame) for part in typed.children(node))
        if then.sort != FORMULA:
            return build.if_(condition, then, otherwise)
        return build.and_(build.implies(condition, then), build.or_(condition, otherwise))

    def binders(
        self, node: typed.Quantified, frame: SlotFrame
    ) -> tuple[list[tuple[int, Term]], SlotFrame]:
        """Each variable's slot and domain, outermost first, and the frame of the body."""
        binders = []
        for variable, decl, others in declared_by(node.decls):
            binders.append((frame.depth, self.domain(decl, others, frame)))
            if node.op != "set":
                self.integers.places.note_quantifier(*binders[-1], node.span)
            frame = frame.bind(variable, self.build.variable(frame.depth, 1))
        return binders, frame

    def _quantified(self, node: typed.Quantified, frame: SlotFrame) -> Term:
        build, op = self.build, node.op
        if not all(decl.is_first_order for decl in node.decls):
            return self._over_sets(node, frame)
        binders, frame = self.binders(node, frame)
        body = self.number(node.body, frame) if op == "sum" else self.value(node.body, frame)
        if op in ("some", "no"):
            body = build.not_(body)
        for slot, domain in reversed(binders):
            if op == "sum":
                body = build.binder("sum", NUMBER, slot, domain, body)
            elif op in ("set", "one", "lone"):
                body = build.binder("collect", body.sort + 1, slot, domain, body)
            else:
                body = build.forall(slot, domain, body)
        if op in ("one", "lone"):
            return build.counted(op, body)
        return build.signed(body, op != "some")

    def _over_sets(self, node: typed.Quantified, frame: SlotFrame) -> Term:
        build, variables = self.build, declared_by(node.decls)

        def always(claim: Callable[[Term, SlotFrame], Term], depth: int = frame.depth) -> Term:
            """That a claim about the body holds for all values of the variables."""
            inner = SlotFrame(frame.values, depth)
            return self._for_all(variables, inner, lambda at: claim(self.value(node.body, at), at))

        def is_alone(body: Term, own: SlotFrame) -> Term:
            def is_same(other: SlotFrame) -> Term:
                pairs = ((own.term(each), other.term(each)) for each, *_ in variables)
                return build.all_of(build.equal(*pair) for pair in pairs)

            alone = always(lambda matches, at: build.implies(matches, is_same(at)), own.depth)
            return build.implies(body, alone)

        if node.op == "all":
            return always(lambda body, _: body)
        none = always(lambda body, _: build.not_(body))
        if node.op in ("no", "some"):
            return build.signed(none, node.op == "no")
        counted = build.and_(
            always(is_alone), build.true if node.op == "lone" else build.not_(none)
        )
        # As over atoms, nothing can be counted if the body is unknown for some value.
        return build.given(counted, always(lambda body, _: build.or_(body, build.not_(body))))

    def _for_all(
        self, variables: Sequence[Declared], frame: SlotFrame, body: Callable[[SlotFrame], Term]
    ) -> Term:
        if not variables:
            return body(frame)
        build, (variable, decl, others), slot = self.build, variables[0], frame.depth
        domain = self.domain(decl, others, frame)
        value = build.variable(slot, domain.sort)
        frame = frame.bind(variable, value)
        rest = self._for_all(variables[1:], frame, body)
        if decl.is_first_order:
            return build.forall(slot, domain, rest)
        rule = build.given(build.implies(self.declared(value, domain, decl, frame), rest), domain)
        upper = self.integers.ranges.superset(domain)
        return build.binder("every", FORMULA, slot, upper, rule, (variable, False))

    def declared(self, value: Term, domain: Term, decl: Decl, frame: SlotFrame) -> Term:
        """That a value suits a variable's declaration."""
        counts = self.multiplicities(value, decl.bound, frame)
        return self.build.and_(counts, self.integers.member(value, domain))

    def domain(self, decl: Decl, others: Sequence[Var], frame: SlotFrame) -> Term:
        """What a variable ranges over, less the values of the `others`."""
        domain = self.set(decl.bound, frame)
        for other in others:
            domain = self.build.like("difference", domain, frame.term(other))
        return domain

    def conforms(self, value: Term, bound: Expr, frame: SlotFrame) -> Term:
        """`value in bound`, with the bound's multiplicities."""
        container = self.set(bound, frame)
        inside = self.integers.member(value, container)
        value = self.integers.as_set(value)
        counts = self.multiplicities(value, bound, frame)
        if counts is self.build.true:
            return inside
        return self.build.given(self.build.and_(inside, counts), value, container)

    def multiplicities(self, value: Term, bound: Expr, frame: SlotFrame) -> Term:
        """What the multiplicities in `bound` say of a value that lies in it."""
        build = self.build
        if isinstance(bound, typed.Unary) and bound.op in _BOUNDS:
            counted = build.counted(bound.op.removesuffix("_of"), value)
            return build.and_(counted, self.multiplicities(value, bound.operand, frame))
        if not isinstance(bound, typed.Arrow):
            return build.true
        sides: list[tuple[Op, Expr, str, Expr]] = [
            ("suffixes", bound.left, bound.right_multiplicity, bound.right),
            ("prefixes", bound.right, bound.left_multiplicity, bound.left),
        ]
        parts = []
        inner = SlotFrame(frame.values, frame.depth + 1)
        for op, keys, multiplicity, rest in sides:
            if multiplicity == "set" and not isinstance(rest, typed.Arrow | typed.Unary):
                continue
            domain = self.set(keys, frame)
            key = build.variable(frame.depth, domain.sort)
            image = build.make(op, value.sort - key.sort, value, key)
            rule = build.counted(multiplicity, image), self.multiplicities(image, rest, inner)
            # As in the Analyzer: in `(A -> one B) -> one C`, only a pair that is an `A -> one B`
            # all by itself must have one C.
            held = self.multiplicities(key, keys, inner)
            parts.append(build.forall(frame.depth, domain, build.implies(held, build.all_of(rule))))
        if bound.is_seq:
            parts.append(self._has_no_gap(value))
        return build.all_of(parts)

    def _has_no_gap(self, sequence: Term) -> Term:
        build = self.build
        indices = build.column(sequence, 0)
        zero = self.integers.as_set(build.number(0))
        return build.subset(indices, build.union((zero, build.join(indices, build.index_next)), 1))


def _frame_of(function: Function, arguments: Sequence[Term]) -> SlotFrame:
    depth = max((argument.free.bit_length() for argument in arguments), default=0)
    values = dict(zip(function.variables, arguments, strict=True))
    return SlotFrame(values, max(FIRST_VARIABLE, depth))
