"""Reads an action in the state before its step: which guard is false, and which lines apply."""

from collections.abc import Iterator, Sequence
from functools import cache

from alloy_kernel.diagnostics import Span
from alloy_kernel.instances.evaluation.code import Bindings
from alloy_kernel.instances.evaluator import Evaluator, Value
from alloy_kernel.instances.trace import Tuples
from alloy_kernel.search.rewriting import inlined
from alloy_kernel.semantics import typed
from alloy_kernel.semantics.library import is_in_library
from alloy_kernel.semantics.typed import Expr, Field, Function, Sig, Var, nodes_of, unwrapped
from alloy_kernel.systems.fact_kinds import is_temporal, substitutions
from alloy_kernel.systems.testgen.call_graph import ModelLine


class FalseGuard(Exception):
    def __init__(self, span: Span) -> None:
        self.span = span


def as_tuples(value: Value | str) -> Tuples:
    return value if isinstance(value, frozenset) else frozenset([(value,)])


def var_relations(nodes: Sequence[Expr]) -> tuple[Sig | Field, ...]:
    """Those that the nodes read, through calls and defined fields too."""
    targets = (node.target for node in nodes_of(nodes) if isinstance(node, typed.Name))
    relations = {each for each in targets if not isinstance(each, Var)}
    found = {each for each in relations if each.is_var}
    for each in relations:
        if isinstance(each, Field) and each.is_defined:
            found.update(var_relations([each.bound]))
        elif isinstance(each, Sig) and each.equals_parents:
            found.update(parent for parent in each.subset_of if parent.is_var)
    return tuple(sorted(found, key=repr))


class ActionReader:
    def __init__(self, step: Expr) -> None:
        self._ahead: set[Var] = set()  # names that may stand for something primed
        named = [pair for node in nodes_of([step]) for pair in substitutions(node)]
        while more := {v for v, value in named if self._reads_ahead(value)} - self._ahead:
            self._ahead |= more
        self._is_ahead = cache(self._reads_ahead)
        self._line = cache(self._line_of)
        self._inlined = cache(inlined)

    def lines(self, now: Evaluator, action: Function, values: Sequence[Tuples]) -> list[ModelLine]:
        """The parts that speak of the next state and apply here. Raises `FalseGuard`."""
        bindings: Bindings = dict(zip(action.variables, values, strict=True))
        return list(dict.fromkeys(self._lines(now, action.body, bindings)))

    def passed(self, now: Evaluator, taken: Expr) -> set[tuple[Tuples, ...]] | None:
        """The arguments with which the step may call an action. None if this state cannot tell."""
        found = set(self._passed(now, taken, {}))
        return None if None in found else {each for each in found if each is not None}

    def _lines(self, now: Evaluator, formula: Expr, bindings: Bindings) -> list[ModelLine]:
        node, is_ahead = unwrapped(formula), self._is_ahead
        match node:
            case typed.Nary(op="and"):
                return [line for each in node.operands for line in self._lines(now, each, bindings)]
            case _ if not is_ahead(node):
                if now.value(node, bindings) is False:
                    raise FalseGuard(node.span)
                return []
            case typed.Nary(op="or"):
                return self._any(now, node, [(each, bindings) for each in node.operands])
            case typed.Let():
                inner = now.substitute([node.variable], [node.value], bindings)
                return self._lines(now, node.body, inner)
            case typed.Call() if not is_in_library(node.function.span):
                return self._lines(now, self._inlined(node), bindings)
            case typed.Conditional():
                if (truth := self._truth(now, node.condition, bindings)) is not None:
                    return self._lines(now, node.then if truth else node.otherwise, bindings)
            case typed.Binary(op="implies"):
                if (truth := self._truth(now, node.left, bindings)) is not None:
                    return self._lines(now, node.right, bindings) if truth else []
            case typed.Quantified(op="some" | "all") if self._has_known_domain(node):
                cases = [(node.body, each) for each in now.each_binding(node, bindings, 0)]
                if node.op == "some":
                    return self._any(now, node, cases)
                return [line for case in cases for line in self._lines(now, *case)]
        return [self._line(node)]

    def _any(
        self, now: Evaluator, node: Expr, cases: list[tuple[Expr, Bindings]]
    ) -> list[ModelLine]:
        possible = []
        for case in cases:
            try:
                possible.append(self._lines(now, *case))
            except FalseGuard:
                continue
        if not possible:
            raise FalseGuard(node.span)
        return sorted({line for lines in possible for line in lines}, key=lambda x: x.span[1:])

    def _passed(
        self, now: Evaluator, node: Expr, bindings: Bindings
    ) -> Iterator[tuple[Tuples, ...] | None]:
        match node:
            case typed.Unary():
                yield from self._passed(now, node.operand, bindings)
            case typed.Quantified() if self._has_known_domain(node):
                for inner in now.each_binding(node, bindings, 0):
                    yield from self._passed(now, node.body, inner)
            case typed.Let():
                inner = now.substitute([node.variable], [node.value], bindings)
                yield from self._passed(now, node.body, inner)
            case typed.Nary():
                *guards, taken = node.operands
                if not any(self._truth(now, each, bindings) is False for each in guards):
                    yield from self._passed(now, taken, bindings)
            case typed.Call() if not any(map(self._is_ahead, node.arguments)):
                values = [now.value(each, bindings) for each in node.arguments]
                known = tuple(as_tuples(each) for each in values if each is not None)
                yield known if len(known) == len(values) else None
            case _:
                yield None

    def _truth(self, now: Evaluator, formula: Expr, bindings: Bindings) -> Value | None:
        return None if self._is_ahead(formula) else now.value(formula, bindings)

    def _has_known_domain(self, node: typed.Quantified) -> bool:
        return not any(self._is_ahead(decl.bound) for decl in node.decls)

    def _reads_ahead(self, node: Expr) -> bool:
        names = (each.target for each in nodes_of([node]) if isinstance(each, typed.Name))
        return is_temporal(node) or not self._ahead.isdisjoint(names)

    def _line_of(self, node: Expr) -> ModelLine:
        primed = [
            each
            for each in nodes_of([node])
            if isinstance(each, typed.Unary) and each.op in ("'", "after")
        ]
        return ModelLine(node.span, var_relations(primed))
