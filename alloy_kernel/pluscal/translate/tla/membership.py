"""Sets that are described and not listed, such as `Nat`, `SUBSET S` and `[S -> T]`.

They may be infinite or huge, so a member is tested, or picked by the solver, without listing them.
"""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import NamedTuple

from alloy_kernel.pluscal.parse.pluscal_tree import AstNode, unsupported
from alloy_kernel.pluscal.translate.tla.operands import Named, Operands
from alloy_kernel.pluscal.translate.tla.tla_binders import Binders, parts_of
from alloy_kernel.pluscal.translate.translation_context import Env
from alloy_kernel.pluscal.translate.values import alloy, functions, sequences, sets
from alloy_kernel.pluscal.translate.values.alloy import AlloyText
from alloy_kernel.pluscal.translate.values.casts import narrowed
from alloy_kernel.pluscal.translate.values.choices import has_type
from alloy_kernel.pluscal.translate.values.constants import (
    FALSE,
    Constant,
    Style,
    in_order,
    is_string,
)
from alloy_kernel.pluscal.translate.values.scalars import connected, equality, implication, negation
from alloy_kernel.pluscal.translate.values.tla_value import (
    Check,
    TlaValue,
    constant,
    for_all,
    formula,
    made,
    only_if,
    truth,
)
from alloy_kernel.pluscal.translate.values.value_types import (
    FunctionType,
    SetType,
    Slot,
    ValueType,
    union,
)

INFINITE = ("Nat", "Int", "STRING", "Seq")
PRODUCTS = ("SUBSET", "function_set", "record_set", "\\X")
_MOST_UNFOLDED = 50


class Pick(NamedTuple):
    """A member that the solver picks: its Alloy variables, and what they must satisfy."""

    declarations: list[str]
    condition: TlaValue
    value: TlaValue
    scope: Env
    domain: TlaValue  # its checks come before all else


class Membership:
    def __init__(self, operands: Operands, binders: Binders) -> None:
        self._operands, self._binders = operands, binders
        self._context, self._atoms = operands.context, operands.atoms

    def _shape(self, node: AstNode, scope: Env) -> tuple[str, AstNode, Env]:
        """What kind of set it is, once its names are unfolded. A plain one keeps its name."""
        shape, inner = node, scope
        for _ in range(_MOST_UNFOLDED):
            if (meaning := self._operands.unfolded(shape, inner)) is None:
                break
            shape, inner = meaning
        name = shape.args[0] if shape.kind == "call" else shape
        if name.kind == "NAME":
            is_infinite = name.text in INFINITE and not self._operands.meaning(name, inner)
            return (name.text, shape, inner) if is_infinite else ("", node, scope)
        if shape.kind == "UNION" and (parts := self._alternatives(shape, inner)):
            is_described = any(self._shape(*each)[0] for each in parts)
        elif shape.kind in sets.OPERATIONS:
            is_described = any(self._shape(each, inner)[0] for each in shape.args)
        elif shape.kind == "filter":
            is_described = bool(self._shape(parts_of(shape.args[0])[1], inner)[0])
        else:
            is_described = shape.kind in (*PRODUCTS, "..")
        return (shape.kind, shape, inner) if is_described else ("", node, scope)

    def _alternatives(self, shape: AstNode, scope: Env) -> list[Named]:
        """The sets in `A \\cup B`, `UNION {A, B}`, or `UNION {e : x \\in S}` for a constant S."""
        whole = shape.args[0]
        if shape.kind != "UNION" or whole.kind == "set":
            return [(each, scope) for each in (shape if shape.kind != "UNION" else whole).args]
        if whole.kind != "image" or len(whole.args) > 2:
            return []
        pattern, node = parts_of(whole.args[0])
        domain = self._operands.set(node, scope)
        values = domain.known if isinstance(domain.known, frozenset) and not domain.checks else ()
        named = (self._binders.named(pattern, constant(each), scope) for each in in_order(values))
        return [(whole.args[1], inner) for inner in named]

    def test(self, element: TlaValue, node: AstNode, scope: Env) -> TlaValue:
        """`element \\in node`."""
        return self._holds(element.bare, node, scope).after(element.checks)

    def _holds(self, value: TlaValue, node: AstNode, outer: Env) -> TlaValue:
        atoms, type_ = self._atoms, value.type
        kind, shape, scope = self._shape(node, outer)
        match kind:
            case "":
                return sets.contains(atoms, self._operands.set(node, outer), value)
            case "\\cup" | "UNION":
                parts = self._alternatives(shape, scope)
                return connected("or", (self._holds(value, *each) for each in parts))
            case "\\cap" | "\\":
                left, right = (self._holds(value, each, scope) for each in shape.args)
                return connected("and", [left, negation(right) if kind == "\\" else right])
            case "filter":
                pattern, whole = parts_of(shape.args[0])
                if (inside := self._holds(value, whole, scope)).known == FALSE:
                    return inside
                inner = self._binders.named(pattern, value, scope)
                return connected("and", [inside, self._operands.formula(shape.args[1], inner)])
            case "STRING":
                return narrowed(
                    atoms, value, ValueType(atoms=frozenset(filter(is_string, type_.atoms)))
                )[0]
            case "Nat" | "Int" | "..":
                low, high = constant(0) if kind == "Nat" else None, None
                if kind == "..":
                    low, high = (self._operands.number(end, scope) for end in shape.args)
                is_number, number = narrowed(atoms, value, ValueType(type_.integers))
                return connected("and", [is_number, sets.between(number, low, high)])
            case "SUBSET":
                is_set, members = narrowed(atoms, value, ValueType(sets=type_.sets))
                return connected("and", [is_set, self.subset(members, shape.args[0], scope)])
        is_function, function = narrowed(atoms, value, ValueType(functions=type_.functions))
        return connected("and", self._function_tests(is_function, function, kind, shape, scope))

    def _function_tests(
        self, is_function: TlaValue, function: TlaValue, kind: str, shape: AstNode, scope: Env
    ) -> Iterator[TlaValue]:
        atoms = self._atoms
        yield is_function
        domain = functions.domain_of(atoms, function)
        ranges: Mapping[Constant, AstNode]
        if kind == "Seq":
            yield sequences.narrowed(atoms, function)[0]
            ranges = dict.fromkeys(functions.shape(function).entries, shape.args[-1])
        else:
            wanted, ranges = self._ranges(shape, scope)
            yield equality(atoms, domain, wanted)
        is_sure = kind in ("record_set", "\\X")
        for key in filter(ranges.__contains__, functions.shape(function).entries):
            has_key = truth(True) if is_sure else sets.contains(atoms, domain, constant(key))
            fits = self._holds(functions.entry_at(atoms, function, key), ranges[key], scope)
            yield implication(has_key, fits)

    def _ranges(self, shape: AstNode, scope: Env) -> tuple[TlaValue, Mapping[Constant, AstNode]]:
        """For a set of functions: their domain, and the set that each key leads into."""
        if shape.kind == "function_set":
            domain = self._operands.set(shape.args[0], scope)
            return domain, dict.fromkeys(in_order(sets.bounds(domain).possible), shape.args[1])
        ranges: dict[Constant, AstNode] = dict(enumerate(shape.args, 1))
        if shape.kind == "record_set":
            ranges = dict(zip((n.text for n in shape.args[::2]), shape.args[1::2], strict=True))
        return constant(frozenset(ranges)), ranges

    def subset(self, value: TlaValue, node: AstNode, scope: Env) -> TlaValue:
        if self._shape(node, scope)[0]:
            return self._binders.quantified(
                "all", value, "e", lambda member, inner: self._holds(member, node, inner), scope
            )
        return sets.is_empty(
            sets.combined(self._atoms, "\\", value, self._operands.set(node, scope))
        )

    def any_member(self, node: AstNode, outer: Env) -> TlaValue:
        """Just the members' type, with the checks of the sets that it is made of."""
        checks: list[Check] = []
        return TlaValue(self._member_type(node, outer, checks)).after(checks)

    def _member_type(self, node: AstNode, outer: Env, checks: list[Check]) -> ValueType:
        kind, shape, scope = self._shape(node, outer)
        inner = partial(self._member_type, outer=scope, checks=checks)
        match kind:
            case "" | ".." | "SUBSET":
                is_power = kind == "SUBSET"
                whole = self._operands.set(*((shape.args[0], scope) if is_power else (node, outer)))
                checks += whole.checks
                possible = sets.bounds(whole).possible
                return (
                    ValueType(sets=SetType(frozenset(), possible))
                    if is_power
                    else self._atoms.type_among(possible)
                )
            case "\\cup" | "UNION":
                parts = self._alternatives(shape, scope)
                return union([self._member_type(*each, checks) for each in parts])
            case "\\cap" | "\\":
                first, second = shape.args
                is_turned = kind == "\\cap" and self._shape(first, scope)[0] in INFINITE
                return inner(second if is_turned else first)
            case "filter":
                return inner(parts_of(shape.args[0])[1])
            case _ if kind in INFINITE:
                raise infinite(shape, kind)
        domain, ranges = self._ranges(shape, scope)
        checks += domain.checks
        types = {each: inner(each) for each in dict.fromkeys(ranges.values())}
        entries = {key: types[ranges[key]] for key in in_order(ranges)}
        styles: dict[str, Style] = {"record_set": "record", "\\X": "tuple"}
        if domain.known is not None or not all(each.size for each in types.values()):
            sure = sets.bounds(domain).sure
            return ValueType(functions=FunctionType.of(entries, [sure], styles.get(kind, "")))
        return ValueType(functions=FunctionType(entries, sets.bounds(domain).sure, None))

    def listed(self, node: AstNode, scope: Env) -> TlaValue:
        """One of `PRODUCTS`, as a value."""
        member = self.any_member(node, scope)
        candidates = constant(sets.values_of(member.type, node.span)).after(member.checks)
        return self._binders.filtered(
            candidates, "e", lambda each, inner: self._holds(each, node, inner), scope
        )

    def is_unlistable(self, node: AstNode, scope: Env) -> bool:
        return self._shape(node, scope)[0] not in ("", "..")

    def is_listed(self, node: AstNode, scope: Env) -> bool:
        """Whether a member is best picked as one atom."""
        return not self._shape(node, scope)[0] or self.any_member(node, scope).type.is_scalar

    def member_with(self, parts: Mapping[Slot, AlloyText], node: AstNode, scope: Env) -> TlaValue:
        """That these are the parts of a member."""
        member = self.any_member(node, scope)
        is_value = formula(has_type(self._atoms, parts, member.type))
        inside = self._holds(made(member.type, parts.__getitem__), node, scope)
        return connected("and", [is_value, inside]).after(member.checks)

    def pick(self, pattern: AstNode, node: AstNode, scope: Env) -> Pick:
        if self.is_listed(node, scope):
            domain = self._operands.set(node, scope)
            if not sets.bounds(domain).possible:
                return Pick([], truth(False), TlaValue(ValueType()), scope, domain)
            declaration, value, inner = self._binders.variable(domain, pattern.text, scope)
            return Pick([declaration], truth(True), value, inner, domain)
        member, declarations, parts = self.any_member(node, scope), [], {}
        type_ = member.type
        for slot in type_.slots:
            name, scope = self._context.bound_name(
                pattern.text, scope, self._atoms.signature(type_, slot)
            )
            declarations.append(f"{name}: {self._atoms.bound(type_, slot).text}")
            parts[slot] = AlloyText(name)
        condition = self.member_with(parts, node, scope)
        return Pick(declarations, condition, TlaValue(type_, parts), scope, member)

    def quantifier(self, node: AstNode, scope: Env, first: int = 0) -> TlaValue:
        if first == len(node.args) - 1:
            return self._operands.formula(node.args[-1], scope)
        word, (pattern, whole) = (
            "all" if node.kind == "forall" else "some",
            parts_of(node.args[first]),
        )
        test = self._binders.test_of(pattern, partial(self.quantifier, node, first=first + 1))
        if (
            self.is_listed(whole, scope)
            or self.any_member(whole, scope).type.size <= sets.MOST_MEMBERS
        ):
            domain = self._operands.set(whole, scope)
            return self._binders.quantified(word, domain, pattern.text, test, scope)
        declarations, condition, value, inner, domain = self.pick(pattern, whole, scope)
        holds = test(value, inner)
        body = (
            implication(condition, holds) if word == "all" else connected("and", [condition, holds])
        )
        checks = for_all(declarations, (*condition.checks, *only_if(condition, holds.checks)))
        return formula(alloy.quantified(word, declarations, body.code), (*domain.checks, *checks))


def infinite(node: AstNode, name: str) -> Exception:
    return unsupported(node.span, f"the infinite set `{name}`, except to test for a member")
