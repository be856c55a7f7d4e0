"""Which declarations are hidden: of two cells that declare one name, the later one wins."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Mapping, Sequence

from alloy_kernel.notebook.lexical import words
from alloy_kernel.notebook.module.cells import Cell, Declaration
from alloy_kernel.syntax import tree

Products = frozenset[tuple[Hashable, ...]]
_MULTIPLICITIES = {"one", "lone", "some", "set"}


def find_hiders(
    cells: Sequence[Cell], faulty: Collection[Declaration] = ()
) -> dict[Declaration, Declaration]:
    """Each hidden declaration, with the one that hides it.

    Predicates and functions overload: `p[a: A]` is hidden by `p[x: A]`, but not by `p[b: B]`.
    A `faulty` one is hidden by any later one of its name, since its types may be the error.
    """
    newest_first = sorted(cells, key=lambda cell: -cell.turn)
    types = _ParameterTypes(newest_first)
    hiders: dict[Declaration, Declaration] = {}
    claims: defaultdict[Hashable, list[Declaration]] = defaultdict(list)
    for cell in newest_first:
        standing = []
        for old in cell.declarations:
            keys = _keys(old, cell)
            rivals = (new for key in keys for new in claims[key])
            hider = next((new for new in rivals if old in faulty or types.clash(old, new)), None)
            if hider:
                hiders[old] = hider
            elif old.paragraph is not None:
                standing += [(key, old) for key in keys]
        for key, declaration in standing:
            claims[key].append(declaration)
    return hiders


def _keys(declaration: Declaration, cell: Cell) -> list[Hashable]:
    if declaration.names:
        return [(declaration.kind, name) for name in declaration.names]
    return [words(declaration.span.text)] if cell.has_no_id else []


class _ParameterTypes:
    """Parameter types estimated from syntax, since hiding is decided before names are resolved."""

    def __init__(self, newest_first: Sequence[Cell]) -> None:
        self._sigs: dict[str, tree.Sig] = {
            each.names[0]: each.paragraph
            for cell in reversed(newest_first)
            for each in cell.declarations
            if isinstance(each.paragraph, tree.Sig)
        }

    def clash(self, old: Declaration, new: Declaration) -> bool:
        if isinstance(old.paragraph, tree.Function) and isinstance(new.paragraph, tree.Function):
            return self._of_parameters(old.paragraph) == self._of_parameters(new.paragraph)
        return True

    def _of_parameters(self, function: tree.Function) -> list[Products]:
        types: list[Products] = []
        earlier: dict[str, Products] = {}
        for decl in function.parameters:
            bound = self._of(decl.bound, earlier)
            types += [bound] * len(decl.names)
            earlier |= {name.text: bound for name in decl.names}
        return types

    def _of(self, bound: tree.Expr, earlier: Mapping[str, Products]) -> Products:
        match bound:
            case tree.Name():
                return earlier.get(bound.text) or self._of_name(bound.text)
            case tree.Unary() if bound.op.removesuffix("_of") in _MULTIPLICITIES:
                return self._of(bound.operand, earlier)
            case tree.Unary(op="seq"):
                return _product(self._of_name("seq/Int"), self._of(bound.operand, earlier))
            case tree.Arrow():
                return _product(self._of(bound.left, earlier), self._of(bound.right, earlier))
            case tree.Chain(op="+"):
                return frozenset().union(*(self._of(each, earlier) for each in bound.operands))
            case tree.Binary(op="-"):
                return self._of(bound.left, earlier)
            case tree.Binary(op=".", right=tree.Name() as name) if field := self._field(name.text):
                if all(len(row) == 1 for row in self._of(bound.left, earlier)):
                    return self._of(field.bound, {})
        return frozenset({(tuple(earlier.get(word, word) for word in words(bound.span.text)),)})

    def _of_name(self, name: str, seen: tuple[str, ...] = ()) -> Products:
        name = "Int" if name == "int" else name.removeprefix("this/")
        sig = self._sigs.get(name)
        if sig is None or sig.relation in (None, "extends") or name in seen:
            return frozenset({(name,)})
        return frozenset().union(*(self._of_name(each.text, (*seen, name)) for each in sig.parents))

    def _field(self, name: str) -> tree.Decl | None:
        """The one field of that name, unless its bound has a join, which could lead back here."""
        found = [
            decl
            for sig in self._sigs.values()
            for decl in sig.fields
            if any(each.text == name for each in decl.names)
        ]
        return found[0] if len(found) == 1 and "." not in found[0].bound.span.text else None


def _product(left: Products, right: Products) -> Products:
    return frozenset(first + second for first in left for second in right)
