"""Lowers a command, with its module's declarations and facts, to a problem."""

from __future__ import annotations

from dataclasses import replace

from alloy_kernel.diagnostics import AlloyError, Span
from alloy_kernel.instances.trace import Ints, Scopes
from alloy_kernel.logic import scopes
from alloy_kernel.logic.atoms import Atoms
from alloy_kernel.logic.builder import Builder
from alloy_kernel.logic.declarations import Declarations
from alloy_kernel.logic.definedness import Definedness
from alloy_kernel.logic.expressions import Frame
from alloy_kernel.logic.integers import Integers
from alloy_kernel.logic.problem import Constraint, Problem
from alloy_kernel.logic.skolems import Place, Skolemizer
from alloy_kernel.logic.terms import PARTIAL
from alloy_kernel.semantics.typed import Command, Field, Module, Sig, Type


def lower(
    module: Module,
    command: Command,
    ints: Ints,
    least_width: int = 0,
    like: Scopes | None = None,
    itemize: bool = False,
) -> Problem:
    """With `like`, there are at least the integers, strings and steps of those scopes.

    With `itemize`, any constraint but the "structure" can be left out, to find a conflict.
    """
    bitwidth = max(scopes.stated_bitwidth(command), least_width, like.bitwidth if like else 0)
    lowering = _Lowering(module, command, ints, bitwidth, itemize)
    needed, literal = lowering.integers.widest_literal
    if ints == "exact" and command.scope.bitwidth is None and literal and needed > bitwidth:
        check_width(needed, literal)
        lowering = _Lowering(module, command, ints, needed, itemize)
    return lowering.problem(like)


def check_width(bitwidth: int, span: Span) -> None:
    if bitwidth > scopes.WIDEST:
        raise AlloyError.at(
            "scope-too-large",
            span,
            f"This needs integers of {bitwidth} bits, and the limit is {scopes.WIDEST}.",
            "State a width, such as `for 3 but 4 Int`: numbers are still computed exactly.",
        )


class _Lowering:
    def __init__(
        self, module: Module, command: Command, ints: Ints, bitwidth: int, itemize: bool
    ) -> None:
        self._module, self._command, self._ints, self._bitwidth = module, command, ints, bitwidth
        self._limits, self._exact = scopes.derive_limits(module, command)
        if itemize:
            self._limits, self._exact = scopes.loosen(command, self._limits, self._exact)
        self._atoms = Atoms(module, self._limits, self._exact, pooled=itemize)
        self._build = Builder()
        self.integers = Integers(self._build, bitwidth, ints == "exact")
        self._declarations = Declarations(module, self._build, self.integers, self._atoms, itemize)
        self._expressions = self._declarations.expressions
        every_atom = self._declarations.every_atom
        self._skolemizer = Skolemizer(self._expressions, every_atom, self._atoms_in, itemize)
        self._constraints = list(self._declarations.constraints(self._limits, self._exact))
        self._add_appended_facts()
        self._add_facts()
        self._fact_skolems = len(self._skolemizer.skolems)
        self._add_command()

    def _atoms_in(self, type_: Type) -> int:
        return sum(self._limits.get(product[0], 1 << self._bitwidth) for product in type_.products)

    def _add_appended_facts(self) -> None:
        declarations = self._declarations
        built_in = {order.fact for order in self._atoms.pinned}
        for sig in self._module.sigs:
            for fact in sig.facts:
                if fact in built_in:
                    continue
                place = Place(declarations.frame_of(sig), "", when="often")
                for span, formula in self._skolemizer.parts(fact, place):
                    rule = self._build.always(declarations.for_each(sig, formula))
                    self._constraints.append(Constraint("appended-fact", sig, span, rule))

    def _add_facts(self) -> None:
        for fact in self._module.facts:
            for span, formula in self._skolemizer.parts(fact.body, Place(Frame({}), "")):
                self._constraints.append(Constraint("fact", fact, span, formula))

    def _add_command(self) -> None:
        command = self._command
        owner = "" if "$" in command.label else command.label.rpartition("/")[2]
        place = Place(Frame({}), owner, positive=command.kind == "run")
        for span, formula in self._skolemizer.parts(command.formula, place):
            self._constraints.append(Constraint("command", command, span, formula))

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
            self._ints,
            self._bitwidth,
            scopes.longest_sequence(command, self._bitwidth),
            scopes.string_atoms(
                command, [*(like.strings if like else ()), *self._expressions.strings]
            ),
            scopes.trace_lengths(command, is_temporal),
            widened=self._bitwidth > scopes.stated_bitwidth(command),
        )
        surely = Definedness(build).surely
        constraints = [
            replace(rule, formula=surely(rule.formula)) if rule.formula.flags & PARTIAL else rule
            for rule in self._constraints
            if rule.formula is not build.true
        ]
        skolems = self._skolemizer.skolems
        return Problem(
            module,
            command,
            used,
            self._atoms.count,
            self._atoms.interchangeable(),
            {name: self._declarations.meaning(name) for name in names},
            constraints,
            witnesses=skolems[self._fact_skolems :],
            skolems=skolems[: self._fact_skolems],
            operators=self.integers.operators,
        )
