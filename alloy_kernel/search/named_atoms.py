"""Pins named atoms to a problem's own: scopes that hold them, and tuples of them as constants."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from itertools import count

from alloy_kernel.diagnostics import AlloyError, Span
from alloy_kernel.instances.naming import Naming, is_single
from alloy_kernel.instances.trace import Atom, Ints, Scopes, Tuples
from alloy_kernel.logic.atoms import ordered_sigs
from alloy_kernel.logic.integers import bits_for
from alloy_kernel.logic.lower import lower
from alloy_kernel.logic.problem import Problem
from alloy_kernel.logic.scopes import WIDEST, stated_bitwidth
from alloy_kernel.sat.matrix import Matrix
from alloy_kernel.sat.solving.watch import TooLarge
from alloy_kernel.sat.universe import Universe
from alloy_kernel.semantics.hierarchy import top_level
from alloy_kernel.semantics.typed import SEQ_INT, STRING, Command, Module, Scope, Sig, SigScope, Var

MOST_ORDERED = 50  # atoms whose order is the solver's to find; the formula grows with their cube


def lower_with_names(
    module: Module,
    command: Command,
    naming: Naming,
    ints: Ints,
    room: int,
    width: int,
    spare: int,
    arguments: frozenset[Var] = frozenset(),
) -> Problem:
    """Where the command states no scope, there is `room` for so many atoms that have no name.

    An ordered signature may then have any size up to its limit. `spare` strings are added.
    """
    scope, roots = command.scope, frozenset(naming.atoms)
    if scope.overall is None:
        stated = {each.sig for each in scope.sigs}
        module = replace(module, exact_sigs=[sig for sig in module.exact_sigs if sig in stated])
        added = (
            SigScope(sig, command.span, least + len(naming.atoms.get(sig, ())) + room)
            for sig in unscoped_sigs(module, scope)
            for least in [_reserved(sig, scope)]
        )
        scope = replace(scope, sigs=(*scope.sigs, *added))
    may_widen = ints == "exact" and scope.bitwidth is None
    if has_unscoped_sequences(module, command.scope):
        longest = max(naming.longest_sequence, 3) + room - 1
        most = longest if may_widen else max(0, (1 << stated_bitwidth(command) >> 1) - 1)
        scope = replace(scope, max_seq=min(longest, most))
    others = (f'"String{n}"' for n in count() if f'"String{n}"' not in naming.strings)
    strings = (*naming.strings, *(next(others) for _ in range(spare)))
    like = Scopes({}, frozenset(), ints, 0, 0, strings, None)
    width = min(width, WIDEST) if may_widen else 0
    problem = lower(
        module, replace(command, scope=scope), ints, width, like, named=roots, arguments=arguments
    )
    for sig in ordered_sigs(module):
        is_pinned = sig in problem.scopes.exact and top_level(sig) not in roots
        if not is_pinned and (size := problem.scopes.limits.get(sig, 0)) > MOST_ORDERED:
            raise TooLarge(
                f"The order of {size:,} atoms of `{sig.name}` would have to be searched for, and "
                f"the limit is {MOST_ORDERED}. Use `Int` in place of an ordered signature."
            )
    return problem


def unscoped_sigs(module: Module, scope: Scope) -> list[Sig]:
    """The top-level signatures whose size neither the scope nor their declarations decide."""
    stated = {each.sig for each in scope.sigs}

    def is_open(sig: Sig) -> bool:
        if sig in stated or sig.is_enum or (sig.multiplicity in ("one", "lone") and not sig.is_var):
            return False
        return not (sig.is_abstract and sig.children) or any(map(is_open, sig.children))

    roots = (sig for sig in module.sigs if not sig.parent and not sig.subset_of)
    return list(filter(is_open, roots)) if scope.overall is None else []


def has_unscoped_sequences(module: Module, scope: Scope) -> bool:
    types = [each.type for each in module.fields]
    types += (each.type for f in module.functions if "/" not in f.name for each in f.variables)
    is_open = scope.overall is None and scope.max_seq is None
    return is_open and any(SEQ_INT in row for each in types for row in each.products)


def has_unscoped_strings(module: Module, scope: Scope) -> bool:
    types = [each.type for each in module.fields]
    types += (each.type for function in module.functions for each in function.variables)
    is_open = all(each.sig is not STRING for each in scope.sigs)
    return is_open and any(STRING in row for each in types for row in each.products)


def _reserved(sig: Sig, scope: Scope) -> int:
    stated = (each.count for each in scope.sigs if each.sig is sig)
    below = sum(_reserved(child, scope) for child in sig.children)
    return max(below, is_single(sig), *stated)


class PinnedAtoms:
    """The number of each atom in a problem that `lower_with_names` made, and its name."""

    def __init__(self, problem: Problem, naming: Naming, place: Callable[[int], Span]) -> None:
        """Raises `AlloyError`, at its `place`, for a name or a number that the scope lacks."""
        scopes = problem.scopes
        self._names = {
            atom: f"{sig.name}$0"
            for sig in sorted(filter(is_single, scopes.limits), key=lambda sig: not sig.children)
            if (term := problem.meanings[sig]).op == "atoms"
            for (atom,) in term.data
        }
        start = 0
        for root in (sig for sig in scopes.limits if sig.parent is None):
            pool = range(start, start := start + scopes.limits[root])
            free, given = [a for a in pool if a not in self._names], naming.atoms.get(root, {})
            for name in sorted(given, key=given.__getitem__)[len(free) :]:
                message = f"`{name}` is one `{root.name}` too many: the scope has {len(pool)}."
                fix = "Raise that scope, or leave it out, and it follows from the names."
                if root.multiplicity == "lone" and not root.is_var:
                    message, fix = f"`{root.name}` is a `lone sig`.", f"Leave out `{name}`."
                raise AlloyError.at("bad-scope", place(given[name]), message, fix)
            others = (f"{root.name}${n}" for n in count())
            names = iter(
                [*given, *(n for _, n in zip(pool, others, strict=False) if n not in given)]
            )
            self._names |= {atom: next(names) for atom in free}
        self._names |= dict(enumerate(scopes.strings, problem.atom_count))
        self._numbers = {name: atom for atom, name in self._names.items()}
        self._zero = len(self._names) - scopes.integers.start
        for number, at in naming.integers.items():
            if number not in scopes.integers:
                bits = bits_for(number)
                message = f"This number needs {bits} bits, and integers have {scopes.bitwidth}."
                fix = f"Give the scope `{bits} Int`." if bits <= WIDEST else "That is the limit."
                raise AlloyError.at("bad-scope", place(at), message, fix)

    def number(self, atom: Atom) -> int:
        return self._zero + atom if isinstance(atom, int) else self._numbers[atom]

    def matrix(self, universe: Universe, tuples: Tuples, arity: int) -> Matrix:
        index, number = universe.algebra.index, self.number
        return universe.algebra.constant(sorted(index(map(number, row)) for row in tuples), arity)

    def tuples(self, universe: Universe, matrix: Matrix, holds: Callable[[int], bool]) -> Tuples:
        def name(atom: int) -> Atom:
            found = self._names.get(atom) or universe.builtin(atom, holds)
            assert found is not None
            return found

        algebra = universe.algebra
        present = (at for at, literal in algebra.listed(matrix).cells.items() if holds(literal))
        return frozenset(tuple(map(name, algebra.atoms(at, matrix.arity))) for at in present)
