"""A theme applied to a module: how each declaration is drawn, with the defaults filled in."""

from dataclasses import replace
from itertools import cycle

from alloy_kernel.instances.trace import is_internal
from alloy_kernel.pictures.layout.shapes import DEFAULT_SHAPES
from alloy_kernel.pictures.scene import schema
from alloy_kernel.pictures.theme.palette import EDGE_COLOURS, NODE_COLOURS
from alloy_kernel.pictures.theme.theme import EVERY_FIELD, EVERY_SIG, Style, Theme, theme_key
from alloy_kernel.semantics.hierarchy import family, lineage
from alloy_kernel.semantics.typed import INT, STRING, Field, Function, Module, Sig

_CLOCK_NAMES = ("State", "Time", "Tick", "Step")
_VALUE = Style(colour="grey", shape="pill")


class Looks:
    def __init__(self, module: Module, theme: Theme) -> None:
        self.theme = theme
        self.ordered = schema.orderings(module)
        fields = [field for field in module.fields if not is_internal(field)]
        roots = [sig for sig in module.sigs if sig.parent is None and not sig.subset_of]
        self.projected = self._projection(roots, fields)
        targets = {sig for field in fields for sig in schema.column_sigs(field, 1)}
        # A field into one of these signatures is a line of text in its node, and not an edge.
        self.values = {INT, STRING, *self.projected} | {
            sig for sig in roots if sig in targets and self._is_bare(sig)
        }
        self._styles: dict[Sig | Field | Function, Style] = {}
        self._style_sigs([*roots, INT, STRING])
        self._style_relations(module)

    def style(self, declaration: Sig | Field | Function) -> Style:
        return self._styles.get(declaration) or self._own(declaration).over(_VALUE)

    def _own(self, declaration: Sig | Field | Function) -> Style:
        return self.theme.style(theme_key(declaration))

    def _projection(self, roots: list[Sig], fields: list[Field]) -> list[Sig]:
        if self.theme.projection is not None:
            return [sig for name in self.theme.projection for sig in roots if sig.name == name]
        used = {sig for field in fields for sig in schema.state_columns(field)}
        clocks = [
            sig
            for name in _CLOCK_NAMES
            for sig in roots
            if sig.name.endswith(name) and sig in self.ordered and not schema.is_enumeration(sig)
            if sig in used
        ]
        return clocks[:1]

    def _is_bare(self, sig: Sig) -> bool:
        has_fields = any(member.fields for member in family(sig))
        return schema.is_enumeration(sig) or (sig in self.ordered and not has_fields)

    def _style_sigs(self, roots: list[Sig]) -> None:
        """Give each top-level signature a shape and each signature a colour, in order."""
        colours, shapes = cycle(NODE_COLOURS), cycle(DEFAULT_SHAPES)
        for root in roots:
            plain = root in self.values or is_internal(root)
            shape = _VALUE.shape if plain else next(shapes)
            for sig in family(root):
                if plain:
                    colour = _VALUE.colour
                elif sig.parent and _shares_a_colour(sig, sig.parent):
                    colour = self._styles[sig.parent].colour
                else:
                    colour = next(colours)
                style = Style(
                    colour=colour,
                    shape=shape,
                    hidden=is_internal(sig) or sig.is_private,
                    hide_unconnected=plain or _only_holds_relations(sig),
                )
                self._styles[sig] = self._inherited(sig).over(style)

    def _inherited(self, sig: Sig) -> Style:
        style = self.theme.style(EVERY_SIG)
        for ancestor in reversed(lineage(sig)):
            style = self._own(ancestor).over(style)
        return replace(style, label=self._own(sig).label)

    def _style_relations(self, module: Module) -> None:
        colours = cycle(EDGE_COLOURS)
        for sig in module.sigs:
            if sig.subset_of:
                hidden = is_internal(sig) or sig.is_private
                self._styles[sig] = self._own(sig).over(Style(hidden=hidden))
        relations: list[Field | Function] = [*module.fields, *schema.drawable_functions(module)]
        for each in relations:
            if isinstance(each, Field):
                default = Style(hidden=is_internal(each) or each.is_private)
                is_edge = not default.hidden and not schema.column_sigs(each, 1) <= self.values
            else:
                # A set of atoms only adds badges, so it is shown. Other functions start hidden.
                is_edge = each.body.type.arity > 1
                default = Style(hidden=is_edge or (INT,) in each.body.type.products)
            default = default.over(Style(colour=next(colours) if is_edge else "grey"))
            self._styles[each] = self._own(each).over(self.theme.style(EVERY_FIELD).over(default))

    def name(self, declaration: Sig | Field | Function) -> str:
        label = self.style(declaration).label
        return schema.short_name(declaration.name) if label is None else label


def _shares_a_colour(sig: Sig, parent: Sig) -> bool:
    """An abstract parent has no atoms of its own: its colour goes to its first child."""
    return schema.has_named_atoms(parent) or (parent.is_abstract and sig is parent.children[0])


def is_hoisted(field: Field) -> bool:
    """Whether the owner's column is left out: `one sig S { r: A -> B }` draws edges from A to B."""
    return field.sig.multiplicity == "one" and not field.sig.is_var and field.type.arity > 2


def _only_holds_relations(sig: Sig) -> bool:
    return bool(sig.fields) and all(map(is_hoisted, sig.fields))
