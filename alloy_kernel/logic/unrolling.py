"""Unrolls recursion: a function's body at each depth is one term, shared by all calls there.

A call that ends does so without meeting itself on the way, so it is no deeper than there are
different calls. Where the scope bounds those, a deeper call is *endless*, and has no value. Where
it does not, as with integers, a deeper call is *cut*: see `Encoding.solve` for what follows.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, reduce
from math import prod
from typing import NamedTuple

from alloy_kernel.diagnostics import AlloyError
from alloy_kernel.instances.trace import Unrolling
from alloy_kernel.logic.builder import Builder
from alloy_kernel.logic.switches import SWITCHES
from alloy_kernel.logic.terms import (
    CUT,
    FALLIBLE,
    FIRST_VARIABLE,
    FORMULA,
    NUMBER,
    OPEN,
    PARTIAL,
    VARYING,
    Term,
)
from alloy_kernel.semantics import typed
from alloy_kernel.semantics.hierarchy import top_level
from alloy_kernel.semantics.recursion import Group, group_of
from alloy_kernel.semantics.typed import Function, Sig, Var

DEEPEST = 320


class Cut(NamedTuple):
    function: Function  # the first of its group
    depth: int | None  # None if an argument was not among those that a bound counted


class _Plan(NamedTuple):
    group: Group
    depth: int
    is_bounded: bool  # no call that ends is deeper, if each argument suits its parameter


class Unroller:
    def __init__(
        self,
        build: Builder,
        upper: Callable[[Sig], Term],
        lower_body: Callable[[Function, Sequence[Term]], Term],
        unrolling: Unrolling | None,
    ) -> None:
        """`upper` gives all the atoms that a signature may have."""
        self._build, self._upper, self._lower_body = build, upper, lower_body
        self._unrolling = unrolling or Unrolling(SWITCHES.first_depth)
        self._plans: dict[Function, _Plan] = {}
        self._left: dict[Group, int] = {}  # how much deeper the body being lowered may call
        self._body = cache(self._body_at)
        self._course = cache(Group.course)

    @property
    def is_unbounded(self) -> bool:
        return not all(plan.is_bounded for plan in self._plans.values())

    def call(self, node: typed.Call, arguments: Sequence[Term]) -> Term:
        build, function = self._build, node.function
        for index, argument in enumerate(arguments):
            if argument.op == "either":
                before, after = arguments[:index], arguments[index + 1 :]
                cases = (self.call(node, [*before, case, *after]) for case in argument.args[1:])
                return build.if_(argument.args[0], *cases)
        group, depth, _ = self._plan(function)
        _refuse_time_travel(node, group, arguments)
        parameters = tuple(self._parameter(*each) for each in enumerate(arguments, FIRST_VARIABLE))
        body = self._body(function, parameters, self._left.get(group, depth))
        changes = tuple(self._course(group, each) != "fixed" for each in function.variables)
        if body.op == "either":
            return build.if_(*(build.apply(part, arguments, changes) for part in body.args))
        return build.apply(body, arguments, changes)

    def _parameter(self, slot: int, argument: Term) -> Term:
        """A set that a wider `Int` would make larger stays one inside the call."""
        build, variable = self._build, self._build.variable(slot, argument.sort)
        if argument.sort == NUMBER or not argument.flags & OPEN:
            return variable
        return build.flagged(OPEN, build.make("closed", argument.sort, variable, data="open"))

    def _plan(self, function: Function) -> _Plan:
        if function not in self._plans:
            group = group_of(function)
            calls = sum(
                prod(
                    self._values(group, decl, v) for decl in each.parameters for v in decl.variables
                )
                for each in group.functions
            )
            is_bounded = SWITCHES.bounds_recursion and calls <= DEEPEST
            plan = _Plan(group, calls if is_bounded else self._unrolling.depth, is_bounded)
            self._plans |= dict.fromkeys(group.functions, plan)
        return self._plans[function]

    def _values(self, group: Group, decl: typed.Decl, parameter: Var) -> int:
        """How many values a parameter can take in one chain of calls, or just more than fit."""
        course, products = self._course(group, parameter), parameter.type.products
        if course == "fixed":
            return 1
        if any(sig.is_builtin for row in products for sig in row):
            return DEEPEST + 1
        tuples = sum(prod(len(self._atoms(sig).data) for sig in row) for row in products)
        return (
            tuples + 1 if course == "monotone" or self._is_lone(decl) else 1 << min(tuples, DEEPEST)
        )

    def _atoms(self, sig: Sig) -> Term:
        return self._upper(sig if self._unrolling.trusts_parameters else top_level(sig))

    def _is_lone(self, decl: typed.Decl) -> bool:
        says_so = isinstance(decl.bound, typed.Unary) and decl.bound.op in ("one_of", "lone_of")
        return says_so and self._unrolling.trusts_parameters

    def _body_at(self, function: Function, parameters: tuple[Term, ...], depth: int) -> Term:
        build, (group, deepest, is_bounded) = self._build, self._plans[function]
        cut = Cut(group.functions[0], None if is_bounded else deepest)
        if not depth:
            return self._unfinished(function, None if is_bounded else cut)
        outer = self._left.copy()
        self._left[group] = depth - 1
        body = self._lower_body(function, parameters)
        self._left = outer
        if is_bounded and (suit := self._suit(function, parameters)) is not build.true:
            unfinished = self._unfinished(function, cut)
            if body.sort == FORMULA:
                return build.and_(build.implies(suit, body), build.or_(suit, unfinished))
            body = build.if_(suit, body, unfinished)
        return self._flattened(body) if body.op == "either" else body

    def _suit(self, function: Function, parameters: Sequence[Term]) -> Term:
        """That the arguments are among those that `_values` counted. No call checks that."""
        build, group, rules = self._build, self._plans[function].group, []
        declared = ((decl, each) for decl in function.parameters for each in decl.variables)
        for (decl, variable), value in zip(declared, parameters, strict=True):
            course = self._course(group, variable)
            if course == "fixed":
                continue
            if value.sort == NUMBER:
                return build.false
            rows = [reduce(build.product, map(self._atoms, row)) for row in variable.type.products]
            rules.append(build.subset(value, build.union(rows, value.sort)))
            if course == "free" and self._is_lone(decl):
                rules.append(build.counted("lone", value))
        return build.all_of(rules)

    def _unfinished(self, function: Function, cut: Cut | None) -> Term:
        build, result = self._build, function.result
        sort = (
            NUMBER
            if result and result.type == typed.INTEGER
            else result.type.arity
            if result
            else 1
        )
        flags = PARTIAL | (CUT if cut else FALLIBLE)
        term = build.flagged(flags, build.make("unfinished", sort, data=cut))
        return term if result else build.some(term)

    def _flattened(self, body: Term) -> Term:
        """One "either" for nested ones, which would multiply from each depth to the next."""
        build = self._build

        def part(is_number: bool, otherwise: Term) -> Term:
            return build.in_each_case(
                body, lambda case: case if (case.sort == NUMBER) == is_number else otherwise
            )

        test = build.in_each_case(body, lambda case: build.signed(build.true, case.sort == NUMBER))
        return build.if_(test, part(True, build.number(0)), part(False, build.nothing(1)))


def _refuse_time_travel(call: typed.Call, group: Group, arguments: Sequence[Term]) -> None:
    """An argument stands for its text, so one that is read in other states has no one value."""
    if late := group.late_call:
        message = f"`{late.function.name}` calls itself under a temporal operator."
        fix = (
            "Say it with `always`, `eventually` or `until`, and keep the recursion within a state."
        )
        raise AlloyError.at("recursion", late.span, message, fix)
    if group.reads_parameter_late and any(argument.free & VARYING for argument in arguments):
        message = (
            f"`{call.function.name}` is recursive and reads a parameter in another state, so its "
            "arguments must not vary."
        )
        fix = (
            "Keep parameters out of primes and temporal operators: prime only the field, pass both "
            "values, or bind the argument first, as in `all y: x.next | p[y]`."
        )
        raise AlloyError.at("recursion", call.span, message, fix)
