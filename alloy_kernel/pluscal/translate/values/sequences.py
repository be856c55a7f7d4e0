"""Sequences: functions whose domain is `1..n`. One of unknown length grows only within its room."""

from collections.abc import Iterable, Sequence
from functools import partial

from alloy_kernel.diagnostics import Span
from alloy_kernel.pluscal.translate.values import alloy, functions, sets
from alloy_kernel.pluscal.translate.values.alloy import AlloyText
from alloy_kernel.pluscal.translate.values.alloy_atoms import AlloyAtoms
from alloy_kernel.pluscal.translate.values.casts import as_function
from alloy_kernel.pluscal.translate.values.constants import FALSE, Constant, indices
from alloy_kernel.pluscal.translate.values.functions import domain_of, shape
from alloy_kernel.pluscal.translate.values.scalars import arithmetic, connected, equality, ordering
from alloy_kernel.pluscal.translate.values.tla_value import (
    TlaValue,
    checks_of,
    constant,
    demand,
    made,
    truth,
)
from alloy_kernel.pluscal.translate.values.value_types import FunctionType, Slot, ValueType, union
from alloy_kernel.semantics.typecheck.wording import quoted


def _sequence_type(entries: dict[Constant, ValueType], lengths: Iterable[int]) -> ValueType:
    return ValueType(functions=FunctionType.of(entries, map(indices, lengths), "tuple"))


def listed(atoms: AlloyAtoms, items: Sequence[TlaValue]) -> TlaValue:
    entries: dict[Constant, TlaValue] = dict(enumerate(items, 1))
    return functions.tabulated(atoms, entries, "tuple").after(checks_of(*items))


def narrowed(atoms: AlloyAtoms, function: TlaValue) -> tuple[TlaValue, TlaValue]:
    """Whether a function is a sequence, and what it is then."""
    lengths = shape(function).lengths
    type_ = _sequence_type(dict(shape(function).entries), lengths)
    sequence, domain = made(type_, partial(atoms.part, function)), domain_of(atoms, function.bare)
    if type_.size == function.type.size:
        return truth(True), sequence
    return connected(
        "or", (equality(atoms, domain, constant(indices(n))) for n in lengths)
    ), sequence


def as_sequence(atoms: AlloyAtoms, value: TlaValue, span: Span) -> TlaValue:
    function = as_function(atoms, value, span, "a sequence")
    test, sequence = narrowed(atoms, function)
    own = demand(test, "error", span, f"{quoted(span)} is not a sequence")
    return sequence.after([*function.checks, *own])


def length(atoms: AlloyAtoms, sequence: TlaValue) -> TlaValue:
    return sets.cardinality(domain_of(atoms, sequence), shape(sequence).lengths)


def filled(atoms: AlloyAtoms, sequence: TlaValue, span: Span) -> TlaValue:
    """The sequence, which must not be empty."""
    test = sets.contains(atoms, domain_of(atoms, sequence), constant(1))
    type_ = _sequence_type(dict(shape(sequence).entries), filter(None, shape(sequence).lengths))
    checks = demand(test, "error", span, f"{quoted(span)} is empty")
    return made(type_, partial(atoms.part, sequence), checks)


def _moved(atoms: AlloyAtoms, sequence: TlaValue, by: TlaValue, slot: Slot, last: int) -> AlloyText:
    """A part with `by` added to each index, as far as that leaves it in `1..last`."""
    part, old = atoms.part(sequence, slot), range(1, len(shape(sequence).entries) + 1)
    if isinstance(by.known, int):
        pairs = [(index + by.known, index) for index in old if 0 < index + by.known <= last]
        moves = atoms.relation(pairs, 2)
    elif len(old) == 1 and by.type.integers[0] >= 0:
        index = atoms.helper("plus", by.code, alloy.number(1))
        return alloy.product(index, alloy.image(part, alloy.number(1)))
    else:
        declarations = [
            f"to: {atoms.listed(indices(last)).text}",
            f"each: {atoms.listed(old).text}",
        ]
        moves = alloy.comprehension(declarations, AlloyText(f"to = plus[each, {by.code.text}]"))
    return AlloyText(f"{moves.at(alloy.TIGHT)}.({part.text})")


def joined(atoms: AlloyAtoms, left: TlaValue, right: TlaValue, span: Span) -> TlaValue:
    """`left \\o right`."""
    a, b, checks = shape(left), shape(right), checks_of(left, right)
    lengths = {m + n for m in a.lengths for n in b.lengths}
    offset = length(atoms, left.bare)
    if len(lengths) > 1 and max(lengths) > atoms.longest:
        total = arithmetic(atoms, "+", offset, length(atoms, right.bare), span)
        checks += demand(
            ordering("<=", total, constant(atoms.longest)), "length", span, quoted(span)
        )
        lengths = {each for each in lengths if each <= atoms.longest}
    last, starts = max(lengths, default=0), a.lengths
    entries: dict[Constant, ValueType] = {
        at: union(
            [
                *([a.entries[at]] if at in a.entries else []),
                *(b.entries[at - start] for start in starts if at - start in b.entries),
            ]
        )
        for at in range(1, last + 1)
    }

    def part(slot: Slot) -> AlloyText:
        own = [] if left.type.rows(slot) == frozenset() else [atoms.part(left, slot)]
        if right.type.rows(slot) != frozenset():
            own.append(_moved(atoms, right, offset, slot, last))
        return alloy.joined("+", own)

    return made(_sequence_type(entries, lengths), part, checks)


def section(
    atoms: AlloyAtoms, sequence: TlaValue, first: TlaValue, last: TlaValue | None, span: Span
) -> TlaValue:
    """`SubSeq(sequence, first, last)`. Without `last`, all from `first` on."""
    old, checks = shape(sequence), checks_of(sequence, first, *filter(None, [last]))
    longest, first = len(old.entries), first.bare
    starts = [at for at in range(1, longest + 2) if at in first.type]
    ends = [at for at in range(longest + 1) if at in last.type] if last else old.lengths
    lengths = {end - start + 1 for start in starts for end in ends if end >= start - 1}
    by, size = arithmetic(atoms, "-", constant(1), first, span), None
    if last:
        is_empty = ordering(">", first, last.bare)
        inside = sets.between(last.bare, None, length(atoms, sequence.bare))
        fits = connected(
            "or", [is_empty, connected("and", [sets.between(first, constant(1), None), inside])]
        )
        checks += demand(fits, "error", span, f"{quoted(span)} reaches outside its sequence")
        lengths |= set() if is_empty.known == FALSE else {0}
        size = arithmetic(atoms, "+", last.bare, by, span)
    most = max(lengths, default=0)
    entries: dict[Constant, ValueType] = {
        at: union(old.entries[at + start - 1] for start in starts if at + start - 1 <= longest)
        for at in range(1, most + 1)
    }

    def part(slot: Slot) -> AlloyText:
        moved = _moved(atoms, sequence, by, slot, most)
        if size is None or size.known is not None:
            return moved
        test = alloy.infix(AlloyText("each"), "<=", size.code)
        kept = alloy.comprehension([f"each: {atoms.listed(indices(most)).text}"], test)
        return alloy.restricted(kept, moved)

    return made(_sequence_type(entries, lengths), part, checks)
