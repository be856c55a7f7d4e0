"""The small edits of a typed formula, in rounds from the smallest to the largest."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import combinations
from typing import Any, Literal, NamedTuple

from alloy_kernel.analysis.hints.edit_sites import EditSite, operator
from alloy_kernel.analysis.hints.ingredients import (
    Terms,
    is_alike,
    is_declaration,
    is_set,
    joined,
    named,
    shape,
)
from alloy_kernel.diagnostics import Span
from alloy_kernel.search.rewriting import negation
from alloy_kernel.semantics import typed, types
from alloy_kernel.semantics.typed import FORMULA, Expr, Type, Var, children
from alloy_kernel.syntax.lexer import tokenize

# fmt: off
Kind = Literal[
    "quantifier", "order", "disj", "multiplicity", "connective", "comparison", "sides", "negation",
    "brackets", "surplus", "temporal", "add temporal", "drop temporal", "prime", "closure",
    "transpose", "set operator", "number", "call", "name", "set", "narrow", "widen", "join",
    "guard", "stricter", "looser", "condition",
]
# fmt: on
_TESTS = ("some", "no", "one", "lone")
_PREFIXES = ("always", "eventually", "after", "once", "historically", "before")
_INFIXES = ("until", "releases", "since", "triggered")
_CONNECTIVES = ("and", "or", "implies", "iff")
_ORDERINGS = ("<", "<=", ">", ">=")
_SET_OPERATORS = ("+", "&", "-")


class Edit(NamedTuple):
    kind: Kind
    node: Expr  # to put at the place
    span: Span | None = None  # what to point at, if less than the place


def edits_of_operators(place: EditSite, terms: Terms) -> Iterator[Edit]:
    """Those that change or remove an operator, or put one on a set."""
    node = place.node
    if node.type == FORMULA:
        yield from _other_operators(node)
        yield from _regroupings(node)
    elif isinstance(node, typed.Number) and node.value not in terms.numbers:
        yield from _other_numbers(node, terms)
    elif isinstance(node, typed.Arrow) and (is_declaration(node) or _is_right_of_in(place)):
        for word in ("set", "one", "lone", "some"):
            for arrow in (
                replace(node, left_multiplicity=word),
                replace(node, right_multiplicity=word),
            ):
                yield Edit("multiplicity", arrow, _between(node))
    if isinstance(node, typed.Call):
        for function in terms.functions_like(node.function):
            yield Edit("call", replace(node, function=function))
        if len(node.arguments) == 2 and is_alike(*node.arguments):
            yield Edit("sides", replace(node, arguments=node.arguments[::-1]))
    if _is_plain_set(node):
        yield from _other_set_operators(place, terms)
    yield from _removals(node)


def edits_around(place: EditSite, terms: Terms) -> Iterator[Edit]:
    """Those that come second, since they can mimic a plainer edit. Most wrap a formula."""
    node = place.node
    if isinstance(node, typed.Number) and node.value in terms.numbers:
        yield from _other_numbers(node, terms)  # `> -1` mimics `>= 0`
    if node.type != FORMULA:
        return
    if terms.has_time:
        yield from (Edit("add temporal", _unary(op, node)) for op in _PREFIXES)
    if not (place.parent and operator(place.parent.node) == "not"):
        yield Edit("negation", children(node)[0] if operator(node) == "not" else negation(node))
    if isinstance(node, typed.Quantified):
        own = [variable for decl in node.decls for variable in decl.variables]
        for a, b in combinations([*place.scope, *own], 2):
            if b in own and types.overlap(a.type.products, b.type.products):
                differ = negation(_binary("=", named(a), named(b), node))
                body = _binary("implies" if node.op == "all" else "and", differ, node.body, node)
                yield Edit("disj", replace(node, body=body), _head(node))


def edits_of_names(place: EditSite, terms: Terms) -> Iterator[Edit]:
    """Those that bring in one name."""
    node, names = place.node, terms.names(place.scope)
    if _is_plain_set(node):
        kind: Kind = "set" if children(node) else "name"
        yield from (Edit(kind, each) for each in names if is_alike(each, node))
        yield from _combinations(place, names)
        for name in names:
            for join in (joined(node, name), joined(name, node)):
                if join and _may_stand(join, place):
                    yield Edit("join", join)
    elif node.type == typed.INTEGER:
        others = (*names, *terms.phrases(place.scope))
        yield from (Edit("number", each) for each in others if each.type == typed.INTEGER)


def edits_of_phrases(place: EditSite, terms: Terms) -> Iterator[Edit]:
    """Those that bring in a short set, or a premise."""
    node = place.node
    if _is_plain_set(node):
        sets = [each for each in terms.phrases(place.scope) if is_set(each)]
        fitting = (each for each in sets if _may_stand(each, place))
        yield from (Edit(_kind_of_replacement(node, each), each) for each in fitting)
        yield from _combinations(place, sets)
    for each in _conditions(place, terms):
        yield Edit("guard", _binary("implies", each, node, node))


def edits_of_conditions(place: EditSite, terms: Terms) -> Iterator[Edit]:
    """A condition is added to a formula only if it will not do in that formula's place."""
    node, conditions = place.node, _conditions(place, terms)
    yield from (Edit("condition", each) for each in conditions)
    for each in conditions:
        yield Edit("stricter", _binary("and", each, node, node))
        yield Edit("looser", _binary("or", each, node, node))


Round = Callable[[EditSite, Terms], Iterator[Edit]]
NAMELESS_ROUNDS: tuple[Round, ...] = (edits_of_operators, edits_around)
SMALL_ROUNDS: tuple[Round, ...] = (*NAMELESS_ROUNDS, edits_of_names, edits_of_phrases)


def _conditions(place: EditSite, terms: Terms) -> list[Expr]:
    """None for the outermost formulas: to say that one of those is wrong locates nothing."""
    if place.node.type != FORMULA or place.is_outermost:
        return []
    phrases = terms.phrases(place.scope)
    tests = (_unary("some", each) for each in phrases if is_set(each))
    return [*(each for each in phrases if each.type == FORMULA), *tests]


def _other_numbers(node: typed.Number, terms: Terms) -> Iterator[Edit]:
    for value in dict.fromkeys((node.value + 1, node.value - 1, *terms.numbers)):
        if value != node.value:
            yield Edit("number", replace(node, value=value))


def _kind_of_replacement(old: Expr, new: Expr) -> Kind:
    """A set that is still an operand of the new one was not wrong, but too large or too small."""
    op, parts = operator(new), children(new)
    kept = parts[:1] if op == "-" else parts
    if op in _SET_OPERATORS and shape(old) in map(shape, kept):
        return "widen" if op == "+" else "narrow"
    return "set"


def _other_operators(node: Expr) -> Iterator[Edit]:
    op, parts = operator(node), children(node)

    def others(family: tuple[str, ...]) -> list[Any]:
        return [each for each in family if each != op] if op in family else []

    if isinstance(node, typed.Quantified):
        head = _head(node)
        for other in others(("all", *_TESTS)):
            yield Edit("quantifier", replace(node, op=other), head)
        for index, decl in enumerate(node.decls):
            if len(decl.variables) > 1:
                decls = list(node.decls)
                decls[index] = replace(decl, disjoint=not decl.disjoint)
                yield Edit("disj", replace(node, decls=tuple(decls)), head)
    elif isinstance(node, typed.Unary):
        for other in others(_TESTS):
            yield Edit("multiplicity", replace(node, op=other), _head(node))
        for other in others(_PREFIXES):
            yield Edit("temporal", replace(node, op=other), _head(node))
    elif len(parts) >= 2 and op:
        left, right, span = _chained(node, parts[:-1]), parts[-1], _between(node)
        for other in others(_CONNECTIVES):
            yield Edit("connective", _binary(other, left, right, node), span)
        for other in others(_INFIXES):
            yield Edit("temporal", _binary(other, left, right, node), span)
        if is_declaration(right):
            return
        are_numbers = left.type == right.type == typed.INTEGER
        for other in others(("=", *_ORDERINGS) if are_numbers else ("=", "in")):
            yield Edit("comparison", _binary(other, left, right, node), span)
        if op in ("in", "implies", *_INFIXES):
            yield Edit("sides", _binary(op, right, left, node))
        if op in ("in", "=") and not are_numbers:
            yield Edit("comparison", _unary("some", _binary("&", left, right, left)), span)
            if op == "=":
                yield Edit("comparison", _binary("in", right, left, node), span)


def _regroupings(node: Expr) -> Iterator[Edit]:
    op, parts = operator(node), children(node)
    if op in (*_CONNECTIVES, *_INFIXES) and len(parts) >= 2:
        first, rest = parts[0], _chained(node, parts[1:])
        if isinstance(first, typed.Unary) and first.op in ("not", *_PREFIXES):
            yield Edit("brackets", _unary(first.op, _binary(op, first.operand, rest, node), node))
        if operator(first) in _CONNECTIVES and len(children(first)) == 2:
            a, b = children(first)
            yield Edit("brackets", _binary(operator(first), a, _binary(op, b, rest, node), node))
        if operator(rest) in _CONNECTIVES and len(children(rest)) == 2:
            a, b = children(rest)
            yield Edit("brackets", _binary(operator(rest), _binary(op, first, a, node), b, node))
    if isinstance(node, typed.Quantified):
        body = typed.unwrapped(node.body)
        if isinstance(body, typed.Unary) and body.op in _PREFIXES:
            yield Edit("order", replace(body, operand=replace(node, body=body.operand)))
        elif isinstance(body, typed.Quantified) and body.op != op:
            inner = typed.nodes_of([decl.bound for decl in body.decls])
            own = [variable for decl in node.decls for variable in decl.variables]
            if not any(isinstance(each, typed.Name) and each.target in own for each in inner):
                yield Edit("order", replace(body, body=replace(node, body=body.body)))
    elif isinstance(node, typed.Unary) and op in _PREFIXES:
        body = typed.unwrapped(node.operand)
        if isinstance(body, typed.Quantified):
            yield Edit("order", replace(body, body=replace(node, operand=body.body)))


def _other_set_operators(place: EditSite, terms: Terms) -> Iterator[Edit]:
    node = place.node
    op, parts = operator(node), children(node)
    if terms.has_time:
        yield Edit("prime", parts[0] if op == "'" else _unary("'", node))
    if op in ("^", "*"):
        yield Edit("closure", parts[0])
        yield Edit("closure", _unary("*" if op == "^" else "^", parts[0]))
    elif node.type.arity == 2 and is_alike(node, transposed := _unary("~", node)):
        yield Edit("transpose", parts[0] if op == "~" else transposed)
        # Under a closure, it is that operator which is at fault.
        if not (place.parent and operator(place.parent.node) in ("^", "*")):
            yield from (Edit("closure", _unary(each, node)) for each in "^*")
    if op in _SET_OPERATORS:
        left, right = _chained(node, parts[:-1]), parts[-1]
        for other in (each for each in _SET_OPERATORS if each != op):
            yield Edit("set operator", _binary(other, left, right, node), _between(node))
    if op == "-":
        yield Edit("sides", _binary("-", parts[1], parts[0], node))
    elif op == "." and (swapped := joined(parts[1], parts[0])):
        yield Edit("sides", swapped)
    elif isinstance(node, typed.Arrow):
        yield Edit("sides", replace(node, left=node.right, right=node.left))


def _removals(node: Expr) -> Iterator[Edit]:
    op, parts = operator(node), children(node)
    if op in _PREFIXES:
        yield Edit("drop temporal", parts[0], _head(node))
    elif op in (*_CONNECTIVES, *_INFIXES, *_SET_OPERATORS, ".", "<:", ":>") and len(parts) > 1:
        for index, part in enumerate(parts):
            rest = _chained(node, parts[:index] + parts[index + 1 :])
            if rest.type.arity == node.type.arity:
                yield Edit("surplus", rest, part.span)


def _combinations(place: EditSite, others: list[Expr]) -> Iterator[Edit]:
    node = place.node
    if isinstance(node, typed.Name) and isinstance(node.target, Var):
        return  # it is its bound that would be narrowed
    for other in others:
        if is_alike(node, other):
            yield Edit("narrow", _binary("&", node, other, node))
            yield Edit("narrow", _binary("-", node, other, node))
            yield Edit("widen", _binary("+", node, other, node))


def _may_stand(term: Expr, place: EditSite) -> bool:
    """Under `some` or `#`, a set of any type will do."""
    above = place.parent and place.parent.node
    is_counted = isinstance(above, typed.Unary) and above.op in (*_TESTS, "#")
    return is_counted or is_alike(term, place.node)


def _is_plain_set(node: Expr) -> bool:
    return is_set(node) and not is_declaration(node)


def _is_right_of_in(place: EditSite) -> bool:
    above = place.parent
    if above is None or place.position != 1 or operator(above.node) != "in":
        return False
    return not (above.parent and operator(above.parent.node) == "not")


def _unary(op: Any, operand: Expr, like: Expr | None = None) -> Expr:
    products = operand.type.products
    kept = Type(types.transpose(products)) if op == "~" else operand.type
    return typed.Unary((like or operand).span, FORMULA if op in _TESTS else kept, op, operand)


def _binary(op: Any, left: Expr, right: Expr, like: Expr) -> Expr:
    if op in ("and", "or", "+"):
        return typed.Nary(like.span, like.type, op, (left, right))
    return typed.Binary(like.span, like.type, op, left, right)


def _chained(node: Expr, parts: tuple[Expr, ...]) -> Expr:
    """Some of a node's operands. Only a chain has more than one to spare."""
    if len(parts) == 1:
        return parts[0]
    assert isinstance(node, typed.Nary)
    return replace(node, operands=parts)


def _head(node: Expr) -> Span:
    """What stands before the last operand: `all u: User`, or `always`."""
    return _trimmed(node, node.span.start, children(node)[-1].span.start)


def _between(node: Expr) -> Span:
    """The operator before the last operand."""
    *_, left, right = children(node)
    return _trimmed(node, left.span.end, right.span.start)


def _trimmed(node: Expr, start: int, end: int) -> Span:
    """Without the comments and the punctuation at its ends."""
    source = node.span.source
    if any(each.span.source is not source for each in children(node)) or start >= end:
        return node.span
    tokens = tokenize(source.text, start, end)[:-1]
    kept = [each for each in tokens if each.text not in ("(", ")", "{", "}", "|")]
    return Span(source, kept[0].start, kept[-1].end) if kept else node.span
