"""The typing rules of the operators on sets and relations, as functions from drafts to a draft."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, cast

from alloy_kernel.diagnostics import AlloyError, Span
from alloy_kernel.semantics import lints, typed, types
from alloy_kernel.semantics.typecheck import relevance, type_errors
from alloy_kernel.semantics.typecheck.drafts import Draft, Warnings, each, settled
from alloy_kernel.semantics.typed import FORMULA, INTEGER, Expr, Multiplicity, Type
from alloy_kernel.semantics.types import TRUTH, Products

MAX_ARITY = 64

RESULT_OF: dict[str, Callable[[Products, Products], Products]] = {
    ".": types.join,
    "&": types.intersection,
    "-": types.with_arity_of,
    "++": types.union,
    "<:": types.domain_restriction,
    ":>": types.range_restriction,
    "->": types.product,
}
RESULT_OF_PREFIX: dict[str, Callable[[Products], Products]] = {
    "~": types.transpose,
    "^": types.closure,
    "*": lambda products: types.ANY_PAIR if types.with_arity(products, 2) else (),
}
_RELEVANCE: dict[str, Callable[[Products, Products, Products], relevance.Sides]] = {
    ".": relevance.of_join,
    "&": relevance.of_intersection,
    "-": relevance.of_difference,
    "++": relevance.of_intersection,
    "<:": relevance.of_domain_restriction,
    ":>": relevance.of_range_restriction,
    "->": relevance.of_product,
}


def plain(draft: Draft) -> Draft:
    """Refuses a draft with a multiplicity, such as `A -> one B`, where none may stand."""
    if draft.sized:
        raise type_errors.misplaced_multiplicity(draft)
    return draft


def relation(draft: Draft, operator: str | None) -> Draft:
    """The draft without its meanings as a formula."""
    if () not in draft.products:
        return draft
    if draft.products == TRUTH:
        raise type_errors.not_a_set(draft, operator)
    return draft._replace(products=types.relations(draft.products))


def as_set(draft: Draft, operator: str | None, warnings: Warnings) -> Expr:
    draft = relation(draft, operator)
    return draft.settle(draft.products, warnings)


def as_formula(draft: Draft, warnings: Warnings, operator: str | None = None) -> Expr:
    if () not in draft.products:
        raise type_errors.not_a_formula(draft, operator)
    return draft.settle(TRUTH, warnings)


def as_number(draft: Draft, operator: str, warnings: Warnings) -> Expr:
    if not types.is_integer(plain(draft).products):
        raise type_errors.not_a_number(draft, operator)
    return draft.settle(types.intersection(draft.products, types.INTEGERS), warnings)


def binary(span: Span, op: str, left: Draft, right: Draft) -> Draft:
    left, right = relation(plain(left), op), relation(plain(right), op)
    result = _result(span, op, left, right)

    def settle(wanted: Products, warnings: Warnings) -> Expr:
        a, b, type = _settle_sides(span, op, left, right, result, wanted, warnings)
        if op == "-":
            warnings.extend(lints.arithmetic(span, op, (a, b)))
            warnings.extend(
                lints.unneeded(right, wanted, types.intersection(wanted, right.products))
            )
        elif op == "<:" and _is_field_of(b, a):
            return typed.Name(span, b.type, cast(typed.Name, b).target)
        return typed.Binary(span, type, cast(Any, op), a, b)

    return Draft(span, result, settle)


def arrow(
    span: Span,
    left: Draft,
    right: Draft,
    multiplicities: tuple[Multiplicity, Multiplicity],
    is_seq: bool = False,
) -> Draft:
    left, right = (
        relation(side if side.sized == "arrow" else plain(side), "->") for side in (left, right)
    )
    result = limited_product(span, left.products, right.products)

    def settle(wanted: Products, warnings: Warnings) -> Expr:
        a, b, type = _settle_sides(span, "->", left, right, result, wanted, warnings)
        return typed.Arrow(span, type, a, b, *multiplicities, is_seq)

    is_sized = multiplicities != ("set", "set") or left.sized or right.sized
    return Draft(span, result, settle, "arrow" if is_sized else "")


def limited_product(span: Span, left: Products, right: Products) -> Products:
    return _within_arity(span, types.product(left, right))


def union(span: Span, operands: Sequence[Draft]) -> Draft:
    operands = each(lambda operand: relation(plain(operand), "+"), operands)

    def settle(wanted: Products, warnings: Warnings) -> Expr:
        nodes = [
            each.settle(types.intersection(each.products, wanted), warnings) for each in operands
        ]
        warnings.extend(lints.arithmetic(span, "+", nodes))
        type = Type(_united(span, "+", [settled(node) for node in nodes]))
        return typed.Nary(span, type, "+", tuple(nodes))

    return Draft(span, _united(span, "+", operands), settle)


def prefix(span: Span, op: str, operand: Draft) -> Draft:
    """`~`, `^` or `*`."""
    operand = relation(plain(operand), op)
    result = RESULT_OF_PREFIX[op](operand.products)
    if not result:
        raise type_errors.not_binary(op, operand)

    def settle(wanted: Products, warnings: Warnings) -> Expr:
        if op == "~":
            relevant = types.transpose(types.intersection(result, wanted))
        else:
            relevant = relevance.of_closure(operand.products, wanted)
            warnings.extend(lints.closure(span, operand, result))
            warnings.extend(lints.unneeded(operand, wanted, relevant))
        node = operand.settle(relevant, warnings)
        return typed.Unary(
            span, Type(RESULT_OF_PREFIX[op](node.type.products)), cast(Any, op), node
        )

    return Draft(span, result, settle)


def prime(span: Span, operand: Draft) -> Draft:
    return _transparent(span, "'", relation(plain(operand), "'"))


def sized(span: Span, multiplicity: str, operand: Draft) -> Draft:
    """`one e`, `set e` and so on, as a bound."""
    if multiplicity == "set" and operand.sized:
        return operand
    operand = relation(plain(operand), multiplicity)
    if multiplicity != "set":
        if not (unary := types.with_arity(operand.products, 1)):
            fix = f"Put the multiplicity on the arrow, as in `A -> {multiplicity} B`."
            raise type_errors.not_unary(operand, f"`{multiplicity}` in a declaration", fix)
        operand = operand._replace(products=unary)
    return _transparent(span, f"{multiplicity}_of", operand)._replace(sized="set")


def conditional(span: Span, condition: Expr, then: Draft, otherwise: Draft) -> Draft:
    def result_of(a: Draft, b: Draft) -> Products:
        if result := types.union(a.products, b.products):
            return result
        raise type_errors.different_branches(span, a, b)

    def settle(wanted: Products, warnings: Warnings) -> Expr:
        nodes = []
        for branch in (then, otherwise):
            relevant = types.intersection(branch.products, wanted)
            if types.has_tuple(branch.products):
                warnings.extend(lints.unneeded(branch, wanted, relevant))
            nodes.append(branch.settle(relevant, warnings))
        type = types.as_type(result_of(*map(settled, nodes)))
        return typed.Conditional(span, type, condition, *nodes)

    return Draft(span, result_of(plain(then), plain(otherwise)), settle)


def comparison(span: Span, op: str, left: Draft, right: Draft, warnings: Warnings) -> Expr:
    """`in` or `=`."""
    left, right = relation(plain(left), op), relation(right, op)
    _united(span, op, (left, right))
    sides = relevance.of_subset if op == "in" else relevance.of_equality
    wanted_left, wanted_right = sides(left.products, right.products)
    a = left.settle(wanted_left, warnings)
    of_right: Warnings = []
    b = right.settle(wanted_right, of_right)
    # `x in 1 + 2` is a set of numbers on purpose.
    is_set = op == "in" or not lints.is_one_integer(a)
    warnings += lints.without_arithmetic(of_right) if is_set else of_right
    if a.type.arity != b.type.arity:
        raise type_errors.different_arities(span, op, settled(a), settled(b))
    warnings.extend(lints.comparison(span, op, left, right))
    return typed.Binary(span, FORMULA, cast(Any, op), a, b)


def integer_sum(span: Span, operand: Draft, warnings: Warnings) -> Expr:
    operand = relation(plain(operand), "sum")
    relevant = types.intersection(operand.products, types.INTEGERS)
    if not relevant:
        raise type_errors.not_unary(operand, "A sum")
    if not types.has_tuple(relevant):
        warnings.append(lints.sum_of_no_integers(operand))
    return typed.Unary(span, INTEGER, "int", operand.settle(relevant, warnings))


def disjoint(span: Span, operands: Sequence[Draft], warnings: Warnings) -> Expr:
    if len(operands) < 2:
        raise AlloyError.at("call", span, "`disj[...]` needs at least two arguments.")
    operands = each(lambda operand: relation(plain(operand), "disj"), operands)
    wanted = _united(span, "disj", operands)
    nodes = [operand.settle(wanted, warnings) for operand in operands]
    _united(span, "disj", [settled(node) for node in nodes])
    return typed.Nary(span, FORMULA, "disj", tuple(nodes))


def total_order(span: Span, operands: Sequence[Draft], warnings: Warnings) -> Expr:
    lengths = [types.arities(plain(operand).products) for operand in operands]
    if len(lengths) != 3 or 1 not in lengths[0] & lengths[1] or 2 not in lengths[2]:
        message = "`pred/totalOrder` takes a set, its first element and the relation to the next."
        raise AlloyError.at("call", span, message)
    atoms = types.with_arity(operands[0].products, 1)
    wanted = (atoms, atoms, types.product(atoms, atoms))
    nodes = [each.settle(part, warnings) for each, part in zip(operands, wanted, strict=True)]
    return typed.Nary(span, FORMULA, "total_order", tuple(nodes))


def _within_arity(span: Span, products: Products) -> Products:
    if max(map(len, products)) > MAX_ARITY:
        message = f"This relation has more than the limit of {MAX_ARITY} columns."
        raise AlloyError.at("too-large", span, message)
    return products


def _result(span: Span, op: str, left: Draft, right: Draft) -> Products:
    if result := RESULT_OF[op](left.products, right.products):
        return _within_arity(span, result)
    if op == ".":
        raise type_errors.join_of_sets(span, left, right)
    if op in ("<:", ":>"):
        fix = "Write `set <: relation`, or `relation :> set`."
        side = f"The {'left' if op == '<:' else 'right'} side of `{op}`"
        raise type_errors.not_unary(left if op == "<:" else right, side, fix)
    raise type_errors.different_arities(span, op, left, right)


def _settle_sides(
    span: Span,
    op: str,
    left: Draft,
    right: Draft,
    result: Products,
    wanted: Products,
    warnings: Warnings,
) -> tuple[Expr, Expr, Type]:
    wanted_left, wanted_right = _RELEVANCE[op](left.products, right.products, wanted)
    a, b = left.settle(wanted_left, warnings), right.settle(wanted_right, warnings)
    if a.type.products != left.products or b.type.products != right.products:
        left = left._replace(products=a.type.products)
        right = right._replace(products=b.type.products)
        result = _result(span, op, left, right)
    if op == "++" or not types.has_tuple(result):
        warnings.extend(lints.operation(span, op, left, right, result))
    return a, b, Type(result)


def _united(span: Span, op: str, operands: Sequence[Draft]) -> Products:
    shared = types.arities(operands[0].products)
    for index, operand in enumerate(operands[1:]):
        shared &= types.arities(operand.products)
        if not shared:
            raise type_errors.different_arities(span, op, operands[index], operand)
    return types.union(*[operand.products for operand in operands])


def _transparent(span: Span, op: str, operand: Draft) -> Draft:
    """An operator whose type is its operand's."""

    def settle(wanted: Products, warnings: Warnings) -> Expr:
        node = operand.settle(wanted, warnings)
        if op == "set_of" and node.type.arity > 1:
            return node
        return typed.Unary(span, node.type, cast(Any, op), node)

    return Draft(span, operand.products, settle)


def _is_field_of(field: Expr, sig: Expr) -> bool:
    match field, sig:
        case typed.Name(target=typed.Field(sig=owner)), typed.Name(target=named):
            return owner is named
    return False
