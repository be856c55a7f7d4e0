"""What a PlusCal value can be. A value is a relation: a function's keys are its first columns."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from alloy_kernel.diagnostics import Span
from alloy_kernel.pluscal.parse.pluscal_tree import mistake, unsupported

# A kind of atom is the name of its signature in the Alloy.
INT, BOOL, STRING, UNSET = "Int", "Bool", "String", "defaultInitValue"
Kinds = frozenset[str]
Constant = int | str  # an integer, or any other atom as the Alloy spells it

_WORDS = {INT: "an integer", BOOL: "a boolean", STRING: "a string"}


@dataclass(frozen=True)
class Scalar:
    kinds: Kinds


@dataclass(frozen=True)
class Set:
    kinds: Kinds


class FunctionType(NamedTuple):
    keys: Kinds
    domain: frozenset[Constant] | None  # None unless the domain is constant
    result: Type


Type = Scalar | Set | FunctionType
INTEGER, BOOLEAN, TEXT, NOT_SET = (Scalar(frozenset([kind])) for kind in (INT, BOOL, STRING, UNSET))


def columns(type_: Type) -> list[Kinds]:
    return (
        [type_.keys, *columns(type_.result)] if isinstance(type_, FunctionType) else [type_.kinds]
    )


def is_never_empty(type_: Type) -> bool:
    """Whether every value has a tuple. If so, a function to this type determines its domain."""
    if isinstance(type_, FunctionType):
        return bool(type_.domain) and is_never_empty(type_.result)
    return isinstance(type_, Scalar)


def function_type(keys: Kinds, domain: frozenset[Constant] | None, result: Type, at: Span) -> Type:
    if domain is None and not is_never_empty(result):
        raise unsupported(at, "functions to sets over a domain that is not constant")
    return FunctionType(keys, domain, result)


def either_type(first: Type, second: Type, at: Span) -> Type:
    """The least type that has the values of both."""
    match first, second:
        case Scalar(), Scalar():
            return Scalar(first.kinds | second.kinds)
        case Set(), Set():
            return Set(first.kinds | second.kinds)
        case FunctionType(), FunctionType():
            domain = first.domain if first.domain == second.domain else None
            result = either_type(first.result, second.result, at)
            return function_type(first.keys | second.keys, domain, result, at)
    raise mistake(at, f"This mixes {described(first)} with {described(second)}.")


def described(type_: Type) -> str:
    if isinstance(type_, FunctionType):
        return "a function"
    if isinstance(type_, Set):
        return "a set"
    words = [_WORDS.get(kind, f"`{kind}`") for kind in sorted(type_.kinds)]
    return " or ".join(words) or "a member of an empty set"


def kinds_text(kinds: Kinds) -> str:
    text = " + ".join(sorted(kinds)) or "univ"
    return f"({text})" if len(kinds) > 1 else text


def type_text(type_: Type) -> str:
    """The type as Alloy declares a parameter or a result."""
    text = " -> ".join(map(kinds_text, columns(type_)))
    return f"set {text}" if isinstance(type_, Set) else text
