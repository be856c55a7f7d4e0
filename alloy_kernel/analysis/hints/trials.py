"""Tests edited answers: first on the instances found so far, and only then with the solver."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from alloy_kernel.analysis.equivalence import Differences, Reference
from alloy_kernel.analysis.inquiry import WORK_TO_ASK
from alloy_kernel.diagnostics import AlloyError
from alloy_kernel.instances.evaluation.code import Bindings
from alloy_kernel.instances.evaluator import Evaluator
from alloy_kernel.instances.trace import Trace
from alloy_kernel.search.options import Effort, Options, Undecided
from alloy_kernel.semantics.typed import Expr, Function

_FOR_A_COMPARISON = Effort(conflicts=20_000, work=200_000)
_SOLVER_WORK = 300_000
_EVALUATOR_WORK = 400_000
_WORK_TO_EVALUATE = 10  # a formula, beside one for each turn of its loops


class Spent(Exception):
    """The effort is used up."""


class _Sample(NamedTuple):
    evaluator: Evaluator
    arguments: Bindings
    is_allowed: bool  # by the reference


class Trials:
    """Formulas may name the parameters of `answer`. Every method may raise `Spent`."""

    def __init__(self, reference: Reference, answer: Function, options: Options) -> None:
        self._reference, self._answer = reference, answer
        self._options = replace(options, timeout=None, effort=_FOR_A_COMPARISON)
        self._samples: list[_Sample] = []
        self._solver_work = self._evaluator_work = 0

    def is_correct(self, formula: Expr) -> bool:
        """Whether it is marked correct."""
        if self.misses(formula, True) or self.misses(formula, False):
            return False
        found = self.compare(formula)
        return found is not None and found.allowed.outcome == found.refused.outcome == "unsat"

    def is_trivial(self) -> bool:
        """Whether the answer is shown to allow everything in the exercise's scope, or nothing."""
        with suppress(Undecided, AlloyError):
            return self._reference.is_trivial(self._answer, self._answer.span, self._options)
        return False

    def misses(self, formula: Expr, is_allowed: bool) -> bool:
        """Whether it refuses a known instance that is allowed, or allows one that is not."""
        for index, sample in enumerate(self._samples):
            if sample.is_allowed == is_allowed and self._is_wrong(formula, sample):
                # The next edit is much like this one, and will likely fail in the same way.
                self._samples.insert(0, self._samples.pop(index))
                return True
        return False

    def count_misses(self, formula: Expr) -> int:
        return sum(self._is_wrong(formula, sample) for sample in self._samples)

    def compare(self, formula: Expr) -> Differences | None:
        """The comparison that marks answers. Its instances are kept. None if past a limit."""
        if self._solver_work > _SOLVER_WORK:
            raise Spent
        edited = replace(self._answer)
        edited.body = formula
        self._solver_work += 2 * WORK_TO_ASK
        try:
            found = self._reference.compare(edited, self._answer.span, self._options)
        except AlloyError:  # its message could quote the reference
            return None
        for search, is_allowed in ((found.allowed, False), (found.refused, True)):
            is_settled = search.outcome != "undecided"
            self._solver_work += search.work if is_settled else _FOR_A_COMPARISON.work
            if search.trace:
                self._keep(search.trace, is_allowed)
        return found

    def _keep(self, trace: Trace, is_allowed: bool) -> None:
        values = {each.variable: each.value for each in trace.witnesses}
        pairs = list(zip(self._answer.variables, self._reference.predicate.variables, strict=True))
        if all(theirs in values for _, theirs in pairs):
            evaluator = Evaluator(replace(trace, witnesses=()))
            evaluator.world.tick, evaluator.world.counts_ticks = self._tick, True
            arguments: Bindings = {own: values[theirs] for own, theirs in pairs}
            self._samples.insert(0, _Sample(evaluator, arguments, is_allowed))

    def _is_wrong(self, formula: Expr, sample: _Sample) -> bool:
        self._tick(_WORK_TO_EVALUATE)
        return bool(sample.evaluator.value(formula, dict(sample.arguments))) != sample.is_allowed

    def _tick(self, work: int = 1) -> None:
        self._evaluator_work += work
        if self._evaluator_work > _EVALUATOR_WORK:
            raise Spent
