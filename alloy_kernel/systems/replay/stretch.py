"""Some events of a log as one circuit, from the initial state, a known one, or any."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from alloy_kernel.instances.naming import AtomKind
from alloy_kernel.instances.trace import State, Tuples
from alloy_kernel.logic.switches import SWITCHES
from alloy_kernel.logic.terms import NUMBER, Relation
from alloy_kernel.sat.circuit import Circuit, Holds
from alloy_kernel.sat.gates import FALSE, TRUE
from alloy_kernel.sat.matrix import Matrix
from alloy_kernel.sat.solving.solver import Solver
from alloy_kernel.sat.solving.watch import TooLarge, Watch
from alloy_kernel.semantics.typed import Field, Sig, Var
from alloy_kernel.systems.replay.equations import Assigned, Equations
from alloy_kernel.systems.replay.events import Event, Log
from alloy_kernel.systems.replay.path_evaluator import Moment
from alloy_kernel.systems.replay.path_terms import FIRST_ROOM, OpenTerm, PathTerms
from alloy_kernel.systems.replay.path_translator import History, PathTranslator

MOST_HIDDEN = 20_000_000  # tuples that one relation could hold, times the events of the log
_STATES_KEPT = 2_048

Given = tuple[Sig | Field, Tuples]


class Configuration(NamedTuple):
    """What never varies."""

    relations: Mapping[Relation, Tuples]
    values: State


class Course:
    """What all the stretches of one log share."""

    def __init__(self, terms: PathTerms, log: Log, watch: Watch, keeps_invariants: bool) -> None:
        self.terms, self.log, self.watch = terms, log, watch
        self.conflicts: int | None = None  # allowed for each question
        self.has_given_up = False  # a question needed more, and was taken to have no solution
        self.lasting = [terms.lasting, *([terms.invariant] if keeps_invariants else [])]
        self.initial_equations, self.step_equations = (
            Equations(terms, False),
            Equations(terms, True),
        )
        varying = set(terms.varying)
        self.given_whole = [  # the states of which nothing is hidden
            time
            for time, event in enumerate(log.events, 1)
            if varying.issubset(name for name, _ in event.state)
        ]
        firsts: dict[Given | AtomKind, int] = {}
        for index, event in enumerate(log.events):
            for given in (each for each in event.state if each[0] not in varying):
                firsts.setdefault(given, index)
        # What the log says of the configuration, by the state that first says it.
        self.static: dict[int, list[Given | AtomKind]] = {}
        for claim, index in sorted((firsts | log.naming.members).items(), key=lambda each: each[1]):
            self.static.setdefault(index + 1, []).append(claim)


class Stretch:
    """`goals` has a literal for each state from `start` on: that the log is followed up to it."""

    def __init__(self, course: Course, configuration: Configuration | None = None) -> None:
        self._course, self._terms, self._configuration = course, course.terms, configuration
        self.circuit = Circuit(course.watch)
        self._translator = translator = PathTranslator(self._terms, self.circuit)
        self._universe, self._algebra = translator.universe, translator.universe.algebra
        self._solver = Solver(self.circuit)
        self._constant = lru_cache(_STATES_KEPT)(partial(self._terms.atoms.matrix, self._universe))
        for relation, tuples in configuration.relations.items() if configuration else ():
            translator.static[relation] = self._constant(tuples, relation.upper.sort)
        self.start = self.uses = 0
        self.goals: list[int] = []
        self._choices: list[list[tuple[Var, Matrix]]] = []

    @property
    def end(self) -> int:
        return self.start + len(self.goals) - 1

    def from_initial_state(self) -> Stretch:
        self._bind(self._terms.initial, ())
        self._assign(self._course.initial_equations, self._terms.initial, 0, 0)
        self._close_state([self._read(self._terms.initial, 0)], 0)
        return self

    def from_any_state(self, start: int, told: int) -> Stretch:
        """One that the event before it fits, with all that the log says is static up to `told`."""
        self._translator.begin(start, None, None, 0)
        self.start = start
        said = [self._static(time) for time in self._course.static if time <= told]
        event = self._course.log.events[start - 1]
        self._fill(event, start)
        self._close_state([*said, *self._observed(event, start)], start)
        return self

    def from_path(self, path: Sequence[Moment], start: int, history: History) -> Stretch:
        """It can be called again, for another stretch of the same configuration."""

        def known(relation: Relation, time: int) -> Matrix:
            return self._constant(
                path[time].state[self._terms.stored[relation]], relation.upper.sort
            )

        self._translator.begin(start, known, history, len(self._course.log.events) + 2)
        self.start, self.goals, self._choices = start, [TRUE], [[]]
        return self

    def extend_to(self, end: int) -> Stretch:
        while self.end < end:
            self.add(self._course.log.events[self.end])
        return self

    def add(self, event: Event) -> None:
        time = self.end + 1
        parts = [self.goals[-1], self._step(event), self._static(time)]
        self._close_state([*parts, *self._observed(event, time)], time)

    def add_step_alone(self, event: Event) -> None:
        """The state that it leads to may break the facts and the declarations."""
        time, step = self.end + 1, self._step(event)
        for name in self._terms.varying:
            self._translator.at(self._terms.problem.meanings[name], time)
        self._add_goal([self.goals[-1], step])

    def _step(self, event: Event) -> int:
        time, rule = self.end, self._terms.steps[event.invocation]
        self._course.watch.check()
        self._fill(event, time + 1)
        self._bind(rule, event.arguments)
        for choice in rule.choices:
            self._translator.choose(choice, time)
        self._assign(self._course.step_equations, rule, time, time + 1)
        self._require_room(time + 1)
        return int(self._translator.at(rule.term, time))

    def with_far_facts(self) -> Stretch:
        far = [self._translator.at(term, 0) for term in self._terms.far]
        self.goals[-1] = self.circuit.all([self.goals[-1], *far, *self._axioms()])
        return self

    def later_claims(self, end: int) -> list[int]:
        """For each later state that says something static, all that is said up to it.

        The last claim is that no atom without a name is used, since each slows every later step.
        Once room has been added, it is that they all are.
        """
        claims = [TRUE]
        for time in (each for each in self._course.static if each > end):
            claims.append(self.circuit.both(claims[-1], self._static(time)))
        problem, atoms = self._terms.problem, self._terms.atoms
        roots = (sig for sig in problem.scopes.limits if not (sig.parent or sig.is_var))
        sets = (self._translator.at(problem.meanings[sig], 0) for sig in roots)
        cells = [cell for each in sets for cell in each.cells.items()]
        if self._terms.sizes.room > FIRST_ROOM:
            room = [present for _, present in cells]
        else:
            named = {
                atoms.number(a) for each in self._course.log.naming.atoms.values() for a in each
            }
            room = [-present for atom, present in cells if atom not in named and present != TRUE]
        return [*claims, self.circuit.all([claims[-1], *room])]

    def solve(self, end: int, also: int = TRUE) -> Holds | None:
        goal = self.circuit.both(self.goals[end - self.start], also)
        if goal == FALSE:
            return None
        if end <= self.start + 1 and self._configuration:  # most steps leave no choice
            holds = self.circuit.valuation(x for x in self.circuit.forced_inputs(goal) if x > 0)
            if holds(goal):
                return holds
        answer = self._solver.solve([goal], self._course.conflicts)
        self._course.has_given_up |= answer.outcome is None
        return self.circuit.valuation(answer.literals) if answer.outcome else None

    def configuration(self, holds: Holds) -> Configuration:
        terms, at = self._terms, self._translator.at
        if self._configuration:
            return self._configuration
        relations = {term.data: self._tuples(at(term, 0), holds) for term in terms.static}
        static = (each for each in terms.problem.meanings.items() if each[0] not in terms.varying)
        return Configuration(relations, {n: self._tuples(at(t, 0), holds) for n, t in static})

    def moment(self, time: int, holds: Holds, configuration: Configuration) -> Moment:
        """Read them in order: a state's literals may be built on the one before."""
        meanings, state = self._terms.problem.meanings, dict(configuration.values)
        given = dict(self._course.log.events[time - 1].state) if time else {}
        for name in self._terms.varying:
            state[name] = self._tuples(self._translator.at(meanings[name], time), holds)
            if state[name] == given.get(name):
                state[name] = given[name]  # one copy
        choices: dict[Var, tuple[Tuples, ...]] = {}
        for variable, matrix in self._choices[time - self.start]:
            choices[variable] = (*choices.get(variable, ()), self._tuples(matrix, holds))
        return Moment(state, choices)

    def _tuples(self, matrix: Matrix, holds: Holds) -> Tuples:
        return self._terms.atoms.tuples(self._universe, matrix, holds)

    def _bind(self, rule: OpenTerm, arguments: Sequence[Tuples]) -> None:
        values = zip(rule.slots, [*arguments, frozenset()], strict=False)
        self._translator.bind([(slot, self._constant(each, n)) for (slot, n), each in values])

    def _read(self, rule: OpenTerm, time: int) -> int:
        self._bind(rule, ())
        return int(self._translator.at(rule.term, time))

    def _fill(self, event: Event, time: int) -> None:
        for name, tuples in event.state if SWITCHES.folds_known_states else ():
            term = self._terms.problem.meanings[name]
            if term.op == "relation" and term.free:
                self._translator.matrices[term.data, time] = self._constant(tuples, term.sort)

    def _assign(self, equations: Equations, rule: OpenTerm, read_at: int, time: int) -> None:
        """Makes a relation the very value that the rule equates it with, so constants fold on."""
        if not SWITCHES.folds_known_states:
            return
        matrices, truth = self._translator.matrices, partial(self._translator.at, time=read_at)
        found = equations.implied(rule.term, truth)
        for each in sorted(found, key=lambda each: self._terms.primes(each.value)):
            if (each.relation, time) not in matrices and (value := self._value(each, read_at)):
                matrices.setdefault((each.relation, time), value)

    def _value(self, assigned: Assigned, time: int) -> Matrix | None:
        """None for a number that is unknown: built on each other, such would grow ever wider."""
        value = self._translator.at(assigned.value, time)
        if assigned.value.sort == NUMBER:
            if value.least != value.greatest:
                return None
            value = self._universe.atom_of(self._universe.arithmetic.constant(value.least))
        if self._universe.has_symbols(value):
            return None
        owner = assigned.owner and self._translator.at(assigned.owner, time)
        whole: Matrix = self._algebra.product(owner, value) if owner else value
        return whole

    def _require_room(self, time: int) -> None:
        events = len(self._course.log.events)
        for relation in self._terms.stored:
            if (relation, time) not in self._translator.matrices:
                size = len(self._translator.unknowns.upper(relation))
                if size * events > MOST_HIDDEN:
                    raise TooLarge(
                        f"`{relation.name}` could hold {size:,} tuples after each of {events:,} "
                        f"events, and the limit for their product is {MOST_HIDDEN:,}. Log it, or "
                        "log each action with its arguments and assign it whole, as in `r' = …`."
                    )

    def _observed(self, event: Event, time: int) -> list[int]:
        return [self._agrees(each, time) for each in event.state if each[0] in self._terms.varying]

    def _agrees(self, given: Given, time: int) -> int:
        term = self._terms.problem.meanings[given[0]]
        value = self._constant(given[1], term.sort)
        return self._algebra.equal(self._translator.at(term, time), value)

    def _static(self, time: int) -> int:
        def holds(claim: Given | AtomKind) -> int:
            if not isinstance(claim, AtomKind):
                return self._agrees(claim, time)
            meanings, atom = self._terms.problem.meanings, self._terms.atoms.number(claim.atom)
            sets = (self._translator.at(meanings[sig], time) for sig in claim.sigs)
            return self.circuit.any([each.cells.get(atom, FALSE) for each in sets])

        return self.circuit.all(map(holds, self._course.static.get(time, ())))

    def _close_state(self, parts: list[int], time: int) -> None:
        terms, translator = self._terms, self._translator
        translator.last, self.uses = time, self.uses + 1
        parts += (self._read(rule, time) for rule in self._course.lasting)
        parts += (translator.at(t, time) for t in terms.declared if t.free or not self.goals)
        for name in terms.varying:
            term = terms.problem.meanings[name]
            value = translator.at(term, time)
            if isinstance(name, Sig) and term.op == "relation":  # a field's rule has its bounds
                parts.append(self._algebra.subset(value, translator.at(term.data.upper, time)))
                if term.data.lower:
                    parts.append(self._algebra.subset(translator.at(term.data.lower, time), value))
        for term in () if self.goals else terms.static:
            translator.at(term, time)  # so that its axioms are in the first goal
        self._add_goal(parts)

    def _add_goal(self, parts: list[int]) -> None:
        self.goals.append(self.circuit.all([*parts, *self._axioms()]))
        self._choices.append(list(self._translator.choices))
        self._translator.choices.clear()

    def _axioms(self) -> list[int]:
        axioms = list(self._universe.axioms)
        self._universe.axioms.clear()
        return axioms
