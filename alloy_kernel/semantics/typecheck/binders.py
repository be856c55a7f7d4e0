"""Declarations of variables, and the expressions that bind them: `let` and the quantifiers."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from alloy_kernel.diagnostics import AlloyError, Span
from alloy_kernel.semantics import lints, typed, types
from alloy_kernel.semantics.typecheck import operator_types, type_errors
from alloy_kernel.semantics.typecheck.context import Argument, Binder, Context
from alloy_kernel.semantics.typecheck.drafts import (
    Draft,
    Warnings,
    both,
    each,
    raise_after,
    settled,
)
from alloy_kernel.semantics.typecheck.overloads import Reading
from alloy_kernel.semantics.typecheck.references import as_array, named
from alloy_kernel.semantics.typed import FORMULA, INTEGER, NONE, Decl, Expr, Sig, Type, Var
from alloy_kernel.semantics.types import Products
from alloy_kernel.syntax import tree


def bound_draft(cx: Context, node: tree.Expr) -> Draft:
    """Where a set is wanted, `one e` is a multiplicity and not a test."""
    if isinstance(node, tree.Unary) and node.op in ("one", "lone", "some"):
        return operator_types.sized(node.span, node.op, cx.draft(node.operand))
    return cx.draft(node)


def bound(cx: Context, node: tree.Expr) -> Expr:
    """What follows a colon. A set with no multiplicity means one of its atoms."""
    element, dimensions = as_array(cx, node)
    if dimensions and isinstance(element, tree.Name) and cx.namespace.find_sigs(element.text):
        cx.warnings.append(lints.array_type(node.span, element.text, dimensions))
        node = element
    draft = bound_draft(cx, node)
    warnings: Warnings = []
    value = operator_types.as_set(draft, None, warnings)
    cx.warnings += lints.without_arithmetic(warnings)
    if draft.sized or value.type.arity > 1:
        return value
    return typed.Unary(value.span, value.type, "one_of", value)


def declare(cx: Context, binder: Binder, decls: Sequence[tree.Decl]) -> list[Decl]:
    return each(partial(_declared, cx, binder), decls)


def let(cx: Context, node: tree.Let) -> Draft:
    with cx.scope() as binder:
        definition, body = both(
            lambda: _defined(cx, binder, node), lambda: operator_types.plain(cx.draft(node.body))
        )
    variable, value = definition
    if variable not in cx.used:
        cx.warnings.append(lints.unused(variable))

    def settle(wanted: Products, warnings: Warnings) -> Expr:
        inner = body.settle(wanted, warnings)
        return typed.Let(node.span, inner.type, variable, value, inner)

    return Draft(node.span, body.products, settle)


def quantified(cx: Context, node: tree.Quantified) -> Draft:
    with cx.scope() as binder:
        try:
            decls = declare(cx, binder, node.decls)
        except AlloyError as error:
            raise_after(error, lambda: _body(cx, node))
        if atoms := _meta_atoms(cx, node, decls):
            return settled(_expanded(cx, binder, node, decls[0], atoms))
        if node.op in ("set", "sum"):
            each(partial(_check_scalar, node.op), decls)
        body = _body(cx, node)
    variables = [variable for decl in decls for variable in decl.variables]
    if node.op == "set":
        type = _comprehension_type(node.span, variables)
    else:
        type = INTEGER if node.op == "sum" else FORMULA
        cx.warnings += [lints.unused(each) for each in variables if each not in cx.used]
    return settled(typed.Quantified(node.span, type, node.op, tuple(decls), body))


def _body(cx: Context, node: tree.Quantified) -> Expr:
    if node.op == "sum":
        return operator_types.as_number(cx.draft(node.body), "sum", cx.warnings)
    return cx.formula(node.body)


def _or_broken(binder: Binder, names: Sequence[tree.Name], check: Callable[[], Expr]) -> Expr:
    try:
        return check()
    except AlloyError:
        for name in names:
            binder.bind(name.text, None)
        raise


def _defined(cx: Context, binder: Binder, node: tree.Let) -> tuple[Var, Expr]:
    value = _or_broken(binder, [node.name], lambda: cx.value(node.value))
    variable = Var(node.name.text, node.name.span, value.type, not lints.is_one_integer(value))
    binder.bind(variable.name, variable)
    return variable, value


def _declared(cx: Context, binder: Binder, decl: tree.Decl) -> Decl:
    value = _or_broken(binder, decl.names, lambda: bound(cx, decl.bound))
    holds_many = not (isinstance(value, typed.Unary) and value.op in ("one_of", "lone_of"))
    variables = tuple(Var(name.text, name.span, value.type, holds_many) for name in decl.names)
    for variable in variables:
        binder.bind(variable.name, variable)
    if decl.disjoint_values or decl.is_private or decl.is_defined:
        message = (
            "Only a field can be `private`, be defined with `=`, or have `disj` after its colon."
        )
        fix = "To make variables distinct, write `disj` before their names."
        raise AlloyError.at(
            "declaration", decl.span, message, fix if decl.disjoint_values else None
        )
    return Decl(variables, value, decl.disjoint)


def _check_scalar(op: str, decl: Decl) -> None:
    needer = "A variable of " + ("a comprehension" if op == "set" else "`sum`")
    if decl.bound.type.arity > 1:
        fix = "Declare a variable for each column, as in `{ a: A, b: B | a -> b in r }`."
        raise type_errors.not_unary(settled(decl.bound), needer, fix)
    if not decl.is_first_order:
        message = f"{needer} stands for one atom, so it takes no other multiplicity."
        raise AlloyError.at("multiplicity", decl.bound.span, message)


def _comprehension_type(span: Span, variables: list[Var]) -> Type:
    products = types.TRUTH
    for variable in variables:
        products = operator_types.limited_product(span, products, variable.type.products)
    return Type(products)


def _meta_atoms(cx: Context, node: tree.Quantified, decls: list[Decl]) -> list[Sig]:
    """The meta signatures over which this quantifier is written out, if it is."""
    atoms, (decl, *others) = cx.namespace.program.meta_atoms, decls
    if not atoms or others or len(decl.variables) > 1 or node.op not in ("all", "some", "set"):
        return []
    products = decl.bound.type.products
    if not decl.is_first_order or not all(sig.is_meta for (sig,) in products):
        return []
    return [atom for atom in atoms if types.overlap(((atom,),), products)]


def _expanded(
    cx: Context, binder: Binder, node: tree.Quantified, decl: Decl, atoms: list[Sig]
) -> Expr:
    """The body is checked once for each atom, since `x.value` has another type for each."""
    span, variable, domain = node.span, decl.variables[0], typed.children(decl.bound)[0]
    warnings_before = len(cx.warnings)
    cases: list[Expr] = []
    for sig in atoms:
        atom = named(variable.span, sig)
        binder.bind(variable.name, Argument([Reading(None, settled(atom))]))
        cx.expansion.check_size(span, "This quantifier over meta signatures")
        is_member, body = typed.Binary(span, FORMULA, "in", atom, domain), cx.formula(node.body)
        holds = typed.Nary(span, FORMULA, "and", (is_member, body))
        if node.op == "set":
            cases.append(typed.Conditional(span, atom.type, holds, atom, named(span, NONE)))
        else:
            follows = typed.Binary(span, FORMULA, "implies", is_member, body)
            cases.append(follows if node.op == "all" else holds)
    del cx.warnings[warnings_before:]
    if node.op == "set":
        return typed.Nary(span, Type(types.merge((sig,) for sig in atoms)), "+", tuple(cases))
    return typed.Nary(span, FORMULA, "and" if node.op == "all" else "or", tuple(cases))
