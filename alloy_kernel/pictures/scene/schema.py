"""What the pictures need to know about a module's declarations."""

from alloy_kernel.instances.trace import Atom, Trace, is_internal, sorted_tuples
from alloy_kernel.semantics.hierarchy import family, top_level
from alloy_kernel.semantics.typed import Field, Function, Module, Sig, Unary


def short_name(name: str) -> str:
    return name.rpartition("/")[2]


def column_sigs(field: Field, first_column: int = 0) -> set[Sig]:
    """The top-level signatures in a field's type."""
    return {top_level(sig) for product in field.type.products for sig in product[first_column:]}


def is_single_valued(field: Field) -> bool:
    """Whether a field gives its atom at most one value, as `start: Time` does."""
    return isinstance(field.bound, Unary) and field.bound.op in ("one_of", "lone_of")


def state_columns(field: Field) -> set[Sig]:
    """The signatures that the field may vary over. `start: Time` is a date, and does not vary."""
    return {top_level(field.sig)} if is_single_valued(field) else column_sigs(field)


def is_enumeration(sig: Sig) -> bool:
    """An `enum`, or its long form: a signature extended by several bare `one` signatures."""
    return sig.is_enum or (has_named_atoms(sig) and not any(each.fields for each in family(sig)))


def has_named_atoms(sig: Sig) -> bool:
    return len(sig.children) > 1 and all(child.multiplicity == "one" for child in sig.children)


def orderings(module: Module) -> dict[Sig, Field]:
    """Each signature that `util/ordering` orders, with the field that holds its successors."""
    return {
        field.type.products[0][-1]: field
        for field in module.fields
        if field.name == "Next" and field.sig.name.endswith("/Ord") and is_internal(field)
    }


def atoms_in_order(trace: Trace, sig: Sig) -> list[Atom]:
    """The signature's atoms over all states: in `util/ordering`'s order if any, else by name."""
    atoms = [row[0] for row in sorted_tuples({row for each in trace.states for row in each[sig]})]
    successors = orderings(trace.module).get(sig)
    if successors is None:
        return atoms
    following = {row[1]: row[2] for row in trace.states[0][successors]}
    later = set(following.values())
    chain = [atom for atom in atoms if atom not in later][:1]
    while chain and chain[-1] in following:
        chain.append(following.pop(chain[-1]))
    return chain


def drawable_functions(module: Module) -> list[Function]:
    """The root module's public functions without parameters."""
    return [
        function
        for function in module.functions
        if function.result and not (function.parameters or function.is_private)
        if "/" not in function.name
    ]
