"""Signatures: declaring them, linking their hierarchy, and typing their fields."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from alloy_kernel.diagnostics import AlloyError, Diagnostic, Span
from alloy_kernel.semantics import types
from alloy_kernel.semantics.hierarchy import lineage
from alloy_kernel.semantics.namespaces import Namespace, Program
from alloy_kernel.semantics.typecheck import binders, operator_types
from alloy_kernel.semantics.typecheck.context import LimitExceeded, Place
from alloy_kernel.semantics.typecheck.drafts import already_reported, each
from alloy_kernel.semantics.typecheck.expression_types import Checker
from alloy_kernel.semantics.typecheck.unknown_names import find_sig
from alloy_kernel.semantics.typed import NONE, UNIV, Expr, Field, Sig, Type, Var
from alloy_kernel.syntax import tree
from alloy_kernel.syntax.limits import MAX_DEPTH, too_deep


class Origin(NamedTuple):
    namespace: Namespace
    paragraph: tree.Sig | None


class Signatures:
    """Every signature of a model with where it was written. After `link`, parents come first."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.origins: dict[Sig, Origin] = {}
        self.unlinked: set[Sig] = set()  # those with a fault in their ancestry
        self._heights: dict[Sig, int] = {}

    def declare(self, namespace: Namespace) -> None:
        for paragraph in namespace.paragraphs:
            if isinstance(paragraph, tree.Enum):
                with self.program:
                    self._declare_enum(namespace, paragraph)
            elif isinstance(paragraph, tree.Sig):
                for name in paragraph.names:
                    with self.program:
                        self._declare_sig(namespace, paragraph, name)

    def declare_parameter(self, root: Namespace, name: tree.Name) -> Sig:
        """Nothing opens the root, so each of its parameters is a signature of its own."""
        return self._add(root, None, name, Sig(name.text, name.span))

    def link(self) -> None:
        for sig in self.origins:
            with self.program:
                self._link(sig, ())
        for sig in self.origins:
            if sig.parent:
                sig.parent.children.append(sig)
        self.origins = {sig: self.origins[sig] for sig in self._heights}

    def add_fields(self, defined: bool) -> None:
        """Defined fields come in a later round, since they may call functions."""
        for sig, (namespace, paragraph) in self.origins.items():
            for decl in paragraph.fields if paragraph else ():
                if decl.is_defined == defined:
                    try:
                        _add_field(namespace, sig, decl, sig in self.unlinked)
                    except AlloyError as error:
                        self.program.errors += error.diagnostics
                        self.program.broken_names.update(name.text for name in decl.names)

    def _declare_sig(self, namespace: Namespace, paragraph: tree.Sig, name: tree.Name) -> None:
        sig = Sig(
            namespace.prefix + name.text,
            name.span,
            equals_parents=paragraph.relation == "=",
            multiplicity=paragraph.multiplicity,
            is_abstract=paragraph.is_abstract,
            is_var=paragraph.is_var,
            is_private=paragraph.is_private,
        )
        self.program.is_mutable |= paragraph.has_var
        self._add(namespace, paragraph, name, sig)

    def _declare_enum(self, namespace: Namespace, paragraph: tree.Enum) -> None:
        (own, *values), is_private = paragraph.names, paragraph.is_private
        full = namespace.prefix + own.text
        enum = Sig(full, own.span, is_abstract=True, is_enum=True, is_private=is_private)
        self._add(namespace, None, own, enum)
        for name in values:
            full = namespace.prefix + name.text
            with self.program:
                value = Sig(full, name.span, enum, multiplicity="one", is_private=is_private)
                self._add(namespace, None, name, value)

    def _add(
        self, namespace: Namespace, paragraph: tree.Sig | None, name: tree.Name, sig: Sig
    ) -> Sig:
        if earlier := namespace.sigs.get(name.text) or namespace.parameters.get(name.text):
            self.program.broken_names.update(_field_names(paragraph))
            raise declared_twice("signature", name, earlier.span)
        namespace.declare(name.text, sig, sig.is_private)
        self.origins[sig] = Origin(namespace, paragraph)
        return sig

    def _link(self, sig: Sig, below: tuple[Sig, ...]) -> None:
        """Give `sig` its parents and its type, after theirs."""
        if sig.is_builtin or sig in self._heights:
            return
        if sig in below:
            message = f"`{sig.name}` is its own ancestor, through `extends` or `in`."
            raise AlloyError.at("hierarchy", sig.span, message)
        if len(below) > MAX_DEPTH:
            raise LimitExceeded(too_deep(sig.span))
        namespace, paragraph = self.origins[sig]
        try:
            if paragraph and paragraph.parents:
                parents = each(lambda name: find_sig(namespace, name), paragraph.parents)
                for parent in parents:
                    self._link(parent, (*below, sig))
                if self.unlinked.intersection(parents):
                    raise already_reported()
                _attach(sig, paragraph, parents)
        except AlloyError:
            self.unlinked.add(sig)
            self.program.broken_names.add(sig.name.rpartition("/")[2])
            raise
        finally:
            self._finish(sig)

    def _finish(self, sig: Sig) -> None:
        above = [self._heights.get(each, 0) for each in (sig.parent, *sig.subset_of) if each]
        self._heights[sig] = 1 + max(above, default=0)
        if self._heights[sig] > MAX_DEPTH:
            raise LimitExceeded(too_deep(sig.span))
        give_type(sig)


def give_type(sig: Sig) -> None:
    """A subset has its parents' type, and so does a value of an enumeration."""
    if sig.subset_of:
        products = types.union(*map(types.sig_products, sig.subset_of))
    else:
        products = ((sig.parent if sig.parent and sig.parent.is_enum else sig,),)
    sig.this = Var("this", sig.span, Type(products))


def declared_twice(noun: str, name: tree.Name, earlier: Span) -> AlloyError:
    message = f"The {noun} `{name.text}` is already declared, at {earlier}."
    return AlloyError([Diagnostic("duplicate", name.span, message, subject=name.text)])


def check_distinct(noun: str, names: Iterable[tree.Name]) -> None:
    seen = set()
    for name in names:
        if name.text in seen:
            raise AlloyError.at(
                "duplicate", name.span, f"There are two {noun}s named `{name.text}`."
            )
        seen.add(name.text)


def check_field_names(sigs: Iterable[Sig]) -> None:
    """Two fields may share a name only if no atom can have both."""
    by_name: defaultdict[str, list[Field]] = defaultdict(list)
    for sig in sigs:
        for field in sig.fields:
            by_name[field.name].append(field)
    each(_check_disjoint_owners, [fields for fields in by_name.values() if len(fields) > 1])


def _check_disjoint_owners(fields: list[Field]) -> None:
    at: dict[Sig, Field] = {}
    at_or_below: dict[Sig, Field] = {}
    for field in fields:
        lineages = [[*lineage(sig), UNIV] for (sig,) in field.sig.this.type.products]
        for chain in lineages:
            clashes = [at_or_below.get(chain[0]), *map(at.get, chain)]
            if other := next(filter(None, clashes), None):
                raise _clash(field, other)
        for chain in lineages:
            at[chain[0]] = field
            at_or_below.update(dict.fromkeys(chain, field))


def _clash(field: Field, other: Field) -> AlloyError:
    if field.sig is other.sig:
        return declared_twice("field", tree.Name(field.span, field.name), other.span)
    message = (
        f"`{field.sig.name}` and `{other.sig.name}` can share atoms, "
        f"so they cannot both have a field `{field.name}`."
    )
    return AlloyError.at("duplicate", field.span, message, "Rename one of the two fields.")


def _field_names(paragraph: tree.Sig | None) -> list[str]:
    return [name.text for decl in paragraph.fields for name in decl.names] if paragraph else []


def _attach(sig: Sig, paragraph: tree.Sig, parents: Sequence[Sig]) -> None:
    written, parent = paragraph.parents[0].span, parents[0]
    if paragraph.relation != "extends":
        if sig.is_abstract:
            raise AlloyError.at("hierarchy", sig.span, "A subset signature cannot be `abstract`.")
        inhabited = tuple(dict.fromkeys(each for each in parents if each is not NONE))
        if not inhabited:
            raise AlloyError.at("hierarchy", written, "A signature cannot be a subset of `none`.")
        sig.subset_of = (UNIV,) if UNIV in inhabited else inhabited
    elif parent.subset_of or (parent.is_builtin and parent is not UNIV):
        kind = "built in" if parent.is_builtin else "a subset signature"
        message = f"`{parent.name}` is {kind}, so it cannot be extended."
        raise AlloyError.at("hierarchy", written, message, f"Write `in {parent.name}`.")
    elif (parent.parent and parent.parent.is_enum) or (
        parent.is_enum and sig.multiplicity != "one"
    ):
        message = "An enumeration can be extended only by a `one sig`, and its values not at all."
        raise AlloyError.at("hierarchy", written, message)
    elif parent is not UNIV:
        sig.parent = parent


def _add_field(namespace: Namespace, sig: Sig, decl: tree.Decl, is_orphan: bool) -> None:
    bound = _field_bound(namespace, sig, decl)
    if is_orphan:
        raise already_reported()
    type = Type(
        operator_types.limited_product(decl.span, sig.this.type.products, bound.type.products)
    )
    earlier: list[Field] = []
    for name in decl.names:
        field = Field(
            name.text,
            name.span,
            decl.span,
            sig,
            type,
            bound,
            is_var=decl.is_var,
            is_defined=decl.is_defined,
            is_private=decl.is_private or sig.is_private,
            disjoint_from=tuple(earlier) if decl.disjoint else (),
            has_disjoint_values=decl.disjoint_values,
        )
        earlier.append(field)
        sig.fields.append(field)
        namespace.declare(name.text, field, field.is_private)


def _field_bound(namespace: Namespace, sig: Sig, decl: tree.Decl) -> Expr:
    place: Place = "body" if decl.is_defined else "field"
    cx = Checker(namespace, sig=sig, place=place)
    if decl.is_defined:
        bound = operator_types.as_set(operator_types.plain(cx.draft(decl.bound)), None, cx.warnings)
    else:
        bound = binders.bound(cx, decl.bound)
    if not types.has_tuple(bound.type.products):
        message = f"The field `{decl.names[0].text}` is bound by a set that is always empty."
        raise AlloyError.at("declaration", decl.span, message)
    return bound
