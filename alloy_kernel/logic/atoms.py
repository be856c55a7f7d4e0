"""Which atoms each signature may and must hold, and which atoms are interchangeable."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice

from alloy_kernel.logic.switches import SWITCHES
from alloy_kernel.semantics import typed
from alloy_kernel.semantics.hierarchy import family, lineage, top_level
from alloy_kernel.semantics.library import is_in_library
from alloy_kernel.semantics.typed import Field, Module, Sig


@dataclass(frozen=True)
class Order:
    """`pred/totalOrder[elements, first, next]`, as an appended fact of the `one` sig `owner`."""

    owner: Sig
    fact: typed.Expr
    elements: Sig
    first: Field
    next: Field


class Atoms:
    """Lower and upper bounds on atoms numbered from 0. With `pooled`, subsignatures reserve none.

    An ordered signature whose atoms are interchangeable is *pinned*: its order is the constant 0 <
    1 < 2 ..., which breaks their symmetry. Under a top-level signature in `named`, only the `one`
    signatures reserve atoms and no order is pinned, so any name may be given to any other atom.
    """

    def __init__(
        self,
        module: Module,
        limits: Mapping[Sig, int],
        exact: frozenset[Sig],
        pooled: bool,
        named: frozenset[Sig] = frozenset(),
    ) -> None:
        self._limits = limits
        self._pooled = pooled
        self._reserving = set() if pooled else set(exact)
        self._spare: dict[Sig, list[int]] = {}
        self.count = 0
        self.lower: dict[Sig, list[int]] = {}
        self.upper: dict[Sig, list[int]] = {}
        self.pinned: list[Order] = []
        self._unsliced = {sig for root in named for sig in family(root)}
        self._reserving -= {
            sig for sig in self._unsliced - named if sig.multiplicity != "one" or sig.is_var
        }
        orders = [o for o in total_orders(module) if SWITCHES.pins_orders or o.elements.is_enum]
        orders = [o for o in orders if o.elements.is_enum or top_level(o.elements) not in named]
        (self._pin_pools if pooled else self._pin)(orders)
        for sig in limits:
            if sig.parent is None:
                self._reserve(sig)
                self._share(sig, [], exclusive=True)

    def _pin(self, orders: list[Order]) -> None:
        for order in orders:
            sig = order.elements
            below = set(family(sig)) - {sig}
            if order.owner not in self._reserving or order.owner.parent is not None:
                continue
            if sig.is_enum and sig.children:
                self.pinned.append(order)
            elif (
                sig in self._reserving
                and self._limits[sig] > 0
                and not any(other.elements in below | set(lineage(sig)) for other in self.pinned)
                # A pinned order leaves the solver to place the `one` children: worth it for few.
                and 2 * self._reserved_below(sig) <= self._limits[sig]
            ):
                self.pinned.append(order)
                self._reserving -= below
                self._unsliced |= below | {sig}

    def _pin_pools(self, orders: list[Order]) -> None:
        """With `pooled`: pins a `util/ordering` of a top-level signature, which takes a prefix."""
        for order in orders:
            sig = order.elements
            is_free = not sig.is_enum and all(other.elements is not sig for other in self.pinned)
            is_library = is_in_library(order.owner.span)
            if is_library and is_free and not sig.parent and self._limits.get(sig):
                self.pinned.append(order)
                self._reserving.add(order.owner)

    def _reserved_below(self, sig: Sig) -> int:
        return sum(
            self._limits[child] if child in self._reserving else self._reserved_below(child)
            for child in sig.children
        )

    def _reserve(self, sig: Sig) -> list[int]:
        lower = [atom for child in sig.children for atom in self._reserve(child)]
        if sig in self._reserving or sig.parent is None:
            fresh = list(range(self.count, self.count + self._limits[sig] - len(lower)))
            self.count += len(fresh)
            self._spare[sig] = fresh
            if sig in self._reserving:
                lower += fresh
        self.lower[sig] = lower
        return lower

    def _room(self, sig: Sig) -> int:
        return 0 if sig in self._spare else self._limits[sig] - len(self.lower[sig])

    def _share(self, sig: Sig, offered: list[int], exclusive: bool) -> None:
        """Sets upper bounds. Children get disjoint slices of the spare atoms, if those suffice."""
        spare = self._spare.get(sig, offered)
        exclusive = exclusive or sig in self._spare
        self.upper[sig] = sorted({*self.lower[sig], *spare})
        rooms = [self._room(child) for child in sig.children]
        sliced = (
            SWITCHES.slices_scopes
            and exclusive
            and sig.is_abstract
            and not self._pooled
            and sig not in self._unsliced
            and sum(rooms) <= len(spare)
        )
        unused = iter(spare)
        for child, room in zip(sig.children, rooms, strict=True):
            share = list(islice(unused, room)) if sliced else spare if room else []
            self._share(child, share, exclusive=sliced)

    def interchangeable(self) -> list[list[int]]:
        """Classes of atoms that every bound treats alike."""
        fixed = {atom for order in self.pinned for atom in self.upper[order.elements]}
        roles: dict[int, list[tuple[Sig, bool]]] = {atom: [] for atom in range(self.count)}
        for sig, upper in self.upper.items():
            lower = set(self.lower[sig])
            for atom in upper:
                roles[atom].append((sig, atom in lower))
        classes: dict[tuple[tuple[Sig, bool], ...], list[int]] = {}
        for atom, role in roles.items():
            if atom not in fixed:
                classes.setdefault(tuple(role), []).append(atom)
        return [atoms for atoms in classes.values() if len(atoms) > 1]


def surplus_atoms(atoms: Atoms, classes: list[list[int]]) -> frozenset[int]:
    """Of each large class of optional atoms, all but a few: one for each signature, at least."""
    surplus: set[int] = set()
    for members in (each for each in classes if len(each) >= 2 * SWITCHES.few_atoms):
        if not any(members[0] in lower for lower in atoms.lower.values()):
            kinds = sum(members[0] in upper for upper in atoms.upper.values())
            kept = max(SWITCHES.few_atoms, kinds)
            surplus.update(members[kept:] if len(members) >= 2 * kept else ())
    return frozenset(surplus)


def total_orders(module: Module) -> Iterator[Order]:
    for owner in module.sigs:
        if owner.multiplicity == "one" and not owner.is_var:
            yield from filter(None, (_as_order(owner, fact) for fact in owner.facts))


def _as_order(owner: Sig, fact: typed.Expr) -> Order | None:
    match typed.unwrapped(fact):
        case typed.Nary(op="total_order", operands=(typed.Name(target=Sig() as sig), head, tail)):
            first, following = _own_field(owner, head), _own_field(owner, tail)
            if first and following and not (sig.is_var or sig.is_builtin):
                return Order(owner, fact, sig, first, following)
    return None


def _own_field(owner: Sig, node: typed.Expr) -> Field | None:
    match node:
        case typed.Binary(op=".", left=typed.Name() as this, right=typed.Name(target=Field() as f)):
            is_plain = f.sig is owner and not f.is_var and not f.is_defined
            return f if is_plain and this.target in (owner, owner.this) else None
    return None


def ordered_sigs(module: Module) -> list[Sig]:
    return [order.elements for order in total_orders(module) if not order.elements.is_enum]


def enum_orders(module: Module) -> list[Order]:
    return [order for order in total_orders(module) if order.elements.is_enum]
