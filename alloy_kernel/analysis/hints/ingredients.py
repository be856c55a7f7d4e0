"""What an edit can put into an answer: short terms over the model's names, with their types."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice, product

from alloy_kernel.diagnostics import BUILT_IN
from alloy_kernel.semantics import typed, types
from alloy_kernel.semantics.library import is_in_library
from alloy_kernel.semantics.typed import Expr, Function, Module, Type, Var, children, nodes_of

_LONGEST_PIECE = 12  # nodes
_MOST_RENAMINGS = 64  # of one piece's variables


def with_children(node: Expr, parts: Sequence[Expr]) -> Expr:
    """The node over other operands, given in the order of `typed.children`."""
    match node:
        case typed.Unary():
            node = replace(node, operand=parts[0])
        case typed.Binary() | typed.Arrow():
            node = replace(node, left=parts[0], right=parts[1])
        case typed.Nary():
            node = replace(node, operands=tuple(parts))
        case typed.Call():
            node = replace(node, arguments=tuple(parts))
        case typed.Conditional():
            node = replace(node, condition=parts[0], then=parts[1], otherwise=parts[2])
        case typed.Let():
            node = replace(node, value=parts[0], body=parts[1])
        case typed.Quantified():
            bounds = zip(node.decls, parts, strict=False)
            decls = (d if d.bound is bound else replace(d, bound=bound) for d, bound in bounds)
            node = replace(node, decls=tuple(decls), body=parts[-1])
    return node


def joined(left: Expr, right: Expr) -> Expr | None:
    """None if the types show that the join is always empty."""
    products = types.join(left.type.products, right.type.products)
    if not types.has_tuple(products):
        return None
    return typed.Binary(BUILT_IN, Type(products), ".", left, right)


def is_set(node: Expr) -> bool:
    return node.type.arity > 0 and node.type != typed.INTEGER


def is_alike(a: Expr, b: Expr) -> bool:
    return types.overlap(a.type.products, b.type.products)


class Terms:
    """The terms for each list of variables in scope. None has a place in the student's text."""

    def __init__(self, module: Module, reference: Expr) -> None:
        sigs = [sig for sig in module.sigs if not sig.is_private and not sig.is_meta]
        self._functions = [each for each in module.functions if not each.is_private]
        self._fields: list[Expr] = [
            typed.Name(BUILT_IN, each.type, each) for sig in sigs for each in sig.fields
        ]
        self._globals: list[Expr] = [
            *(typed.Name(BUILT_IN, Type(types.sig_products(sig)), sig) for sig in sigs),
            *self._fields,
            *(
                typed.Call(BUILT_IN, each.result.type, each, ())
                for each in self._functions
                if each.result and not each.parameters
            ),
        ]
        self.has_time = any(sig.is_var or any(f.is_var for f in sig.fields) for sig in module.sigs)
        whole = typed.unwrapped(reference)
        self._pieces = [each for each in _own_nodes(whole)[1:] if _is_piece(each)]
        numbers = (each for each in _own_nodes(whole) if isinstance(each, typed.Number))
        self.numbers = {each.value: each for each in numbers}  # the reference's
        self._made: dict[tuple[str, tuple[Var, ...]], list[Expr]] = {}

    def functions_like(self, function: Function) -> list[Function]:
        """The library's that have the same types: `lte` for `lt`, or `minus` for `plus`."""
        if not is_in_library(function.span) or not function.parameters:
            return []
        siblings = (each for each in self._functions if each.span.source is function.span.source)
        wanted = _signature(function)
        return [each for each in siblings if each is not function and _signature(each) == wanted]

    def names(self, scope: tuple[Var, ...]) -> list[Expr]:
        if ("names", scope) not in self._made:
            self._made["names", scope] = [*map(named, scope), *self._globals]
        return self._made["names", scope]

    def phrases(self, scope: tuple[Var, ...]) -> list[Expr]:
        """A variable joined with a field, and the reference's short sets and conditions."""
        if ("phrases", scope) not in self._made:
            pairs = product(map(named, scope), self._fields)
            joins = (each for v, f in pairs for each in (joined(v, f), joined(f, v)) if each)
            pieces = (each for piece in self._pieces for each in _renamings(piece, scope))
            distinct = {shape(each): each for each in (*pieces, *joins)}
            self._made["phrases", scope] = list(distinct.values())
        return self._made["phrases", scope]


def shape(node: Expr) -> object:
    """Equal for nodes that are written alike, if they bind no variable."""
    marks = (getattr(node, name, None) for name in ("op", "target", "value", "atom", "function"))
    return type(node), *marks, *map(shape, children(node))


def named(variable: Var) -> Expr:
    return typed.Name(BUILT_IN, variable.type, variable)


def _signature(function: Function) -> list[Type | None]:
    result = function.result.type if function.result else None
    return [result, *(each.type for each in function.variables)]


def _own_nodes(node: Expr) -> list[Expr]:
    return list(nodes_of([node], lambda _: False))


def _is_piece(node: Expr) -> bool:
    nodes = _own_nodes(node)
    return 1 < len(nodes) <= _LONGEST_PIECE and not any(
        isinstance(each, typed.Quantified | typed.Let) or is_declaration(each) for each in nodes
    )


def is_declaration(node: Expr) -> bool:
    """Whether it has a multiplicity, and so may stand only in a bound or right of `in`."""
    if isinstance(node, typed.Arrow):
        is_plain = node.left_multiplicity == node.right_multiplicity == "set"
        return not is_plain or any(map(is_declaration, children(node)))
    return isinstance(node, typed.Unary) and node.op.endswith("_of")


def _renamings(piece: Expr, scope: tuple[Var, ...]) -> Iterator[Expr]:
    """The piece with variables of the student's in place of the reference's."""
    targets = (each.target for each in _own_nodes(piece) if isinstance(each, typed.Name))
    free = list(dict.fromkeys(each for each in targets if isinstance(each, Var)))
    fitting = [[v for v in scope if types.overlap(v.type.products, f.type.products)] for f in free]
    for chosen in islice(product(*fitting), _MOST_RENAMINGS):
        if len(set(chosen)) == len(chosen):
            yield _renamed(piece, dict(zip(free, chosen, strict=True)))


def _renamed(node: Expr, variables: Mapping[Var, Var]) -> Expr:
    if isinstance(node, typed.Name) and isinstance(node.target, Var):
        return named(variables[node.target])
    return with_children(node, [_renamed(each, variables) for each in children(node)])
