"""Lets the solver pick a value of a type: the rule that some relations are the parts of one."""

from collections.abc import Mapping

from alloy_kernel.pluscal.translate.values import alloy
from alloy_kernel.pluscal.translate.values.alloy import AlloyText
from alloy_kernel.pluscal.translate.values.alloy_atoms import AlloyAtoms
from alloy_kernel.pluscal.translate.values.constants import in_order
from alloy_kernel.pluscal.translate.values.functions import domain_of
from alloy_kernel.pluscal.translate.values.tla_value import made
from alloy_kernel.pluscal.translate.values.value_types import ATOM, MEMBERS, Slot, ValueType


def has_type(atoms: AlloyAtoms, parts: Mapping[Slot, AlloyText], type_: ValueType) -> AlloyText:
    """`parts` may have more slots than the type leaves open."""
    if len(type_.variants) != 1:
        return alloy.joined("or", [has_type(atoms, parts, each) for each in type_.variants])
    rules = [
        alloy.infix(code, "=", atoms.relation(rows, slot.depth + 1))
        if rows
        else alloy.counted("no", code)
        for slot, code in parts.items()
        if (rows := type_.rows(slot)) is not None
    ]
    parts = {slot: parts[slot] for slot in type_.slots}
    if ATOM in parts:
        rules += (
            alloy.counted("one", parts[ATOM]),
            alloy.infix(parts[ATOM], "in", atoms.scalars(type_)),
        )
    elif MEMBERS in parts and type_.sets:
        sure, possible = type_.sets
        rules.append(alloy.infix(parts[MEMBERS], "in", atoms.listed(possible)))
        rules += [alloy.infix(atoms.listed(sure), "in", parts[MEMBERS])] if sure else []
    elif parts and type_.functions:
        entries, sure, domains, _ = type_.functions
        keys = atoms.listed(entries)
        rules += (alloy.infix(code, "in", alloy.restricted(keys, code)) for code in parts.values())
        for key, entry in entries.items():
            inner = {s.moved(-1): alloy.image(code, atoms.atom(key)) for s, code in parts.items()}
            is_absent = alloy.joined("and", [alloy.counted("no", code) for code in inner.values()])
            ways = [has_type(atoms, inner, entry), *([] if key in sure else [is_absent])]
            rules.append(alloy.joined("or", ways))
        if domains and len(domains) > 1:
            domain = atoms.part(domain_of(atoms, made(type_, parts.__getitem__)), MEMBERS)
            listed = (
                atoms.listed(each) for each in in_order(domains) if isinstance(each, frozenset)
            )
            rules.append(alloy.joined("or", [alloy.infix(domain, "=", each) for each in listed]))
    return alloy.joined("and", rules)
