"""An index of the meanings that share a name, so that a use need not look at them all.

Each meaning is known by its number, which is its place among them.
"""

from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Iterator, Sequence
from itertools import islice

from alloy_kernel.semantics import types
from alloy_kernel.semantics.hierarchy import inherited, lineage
from alloy_kernel.semantics.typed import UNIV, Field, Function, Sig
from alloy_kernel.semantics.types import Product, Products

_MOST_LEFT_OUT = 8  # products, from a `TypeOutline` that is to save any work


class SigIndex:
    """Numbers filed under signatures, and found by any signature that can share an atom."""

    def __init__(self) -> None:
        self._at: defaultdict[Sig, set[int]] = defaultdict(set)
        self._within: defaultdict[Sig, set[int]] = defaultdict(set)

    def add(self, sig: Sig, number: int) -> None:
        self._at[sig].add(number)
        for above in (*lineage(sig), UNIV):
            self._within[above].add(number)

    def meeting(self, sig: Sig) -> list[set[int]]:
        return [self._within[sig], *(self._at[above] for above in (*lineage(sig)[1:], UNIV))]


class TypeIndex:
    """Numbers filed under types. Each search may give some more than it was asked for."""

    def __init__(self) -> None:
        self.types: dict[int, Products] = {}
        self.of_arity: dict[int, list[int]] = {}
        self.ends: set[Sig] = set()  # of the last columns
        self._empty: set[int] = set()
        self._columns: defaultdict[tuple[int, int], SigIndex] = defaultdict(SigIndex)

    def add(self, products: Products, number: int) -> None:
        self.types[number] = products
        self.of_arity.setdefault(len(products[0]), []).append(number)
        if not types.has_tuple(products):
            self._empty.add(number)
        for product in products:
            self.ends.add(product[-1])
            for column, sig in enumerate(product):
                self._columns[len(product), column].add(sig, number)

    def overlapping(self, wanted: Products) -> list[int]:
        return _merged(self._overlapping(wanted))

    def fitted_by(self, argument: Products) -> list[Collection[int]]:
        """In parts, which can be counted before they are listed."""
        if not types.has_tuple(argument):
            return [self.types]
        return [self._empty, *self._overlapping(argument)]

    def joining(self, left: Products, unusual: Container[int]) -> list[int]:
        """Those with which the join is not empty, and one usual one of each arity for the rest."""
        firsts = (self._columns[arity, 0] for arity in self.of_arity)
        found = [each for first in firsts for p in left for each in first.meeting(p[-1])]
        usual = ((n for n in numbers if n not in unusual) for numbers in self.of_arity.values())
        return _merged([*found, *(islice(each, 1) for each in usual)])

    def _overlapping(self, wanted: Products) -> Iterator[set[int]]:
        for product in filter(None, wanted):
            columns = (self._columns[len(product), at].meeting(s) for at, s in enumerate(product))
            yield from min(columns, key=_size)


class TypeOutline:
    """The union of many types, worked out once, and again quickly with a few of them exchanged."""

    def __init__(self, all_types: dict[int, Products], ranks: dict[int, int]) -> None:
        """They are in the order of their numbers, but for those that have a rank instead."""
        self._ranks = ranks
        self._types = all_types = self._ranked(all_types)
        products = (product for each in all_types.values() for product in each)
        self._widen = types.sure_widening(products, _MOST_LEFT_OUT)
        self._places = self._placed(all_types)

    def union(self, changes: dict[int, Products]) -> Products:
        """What `types.merge` gives after these changes."""
        changes = self._ranked(changes)
        if sum(len(self._types.get(number, ())) for number in changes) > _MOST_LEFT_OUT:
            changed = sorted({**self._types, **changes}.items())
            return types.merge(product for _, each in changed for product in each)
        firsts = [(places[0], product) for product, places in self._placed(changes).items()]
        for product, places in self._places.items():
            if first := next((place for place in places if place[0] not in changes), None):
                firsts.append((first, product))
        return types.merge(product for _, product in sorted(firsts))

    def _ranked(self, numbered: dict[int, Products]) -> dict[int, Products]:
        return {self._ranks.get(number, number): each for number, each in numbered.items()}

    def _placed(self, numbered: dict[int, Products]) -> dict[Product, list[tuple[int, int]]]:
        places: dict[Product, list[tuple[int, int]]] = {}
        for number in sorted(numbered):
            for at, product in enumerate(numbered[number]):
                places.setdefault(self._widen(product), []).append((number, at))
        return places


class Namesakes:
    def __init__(self) -> None:
        self.count = 0
        self.fields = TypeIndex()
        self.constants = TypeIndex()  # functions with no parameter
        self.functions: list[int] = []  # and predicates, with parameters
        self.others: list[int] = []
        self._declared_in: defaultdict[Sig, list[int]] = defaultdict(list)
        self._meta: list[int] = []
        self._owners = SigIndex()
        self._parameters: dict[int, list[TypeIndex]] = {}  # by how many there are
        self._outlines: dict[object, TypeOutline] = {}
        self._owned: dict[frozenset[Sig], list[int]] = {}

    def add(self, meaning: object) -> None:
        number, self.count = self.count, self.count + 1
        self._outlines.clear()
        self._owned.clear()
        match meaning:
            case Field():
                self.fields.add(meaning.type.products, number)
                (self._meta if meaning.is_meta else self._declared_in[meaning.sig]).append(number)
                for (owner,) in meaning.sig.this.type.products:
                    self._owners.add(owner, number)
            case Function(variables=variables) if variables:
                self.functions.append(number)
                if len(variables) not in self._parameters:
                    self._parameters[len(variables)] = [TypeIndex() for _ in variables]
                for index, each in zip(self._parameters[len(variables)], variables, strict=True):
                    index.add(each.type.products, number)
            case Function(result=result) if result:
                self.constants.add(result.type.products, number)
            case _:
                self.others.append(number)

    def owned_by(self, owners: frozenset[Sig]) -> list[int]:
        """The fields that an atom of one of these signatures can have."""
        if owners not in self._owned:
            self._owned[owners] = _merged(e for sig in owners for e in self._owners.meeting(sig))
        return self._owned[owners]

    def at_home_in(self, sig: Sig) -> list[int]:
        """The fields that are no last resort inside the signature."""
        return _merged([self._meta, *(self._declared_in[each] for each in inherited(sig))])

    def taking(self, arguments: Sequence[Products]) -> list[int]:
        """The functions whose parameters these fit, or the first of these, and maybe some more."""
        found: list[Collection[int]] = []
        for count, indexes in self._parameters.items():
            if count <= len(arguments):
                found += min(map(TypeIndex.fitted_by, indexes, arguments), key=_size)
        return _merged(found)

    def outline(
        self, has_constants: bool, fields: tuple[int, ...] | None, lefts: tuple[Products, ...]
    ) -> TypeOutline:
        """Of the fields and constants, each joined to `lefts`. Chosen `fields` come last."""
        key = has_constants, fields, lefts
        if key not in self._outlines:
            own = self.fields.types
            found = dict(own) if fields is None else {number: own[number] for number in fields}
            late = {number: self.count + at for at, number in enumerate(fields or ())}
            found |= self.constants.types if has_constants else {}
            for left in lefts:
                found = {number: types.join(left, each) for number, each in found.items()}
            self._outlines[key] = TypeOutline(found, late)
        return self._outlines[key]


def _size(parts: Iterable[Collection[int]]) -> int:
    return sum(map(len, parts))


def _merged(parts: Iterable[Iterable[int]]) -> list[int]:
    return sorted(set().union(*parts))
