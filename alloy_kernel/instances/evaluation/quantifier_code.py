"""Code for quantifiers, sums and comprehensions, over atoms and over sets."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from math import inf
from typing import Any, NamedTuple

from alloy_kernel.instances.evaluation.arithmetic import Undefined
from alloy_kernel.instances.evaluation.bounds import (
    Bound,
    Counted,
    candidates,
    count_candidates,
    fits,
)
from alloy_kernel.instances.evaluation.code import FALLIBLE, Bindings, Code, Run
from alloy_kernel.instances.evaluation.formula_code import Truth, unknown_if_undefined
from alloy_kernel.instances.evaluation.relations import ALLOWS
from alloy_kernel.instances.evaluation.vast import (
    MOST_FILTERED,
    Described,
    Unlistable,
    Vast,
    size_of,
)
from alloy_kernel.instances.evaluation.world import World
from alloy_kernel.instances.trace import Row, Tuples, sorted_tuples
from alloy_kernel.semantics.typed import INT, Expr, Quantified, Var, declared_by

_FEW_INTEGERS = 32
FEW_SETS = 64  # more are evaluated all at once, where that can be done


class _Range(NamedTuple):
    variable: Var
    bound: Run
    apart_from: tuple[Var, ...]


class Domain:
    """All the ways to bind a quantifier's variables."""

    def __init__(self, node: Quantified, bounds: Sequence[Code], most_sets: float = inf) -> None:
        runs = {decl: code.as_bound() for decl, code in zip(node.decls, bounds, strict=True)}
        self._ranges = [
            _Range(variable, runs[decl], others)
            for variable, decl, others in declared_by(node.decls)
        ]
        self.variables = [variable for variable, _, _ in self._ranges]
        self._most_sets = most_sets

    def bind(
        self, world: World, bindings: Bindings, position: int, depth: int = 0
    ) -> Iterator[Undefined | None]:
        """Updates `bindings` in place and yields None for each way, or why a bound is undefined."""
        variable, bound, apart_from = self._ranges[depth]
        is_last = depth + 1 == len(self._ranges)
        if world.tick:
            world.tick()
        try:
            for value in _values(
                world, variable, bound(world, bindings, position), self._most_sets
            ):
                if apart_from and any(value & bindings[other] for other in apart_from):
                    continue
                bindings[variable] = value
                if is_last:
                    yield None
                else:
                    yield from self.bind(world, bindings, position, depth + 1)
        except Undefined as doubt:
            yield doubt


def _values(world: World, variable: Var, bound: Bound, most_sets: float) -> Iterable[Tuples]:
    hints = world.hints.get(variable)
    hinted = [value for value in dict.fromkeys(hints) if fits(value, bound)] if hints else []
    if type(bound) is not Counted or bound.multiplicity != "one":
        return _subsets(world, variable, bound, hinted, most_sets)
    if isinstance(bound.tuples, Described):
        return _hinted_integers(world, variable, hinted)
    if (size := size_of(bound.tuples)) > _FEW_INTEGERS and (INT,) in variable.type.products:
        if size > world.integers_left:
            return _hinted_integers(world, variable, hinted)
        world.integers_left -= size
    atoms = sorted_tuples(bound.tuples) if world.is_orderly else bound.tuples
    return _hinted_atoms(hinted, atoms) if hinted else map(frozenset, zip(atoms))


def _hinted_atoms(hinted: list[Tuples], atoms: Iterable[Row]) -> Iterator[Tuples]:
    yield from hinted
    tried = set(hinted)
    yield from (value for value in map(frozenset, zip(atoms)) if value not in tried)


def _hinted_integers(world: World, variable: Var, hinted: list[Tuples]) -> Iterator[Tuples]:
    yield from hinted
    world.gave_up = True
    raise Unlistable(
        variable.span, f"`{variable.name}` ranges over too many integers to try them all"
    )


def _subsets(
    world: World, variable: Var, bound: Bound, hinted: list[Tuples], most: float
) -> Iterator[Tuples]:
    yield from hinted
    too_many = count_candidates(bound) > min(world.allowance, most)
    for value in () if too_many else candidates(bound):
        world.allowance -= 1
        world.poll()
        if value not in hinted and fits(value, bound):
            yield value
    if too_many:
        world.gave_up = True
        reason = f"`{variable.name}` ranges over too many sets to try them all"
        raise world.refuse(Undefined(variable.span, reason, "Use a smaller scope."))


def quantified(node: Quantified, parts: Sequence[Code], compile_: Callable[[Expr], Code]) -> Run:
    one_by_one = _one_by_one(node, parts, inf)
    if all(decl.is_first_order for decl in node.decls):
        return one_by_one
    if_few = _one_by_one(node, parts, FEW_SETS)

    def over_sets(world: World, bindings: Bindings, position: int) -> Any:
        earlier, world.refusal = world.refusal, None
        truth = if_few(world, bindings, position)
        if truth is None and world.refusal and world.is_thorough:
            world.refusal = None
            truth = _all_at_once(node, compile_, world, bindings, position)
            if truth is None:
                truth = one_by_one(world, bindings, position)
        world.refusal = (world.refusal if truth is None else None) or earlier
        return truth

    return over_sets


def _all_at_once(
    node: Quantified,
    compile_: Callable[[Expr], Code],
    world: World,
    bindings: Bindings,
    position: int,
) -> Truth:
    from alloy_kernel.instances.evaluation.all_sets import SymbolicEvaluator

    had_faulted = world.numbers.has_faulted
    try:
        return world.helper(SymbolicEvaluator, compile_).truth(node, bindings, position)
    except (Undefined, MemoryError):
        return None
    finally:
        world.numbers.has_faulted = had_faulted  # it also computes what a guard rules out


def _one_by_one(node: Quantified, parts: Sequence[Code], most_sets: float) -> Run:
    domain, body = Domain(node, parts[:-1], most_sets), parts[-1]
    if node.op in ("all", "some", "no"):
        return _search(domain, body.run, sought=node.op != "all", if_found=node.op == "some")
    if node.op == "sum":
        return _sum(domain, body.as_number())
    matches = _matches(node, domain, body.run)
    if node.op == "set":

        def listed(world: World, bindings: Bindings, position: int) -> Tuples:
            found = matches(world, bindings, position)
            return frozenset([tuple([row[0] for (row,) in values]) for values in found])

        is_range = len(domain.variables) == 1 and parts[0].node.type.arity == 1
        return _range(node, parts[0].as_set(), body, listed) if is_range else listed
    allows = ALLOWS[node.op]
    return unknown_if_undefined(
        lambda world, bindings, position: allows(len(matches(world, bindings, position)))
    )


def _range(node: Quantified, bound: Run, body: Code, listed: Run) -> Run:
    """A comprehension of one variable, which is not listed if that ranges over many integers."""
    variable = node.decls[0].variables[0]

    def filtered(world: World, bindings: Bindings, position: int) -> Any:
        # One integer for which the body has no value would leave the whole set without one.
        may_fail = body.traits & FALLIBLE and not world.numbers.wraps
        if may_fail or 1 << world.trace.scopes.bitwidth <= MOST_FILTERED:
            return listed(world, bindings, position)
        atoms, outer = bound(world, bindings, position), bindings.copy()
        if not isinstance(atoms, Vast | Described):
            return listed(world, bindings, position)

        def has(row: Row) -> bool:
            truth = row in atoms and body.run(world, outer | {variable: frozenset([row])}, position)
            if truth is None:
                raise world.doubt or Undefined(node.span, "its condition is unknown")
            return bool(truth)

        return Described(has, node.span)

    return filtered


def _search(domain: Domain, body: Run, sought: bool, if_found: bool) -> Run:
    def search(world: World, bindings: Bindings, position: int) -> Truth:
        result: Truth = not if_found
        inner = bindings.copy()
        for doubt in domain.bind(world, inner, position):
            if doubt:
                world.doubt, result = doubt, None
                continue
            truth = body(world, inner, position)
            if truth is sought:
                return if_found
            if truth is None:
                result = None
        return result

    return search


def _sum(domain: Domain, body: Run) -> Run:
    def add_up(world: World, bindings: Bindings, position: int) -> int:
        total, inner = 0, bindings.copy()
        for doubt in domain.bind(world, inner, position):
            if doubt:
                raise doubt
            total += body(world, inner, position)
        return world.numbers.fit(total)

    return add_up


def _matches(node: Quantified, domain: Domain, body: Run) -> Run:
    """Gives the variables' values for each binding that makes the body true."""

    def collect(world: World, bindings: Bindings, position: int) -> list[list[Any]]:
        found, inner = [], bindings.copy()
        for doubt in domain.bind(world, inner, position):
            if doubt:
                raise doubt
            truth = body(world, inner, position)
            if truth is None:
                raise world.doubt or Undefined(node.span, "its condition is unknown")
            if truth:
                found.append([inner[variable] for variable in domain.variables])
        return found

    return collect
