"""Meta signatures, which let a model speak of its own signatures and fields.

`A$` and `A$f` are `one` signatures under `sig$` and `field$`, each with a defined field `value`.
"""

from collections.abc import Sequence

from alloy_kernel.diagnostics import Span
from alloy_kernel.semantics import typed, types
from alloy_kernel.semantics.hierarchy import family
from alloy_kernel.semantics.namespaces import Namespace
from alloy_kernel.semantics.signatures import give_type
from alloy_kernel.semantics.typecheck.references import named
from alloy_kernel.semantics.typed import FORMULA, NONE, UNIV, Claim, Expr, Field, Sig, Type


def add_meta_signatures(root: Namespace, span: Span) -> list[Claim]:
    """Declares them. Returns a fact `no S` for each of `sig$`, `var$`, ... that has no member."""
    program = root.program
    described = [(space, sig) for space in program.namespaces for sig in space.sigs.values()]
    all_sigs, all_fields = (
        _add(root, Sig(name, span, is_abstract=True)) for name in ("sig$", "field$")
    )
    atoms: dict[Sig | Field, Sig] = {}
    for namespace, sig in described:
        atoms[sig] = _atom(namespace, f"{sig.name}$", all_sigs, sig)
        for field in sig.fields:
            atoms[field] = _atom(namespace, f"{sig.name}${field.name}", all_fields, field)
    for _, sig in described:
        inherited = [field for below in family(sig) for field in below.fields]
        _define(root, atoms[sig], "fields", _union(sig.span, [atoms[each] for each in sig.fields]))
        _define(
            root, atoms[sig], "parent", _union(sig.span, [atoms[sig.parent]] if sig.parent else [])
        )
        _define(root, atoms[sig], "subfields", _union(sig.span, [atoms[f] for f in inherited]))
    program.meta_atoms = [*all_sigs.children, *all_fields.children]
    empty = [sig for sig in (all_sigs, all_fields) if not sig.children]
    for name, is_var in (("static$", False), ("var$", True)):
        members = tuple(atom for subject, atom in atoms.items() if subject.is_var == is_var)
        subset = Sig(name, span, subset_of=members or (all_sigs,), equals_parents=bool(members))
        _add(root, subset)
        empty += [] if members else [subset]
    return [Claim(None, span, typed.Unary(span, FORMULA, "no", named(span, sig))) for sig in empty]


def _add(namespace: Namespace, sig: Sig) -> Sig:
    sig.is_meta = True
    give_type(sig)
    namespace.declare(sig.name.removeprefix(namespace.prefix), sig, sig.is_private)
    return sig


def _atom(namespace: Namespace, name: str, parent: Sig, subject: Sig | Field) -> Sig:
    atom = Sig(name, subject.span, parent, multiplicity="one", is_private=subject.is_private)
    parent.children.append(_add(namespace, atom))
    is_var = subject.is_var or (isinstance(subject, Field) and subject.sig.is_var)
    _define(namespace, atom, "value", named(subject.span, subject), is_var)
    return atom


def _define(namespace: Namespace, atom: Sig, name: str, value: Expr, is_var: bool = False) -> None:
    type = Type(types.product(atom.this.type.products, value.type.products))
    field = Field(
        name, atom.span, atom.span, atom, type, value, is_var, is_defined=True, is_meta=True
    )
    atom.fields.append(field)
    namespace.declare(name, field)


def _union(span: Span, atoms: Sequence[Sig]) -> Expr:
    if not atoms:
        return typed.Name(span, Type(((UNIV,),)), NONE)  # typed widely, to join with anything
    type = Type(types.merge((atom,) for atom in atoms))
    return typed.Nary(span, type, "+", tuple(named(span, atom) for atom in atoms))
