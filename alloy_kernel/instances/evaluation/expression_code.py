"""Code for the operators whose value is a set or a number."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from typing import Any

from alloy_kernel.instances.evaluation import relations
from alloy_kernel.instances.evaluation.arithmetic import Undefined
from alloy_kernel.instances.evaluation.bounds import Arrowed, Counted
from alloy_kernel.instances.evaluation.code import Bindings, Code, Deferred, OpenValue, Run
from alloy_kernel.instances.evaluation.vast import size_of
from alloy_kernel.instances.evaluation.world import World
from alloy_kernel.instances.trace import Tuples
from alloy_kernel.semantics import typed
from alloy_kernel.semantics.typed import Expr, Sig, Var

Builder = Callable[[Any, Sequence[Code]], Run]


def name(node: typed.Name, parts: Sequence[Code]) -> Run:
    target = node.target
    if isinstance(target, Var):
        return _variable(target)
    if isinstance(target, Sig) and target.is_builtin:
        return lambda world, bindings, position: world.built_in(target, position)
    return lambda world, bindings, position: world.states[position][target]


def _variable(variable: Var) -> Run:
    def read(world: World, bindings: Bindings, position: int) -> Any:
        value = bindings[variable]
        kind = type(value)
        return value.at(world, position) if kind is Deferred or kind is OpenValue else value

    return read


def constant(node: typed.Constant, parts: Sequence[Code]) -> Run:
    if node.op == "iden":
        return lambda world, bindings, position: world.diagonal(position, 2)
    if node.op == "int_next":
        return lambda world, bindings, position: world.successor()
    if node.op == "int_min":
        return lambda world, bindings, position: world.numbers.atoms.start
    return lambda world, bindings, position: world.numbers.atoms.stop - 1


def number(node: typed.Number, parts: Sequence[Code]) -> Run:
    return lambda world, bindings, position: world.numbers.fit(node.value)


def text(node: typed.Text, parts: Sequence[Code]) -> Run:
    value = relations.unary([node.atom])
    return lambda world, bindings, position: value


def conditional(node: typed.Conditional, parts: Sequence[Code]) -> Run:
    condition, then, otherwise = (part.run for part in parts)

    def choose(world: World, bindings: Bindings, position: int) -> Any:
        taken = condition(world, bindings, position)
        if taken is None:
            raise world.doubt or Undefined(node.span, "its condition is unknown")
        return (then if taken else otherwise)(world, bindings, position)

    return choose


def arrow_bound(node: typed.Arrow, parts: Sequence[Code]) -> Run:
    left, right = (part.as_bound() for part in parts)
    return lambda world, bindings, position: Arrowed(
        node, left(world, bindings, position), right(world, bindings, position)
    )


def counted_bound(node: typed.Unary, parts: Sequence[Code]) -> Run:
    multiplicity = node.op.removesuffix("_of")
    if multiplicity == "set":
        return parts[0].as_bound()
    tuples = parts[0].as_set()
    return lambda world, bindings, position: Counted(
        multiplicity, tuples(world, bindings, position)
    )


def on_sets(function: Callable[..., Any]) -> Builder:
    """The builder for a function of the operands' tuples."""

    def build(node: Any, parts: Sequence[Code]) -> Run:
        operands = [part.as_set() for part in parts]
        if len(operands) != 2:
            return lambda world, bindings, position: function(
                *[operand(world, bindings, position) for operand in operands]
            )
        left, right = operands
        return lambda world, bindings, position: function(
            left(world, bindings, position), right(world, bindings, position)
        )

    return build


def _join(node: typed.Binary, parts: Sequence[Code]) -> Run:
    if parts[0].may_be_number:
        left, right = looked_up_in(parts[0], parts[1]), parts[1].as_set()
    else:
        left, right = parts[0].run, looked_up_in(parts[1], parts[0])
    return lambda world, bindings, position: world.join(
        left(world, bindings, position), right(world, bindings, position)
    )


def looked_up_in(key: Code, container: Code) -> Run:
    """`key` as a set, to look up in `container`.

    A number with no atom is simply absent: `100 in x.f` is false. But `100 in Int` is undefined,
    since a greater bit width would change the answer.
    """
    run, span = key.run, key.node.span
    if not key.may_be_number:
        return run

    def as_key(world: World, bindings: Bindings, position: int) -> Any:
        value, numbers = run(world, bindings, position), world.numbers
        if type(value) is not int:
            return value
        if value in numbers.atoms or numbers.wraps or container.is_open(bindings):
            return numbers.as_set(value, span)
        return frozenset([(value,)])

    return as_key


def is_least_integer(node: Expr) -> bool:
    """Whether the node is `0 - N`, which names the least integer when it wraps and N is 2^(w-1)."""
    match node:
        case typed.Binary(op="-", left=typed.Number(value=0), right=typed.Number()):
            return True
    return False


def _difference(node: Any, parts: Sequence[Code]) -> Run:
    subtract = on_sets(operator.sub)(node, parts)
    if not is_least_integer(node):
        return subtract

    def least_or_difference(world: World, bindings: Bindings, position: int) -> Any:
        numbers = world.numbers
        if numbers.wraps and node.right.value == numbers.atoms.stop:
            return numbers.atoms.start
        return subtract(world, bindings, position)

    return least_or_difference


def _reflexive_closure(node: typed.Unary, parts: Sequence[Code]) -> Run:
    relation = parts[0].run

    def close(world: World, bindings: Bindings, position: int) -> Tuples:
        return world.diagonal(position, 2) | relations.closure(relation(world, bindings, position))

    return close


def _cardinality(node: typed.Unary, parts: Sequence[Code]) -> Run:
    tuples = parts[0].as_set()
    return lambda world, bindings, position: world.numbers.fit(
        size_of(tuples(world, bindings, position))
    )


def _arithmetic(node: typed.Binary, parts: Sequence[Code]) -> Run:
    left, right = (part.as_number() for part in parts)
    op, span = node.op, node.span
    return lambda world, bindings, position: world.numbers.apply(
        op, left(world, bindings, position), right(world, bindings, position), span
    )


ARITHMETIC = ("add", "sub", "mul", "div", "rem", "<<", ">>", ">>>")
MULTIPLICITIES = ("set_of", "one_of", "lone_of", "some_of")

OPERATORS: dict[str, Builder] = {
    ".": _join,
    "+": on_sets(relations.union),
    "&": on_sets(operator.and_),
    "-": _difference,
    "++": on_sets(relations.override),
    "<:": on_sets(relations.restrict_domain),
    ":>": on_sets(relations.restrict_range),
    "~": on_sets(relations.transpose),
    "^": on_sets(relations.closure),
    "*": _reflexive_closure,
    "#": _cardinality,
    "int": lambda node, parts: parts[0].as_number(),
    **dict.fromkeys(ARITHMETIC, _arithmetic),
    **dict.fromkeys(MULTIPLICITIES, lambda node, parts: parts[0].as_set()),
}
