"""Walks a formula down to the parts that decide it in an instance, as a failed test is reported."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Literal, NamedTuple

from alloy_kernel.diagnostics import BUILT_IN, AlloyError, Source
from alloy_kernel.instances.evaluation.arithmetic import Fault
from alloy_kernel.instances.evaluation.code import Bindings, Deferred
from alloy_kernel.instances.evaluation.formula_code import FUTURE, PAST
from alloy_kernel.instances.evaluation.vast import MOST_FILTERED, Unlistable, Vast
from alloy_kernel.instances.evaluator import Evaluator, Value
from alloy_kernel.instances.query import defined_value, read_query
from alloy_kernel.instances.trace import Trace
from alloy_kernel.semantics import typed
from alloy_kernel.semantics.library import is_in_library
from alloy_kernel.semantics.recursion import is_recursive
from alloy_kernel.semantics.typed import Expr, Sig, Var, children, unwrapped

_MOST_REASONS = 30
_MOST_CASES = 3
_COMPARISONS = ("in", "=", "<", "<=", ">", ">=", "no", "some", "lone", "one", "disj", "total_order")
_SEEKS_TRUTH = ("eventually", "once", "until", "since")

Remark = Literal["no case", "more cases", "no earlier state", "throughout"]


class Place(NamedTuple):
    """Where a part of a formula is read: under which variables, and how far along the trace."""

    bindings: Bindings
    position: int


@dataclass(frozen=True)
class Quote:
    """A value that an explanation shows, under a name or an expression's own text."""

    label: str
    node: Expr
    place: Place
    value: Value | None  # None if it is undefined, or vast
    is_vast: bool = False  # it has too many integers to list


@dataclass(frozen=True)
class Culprit:
    """The innermost expression that has no value, such as a division by zero."""

    node: Expr
    reason: str  # "it divides by zero"
    operands: tuple[Quote, ...]


@dataclass(frozen=True)
class Reason:
    """A formula's truth value, with the values and subformulas that decide it."""

    formula: Expr
    place: Place
    state: int
    truth: bool | None
    given: tuple[Quote, ...] = ()  # the variables chosen, or parameters passed, on the way here
    values: tuple[Quote, ...] = ()
    because: tuple[Reason, ...] = ()
    remark: Remark | None = None
    culprit: Culprit | None = None

    @property
    def is_temporal(self) -> bool:
        """Whether the parts in `because` are read in states of their own."""
        return _is(self.formula, *FUTURE, *PAST)

    def find_culprit(self) -> Culprit | None:
        below = (part.find_culprit() for part in self.because)
        return self.culprit or next(filter(None, below), None)


def explain_formula(trace: Trace, formula: Expr, state: int = 0) -> Reason:
    return _Walk(Evaluator(trace)).reason(formula, Place({}, state))


def explain_with(evaluator: Evaluator, formula: Expr, bindings: Bindings, state: int) -> Reason:
    return _Walk(evaluator).reason(formula, Place(bindings, state))


def explain_source(trace: Trace, source: Source, state: int = 0) -> Reason:
    formula, bindings = read_query(trace, source, state)
    if formula.type.arity:
        message = "This is a set or a number, and only a formula is true or false for a reason."
        fix = "Compare it with something, or run it alone in a cell to see its value."
        raise AlloyError.at("not-a-formula", formula.span, message, fix)
    evaluator = Evaluator(trace)
    defined_value(evaluator, formula, bindings, state)
    return _Walk(evaluator).reason(formula, Place(bindings, state))


class _Walk:
    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator = evaluator
        self._world = evaluator.world
        self._world.is_orderly = True
        self._left = _MOST_REASONS

    def reason(self, formula: Expr, place: Place) -> Reason:
        reason = self._bare(formula, place)
        formula, place = reason.formula, reason.place
        if reason.truth is None:
            return self._unknown(reason)
        if self._left < 0:
            return reason
        compared = (
            formula.operand if _is(formula, "not") and isinstance(formula, typed.Unary) else formula
        )
        if _is_comparison(compared):
            return replace(reason, values=tuple(self._sides(compared, place)))
        match formula:
            case typed.Quantified():
                return self._quantifier(reason, formula)
            case typed.Call():
                return self._call(reason, formula)
            case typed.Unary(op="after" | "before"):
                return self._neighbour(reason, formula)
            case typed.Unary() | typed.Binary() if formula.op not in ("not", "implies", "iff"):
                return self._over_time(reason, formula)
        return replace(reason, because=tuple(self._connective(formula, place, reason.truth)))

    def _unknown(self, reason: Reason) -> Reason:
        formula, place = reason.formula, reason.place
        if isinstance(formula, typed.Call) and _is_opened(formula):
            return self._call(reason, formula)
        part, inner = self._undefined_part(formula, place) or (formula, place)
        if part is formula or part.type.arity:
            return replace(reason, culprit=self._culprit(formula, place))
        binder = formula if isinstance(formula, typed.Quantified) else None
        return self._with_cases(reason, part, [inner], binder)

    def _undefined_part(self, node: Expr, place: Place) -> tuple[Expr, Place] | None:
        """The first expression with no value, preferring a division or a shift."""
        first = None
        for part in self._parts(node, place):
            if doubt := self._evaluator.doubt(part[0], *part[1]):
                if isinstance(doubt, Fault):
                    return part
                first = first or part
        return first

    def _parts(self, node: Expr, place: Place) -> Iterator[tuple[Expr, Place]]:
        """What a node's value is made of, and where each is read."""
        bindings, position = place
        world, substitute = self._world, self._evaluator.substitute
        places: Iterable[Place] = [place]
        parts = children(node)
        match node:
            case typed.Name(target=Var() as variable) if isinstance(bindings[variable], Deferred):
                named = bindings[variable]
                parts, places = (named.code.node,), [Place(named.bindings, position)]
            case typed.Let():
                inner = substitute([node.variable], [node.value], bindings)
                parts, places = (node.body,), [Place(inner, position)]
            case typed.Call() if _is_opened(node):
                inner = substitute(node.function.variables, node.arguments, bindings)
                parts, places = (node.function.body,), [Place(inner, position)]
            case typed.Quantified():
                yield node.decls[0].bound, place
                parts, places = (node.body,), self._places(node, place)
            case typed.Conditional() if (taken := self._truth(node.condition, place)) is not None:
                parts = (node.then if taken else node.otherwise,)
            case typed.Unary(op="'" | "after" | "before"):
                moved = position - 1 if node.op == "before" else world.following(position)
                places = [Place(bindings, moved)]
            case typed.Unary() | typed.Binary() if node.op in (*FUTURE, *PAST):
                direction = world.future if node.op in FUTURE else world.past
                places = (Place(bindings, moment) for moment in direction(position))
        yield from ((part, at) for at in places for part in parts)

    def _culprit(self, node: Expr, place: Place) -> Culprit | None:
        while inner := self._undefined_part(node, place):
            node, place = inner
        doubt = self._evaluator.doubt(node, *place)
        operands = children(node) if isinstance(node, typed.Call | typed.Binary) else ()
        return Culprit(node, doubt.reason, tuple(self._quotes(operands, place))) if doubt else None

    def _bare(self, formula: Expr, place: Place) -> Reason:
        formula = unwrapped(formula)
        if isinstance(formula, typed.Unary) and _is_sequel(formula):
            later = Place(place.bindings, self._world.following(place.position))
            return self._bare(formula.operand, later)
        self._left -= 1
        state = self._world.state_number(place.position)
        return Reason(formula, place, state, self._truth(formula, place))

    def _truth(self, formula: Expr, place: Place) -> bool | None:
        truth = self._evaluator.value(formula, *place)
        return None if truth is None else bool(truth)

    def _deciding(self, formula: Expr, place: Place) -> list[Reason]:
        """The reasons for a part, without a line of its own for what merely groups others."""
        reason = self.reason(formula, place)
        groups = isinstance(reason.formula, typed.Let) or _is(reason.formula, "and", "implies")
        return list(reason.because) if groups and reason.because else [reason]

    def _connective(self, formula: Expr, place: Place, truth: bool) -> Iterator[Reason]:
        match formula:
            case typed.Name(target=Var() as variable):  # a `let` name for a formula
                named = place.bindings[variable]
                yield self.reason(named.code.node, Place(named.bindings, place.position))
            case typed.Let():
                inner = self._evaluator.substitute(
                    [formula.variable], [formula.value], place.bindings
                )
                yield from self._deciding(formula.body, Place(inner, place.position))
            case typed.Conditional():
                condition = self._bare(formula.condition, place)
                yield condition
                yield from self._deciding(
                    formula.then if condition.truth else formula.otherwise, place
                )
            case typed.Binary(op="implies") if truth and self._truth(formula.left, place) is False:
                yield self.reason(formula.left, place)
            case typed.Binary(op="implies"):
                yield self._bare(formula.left, place)
                yield from self._deciding(formula.right, place)
            case typed.Nary() if truth == (formula.op == "or"):
                decisive = (part for part in formula.operands if self._truth(part, place) is truth)
                for part in islice(decisive, 1):
                    yield from self._deciding(part, place)
            case _:
                for part in map(unwrapped, children(formula)):
                    # All that a call does is no news where it is one true conjunct among others.
                    is_routine = _is(formula, "and") and isinstance(part, typed.Call)
                    if self._left > 0:
                        yield self._bare(part, place) if is_routine else self.reason(part, place)

    def _call(self, reason: Reason, call: typed.Call) -> Reason:
        place, function = reason.place, call.function
        if is_in_library(function.span):
            return replace(reason, values=tuple(self._quotes(call.arguments, place)))
        bindings = self._evaluator.substitute(function.variables, call.arguments, place.bindings)
        passed = [
            self._quote(argument, place, variable.name)
            for variable, argument in zip(function.variables, call.arguments, strict=True)
            if _text(argument) != variable.name
        ]
        because = self._deciding(function.body, Place(bindings, place.position))
        return replace(reason, because=_given(passed, because))

    def _quantifier(self, reason: Reason, node: typed.Quantified) -> Reason:
        place = reason.place
        self._world.refusal = None
        every = list(islice(self._places(node, place), _MOST_CASES + 1))
        if not every:  # or there are too many sets to show any
            return reason if self._world.refusal else replace(reason, remark="no case")
        if reason.truth and node.op in ("all", "no"):
            return reason
        if node.op == "some" and not reason.truth:
            return self._with_cases(reason, node.body, every, node)
        sought = node.op != "all"
        matches = (at for at in self._places(node, place) if self._truth(node.body, at) is sought)
        cases = list(islice(matches, _MOST_CASES + 1 if node.op in ("one", "lone") else 1))
        return self._with_cases(reason, node.body, cases or every, node)

    def _places(self, node: typed.Quantified, place: Place) -> Iterator[Place]:
        return (Place(each, place.position) for each in self._evaluator.each_binding(node, *place))

    def _with_cases(
        self,
        reason: Reason,
        body: Expr,
        cases: Sequence[Place],
        binder: typed.Quantified | None = None,
    ) -> Reason:
        because: list[Reason] = []
        for count, place in enumerate(cases):
            if count and (count == _MOST_CASES or self._left <= 0):
                return replace(reason, because=tuple(because), remark="more cases")
            chosen = [
                self._quote(
                    typed.Name(variable.span, variable.type, variable), place, variable.name
                )
                for decl in (binder.decls if binder else ())
                for variable in decl.variables
            ]
            because += _given(chosen, self._deciding(body, place))
        return replace(reason, because=tuple(because))

    def _neighbour(self, reason: Reason, node: typed.Unary) -> Reason:
        bindings, position = reason.place
        if node.op == "before" and position == 0:
            return replace(reason, remark="no earlier state")
        moved = position - 1 if node.op == "before" else self._world.following(position)
        return self._with_cases(reason, node.operand, [Place(bindings, moved)])

    def _over_time(self, reason: Reason, node: typed.Unary | typed.Binary) -> Reason:
        bindings, position = reason.place
        direction = self._world.future if node.op in FUTURE else self._world.past
        places = [Place(bindings, moment) for moment in direction(position)]
        *guards, goal = children(node)
        decisive = node.op in _SEEKS_TRUTH
        for place in places:
            if self._truth(goal, place) is decisive:
                return self._with_cases(reason, goal, [place])
            if guards and self._truth(guards[0], place) is (not decisive):
                both = [self.reason(part, place) for part in (*guards, goal)]
                return replace(reason, because=tuple(both))
        if not decisive:
            return replace(reason, remark="throughout")
        visits: dict[int, Place] = {}
        for place in places:
            visits.setdefault(self._world.state_number(place.position), place)
        return self._with_cases(reason, goal, list(visits.values()))

    def _sides(self, comparison: Expr, place: Place) -> Iterator[Quote]:
        for side in self._quotes(children(comparison), place):
            yield side
            if _is(side.node, "#") or (
                isinstance(side.node, typed.Call) and type(side.value) is int
            ):
                yield from self._quotes(children(side.node), place)

    def _quotes(self, nodes: Sequence[Expr], place: Place) -> Iterator[Quote]:
        return (self._quote(node, place, _text(node)) for node in nodes if _is_worth_quoting(node))

    def _quote(self, node: Expr, place: Place, label: str) -> Quote:
        value = self._evaluator.value(node, *place)
        if value is None:
            return Quote(label, node, place, None, isinstance(self._world.doubt, Unlistable))
        is_vast = isinstance(value, Vast) and value.size > MOST_FILTERED
        return Quote(label, node, place, None if is_vast else value, is_vast)


def _is_opened(call: typed.Call) -> bool:
    """Whether to look into a call that has no value. A recursive one might lead on for ever."""
    return not (is_in_library(call.function.span) or is_recursive(call.function))


def _given(quotes: Sequence[Quote], reasons: Sequence[Reason]) -> tuple[Reason, ...]:
    first, *others = reasons
    return (replace(first, given=(*quotes, *first.given)), *others)


def _is(node: Expr, *operators: str) -> bool:
    return isinstance(node, typed.Unary | typed.Binary | typed.Nary) and node.op in operators


def _is_sequel(node: typed.Unary) -> bool:
    """Whether it is the `after` that a `;` stands for, which has no text of its own to quote."""
    return node.op == "after" and node.span == node.operand.span


def _is_comparison(node: Expr) -> bool:
    return _is(node, *_COMPARISONS)


def _is_worth_quoting(node: Expr) -> bool:
    """Not a literal, a built-in set, or a declaration's right side."""
    match node:
        case typed.Number() | typed.Text() | typed.Name(target=Sig(is_builtin=True)):
            return False
        case typed.Name(target=Var(span=declared)) if declared == BUILT_IN:  # an atom, or a witness
            return "$" not in node.span.text[1:]
        case typed.Arrow():
            plain = node.left_multiplicity == node.right_multiplicity == "set"
            return plain and all(
                isinstance(each, typed.Number) or _is_worth_quoting(each) for each in children(node)
            )
    return not _is(node, "set_of", "one_of", "lone_of", "some_of")


def _text(node: Expr) -> str:
    return " ".join(node.span.text.split())
