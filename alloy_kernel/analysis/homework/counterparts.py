"""Carries a command between a teacher's module and a student's.

It is resolved where it was written, and only the given names are then swapped for their
counterparts. So nothing that the other module declares can change what it says.
"""

from copy import copy
from dataclasses import fields, is_dataclass, replace
from typing import Any

from alloy_kernel.diagnostics import AlloyError, Span
from alloy_kernel.semantics.library import is_in_library
from alloy_kernel.semantics.typed import Command, Field, Function, Module, Sig, Type


class NoCounterpart(Exception):
    """The argument is a name that the two modules do not share."""


def require_vocabulary(given: Module, model: Module) -> None:
    """The model has each given signature and field. Multiplicities are its own."""
    own = _relations(model)
    for key, wanted in _relations(given).items():
        found, name = own.get(key), repr(wanted)
        if found and _shape(found) == _shape(wanted):
            continue
        kind = "signature" if isinstance(wanted, Sig) else "field"
        message = f"The model lacks the {kind} `{name}`, which the homework gives."
        if found:
            message = f"The {kind} `{name}` is not declared as the homework gives it."
        fix = "Keep the given names, types, parents and `var`. Multiplicities may change."
        if is_in_library(wanted.span):
            message = f"The model does not open `{wanted.span.source.name}` as the homework does."
            fix = "Keep the homework's `open` lines as they are."
        raise AlloyError.at("homework", (found or wanted).span, message, fix)


def counterparts(given: Module, model: Module) -> dict[Sig | Field, Sig | Field]:
    """For a model that has the vocabulary."""
    own = _relations(model)
    return {each: own[key] for key, each in _relations(given).items()}


def carried(command: Command, given: Module, target: Module) -> Command:
    """Raises `NoCounterpart` if it needs a name that is not given, or that the target lacks."""
    shared = _relations(given)
    relations = {name: each for name, each in _relations(target).items() if name in shared}
    asked = {
        _heading(each)
        for each in given.functions
        if not (each.is_private or is_in_library(each.span))
    }
    copies: dict[int, Any] = {}

    def carry(part: Any) -> Any:
        if isinstance(part, Sig | Field):
            if isinstance(part, Sig) and part.is_builtin:
                return part
            if _key(part) not in relations:
                raise NoCounterpart(part.name)
            return relations[_key(part)]
        if isinstance(part, Function) and _heading(part) in asked:
            match [each for each in target.functions if _heading(each) == _heading(part)]:
                case [own]:
                    return own
            raise NoCounterpart(part.name)
        if isinstance(part, tuple) and not isinstance(part, Span):
            return tuple(map(carry, part))
        if not is_dataclass(part):
            return part
        if id(part) not in copies:
            copies[id(part)] = twin = copy(part)  # first, since a function may call itself
            for each in fields(part):
                object.__setattr__(twin, each.name, carry(getattr(part, each.name)))
        return copies[id(part)]

    try:
        return replace(command, formula=carry(command.formula), scope=carry(command.scope))
    except RecursionError:
        raise AlloyError.at("too-deep", command.span, "This is nested too deeply.") from None


def _relations(module: Module) -> dict[str, Sig | Field]:
    relations: list[Sig | Field] = [*module.sigs, *module.fields]
    return {_key(each): each for each in relations}


def _key(relation: Sig | Field) -> str:
    """A library's names depend on aliases and on the order of the `open` lines. This does not."""
    if isinstance(relation, Field):
        return f"{_key(relation.sig)}.{relation.name}"
    if relation.is_builtin or not is_in_library(relation.span):
        return relation.name
    columns = {sig for each in relation.fields for row in each.type.products for sig in row}
    arguments = sorted(sig.name for sig in columns if sig is not relation)
    return f"{relation.span.source.name}{arguments}/{relation.name.rpartition('/')[2]}"


def _shape(relation: Sig | Field) -> object:
    if isinstance(relation, Field):
        return relation.is_var, _columns(relation.type)
    return (
        relation.is_var,
        relation.parent and _key(relation.parent),
        sorted(map(_key, relation.subset_of)),
    )


def _heading(function: Function) -> object:
    result = function.result and _columns(function.result.type)
    return function.name, tuple(_columns(each.type) for each in function.variables), result


def _columns(type_: Type) -> frozenset[tuple[str, ...]]:
    return frozenset(tuple(map(_key, row)) for row in type_.products)
