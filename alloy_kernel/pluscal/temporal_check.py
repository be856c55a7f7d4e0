"""Decides temporal properties: the usual forms on the listed states, and others by a proof."""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal, NamedTuple

from alloy_kernel.diagnostics import EngineBug
from alloy_kernel.instances.evaluator import Evaluator
from alloy_kernel.logic.switches import SWITCHES
from alloy_kernel.pluscal.translate.tla.tla_temporal import Duty
from alloy_kernel.pluscal.translate.translation import Translation
from alloy_kernel.pluscal.translate.values.tla_value import Check
from alloy_kernel.sat.solving.watch import OutOfTime
from alloy_kernel.search.options import Effort, Options, Undecided
from alloy_kernel.search.working import working
from alloy_kernel.semantics.typed import Claim, Command, Module, Scope
from alloy_kernel.systems.cycles import GraphLasso, fair_lasso
from alloy_kernel.systems.further_states import FurtherStates
from alloy_kernel.systems.reachability import Reached
from alloy_kernel.systems.reachable import StateSpace
from alloy_kernel.systems.strategy import solve

_EFFORT = Effort(conflicts=600_000, work=20_000_000)  # for each proof, with no time limit


class BreakingRun(NamedTuple):
    kind: Literal["safety", "liveness"]
    path: list[int]
    loop: int
    check: Check | None  # that an action fails on its last step


class Properties:
    """The listing is to test each state against `tests`, and label each step with `steps`."""

    def __init__(
        self, translation: Translation, module: Module, claim: Callable[[str], Claim]
    ) -> None:
        self._translation, self._module, self._claim = translation, module, claim
        duties = [duty for each in translation.properties.values() for duty in each.duties]
        self.steps = [each.trigger for each in duties if each.kind == "step"]
        marks = (d.marks for d in duties if d.kind in ("state", "run"))
        self.tests = list(dict.fromkeys(mark for own in marks for mark in own))

    def counterexample(
        self, name: str, reached: Reached, options: Callable[[], Options]
    ) -> BreakingRun | None:
        """None if the property holds. Raises `Undecided` if a proof does not finish."""
        space, doubt, duties = reached.space, None, self._translation.properties[name].duties
        for duty in duties:
            # What a finite run can break is broken whether or not that run can go on fairly.
            fair = "" if duty.is_safety else " and fairness"
            claim = self._claim(f"init and always (step or stutter){fair} and not ({duty.formula})")
            try:
                if space.is_complete and duty.kind != "other" and SWITCHES.reads_listed_runs:
                    lasso = self._listed(duty, space)
                else:
                    lasso = self._proved(name, claim, space, options())
            except (Undecided, OutOfTime) as reason:
                doubt = reason
                continue
            if lasso and Evaluator(reached.trace(*lasso)).value(claim.body) is False:
                raise EngineBug(f"The run that should break `{name}` does not, or is not fair.")
            if lasso:
                return BreakingRun("safety" if duty.is_safety else "liveness", *lasso, duty.check)
        if doubt:
            raise doubt
        is_liveness = not all(each.is_safety for each in duties)
        if is_liveness and not self._has_fair_run(space, options):
            raise Undecided("No fair run stays within the constraint, so none could be tested.")
        return None

    def _has_fair_run(self, space: StateSpace, options: Callable[[], Options]) -> bool:
        """Without a constraint, every run of PlusCal can go on fairly."""
        if not self._translation.algorithm.constraints:
            return True
        if space.is_complete:
            inside = set(range(len(space.states))) - space.outside
            return bool(
                fair_lasso(space, space.initial, inside, inside, self._translation.fairness)
            )
        claim = self._claim("init and always (step or stutter) and fairness")
        return bool(self._proved("fair", claim, space, options()))

    def _listed(self, duty: Duty, space: StateSpace) -> GraphLasso | None:
        translation = self._translation
        if duty.kind == "step":
            bit = 1 << len(translation.moves) + self.steps.index(duty.trigger)
            steps = ((a, b) for a, own in enumerate(space.successors) for b in own if own[b] & bit)
            path = next(([*space.path_to(a), b] for a, b in steps), None)
            return GraphLasso(path, len(path) - 1) if path else None
        first = translation.fault_count
        starts, among, again = (space.hits[first + self.tests.index(each)] for each in duty.marks)
        starts = [state for state in starts if not (duty.at_start and space.depths[state])]
        if duty.kind == "state":
            return GraphLasso(space.path_to(starts[0]), space.depths[starts[0]]) if starts else None
        return fair_lasso(space, starts, {*among} - space.outside, {*again}, translation.fairness)

    def _proved(
        self, name: str, claim: Claim, space: StateSpace, options: Options
    ) -> GraphLasso | None:
        """The width can be stated, since it is known that no number overflows."""
        scope = Scope(bitwidth=self._translation.room.width, min_steps=1, unbounded_steps=True)
        command = Command(name, "run", claim.span, claim.body, scope)
        answer = solve(
            self._module, command, replace(options, effort=None if options.timeout else _EFFORT)
        )
        if answer.outcome == "undecided":
            limit = "time limit" if options.timeout else "effort allowed"
            raise Undecided(
                f"The proof{' past it' * bool(space.stopped)} did not finish within the {limit}."
            )
        if answer.trace is None:
            return None
        watch = options.started_watch()
        with working(command, watch):
            return GraphLasso(*FurtherStates(space, watch).add_lasso(answer.trace))
