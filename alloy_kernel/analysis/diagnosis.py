"""Blames a pitfall only if curing it gives an instance, and the other cures alone give none."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby, product
from typing import NamedTuple

from alloy_kernel.analysis import pitfalls
from alloy_kernel.analysis.inquiry import Inquiry
from alloy_kernel.analysis.larger_scopes import MOST_GROWTH, grown
from alloy_kernel.analysis.pitfalls import EmptyOrder, FewStrings, OverUniv, Pitfall, Starved
from alloy_kernel.diagnostics import AlloyError
from alloy_kernel.search.parcels import StandIns, packed, unpacked
from alloy_kernel.search.rewriting import reached
from alloy_kernel.semantics import typed
from alloy_kernel.semantics.typed import Command, Scope


class Diagnosis(NamedTuple):
    pitfalls: tuple[Pitfall, ...]
    scope: Scope | None = None  # to state in place of the command's
    is_cured: bool = True  # with that scope, and each `OverUniv` narrowed, something was found


class _Trial(NamedTuple):
    cures: Sequence[Pitfall]
    more: int  # atoms, for each cure that adds some
    growth: int  # of every other scope


class _Unsettled(Exception):
    """The effort ran out."""


def diagnose(inquiry: Inquiry, command: Command, is_pass: bool) -> Diagnosis | None:
    """For a command that found nothing. Of a pass, only what is left with no atom is suspect."""
    suspects = list(pitfalls.in_scope(inquiry.module, command, inquiry.scopes))
    if is_pass:
        suspects = list(filter(_leaves_no_atom, suspects))
    else:
        suspects += pitfalls.in_formulas(inquiry.module, command)
    with suppress(_Unsettled, AlloyError):
        if suspects and (found := _Trials(inquiry, command).diagnosis(suspects, not is_pass)):
            return found
    certain = tuple(each for each in suspects if isinstance(each, EmptyOrder))
    return Diagnosis(certain, is_cured=False) if certain else None


def _leaves_no_atom(pitfall: Pitfall) -> bool:
    if isinstance(pitfall, Starved):
        return not pitfall.left
    return isinstance(pitfall, FewStrings) and not pitfall.literals


class _Trials:
    def __init__(self, inquiry: Inquiry, command: Command) -> None:
        self._inquiry, self._command, self._module = inquiry, command, inquiry.module
        self._known: dict[object, bool] = {(command.scope, ()): False}

    def diagnosis(self, cures: list[Pitfall], may_grow: bool) -> Diagnosis | None:
        """Each kind is tried alone too, since a needless cure can itself keep instances out."""
        kinds = [list(alike) for _, alike in groupby(cures, type)]
        for more in self._amounts():
            for growth, some in product((0, more)[: 1 + may_grow], [cures, *kinds]):
                if self._finds(trial := _Trial(some, more, growth)):
                    return self._blamed(trial)
            if not self._inquiry.can_afford_hint:
                break
        return None

    def _amounts(self) -> list[int]:
        nodes = reached(self._module, self._command)
        numbers = {node.value for node in nodes if isinstance(node, typed.Number)}
        numbers |= {1, 2, 3, *self._inquiry.scopes.limits.values()}
        return sorted(number for number in numbers if 0 < number <= MOST_GROWTH)

    def _blamed(self, trial: _Trial) -> Diagnosis | None:
        for cure in trial.cures:
            rest = trial._replace(cures=[each for each in trial.cures if each is not cure])
            if self._finds(rest):
                trial = rest
            elif isinstance(cure, Starved) and self._finds(rest, fed=cure):
                return None  # the parent was too small, whoever had its atoms
        if not trial.cures:
            return None
        if self._finds(trial._replace(growth=0)):
            trial = trial._replace(growth=0)
        scope = self._cured(trial).scope
        return Diagnosis(tuple(trial.cures), None if scope == self._command.scope else scope)

    def _cured(self, trial: _Trial) -> Command:
        command = self._command
        if trial.growth:
            scope = grown(command.scope, self._inquiry.scopes, trial.growth, exact_too=False)
            command = replace(command, scope=scope)
        for cure in trial.cures:
            scope = pitfalls.cured_scope(cure, self._module, command, trial.more)
            command = replace(command, scope=scope)
        return command

    def _finds(self, trial: _Trial, fed: Starved | None = None) -> bool:
        command = self._cured(trial)
        if fed:
            scope = pitfalls.fed_scope(fed, self._module, command, trial.more)
            command = replace(command, scope=scope)
        narrowed = tuple(each for each in trial.cures if isinstance(each, OverUniv))
        if (key := (command.scope, narrowed)) not in self._known:
            stand_ins: StandIns = {n: each.narrowed(n) for each in narrowed for n in each.nodes}
            module = self._module
            if stand_ins:
                module, command = unpacked(packed(module, command, stand_ins))
            if (answer := self._inquiry.ask(command, module=module)) is None:
                raise _Unsettled
            self._known[key] = answer.outcome == "sat"
        return self._known[key]
