"""Side questions about a command, each put to the solver with a small, fixed effort."""

from dataclasses import replace

from alloy_kernel.diagnostics import AlloyError
from alloy_kernel.instances.trace import Ints, Trace
from alloy_kernel.search.answer import Answer
from alloy_kernel.search.options import Effort, Options
from alloy_kernel.search.rewriting import negation
from alloy_kernel.semantics.typed import Command, Expr, Module, Scope
from alloy_kernel.systems.strategy import solve

_WORK_FOR_A_HINT = 20_000  # a few hundredths of a second
WORK_TO_ASK = 1_000  # what lowering and starting the solver are worth


class Inquiry:
    """Questions in the setting of an answer. `found` holds the instances that they gave.

    The effort's conflicts are for each question, and its work is for all of them together.
    """

    def __init__(self, answer: Answer, effort: Effort) -> None:
        self.module = answer.module
        self.command = answer.command
        self.scopes = answer.scopes
        self.found: list[Trace] = []
        self._timeout, self._memory = answer.options.timeout, answer.options.memory
        self._effort = effort
        self._costs: list[int] = []

    @property
    def options(self) -> Options:
        left = self._effort._replace(work=self._effort.work - sum(self._costs))
        return Options(self.scopes.ints, self._timeout, effort=left, memory=self._memory)

    @property
    def can_afford_hint(self) -> bool:
        """Whether one more question, a little dearer than the others, is cheap enough."""
        return sum(self._costs) + 1.5 * max(self._costs, default=0) < _WORK_FOR_A_HINT

    def run(self, formula: Expr) -> Command:
        """A `run` of another formula among the same atoms."""
        command = replace(self.command, expect=None)
        if any(stated.up_to is not None for stated in command.scope.sigs):
            # Along a scope range only a check goes on until it finds something.
            return replace(command, kind="check", formula=negation(formula), is_search=True)
        return replace(command, kind="run", formula=formula)

    def ask(
        self,
        command: Command,
        scope: Scope | None = None,
        ints: Ints | None = None,
        module: Module | None = None,
    ) -> Answer | None:
        """None if the question cannot be analysed, or is not settled within the effort."""
        scope = scope or command.scope
        if self.scopes.steps and not scope.unbounded_steps:
            # The longest lassos include the shorter ones, unrolled.
            longest = scope.max_steps or self.scopes.steps[1]
            scope = replace(scope, min_steps=longest, max_steps=longest)
        command = replace(command, scope=scope)
        options = replace(self.options, ints=ints or self.scopes.ints)
        try:
            answer = solve(module or self.module, command, options, like=self.scopes)
        except AlloyError:
            self._costs.append(WORK_TO_ASK)
            return None
        self._costs.append(WORK_TO_ASK + answer.work)
        self.found += [answer.trace] if answer.trace else []
        return None if answer.outcome == "undecided" else answer
