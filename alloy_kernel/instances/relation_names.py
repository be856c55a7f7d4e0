"""The names by which an example gives signatures, fields, and the order of a `util/ordering`."""

from __future__ import annotations

from collections.abc import Iterator

from alloy_kernel.instances.naming import has_room, is_single
from alloy_kernel.instances.trace import Given, is_internal
from alloy_kernel.semantics import typed
from alloy_kernel.semantics.resolve import visible_names
from alloy_kernel.semantics.typed import Field, Function, Module, Sig


class RelationNames:
    def __init__(self, module: Module) -> None:
        self._sigs = module.sigs
        self.visible = visible_names(module)
        self.meanings: dict[str, list[Sig | Field]] = {}
        self._names: dict[Sig | Field, list[str]] = {}
        for name, meanings in self.visible.items():
            for relation in filter(None, map(_relation, meanings)):
                self.meanings.setdefault(name, []).append(relation)
                self._names.setdefault(relation, []).append(name)

    def __iter__(self) -> Iterator[Sig | Field]:
        """Each signature, followed by its fields."""
        for sig in self._sigs:
            declared: list[Sig | Field] = [sig, *sig.fields]
            yield from (each for each in declared if each in self._names)

    def __contains__(self, relation: Sig | Field) -> bool:
        return relation in self._names

    def spelled(self, relation: Sig | Field) -> str:
        """As both an example and a formula can name it."""
        names = self._names.get(relation, [relation.name])
        if unique := [name for name in names if len(self.visible.get(name, ())) == 1]:
            return min(unique, key=len)
        if isinstance(relation, Sig):
            return relation.name if "/" in relation.name else f"this/{relation.name}"
        return f"{self.spelled(domain_of(relation))} <: {min(names, key=len)}"


def domain_of(field: Field) -> Sig:
    """Its signature. An ordering's fields are named without their first column."""
    return field.type.products[0][1] if is_internal(field) else field.sig


def is_derived(relation: Sig | Field) -> bool:
    """Whether its declaration leaves no choice, once the other relations are known."""
    if isinstance(relation, Field):
        return relation.is_defined or relation.is_meta
    is_sum = relation.is_abstract and bool(relation.children)
    is_fixed = is_single(relation) or (relation.is_enum and not has_room(relation))
    return is_sum or is_fixed or relation.equals_parents or relation.is_meta


def is_filled_in(given: Given | None, relation: Sig | Field, state: int) -> bool:
    """Whether an example leaves its value there to the solver."""
    return bool(given and given.value(relation, state) is None and not is_derived(relation))


def _relation(meaning: object) -> Sig | Field | None:
    if isinstance(meaning, Sig | Field):
        return None if is_internal(meaning) else meaning
    if isinstance(meaning, Function) and not meaning.parameters:
        match typed.unwrapped(meaning.body):
            case typed.Binary(op=".", left=typed.Name(), right=typed.Name(target=Field() as field)):
                is_order = is_internal(field) and field.name in ("First", "Next")
                return field if is_order and not domain_of(field).is_enum else None
    return None
