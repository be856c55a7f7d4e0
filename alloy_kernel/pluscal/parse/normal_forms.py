"""lark's trees as ours: operators grouped by precedence, and one form for each construct."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import lark

from alloy_kernel.diagnostics import Span
from alloy_kernel.pluscal.parse.pluscal_tree import AstNode, made_name, made_string, mistake
from alloy_kernel.pluscal.parse.tokens import PRECEDENCE

_DEEPEST = 150
_OWN_KINDS = r"""
    => <=> ~> \/ /\ = /= < <= > >= \in \notin \subseteq @@ :> \cup \cap \ .. + \X - % * \div \o ^
"""
_BUILT_IN = frozenset(_OWN_KINDS.split())  # any other infix operator is the user's to define
_UNCHAINED = {PRECEDENCE[each] for each in ("<=>", "=", "..", "^")}
_UNSUPPORTED = {
    "REAL": "real numbers",
    "RADIX": "numbers that are not decimal",
    "instance": "`INSTANCE`",
    "selection": "names from an `INSTANCE`, written with `!`",
    "hiding": "`\\EE` and `\\AA`",
    "\\cdot": "`\\cdot`",
    "-+->": "`-+->`",
}


def normal_tree(tree: object, around: Span) -> AstNode:
    root = _bare(_converted(tree, around, 0))
    level = [root]
    for _ in range(_DEEPEST):
        level = list({arg: None for node in level for arg in node.args})
    if level:
        raise _too_deep(level[0].span)
    return root


def _too_deep(span: Span) -> Exception:
    return mistake(span, f"This is nested deeper than the limit of {_DEEPEST} levels.")


def _converted(tree: object, around: Span, depth: int) -> AstNode:
    if isinstance(tree, lark.Token):
        span = Span(around.source, tree.start_pos or 0, tree.end_pos or 0)
        if tree.type in _UNSUPPORTED:
            return _node(tree.type, span)
        return AstNode(tree.type, span, word=None if tree == span.text else str(tree))
    assert isinstance(tree, lark.Tree)
    kind, span = str(tree.data), around._replace(end=around.start)
    if not tree.meta.empty:
        span = Span(around.source, tree.meta.start_pos, tree.meta.end_pos)
    if depth > _DEEPEST:
        raise _too_deep(span)
    children = [] if kind in _UNSUPPORTED else tree.children
    args = [_converted(child, span, depth + 1) for child in children]
    return _normal(kind, span, [arg for arg in args if arg.kind != "recursive"])


def _node(kind: str, span: Span, *args: AstNode) -> AstNode:
    if kind in _UNSUPPORTED:
        return AstNode("unsupported", span, word=_UNSUPPORTED[kind])
    return AstNode(kind, span, tuple(map(_bare, args)))


def _bare(node: AstNode) -> AstNode:
    """Parentheses stay a `group` only until their parent is built, since some parents ask."""
    return node.args[0] if node.kind == "group" else node


def _normal(kind: str, span: Span, args: list[AstNode]) -> AstNode:
    match kind, args:
        case "expr", _:
            return _grouped(args)
        case "prefix" | "infix", [symbol]:
            return replace(symbol, kind=kind)
        case "named_part", [*_, body]:
            return _node("group", span, body)
        case "key", [key]:
            return _bare(key)
        case "key", _:
            kind = "sequence"
        case "field", [name]:
            return made_string(name.text, name.span)
        case "postfix", [operand, symbol]:
            return _node("call", span, made_name(symbol.text, symbol.span), operand)
        case "prime", _:
            kind = "'"
        case "weak" | "strong", _:
            kind = "WF" if kind == "weak" else "SF"
        case "forall" | "exists" | "choose", [*heads, body]:
            args = [*_bounds(heads, may_be_unbounded=True), body]
            if kind == "choose" and len(args) > 2:
                raise mistake(args[1].span, "`CHOOSE` binds one name, or one tuple of names.")
        case "comprehension", [head, test] if _is_bound(head):
            kind, args = "filter", [*_bounds([head]), test]
        case "comprehension", [body, *heads]:
            kind, args = "image", [*_bounds(heads), body]
        case "mapping", [heads, body] if heads.args[-1].kind != "NAME":
            kind, args = "function", [*_bounds(heads.args), body]
        case "mapping", [heads, *rest]:
            first = heads.args[0] if len(heads.args) == 1 else heads
            kind, args = "record", _fields([first, *rest])
        case "record_set", _:
            args = _fields(args)
        case "function_definition", [name, heads, body]:
            function = _node("function", heads.span.through(span), *_bounds(heads.args), body)
            kind, args = "definition", [name, _node("parameters", name.span), function]
        case "symbol_definition", [left, symbol, *others, body]:
            name = made_name(symbol.text, symbol.span)
            kind, args = "definition", [name, _node("parameters", span, left, *others), body]
        case "operator_parameter", [name, *holes]:
            return AstNode("NAME", span, word=name.text) if holes else name
        case "symbol_parameter", [_, symbol, _]:
            return made_name(symbol.text, symbol.span)
        case "symbol_argument", [symbol]:
            left, right = made_name("left", span), made_name("right", span)
            parameters = _node("parameters", span, left, right)
            kind, args = "lambda", [parameters, _binary(left, symbol, right)]
    return _node(kind, span, *args)


def _is_pattern(node: AstNode) -> bool:
    names = node.args if node.kind == "sequence" and node.args else [node]
    return all(name.kind == "NAME" for name in names)


def _is_bound(node: AstNode) -> bool:
    return node.kind == "\\in" and _is_pattern(node.args[0])


def _bounds(heads: Sequence[AstNode], may_be_unbounded: bool = False) -> Iterator[AstNode]:
    """`x, y \\in S` is parsed as the two expressions `x` and `y \\in S`."""
    waiting: list[AstNode] = []
    for head in heads:
        if _is_bound(head):
            pattern, among = head.args
            for each in (*waiting, pattern):
                yield _node("bound", each.span.through(head.span), each, among)
            waiting, may_be_unbounded = [], False
        else:
            waiting.append(head)
            if not _is_pattern(head):
                break
    if waiting and not (may_be_unbounded and _is_pattern(waiting[-1])):
        raise mistake(waiting[-1].span, "A name and its set should be here, as in `x \\in S`.")
    yield from (_node("bound", each.span, each) for each in waiting)


def _fields(args: list[AstNode]) -> list[AstNode]:
    seen = set()
    for name in args[::2]:
        if name.kind != "NAME":
            raise mistake(name.span, "The name of a field should be here.")
        if name.text in seen:
            raise mistake(name.span, f"The field `{name.text}` is given twice.")
        seen.add(name.text)
    return [arg if at % 2 else made_string(arg.text, arg.span) for at, arg in enumerate(args)]


def _grouped(row: list[AstNode]) -> AstNode:
    """A row of operands and operators as a tree, by the shunting-yard method."""
    operands: list[AstNode] = []
    waiting: list[AstNode] = []

    def reduce() -> None:
        symbol, last = waiting.pop(), operands.pop()
        if symbol.kind == "prefix":
            operands.append(_node(symbol.text, symbol.span.through(last.span), last))
        else:
            operands.append(_binary(operands.pop(), symbol, last))

    for item in row:
        if item.kind not in ("prefix", "infix"):
            operands.append(item)
            continue
        if (item.kind, item.text) == ("prefix", "-"):
            item = replace(item, word="negate")
        while item.kind == "infix" and waiting and _binds_first(waiting[-1], item):
            reduce()
        waiting.append(item)
    while waiting:
        reduce()
    return operands[0]


def _binds_first(earlier: AstNode, later: AstNode) -> bool:
    level = PRECEDENCE[later.text]
    if PRECEDENCE[earlier.text] != level:
        return PRECEDENCE[earlier.text] > level
    if earlier.kind == "infix" and level in _UNCHAINED:
        message = f"`{earlier.span.text}` and `{later.span.text}` need parentheses between them."
        raise mistake(later.span, message)
    return later.text != "=>"


def _binary(left: AstNode, symbol: AstNode, right: AstNode) -> AstNode:
    span, word = left.span.through(right.span), symbol.text
    if word == left.kind == "\\X":
        return _node(word, span, *left.args, right)
    if word in _BUILT_IN or word in _UNSUPPORTED:
        return _node(word, span, left, right)
    return _node("call", span, made_name(word, symbol.span), left, right)
