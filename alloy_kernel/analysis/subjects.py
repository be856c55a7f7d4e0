"""The signatures that an assertion speaks of."""

from __future__ import annotations

from collections.abc import Iterator

from alloy_kernel.semantics.typed import (
    NONE,
    Binary,
    Call,
    Expr,
    Field,
    Name,
    Nary,
    Number,
    Sig,
    Unary,
    children,
)


def subjects(assertion: Expr) -> list[Sig]:
    """Those that it names, and the owners of the fields that it names.

    `no Broken` is about the doors that could be broken: that `Broken` stays empty is its claim.
    """
    found: dict[Sig, None] = {}
    pending, seen = [assertion], set()
    while pending:
        node = pending.pop()
        if node in seen:
            continue
        seen.add(node)
        if tested := _tested_for_emptiness(node):
            for part in _summands(tested):
                if isinstance(part, Name) and isinstance(sig := part.target, Sig):
                    found |= dict.fromkeys([sig.parent] if sig.parent else sig.subset_of)
                else:
                    pending.append(part)
        elif isinstance(node, Name) and isinstance(node.target, Sig | Field):
            found[node.target if isinstance(node.target, Sig) else node.target.sig] = None
        else:
            pending += reversed(children(node))
            pending += [node.function.body] if isinstance(node, Call) else []
    return [sig for sig in found if not sig.is_builtin]


def _tested_for_emptiness(node: Expr) -> Expr | None:
    match node:
        case Unary(op="no") | Unary(op="not", operand=Unary(op="some")):
            return node.operand if node.op == "no" else children(node.operand)[0]
        case Binary(op="=" | "in", right=Name(target=target)) if target is NONE:
            return node.left
        case Binary(op="=", left=Unary(op="#") as count, right=Number(value=0)):
            return count.operand
    return None


def _summands(node: Expr) -> Iterator[Expr]:
    if isinstance(node, Nary) and node.op == "+":
        for operand in node.operands:
            yield from _summands(operand)
    else:
        yield node.operand if isinstance(node, Unary) and node.op == "'" else node
