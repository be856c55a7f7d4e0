"""The report on a search of the reachable states that met a limit, and has no state to show."""

from __future__ import annotations

from dataclasses import replace
from typing import cast

from alloy_kernel.instances.trace import Ints
from alloy_kernel.logic.lower import lower
from alloy_kernel.logic.problem import AsSystem
from alloy_kernel.search.rewriting import conjunction
from alloy_kernel.semantics.typed import Command, Module
from alloy_kernel.systems.reachable import StateSpace
from alloy_kernel.systems.state_variables import Cells, State
from alloy_kernel.text.state_report import StateGraph, StateReport


class _NoStates(StateSpace):
    def __init__(self, reason: str) -> None:
        super().__init__(cast(Cells, None), goals=0)  # cells are only for reading a state
        self.stopped = reason

    def configurations(self) -> dict[State, set[State]]:
        return {}


def unsearched_report(
    module: Module, command: Command, ints: Ints, subject: str, reason: str
) -> StateReport:
    """Its scopes are those that the command and the signatures give, before any widening."""
    nothing = replace(command, kind="run", formula=conjunction(command.span, []))
    scopes = lower(replace(module, facts=[]), nothing, ints, as_system=AsSystem()).scopes
    graph = StateGraph(_NoStates(reason), lambda state: {}, lambda source, target: [], {})
    return StateReport(command, "undecided", subject, [reason], scopes, graph, reason=reason)
