"""Rules of Alloy that keep instances out with no line of the model saying so, and their cures."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from alloy_kernel.diagnostics import Span
from alloy_kernel.instances.trace import Scopes
from alloy_kernel.logic.atoms import total_orders
from alloy_kernel.logic.scopes import derive_limits, overall_scope
from alloy_kernel.search.rewriting import reached
from alloy_kernel.semantics import typed
from alloy_kernel.semantics.library import is_in_library
from alloy_kernel.semantics.typed import INT, STRING, UNIV, Command, Expr, Module, Scope, Sig


@dataclass(frozen=True)
class EmptyOrder:
    """An ordered signature has a scope of 0, and an order needs a first atom."""

    sig: Sig
    is_left_over: bool  # the 0 is what its siblings leave of an abstract parent's scope


@dataclass(frozen=True)
class Starved:
    """An opened module makes children exact, so they take their parent's atoms."""

    parent: Sig
    takers: tuple[Sig, ...]
    is_ordered: bool  # the module is `util/ordering`
    whole: Sig  # the parent, or the highest ancestor that has no more atoms than it
    limit: int  # of the whole
    left: int  # for all of the whole that has no exact scope


@dataclass(frozen=True)
class FewStrings:
    """With no scope, `String` holds only the literals."""

    literals: int


@dataclass(frozen=True)
class OverUniv:
    """`iden`, `*r` or `univ`, where the atoms of other signatures and the integers matter."""

    span: Span
    nodes: tuple[Expr, ...]  # a macro gives one text several
    domain: tuple[Sig, ...]  # that its formula speaks of; with none, it loses just the integers

    def narrowed(self, node: Expr) -> Expr:
        span = self.span
        names = tuple(_named(sig, span) for sig in self.domain or (UNIV, INT))
        kept: Expr = typed.Binary(span, names[0].type, "-", names[0], names[-1])
        if self.domain:
            union = typed.Type(tuple((sig,) for sig in self.domain))
            kept = typed.Nary(span, union, "+", names) if names[1:] else names[0]
        whole = replace(node)  # a copy, for which nothing stands in
        return kept if node.type.arity == 1 else typed.Binary(span, node.type, "<:", kept, whole)


Pitfall = EmptyOrder | Starved | FewStrings | OverUniv


def _named(sig: Sig, span: Span) -> Expr:
    return typed.Name(span, typed.Type(((sig,),)), sig)


def in_scope(module: Module, command: Command, scopes: Scopes) -> Iterator[Pitfall]:
    """Those that another scope would cure. Only an `EmptyOrder` is sure to be at fault."""
    limits, stated = scopes.limits, command.scope.sigs
    if any(each.up_to is not None for each in stated):
        return
    orders = {order.elements: typed.unwrapped(order.fact) for order in total_orders(module)}
    for sig, fact in orders.items():
        if limits.get(sig) == 0 and isinstance(fact, typed.Nary) and not fact.orders_nothing_too:
            has_room = bool(sig.parent and limits[sig.parent])
            yield EmptyOrder(sig, has_room and all(each.sig is not sig for each in stated))
    for parent in reversed(module.sigs):
        takers = [c for c in parent.children if c in module.exact_sigs and c.multiplicity != "one"]
        if takers and all(map(_may_grow, _lineage(parent))):
            whole, limit = parent, limits[parent]
            while whole.parent and whole not in scopes.exact and limits[whole.parent] == limit:
                whole = whole.parent
            left = limit - _taken(whole, scopes)
            is_ordered = all(sig in orders for sig in takers)
            yield Starved(parent, tuple(takers), is_ordered, whole, limit, left)
    names = (node.target for node in reached(module, command) if isinstance(node, typed.Name))
    if all(each.sig is not STRING for each in stated) and STRING in names:
        yield FewStrings(len(scopes.strings))


def _may_grow(sig: Sig) -> bool:
    return sig.multiplicity not in ("one", "lone") and not (sig.is_var and sig.parent)


def _taken(sig: Sig, scopes: Scopes) -> int:
    """By its descendants that have an exact scope."""
    return sum(scopes.limits[c] if c in scopes.exact else _taken(c, scopes) for c in sig.children)


def cured_scope(pitfall: Pitfall, module: Module, command: Command, more: int) -> Scope:
    """With `more` atoms where they are lacking."""
    limits, _ = derive_limits(module, command)
    counts: dict[Sig, int] = {}
    match pitfall:
        case EmptyOrder(sig):
            counts = {each: limits[each] + more for each in _lineage(sig)}
        case Starved(parent, takers):
            counts = {each: limits[each] + more for each in reversed(_lineage(parent))}
            counts |= {each: limits[each] for each in takers}
        case FewStrings(literals):
            counts = {STRING: literals + more}
    return _stating(command, counts)


def fed_scope(starved: Starved, module: Module, command: Command, more: int) -> Scope:
    """With as many atoms as its cure, but the takers have the new ones too."""
    limits, _ = derive_limits(module, command)
    family = (*_lineage(starved.parent), *starved.takers)
    return _stating(command, {sig: limits[sig] + more for sig in family})


def _lineage(sig: Sig) -> list[Sig]:
    return [sig, *(_lineage(sig.parent) if sig.parent else ())]


def _stating(command: Command, counts: dict[Sig, int]) -> Scope:
    scope = command.scope
    stated = {each.sig: each for each in scope.sigs}
    for sig, count in counts.items():
        new = typed.SigScope(sig, command.span, count, exact=sig is STRING)
        stated[sig] = replace(stated.get(sig, new), count=count)
    overall = overall_scope(scope) if counts else scope.overall
    return replace(scope, overall=overall, sigs=tuple(stated.values()))


def in_formulas(module: Module, command: Command) -> Iterator[Pitfall]:
    nodes = list(reached(module, command))
    parents = {child: node for node in nodes for child in typed.children(node)}
    arguments: dict[object, list[Expr]] = {}
    for call in (node for node in nodes if isinstance(node, typed.Call)):
        for variable, argument in zip(call.function.variables, call.arguments, strict=True):
            arguments.setdefault(variable, []).append(argument)
    places: dict[Span, list[Expr]] = {}
    for node in filter(_is_over_univ, nodes):
        if node in parents and not _is_cut_down(parents[node]):  # as in `r & iden`
            places.setdefault(node.span, []).append(node)
    for span, same in sorted(places.items(), key=lambda place: place[0].start):
        formulas = [_formula_around(node, parents) for node in same if node.type.arity == 2]
        found = _spoken_of(formulas, arguments)
        domain = tuple(sig for sig in (*module.sigs, INT, STRING) if sig in found)
        yield OverUniv(span, tuple(same), domain)


def _is_over_univ(node: Expr) -> bool:
    match node:
        case typed.Constant(op="iden") | typed.Unary(op="*"):
            return not is_in_library(node.span)
        case typed.Name(target=target):
            return target is UNIV and node.span.text == "univ" and not is_in_library(node.span)
    return False


def _is_cut_down(node: Expr) -> bool:
    has_univ = any(UNIV in product for product in node.type.products)
    return node.type not in (typed.FORMULA, typed.INTEGER) and not has_univ


def _formula_around(node: Expr, parents: dict[Expr, Expr]) -> Expr:
    while node.type.arity and node in parents:
        node = parents[node]
    return node


def _spoken_of(formulas: list[Expr], arguments: dict[object, list[Expr]]) -> set[Sig]:
    """The signatures of the sets and relations in them, or passed to them as `univ`."""
    pending, seen, found = list(formulas), set(), set[Sig]()
    while pending:
        if (node := pending.pop()) not in seen:
            seen.add(node)
            if _is_cut_down(node):
                found.update(*node.type.products)
            elif isinstance(node, typed.Name):
                pending += arguments.get(node.target, ())
            else:
                pending += typed.children(node)
    return found
