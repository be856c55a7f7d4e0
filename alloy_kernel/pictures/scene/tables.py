"""A snapshot as tables, one for each signature, and as a tree."""

from collections import defaultdict
from typing import NamedTuple

from alloy_kernel.instances.trace import Atom, is_internal
from alloy_kernel.pictures.scene.scene import Change
from alloy_kernel.pictures.scene.snapshot import ShownRelation, Snapshot
from alloy_kernel.semantics.hierarchy import lineage, top_level
from alloy_kernel.semantics.typed import Field, Sig


class TableValue(NamedTuple):
    text: str
    change: Change = ""
    atom: str | None = None  # the title of the atom that it leads to


class TableRow(NamedTuple):
    atom: TableValue
    badges: list[tuple[str, bool]]  # each with whether it is a witness
    cells: list[list[TableValue]]


class AtomTable(NamedTuple):
    """One signature's atoms and fields. The browser builds the tree view from these tables too."""

    name: str
    columns: list[str]
    rows: list[TableRow]


def tables(snapshot: Snapshot, before: Snapshot | None = None) -> list[AtomTable]:
    """The snapshot's tables, with the values added or removed since `before` marked."""
    now, then = _Contents(snapshot, snapshot), _Contents(before or snapshot, snapshot)
    found, filled = [], {each.declaration for each in snapshot.relations if each.is_filled_in}
    for sig in dict.fromkeys([*now.atoms, *then.atoms]):
        fields = [field for field in now.fields if _is_column(field, sig)]
        rows = []
        for atom in _compare(then.atoms[sig], now.atoms[sig]):
            keys = [(field, atom.text) for field in fields]
            cells = [_compare(then.cells[key], now.cells[key]) for key in keys]
            rows.append(TableRow(atom, now.badges.get(atom.text, []), cells))
        columns = [snapshot.looks.name(field) + " ?" * (field in filled) for field in fields]
        found.append(AtomTable(sig.name, columns, rows))
    return found + [_listing(snapshot, relation) for relation in now.others]


class _Contents:
    """A snapshot's cells. Projected atoms are named as in `shown`, so two times can be compared."""

    def __init__(self, snapshot: Snapshot, shown: Snapshot) -> None:
        self.atoms: dict[Sig, list[TableValue]] = defaultdict(list)
        self.badges: dict[str, list[tuple[str, bool]]] = defaultdict(list)
        self.cells: dict[tuple[Field, str], list[TableValue]] = defaultdict(list)
        self.fields: list[Field] = []
        self.others: list[ShownRelation] = []
        self._renamed = {atom: shown.chosen.get(sig, atom) for sig, atom in snapshot.chosen.items()}
        self._snapshot = snapshot
        for atom, sig in snapshot.owners.items():
            if not is_internal(sig) and snapshot.chosen.get(top_level(sig), atom) == atom:
                owner = snapshot.owner(self._renamed.get(atom, atom))
                self.atoms[_table_sig(owner)].append(TableValue(self._row_name(atom)))
        for relation in snapshot.relations:
            self._add(relation)

    def _add(self, relation: ShownRelation) -> None:
        field, snapshot = relation.declaration, self._snapshot
        if isinstance(field, Field):
            self.fields.append(field)
            for whole, left in relation.facts:
                rest = (left[1:] if left[:1] == whole[:1] else left) or whole[1:]
                value = TableValue(snapshot.spell(rest), atom=snapshot.title(rest[-1]))
                self.cells[field, self._row_name(whole[0])].append(value)
        elif all(len(whole) == 1 and whole[0] in snapshot.owners for whole, _ in relation.facts):
            for whole, _ in relation.facts:
                self.badges[snapshot.title(whole[0])].append((relation.name, field is None))
        else:
            self.others.append(relation)

    def _row_name(self, atom: Atom) -> str:
        return self._snapshot.title(self._renamed.get(atom, atom))


def _table_sig(sig: Sig) -> Sig:
    """A `one` signature with no fields of its own is a row of its parent's table."""
    return sig.parent if sig.parent and sig.multiplicity == "one" and not sig.fields else sig


def _is_column(field: Field, sig: Sig) -> bool:
    """Whether atoms of `sig` can have the field: by inheritance, or as members of a subset."""
    owners = {product[0] for product in field.type.products} if field.sig.subset_of else set()
    return not {field.sig, *owners}.isdisjoint(lineage(sig))


def _compare(old: list[TableValue], new: list[TableValue]) -> list[TableValue]:
    kept = set(old) & set(new)
    gone = [value._replace(change="removed") for value in old if value not in kept]
    return gone + [value if value in kept else value._replace(change="added") for value in new]


def _listing(snapshot: Snapshot, relation: ShownRelation) -> AtomTable:
    rows = [TableRow(TableValue(snapshot.spell(fact.whole)), [], []) for fact in relation.facts]
    return AtomTable(relation.name, [], rows)
