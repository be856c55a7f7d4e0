"""Evaluates a quantifier over too many sets to try, on all of them at once.

It knows two truth values only. Where anything on the way has no value it raises `Undefined`, and
the caller tries the sets one by one.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import combinations
from typing import Any

from alloy_kernel.instances.evaluation.apart import Apart
from alloy_kernel.instances.evaluation.arithmetic import Undefined
from alloy_kernel.instances.evaluation.code import Bindings, Code, Deferred, admits_numbers
from alloy_kernel.instances.evaluation.diagrams import Bit, Cases, Diagrams, Rows
from alloy_kernel.instances.evaluation.expression_code import ARITHMETIC, MULTIPLICITIES
from alloy_kernel.instances.evaluation.formula_code import FUTURE, PAST
from alloy_kernel.instances.evaluation.world import World
from alloy_kernel.semantics import typed
from alloy_kernel.semantics.recursion import is_recursive
from alloy_kernel.semantics.typed import Declared, Expr, Quantified, Var, declared_by

_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class _Dependent:
    """A variable's value that depends on a quantified set."""

    def __init__(self, at: Callable[[int], Any]) -> None:
        self.at = cache(at)


class SymbolicEvaluator:
    def __init__(self, world: World, compile_: Callable[[Expr], Code]) -> None:
        self._world, self._compile, self._apart = world, compile_, Apart()
        self._bits = Diagrams(self._apart.check)
        self._memo: dict[Any, Any] = {}

    def truth(self, node: Quantified, bindings: Bindings, position: int) -> bool:
        return self._apart.run(self._world, partial(self._truth, node, bindings, position))

    def _truth(self, node: Quantified, bindings: Bindings, position: int) -> bool:
        try:
            return self._over_sets(node, bindings, position, keeps_witness=True).valid()
        finally:
            self._memo.clear()

    def _depends(self, node: Expr, bindings: Bindings) -> bool:
        return any(type(bindings[each]) is _Dependent for each in self._compile(node).free)

    def _value(self, node: Expr, bindings: Bindings, position: int) -> Any:
        world, code = self._world, self._compile(node)
        key = (code.run, position, *map(bindings.__getitem__, code.free))
        if key not in self._memo:
            if world.tick:
                world.tick()
            if self._depends(node, bindings):
                self._memo[key] = self._dependent(node, bindings, position)
            else:
                self._memo[key] = self._constant(node, code.run(world, bindings, position))
        return self._memo[key]

    def _constant(self, node: Expr, value: Any) -> Any:
        true = self._bits.true
        if value is None:
            raise Undefined(node.span, "it is unknown")
        if isinstance(value, bool):
            return true if value else ~true
        return Cases({value: true}) if isinstance(value, int) else dict.fromkeys(value, true)

    def _set(self, node: Expr, bindings: Bindings, position: int) -> Rows:
        return self._as_set(node, self._value(node, bindings, position))

    def _as_set(self, node: Expr, value: Any) -> Rows:
        if not isinstance(value, Cases):
            return dict(value)
        as_set = self._world.numbers.as_set
        return {row: bit for number, bit in value.items() for row in as_set(number, node.span)}

    def _number(self, node: Expr, bindings: Bindings, position: int) -> Cases:
        value, true = self._value(node, bindings, position), self._bits.true
        if isinstance(value, Cases):
            return value
        integers = ((bit, row[0]) for row, bit in value.items() if type(row[0]) is int)
        return self._sum((bit, Cases({number: true})) for bit, number in integers)

    def _sum(self, terms: Iterator[tuple[Bit, Cases]]) -> Cases:
        fit = self._world.numbers.fit
        return self._bits.cases((fit(value), bit) for value, bit in self._bits.sum(terms).items())

    def _dependent(self, node: Expr, bindings: Bindings, position: int) -> Any:
        bits = self._bits
        match node:
            case typed.Name(target=Var() as variable):
                return bindings[variable].at(position)
            case typed.Let():
                inner = {
                    **bindings,
                    node.variable: self._passed(node.variable, node.value, bindings),
                }
                return self._value(node.body, inner, position)
            case typed.Call() if not is_recursive(node.function):
                pairs = zip(node.function.variables, node.arguments, strict=True)
                inner = {each: self._passed(each, argument, bindings) for each, argument in pairs}
                return self._value(node.function.body, inner, position)
            case typed.Conditional():
                return self._conditional(node, bindings, position)
            case typed.Quantified():
                return self._quantified(node, bindings, position)
            case typed.Arrow():
                return bits.product(
                    *(self._set(n, bindings, position) for n in typed.children(node))
                )
            case typed.Unary() | typed.Binary() if node.op in (*FUTURE, *PAST):
                return self._in_time(node, bindings, position)
            case typed.Unary():
                return self._unary(node, bindings, position)
            case typed.Binary():
                return self._binary(node, bindings, position)
            case typed.Nary(op="and" | "or"):
                parts = (self._value(each, bindings, position) for each in node.operands)
                return bits.all(parts) if node.op == "and" else bits.any(parts)
            case typed.Nary(op="+" | "disj"):
                sets = [self._set(each, bindings, position) for each in node.operands]
                if node.op == "+":
                    return bits.union(*sets)
                shared = (bits.binary("&", *pair) for pair in combinations(sets, 2))
                return ~bits.any(bit for rows in shared for bit in rows.values())
        raise Undefined(node.span, "it is evaluated only for one set at a time")

    def _passed(self, variable: Var, value: Expr, bindings: Bindings) -> Deferred | _Dependent:
        code = self._compile(value)
        is_cast = code.may_be_number and not admits_numbers(variable.type)
        if is_cast or self._depends(value, bindings):
            return _Dependent(partial(self._set if is_cast else self._value, value, bindings))
        return Deferred(code, bindings)

    def _conditional(self, node: typed.Conditional, bindings: Bindings, position: int) -> Any:
        bits, taken = self._bits, self._value(node.condition, bindings, position)
        if taken in (bits.true, bits.false):
            return self._value(node.then if taken.valid() else node.otherwise, bindings, position)
        then, otherwise = (self._value(n, bindings, position) for n in (node.then, node.otherwise))
        if not node.type.arity:
            return taken.ite(then, otherwise)
        gather: Callable[..., Any] = bits.cases
        if not isinstance(then, Cases) or not isinstance(otherwise, Cases):
            then, otherwise = self._as_set(node, then), self._as_set(node, otherwise)
            gather = bits.gathered
        branches = ((taken, then), (~taken, otherwise))
        return gather((key, when & bit) for when, value in branches for key, bit in value.items())

    def _in_time(self, node: typed.Unary | typed.Binary, bindings: Bindings, position: int) -> Any:
        world, bits = self._world, self._bits
        *guards, goal = typed.children(node)
        if node.op in ("'", "after"):
            return self._value(goal, bindings, world.following(position))
        if node.op == "before":
            return self._value(goal, bindings, position - 1) if position else bits.false
        seeks_truth = node.op in ("eventually", "until", "once", "since")

        def signed(bit: Bit) -> Bit:
            return bit if seeks_truth else ~bit

        found, is_reached = bits.false, bits.true
        for moment in (world.future if node.op in FUTURE else world.past)(position):
            found |= is_reached & signed(self._value(goal, bindings, moment))
            is_reached &= bits.all(signed(self._value(n, bindings, moment)) for n in guards)
        return signed(found)

    def _unary(self, node: typed.Unary, bindings: Bindings, position: int) -> Any:
        bits, op = self._bits, node.op
        if op in ("not", "surely"):
            truth = self._value(node.operand, bindings, position)
            return ~truth if op == "not" else truth
        if op == "int":
            return self._number(node.operand, bindings, position)
        rows = self._set(node.operand, bindings, position)
        match op:
            case "~":
                return {row[::-1]: bit for row, bit in rows.items()}
            case "^" | "*":
                loops = self._world.diagonal(position, 2) if op == "*" else ()
                return bits.closure(rows) | dict.fromkeys(loops, bits.true)
            case "#":
                return self._sum((bit, Cases({1: bits.true})) for bit in rows.values())
        return rows if op in MULTIPLICITIES else bits.counted(op, rows.values())

    def _binary(self, node: typed.Binary, bindings: Bindings, position: int) -> Any:
        bits, op, numbers = self._bits, node.op, self._world.numbers
        sides = node.left, node.right
        if op in ARITHMETIC or op in _ORDERS:
            a, b = (self._number(side, bindings, position) for side in sides)
            if op in _ORDERS:
                return bits.combined(a, b, _ORDERS[op]).get(True, bits.false)
            return bits.combined(a, b, lambda x, y: numbers.apply(op, x, y, node.span))
        if op == "in":
            return self._fits(
                self._set(node.left, bindings, position), node.right, bindings, position
            )
        left = self._value(node.left, bindings, position)
        if op == "implies" and left == bits.false:
            return bits.true
        right = self._value(node.right, bindings, position)
        if op in ("implies", "iff"):
            return left.imp(right) if op == "implies" else left.equiv(right)
        if op != "=":
            return bits.binary(op, self._as_set(node, left), self._as_set(node, right))
        if isinstance(left, Cases) == isinstance(right, Cases):
            return bits.equal(left, right)
        number, rows = (left, right) if isinstance(left, Cases) else (right, left)
        return bits.any(
            bit & bits.equal(rows, dict.fromkeys(numbers.as_set(value, node.span), bits.true))
            for value, bit in number.items()
            if numbers.wraps or value in numbers.atoms
        )

    def _fits(self, rows: Rows, bound: Expr, bindings: Bindings, position: int) -> Bit:
        """`rows in bound`, with the bound's multiplicities."""
        bits, allowed = self._bits, partial(self._set, bindings=bindings, position=position)

        def rules(rows: Rows, bound: Expr) -> Iterator[Bit]:
            if isinstance(bound, typed.Unary) and bound.op in MULTIPLICITIES:
                yield bits.counted(bound.op.removesuffix("_of"), rows.values())
                yield from rules(rows, bound.operand)
            if not isinstance(bound, typed.Arrow):
                return
            front, back = slice(bound.left.type.arity), slice(bound.left.type.arity, None)
            for key, keys, image, images, multiplicity in (
                (front, bound.left, back, bound.right, bound.right_multiplicity),
                (back, bound.right, front, bound.left, bound.left_multiplicity),
            ):
                for own, present in allowed(keys).items():
                    paired = {row[image]: bit for row, bit in rows.items() if row[key] == own}
                    suits = [bits.counted(multiplicity, paired.values()), *rules(paired, images)]
                    yield (present & bits.all(rules({own: bits.true}, keys))).imp(bits.all(suits))
            indices = bits.gathered((row[:1], bit) for row, bit in rows.items() if bound.is_seq)
            for (index,), bit in indices.items():
                if isinstance(index, int) and index > 0:
                    yield bit.imp(indices.get((index - 1,), bits.false))

        return bits.subset(rows, allowed(bound)) & bits.all(rules(rows, bound))

    def _quantified(self, node: Quantified, bindings: Bindings, position: int) -> Any:
        if not all(decl.is_first_order for decl in node.decls):
            return self._over_sets(node, bindings, position)
        bits, variables = self._bits, declared_by(node.decls)
        ways = self._ways(variables, bindings, position, bits.true)
        if node.op == "sum":
            return self._sum((when, self._number(node.body, at, position)) for when, at in ways)
        if node.op == "all":
            return bits.all(when.imp(self._value(node.body, at, position)) for when, at in ways)
        matches = ((at, when & self._value(node.body, at, position)) for when, at in ways)
        if node.op != "set":
            return bits.counted(node.op, (bit for _, bit in matches))
        return bits.gathered(
            (tuple(row[0] for each, *_ in variables for row in at[each]), bit)
            for at, bit in matches
        )

    def _ways(
        self, variables: list[Declared], bindings: Bindings, position: int, condition: Bit
    ) -> Iterator[tuple[Bit, Bindings]]:
        """Each way to bind variables that stand for atoms, and when it is one."""
        if not variables:
            yield condition, bindings
            return
        (variable, decl, others), *rest = variables
        for row, present in self._set(decl.bound, bindings, position).items():
            if not any(row in bindings[other] for other in others):
                inner = {**bindings, variable: frozenset([row])}
                yield from self._ways(rest, inner, position, condition & present)

    def _over_sets(
        self, node: Quantified, bindings: Bindings, position: int, keeps_witness: bool = False
    ) -> Bit:
        bits, unknowns, declared = self._bits, dict[Var, Rows](), self._bits.true
        for variable, decl, others in declared_by(node.decls):
            rows = bits.unknown(variable, self._set(decl.bound, bindings, position))
            declared &= self._fits(rows, decl.bound, bindings, position)
            for other in others:
                declared &= ~bits.any(bits.binary("&", rows, unknowns[other]).values())
            unknowns[variable] = rows
            bindings = {**bindings, variable: _Dependent(partial(_at_any_time, rows))}
        body = self._value(node.body, bindings, position) if declared.satisfiable() else declared
        found = declared & (~body if node.op == "all" else body)
        if keeps_witness and self._world.is_orderly and found.satisfiable():
            for variable, rows in unknowns.items():  # for an explanation to show
                hints = self._world.hints
                hints[variable] = (bits.example(found, rows), *hints.get(variable, ()))
        cells = [bit for rows in unknowns.values() for bit in rows.values()]
        own = bits.all(cells)
        some = found.exists(own)
        if node.op not in ("one", "lone"):
            return some if node.op == "some" else ~some
        # Two different matches differ in some tuple.
        lone = ~bits.any((found & bit).exists(own) & (found & ~bit).exists(own) for bit in cells)
        return lone if node.op == "lone" else lone & some


def _at_any_time(rows: Rows, position: int) -> Rows:
    return rows
