"""A formula that says "these very states occur, one after the other", up to the names of atoms."""

from collections.abc import Sequence
from functools import reduce

from alloy_kernel.diagnostics import Span
from alloy_kernel.instances.evaluation.compiler import may_vary
from alloy_kernel.instances.trace import Atom, Row, State, sorted_tuples
from alloy_kernel.search.rewriting import conjunction
from alloy_kernel.semantics import typed
from alloy_kernel.semantics.typed import FORMULA, Expr, Field, Module, Sig, Type, Var


def stored_relations(module: Module) -> list[Sig | Field]:
    return [*module.sigs, *(each for each in module.fields if not each.is_defined)]


def name_of(relation: Sig | Field, span: Span) -> Expr:
    type_ = relation.this.type if isinstance(relation, Sig) else relation.type
    return typed.Name(span, type_, relation)


def occurrence(module: Module, span: Span, states: Sequence[State]) -> Expr:
    """What never varies stands outside the `eventually`, where it narrows the whole search."""
    writer = _Writer(span)
    roots = [sig for sig in module.sigs if not sig.parent and not sig.subset_of]
    decls = writer.declare([sig for sig in roots if not sig.is_var], states[0])
    static = [
        each
        for each in stored_relations(module)
        if not may_vary(each) and writer.can_spell(states[0], each)
    ]
    varying = [each for each in stored_relations(module) if each not in static]

    def in_turn(state: State, *later: State) -> Expr:
        new = writer.declare(roots, state)
        parts = [writer.equation(state, each) for each in varying]
        parts += [typed.Unary(span, FORMULA, "after", in_turn(*later))] if later else []
        return writer.some(new, parts)

    sometime = typed.Unary(span, FORMULA, "eventually", in_turn(*states))
    return writer.some(decls, [*(writer.equation(states[0], each) for each in static), sometime])


class _Writer:
    def __init__(self, span: Span) -> None:
        self._span = span
        self._atoms: dict[Atom, typed.Name] = {}
        self._of_root: dict[Sig, list[Expr]] = {}

    def declare(self, roots: list[Sig], state: State) -> tuple[typed.Decl, ...]:
        """A variable for each atom that has none yet."""
        span, decls = self._span, []
        for root in roots:
            type_, earlier = root.this.type, self._of_root.setdefault(root, [])
            new = [atom for (atom,) in sorted_tuples(state[root]) if atom not in self._atoms]
            variables = tuple(Var(str(atom).replace("$", ""), span, type_) for atom in new)
            domain = name_of(root, span)
            for taken in earlier:
                domain = typed.Binary(span, type_, "-", domain, taken)
            for atom, variable in zip(new, variables, strict=True):
                self._atoms[atom] = typed.Name(span, type_, variable)
                earlier.append(self._atoms[atom])
            if new:
                bound = typed.Unary(span, type_, "one_of", domain)
                decls.append(typed.Decl(variables, bound, disjoint=len(new) > 1))
        return tuple(decls)

    def some(self, decls: tuple[typed.Decl, ...], parts: list[Expr]) -> Expr:
        body = conjunction(self._span, parts)
        return typed.Quantified(self._span, FORMULA, "some", decls, body) if decls else body

    def can_spell(self, state: State, relation: Sig | Field) -> bool:
        atoms = (atom for row in state[relation] for atom in row)
        return all(isinstance(a, int) or a.startswith('"') or a in self._atoms for a in atoms)

    def equation(self, state: State, relation: Sig | Field) -> Expr:
        span, name = self._span, name_of(relation, self._span)
        rows = tuple(map(self._row, sorted_tuples(state[relation])))
        if not rows:
            return typed.Unary(span, FORMULA, "no", name)
        return typed.Binary(span, FORMULA, "=", name, typed.Nary(span, name.type, "+", rows))

    def _row(self, row: Row) -> Expr:
        def product(left: Expr, right: Expr) -> Expr:
            products = tuple(a + b for a in left.type.products for b in right.type.products)
            return typed.Arrow(self._span, Type(products), left, right)

        return reduce(product, map(self._atom, row))

    def _atom(self, atom: Atom) -> Expr:
        if isinstance(atom, int):
            return typed.Number(self._span, typed.INTEGER, atom)
        if atom.startswith('"'):
            return typed.Text(self._span, Type(((typed.STRING,),)), atom)
        return self._atoms[atom]
