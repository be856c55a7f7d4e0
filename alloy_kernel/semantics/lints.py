"""Warnings: what is well typed, but hardly what its author meant."""

from collections.abc import Iterator, Sequence

from alloy_kernel.diagnostics import Diagnostic, Span
from alloy_kernel.semantics import typed, types
from alloy_kernel.semantics.typecheck.drafts import Draft
from alloy_kernel.semantics.typecheck.wording import (
    described,
    excerpt,
    kind_of,
    place_of_operator,
    quoted,
)
from alloy_kernel.semantics.typed import Expr, Field, Sig, Var
from alloy_kernel.semantics.types import Products
from alloy_kernel.syntax import tree

Found = Iterator[Diagnostic]

_ALWAYS_EMPTY = {
    ".": "This join is always empty",
    "&": "This intersection is always empty",
    "<:": "This restriction is always empty",
    ":>": "This restriction is always empty",
    "->": "This product is always empty",
}


def warning(code: str, span: Span, message: str, fix: str | None = None) -> Diagnostic:
    return Diagnostic(code, span, message, fix, "warning")


def operation(span: Span, op: str, left: Draft, right: Draft, result: Products) -> Found:
    """For a relational operator. An emptiness is reported once, where it arises."""
    has_left, has_right = types.has_tuple(left.products), types.has_tuple(right.products)
    arises_here = has_left != has_right if op == "->" else has_left and has_right
    if op in _ALWAYS_EMPTY and arises_here and not types.has_tuple(result):
        fix = "A join matches the last column on its left with the first on its right."
        message = f"{_ALWAYS_EMPTY[op]}: {described(left)} and {described(right)}."
        place = place_of_operator(span, left.span)
        yield warning("always-empty", place, message, fix if op == "." else None)
    keys = (types.first_column(side.products) for side in (left, right))
    if op == "++" and arises_here and not types.overlap(*keys):
        message = f"This `++` overrides nothing: {described(left)} and {described(right)}."
        yield warning("redundant", place_of_operator(span, left.span), message)


def unneeded(part: Draft, wanted: Products, relevant: Products) -> Found:
    if types.has_tuple(wanted) and not types.has_tuple(relevant):
        message = f"{described(part)}, which makes no difference where {kind_of(wanted)} matters."
        yield warning("redundant", part.span, message)


def comparison(span: Span, op: str, left: Draft, right: Draft) -> Found:
    empty = [side for side in (left, right) if not types.has_tuple(side.products)]
    if empty:
        if op == "in":
            message = f"This comparison says little, since {quoted(empty[0].span)} is always empty."
            yield warning("redundant", place_of_operator(span, left.span), message)
    elif not types.overlap(left.products, right.products):
        message = f"The two sides never share a tuple: {described(left)} and {described(right)}."
        yield warning("disjoint", place_of_operator(span, left.span), message)
    elif left.span.text.split() == right.span.text.split():
        message = "The two sides of this comparison are the same."
        yield warning("redundant", place_of_operator(span, left.span), message)


def closure(span: Span, operand: Draft, result: Products) -> Found:
    if types.has_tuple(result) and not types.has_tuple(types.join(result, result)):
        message = f"`^` adds nothing: {described(operand)}, so no step can follow another."
        yield warning("redundant", span, message)


def sum_of_no_integers(operand: Draft) -> Diagnostic:
    return warning("always-empty", operand.span, f"{described(operand)}, so its sum is always 0.")


def arithmetic(span: Span, op: str, operands: Sequence[Expr]) -> Found:
    """`a + 1` is a set of two integers."""
    is_listing = len(operands) > 2 and all(isinstance(each, typed.Number) for each in operands)
    if not is_listing and all(map(is_one_integer, operands)):
        meaning, function = ("a union", "plus") if op == "+" else ("a difference", "minus")
        a, b = (excerpt(operand.span) for operand in operands[:2])
        message = f"`{op}` is {meaning} of sets, even between integers."
        yield warning(
            "set-arithmetic", span, message, f"For arithmetic, write `{function}[{a}, {b}]`."
        )


def without_arithmetic(warnings: Sequence[Diagnostic]) -> list[Diagnostic]:
    """For a place at which a set of numbers is what one expects."""
    return [each for each in warnings if each.code != "set-arithmetic"]


def unused(variable: Var) -> Diagnostic:
    return warning("unused", variable.span, f"The variable `{variable.name}` is never used.")


def same_line(first: Span, second: Span) -> Diagnostic:
    message = f"{quoted(first)} and {quoted(second)} are two formulas, and both must hold."
    fix = "If that is meant, write `and` between them, or give each its own line."
    return warning("implicit-and", second, message, fix)


def disjoint_result(body: Expr, result: Expr) -> Found:
    found, declared = body.type.products, result.type.products
    if types.has_tuple(found) and types.has_tuple(declared) and not types.overlap(found, declared):
        message = f"The body is {kind_of(found)}, but the function declares {kind_of(declared)}."
        yield warning("disjoint", body.span, message)


def mutability(sig: Sig) -> Found:
    for above in filter(None, (sig.parent, *sig.subset_of)):
        if above.is_var and not sig.is_var:
            message = f"`{sig.name}` is static, so that part of the `var` `{above.name}` is too."
            yield warning("static", sig.span, message, f"Declare `{sig.name}` with `var`.")
    if sig.parent and sig.is_var and not sig.parent.is_var:
        message = f"`var` has no effect on `{sig.name}`: it extends the static `{sig.parent.name}`."
        yield warning("static", sig.span, message, "For a part that changes, write `in`.")
    for field in sig.fields:
        changing = sig if sig.is_var else _var_sig_in(field.bound)
        if changing and not field.is_var:
            message = f"The field `{field.name}` is static, but `{changing.name}` is `var`."
            yield warning("static", field.span, message, f"Declare `{field.name}` with `var`.")


def semicolon(left: Span, right: Span, is_mutable: bool) -> Found:
    """Where nothing changes, or between two lines that each describe a step."""
    source = left.source
    is_line_end = "\n" in source.text[left.end : right.start]
    if not is_mutable or (is_line_end and "'" in left.text and "'" in right.text):
        place = source.text.find(";", left.end)
        message = "`a ; b` says that b holds in the next state. It does not end a statement."
        fix = "Leave it out: the formulas of a block all hold."
        yield warning("semicolon", Span(source, place, place + 1), message, fix)


def prime(span: Span) -> Diagnostic:
    message = f"{quoted(span)} is a value in the next state, but nothing in this model is `var`."
    return warning("static", span, message, "Declare it as a name, or mark what changes `var`.")


def expectation(expect: tree.Number | None, verb: str) -> Found:
    if expect and expect.value > 1:
        sought = "counterexample" if verb == "check" else "instance"
        message = (
            f"`expect {expect.value}` is read as `expect 1`: "
            f"`expect` is only 0 or 1, not a count of {sought}s."
        )
        fix = f"Write `expect 1` for at least one {sought}, or `expect 0` for none."
        yield warning("expect", expect.span, message, fix)


def array_type(span: Span, element: str, dimensions: int) -> Diagnostic:
    """For `User[]` as the whole of a bound."""
    message = f"{quoted(span)} is read as one `{element}`: Alloy has no array types."
    many = f"For any number of them write `set {element}`, for a list `seq {element}`"
    if dimensions > 1:
        many = f"For a table of them write `{'Int -> ' * dimensions}lone {element}`"
    return warning("array", span, message, f"{many}, and for just one `{element}`.")


def empty_brackets(span: Span, element: Span) -> Diagnostic:
    message = f"`[]` does nothing after {quoted(element)}: Alloy has no array types."
    fix = "Leave it out. A declaration says how many with `set`, or `seq` for a list."
    return warning("array", span, message, fix)


def _var_sig_in(node: Expr) -> Sig | None:
    if isinstance(node, typed.Name) and isinstance(node.target, Sig) and node.target.is_var:
        return node.target
    return next(filter(None, [_var_sig_in(child) for child in typed.children(node)]), None)


def is_one_integer(node: Expr) -> bool:
    """Whether it reads as a single integer. A wrong guess costs only a warning."""
    if types.with_arity(node.type.products, 1) not in (types.INTEGERS, ((typed.SEQ_INT,),)):
        return False
    while isinstance(node, typed.Binary | typed.Unary) and node.op in (".", "'"):
        node = typed.children(node)[-1]
    match node:
        case (
            typed.Name(target=Field(bound=bound))
            | typed.Call(function=typed.Function(result=bound))
        ):
            return not (isinstance(bound, typed.Unary) and bound.op in ("set_of", "some_of"))
        case typed.Name(target=Var() as variable):
            return not variable.holds_many
        case typed.Binary(op="-") | typed.Nary():
            return is_one_integer(typed.children(node)[0])
        case typed.Name() | typed.Binary(op="&" | "++" | "<:" | ":>") | typed.Quantified(op="set"):
            return False
        case typed.Unary(op="^" | "*"):
            return False
    return True
