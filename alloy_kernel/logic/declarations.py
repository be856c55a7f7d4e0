"""Signatures and fields as terms, and the constraints that their declarations imply."""

from collections.abc import Iterable, Iterator, Mapping
from functools import reduce
from itertools import pairwise

from alloy_kernel.instances.trace import Unrolling
from alloy_kernel.logic.atoms import Atoms, enum_orders
from alloy_kernel.logic.integers import Integers
from alloy_kernel.logic.lower_expressions import ExpressionLowerer, SlotFrame
from alloy_kernel.logic.problem import Constraint, Kind
from alloy_kernel.logic.switches import SWITCHES
from alloy_kernel.logic.terms import (
    FIRST_VARIABLE,
    FORMULA,
    NUMBER,
    PARTIAL,
    VARYING,
    Relation,
    Term,
    subterms,
)
from alloy_kernel.semantics import typed
from alloy_kernel.semantics.typed import Field, Module, Sig


class Declarations:
    """With `itemize`, declarations are constraints and not bounds, so a core can name them."""

    def __init__(
        self,
        module: Module,
        integers: Integers,
        atoms: Atoms,
        itemize: bool,
        unrolling: Unrolling | None,
    ) -> None:
        self._module = module
        self._build = build = integers.build
        self._atoms = atoms
        self._itemize = itemize
        self.expressions = ExpressionLowerer(integers, self.meaning, self._upper, unrolling)
        self._ranges = integers.ranges
        self.every_atom = build.union(
            (self._constant(range(atoms.count)), build.integers, build.strings), 1
        )
        self._meanings: dict[Sig | Field, Term] = {
            typed.INT: build.integers,
            typed.STRING: build.strings,
            typed.NONE: build.nothing(1),
            typed.SEQ_INT: build.make("indices", 1),
        }
        self._implied: set[Field] = set()  # their declarations hold by construction
        self._evers: dict[Sig, Term] = {}
        self._being_defined: set[Field] = set()
        self._this = build.variable(FIRST_VARIABLE, 1)
        for order in atoms.pinned:
            owner, chain = atoms.upper[order.owner][0], atoms.upper[order.elements]
            chain = atoms.lower[order.elements] if order.elements.is_enum else chain
            steps = frozenset((owner, *step) for step in pairwise(chain))
            self._meanings[order.first] = build.atoms(frozenset([(owner, chain[0])]), 2)
            following = build.atoms(steps, 3)
            if itemize:  # the signature may then lack its last atoms
                members = self.meaning(order.elements)
                within = build.product(self._constant([owner]), build.product(members, members))
                following = build.like("intersection", following, within)
            self._meanings[order.next] = following

    def _constant(self, atoms: Iterable[int]) -> Term:
        return self._build.atoms(frozenset((atom,) for atom in atoms))

    def meaning(self, name: Sig | Field) -> Term:
        term = self._meanings.get(name)
        if term is None:
            term = self._sig(name) if isinstance(name, Sig) else self._field(name)
            term = self._meanings.setdefault(name, term)
        return term

    def _union_of(self, sigs: Iterable[Sig]) -> Term:
        return self._build.union([self.meaning(sig) for sig in sigs], 1)

    def _is_sum_of_children(self, sig: Sig) -> bool:
        return (
            sig.is_abstract
            and bool(sig.children)
            and not self._itemize
            and not any(member.is_var for member in (sig, *sig.children))
        )

    def _sig(self, sig: Sig) -> Term:
        build = self._build
        if sig is typed.UNIV:
            tops = [top for top in self._module.sigs if top.parent is None and not top.subset_of]
            return self._union_of([*tops, typed.INT, typed.STRING])
        if sig.equals_parents:
            return build.closed(self._union_of(sig.subset_of))
        if sig.subset_of:
            return build.relation(Relation(sig.name, self._upper(sig), varies=sig.is_var))
        lower, upper = self._constant(self._atoms.lower[sig]), self._upper(sig)
        if lower is upper:
            return lower
        if self._is_sum_of_children(sig):
            return self._union_of(sig.children)
        return build.relation(Relation(sig.name, upper, lower, sig.is_var))

    def _upper(self, sig: Sig) -> Term:
        if sig is typed.UNIV:
            return self.every_atom
        if sig.is_builtin:
            return self.meaning(sig)
        if sig.subset_of:
            return self._build.union([self._upper(parent) for parent in sig.subset_of], 1)
        return self._constant(self._atoms.upper[sig])

    def _field(self, field: Field) -> Term:
        build = self._build
        may_inline = SWITCHES.inlines_definitions and not self._itemize
        if field.is_defined and field not in self._being_defined and may_inline:
            self._being_defined.add(field)
            definition = self._definition(field)
            if definition is not None and field not in self._meanings:
                self._implied.add(field)
                return build.closed(definition)
        products = [
            reduce(build.product, map(self._upper, (field.sig, *product[1:])))
            for product in field.type.products
        ]
        upper = self._listed_literals(field) or build.union(products, field.type.arity)
        # Even with `itemize`, a varying or wide integer stays one number: a set is too costly.
        is_costly = field.is_var or self.expressions.integers.in_binary
        is_counter = is_costly and all(row[-1] is typed.INT for row in field.type.products)
        is_free = field.is_defined or (self._itemize and not is_counter)
        unique = 0 if is_free else _unique_columns(field.bound) << 1
        return build.relation(Relation(repr(field), upper, None, field.is_var, unique))

    def _listed_literals(self, field: Field) -> Term | None:
        """A bound such as `(1 + 2) -> ("a" + "b")`, which allows fewer tuples than its type."""
        has_literals = any({typed.INT, typed.STRING} & {*row} for row in field.type.products)
        may_list = SWITCHES.lists_integers and not self._itemize
        if not may_list or field.is_defined or not has_literals or not _is_plain(field.bound):
            return None
        bound = self.expressions.set(field.bound, SlotFrame({}))
        if bound.free or bound.flags & PARTIAL:
            return None
        return self._build.product(self._upper(field.sig), self._ranges.superset(bound))

    def _definition(self, field: Field) -> Term | None:
        """A defined field's value, if that is sure to be a set that the field can hold."""
        frame = SlotFrame({}).bind(field.sig.this, self._this)
        value = self.expressions.value(field.bound, frame)
        if value.sort == NUMBER or value.op == "either" or value.flags & PARTIAL:
            return None
        if any(term.op == "every" for term in subterms([value])):
            return None  # only a rule makes the solver settle it
        owners = self.meaning(field.sig)
        whole = self._build.binder("collect", value.sort + 1, FIRST_VARIABLE, owners, value)
        return whole if field.is_var or not whole.free & VARYING else None

    def frame_of(self, sig: Sig) -> SlotFrame:
        """Where `this` is an atom of the signature."""
        if sig.multiplicity == "one" and not self._itemize:
            return SlotFrame({sig.this: self.meaning(sig)})
        return SlotFrame({}).bind(sig.this, self._this)

    def for_each(self, sig: Sig, formula: Term) -> Term:
        """That a formula made in `frame_of(sig)` holds of every atom of the signature."""
        if sig.multiplicity == "one" and not self._itemize:
            return formula
        return self._build.forall(FIRST_VARIABLE, self.meaning(sig), formula)

    def constraints(self, limits: Mapping[Sig, int], exact: frozenset[Sig]) -> Iterator[Constraint]:
        always = self._build.always
        for sig in self._module.sigs:
            for kind, formula in self._sig_rules(sig):
                yield Constraint(kind, sig, sig.span, always(formula))
            for child, formula in self._sibling_rules(sig):
                yield Constraint("hierarchy", child, child.span, always(formula))
            if sig in limits:
                for kind, formula in self._scope_rules(sig, limits[sig], sig in exact):
                    yield Constraint(kind, sig, sig.span, always(formula))
        for field in self._module.fields:
            for kind, formula in self._field_rules(field):
                yield Constraint(kind, field, field.declaration, always(formula))
        if self._itemize:
            yield from self._enum_rules()
            yield from self._prefix_rules()

    def _sig_rules(self, sig: Sig) -> Iterator[tuple[Kind, Term]]:
        build, members = self._build, self.meaning(sig)
        if sig.subset_of and not sig.equals_parents:
            yield "hierarchy", build.subset(members, self._union_of(sig.subset_of))
        if sig.parent is not None and self.meaning(sig.parent).op == "relation":
            yield "hierarchy", build.subset(members, self.meaning(sig.parent))
        if self._itemize:
            yield "structure", build.subset(members, self.meaning(typed.UNIV))
        if sig.is_abstract and sig.children:
            covered = self._union_of(sig.children)
            if covered is not members:
                yield "abstract", build.subset(members, covered)
        if sig.multiplicity != "set":
            yield "multiplicity", build.counted(sig.multiplicity, members)

    def _ever(self, sig: Sig) -> Term:
        """The atoms reserved for a signature over the whole trace, even while they are absent."""
        members = self.meaning(sig)
        if not members.free & VARYING:
            return members
        if sig not in self._evers:
            self._evers[sig] = self._build.relation(Relation(sig.name, self._upper(sig)))
        return self._evers[sig]

    def _sibling_rules(self, parent: Sig) -> Iterator[tuple[Sig, Term]]:
        build = self._build
        earlier: list[Term] = []
        taken: set[int] = set()
        for child in parent.children:
            members, ever = self.meaning(child), self._ever(child)
            if ever is not members:
                present = build.like("intersection", ever, self.meaning(parent))
                yield child, build.equal(members, present)
            if not taken.isdisjoint(self._atoms.upper[child]):
                yield child, build.disjoint(ever, build.union(earlier, 1))
            earlier.append(ever)
            taken.update(self._atoms.upper[child])

    def _scope_rules(self, sig: Sig, limit: int, exact: bool) -> Iterator[tuple[Kind, Term]]:
        build = self._build
        if len(self._atoms.upper[sig]) > limit:
            yield "scope", build.make("at_most", FORMULA, self._ever(sig), data=limit)
        if exact and len(self._atoms.lower[sig]) < limit and sig.multiplicity != "one":
            fewer = build.make("at_most", FORMULA, self.meaning(sig), data=limit - 1)
            yield "exact-scope", build.not_(fewer)

    def _field_rules(self, field: Field) -> Iterator[tuple[Kind, Term]]:
        build, sig = self._build, field.sig
        whole, owners = self.meaning(field), self.meaning(sig)
        if field not in self._implied:
            if self._itemize:
                yield "structure", self._is_owned(field, whole)
                for index in range(1, whole.sort):
                    types = self._union_of(product[index] for product in field.type.products)
                    yield "structure", build.subset(build.column(whole, index), types)
            yield "field", self._declared(field, whole)
        if field.disjoint_from:
            others = build.union([self.meaning(other) for other in field.disjoint_from], whole.sort)
            yield "disj", build.disjoint(whole, others)
        if field.has_disjoint_values:
            value = build.variable(FIRST_VARIABLE, whole.sort - 1)
            holders = build.counted("lone", build.make("prefixes", 1, whole, value))
            yield "disj", build.forall(FIRST_VARIABLE, build.join(owners, whole), holders)

    def _is_owned(self, field: Field, whole: Term) -> Term:
        """That the field's first column lies in its signature."""
        return self._build.subset(self._build.column(whole, 0), self.meaning(field.sig))

    def _declared(self, field: Field, whole: Term) -> Term:
        build, expressions, sig = self._build, self.expressions, field.sig
        frame = self.frame_of(sig)
        this = frame.values[sig.this]
        assert isinstance(this, Term)
        own = build.join(this, whole)
        if field.is_defined:
            definition = expressions.value(field.bound, frame)
            rule = expressions.integers.equal(own, definition)
            return build.and_(self._is_owned(field, whole), self.for_each(sig, rule))
        bound = expressions.set(field.bound, frame)
        if bound.free >> FIRST_VARIABLE or bound.flags & PARTIAL or self._ranges.is_range(bound):
            rule = expressions.conforms(own, field.bound, frame)
            return build.and_(self._is_owned(field, whole), self.for_each(sig, rule))
        inside = build.subset(whole, build.product(self.meaning(sig), bound))
        counts = expressions.multiplicities(own, field.bound, frame)
        return build.and_(inside, self.for_each(sig, counts))

    def _prefix_rules(self) -> Iterator[Constraint]:
        """Each signature with a pinned order has the first atoms of its pool."""
        build = self._build
        for order in self._atoms.pinned:
            sig, chain = order.elements, self._atoms.upper[order.elements]
            earlier = build.join(build.atoms(frozenset(pairwise(chain)), 2), self.meaning(sig))
            needed = build.union((self._constant(chain[:1]), earlier), 1)
            yield Constraint("structure", sig, sig.span, build.subset(needed, self.meaning(sig)))

    def _enum_rules(self) -> Iterator[Constraint]:
        build = self._build
        for order in enum_orders(self._module):
            values = [self.meaning(value) for value in order.elements.children]
            steps = build.union([build.product(*step) for step in pairwise(values)], 2)
            stated = build.join(self.meaning(order.owner), self.meaning(order.next))
            enum = order.elements
            yield Constraint("appended-fact", order.owner, enum.span, build.equal(stated, steps))


def _is_plain(bound: typed.Expr, bound_here: frozenset[typed.Var] = frozenset()) -> bool:
    """Whether it reads no field, no `this` and no function."""
    match bound:
        case typed.Name():
            return isinstance(bound.target, Sig) or bound.target in bound_here
        case typed.Call():
            return False
        case typed.Quantified():
            bound_here = bound_here.union(*(decl.variables for decl in bound.decls))
    return all(_is_plain(child, bound_here) for child in typed.children(bound))


def _unique_columns(bound: typed.Expr) -> int:
    """A bit for each column of a bound in which the other columns allow at most one atom."""
    if isinstance(bound, typed.Unary) and bound.op in ("one_of", "lone_of"):
        return (1 << bound.type.arity) - 1
    if not isinstance(bound, typed.Arrow):
        return 0
    left = _unique_on_side(bound.left, bound.left_multiplicity, bound.right)
    right = _unique_on_side(bound.right, bound.right_multiplicity, bound.left)
    return left | right << bound.left.type.arity


def _unique_on_side(side: typed.Expr, multiplicity: str, keys: typed.Expr) -> int:
    if _demands_tuples(keys):
        return 0  # the multiplicity skips some keys: see `ExpressionLowerer.multiplicities`
    return (1 << side.type.arity) - 1 if multiplicity in ("one", "lone") else _unique_columns(side)


def _demands_tuples(bound: typed.Expr) -> bool:
    if not isinstance(bound, typed.Arrow):
        return False
    demands = {bound.left_multiplicity, bound.right_multiplicity} & {"one", "some"}
    return bool(demands) or bound.is_seq or any(map(_demands_tuples, (bound.left, bound.right)))
