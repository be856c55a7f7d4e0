"""Type checking of expressions: the walk over the syntax tree, and the variables in scope."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from typing import Any, cast

from alloy_kernel.diagnostics import AlloyError
from alloy_kernel.semantics import lints, typed, types
from alloy_kernel.semantics.typecheck import binders, operator_types, references, type_errors
from alloy_kernel.semantics.typecheck.context import Context
from alloy_kernel.semantics.typecheck.drafts import Draft, both, each, raise_after, settled
from alloy_kernel.semantics.typed import FORMULA, INTEGER, Expr, Type
from alloy_kernel.syntax import tree
from alloy_kernel.syntax.lexer import TEMPORAL_INFIXES, TEMPORAL_PREFIXES

_CONNECTIVES = TEMPORAL_INFIXES | {"implies", "iff"}
_ORDERINGS = frozenset({"<", "<=", ">", ">="})
_ARITHMETIC = frozenset({"fun/add", "fun/sub", "fun/mul", "fun/div", "fun/rem", "<<", ">>", ">>>"})
_SEQ_INDICES = Type(((typed.SEQ_INT,),))


class Checker(Context):
    def draft(self, node: tree.Expr) -> Draft:
        if tick := self.namespace.program.tick:
            tick()
        with self.expansion.descend(node.span):
            return _RULES[type(node)](self, node)


def _number(cx: Context, node: tree.Number) -> Draft:
    return settled(typed.Number(node.span, INTEGER, node.value))


def _text(cx: Context, node: tree.Text) -> Draft:
    return settled(typed.Text(node.span, Type(((typed.STRING,),)), f'"{node.value}"'))


def _formulas(cx: Context, operator: str, operands: Sequence[tree.Expr]) -> list[Expr]:
    """If every operand is a set, the operator is at fault, which is said once."""
    drafts: list[Draft] = []

    def check(operand: tree.Expr) -> Expr:
        drafts.append(cx.draft(operand))
        return operator_types.as_formula(drafts[-1], cx.warnings)

    try:
        return each(check, operands)
    except AlloyError:
        if len(drafts) == len(operands) and all(() not in draft.products for draft in drafts):
            operator_types.as_formula(drafts[0], cx.warnings, operator)
        raise


def _unary(cx: Context, node: tree.Unary) -> Draft:
    span, op, operand = node
    if op == "not" or op in TEMPORAL_PREFIXES:
        return settled(typed.Unary(span, FORMULA, cast(Any, op), *_formulas(cx, op, [operand])))
    if op in operator_types.RESULT_OF_PREFIX:
        if unprimed := references.unprimed_operand(cx, node):
            return references.primed(cx, span, cx.draft(unprimed))
        return operator_types.prefix(span, op, cx.draft(operand))
    inner = cx.draft(operand)
    match op:
        case "'":
            return references.primed(cx, span, inner)
        case "set":
            return operator_types.sized(span, op, inner)
        case "seq":
            indices = settled(typed.Name(span, _SEQ_INDICES, typed.SEQ_INT))
            return operator_types.arrow(span, indices, inner, ("set", "lone"), is_seq=True)
        case "int" | "sum":
            return settled(operator_types.integer_sum(span, inner, cx.warnings))
    value = operator_types.as_set(operator_types.plain(inner), op, cx.warnings)
    return settled(typed.Unary(span, INTEGER if op == "#" else FORMULA, cast(Any, op), value))


def _binary(cx: Context, node: tree.Binary) -> Draft:
    span, op, left, right = node
    if op == ".":
        return references.draft(cx, node)
    if op in operator_types.RESULT_OF:
        return operator_types.binary(span, op, *each(cx.draft, (left, right)))
    if op in _CONNECTIVES:
        return settled(typed.Binary(span, FORMULA, cast(Any, op), *_formulas(cx, op, node[2:])))
    if op in _ARITHMETIC:
        name = cast(Any, op.removeprefix("fun/"))
        return settled(typed.Binary(span, INTEGER, name, *_numbers(cx, op, left, right)))
    if op == ";":
        return settled(_sequence(cx, node))
    test = _comparison(cx, node, op.removeprefix("!"))
    return settled(typed.Unary(span, FORMULA, "not", test) if op.startswith("!") else test)


def _numbers(cx: Context, op: str, *operands: tree.Expr) -> list[Expr]:
    return each(
        lambda operand: operator_types.as_number(cx.draft(operand), op, cx.warnings), operands
    )


def _comparison(cx: Context, node: tree.Binary, op: str) -> Expr:
    span, written, left, right = node
    if op in _ORDERINGS:
        return typed.Binary(span, FORMULA, cast(Any, op), *_numbers(cx, op, left, right))
    if written == "in":
        sides = both(lambda: cx.draft(left), lambda: binders.bound_draft(cx, right))
        return operator_types.comparison(span, op, *sides, cx.warnings)
    a, b = each(cx.draft, (left, right))
    return operator_types.comparison(span, op, a, operator_types.plain(b), cx.warnings)


def _sequence(cx: Context, node: tree.Binary) -> Expr:
    now, then = _formulas(cx, ";", (node.left, node.right))
    cx.warnings.extend(
        lints.semicolon(node.left.span, node.right.span, cx.namespace.program.is_mutable)
    )
    later = typed.Unary(node.right.span, FORMULA, "after", then)
    return typed.Nary(node.span, FORMULA, "and", (now, later))


def _chain(cx: Context, node: tree.Chain) -> Draft:
    if node.op == "+":
        return operator_types.union(node.span, each(cx.draft, node.operands))
    operands = _formulas(cx, node.op, node.operands)
    return settled(typed.Nary(node.span, FORMULA, node.op, tuple(operands)))


def _block(cx: Context, node: tree.Block) -> Draft:
    if len(node.items) == 1:
        return cx.draft(node.items[0])
    lines = each(lambda line: _line(cx, line), _by_line(node.items))
    formulas = tuple(formula for line in lines for formula in line)
    return settled(typed.Nary(node.span, FORMULA, "and", formulas))


def _by_line(items: Sequence[tree.Expr]) -> list[list[tree.Expr]]:
    lines: list[list[tree.Expr]] = []
    for item in items:
        source, start, _ = item.span
        if not lines or source.text.find("\n", lines[-1][-1].span.end, start) >= 0:
            lines.append([])
        lines[-1].append(item)
    return lines


def _line(cx: Context, items: list[tree.Expr]) -> list[Expr]:
    """Formulas side by side, which is also how `return x` and `f(x)` parse."""
    formulas = []
    for index, item in enumerate(items):
        try:
            formulas.append(cx.formula(item))
        except AlloyError as error:
            if index and (call := type_errors.round_call(item.span)):
                raise call from None
            rest = [later for later in items[index + 1 :] if not type_errors.round_call(later.span)]
            with cx.scope() as binder:
                for name in cx.ended - cx.variables.keys():
                    binder.bind(name, None)  # the fault may have cut a quantifier short
                raise_after(error, partial(each, cx.draft, rest))
    cx.warnings += [lints.same_line(a.span, b.span) for a, b in pairwise(items)]
    return formulas


def _arrow(cx: Context, node: tree.Arrow) -> Draft:
    left, right = each(cx.draft, (node.left, node.right))
    return operator_types.arrow(
        node.span, left, right, (node.left_multiplicity, node.right_multiplicity)
    )


def _conditional(cx: Context, node: tree.Conditional) -> Draft:
    condition, branches = both(
        lambda: cx.formula(node.condition), lambda: each(cx.draft, (node.then, node.otherwise))
    )
    draft = operator_types.conditional(node.span, condition, *branches)
    return (
        settled(draft.settle(types.TRUTH, cx.warnings)) if draft.products == types.TRUTH else draft
    )


_RULES: dict[type, Callable[[Context, Any], Draft]] = {
    tree.Name: references.draft,
    tree.Box: references.draft,
    tree.Number: _number,
    tree.Text: _text,
    tree.Unary: _unary,
    tree.Binary: _binary,
    tree.Chain: _chain,
    tree.Block: _block,
    tree.Arrow: _arrow,
    tree.Conditional: _conditional,
    tree.Let: binders.let,
    tree.Quantified: binders.quantified,
}
