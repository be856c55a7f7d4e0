"""One function for each alias in the grammar: from a rule's span and children to a tree node."""

import re
from typing import Any, Literal, TypeVar, cast

from alloy_kernel.diagnostics import AlloyError, Span
from alloy_kernel.syntax import tree
from alloy_kernel.syntax.lexer import Token
from alloy_kernel.syntax.tree import Decl, Expr, Multiplicity, Name

T = TypeVar("T")
U = TypeVar("U")
Flag = Token | None

_LARGEST_NUMBER, _LARGEST_COUNT = 2**63 - 1, 2**31 - 1  # Java's long, and its int
_ESCAPE = re.compile(r"\\(.)")

# Lists and pairs


def empty(span: Span) -> list[Any]:
    return []


def first(span: Span, item: T) -> list[T]:
    return [item]


def append(span: Span, items: list[T], item: T) -> list[T]:
    items.append(item)
    return items


def append_member(span: Span, members: list[Decl], commas: object, last: Decl) -> list[Decl]:
    return append(span, members, last)


def former(span: Span, item: T, rest: object) -> T:
    return item


def pair(span: Span, left: T, right: U) -> tuple[T, U]:
    return left, right


# Expressions


def name(span: Span, token: Token) -> Name:
    return Name(span, unquoted(token) if token.kind == "STRING" else token.text)


def whole_field(span: Span, token: Token) -> Name:
    return Name(span, "@" + token.text)


def number(span: Span, token: Token) -> tree.Number:
    return tree.Number(span, _value(span, token))


def text(span: Span, token: Token) -> tree.Text:
    return tree.Text(span, unquoted(token))


def unary(span: Span, op: Token, operand: Expr) -> tree.Unary:
    return tree.Unary(span, op.text, operand)


def postfix(span: Span, operand: Expr, op: Token) -> tree.Unary:
    return tree.Unary(span, op.text, operand)


def binary(span: Span, left: Expr, op: Token, right: Expr) -> tree.Binary:
    return tree.Binary(span, op.text, left, right)


def chain(span: Span, left: Expr, op: Token, right: Expr) -> tree.Chain:
    continues = isinstance(left, tree.Chain) and left.op == op.text
    operands = cast("list[Expr]", cast(tree.Chain, left).operands) if continues else [left]
    operands.append(right)
    return tree.Chain(span, cast('Literal["+", "and", "or"]', op.text), operands)


def arrow(span: Span, left: Expr, op: Token, right: Expr) -> tree.Arrow:
    before, after = cast("list[Multiplicity]", op.text.split("->"))
    return tree.Arrow(span, left, before, after, right)


def box(span: Span, target: Expr, arguments: list[Expr] | None) -> tree.Box:
    return tree.Box(span, target, arguments or ())


def conditional(span: Span, test: Expr, op: Token, then: Expr, otherwise: Expr) -> Expr:
    return tree.Conditional(span, test, then, otherwise)


def block(span: Span, items: list[Expr] | None) -> tree.Block:
    return tree.Block(span, items or ())


def comprehension(span: Span, decls: list[Decl], body: Expr | None) -> tree.Quantified:
    return tree.Quantified(span, "set", decls, body or tree.Block(span, ()))


def quantified(span: Span, op: Token, decls: list[Decl], body: Expr) -> tree.Quantified:
    return tree.Quantified(span, cast(Any, op.text), decls, body)


def let(span: Span, variable: Name, value: Expr, body: Expr) -> tree.Let:
    return tree.Let(span, _declared(variable)[0], value, body)


def widened(span: Span, bindings: tree.Let) -> tree.Let:
    return bindings._replace(span=span)


# Declarations


def decl(span: Span, disj: Flag, names: list[Name], disj_values: Flag, bound: Expr) -> Decl:
    return member(span, None, None, disj, names, disj_values, bound)


def member(
    span: Span,
    var: Flag,
    private: Flag,
    disj: Flag,
    names: list[Name],
    disj_values: Flag,
    bound: Expr,
) -> Decl:
    flags = map(bool, (var, private, disj, disj_values))
    return Decl(span, _declared(*names), bound, *flags)


def defined_member(span: Span, private: Flag, names: list[Name], value: Expr) -> Decl:
    return Decl(span, _declared(*names), value, is_private=bool(private), is_defined=True)


# Paragraphs


def header(span: Span, path: Name, parameters: list[tree.ModuleParameter] | None) -> tree.Header:
    return tree.Header(span, path, parameters or ())


def module_parameter(span: Span, exactly: Flag, parameter: Name) -> tree.ModuleParameter:
    return tree.ModuleParameter(_declared(parameter)[0], bool(exactly))


def open_module(
    span: Span, private: Flag, path: Name, arguments: list[Name] | None, alias: Name | None
) -> tree.Open:
    return tree.Open(span, _declared(alias), path, arguments or (), bool(private))


def enum(span: Span, private: Flag, own: Name, values: list[Name]) -> tree.Enum:
    return tree.Enum(span, _declared(own, *values), bool(private))


def parent(span: Span, extends: Token, only: Name) -> tuple[Token, list[Name]]:
    return extends, [only]


def sig(
    span: Span,
    qualifiers: list[Token] | None,
    names: list[Name],
    parents: tuple[Token, list[Name]] | None,
    fields: list[Decl],
    appended: Expr | None,
) -> tree.Sig:
    words = [qualifier.text for qualifier in qualifiers or ()]
    sizes = [word for word in words if word in ("one", "lone", "some")]
    if len(sizes) > 1 or len(set(words)) < len(words):
        message = f"A signature cannot be `{' '.join(words)}`."
        fix = "Give each word once, and at most one of `one`, `lone` and `some`."
        raise AlloyError.at("syntax", span._replace(end=names[0].span.start - 1), message, fix)
    return tree.Sig(
        span,
        _declared(*names),
        multiplicity=cast(Multiplicity, sizes[0] if sizes else "set"),
        is_abstract="abstract" in words,
        is_var="var" in words,
        is_private="private" in words,
        relation=cast(Any, parents[0].text) if parents else None,
        parents=parents[1] if parents else (),
        fields=fields,
        fact=appended,
    )


def fact(span: Span, title: Name | None, body: Expr) -> tree.Fact:
    return tree.Fact(span, (title,) if title else (), body)


def assertion(span: Span, title: Name | None, body: Expr) -> tree.Assertion:
    return tree.Assertion(span, (title,) if title else (), body)


def predicate(
    span: Span,
    private: Flag,
    callee: tuple[Name | None, Name],
    decls: list[Decl] | None,
    body: Expr,
) -> tree.Function:
    return function(span, private, callee, decls, None, body)


def function(
    span: Span,
    private: Flag,
    callee: tuple[Name | None, Name],
    decls: list[Decl] | None,
    result: Expr | None,
    body: Expr,
) -> tree.Function:
    receiver, own = callee
    this = [Decl(receiver.span, (Name(receiver.span, "this"),), receiver)] if receiver else []
    return tree.Function(span, _declared(own), this + (decls or []), result, body, bool(private))


def macro(
    span: Span, private: Flag, own: Name, parameters: list[Name] | None, body: Expr
) -> tree.Macro:
    return tree.Macro(span, _declared(own), _declared(*parameters or ()), body, bool(private))


def command(
    span: Span,
    prefix: Flag,
    verb: Token,
    label: Name | None,
    target: Expr,
    scope: tuple[Flag, list[tree.TypeScope] | None] | None,
    expect: Flag,
) -> tree.Command:
    overall, scopes = scope or (None, None)
    return tree.Command(
        span,
        names=(),
        kind="run" if verb.text == "run" else "check",
        label=Name(span._replace(end=prefix.end), prefix.text) if prefix else label,
        name_after_verb=label,
        target=target,
        overall=_count(span, overall) if overall else None,
        scopes=scopes or (),
        expect=_expectation(span, expect) if expect else None,
    )


def _expectation(around: Span, token: Token) -> tree.Number:
    return tree.Number(Span(around.source, token.start, token.end), _count(around, token))


def only_type_scopes(span: Span, scopes: T) -> tuple[None, T]:
    return None, scopes


def type_scope(
    span: Span, exactly: Flag, count: Token, dots: Flag, end: Flag, step: Flag, target: Name
) -> tree.TypeScope:
    # A range of `Int` is refused later, with a fix for just those numbers.
    number = _value if dots and target.text in ("Int", "int") else _count
    least = number(span, count)
    up_to = number(span, end) if end else None
    return tree.TypeScope(
        span,
        target,
        least,
        exact=bool(exactly) or up_to == least,
        up_to=up_to,
        is_open=bool(dots or step) and not end,
        increment=_count(span, step) if step else 1,
    )


def _declared(*names: Name | None) -> tuple[Name, ...]:
    declared = tuple(filter(None, names))
    for each in declared:
        for character in "$/":
            if character in each.text:
                message = f"A name that you declare cannot hold `{character}`."
                raise AlloyError.at("syntax", each.span, message)
    return declared


def unquoted(token: Token) -> str:
    return _ESCAPE.sub(lambda escape: escape[1].replace("n", "\n"), token.text[1:-1])


def _value(around: Span, token: Token, largest: int = _LARGEST_NUMBER) -> int:
    written = token.text.lstrip("-").replace("_", "")
    base = {"0x": 16, "0b": 2}.get(written[:2], 10)
    digits = (written if base == 10 else written[2:]).lstrip("0") or "0"
    limit = largest + token.text.startswith("-")
    if len(digits) > 64 or int(digits, base) > limit:
        message = f"This number is too large: the limit is {limit:,}."
        raise AlloyError.at("too-large", Span(around.source, token.start, token.end), message)
    return -int(digits, base) if token.text.startswith("-") else int(digits, base)


def _count(around: Span, token: Token) -> int:
    if token.text.startswith("-"):
        span = Span(around.source, token.start, token.end)
        raise AlloyError.at("bad-scope", span, "A number in a command cannot be negative.")
    return _value(around, token, _LARGEST_COUNT)
