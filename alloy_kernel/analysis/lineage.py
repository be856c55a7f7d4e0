"""Lineage, as in databases: the stored tuples from which an expression's tuples were computed.

`Key$0` in `m.entries.Value` comes from a tuple such as `Map$0 -> Key$0 -> Value$1` of `entries`.
"""

from collections import defaultdict
from typing import NamedTuple

from alloy_kernel.analysis.why import Place
from alloy_kernel.instances.evaluation.code import Deferred
from alloy_kernel.instances.evaluation.vast import Vast
from alloy_kernel.instances.evaluator import Evaluator
from alloy_kernel.instances.trace import Atom, Row, Trace, Tuples
from alloy_kernel.semantics import typed
from alloy_kernel.semantics.library import is_in_library
from alloy_kernel.semantics.typed import INTEGER, Expr, Field, Function, Sig, Var, children

_MOST_STEPS = 300  # a recursive function has no end of parts


class Stored(NamedTuple):
    """A signature, a field or a function without parameters, in one state."""

    declaration: Sig | Field | Function
    state: int


class Lineage:
    def __init__(self, trace: Trace, formula: Expr) -> None:
        """The expressions that will be followed are parts of `formula`."""
        self.found: dict[Stored, set[Row]] = defaultdict(set)
        self._evaluator = Evaluator(trace)
        self._evaluator.unroll_for(formula)
        self._steps_left = _MOST_STEPS

    def rows(self, node: Expr, place: Place) -> Tuples:
        value = self._evaluator.value(node, *place) if node.type.arity else None
        if isinstance(value, Vast):  # the integers' own tuples are stored nowhere
            return value.listed
        return frozenset([(value,)]) if isinstance(value, int) else value or frozenset()

    def follow(self, node: Expr, place: Place, wanted: Tuples | None) -> None:
        """Add to `found` what the `wanted` tuples of the node come from. None wants them all."""
        self._steps_left -= 1
        rows = self.rows(node, place) if self._steps_left > 0 else frozenset()
        rows = rows if wanted is None else rows & wanted
        if not rows:
            return
        bindings, position = place
        world, substitute = self._evaluator.world, self._evaluator.substitute
        match node:
            case typed.Name(target=Var() as variable):
                if isinstance(named := bindings[variable], Deferred):
                    self.follow(named.code.node, Place(named.bindings, position), rows)
            case typed.Name(target=Sig() | Field() as declaration):
                self.found[Stored(declaration, world.state_number(position))] |= rows
            case typed.Let():
                inner = substitute([node.variable], [node.value], bindings)
                self.follow(node.body, Place(inner, position), rows)
            case typed.Call() if not (is_in_library(node.function.span) and node.type == INTEGER):
                if not node.arguments:
                    self.found[Stored(node.function, world.state_number(position))] |= rows
                inner = substitute(node.function.variables, node.arguments, bindings)
                self.follow(node.function.body, Place(inner, position), rows)
            case typed.Conditional():
                is_met = self._evaluator.value(node.condition, *place)
                self.follow(node.then if is_met else node.otherwise, place, rows)
            case typed.Unary(op="'"):
                self.follow(node.operand, Place(bindings, world.following(position)), rows)
            case typed.Quantified():
                pass
            case _:
                for part, its_rows in zip(
                    children(node), self._shares(node, place, rows), strict=True
                ):
                    self.follow(part, place, its_rows)

    def _shares(self, node: Expr, place: Place, rows: Tuples) -> list[Tuples | None]:
        """For each operand, its tuples that give rise to `rows`."""
        match node:
            case typed.Binary(op="."):
                return _joined(self.rows(node.left, place), self.rows(node.right, place), rows)
            case typed.Binary(op="-" | ":>"):
                return [rows, frozenset()]
            case typed.Binary(op="<:"):
                return [frozenset(), rows]
            case typed.Binary(op="&" | "++") | typed.Nary():
                return [rows for _ in children(node)]
            case typed.Arrow():
                cut = node.left.type.arity
                return [frozenset(row[:cut] for row in rows), frozenset(row[cut:] for row in rows)]
            case typed.Unary(op="~"):
                return [frozenset(row[::-1] for row in rows)]
            case typed.Unary(op="^" | "*"):
                ends = rows if node.op == "^" else frozenset(r for r in rows if r[0] != r[1])
                return [_shortest_paths(self.rows(node.operand, place), ends)]
        return [None for _ in children(node)]  # a count or a sum rests on all that it is given


def _joined(left: Tuples, right: Tuples, rows: Tuples) -> list[Tuples | None]:
    by_first: dict[Atom, list[Row]] = defaultdict(list)
    for row in right:
        by_first[row[0]].append(row)
    pairs = [(a, b) for a in left for b in by_first[a[-1]] if a[:-1] + b[1:] in rows]
    return [frozenset(a for a, _ in pairs), frozenset(b for _, b in pairs)]


def _shortest_paths(edges: Tuples, ends: Tuples) -> Tuples:
    """The edges of one shortest path for each pair of `ends`."""
    successors: dict[Atom, list[Atom]] = defaultdict(list)
    for source, target in sorted(edges, key=str):
        successors[source].append(target)
    used: set[Row] = set()
    for start in {row[0] for row in ends}:
        path_to: dict[Atom, list[Row]] = {}
        queue: list[tuple[Atom, list[Row]]] = [(start, [])]
        for atom, path in queue:
            for target in successors[atom]:
                if target not in path_to:
                    path_to[target] = [*path, (atom, target)]
                    queue.append((target, path_to[target]))
        used.update(*(path for target, path in path_to.items() if (start, target) in ends))
    return frozenset(used)
