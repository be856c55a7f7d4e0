"""Lowers a command, with its module's declarations and facts, to a problem."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property

from alloy_kernel.diagnostics import AlloyError, Span
from alloy_kernel.instances.trace import Ints, Scopes, Unrolling
from alloy_kernel.logic import scopes
from alloy_kernel.logic.atoms import Atoms, surplus_atoms
from alloy_kernel.logic.builder import Builder
from alloy_kernel.logic.declarations import Declarations
from alloy_kernel.logic.definedness import REFUTING, SURELY, Definedness
from alloy_kernel.logic.integers import Integers, bits_for
from alloy_kernel.logic.lower_expressions import SlotFrame
from alloy_kernel.logic.measures import lower_objective
from alloy_kernel.logic.problem import AsSystem, Constraint, Kind, Problem
from alloy_kernel.logic.skolems import Site, Skolemizer
from alloy_kernel.logic.switches import SWITCHES
from alloy_kernel.logic.terms import PARTIAL, Term, conjuncts
from alloy_kernel.semantics.typed import Command, Field, Module, Sig, Type, Var

# The most bits that a stored count adds at first. `search/widths.py` tries wider ones.
_WIDEST_AT_FIRST = 8


def lower(
    module: Module,
    command: Command,
    ints: Ints,
    least_width: int = 0,
    like: Scopes | None = None,
    *,
    itemize: bool = False,
    as_system: AsSystem | None = None,
    in_binary: bool | None = None,
    named: frozenset[Sig] = frozenset(),
    unrolling: Unrolling | None = None,
    arguments: frozenset[Var] = frozenset(),
) -> Problem:
    """The problem whose solutions are the instances of a run, or the counterexamples of a check.

    `like` gives the strings, steps and unrolling of other scopes, for the problem to share. With
    `itemize`, any constraint but the "structure" can be left out, to find an unsat core.
    `in_binary` stores integers as bit vectors; by default the bit width decides. For `named`, see
    `Atoms`, and for `arguments`, `Skolemizer`.
    """

    unrolling = unrolling or (like.unrolling if like else None)

    def lowered(bitwidth: int) -> _Lowering:
        is_wide = bitwidth >= SWITCHES.binary_from_width if in_binary is None else in_binary
        integers = Integers(Builder(), bitwidth, ints == "exact", is_wide and bitwidth > 0)
        return _Lowering(module, command, integers, itemize, as_system, named, unrolling, arguments)

    if ints == "exact" and command.scope.bitwidth is None:
        least_width = max(least_width, bits_for(command.scope.max_seq or 0))
    lowering = lowered(max(scopes.stated_bitwidth(command), least_width))
    problem = lowering.problem(like)
    if not problem.may_widen:
        return problem
    needed, literal = lowering.integers.widest_literal
    if literal:
        _check_width(needed, literal)
    if "atom" in problem.operators and "count" in problem.build.operators():
        from alloy_kernel.logic.room import stored_count_width

        needed = max(needed, min(stored_count_width(problem), _WIDEST_AT_FIRST))
    return lowered(needed).problem(like) if needed > problem.scopes.bitwidth else problem


def _check_width(bitwidth: int, span: Span) -> None:
    if bitwidth > scopes.WIDEST:
        raise AlloyError.at(
            "scope-too-large",
            span,
            f"This needs integers of {bitwidth} bits, and the limit is {scopes.WIDEST}.",
            "State a width, such as `for 3 but 4 Int`: numbers are still computed exactly.",
        )


class _Lowering:
    def __init__(
        self,
        module: Module,
        command: Command,
        integers: Integers,
        itemize: bool,
        as_system: AsSystem | None,
        named: frozenset[Sig],
        unrolling: Unrolling | None,
        arguments: frozenset[Var],
    ) -> None:
        self._module, self._command, self.integers = module, command, integers
        self._build, self._bitwidth = integers.build, integers.bitwidth
        self._unrolling = unrolling
        self._as_system, self._system = as_system, as_system or AsSystem()
        self._limits, self._exact = scopes.derive_limits(module, command)
        if itemize:
            self._limits, self._exact = scopes.loosen(command, self._limits, self._exact)
        self._atoms = Atoms(module, self._limits, self._exact, itemize, named)
        self._declarations = Declarations(module, integers, self._atoms, itemize, unrolling)
        self._expressions = self._declarations.expressions
        every_atom = self._declarations.every_atom
        self._skolemizer = Skolemizer(
            self._expressions, every_atom, self._atoms_in, itemize, as_system is not None, arguments
        )
        self._constraints = list(self._declarations.constraints(self._limits, self._exact))
        self._skolemizer.marks_steps = as_system is not None
        self._add_appended_facts()
        self._add_facts()
        self._fact_skolems = len(self._skolemizer.skolems)
        self._skolemizer.marks_steps = False
        self._add_command()
        self._measure = self._add_objective()

    def _atoms_in(self, type_: Type) -> int:
        return sum(self._limits.get(product[0], 1 << self._bitwidth) for product in type_.products)

    def _add_appended_facts(self) -> None:
        declarations = self._declarations
        built_in = {order.fact for order in self._atoms.pinned}
        for sig in self._module.sigs:
            for fact in sig.facts:
                if fact in built_in:
                    continue
                site = Site(declarations.frame_of(sig), "")
                for span, formula in self._skolemizer.each_state(fact, site):
                    rule = self._build.always(declarations.for_each(sig, formula))
                    self._constraints.append(Constraint("appended-fact", sig, span, rule))

    def _add_facts(self) -> None:
        build = self._build
        for fact in self._module.facts:
            is_step = fact is self._system.step
            site = Site(SlotFrame({}), "", when="often" if is_step else "now")
            for span, formula in self._skolemizer.parts(fact.body, site):
                rule = build.always(build.step(formula)) if is_step else formula
                self._constraints.append(Constraint("fact", fact, span, rule))

    def _add_command(self) -> None:
        command = self._command
        owner = "" if "$" in command.label else command.label.rpartition("/")[2]
        site = Site(SlotFrame({}), owner, positive=command.kind == "run")
        for span, formula in self._skolemizer.parts(command.formula, site):
            kind: Kind = "premise" if formula in self._skolemizer.premises else "command"
            self._constraints.append(Constraint(kind, command, span, formula))

    def _add_objective(self) -> Term | None:
        if (objective := self._command.objective) is None:
            return None
        witnesses = self._skolemizer.skolems[self._fact_skolems :]
        number, rule = lower_objective(objective, self._expressions, witnesses)
        self._constraints.append(Constraint("command", self._command, objective.number.span, rule))
        return number

    def _two_valued(self, rule: Constraint) -> Constraint:
        if not rule.formula.flags & PARTIAL:
            return rule
        is_negated = rule.owner is self._command and self._command.is_assertion
        reading = REFUTING if is_negated or rule.owner in self._system.violations else SURELY
        return replace(rule, formula=self._definedness.read(rule.formula, reading))

    @cached_property
    def _definedness(self) -> Definedness:
        return Definedness(self._build)

    def problem(self, like: Scopes | None) -> Problem:
        module, command, build = self._module, self._command, self._build
        names: list[Sig | Field] = [*module.sigs, *module.fields]
        is_temporal = (
            self._expressions.saw_time
            or any(name.is_var for name in names)
            or bool(like and like.steps)
        )
        used = Scopes(
            self._limits,
            self._exact,
            "exact" if self.integers.exact else "wrap",
            self._bitwidth,
            scopes.longest_sequence(command, self._bitwidth),
            scopes.string_atoms(
                command, [*(like.strings if like else ()), *self._expressions.strings]
            ),
            scopes.trace_lengths(command, is_temporal),
            unrolling=self._unrolling,
            widened=self._bitwidth > scopes.stated_bitwidth(command),
        )
        skolems, classes = self._skolemizer.skolems, self._atoms.interchangeable()
        rules = [self._two_valued(r) for r in self._constraints if r.formula is not build.true]
        premises = (self._definedness.read(each, REFUTING) for each in self._skolemizer.premises)
        return Problem(
            build,
            module,
            command,
            used,
            self._atoms.count,
            classes,
            surplus_atoms(self._atoms, classes),
            {name: self._declarations.meaning(name) for name in names},
            rules,
            witnesses=skolems[self._fact_skolems :],
            skolems=skolems[: self._fact_skolems],
            operators=self.integers.operators,
            in_binary=self.integers.in_binary,
            as_system=self._as_system,
            premises=set(conjuncts(premises)),
            places=self.integers.places,
            measure=self._measure,
            recurs_freely=self._expressions.unroller.is_unbounded,
        )
