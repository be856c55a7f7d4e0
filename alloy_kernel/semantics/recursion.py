"""Finds the functions that call each other, and what those calls do with their arguments."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import Literal
from weakref import WeakKeyDictionary

from alloy_kernel.semantics import typed
from alloy_kernel.semantics.library import is_in_library
from alloy_kernel.semantics.typed import Call, Expr, Function, Var, nodes_of
from alloy_kernel.syntax.lexer import TEMPORAL_INFIXES, TEMPORAL_PREFIXES

# How a parameter changes from each call to the next.
Course = Literal["fixed", "monotone", "free"]


class Group:
    """Functions of which each calls itself, directly or through the others."""

    def __init__(self, functions: list[Function]) -> None:
        self.functions = sorted(functions, key=lambda function: function.name)
        self._calls = [
            (caller, call)
            for caller in self.functions
            for call in _calls_in(caller.body)
            if call.function in functions
        ]

    def course(self, parameter: Var) -> Course:
        """Parameters of one name are taken for one that is handed from function to function."""
        changes = set()
        for caller, call in self._calls:
            own = next((each for each in caller.variables if each.name == parameter.name), None)
            passed = zip(call.function.variables, call.arguments, strict=True)
            argument = next((arg for each, arg in passed if each.name == parameter.name), None)
            changes.add(_change(argument, own) if own and argument else "other")
        changes.discard("same")
        return "monotone" if changes in ({"less"}, {"more"}) else "free" if changes else "fixed"

    @cached_property
    def late_call(self) -> Call | None:
        """A call of the group that is read in another state than its caller."""
        return next((call for _, call in self._calls if call in self._late), None)

    @cached_property
    def reads_parameter_late(self) -> bool:
        """Whether an argument is read in another state than the call is."""
        named = {node.target for node in self._late if isinstance(node, typed.Name)}
        return any(named.intersection(function.variables) for function in self.functions)

    @cached_property
    def _late(self) -> set[Expr]:
        late: set[Expr] = set()
        for function in self.functions:
            for node in reversed(list(_nodes(function.body))):  # a `let` comes after its uses
                match node:
                    case typed.Let() if any(_names(each, node.variable) for each in late):
                        late.update(_nodes(node.value))
                    case Call() if node.function not in self.functions:
                        if any(map(_is_temporal, nodes_of([node.function.body]))):
                            late.update(_nodes(*node.arguments))
                    case _ if _is_temporal(node):
                        late.update(_nodes(node))
        return late


_meets_cycle: WeakKeyDictionary[Function, bool] = WeakKeyDictionary()


def is_recursive(function: Function) -> bool:
    return _may_recur(function) and function in _reached(function)


def _may_recur(function: Function) -> bool:
    """A quick test, which looks at each function of a module once."""
    if function not in _meets_cycle:
        _meets_cycle[function] = True  # for a call that leads back here
        calls = () if is_in_library(function.span) else _calls_in(function.body)
        _meets_cycle[function] = any(_may_recur(call.function) for call in calls)
    return _meets_cycle[function]


def group_of(function: Function) -> Group:
    return Group([each for each in _reached(function) if function in _reached(each)])


def _reached(function: Function) -> set[Function]:
    return {node.function for node in nodes_of([function.body]) if isinstance(node, Call)}


def _is_temporal(node: Expr) -> bool:
    return getattr(node, "op", None) in {"'", *TEMPORAL_PREFIXES, *TEMPORAL_INFIXES}


def _nodes(*parts: Expr) -> Iterator[Expr]:
    """Each comes before all that is under it. No call is entered."""
    return nodes_of(parts, enters=lambda _: False)


def _calls_in(node: Expr) -> Iterator[Call]:
    return (each for each in _nodes(node) if isinstance(each, Call))


def _names(node: Expr, variable: Var) -> bool:
    return isinstance(node, typed.Name) and node.target is variable


def _change(argument: Expr, parameter: Var) -> str:
    """Whether the argument is the parameter, a part of it, or all of it and more."""
    match argument:
        case typed.Binary(op="-" | "&" | ":>") if _change(argument.left, parameter) in _NO_MORE:
            return "less"
        case typed.Binary(op="&" | "<:") if _change(argument.right, parameter) in _NO_MORE:
            return "less"
        case typed.Nary(op="+") if any(_names(each, parameter) for each in argument.operands):
            return "more"
    return "same" if _names(argument, parameter) else "other"


_NO_MORE = ("same", "less")
