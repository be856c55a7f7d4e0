"""A name with several meanings: carrying each through joins and calls, then choosing one."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence, Set
from typing import NamedTuple

from alloy_kernel.diagnostics import AlloyError, Span
from alloy_kernel.semantics import typed, types
from alloy_kernel.semantics.typecheck import operator_types, type_errors
from alloy_kernel.semantics.typecheck.drafts import Draft, Warnings
from alloy_kernel.semantics.typed import FORMULA, NONE, Expr, Field, Function, Sig, Type, Var
from alloy_kernel.semantics.types import Products


class Reading(NamedTuple):
    """One meaning of a name, with the joins or arguments that it has met so far.

    Without a draft it is a call that lacks arguments or that they do not fit, or else a `failure`.
    """

    meaning: Sig | Field | Function | None
    draft: Draft | None
    penalty: int = 0  # of two that fit, the one with less is taken
    arguments: tuple[Draft, ...] = ()
    failure: AlloyError | None = None


def called(span: Span, function: Function, arguments: tuple[Draft, ...], penalty: int) -> Reading:
    parameters = function.variables
    fits = len(arguments) == len(parameters) and all(
        types.fits(argument.products, parameter.type.products)
        for argument, parameter in zip(arguments, parameters, strict=True)
    )
    return Reading(function, _call(span, function, arguments) if fits else None, penalty, arguments)


def applied(span: Span, reading: Reading, left: Draft) -> Reading:
    """The reading after `left.reading`, which is also `reading[left]`."""
    meaning, draft, penalty, arguments, _ = reading
    if draft is not None:
        try:
            return Reading(
                meaning, operator_types.binary(span, ".", left, draft), penalty, arguments
            )
        except AlloyError as error:
            if isinstance(meaning, Function) and meaning.result is None:
                return Reading(meaning, None, penalty, (*arguments, left))
            return Reading(meaning, None, failure=error)
    if isinstance(meaning, Function) and reading.failure is None:
        return called(span, meaning, (*arguments, left), penalty)
    return reading


def choice(span: Span, readings: Sequence[Reading], far_fetched: Set[Expr]) -> Draft:
    """The draft that takes whichever reading meets its relevant type.

    `far_fetched` holds a node of each reading with a penalty, in the operands too.
    """
    drafts = [reading.draft for reading in readings if reading.draft]
    if not drafts:
        raise _why_none(span, readings)
    if len(readings) == 1:
        return drafts[0]
    products = types.merge([product for draft in drafts for product in draft.products])
    return deferred(span, products, lambda wanted: readings, far_fetched)


def deferred(
    span: Span,
    products: Products,
    readings_for: Callable[[Products], Sequence[Reading]],
    far_fetched: Set[Expr],
) -> Draft:
    """A choice among readings that are asked for once the relevant type is known."""
    # An enclosing choice settles its operand once for each of its own readings.
    outcomes: dict[Products, tuple[Expr, Warnings] | AlloyError] = {}

    def settle(wanted: Products, warnings: Warnings) -> Expr:
        if wanted not in outcomes:
            viable = [(each, each.draft) for each in readings_for(wanted) if each.draft]
            try:
                outcomes[wanted] = _choose(span, viable, wanted, far_fetched)
            except AlloyError as error:
                outcomes[wanted] = error
        outcome = outcomes[wanted]
        if isinstance(outcome, AlloyError):
            raise outcome
        warnings.extend(outcome[1])
        return outcome[0]

    return Draft(span, products, settle)


def _choose(
    span: Span, viable: list[tuple[Reading, Draft]], wanted: Products, far_fetched: Set[Expr]
) -> tuple[Expr, Warnings]:
    matching = [viable[index] for index in _meeting([d.products for _, d in viable], wanted)]
    if not matching:
        raise type_errors.irrelevant(span, [r.meaning for r, _ in viable if r.meaning])
    least = min(reading.penalty for reading, _ in matching)
    tried: list[tuple[Reading, Expr, Warnings]] = []
    failures = []
    for reading, draft in matching:
        if reading.penalty == least:
            warnings: Warnings = []
            try:
                tried.append((reading, draft.settle(wanted, warnings), warnings))
            except AlloyError as error:
                failures.append(error)
    if not tried:
        raise failures[0]
    if len(tried) > 1:
        still = _meeting([types.products_of(node) for _, node, _ in tried], wanted)
        tried = [tried[index] for index in still] or tried
        penalties = [_count(node, far_fetched) for _, node, _ in tried]
        least = min(penalties)
        tried = [each for each, penalty in zip(tried, penalties, strict=True) if penalty == least]
    if len(tried) == 1:
        return tried[0][1:]
    results = {node.type.products for _, node, _ in tried}
    if len(results) == 1 and (only := results.pop()) and not types.has_tuple(only):
        return _empty(span, len(only[0])), tried[0][2]
    own = [each for each in tried if not _is_from_util_integer(each[0])]
    if len(own) == 1 and isinstance(own[0][0].meaning, Field):
        return own[0][1:]  # as in Alloy 4: `#n.*next` is about a list, not about integers
    raise type_errors.ambiguous(span, [r.meaning for r, _, _ in tried if r.meaning])


def is_least_far_fetched(draft: Draft, wanted: Products, far_fetched: Set[Expr]) -> bool:
    """Of a reading with a penalty: whether it meets the wanted type, and its operands have none."""
    try:
        node = draft.settle(wanted, [])
    except AlloyError:
        return False
    return types.overlap(types.products_of(node), wanted) and _count(node, far_fetched) == 1


def _is_from_util_integer(reading: Reading) -> bool:
    return reading.meaning is not None and reading.meaning.name.startswith("integer/")


def _count(node: Expr, among: Set[Expr]) -> int:
    return (node in among) + sum([_count(child, among) for child in typed.children(node)])


def _meeting(candidates: list[Products], wanted: Products) -> list[int]:
    """Those that overlap the wanted type, or failing that, those that have its arity."""
    overlapping = [i for i, products in enumerate(candidates) if types.overlap(products, wanted)]
    return overlapping or [
        i for i, each in enumerate(candidates) if types.with_arity_of(each, wanted)
    ]


def _empty(span: Span, arity: int) -> Expr:
    none = typed.Name(span, Type(((NONE,),)), NONE)
    if arity == 1:
        return none
    return typed.Arrow(span, Type(((NONE,) * arity,)), none, _empty(span, arity - 1))


def _why_none(span: Span, readings: Sequence[Reading]) -> AlloyError:
    """Speak of the model's own declarations, if the name has any, rather than the library's."""
    own = [reading for reading in readings if not _is_from_util_integer(reading)]
    readings = own or readings
    for reading in readings:
        if reading.failure:
            return reading.failure
    functions = dict.fromkeys(r.meaning for r in readings if isinstance(r.meaning, Function))
    written = min(readings, key=lambda reading: reading.penalty)
    return type_errors.bad_call(span, list(functions), written.arguments)


def _call(span: Span, function: Function, arguments: tuple[Draft, ...]) -> Draft:
    parameters = function.variables

    def settle(wanted: Products, warnings: Warnings) -> Expr:
        nodes = [
            argument.settle(parameter.type.products, warnings)
            for argument, parameter in zip(arguments, parameters, strict=True)
        ]
        result = _result(function, [node.type.products for node in nodes])
        return typed.Call(span, types.as_type(result), function, tuple(nodes))

    return Draft(span, _result(function, [argument.products for argument in arguments]), settle)


def _result(function: Function, arguments: list[Products]) -> Products:
    """A result that is declared in terms of the parameters takes the types of the arguments."""
    if function.result is None:
        return types.TRUTH
    declared = function.result.type
    given = {
        parameter: types.with_arity_of(products, parameter.type.products)
        for parameter, products in zip(function.variables, arguments, strict=True)
    }
    deduced = _deduce(function.result, given)
    is_usable = types.arities(deduced) == {declared.arity} and (typed.INT,) not in deduced
    return deduced if is_usable else declared.products


def _deduce(node: Expr, given: Mapping[Var, Products]) -> Products:
    if node.type is FORMULA or node.type is typed.INTEGER:
        return node.type.products
    match node:
        case typed.Name(target=Var() as variable):
            return given.get(variable) or node.type.products
        case typed.Unary():
            inner = _deduce(node.operand, given)
            rule = operator_types.RESULT_OF_PREFIX.get(node.op)
            return rule(inner) if rule else inner
        case typed.Binary() | typed.Arrow():
            op = node.op if isinstance(node, typed.Binary) else "->"
            return operator_types.RESULT_OF[op](
                _deduce(node.left, given), _deduce(node.right, given)
            )
        case typed.Nary():
            return types.union(*[_deduce(operand, given) for operand in node.operands])
        case typed.Conditional():
            return types.union(_deduce(node.then, given), _deduce(node.otherwise, given))
        case typed.Let():
            return _deduce(node.body, {**given, node.variable: _deduce(node.value, given)})
        case typed.Quantified():
            result, inner_given = types.TRUTH, dict(given)
            for decl in node.decls:
                for variable in decl.variables:
                    inner_given[variable] = _deduce(decl.bound, inner_given)
                    result = types.product(result, inner_given[variable])
            return result
    return node.type.products
