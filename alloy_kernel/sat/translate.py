"""Translates terms to circuits. Each term is compiled to a memoised closure.

The closures share a list of slots: the state, the lap, the length, and the bound variables.
"""

from __future__ import annotations

import weakref
from collections.abc import Callable, Iterator
from functools import cache, cached_property, partial
from itertools import combinations
from operator import itemgetter
from typing import Any

from alloy_kernel.logic.problem import Problem
from alloy_kernel.logic.switches import SWITCHES
from alloy_kernel.logic.terms import (
    FIRST_VARIABLE,
    FORMULA,
    LAP,
    LENGTH,
    NUMBER,
    ON_LASSO,
    STATE,
    Term,
)
from alloy_kernel.logic.unrolling import Cut
from alloy_kernel.sat.circuit import Circuit
from alloy_kernel.sat.gates import FALSE, TRUE
from alloy_kernel.sat.lasso import Lasso
from alloy_kernel.sat.matrix import Matrix
from alloy_kernel.sat.numeric.listing import blaming
from alloy_kernel.sat.numeric.numbers import CircuitInt
from alloy_kernel.sat.operations import integer_step, operation_for
from alloy_kernel.sat.recursive_calls import Arguments, Unfollowed, within_reason
from alloy_kernel.sat.refinement import Refiner
from alloy_kernel.sat.solving.watch import TooLarge
from alloy_kernel.sat.universe import Universe
from alloy_kernel.sat.unknowns import Unknowns
from alloy_kernel.semantics.typed import Var

# Gives a literal, a Matrix or a CircuitInt, as the term's sort says.
Value = Callable[[], Any]
_ANYWHERE = -1
_MOST_TUPLES_EXPANDED = 16


class Translator:
    def __init__(
        self,
        problem: Problem,
        circuit: Circuit,
        pins: bool = False,
        absent: frozenset[int] = frozenset(),
        refiner: Refiner | None = None,
    ) -> None:
        """Without a `refiner` the circuit says it all: sets are listed, and no call is cut."""
        self._circuit, self._refiner = circuit, refiner
        self.cuts: set[Cut] = set()
        self.universe = Universe(problem, circuit)
        self._algebra = self.universe.algebra
        self._arithmetic = self.universe.arithmetic
        self._in_binary = problem.in_binary
        self._slots: list[Any] = [0, 0, 1]
        self.lasso = Lasso(circuit, self._slots)
        self._compiled: dict[Term, Value] = {}
        self._split: dict[Term, tuple[int, Value, Value]] = {}
        self._keys: dict[int, Callable[[list[Any]], Any]] = {}
        # A weak reference leaves no cycle, so a circuit is freed as soon as its result is.
        this = weakref.proxy(self)
        self.unknowns = Unknowns(
            problem, self.universe, lambda t: this._in_first_state(t), pins, absent
        )
        self.choices: list[tuple[Var, Matrix]] = []

    @cached_property
    def hope(self) -> int:
        """The input that lets a formula count as met if its calls were cut short."""
        return self._circuit.input() if self._refiner else FALSE

    @cached_property
    def _arguments(self) -> Arguments:
        return Arguments(self.universe)

    def value(self, term: Term, state: int = 0, length: int = 1) -> Any:
        """The value of a term that has no free variable."""
        self._slots[: LENGTH + 1] = state, 0, length
        return self._compile(term, _ANYWHERE)()

    def in_parts(self, formula: Term, state: int) -> Iterator[int]:
        """Literals whose conjunction is a closed formula. A large `all` comes piece by piece, so
        that the solver process can load one piece while the next is made.
        """
        if formula.op != "forall" or formula.uses > 1 or self._in_binary:
            yield self.value(formula, state)
            return
        if formula not in self._split:
            self._split[formula] = self._binder(formula)
        slot, domain, body = self._split[formula]
        slots, circuit = self._slots, self._circuit
        slots[: LENGTH + 1] = state, 0, 1
        over, start = domain(), len(circuit.gates)
        circuit.watch.spend(len(over.cells))
        failures: list[int] = []
        for slots[slot], present in self._algebra.members(over):
            failures += (present, -body())
            if len(circuit.gates) > start + SWITCHES.gates_in_a_piece:
                yield -circuit.pairs(failures)
                failures, start = [], len(circuit.gates)
        yield -circuit.pairs(failures)

    def _in_first_state(self, term: Term) -> Any:
        return self.lasso.at(0, 0, self._compile(term, _ANYWHERE))

    def forget(self) -> None:
        """Drops the memoised values, after `Unknowns.settle` has made some inputs constants."""
        self._compiled.clear()
        self._split.clear()

    def _compile(self, term: Term, context: int) -> Value:
        """`context` is the slots that the caller varies. A term with one user that reads exactly
        those is never asked the same thing twice, so it is not memoised.
        """
        value = self._compiled.get(term)
        if value is None:
            value = self._fresh(term)
            if self._in_binary:
                value = blaming(self.universe.places.of(term), value)
            if term.op not in ("variable", "relation") and (term.uses > 1 or term.free != context):
                value = self._compiled[term] = self._remembered(value, term.free)
        return value

    def _remembered(self, compute: Value, free: int) -> Value:
        slots = self._slots
        memo: dict[Any, Any] = {}
        key_of = self._keys.get(free)
        if key_of is None:
            read = [slot for slot in range(free.bit_length()) if free >> slot & 1]
            key_of = self._keys[free] = itemgetter(*read) if read else type

        def value() -> Any:
            key = key_of(slots)
            result = memo.get(key)
            if result is None:
                result = memo[key] = compute()
            return result

        return value

    def _applied(
        self, operation: Callable[..., Any], args: tuple[Term, ...], context: int
    ) -> Value:
        if not args:
            return operation
        if len(args) == 1:
            only = self._compile(args[0], context)
            return lambda: operation(only())
        if len(args) == 2:
            left, right = self._compile(args[0], context), self._compile(args[1], context)
            return lambda: operation(left(), right())
        operands = [self._compile(arg, context) for arg in args]
        return lambda: operation(*[operand() for operand in operands])

    def _fresh(self, term: Term) -> Value:
        if special := _SPECIAL.get(term.op):
            return special(self, term)
        return self._strict(term)

    def _strict(self, term: Term) -> Value:
        """An operator that evaluates all its operands."""
        return self._applied(operation_for(term, self.universe), term.args, term.free)

    def _variable(self, term: Term) -> Value:
        return partial(self._slots.__getitem__, term.data)

    def _relation(self, term: Term) -> Value:
        slots, matrix, relation = self._slots, self.unknowns.matrix, term.data
        return lambda: matrix(relation, slots[STATE])

    def _negation(self, term: Term) -> Value:
        (operand,) = term.args
        if operand.op == "and" and operand.uses == 1:
            return self._conjunction(operand, -1)
        inner = self._compile(operand, term.free)
        return lambda: -inner()

    def _some(self, term: Term) -> Value:
        (operand,) = term.args
        if operand.op == "intersection" and operand.uses == 1:
            return self._applied(self._algebra.overlap, operand.args, term.free)
        return self._strict(term)

    def _marked(self, term: Term) -> Value:
        return self._compile(term.args[0], term.free)

    def _join(self, term: Term) -> Value:
        if self._in_binary and (step := integer_step(term, self.universe)):
            return self._applied(step[0], step[1:], term.free)
        return self._unless_empty(term)

    def _unless_empty(self, term: Term) -> Value:
        operation: Callable[[Matrix, Matrix], Matrix] = getattr(self._algebra, term.op)
        left, right = self._compile(term.args[0], term.free), self._compile(term.args[1], term.free)
        empty = self._algebra.empty(term.sort)

        def value() -> Matrix:
            a = left()
            return operation(a, right()) if a.cells else empty

        return value

    def _conjunction(self, term: Term, sign: int = 1) -> Value:
        parts = [self._compile(arg, term.free) for arg in term.args]
        both, conjoin = self._circuit.both, self._circuit.all
        if len(parts) == 2:
            left, right = parts
            return lambda: -sign if (x := left()) == FALSE else sign * both(x, right())

        def value() -> int:
            literals = []
            for part in parts:
                literal = part()
                if literal == FALSE:
                    return -sign
                literals.append(literal)
            return sign * conjoin(literals)

        return value

    def _binder(self, term: Term) -> tuple[int, Value, Value]:
        slot = term.data[0]
        self._slots += [None] * (slot + 1 - len(self._slots))
        domain, body = term.args
        if self._in_binary and term.op != "choose":
            form = self._algebra.distinct if term.op == "sum" else self._algebra.listed
            over = self._applied(form, (domain,), term.free)
        else:
            over = self._compile(domain, term.free)
        return slot, over, self._compile(body, term.free | 1 << slot)

    def _forall(self, term: Term) -> Value:
        slot, domain, body = self._binder(term)
        slots, members = self._slots, self._algebra.members
        pairs, spend = self._circuit.pairs, self._circuit.watch.spend

        def value() -> int:
            over, saved = domain(), slots[slot]
            spend(len(over.cells))
            failures: list[int] = []
            for slots[slot], present in over.members or members(over):
                literal = body()
                if literal != TRUE:
                    failures += (present, -literal)
                    if literal == FALSE and present == TRUE:
                        break
            slots[slot] = saved
            return -pairs(failures, over.arity == 1 and over.unique & 1) if failures else TRUE

        return value

    def _gathered(self, term: Term) -> Value:
        slot, domain, body = self._binder(term)
        slots, algebra, both = self._slots, self._algebra, self._circuit.both
        stride = algebra.size ** max(0, term.sort - 1)

        def value() -> Matrix | CircuitInt:
            over, saved = domain(), slots[slot]
            self._circuit.watch.spend(len(over.cells))
            found = []
            for slots[slot], present in algebra.members(over):
                found.append((present, body()))
            slots[slot] = saved
            if term.sort == NUMBER:
                return self._arithmetic.sum(found)
            cells = {}
            for atom, (present, rest) in zip(over.cells, found, strict=True):
                if term.sort == 1:
                    cells[atom] = both(present, rest)
                else:
                    cells.update(
                        {atom * stride + i: both(present, x) for i, x in rest.cells.items()}
                    )
            return algebra.matrix(term.sort, cells, over.unique & 1)

        return value

    def _choice(self, term: Term) -> Value:
        slot, domain, body = self._binder(term)

        def value() -> Any:
            over, saved = domain(), self._slots[slot]
            self._slots[slot] = self._chosen(term, over)
            literal = body()
            self._slots[slot] = saved
            return literal

        return value

    def _every(self, term: Term) -> Value:
        slot, domain, body = self._binder(term)
        slots, algebra = self._slots, self._algebra
        constant = cache(algebra.constant)

        def body_for(outer: list[Any], subset: Matrix) -> int:
            saved = slots.copy()
            slots[: len(outer)], slots[slot] = outer, subset
            literal: int = body()
            slots[: len(saved)] = saved
            return literal

        def value() -> int:
            over, outer = domain(), slots.copy()
            arity, count = over.arity, len(over.cells)
            if self._refiner and count > SWITCHES.few_tuples:
                return self._refiner.claim(
                    over.cells, lambda cells: body_for(outer, algebra.matrix(arity, cells))
                )
            if count > _MOST_TUPLES_EXPANDED:
                variable = term.data[1][0]
                raise TooLarge.at(
                    variable.span,
                    f"`{variable.name}` ranges over the subsets of {count} tuples. The limit is "
                    f"{_MOST_TUPLES_EXPANDED}, except in a `run` or `check` with a bound on steps.",
                )
            self._circuit.watch.spend(1 << count)
            tuples = sorted(over.cells)
            subsets = (each for size in range(count + 1) for each in combinations(tuples, size))
            return self._circuit.all(body_for(outer, constant(each, arity)) for each in subsets)

        return value

    def _application(self, term: Term) -> Value:
        body, *arguments = term.args
        if body.on_lasso and not self._refiner:
            raise TooLarge("A recursive call with temporal operators needs a bound on steps.")
        slots, own = self._slots, slice(FIRST_VARIABLE, FIRST_VARIABLE + len(arguments))
        slots += [None] * (own.stop - len(slots))
        operands = [self._compile(argument, term.free) for argument in arguments]
        result, select = self._compile(body, _ANYWHERE), self._of_sort(term).select

        def value() -> Any:
            cases = self._arguments.cases([operand() for operand in operands], term.data)
            self._circuit.watch.spend(len(cases))
            saved, options = slots[own], []
            for condition, slots[own] in cases:
                options.append((condition, within_reason(result())))
            slots[own] = saved
            return select(options) if len(options) > 1 else options[0][1]

        return value

    def _cut(self, term: Term) -> Value:
        def value() -> int:
            if self.hope == FALSE:
                raise Unfollowed(term.data)
            self.cuts.add(term.data)
            return TRUE

        return value

    def _chosen(self, choice: Term, domain: Matrix) -> Matrix:
        variable, is_atom = choice.data[1]
        chosen = self.universe.unknown(variable.name, domain.arity, domain.cells, is_atom)
        self.choices.append((variable, chosen))
        return chosen

    def _conditional(self, term: Term) -> Value:
        condition, then, otherwise = (self._compile(arg, term.free) for arg in term.args)
        choose = self._of_sort(term).choose

        def value() -> Any:
            literal = condition()
            if abs(literal) == TRUE:
                return then() if literal == TRUE else otherwise()
            return choose(literal, then(), otherwise())

        return value

    def _of_sort(self, term: Term) -> Any:
        if term.sort == FORMULA:
            return self._circuit
        return self._arithmetic if term.sort == NUMBER else self._algebra

    def _next(self, term: Term) -> Value:
        operand, slots, lasso = self._compile(term.args[0], _ANYWHERE), self._slots, self.lasso
        on_lasso = term.on_lasso

        def value() -> Any:
            # States past the end exist (see `Encoding`), so only `on_lasso` terms must loop back.
            if not on_lasso or slots[STATE] + 1 < slots[LENGTH]:
                return lasso.at(slots[STATE] + 1, slots[LAP], operand)
            return self._of_sort(term).select(lasso.successors(operand, term.behind))

        return value

    def _temporal(self, term: Term) -> Value:
        operands = [self._compile(arg, _ANYWHERE) for arg in term.args]
        slots, lasso, last_lap = self._slots, self.lasso, term.behind
        operator = getattr(lasso, term.op)
        timeline = self._remembered(
            lambda: operator(*[lasso.timeline(operand, last_lap) for operand in operands]),
            term.free & ~ON_LASSO | 1 << LENGTH,
        )
        return lambda: timeline()[min(slots[LAP], last_lap)][slots[STATE]]


# The operators that need more than a function of their operands' values.
_SPECIAL: dict[str, Callable[[Translator, Term], Value]] = {
    "variable": Translator._variable,
    "relation": Translator._relation,
    "not": Translator._negation,
    "and": Translator._conjunction,
    "some": Translator._some,
    "forall": Translator._forall,
    "choose": Translator._choice,
    "every": Translator._every,
    "apply": Translator._application,
    "cut": Translator._cut,
    "hope": lambda translator, _: lambda: translator.hope,
    "next": Translator._next,
    "join": Translator._join,
    **dict.fromkeys(["intersection", "difference"], Translator._unless_empty),
    **dict.fromkeys(["closed", "given", "surely", "step"], Translator._marked),
    **dict.fromkeys(["if", "either"], Translator._conditional),
    **dict.fromkeys(["collect", "sum"], Translator._gathered),
    **dict.fromkeys(["always", "until", "since", "before"], Translator._temporal),
}
