"""Code for quantifiers, sums and comprehensions, over atoms and over sets."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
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
from alloy_kernel.semantics.typed import INT, Quantified, Var

_FEW_INTEGERS = 32


class _Range(NamedTuple):
    variable: Var
    bound: Run
    apart_from: tuple[Var, ...]


class Domain:
    """All the ways to bind a quantifier's variables."""

    def __init__(self, node: Quantified, bounds: Sequence[Code]) -> None:
        self._ranges = [
            _Range(variable, bound, decl.variables[:index] if decl.disjoint else ())
            for decl, bound in zip(node.decls, (code.as_bound() for code in bounds), strict=True)
            for index, variable in enumerate(decl.variables)
        ]
        self.variables = [variable for variable, _, _ in self._ranges]

    def bind(
        self, world: World, bindings: Bindings, position: int, depth: int = 0
    ) -> Iterator[Undefined | None]:
        """Updates `bindings` in place and yields None for each way, or why a bound is undefined."""
        variable, bound, apart_from = self._ranges[depth]
        is_last = depth + 1 == len(self._ranges)
        if world.tick:
            world.tick()
        try:
            for value in _values(world, variable, bound(world, bindings, position)):
                if apart_from and any(value & bindings[other] for other in apart_from):
                    continue
                bindings[variable] = value
                if is_last:
                    yield None
                else:
                    yield from self.bind(world, bindings, position, depth + 1)
        except Undefined as doubt:
            yield doubt


def _values(world: World, variable: Var, bound: Bound) -> Iterable[Tuples]:
    hints = world.hints.get(variable)
    hinted = [value for value in dict.fromkeys(hints) if fits(value, bound)] if hints else []
    if type(bound) is not Counted or bound.multiplicity != "one":
        return _subsets(world, variable, bound, hinted)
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


def _subsets(world: World, variable: Var, bound: Bound, hinted: list[Tuples]) -> Iterator[Tuples]:
    yield from hinted
    too_many = count_candidates(bound) > world.allowance
    for value in () if too_many else candidates(bound):
        world.allowance -= 1
        if value not in hinted and fits(value, bound):
            yield value
    if too_many:
        world.gave_up = True
        raise Undefined(
            variable.span,
            f"`{variable.name}` ranges over too many sets to try them all",
            "Put the formula in a `run` or a `check`, where the solver looks for one.",
        )


def quantified(node: Quantified, parts: Sequence[Code]) -> Run:
    domain, body = Domain(node, parts[:-1]), parts[-1]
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
