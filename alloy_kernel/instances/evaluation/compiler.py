"""Compiles the typed tree to closures, and decides which of them are memoised.

The code does not depend on the trace, so one compilation serves every instance of a module.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from alloy_kernel.instances.evaluation import expression_code, formula_code, relations
from alloy_kernel.instances.evaluation.arithmetic import Undefined
from alloy_kernel.instances.evaluation.calls import Calls
from alloy_kernel.instances.evaluation.code import (
    FALLIBLE,
    OPEN,
    TEMPORAL,
    VARIES,
    Bindings,
    Code,
    OpenValue,
    Run,
    admits_numbers,
    binder,
)
from alloy_kernel.instances.evaluation.expression_code import Builder
from alloy_kernel.instances.evaluation.quantifier_code import quantified
from alloy_kernel.instances.evaluation.world import World
from alloy_kernel.semantics import typed
from alloy_kernel.semantics.recursion import Group, group_of, is_recursive
from alloy_kernel.semantics.typed import INT, UNIV, Expr, Field, Function, Sig, Var

_NO_VARIABLES: frozenset[Var] = frozenset()
_WORTH_REMEMBERING = 8  # the cost from which a look-up by the variables' values is cheaper
_OPERATORS = expression_code.OPERATORS | formula_code.OPERATORS
_NUMERIC = frozenset(["#", "int", "int_min", "int_max", *expression_code.ARITHMETIC])
_TRAITS = {
    **dict.fromkeys(formula_code.FUTURE + formula_code.PAST, VARIES | TEMPORAL),
    **dict.fromkeys(["*", "iden"], VARIES | OPEN),
    "int_next": OPEN,
    **dict.fromkeys(["div", "rem", "<<", ">>", ">>>"], FALLIBLE),
}
_LOOPS = frozenset(["^", "*", *formula_code.FUTURE, *formula_code.PAST]) - {"'", "after", "before"}


class Compiler:
    def __init__(self) -> None:
        self._codes: dict[Expr | Sig | Field | Var, Code] = {}
        self._bodies: dict[Function, Code] = {}
        self._groups: dict[Function, Group] = {}

    def compile(self, node: Expr) -> Code:
        # All the uses of a name share their code, unless a message may have to point at one.
        key = node.target if type(node) is typed.Name else node
        code = self._codes.get(key)
        if code is None:
            code = self._translate(node)
            if key is node or not code.may_be_number:
                self._codes[key] = code
        return code

    def _translate(self, node: Expr) -> Code:
        if isinstance(node, typed.Name):
            return _name(node)
        parts = [self.compile(child) for child in typed.children(node)]
        match node:
            case typed.Binary() | typed.Unary() | typed.Nary() | typed.Constant():
                return _operation(node, node.op, parts)
            case typed.Call() if is_recursive(node.function):
                return _recursive_call(node, parts, self._group(node.function), self._bodies)
            case typed.Call():
                return _call(node, parts, self._body(node.function))
            case typed.Quantified():
                return _quantified(node, parts, self.compile)
            case typed.Let():
                return _let(node, parts)
            case typed.Conditional():
                build = expression_code.conditional if node.type.arity else formula_code.conditional
                code = _combine(node, parts, build)
                code.may_be_number = parts[1].may_be_number or parts[2].may_be_number
            case typed.Arrow():
                code = _combine(node, parts, expression_code.on_sets(relations.product))
                code.bound = expression_code.arrow_bound(node, _hoisted(parts, code))
            case typed.Number():
                code = _combine(node, parts, expression_code.number)
                code.may_be_number = True
            case typed.Text():
                code = _combine(node, parts, expression_code.text)
        return code

    def _body(self, function: Function) -> Code:
        if function not in self._bodies:
            body = self.compile(function.body)
            cheap = body.cost < (_WORTH_REMEMBERING if body.free else 2)
            self._bodies[function] = body if cheap else body.remembered()
        return self._bodies[function]

    def _group(self, function: Function) -> Group:
        if function not in self._groups:
            group = group_of(function)
            self._groups |= dict.fromkeys(group.functions, group)
            self._bodies |= {each: self.compile(each.body) for each in group.functions}
        return self._groups[function]


def _combine(
    node: Expr, parts: Sequence[Code], build: Builder, traits: int = 0, loops: bool = False
) -> Code:
    """The code of a node, from that of its parts. `loops` marks it as costly to run."""
    free, past_depth, cost = _NO_VARIABLES, 0, _WORTH_REMEMBERING if loops else 1
    for part in parts:
        if part.free:
            free = free | part.free if free else part.free
        traits |= part.traits
        cost += part.cost
        if part.past_depth > past_depth:
            past_depth = part.past_depth
    code = Code(node, free, traits, past_depth, cost, _unbuilt)
    is_plain = cost == len(parts) + 1
    code.run = build(node, parts if is_plain else _hoisted(parts, code))
    return code


def _unbuilt(world: World, bindings: Bindings, position: int) -> Any:
    raise AssertionError("code was run before it was built")


def _hoisted(parts: Sequence[Code], whole: Code) -> list[Code]:
    """Loop-invariant code motion: memoises each part that varies less often than the whole."""
    return [
        part.remembered() if part.cost > 1 and _outlasts(part, whole) else part for part in parts
    ]


def _outlasts(part: Code, whole: Code) -> bool:
    if not part.free:
        return bool(whole.free or whole.traits & ~part.traits & VARIES)
    return part.cost >= _WORTH_REMEMBERING and len(part.free) < len(whole.free)


def _name(node: typed.Name) -> Code:
    target, run = node.target, expression_code.name(node, ())
    if isinstance(target, Var):
        return Code(node, frozenset([target]), 0, 0, 1, run, admits_numbers(target.type))
    traits = VARIES if target is UNIV or may_vary(target) else 0
    return Code(node, _NO_VARIABLES, traits | (OPEN if target in (UNIV, INT) else 0), 0, 1, run)


def may_vary(relation: Sig | Field) -> bool:
    """Whether it is `var`, or is defined in terms of others that could be."""
    is_defined = relation.is_defined if isinstance(relation, Field) else relation.equals_parents
    return relation.is_var or is_defined


def _operation(node: Any, op: str, parts: list[Code]) -> Code:
    build = expression_code.constant if isinstance(node, typed.Constant) else _OPERATORS[op]
    traits, loops = _TRAITS.get(op, 0), op in _LOOPS
    if loops and traits & TEMPORAL:  # or nested temporal operators would multiply their scans
        parts = [part.remembered() if part.traits & TEMPORAL else part for part in parts]
    code = _combine(node, parts, build, traits, loops)
    code.past_depth += op in formula_code.PAST
    if op == "'":
        code.may_be_number = parts[0].may_be_number
    elif op in expression_code.MULTIPLICITIES:
        code.bound = expression_code.counted_bound(node, _hoisted(parts, code))
    else:
        code.may_be_number = op in _NUMERIC or expression_code.is_least_integer(node)
    return code


def _quantified(
    node: typed.Quantified, parts: list[Code], compile_: Callable[[Expr], Code]
) -> Code:
    code = _combine(node, parts, partial(quantified, compile_=compile_), loops=True)
    code.free = code.free.difference(*(decl.variables for decl in node.decls))
    code.may_be_number = node.op == "sum"
    return code


def _let(node: typed.Let, parts: list[Code]) -> Code:
    variable = node.variable

    def build(node: typed.Let, parts: Sequence[Code]) -> Run:
        bind, body = binder(parts[0], parts[1]), parts[1].run
        return lambda world, bindings, position: body(
            world, {**bindings, variable: bind(world, bindings, position)}, position
        )

    code = _combine(node, parts, build)
    code.free -= {variable}
    code.past_depth = parts[0].past_depth + parts[1].past_depth
    code.may_be_number = parts[1].may_be_number
    return code


def _call(node: typed.Call, arguments: list[Code], body: Code) -> Code:
    def build(node: typed.Call, arguments: Sequence[Code]) -> Run:
        run = body.run if admits_numbers(node.type) else body.as_set()
        binders = [
            (variable, binder(_passed(argument, variable), body))
            for variable, argument in zip(node.function.variables, arguments, strict=True)
            if variable in body.free
        ]
        return lambda world, bindings, position: run(
            world,
            {variable: bind(world, bindings, position) for variable, bind in binders},
            position,
        )

    code = _combine(node, arguments, build, body.traits)
    code.past_depth += body.past_depth
    code.cost += body.cost if arguments else 0
    code.may_be_number = body.may_be_number
    return code


def _passed(argument: Code, parameter: Var) -> Code:
    """An argument need only overlap its parameter, so a number may reach one that expects a set."""
    if admits_numbers(parameter.type) or not argument.may_be_number:
        return argument
    return replace(argument, run=argument.as_set(), may_be_number=False)


def _recursive_call(
    node: typed.Call, arguments: list[Code], group: Group, bodies: Mapping[Function, Code]
) -> Code:
    """Its arguments are evaluated first. `bodies` has those of the group by the time it runs."""
    function, variables = node.function, node.function.variables
    may_be_number = admits_numbers(node.type)

    def build(node: typed.Call, arguments: Sequence[Code]) -> Run:
        runs = [_passed(*pair).run for pair in zip(arguments, variables, strict=True)]

        def call(world: World, bindings: Bindings, position: int) -> Any:
            values = [run(world, bindings, position) for run in runs]
            moments = range(len(world.states) if group.reads_parameter_late else 0)
            if group.late_call or any(
                [run(world, bindings, moment) for run in runs] != values for moment in moments
            ):
                raise Undefined(node.span, f"`{function.name}` recurs from one state to another")
            values = [
                value if type(value) is int or not code.is_open(bindings) else OpenValue(value)
                for value, code in zip(values, arguments, strict=True)
            ]
            body = bodies[function].run if may_be_number else bodies[function].as_set()
            compute = partial(body, world, dict(zip(variables, values, strict=True)), position)
            calls = world.helper(Calls)
            return calls.value((function, position, *values), compute)

        return call if function.result else formula_code.unknown_if_undefined(call)

    traits = VARIES | FALLIBLE | (TEMPORAL if group.reads_parameter_late else 0)
    code = _combine(node, arguments, build, traits, loops=True)
    compiled = [bodies[each] for each in group.functions if each in bodies]
    code.past_depth += max((body.past_depth for body in compiled), default=0)
    code.traits |= max((body.traits & OPEN for body in compiled), default=0)
    code.may_be_number = may_be_number
    return code
