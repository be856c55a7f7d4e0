"""The expressions that bind a name: quantifiers, comprehensions, `CHOOSE` and functions.

Where the body is a constant for each member that the set may have, it is worked out here.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from alloy_kernel.diagnostics import Span
from alloy_kernel.pluscal.parse.pluscal_tree import AstNode, mistake, unsupported
from alloy_kernel.pluscal.translate.tla.operands import Operands
from alloy_kernel.pluscal.translate.translation_context import Env
from alloy_kernel.pluscal.translate.values import alloy, functions, sets
from alloy_kernel.pluscal.translate.values.alloy import AlloyText
from alloy_kernel.pluscal.translate.values.casts import as_relation, as_set, within_room
from alloy_kernel.pluscal.translate.values.constants import FALSE, TRUE, Constant, Graph, in_order
from alloy_kernel.pluscal.translate.values.scalars import connected, negation
from alloy_kernel.pluscal.translate.values.tla_value import (
    TlaValue,
    constant,
    demand,
    for_all,
    formula,
    merged,
    only_if,
    truth,
)
from alloy_kernel.pluscal.translate.values.value_types import MEMBERS
from alloy_kernel.semantics.typecheck.wording import quoted

Test = Callable[[TlaValue, Env], TlaValue]  # of a member, in a scope that has its Alloy variable
_LONGEST_REPEATED = 30


def parts_of(bound: AstNode) -> tuple[AstNode, AstNode]:
    if len(bound.args) < 2:
        fix = f"Say which set it is from: `{bound.args[0].text} \\in S`."
        raise unsupported(bound.span, "a variable that ranges over all values", fix)
    return bound.args[0], bound.args[1]


class Binders:
    def __init__(self, operands: Operands) -> None:
        self._operands = operands
        self._context, self._atoms = operands.context, operands.atoms

    def named(self, pattern: AstNode, value: TlaValue, scope: Env) -> Env:
        """The scope with `x`, or `<<x, y>>`, standing for the value."""
        if pattern.kind == "NAME":
            return scope.naming(pattern.text, value)
        for index, name in enumerate(pattern.args, 1):
            key = constant(index), name.span
            scope = self.named(
                name, functions.applied(self._atoms, value, key, pattern.span), scope
            )
        return scope

    def variable(self, domain: TlaValue, wish: str, scope: Env) -> tuple[str, TlaValue, Env]:
        """An Alloy variable that ranges over a set: its declaration, its value and its scope."""
        name, inner = self._context.bound_name(
            wish, scope, self._atoms.typed([sets.bounds(domain).possible])
        )
        declaration = f"{name}: {self._atoms.part(domain, MEMBERS).at(alloy.SUM)}"
        return (
            declaration,
            self._atoms.unboxed(AlloyText(name), sets.bounds(domain).possible),
            inner,
        )

    def _passing(self, domain: TlaValue, test: Test, scope: Env) -> TlaValue | None:
        """The members that pass the test, if the test is a constant for each."""
        failing = set()
        for each in in_order(sets.bounds(domain).possible):
            holds = test(constant(each), scope)
            if holds.known is None or holds.checks:
                return None
            failing |= {each} if holds.known == FALSE else set()
        passing = constant(sets.bounds(domain).possible - failing)
        return sets.combined(self._atoms, "\\cap", domain, passing) if failing else domain

    def filtered(self, domain: TlaValue, wish: str, test: Test, scope: Env) -> TlaValue:
        if passing := self._passing(domain, test, scope):
            return passing
        declaration, member, inner = self.variable(domain, wish, scope)
        holds = test(member, inner)
        checks = (*domain.checks, *for_all([declaration], holds.checks))
        code = alloy.comprehension([declaration], holds.code)
        return sets.made_set((), sets.bounds(domain).possible, code, checks)

    def quantified(
        self, word: str, domain: TlaValue, wish: str, test: Test, scope: Env
    ) -> TlaValue:
        """`word` is `all` or `some`."""

        def decides(member: TlaValue, inner: Env) -> TlaValue:
            return negation(test(member, inner)) if word == "all" else test(member, inner)

        if deciding := self._passing(domain, decides, scope):
            is_empty = sets.is_empty(deciding)
            return is_empty if word == "all" else negation(is_empty)
        declaration, member, inner = self.variable(domain, wish, scope)
        holds = test(member, inner)
        checks = (*domain.checks, *for_all([declaration], holds.checks))
        return formula(alloy.quantified(word, [declaration], holds.code), checks)

    def test_of(self, pattern: AstNode, body: Callable[[Env], TlaValue]) -> Test:
        return lambda member, scope: body(self.named(pattern, member, scope))

    def filter(self, node: AstNode, scope: Env) -> TlaValue:
        (pattern, whole), body = parts_of(node.args[0]), node.args[-1]
        test = self.test_of(pattern, lambda inner: self._operands.formula(body, inner))
        return self.filtered(self._operands.set(whole, scope), pattern.text, test, scope)

    def choose(self, node: AstNode, scope: Env) -> TlaValue:
        """`CHOOSE` picks the least value that satisfies it. TLA+ allows any fixed choice."""
        if node.args[2:]:
            raise mistake(node.args[1].span, "`CHOOSE` picks one value.")
        fit = self._repeatable(self.filter(node, scope), scope, node.span)
        message = f"no value will do for {quoted(node.span)}"
        checks = demand(negation(sets.is_empty(fit)), "error", node.span, message)
        return sets.least(self._atoms, fit.bare).after(checks)

    def _repeatable(self, value: TlaValue, scope: Env, span: Span) -> TlaValue:
        return self._operands.shared(value, _LONGEST_REPEATED, "members", scope, span)

    def members(
        self, domain: TlaValue, scope: Env, span: Span
    ) -> Iterator[tuple[TlaValue, Constant]]:
        """Each value that a set may hold, and whether it does."""
        domain = self._repeatable(domain.bare, scope, span)
        for each in in_order(sets.bounds(domain).possible):
            yield sets.contains(self._atoms, domain, constant(each)), each

    def _ways(
        self, bounds: Sequence[AstNode], scope: Env
    ) -> Iterator[tuple[TlaValue, list[Constant], Env]]:
        """Each way to bind the names: its condition, the values, and the scope."""
        if not bounds:
            yield truth(True), [], scope
            return
        pattern, whole = parts_of(bounds[0])
        domain = self._operands.set(whole, scope)
        if domain.checks:
            yield truth(False).after(domain.checks), [], scope
        for holds, each in self.members(domain, scope, whole.span):
            for more, rest, inner in self._ways(
                bounds[1:], self.named(pattern, constant(each), scope)
            ):
                yield connected("and", [holds, more]), [each, *rest], inner

    def _result(self, holds: TlaValue, body: AstNode, scope: Env) -> TlaValue:
        value = self._operands.value(body, scope)
        return value if holds.known == TRUE else within_room(self._atoms, value, body.span)

    def image(self, node: AstNode, scope: Env) -> TlaValue:
        *bounds, body = node.args

        def made(holds: TlaValue, inner: Env) -> TlaValue:
            if holds.known == FALSE:
                return constant(frozenset())
            return sets.singleton(self._atoms, self._result(holds, body, inner), body.span)

        ways = self._ways(bounds, scope)
        return sets.gathered(self._atoms, ((holds, made(holds, inner)) for holds, _, inner in ways))

    def flattened(self, node: AstNode, scope: Env) -> TlaValue:
        """`UNION`. Sets that are written out in its operand need no boxes."""
        whole, ways = node.args[0], []
        if whole.kind == "set":
            ways = [(truth(True), each, scope) for each in whole.args]
        elif whole.kind == "image":
            ways = [
                (h, whole.args[-1], inner) for h, _, inner in self._ways(whole.args[:-1], scope)
            ]
        else:
            domain = self._operands.set(whole, scope)
            name = replace(whole, kind="NAME", args=(), word="@")
            members = self.members(domain, scope, whole.span)
            ways = [(holds, name, scope.naming("@", constant(each))) for holds, each in members]
            ways.insert(0, (truth(False).after(domain.checks), name, scope))
        empty = constant(frozenset())
        return sets.gathered(
            self._atoms,
            (
                (
                    h,
                    empty
                    if h.known == FALSE
                    else as_set(self._atoms, self._result(h, n, at), n.span),
                )
                for h, n, at in ways
            ),
        )

    def function(self, node: AstNode, scope: Env) -> TlaValue:
        """One with several arguments takes their tuple."""
        *bounds, body = node.args
        entries, keys, checks = {}, [], []
        for holds, values, inner in self._ways(bounds, scope):
            checks.append(holds.checks)
            if holds.known != FALSE:
                key = Graph(enumerate(values, 1), "tuple") if values[1:] else values[0]
                entries[key] = as_relation(self._atoms, self._result(holds, body, inner), body.span)
                checks.append(only_if(holds, entries[key].checks))
                keys.append((holds.bare, constant(frozenset([key]))))
        is_fixed = all(holds.known == TRUE for holds, _ in keys)
        domain = None if is_fixed else sets.gathered(self._atoms, keys)
        return functions.tabulated(self._atoms, entries, "", domain).after(merged(checks))
