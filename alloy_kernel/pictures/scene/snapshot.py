"""One state of a trace, seen through a projection: the data behind a graph, a table or a tree."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from alloy_kernel.analysis.evidence import Evidence
from alloy_kernel.analysis.lineage import Stored
from alloy_kernel.diagnostics import AlloyError
from alloy_kernel.instances.evaluator import Evaluator
from alloy_kernel.instances.naming import is_single
from alloy_kernel.instances.query import defined_value
from alloy_kernel.instances.relation_names import is_filled_in
from alloy_kernel.instances.trace import Atom, Row, Trace, Tuples, is_internal, sorted_tuples
from alloy_kernel.pictures.scene.schema import column_sigs, drawable_functions, is_single_valued
from alloy_kernel.pictures.theme.looks import Looks, is_hoisted
from alloy_kernel.pictures.theme.theme import Style, theme_key
from alloy_kernel.semantics.hierarchy import family, lineage, top_level
from alloy_kernel.semantics.typed import INT, STRING, Field, Function, Sig
from alloy_kernel.text.verdicts import atom_text

_ATOM = re.compile(r"[\w/]+\$\d+")


class ProjectedRow(NamedTuple):
    """A tuple before and after projection: over Time, `(A$0, Time$1, B$0)` leaves `(A$0, B$0)`."""

    whole: Row
    left: Row


@dataclass(frozen=True)
class ShownRelation:
    """A subset signature, a field, a function or, if `declaration` is None, a skolem witness."""

    key: str
    name: str
    style: Style
    declaration: Sig | Field | Function | None
    facts: list[ProjectedRow]
    at_fault: Collection[Row] = ()  # its tuples that break the assertion
    is_filled_in: bool = False  # by the solver, in an example


class Snapshot:
    def __init__(
        self, trace: Trace, looks: Looks, state: int, chosen: Mapping[Sig, Atom], evidence: Evidence
    ) -> None:
        self._evidence = evidence
        self.atoms_at_fault = evidence.atoms.get(state, set())
        self.looks = looks
        self.chosen = chosen
        self._trace = trace
        self._state = state
        values = trace.states[state]
        self.owners = {
            row[0]: sig
            for root in trace.module.sigs
            if root.parent is None and not root.subset_of
            for sig in family(root)
            for row in sorted_tuples(values[sig])
        }
        self._projected = {
            atom: top_level(sig) for atom, sig in self.owners.items() if top_level(sig) in chosen
        }
        self._subjects = self._subjects_of_the_bug()
        self.kept_dates: set[Atom] = set()
        self.relations = list(self._relations())

    def owner(self, atom: Atom) -> Sig:
        """The atom's most specific signature. One absent from this state is looked up by name."""
        if isinstance(atom, int):
            return INT
        if atom in self.owners:
            return self.owners[atom]
        name = atom.rpartition("$")[0]
        sigs = () if atom.startswith('"') else self._trace.module.sigs
        return next((sig for sig in sigs if sig.name == name), STRING)

    def title(self, atom: Atom) -> str:
        sig = self.owner(atom)
        if sig.is_builtin:
            return atom_text(atom)
        if sig.multiplicity == "one" and not sig.is_var:
            return self.looks.name(sig)
        label = self.looks.style(sig).label
        return str(atom) if label is None else f"{label} {str(atom).rpartition('$')[2]}".strip()

    def is_invented(self, atom: Atom) -> bool:
        """Whether it is an atom that the solver added to an example."""
        given, sig = self._trace.given, self.owner(atom)
        is_declared = sig.is_builtin or any(map(is_single, lineage(sig)))
        return bool(given and atom not in given.atoms and not is_declared)

    def retitled(self, text: str) -> str:
        """`text`, with each atom's name replaced by its title in the picture."""
        return _ATOM.sub(lambda at: self.title(at[0]) if at[0] in self.owners else at[0], text)

    def spell(self, row: Row) -> str:
        return "→".join(map(self.title, row))

    def _relations(self) -> Iterator[ShownRelation]:
        trace, looks = self._trace, self.looks
        taken: dict[str, Tuples] = {}
        for witness in trace.witnesses:
            name = witness.variable.name
            if taken.get(name) == witness.value:
                continue
            name = witness.name if name in taken else name
            taken[name] = witness.value
            present = frozenset(row for row in witness.value if all(map(self._exists, row)))
            style = looks.theme.style(witness.name).over(Style(label=name))
            yield ShownRelation(witness.name, style.label or "", style, None, self._facts(present))
        declarations: list[Sig | Field | Function] = [
            *(sig for sig in trace.module.sigs if sig.subset_of),
            *trace.module.fields,
            *drawable_functions(trace.module),
        ]
        for each in declarations:
            style = looks.style(each)
            if isinstance(each, Function):
                facts = [] if style.hidden else self._facts(self._result(each))
            elif is_internal(each) and style.hidden:
                continue
            else:
                tuples = trace.states[self._state][each]
                facts = self._dated(tuples) if self._is_date(each) else self._facts(tuples)
            at_fault = self._evidence.rows.get(Stored(each, self._state), ())
            is_open = not isinstance(each, Function) and is_filled_in(
                trace.given, each, self._state
            )
            key, name = theme_key(each), looks.name(each)
            yield ShownRelation(key, name, style, each, facts, at_fault, is_open)

    def _is_date(self, declaration: Sig | Field) -> bool:
        """Whether it gives an atom one time, as `start: Time` does where `Time` is projected."""
        if not isinstance(declaration, Field) or not is_single_valued(declaration):
            return False
        targets = column_sigs(declaration, 1)
        is_timed = all(sig in self.chosen and sig in self.looks.ordered for sig in targets)
        return is_timed and top_level(declaration.sig) not in self.chosen

    def _subjects_of_the_bug(self) -> set[Atom]:
        """The witnesses, and the atoms whose dates are at fault."""
        rows = [row for witness in self._trace.witnesses for row in witness.value]
        for (declaration, _), at_fault in self._evidence.rows.items():
            if isinstance(declaration, Field) and self._is_date(declaration):
                rows += at_fault
        return {row[0] for row in rows}

    def _dated(self, tuples: Tuples) -> list[ProjectedRow]:
        """A subject of the bug keeps its dates at every time, so that they can be compared."""
        kept = sorted_tuples(row for row in tuples if row[0] in self._subjects)
        self.kept_dates.update(row[-1] for row in kept)
        return [*(ProjectedRow(row, row) for row in kept), *self._facts(tuples.difference(kept))]

    def _exists(self, atom: Atom) -> bool:
        return atom in self.owners or self.owner(atom).is_builtin

    def _result(self, function: Function) -> Tuples:
        try:
            value = defined_value(Evaluator(self._trace), function.body, {}, self._state)
        except AlloyError:  # undefined in this state, as after a division by zero
            return frozenset()
        return frozenset({(value,)}) if isinstance(value, int) else value

    def _facts(self, tuples: Tuples) -> list[ProjectedRow]:
        kept = {row: left for row in tuples if (left := self._project(row)) is not None}
        return [ProjectedRow(row, kept[row]) for row in sorted_tuples(kept)]

    def _project(self, row: Row) -> Row | None:
        """Drop the first atom of each projected signature. None if that is not the chosen atom."""
        left, seen = [], set()
        for atom in row:
            sig = self._projected.get(atom)
            if sig is None or sig in seen:
                left.append(atom)
            elif atom == self.chosen[sig]:
                seen.add(sig)
            else:
                return None
        return tuple(left)


def drawn_row(relation: ShownRelation, fact: ProjectedRow) -> Row:
    """The columns that the graph shows: a hoisted field (`is_hoisted`) loses its first."""
    field = relation.declaration
    hoist = isinstance(field, Field) and is_hoisted(field) and fact.left[:1] == fact.whole[:1]
    return fact.left[1:] if hoist and len(fact.left) > 2 else fact.left
