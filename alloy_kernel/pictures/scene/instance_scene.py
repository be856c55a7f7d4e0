"""From a snapshot to a scene: which tuples become edges, lines in a node, or badges."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from alloy_kernel.instances.trace import Atom, Row, is_internal
from alloy_kernel.pictures.scene.scene import Edge, Label, LegendEntry, Scene, SceneNode
from alloy_kernel.pictures.scene.snapshot import ProjectedRow, ShownRelation, Snapshot, drawn_row
from alloy_kernel.pictures.theme.palette import WITNESS
from alloy_kernel.pictures.theme.theme import Style
from alloy_kernel.semantics.hierarchy import lineage, top_level
from alloy_kernel.semantics.typed import Field, Function, Sig, Unary

_Drawn = list[tuple[Row, ProjectedRow]]
_WITNESS_COLOUR = WITNESS.light


def instance_scene(snapshot: Snapshot) -> Scene:
    return _Builder(snapshot).scene()


class _Builder:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._looks = snapshot.looks
        self._cards = {atom: f"{sig.name}$" for sig, atom in snapshot.chosen.items()}
        self._badges: dict[Atom, list[Label]] = defaultdict(list)
        self._lines: dict[Atom, list[Label]] = defaultdict(list)
        self._member_styles: dict[Atom, Style] = {}
        self._edges: list[tuple[Atom, Atom, Edge]] = []
        self._entries: list[LegendEntry] = []

    def scene(self) -> Scene:
        for relation in self._snapshot.relations:
            self._add(relation)
        ends = (atom for edge in self._edges for atom in edge[:2])
        atoms = dict.fromkeys([*self._snapshot.owners, *self._badges, *self._lines, *ends])
        other_times = self._events_of_other_times()
        styles = {atom: self._style(atom) for atom in atoms if atom not in other_times}
        visible = {atom for atom, style in styles.items() if not style.hidden}
        edges = [each for each in self._edges if each[0] in visible and each[1] in visible]
        involved = {*self._badges, *self._lines, *(atom for edge in edges for atom in edge[:2])}
        wanted = [
            atom
            for atom, style in styles.items()
            if atom in involved or not (style.hide_unconnected or self._is_projected(atom))
        ]
        return Scene(
            tuple(self._node(atom, styles[atom]) for atom in wanted if atom in visible),
            tuple(edge for _, _, edge in edges),
            (*self._sig_entries(wanted), *self._entries),
        )

    def _id(self, atom: Atom) -> str:
        """All atoms of a projected signature share a node id, so the node stays put over time."""
        return self._cards.get(atom, str(atom))

    def _is_projected(self, atom: Atom) -> bool:
        return top_level(self._snapshot.owner(atom)) in self._snapshot.chosen

    def _style(self, atom: Atom) -> Style:
        style = self._looks.style(self._snapshot.owner(atom))
        return self._member_styles[atom].over(style) if atom in self._member_styles else style

    def _node(self, atom: Atom, style: Style) -> SceneNode:
        is_invented = self._snapshot.is_invented(atom)
        return SceneNode(
            self._id(atom),
            self._snapshot.title(atom) + " ?" * is_invented,
            style.colour or "grey",
            "box" if atom in self._cards else style.shape or "box",
            tuple(self._badges.get(atom, ())),
            tuple(self._lines.get(atom, ())),
            "dashed" if is_invented else style.stroke or "solid",
            lit=atom in self._snapshot.atoms_at_fault,
        )

    def _add(self, relation: ShownRelation) -> None:
        members: dict[Atom, _Drawn] = defaultdict(list)
        lines: dict[Atom, _Drawn] = defaultdict(list)
        edges: dict[tuple[Atom, Atom], _Drawn] = defaultdict(list)
        for fact in relation.facts:
            row = drawn_row(relation, fact)
            if len(row) == 1 and len(fact.whole) > 1 and self._is_attribute(relation, row):
                card = next(atom for atom in fact.whole if atom in self._cards)
                lines[card].append((row, fact))
            elif len(row) == 1:
                members[row[0]].append((row, fact))
            elif row and self._is_attribute(relation, row):
                lines[row[0]].append((row[1:], fact))
            elif row:
                edges[row[0], row[-1]].append((row, fact))
        self._restyle(list(members), self._looks.theme.style(relation.key))
        self._add_entry(relation, "edge" if edges else "badge" if members else "line")
        if relation.style.hidden:
            return
        for atom, drawn in members.items() if relation.name else ():
            is_witness, lit = relation.declaration is None, _is_at_fault(relation, drawn)
            badge = Label(relation.name, strong=is_witness, lit=lit)
            self._badges[atom].append(replace(badge, is_filled_in=relation.is_filled_in))
        for atom, drawn in lines.items():
            name = self._name(relation, drawn[0][1])
            values = ", ".join(self._snapshot.spell(row) for row, _ in drawn)
            self._lines[atom].append(_label(f"{name}: {values}", relation, drawn))
        self._edges += ((*ends, self._edge(relation, ends, edges[ends])) for ends in edges)

    def _name(self, relation: ShownRelation, fact: ProjectedRow) -> str:
        """`Book.addr` in place of `addr` if the column of the `one` signature is not drawn."""
        if relation.style.label is None and drawn_row(relation, fact) != fact.left:
            return f"{self._snapshot.title(fact.left[0])}.{relation.name}"
        return relation.name

    def _is_attribute(self, relation: ShownRelation, row: Row) -> bool:
        if relation.style.attribute is not None:
            return relation.style.attribute
        first, last = (top_level(self._snapshot.owner(row[at])) for at in (0, -1))
        joins_peers = len(row) > 1 and first is last and not last.is_builtin
        return last in self._looks.values and not joins_peers

    def _restyle(self, members: list[Atom], style: Style) -> None:
        passed_on = replace(style, hidden=style.hide_members, label=None)
        for atom in members:
            self._member_styles[atom] = passed_on.over(self._member_styles.get(atom, Style()))

    def _edge(self, relation: ShownRelation, ends: tuple[Atom, Atom], drawn: _Drawn) -> Edge:
        labels = []
        for row, fact in drawn:
            middle = f"[{', '.join(map(self._snapshot.title, row[1:-1]))}]" if row[2:] else ""
            if relation.name or middle:
                labels.append(_label(self._name(relation, fact) + middle, relation, [(row, fact)]))
        style = (
            replace(relation.style, stroke="dashed") if relation.is_filled_in else relation.style
        )
        return Edge(
            self._id(ends[0]),
            self._id(ends[1]),
            relation.key,
            tuple(labels),
            style.colour or _WITNESS_COLOUR,
            style.stroke or ("solid" if isinstance(relation.declaration, Field) else "dashed"),
            rank=style.rank or "down",
        )

    def _add_entry(self, relation: ShownRelation, kind: Literal["edge", "badge", "line"]) -> None:
        declaration, style = relation.declaration, relation.style
        if declaration is None and kind != "edge":
            return
        if any(fact.left for fact in relation.facts) or isinstance(declaration, Function):
            key, name = relation.key, relation.name or relation.key
            colour, hidden = style.colour or _WITNESS_COLOUR, bool(style.hidden)
            self._entries.append(LegendEntry(key, name, kind, colour, hidden=hidden))

    def _sig_entries(self, atoms: list[Atom]) -> Iterator[LegendEntry]:
        owners = (self._snapshot.owner(atom) for atom in atoms if atom not in self._cards)
        for sig in dict.fromkeys(map(self._legend_sig, owners)):
            style = self._looks.style(sig)
            if not (is_internal(sig) and style.hidden):
                name = self._looks.name(sig) or sig.name
                colour, shape = style.colour or "grey", style.shape or "box"
                yield LegendEntry(sig.name, name, "node", colour, shape, bool(style.hidden))

    def _legend_sig(self, sig: Sig) -> Sig:
        """A `one` signature shares the legend entry of an ancestor with the same style."""
        if sig.multiplicity != "one":
            return sig
        style = self._looks.style(sig)
        return [each for each in lineage(sig) if self._looks.style(each) == style][-1]

    def _events_of_other_times(self) -> set[Atom]:
        """Atoms to hide: events whose fields, such as `pre` and `post`, miss the time shown."""
        stamps: dict[Sig, list[ShownRelation]] = defaultdict(list)
        for relation in self._snapshot.relations:
            field = relation.declaration
            if isinstance(field, Field) and self._is_time_stamp(field):
                stamps[field.sig].append(relation)
        events = {sig for sig, relations in stamps.items() if len(relations) > 1}
        current = {fact.whole[0] for sig in events for each in stamps[sig] for fact in each.facts}
        return {
            atom
            for atom, sig in self._snapshot.owners.items()
            if events.intersection(lineage(sig)) and atom not in current and atom not in self._cards
        }

    def _is_time_stamp(self, field: Field) -> bool:
        return (
            isinstance(field.bound, Unary)
            and field.bound.op == "one_of"
            and all(product[-1] in self._snapshot.chosen for product in field.type.products)
        )


def _label(text: str, relation: ShownRelation, drawn: _Drawn) -> Label:
    rows = frozenset(row for shown, fact in drawn for row in (shown, *fact) if len(row) > 1)
    return Label(text, rows, lit=_is_at_fault(relation, drawn), is_filled_in=relation.is_filled_in)


def _is_at_fault(relation: ShownRelation, drawn: _Drawn) -> bool:
    return any(fact.whole in relation.at_fault for _, fact in drawn)
