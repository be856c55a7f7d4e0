"""An algorithm as Alloy predicates, and what is to be asked of them."""

from dataclasses import dataclass, field
from typing import NamedTuple

from alloy_kernel.pluscal.parse.algorithm import Algorithm
from alloy_kernel.pluscal.parse.labels import Step
from alloy_kernel.pluscal.parse.pluscal_tree import AstNode
from alloy_kernel.pluscal.translate.control import Control
from alloy_kernel.pluscal.translate.step_predicates import Line
from alloy_kernel.pluscal.translate.tla.tla_temporal import Duty
from alloy_kernel.pluscal.translate.translation_context import Capacity, TlaContext
from alloy_kernel.pluscal.translate.values.constants import Constant
from alloy_kernel.pluscal.translate.values.tla_value import Check
from alloy_kernel.systems.cycles import Fairness


class Move(NamedTuple):
    """One process taking one of its steps."""

    process: int  # its place in `Translation.threads`
    step: Step
    formula: str


class Thread(NamedTuple):
    """One running process."""

    name: str
    control: Control
    identity: Constant | None


class RunFailure(NamedTuple):
    """A runtime check of the algorithm. `formula` holds in the states where it fails."""

    check: Check
    formula: str
    step: Step | None = None  # where it is, unless in an invariant or at the start
    invariant: str | None = None


class Property(NamedTuple):
    formula: str
    duties: list[Duty]


@dataclass
class Translation:
    """`lines` holds the predicates. The formulas are Alloy text that calls them."""

    algorithm: Algorithm
    context: TlaContext
    room: Capacity
    fields: list[str] = field(default_factory=list)  # of `State`
    lines: list[Line] = field(default_factory=list)
    threads: list[Thread] = field(default_factory=list)
    moves: list[Move] = field(default_factory=list)
    enabled: list[str] = field(default_factory=list)  # for each step, that some process can take it
    invariants: dict[AstNode, str] = field(default_factory=dict)
    properties: dict[str, Property] = field(default_factory=dict)  # `Termination` among them
    helpers: list[str] = field(default_factory=list)  # these two as in `Claims`
    skipped: dict[str, str] = field(default_factory=dict)
    failures: list[RunFailure] = field(default_factory=list)
    failures_at_start: list[RunFailure] = field(default_factory=list)
    fairness: list[Fairness] = field(default_factory=list)
    assumptions: dict[AstNode, str] = field(default_factory=dict)

    @property
    def fault_count(self) -> int:
        """The failures and then the invariants are the first goals of the listing."""
        return len(self.failures) + len(self.invariants)
