"""Functions, records and tuples: making one, applying one, changing one, and its domain."""

from collections.abc import Callable, Mapping, Sequence

from alloy_kernel.diagnostics import Span
from alloy_kernel.pluscal.translate.values import alloy, sets
from alloy_kernel.pluscal.translate.values.alloy import AlloyText
from alloy_kernel.pluscal.translate.values.alloy_atoms import AlloyAtoms
from alloy_kernel.pluscal.translate.values.casts import as_function, as_relation
from alloy_kernel.pluscal.translate.values.constants import Constant, Style, in_order, is_string
from alloy_kernel.pluscal.translate.values.tla_value import (
    Element,
    TlaValue,
    checks_of,
    constant,
    demand,
    made,
)
from alloy_kernel.pluscal.translate.values.value_types import (
    ATOM,
    MEMBERS,
    NOTHING,
    TAG,
    FunctionType,
    Slot,
    ValueType,
    union,
)
from alloy_kernel.semantics.typecheck.wording import quoted

Key = tuple[TlaValue, Span]
Update = Callable[[TlaValue], TlaValue]  # from `@`, the old value at a key, to the new one
_NO_FUNCTION = FunctionType({}, frozenset(), frozenset())


def shape(value: TlaValue) -> FunctionType:
    return value.type.functions or _NO_FUNCTION


def tabulated(
    atoms: AlloyAtoms,
    entries: Mapping[Constant, TlaValue],
    style: Style = "",
    domain: TlaValue | None = None,
) -> TlaValue:
    """The function with these entries, or those of them whose keys are in the domain.

    The entries must be relations, and their checks are the caller's.
    """
    types = {key: entries[key].type for key in in_order(entries)}
    type_ = FunctionType.of(types, [frozenset(types)], style)
    if domain and domain.known is None:
        filled = {key: each for key, each in types.items() if each.size}
        sure = sets.bounds(domain).sure
        type_ = FunctionType(filled, sure, None, style) if sure <= filled.keys() else None

    def part(slot: Slot) -> AlloyText:
        inner, keys = slot.moved(-1), dict[AlloyText, list[Constant]]()
        for key in types:
            if types[key].rows(inner) != frozenset():
                keys.setdefault(atoms.part(entries[key], inner), []).append(key)
        whole = alloy.joined("+", [alloy.product(atoms.listed(k), v) for v, k in keys.items()])
        return alloy.restricted(domain.parts[MEMBERS], whole) if domain and domain.parts else whole

    return made(ValueType(functions=type_), part)


def domain_of(atoms: AlloyAtoms, function: TlaValue) -> TlaValue:
    entries, sure, _, _ = shape(function)
    if len(sure) == len(entries):
        return constant(sure).after(function.checks)
    slots = [slot.moved(1) for slot in (ATOM, TAG)]
    held = (atoms.part(function, s) for s in slots if function.type.rows(s) != frozenset())
    keys = alloy.joined("+", [AlloyText(f"{each.at(alloy.TIGHT)}.univ") for each in held])
    return sets.made_set(sure, entries, keys, function.checks)


def entry(atoms: AlloyAtoms, function: TlaValue, key: Element) -> TlaValue:
    """`function[key]`, if the key is in the domain."""
    type_ = union(shape(function).entries[each] for each in key.among)
    return made(type_, lambda slot: alloy.image(atoms.part(function, slot.moved(1)), key.code))


def entry_at(atoms: AlloyAtoms, function: TlaValue, key: Constant) -> TlaValue:
    if not (type_ := shape(function).entries.get(key, NOTHING)).slots:
        return TlaValue(type_)
    return entry(atoms, function, Element(atoms.atom(key), frozenset([key])))


def applied(atoms: AlloyAtoms, function: TlaValue, key: Key, span: Span) -> TlaValue:
    """`function[key]`, checked against the domain. `span` is the function's text."""
    value, place = key
    is_field = value.known is not None and is_string(value.known) and '"' not in place.text
    function = as_function(atoms, function, span, "a record" if is_field else "a function")
    inside = sets.contains(atoms, domain_of(atoms, function), value)
    message = f"{quoted(place)} is outside the domain of {quoted(span)}"
    if is_field and shape(function).style == "record":
        message = f"{quoted(span)} has no field {quoted(place)}"
    checks = demand(inside, "error", place, message)
    if value.known is not None:
        return entry_at(atoms, function, value.known).after(checks)
    return entry(atoms, function, sets.as_member(atoms, value, shape(function).entries)).after(
        checks
    )


def excepted(
    atoms: AlloyAtoms, old: TlaValue, keys: Sequence[Key], new: Update, span: Span
) -> TlaValue:
    """`[old EXCEPT ![k1][k2] = new(@)]`."""
    if not keys:
        return as_relation(atoms, new(old.bare), span).after(old.checks)
    before = applied(atoms, old, keys[0], span)
    after = excepted(atoms, before.bare, keys[1:], new, span)
    old = as_function(atoms, old, span).bare
    key = sets.as_member(atoms, keys[0][0], shape(old).entries)
    return replaced(atoms, old, key, after).after(checks_of(before, after))


def replaced(atoms: AlloyAtoms, old: TlaValue, key: Element, new: TlaValue) -> TlaValue:
    """The function with another value at a key that it has."""
    if not (key.among and new.type.size):
        return TlaValue(NOTHING)
    entries = dict(shape(old).entries)
    for each in key.among:
        entries[each] = union([entries[each], new.type]) if len(key.among) > 1 else new.type

    def part(slot: Slot) -> AlloyText:
        return overridden(atoms, atoms.part(old, slot), key.code, new, slot.moved(-1))

    return made(ValueType(functions=shape(old)._replace(entries=entries)), part)


def overridden(
    atoms: AlloyAtoms, relation: AlloyText, key: AlloyText, value: TlaValue, slot: Slot
) -> AlloyText:
    """A function's part, with one of the value's under the key."""
    pair = alloy.product(key, atoms.part(value, slot))
    if _is_never_empty(value.type, slot):
        return alloy.infix(relation, "++", pair)
    others = alloy.infix(relation, "-", alloy.product(key, alloy.image(relation, key)))
    return others if value.type.rows(slot) == frozenset() else alloy.infix(others, "+", pair)


def _is_never_empty(type_: ValueType, slot: Slot) -> bool:
    if (rows := type_.rows(slot)) is not None:
        return bool(rows)
    if not (slot.depth and type_.functions and len(type_.variants) == 1):
        return slot == ATOM and type_.is_scalar
    entries, sure, _, _ = type_.functions
    return any(_is_never_empty(entries[key], slot.moved(-1)) for key in sure)


def pair(atoms: AlloyAtoms, key: TlaValue, value: TlaValue, span: Span) -> TlaValue:
    """`key :> value`."""
    domain, value = sets.singleton(atoms, key, span), as_relation(atoms, value, span)
    entries = dict.fromkeys(sets.bounds(domain).possible, value)
    return tabulated(atoms, entries, "", domain).after(checks_of(domain, value))


def merged_functions(atoms: AlloyAtoms, left: TlaValue, right: TlaValue) -> TlaValue:
    """`left @@ right`."""
    a, b, checks = shape(left), shape(right), checks_of(left, right)
    if not (left.type.size and right.type.size):
        return TlaValue(NOTHING).after(checks)
    entries = {
        key: union(
            [a.entries.get(key, NOTHING), NOTHING if key in a.sure else b.entries.get(key, NOTHING)]
        )
        for key in in_order({*a.entries, *b.entries})
    }
    style = max(each.style for each in (a, b) if each.entries) if entries else a.style
    type_: FunctionType | None = FunctionType(entries, a.sure | b.sure, None, style)
    if a.domains and b.domains:
        type_ = FunctionType.of(entries, (x | y for x in a.domains for y in b.domains), style)
    others = sets.combined(atoms, "\\", domain_of(atoms, right), domain_of(atoms, left))

    def part(slot: Slot) -> AlloyText:
        rest = alloy.restricted(atoms.part(others, MEMBERS), atoms.part(right, slot))
        return alloy.infix(atoms.part(left, slot), "+", rest)

    return made(ValueType(functions=type_), part, checks)
