"""An index of the fields that share a name, so that a use need not look at them all."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from alloy_kernel.semantics.hierarchy import lineage
from alloy_kernel.semantics.typed import UNIV, Field, Sig
from alloy_kernel.semantics.types import Product, Products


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


class Namesakes:
    """Fields are known by their positions among all the meanings of the name."""

    def __init__(self, fields: Mapping[int, Field], count: int) -> None:
        self.others = [number for number in range(count) if number not in fields]
        self.arities = {number: field.type.arity for number, field in fields.items()}
        self.last_of_arity = {arity: number for number, arity in self.arities.items()}
        self.types: dict[str, Products] = {}  # of the bare name, in each kind of place
        self._owners = SigIndex()
        self._columns: defaultdict[tuple[int, int], SigIndex] = defaultdict(SigIndex)
        for number, field in fields.items():
            for (owner,) in field.sig.this.type.products:
                self._owners.add(owner, number)
            for product in field.type.products:
                for column, sig in enumerate(product):
                    self._columns[len(product), column].add(sig, number)

    def owned_by(self, owners: Iterable[Sig]) -> list[int]:
        """The fields that an atom of one of these signatures can have."""
        return _merged(each for sig in owners for each in self._owners.meeting(sig))

    def candidates(self, wanted: Products) -> list[int]:
        """Every field whose type overlaps the wanted one, and maybe some more."""
        return _merged(each for product in wanted if product for each in self._fewest(product))

    def _fewest(self, product: Product) -> list[set[int]]:
        columns = (self._columns[len(product), at].meeting(sig) for at, sig in enumerate(product))
        return min(columns, key=lambda sets: sum(map(len, sets)))


def _merged(sets: Iterable[set[int]]) -> list[int]:
    return sorted(set().union(*sets))
