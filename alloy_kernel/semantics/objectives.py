"""Gives a command a number to minimize or maximize, which may name its outermost variables."""

from collections.abc import Iterator
from dataclasses import replace

from alloy_kernel.diagnostics import AlloyError, Diagnostic, Source
from alloy_kernel.semantics import typed, types
from alloy_kernel.semantics.resolve import resolve_expression
from alloy_kernel.semantics.typecheck.wording import kind_of, quoted
from alloy_kernel.semantics.typed import INTEGER, Command, Decl, Expr, Module, Objective, Sense


def with_objective(
    module: Module,
    command: Command,
    sense: Sense,
    source: Source,
    warnings: list[Diagnostic] | None = None,
) -> Command:
    decls = list(_outermost(command.formula, command.kind == "run"))
    names = {variable.name: variable for decl in decls for variable in decl.variables}
    node = resolve_expression(command.module or module, source, names, warnings)
    if node.type.arity != 1 or not types.is_integer(node.type.products):
        kind, fix = "a formula", "Put what must hold in the command."
        if node.type.arity:
            kind, fix = kind_of(node.type.products), f"To count it, write `#({node.span.text})`."
        message = f"There is no number to {sense}: {quoted(node.span)} is {kind}."
        raise AlloyError.at("objective", node.span, message, fix)
    while decls and not _reads(node, decls[-1]):
        decls.pop()
    number = typed.Unary(node.span, INTEGER, "int", node)
    return replace(command, objective=Objective(sense, number, tuple(decls)))


def _reads(node: Expr, decl: Decl) -> bool:
    if isinstance(node, typed.Name):
        return node.target in decl.variables
    return any(_reads(child, decl) for child in typed.children(node))


def _outermost(formula: Expr, is_sought: bool) -> Iterator[Decl]:
    """The declarations whose variables have one value each in an instance or a counterexample."""
    match node := typed.unwrapped(formula):
        case typed.Unary(op="not"):
            yield from _outermost(node.operand, not is_sought)
        case typed.Quantified() if node.op in (("some",) if is_sought else ("all", "no")):
            yield from node.decls
            yield from _outermost(node.body, node.op != "all")
