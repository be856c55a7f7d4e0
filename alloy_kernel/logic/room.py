"""Estimates the bit width that a command needs, where it states none.

This is an abstract interpretation of the terms over magnitudes. An integer that the solver chooses
(an *unknown*) must be able to exceed what it is compared with, and hold what is stored in it: `x >
100` asks for 8 bits. If it feeds itself, as in `x' = mul[x, 2]`, the estimate is iterated once for
each state of a trace, or each atom of a chain.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import reduce
from math import inf, lcm, prod
from typing import NamedTuple

from alloy_kernel.logic.integers import LONGEST_SHIFT, bits_for
from alloy_kernel.logic.overtaking import BEYOND, overtaking_point
from alloy_kernel.logic.problem import Problem
from alloy_kernel.logic.scopes import DEFAULT_BITWIDTH, DEFAULT_SCOPE, WIDEST
from alloy_kernel.logic.terms import FIRST_VARIABLE, FORMULA, NUMBER, Relation, Term, subterms

_ORDINARY = (1 << DEFAULT_BITWIDTH - 1) - 1  # every unknown is taken to get this far
_CHAINED = 3  # how many new values in a row one step is taken to compute
_DEEPEST = 20  # for calls on unknowns; to follow deeper ones would only ask for deeper ones again
_MOST_CALLS = 200  # of one recursive body, that are estimated each by itself
_NUMERIC = frozenset(["total", "atom", "holds", "int_next", "indices"])

# A relation, the binder of a variable, or the term `Int` where it is just a set.
Unknown = Relation | Term


class Column(NamedTuple):
    """What one column of a set may hold. A number is a column too."""

    atoms: int = 0  # a bit for each atom of a signature
    integers: int = 0  # how many; where all of `Int` is allowed, a few
    magnitude: int = 0  # of those integers
    unknowns: frozenset[Unknown] = frozenset()  # that they come from
    is_computed: bool = False
    # For the number to pass n, its unknowns may have to pass (n + slack) * scale.
    slack: int = 0
    scale: int = 1
    recurs: bool = False  # a recursive call went into it
    base: int = 1  # and for each 1 that it gains, its unknowns may have to grow so many times

    def __or__(self, other: Column) -> Column:
        return Column(
            self.atoms | other.atoms,
            self.integers + other.integers,
            max(self.magnitude, other.magnitude),
            self.unknowns | other.unknowns,
            self.is_computed or other.is_computed,
            max(self.slack, other.slack),
            max(self.scale, other.scale),
            self.recurs or other.recurs,
            max(self.base, other.base),
        )

    @property
    def size(self) -> int:
        return self.atoms.bit_count() + self.integers


class Estimate(NamedTuple):
    columns: tuple[Column, ...] = ()
    is_functional: bool = False  # the last column has one atom for each value of the others

    @property
    def size(self) -> int:
        return prod(column.size for column in self.columns[: -1 if self.is_functional else None])


class Meeting(NamedTuple):
    """One side of a comparison that holds unknowns (`own`), and the opposite side."""

    own: Column
    other: Column
    is_equation: bool

    @property
    def need(self) -> int:
        own, goal = self.own, self.other.magnitude
        if own.base > 1:
            return min(own.base ** min(goal, WIDEST) * (own.slack + 1) * own.scale, BEYOND)
        return (goal + own.slack) * own.scale


def stored_count_width(problem: Problem) -> int:
    """The bits of the greatest number that needs an atom and depends on no unknown integer."""
    survey = _Survey(problem, {})
    return bits_for(max((each.magnitude for each in survey.stored if not each.unknowns), default=0))


class Room(NamedTuple):
    width: int  # may be more than `WIDEST`
    is_estimate: bool  # unknowns take part in arithmetic, which may ask for more in other ways


def needed_room(problem: Problem, rounds: float = inf) -> Room:
    """`rounds` limits how often an unknown feeds itself."""
    has_fields = any(map(_has_integers, problem.meanings.values()))
    if not has_fields and _NUMERIC.isdisjoint(problem.build.operators()):
        return Room(0, is_estimate=False)
    first = _Survey(problem, {})
    growth = _Growth(_first_magnitudes(first), rounds)
    while growth.feed(survey := _Survey(problem, growth.magnitudes)):
        pass
    needs = list(growth.magnitudes.values())
    needs += (each.need + 1 for each in survey.meetings if _must_catch_up(each, survey))
    if first.counting_calls or not problem.operators.isdisjoint(("div", ">>", ">>>")):
        needs.append(overtaking_point(first.counting_calls, first.comparisons, problem.atom_count))
    needs += (each.magnitude for each in survey.stored if not each.unknowns)
    if "indices" in problem.build.operators():  # a sequence may be as long as the scope says
        needs.append(problem.command.scope.overall or 0)
    # Each stored integer may have to differ from all the others, or to lie beyond them all.
    needs.append(survey.cells // 2)
    needs += (bound + survey.cells for bound in survey.bounds)
    if len(survey.moduli) > 1:  # remainders first come together again at this multiple
        needs.append(min(lcm(*survey.moduli) + max(survey.bounds, default=0), BEYOND))
    computes = any(own.is_computed or other.is_computed for own, other, _ in survey.meetings)
    return Room(bits_for(max(needs)), computes)


def width_after_step(problem: Problem) -> int:
    """The bits for what one step can make of numbers that fit the problem's width."""
    terms = subterms(each.formula for each in problem.constraints)
    # A new value may be computed from another new value, as in `z' = mul[y', 4]`.
    rounds = _CHAINED if any(term.op == "arithmetic" and term.ahead for term in terms) else 1
    magnitude = problem.scopes.integers.stop - 1
    unknowns = _first_magnitudes(_Survey(problem, {}))
    for _ in range(rounds):
        meetings = _Survey(problem, dict.fromkeys(unknowns, magnitude)).meetings
        magnitude = min(max([magnitude, *(each.need for each in meetings)]), BEYOND)
    return bits_for(magnitude)


def _must_catch_up(meeting: Meeting, survey: _Survey) -> bool:
    """Whether the unknowns must exceed the other side. Not in `x = e`, nor in `x < plus[x, 1]`."""
    own, other, is_equation = meeting
    are_single = all(survey.chains.get(each, 1) == 1 for each in own.unknowns)
    is_same = are_single and not own.unknowns.isdisjoint(other.unknowns)
    return not is_same and (own.is_computed or not is_equation)


class _Growth:
    """Propagates magnitudes from unknown to unknown, one round at a time."""

    def __init__(self, magnitudes: dict[Unknown, int], rounds: float) -> None:
        self.magnitudes = magnitudes
        self._rounds = rounds
        self._sources: dict[Unknown, frozenset[Unknown]] = {}
        self._feedings: Counter[Unknown] = Counter()  # how often each has fed itself
        # (x, n) once x in `x + y = n` has grown for n, so that x and y don't raise each other.
        self._solved: set[tuple[Unknown, int]] = set()

    def feed(self, survey: _Survey) -> bool:
        """One round. Returns whether any has grown."""
        grown: dict[Unknown, int] = {}
        cycles = set()
        sources = self._sources.copy()
        for meeting in survey.meetings:
            own, other, is_equation = meeting
            origins = other.unknowns.union(*(sources.get(each, ()) for each in other.unknowns))
            chain = max((survey.chains.get(each, 1) for each in origins), default=1)
            for unknown in own.unknowns:
                is_cycle = unknown in origins
                # `x' - x = 7x` feeds x, but `x' + y' = x + y` only hands a sum on.
                is_lopsided = is_equation and own.slack > 0 and own.magnitude != other.magnitude
                if is_cycle and (is_lopsided if own.is_computed else other.is_computed):
                    is_fed = self._feedings[unknown] < min(self._rounds, chain - 1)
                elif own.is_computed:  # a factor need not be as great as its product
                    is_new = (unknown, other.magnitude) not in self._solved
                    is_offset = own.slack > 0 or own.scale > 1
                    is_fed = is_new and is_offset and bool(origins) and not is_cycle
                    self._solved.add((unknown, other.magnitude))
                else:
                    is_fed = is_equation or not is_cycle
                need = min(meeting.need, BEYOND)
                if is_fed and need > self.magnitudes.get(unknown, 0):
                    grown[unknown] = max(grown.get(unknown, 0), need)
                    self._sources[unknown] = origins.union(self._sources.get(unknown, ()))
                    cycles |= {unknown} if is_cycle and (own | other).is_computed else set()
        self.magnitudes |= grown
        self._feedings.update(cycles)
        return bool(grown)


def _first_magnitudes(survey: _Survey) -> dict[Unknown, int]:
    """Starting values: above the constants that each unknown is compared with, even indirectly."""
    magnitudes: dict[Unknown, int] = {}
    for meeting in survey.meetings:
        for unknown in meeting.own.unknowns:
            # `x' - x = 50` adds up along a chain, and `x' = x - 5` needs as much to start from.
            repeats = survey.chains.get(unknown, 1) if meeting.own.slack else 1
            least = meeting.need * repeats + (not meeting.is_equation)
            magnitudes[unknown] = max(magnitudes.get(unknown, _ORDINARY), least)
    links = [
        own.unknowns | other.unknowns
        for own, other, _ in survey.meetings
        if not own.is_computed and not other.is_computed
    ]
    for _ in range(len(magnitudes)):
        before = magnitudes.copy()
        for linked in links:
            magnitudes |= dict.fromkeys(linked, max(magnitudes.get(each, 0) for each in linked))
        if magnitudes == before:
            break
    return magnitudes


def _has_integers(term: Term) -> bool:
    if term.op == "relation":
        return _has_integers(term.data.upper)
    return term.op == "integers" or (
        term.op in ("union", "product") and any(map(_has_integers, term.args))
    )


Binders = tuple[tuple[int, Estimate], ...]  # each slot in sight, with what its variable may be


class _Survey:
    """One pass over the constraints, with a magnitude for each unknown."""

    def __init__(self, problem: Problem, magnitudes: dict[Unknown, int]) -> None:
        self._problem, self._magnitudes = problem, magnitudes
        self._values: dict[tuple[Term, Binders], Estimate] = {}
        self._calls: Counter[Term] = Counter()
        self._stack: list[Column] = []  # for each recursive call at hand, its arguments in one
        self._stride = self._base = 1  # the most that one call adds to slack, or multiplies scale
        self._inner = 0  # the magnitude of the results of the calls within the outermost
        self.meetings: list[Meeting] = []
        self.stored: list[Column] = []  # the numbers that need an atom
        self.chains: dict[Unknown, int] = {}  # how many of its values can follow from each other
        self.cells = 0  # how many integers an instance stores
        self.bounds: list[int] = []  # the numbers that an unknown must be above or below
        self.moduli: set[int] = set()  # the literals by which the remainder of an unknown is taken
        self.counting_calls: set[Term] = set()  # the outermost recursive ones on unknowns
        self.comparisons: set[Term] = set()  # of unknowns, outside recursive calls
        for constraint in problem.constraints:
            self._value(constraint.formula, ())
        self.meetings = [each for each in self.meetings if not self._chases_itself(each)]

    def _chases_itself(self, meeting: Meeting) -> bool:
        """In `n < f[n]` a greater n would only make `f[n]` greater, and its calls deeper."""
        own, other, _ = meeting
        are_single = all(self.chains.get(each, 1) == 1 for each in own.unknowns)
        return (own.recurs or other.recurs) and own.unknowns <= other.unknowns and are_single

    def _value(self, term: Term, binders: Binders) -> Estimate:
        binders = tuple(each for each in binders if term.free >> each[0] & 1)
        value = self._values.get((term, binders))
        if value is None:
            value = self._values[term, binders] = self._work_out(term, binders)
        return value

    def _work_out(self, term: Term, binders: Binders) -> Estimate:
        match term.op:
            case "variable":
                return next(value for slot, value in reversed(binders) if slot == term.data)
            case "relation":
                return self._relation(term.data)
            case "forall" | "choose" | "every" | "collect" | "sum":
                return self._binder(term, binders)
            case "apply":
                return self._call(term, binders)
            case "unfinished":
                return Estimate((Column(),) * abs(term.sort), True)
        operands = [self._value(arg, binders) for arg in term.args]
        if term.sort == FORMULA:
            known = len(self.meetings)
            self._compare(term, operands)
            if len(self.meetings) > known and not self._stack:
                self.comparisons.add(term)
            return Estimate()
        if term.op in ("next", "closed"):
            return operands[0]
        if term.op in ("if", "either"):
            return _either(operands[1:], all(each.is_functional for each in operands[1:]))
        if term.sort == NUMBER:
            if (
                term.data == "rem"
                and term.args[1].op == "number"
                and operands[0].columns[0].unknowns
            ):
                self.moduli.add(abs(term.args[1].data) or 1)
            return Estimate((_number(term, operands),), True)
        return self._set(term, operands) if operands else self._constant(term)

    def _call(self, term: Term, binders: Binders) -> Estimate:
        body, *arguments = term.args
        self._calls[body] += 1
        passed = _passed if self._calls[body] <= _MOST_CALLS else _unlimited
        values = [_mapped(self._value(each, binders), passed) for each in arguments]
        changing = (each for each, changes in zip(values, term.data, strict=True) if changes)
        own = reduce(Column.__or__, (c for each in changing for c in each.columns), Column())
        stack = self._stack
        if len(stack) >= _DEEPEST and own.unknowns:
            return Estimate((Column(),) * abs(term.sort), True)
        if stack:
            self._stride = max(self._stride, own.slack - stack[-1].slack)
            self._base = max(self._base, own.scale // stack[-1].scale)
        else:
            self._stride, self._base, self._inner = 1, 1, 0
            self.counting_calls |= {term} if own.unknowns else set()
        stack.append(own)
        result = self._value(body, tuple(enumerate(values, FIRST_VARIABLE)))
        stack.pop()
        if not stack:
            return _mapped(result, lambda column: self._returned(column, own))
        self._inner = max([self._inner, *(column.magnitude for column in result.columns)])
        return result

    def _returned(self, result: Column, arguments: Column) -> Column:
        """To gain 1 it may take one more call, and so an argument that is greater by a stride."""
        result = result._replace(slack=arguments.slack, recurs=True)
        if not arguments.unknowns or result.magnitude <= self._inner:
            return result._replace(scale=max(result.scale, self._stride))
        # It grows with the depth, which the arguments decide even if it is not computed from them.
        return result._replace(
            unknowns=result.unknowns | arguments.unknowns,
            is_computed=True,
            scale=arguments.scale * self._stride,
            base=self._base,
        )

    def _owned(self, column: Column, unknown: Unknown) -> Column:
        """The column, with the given unknown in place of "any integer"."""
        any_integer = self._problem.build.integers
        if any_integer not in column.unknowns:
            return column
        magnitude = max(self._magnitudes.get(unknown, 1), column.magnitude)
        return column._replace(
            magnitude=magnitude, unknowns=column.unknowns - {any_integer} | {unknown}
        )

    def _relation(self, relation: Relation) -> Estimate:
        upper = self._value(relation.upper, ()).columns
        columns = tuple(self._owned(column, relation) for column in upper)
        is_functional = bool(relation.unique >> (len(columns) - 1))
        if columns != upper:
            steps = self._problem.scopes.steps
            keys = [column.size for column in columns if not column.unknowns] or [1]
            states = steps[1] if steps and relation.varies else 1
            self.chains[relation] = states if relation.varies else max(keys)
            self.cells += states * prod(keys)
            if is_functional and columns[-1].unknowns:
                columns = (*columns[:-1], columns[-1]._replace(integers=prod(keys)))
        return Estimate(columns, is_functional)

    def _binder(self, term: Term, binders: Binders) -> Estimate:
        domain = self._value(term.args[0], binders)
        columns = tuple(self._owned(column, term) for column in domain.columns)
        variable = Estimate(columns, term.op not in ("choose", "every") or term.data[1][1])
        body = self._value(term.args[1], (*binders, (term.data[0], variable)))
        if term.op == "sum":
            return Estimate((_summed(body.columns[0], domain.size),), True)
        return Estimate((*columns, *body.columns)) if term.op == "collect" else Estimate()

    def _constant(self, term: Term) -> Estimate:
        scopes, build = self._problem.scopes, self._problem.build
        any_integer = Column(0, DEFAULT_SCOPE, 0, frozenset([build.integers]))
        match term.op:
            case "atoms":
                columns = [{row[at] for row in term.data} for at in range(term.sort)]
                masks = tuple(Column(sum(1 << atom for atom in each)) for each in columns)
                return Estimate(masks, len(term.data) < 2)
            case "integers":
                return Estimate((any_integer,))
            case "int_next":
                return Estimate((any_integer, any_integer), True)
            case "indices" | "index_next":
                return Estimate((Column(0, scopes.max_seq, scopes.max_seq),) * term.sort)
        strings = (1 << len(scopes.strings)) - 1 << self._problem.atom_count
        return Estimate((Column(strings),), term.op == "string")

    def _set(self, term: Term, operands: list[Estimate]) -> Estimate:
        a, b = operands[0], operands[-1]
        match term.op:
            case "atom":
                self.stored += a.columns
                return a
            case "union" | "override":
                return _either(
                    operands, term.op == "override" and all(v.is_functional for v in operands)
                )
            case "product":
                return Estimate(a.columns + b.columns, b.is_functional)
            case "join":
                return self._join(term, a, b)
            case "intersection":
                self._equate(a.columns, b.columns)
                return Estimate(
                    tuple(map(_shared, a.columns, b.columns)), a.is_functional or b.is_functional
                )
            case "difference":
                self._equate(a.columns, b.columns)
            case "restrict_first" | "restrict_last":
                self._equate([a.columns[0 if term.op == "restrict_first" else -1]], b.columns)
            case "suffixes":
                return Estimate(a.columns[-term.sort :], a.is_functional)
            case "prefixes":
                return Estimate(a.columns[: term.sort])
            case "column":
                return Estimate((a.columns[term.data],))
            case "transpose":
                return Estimate(a.columns[::-1])
            case "closure":
                return Estimate(a.columns)
            case "identity":
                return Estimate(a.columns * 2, True)
            case "star":
                return _either([a, Estimate(b.columns * 2)], False)
        return a

    def _join(self, term: Term, a: Estimate, b: Estimate) -> Estimate:
        for keys, table in ((a, term.args[1]), (b, term.args[0])):
            is_successor = (table.args[0] if table.op == "transpose" else table).op == "int_next"
            if is_successor and len(keys.columns) == 1:
                moved = _arithmetic("add", keys.columns[0], Column(0, 1, 1))
                return Estimate((moved._replace(integers=keys.size),), keys.is_functional)
        self._equate(a.columns[-1:], b.columns[:1])
        is_functional = a.is_functional and b.is_functional and len(b.columns) > 1
        return Estimate(a.columns[:-1] + b.columns[1:], is_functional)

    def _compare(self, term: Term, operands: Sequence[Estimate]) -> None:
        if term.op == "less":
            left, right = (each.columns[0] for each in operands)
            self.meetings += _meetings(left, right, is_equation=False)
            if left.unknowns or right.unknowns:
                self.bounds += (0 if side.unknowns else side.magnitude for side in (left, right))
        elif term.op in ("subset", "within", "equal", "same", "holds"):
            self._equate(operands[0].columns, [c for each in operands[1:] for c in each.columns])

    def _equate(self, left: Iterable[Column], right: Iterable[Column]) -> None:
        any_integer = self._problem.build.integers
        for pair in zip(left, right, strict=False):
            # `Int` itself matches every number, so it asks for no room and hands none on.
            if all(column.integers and any_integer not in column.unknowns for column in pair):
                self.meetings += _meetings(*pair, is_equation=True)


def _mapped(value: Estimate, change: Callable[[Column], Column]) -> Estimate:
    return value._replace(columns=tuple(c if not c.integers else change(c) for c in value.columns))


def _passed(column: Column) -> Column:
    """The slack of remainders does not add up from call to call, since they stay small."""
    return column._replace(slack=min(column.slack, column.magnitude))


def _unlimited(column: Column) -> Column:
    """One estimate for all further calls, which would otherwise multiply."""
    return column._replace(integers=BEYOND, magnitude=BEYOND, slack=0, scale=1)


def _meetings(left: Column, right: Column, is_equation: bool) -> Iterator[Meeting]:
    for own, other in ((left, right), (right, left)):
        if own.unknowns:
            yield Meeting(own, other, is_equation)


def _either(values: Sequence[Estimate], is_functional: bool) -> Estimate:
    columns = zip(*(each.columns for each in values), strict=True)
    return Estimate(tuple(reduce(Column.__or__, each) for each in columns), is_functional)


def _shared(a: Column, b: Column) -> Column:
    return min(a, b, key=lambda column: column.integers)._replace(atoms=a.atoms & b.atoms)


def _number(term: Term, operands: Sequence[Estimate]) -> Column:
    if term.op == "number":
        return Column(0, 1, abs(term.data))
    a = operands[0]
    if term.op == "count":
        return Column(0, 1, a.size)
    if term.op == "total":
        count = 1 if a.is_functional else a.columns[0].integers
        return _summed(a.columns[0], count)
    return _arithmetic(term.data, a.columns[0], operands[1].columns[0])


def _summed(summand: Column, count: int) -> Column:
    magnitude = min(summand.magnitude * count, BEYOND)
    is_computed = summand.is_computed or count > 1
    return summand._replace(atoms=0, integers=1, magnitude=magnitude, is_computed=is_computed)


def _arithmetic(operator: str, a: Column, b: Column) -> Column:
    both = a | b
    magnitude, slack, scale = a.magnitude, both.slack, both.scale
    power = 1 << min(b.magnitude, LONGEST_SHIFT)
    match operator:
        case "add" | "sub":
            magnitude += b.magnitude
            slack += max(b.magnitude if a.unknowns else 0, a.magnitude if b.unknowns else 0)
        case "mul":
            magnitude *= b.magnitude
        case "rem":
            magnitude = b.magnitude if a.unknowns else min(magnitude, b.magnitude)
            slack += b.magnitude
        case "<<":
            magnitude *= power
        case _ if a.unknowns:
            scale *= max(b.magnitude, 1) if operator == "div" else power
            slack += 1  # for what rounding takes off
    magnitude, slack, scale = (min(each, BEYOND) for each in (magnitude, slack, scale))
    return Column(0, 1, magnitude, both.unknowns, True, slack, scale, both.recurs, both.base)
