"""A problem loaded into an incremental solver, with one formula for all trace lengths."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from alloy_kernel.logic.problem import Problem
from alloy_kernel.logic.switches import SWITCHES
from alloy_kernel.logic.terms import CUT, LOOPS, VARYING, Term, conjuncts
from alloy_kernel.sat.circuit import Circuit
from alloy_kernel.sat.gates import FALSE, TRUE
from alloy_kernel.sat.matrix import Matrix
from alloy_kernel.sat.recursive_calls import TooDeep
from alloy_kernel.sat.refinement import Refiner
from alloy_kernel.sat.solving.solver import SatAnswer, Solver
from alloy_kernel.sat.solving.watch import Watch
from alloy_kernel.sat.symmetry import joint_swaps, lex_leader_rules, swaps
from alloy_kernel.sat.translate import Translator
from alloy_kernel.semantics.typed import Field, Sig

# A solver call is charged one unit of work for every so many gates of the circuit.
_GATES_PER_WORK = 20


class Encoding:
    """A lasso of length n is encoded with extra states from n on, equal to those of its loop.

    So a rule such as `always x' = x + y` is the same at every length, and is asserted once for each
    state. Only what depends on the whole lasso, such as `eventually p`, is translated for each
    length, and passed to the solver as an assumption.
    """

    def __init__(
        self,
        problem: Problem,
        watch: Watch,
        required: Sequence[Term] | None = None,
        *,
        pins: bool = False,
        is_small: bool = False,
        refines: bool = True,
    ) -> None:
        """`required` is all of the problem's constraints unless given.

        `pins` breaks symmetry on the skolems (see `Unknowns`). That keeps the verdict, but a given
        instance may then exist only under another naming of its atoms. `is_small` leaves out the
        surplus atoms: an instance is then one of the whole problem, but finding none says nothing.
        `refines` must be off if the circuit is used other than through `solve`.
        """
        self.problem = problem
        self.circuit = Circuit(watch)
        self.is_small = is_small
        pins, absent = (
            pins and SWITCHES.pins_witnesses,
            problem.surplus if is_small else frozenset(),
        )
        self.solver = Solver(self.circuit)
        self._refiner = Refiner(self.circuit, self.solver)
        refiner = self._refiner if refines else None
        self.translator = Translator(problem, self.circuit, pins, absent, refiner)
        self.algebra = self.translator.universe.algebra
        self._folds = required is None and SWITCHES.folds_forced_inputs
        in_order = sorted(problem.constraints, key=lambda rule: rule.kind != "command")
        everything = [constraint.formula for constraint in in_order]
        self._ahead = max((formula.ahead for formula in everything), default=0)
        self._may_cut = any(formula.flags & CUT for formula in everything)
        self._initial: list[Term] = []
        self._invariant: list[Term] = []
        self._of_lasso: list[Term] = []
        for formula in dict.fromkeys(conjuncts(everything if required is None else required)):
            is_invariant = formula.op == "always" and not formula.args[0].on_lasso
            if is_invariant and SWITCHES.shares_rules_between_lengths:
                self._invariant.append(formula.args[0])
            else:
                (self._of_lasso if formula.on_lasso else self._initial).append(formula)
        self._stored = [
            name
            for name, term in problem.meanings.items()
            if term.op == "relation" and (isinstance(name, Field) or term.data.name == name.name)
        ]
        self._varying = [name for name in self._stored if problem.meanings[name].free & VARYING]
        self._static = [name for name in self._stored if not problem.meanings[name].free]
        self._states = 0
        self._guards: dict[str, tuple[int, set[int]]] = {}
        self._goals: dict[int, int] = {}
        self._loop_states: list[list[Matrix]] = []

    def matrix(self, name: Sig | Field, state: int, length: int) -> Matrix:
        matrix: Matrix = self.translator.value(self.problem.meanings[name], state, length)
        return matrix

    def _inputs(self, name: Sig | Field, state: int, length: int) -> Matrix:
        return self.algebra.inputs_of(self.matrix(name, state, length))

    def stored(self, length: int) -> Iterator[tuple[Sig | Field, int, Matrix]]:
        """The signatures and fields that the solver chooses, with each state that they have."""
        for state in range(length):
            for name in self._varying if state else self._stored:
                yield name, state, self._inputs(name, state, length)

    def cells(self, states: int, length: int) -> list[int]:
        """The literals that decide what never varies, and the first states of a trace.

        `states` may be one more than the length, for the state that the last one leads to.
        """
        matrices = [self._inputs(name, 0, length) for name in self._static]
        for name in self._varying:
            timeline = [self._inputs(name, state, length) for state in range(min(states, length))]
            if states > length:
                options = zip(self.translator.lasso.loops(length), timeline, strict=True)
                timeline.append(self.algebra.select(list(options)))
            matrices += timeline
        return [x for matrix in matrices for x in matrix.cells.values() if x != TRUE]

    def require(self, *literals: int) -> None:
        axioms = self.translator.universe.axioms
        self.solver.require([*axioms, *literals])
        self._refiner.note_required(literals)
        axioms.clear()

    def solve(
        self,
        assumptions: Sequence[int],
        conflicts: int | None = None,
        prefer: Sequence[int] = (),
        *,
        rival: Callable[[], Sequence[int]] | None = None,
        meanwhile: Callable[[], None] | None = None,
    ) -> SatAnswer:
        """See `Solver.solve`. Raises `TooDeep` if the answer hangs on calls that were cut."""

        def refined(*more: int) -> SatAnswer:
            def ask() -> SatAnswer:
                self.require()
                self.circuit.watch.spend(len(self.circuit.gates) // _GATES_PER_WORK)
                second = (lambda: [*rival(), *more]) if rival else None
                return self.solver.solve(
                    [*assumptions, *more], conflicts, prefer, second, meanwhile
                )

            return self._refiner.solve(ask, assumptions, conflicts)

        if not self._may_cut:
            return refined()
        hope = self.translator.hope
        answer = refined(-hope)
        if answer.outcome is False and self.translator.cuts:
            answer = refined(hope)
            if answer.outcome:
                raise TooDeep(self.translator.cuts, answer.literals)
        return SatAnswer(answer.outcome, [x for x in answer.literals if abs(x) != hope])

    def goal(self, length: int) -> int:
        """What to assume so that the solver's answer is an instance of so many states."""
        if length not in self._goals:
            while self._states < length:
                if self._states:
                    self._require_each(self._invariant)
                else:
                    self._require_first_state()
                if self.solver.is_contradictory:
                    return FALSE
                if self.problem.scopes.steps:
                    self._offer_loop(self._states)
                self._states += 1
            parts = [self.translator.value(formula, 0, length) for formula in self._of_lasso]
            self._goals[length] = self.circuit.all([*parts, self._closes(length)])
        return self._goals[length]

    def _require_first_state(self) -> None:
        """Asserts the cheap rules first, so that the inputs they fix fold in the costly ones."""
        formulas = self._initial + self._invariant
        if self._require_each([f for f in formulas if not f.flags & LOOPS and not f.ahead]):
            self.translator.forget()
        self._require_each([f for f in formulas if f.flags & LOOPS or f.ahead])
        for skolem in (*self.problem.witnesses, *self.problem.skolems):
            self.translator.value(skolem.term)

    def _require_each(self, formulas: Iterable[Term]) -> bool:
        """Returns whether they fixed any value."""
        has_fixed = False
        for formula in formulas:
            fixed: list[int] = []
            for literal in self.translator.in_parts(formula, self._states):
                self.require(literal)
                if self.solver.is_contradictory:
                    return has_fixed
                if self._folds and not self._states:
                    fixed += self.circuit.forced_inputs(literal)
            if fixed:
                self.translator.unknowns.settle(fixed)
                has_fixed = True
        return has_fixed

    def _offer_loop(self, state: int) -> None:
        *earlier, loop = self.translator.lasso.loops(state + 1)
        either = self.circuit.either
        self.require(either(-loop, self._is_loop_state(state)))
        self.require(either(-loop, -self.circuit.any(earlier)))

    def _closes(self, length: int) -> int:
        if not self.problem.scopes.steps:
            return TRUE
        loops = self.translator.lasso.loops(length)
        return self.circuit.both(self.circuit.any(loops), self._is_loop_state(length))

    def _is_loop_state(self, state: int) -> int:
        """That this state, and those read ahead of it, equal a shared copy of the loop's start.

        Comparing each state with one copy, and not with each other, is linear in the length.
        """
        same: list[int] = []
        for offset in range(self._ahead):
            matrices = [self.matrix(name, state + offset, 1) for name in self._varying]
            if offset == len(self._loop_states):
                self._loop_states.append(list(map(self._copy_of, self._varying)))
            same += map(self.algebra.equal, matrices, self._loop_states[offset])
        return self.circuit.all(same)

    def _copy_of(self, name: Sig | Field) -> Matrix:
        term, translator = self.problem.meanings[name], self.translator
        unique = term.data.unique if self.problem.in_binary else 0  # it decides what is a number
        upper = translator.unknowns.upper(term.data)
        return translator.universe.unknown(term.data.name, term.sort, upper, unique)

    def canonical(self, length: int, compared: int | None = None) -> int:
        """The lex-leader predicate: it holds of at least one renaming of every instance."""
        compared = SWITCHES.symmetry_length if compared is None else compared
        return self.circuit.all(self._lex_leader(length, compared))

    def lasting_canonical(self, length: int, *, is_thorough: bool) -> int:
        """Like `canonical`, but always one literal, so what is learnt under it stays in use."""
        compared = SWITCHES.symmetry_length if is_thorough else SWITCHES.short_symmetry_length
        guard, rules = self._guarded("own", self._lex_leader(length, compared, is_thorough))
        self.require(*rules)
        return guard

    def mirrored_canonical(self, length: int) -> int:
        """The same for the rival solver, which compares the fields from the last to the first."""
        rules = self._lex_leader(length, SWITCHES.rival_symmetry_length, is_mirrored=True)
        guard, rules = self._guarded("rival", rules)
        self.solver.require_of_rival(rules)
        return guard

    def _guarded(self, user: str, rules: list[int]) -> tuple[int, list[int]]:
        """An input that switches the rules on, and the implications that were not given before."""
        if user not in self._guards:
            self._guards[user] = self.circuit.input(), set()
        guard, given = self._guards[user]
        fresh = [self.circuit.either(-guard, rule) for rule in rules if rule not in given]
        given.update(rules)
        return guard, fresh

    def _lex_leader(
        self, length: int, compared: int, is_joint: bool = False, *, is_mirrored: bool = False
    ) -> list[int]:
        classes = self.problem.interchangeable
        if not classes:
            return []

        def rank(item: tuple[Sig | Field, int, Matrix]) -> tuple[int, ...]:
            """Sets come first and then functions, which an ordering pins down best."""
            _, state, matrix = item
            return state, matrix.arity > 1, not self._is_function(item[0]), matrix.arity

        unknowns, stored = self.translator.unknowns, list(self.stored(length))
        matrices = [unknowns.matrix(witness, 0) for witness in unknowns.pinned]
        matrices += [each[2] for each in sorted(stored[:: -1 if is_mirrored else 1], key=rank)]
        renamings = swaps(classes)
        renamings += joint_swaps(self.algebra, classes, matrices) if is_joint else ()
        return lex_leader_rules(self.algebra, renamings, matrices, compared * length)

    def _is_function(self, name: Sig | Field) -> bool:
        return bool(self.problem.meanings[name].data.unique)
