"""The public `Model`, `Result` and `Instance`. They only delegate, and import lazily."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from alloy_kernel.diagnostics import Diagnostic, Source, Span
from alloy_kernel.sat.solving.watch import timing
from alloy_kernel.search.options import MOST_COUNTED, Options, Undecided

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from pyvis.network import Network

    from alloy_kernel.analysis.evidence import Evidence
    from alloy_kernel.analysis.explanation import Examined, Explanation
    from alloy_kernel.analysis.hints.hint import Hint
    from alloy_kernel.analysis.why import Reason
    from alloy_kernel.instances.trace import Ints, Scopes, Trace, Tuples
    from alloy_kernel.java.java_tests import JavaTests
    from alloy_kernel.pictures.viewer import Viewer
    from alloy_kernel.search.answer import Answer, Outcome
    from alloy_kernel.search.cost import Cost
    from alloy_kernel.search.counting import Tally
    from alloy_kernel.search.options import Move, Progress
    from alloy_kernel.semantics.typed import Command, Module, Scope, Sense
    from alloy_kernel.systems.induction.table import Table
    from alloy_kernel.systems.steps import TraceStep
    from alloy_kernel.text.state_report import ExampleReport, LogReport, StateReport


def load(path: str | os.PathLike[str]) -> Model:
    """Read an `.als` or `.md` file."""
    from alloy_kernel.syntax.model_files import read_model

    start_solver()
    file = read_model(Path(path))
    return _from_source(file.source, file.warnings)


def parse(text: str) -> Model:
    """Read a model from a string. What it opens is looked for in the working directory."""
    start_solver()
    return _from_source(Source("model", text))


def hint(
    exercises: str | os.PathLike[str], name: str, answer: str, *, timeout: float | None = None
) -> Hint:
    """All that `%hint` says of an answer to an exercise in that file. `timeout` is for the mark."""
    from alloy_kernel.analysis.hints.hint import hint_from_file

    start_solver()
    return hint_from_file(Path(exercises), name, Source("answer", answer), Options(timeout=timeout))


def check_pluscal(
    text: str | os.PathLike[str],
    arguments: str = "",
    *,
    config: str | os.PathLike[str] | None = None,
    timeout: float | None = None,
    memory: int | None = None,
    limit: int | None = None,
) -> Result:
    """What `%%pluscal arguments` says of an algorithm's text, or `exec` of a path to a `.tla`."""
    from alloy_kernel.pluscal.parse.tla_modules import whole_file

    start_solver()
    settings = None if config is None else Path(config)
    if isinstance(text, str):
        given = Source("arguments", arguments).whole
        body = Source("algorithm", text).whole
        directives = whole_file(settings) if settings else None
        exploration = Exploration.of_algorithm(given, body, config=directives)
    else:
        exploration = Exploration.of_module(Path(text), settings, arguments)
    result = exploration.search(timeout=timeout, limit=limit, memory=memory)
    result.warnings = exploration.warnings
    return result


def start_solver() -> None:
    """Start the solver process without waiting for it, so that the first command finds it ready."""
    from alloy_kernel.sat.solving.process import start_ahead

    start_ahead()


def _from_source(source: Source, warnings: Sequence[Diagnostic] = ()) -> Model:
    from alloy_kernel.semantics.resolve import resolve_source

    return Model(resolve_source(source, warnings))


class Model:
    """A well-formed module and its commands."""

    def __init__(self, module: Module) -> None:
        self.module = module

    @property
    def commands(self) -> list[Command]:
        return self.module.commands

    @property
    def warnings(self) -> list[Diagnostic]:
        return self.module.warnings

    @cached_property
    def facts(self) -> list[Span]:
        """The facts in force, a signature's own too, but not the library's."""
        from alloy_kernel.semantics.resolve import opened_sources

        own = {each.span.source for each in self.module.namespace.paragraphs}
        own.update(opened_sources(self.module))
        appended = (fact for sig in self.module.sigs for fact in sig.facts)
        spans = dict.fromkeys(each.span for each in [*self.module.facts, *appended])
        return [span for span in spans if span.source in own]

    def solve(
        self,
        command: int | str | Command = 0,
        *,
        ints: Ints = "exact",
        timeout: float | None = None,
        memory: int | None = None,
        progress: Callable[[Progress], None] | None = None,
        minimize: str | None = None,
        maximize: str | None = None,
    ) -> Result:
        """Solve a command given by its index, its label, or the text of a new one.

        With a number to `minimize` or `maximize`, an interrupt may be a `BestSoFar`.
        """
        from alloy_kernel.search.answer import Interrupted
        from alloy_kernel.semantics.objectives import with_objective
        from alloy_kernel.semantics.resolve import find_command
        from alloy_kernel.systems.strategy import solve

        warnings: list[Diagnostic] = []
        if isinstance(command, int | str):
            command = find_command(self.module, command, warnings)
        if minimize is not None and maximize is not None:
            raise ValueError("give minimize or maximize, not both")
        if (number := maximize if minimize is None else minimize) is not None:
            if not isinstance(number, str):
                raise ValueError(f'the number must be Alloy text, such as "#A", not {number!r}')
            sense: Sense = "maximize" if minimize is None else "minimize"
            command = with_objective(self.module, command, sense, Source(sense, number), warnings)
        options = Options(ints, timeout, progress, memory=memory)
        try:
            return Result(self, solve(command.module or self.module, command, options), warnings)
        except Interrupted as stop:
            raise BestSoFar(Result(self, stop.answer, warnings)) from None

    def prove(
        self,
        command: int | str | Command = 0,
        *,
        ints: Ints = "exact",
        timeout: float | None = None,
        memory: int | None = None,
        progress: Callable[[Progress], None] | None = None,
    ) -> Result:
        """Solve a command for traces of any length, as `1.. steps` asks."""
        from alloy_kernel.semantics.resolve import find_command
        from alloy_kernel.systems.strategy import for_any_length

        warnings: list[Diagnostic] = []
        if isinstance(command, int | str):
            command = find_command(self.module, command, warnings)
        command = for_any_length(self.module, command)
        result = self.solve(command, ints=ints, timeout=timeout, memory=memory, progress=progress)
        result.warnings = warnings
        return result

    def deepen(
        self,
        command: int | str | Command = 0,
        *,
        ints: Ints = "exact",
        timeout: float | None = None,
        memory: int | None = None,
        progress: Callable[[Progress], None] | None = None,
    ) -> Deepening:
        """Raise a command's scope until it finds something, or for `timeout` (10) seconds."""
        from alloy_kernel.analysis.deepening import deepen
        from alloy_kernel.semantics.resolve import find_command

        if isinstance(command, int | str):
            command = find_command(self.module, command)
        answer, cleared, reason = deepen(
            command.module or self.module, command, Options(ints, timeout, progress, memory=memory)
        )
        return Deepening(Result(self, answer), cleared, reason)

    def states(
        self,
        request: str,
        *,
        ints: Ints = "exact",
        timeout: float | None = None,
        memory: int | None = None,
        limit: int | None = None,
    ) -> Result:
        """What `%states request` says, for a request such as "init step safe for 3"."""
        span = Source("request", request).whole
        return Exploration.of_model(self, span).search(ints, timeout, limit, memory=memory)

    def induct(
        self,
        request: str,
        *,
        ints: Ints = "exact",
        timeout: float | None = None,
        memory: int | None = None,
    ) -> Result:
        """What `%induct request` says, for a request such as "init step safe for 3"."""
        span = Source("request", request).whole
        return Exploration.of_induction(self, span).search(ints, timeout, memory=memory)

    def testgen(
        self,
        system: str = "",
        *,
        package: str = "model",
        name: str | None = None,
        refusals: bool = False,
        counterexample: int | str | Command | None = None,
        limit: int | None = None,
        ints: Ints = "exact",
        timeout: float | None = None,
        memory: int | None = None,
    ) -> JavaTests:
        """JUnit 5 sources for a system such as "init step for 3". May raise `Undecided`."""
        from alloy_kernel.java.java_tests import check_names, java_tests

        check_names(package, name)
        span = Source("system", system).whole
        exploration = Exploration.of_tests(self, span, refusals, counterexample, limit)
        answer = exploration.search(ints, timeout, memory=memory).answer
        if answer.outcome == "undecided":
            raise Undecided(answer.reason)
        return java_tests(answer, package, name)

    def replay(
        self,
        events: Iterable[Mapping[str, Any] | str] | str | os.PathLike[str],
        system: str | None = None,
        *,
        ints: Ints = "exact",
        timeout: float | None = None,
        memory: int | None = None,
    ) -> Result:
        """Whether the model allows a log, given as its events or as the path of its file."""
        from alloy_kernel.systems.replay.log_lines import log_file, log_of

        log = log_file(Path(events)) if isinstance(events, str | os.PathLike) else log_of(events)
        span = Source("system", system or "").whole
        exploration = Exploration.of_log(log, self, span)
        result = exploration.search(ints, timeout, memory=memory)
        result.warnings = exploration.warnings
        return result

    def example(
        self,
        text: str,
        *,
        ints: Ints = "exact",
        timeout: float | None = None,
        memory: int | None = None,
    ) -> Result:
        """Whether the model allows these atoms and tuples. The text may be a whole `%%example`."""
        span = Source("example", text).whole
        return Exploration.of_example(self, span).search(ints, timeout, memory=memory)

    def solve_all(
        self,
        executor: Executor | None = None,
        *,
        ints: Ints = "exact",
        timeout: float | None = None,
        memory: int | None = None,
    ) -> list[Result]:
        """A result for each command, in order. An executor solves them side by side."""
        if executor is None:
            return [
                self.solve(each, ints=ints, timeout=timeout, memory=memory)
                for each in self.commands
            ]
        started = [self.submit(executor, each, ints, timeout, memory) for each in self.commands]
        return [finish() for finish in started]

    def submit(
        self,
        executor: Executor,
        command: Command,
        ints: Ints,
        timeout: float | None,
        memory: int | None = None,
    ) -> Callable[[], Result]:
        """Start on a command. The function that comes back waits for its result."""
        from alloy_kernel.search.remote import submit
        from alloy_kernel.systems.strategy import solve

        module = command.module or self.module
        finish = submit(executor, solve, module, command, Options(ints, timeout, memory=memory))
        return lambda: Result(self, finish())


class BestSoFar(KeyboardInterrupt):
    """Stop came during a search for the best instance. `result` has the best that was found."""

    def __init__(self, result: Result) -> None:
        super().__init__(f"The best so far is {result.optimum}.")
        self.result = result


class Result:
    """An `Answer` for users: what costs more solving is worked out when it is first asked for."""

    def __init__(
        self,
        model: Model,
        answer: Answer,
        warnings: Sequence[Diagnostic] = (),
        report: StateReport | None = None,
    ) -> None:
        self.model = model
        self.warnings = warnings  # about a command that was given as text
        self.report = report  # the words for a search of the reachable states
        self._answer = answer
        self.command: Command = answer.command
        self.outcome: Outcome = answer.outcome
        self.reason: str | None = answer.reason
        self.scopes: Scopes = answer.scopes
        self.seconds: float = answer.seconds
        # The value of the number to minimize or maximize, and whether no instance has a better one.
        self.optimum: int | None = answer.best.value if answer.best else None
        self.is_optimal: bool = bool(answer.best and answer.best.is_proved)
        self._later: dict[str, float] = {}  # the seconds of the phases after the verdict

    @cached_property
    def _examined(self) -> Examined:
        from alloy_kernel.analysis.explanation import examine

        with timing(self._later if self._answer.is_unexamined else {}, "vacuity"):
            return examine(self._answer)

    @property
    def answer(self) -> Answer:
        """Finished: a check with no counterexample has been tested for vacuity."""
        return self._examined.answer if self._answer.has_no_counterexample else self._answer

    @property
    def is_vacuous(self) -> bool:
        """Whether this is a check with no counterexample that provably tested nothing."""
        return self.answer.pass_kind == "vacuous"

    @property
    def is_pass(self) -> bool:
        return self._answer.has_no_counterexample and not self.is_vacuous

    @property
    def count(self) -> int:
        """Of the distinct states that a search of the reachable states found."""
        return self.report.graph.space.count if self.report and self.report.graph else 0

    @property
    def depth(self) -> int:
        return self.report.graph.space.depth if self.report and self.report.graph else 0

    @property
    def induction(self) -> Table | None:
        """The table of `Model.induct`. None for any other result."""
        from alloy_kernel.systems.induction.table import Table

        states = self._answer.states
        return states if isinstance(states, Table) else None

    @property
    def replay(self) -> LogReport | None:
        """Of `Model.replay`: the `line` at fault, and the `explanation`. Otherwise None."""
        from alloy_kernel.text.state_report import LogReport

        return self.report if isinstance(self.report, LogReport) else None

    @property
    def example(self) -> ExampleReport | None:
        """Of `Model.example`: the `broken` rules, and the `explanation`. Otherwise None."""
        from alloy_kernel.text.state_report import ExampleReport

        return self.report if isinstance(self.report, ExampleReport) else None

    @property
    def facts(self) -> list[Span]:
        """The facts that the verdict rests on. Each span's `source.name` is its cell or file."""
        return self.model.facts

    @cached_property
    def instance(self) -> Instance | None:
        """The first instance, made small on first use."""
        return next(self.instances(), None)

    def instances(self) -> Iterator[Instance]:
        """Every shape once, from the first. Raises `Undecided` if time runs out on the way."""
        answer = self._answer
        alone = [answer.trace] if answer.trace and not self.report else []  # a report has its table
        traces = answer.instances.traces(answer.options) if answer.instances else alone
        rest = iter(traces)
        is_first = answer.instances and "shrinking" not in self._later
        with timing(self._later if is_first else {}, "shrinking"):
            first = list(islice(rest, 1))
        yield from (Instance(trace, self.command) for trace in chain(first, rest))

    def count_instances(
        self,
        limit: int = MOST_COUNTED,
        *,
        timeout: float | None = None,
        progress: Callable[[Progress], None] | None = None,
    ) -> Tally:
        """How many `instances()` would give; for a search of the reachable states, `count`."""
        from alloy_kernel.search.counting import Tally, count_instances

        if not isinstance(limit, int) or limit < 1:
            raise ValueError(f"limit must be a whole number from 1 up, not {limit!r}")
        if self.replay or self.example:
            return Tally(int(self.outcome == "sat"), "at least", self.reason)
        if self.induction:
            failures = sum(cell.status == "fails" for cell in self.induction.cells)
            return Tally(
                failures, "exactly" if self.outcome == "unsat" else "at least", self.reason
            )
        if not self.report:
            return count_instances(self._answer, limit, Options(timeout=timeout, progress=progress))
        space = self.report.graph and self.report.graph.space
        is_all = space and space.is_complete and not space.blocked and self.outcome != "undecided"
        return Tally(self.count, "exactly" if is_all else "at least", self.reason)

    def describe_count(self, tally: Tally) -> str:
        from alloy_kernel.text.figures import tally_text

        return tally_text(tally, self.answer, self.report)

    @property
    def cost(self) -> Cost:
        """Of the verdict, and of what has been asked for since. Reading it solves nothing."""
        from alloy_kernel.search.cost import Cost

        if cost := self._answer.cost:
            return replace(cost, seconds={**cost.seconds, **self._later})
        graph, seconds = self.report and self.report.graph, {"searching": self.seconds}
        return Cost.of(graph.space.cells.encoding, seconds) if graph else Cost(seconds=seconds)

    def describe_cost(self) -> str:
        from alloy_kernel.text.figures import cost_text

        return cost_text(self.cost, self._answer, self.report)

    def move(self, move: Move, start: Instance, state: int = 0) -> Instance | None:
        """A trace not yet shown that differs from `start` as `move` says, or None."""
        found = self._answer.instances
        trace = found.move(self._answer.options, move, start.trace, state) if found else None
        return None if trace is None else Instance(trace, self.command)

    @property
    def heading(self) -> tuple[str, str, list[str]]:
        """The verdict's words, what they are about, and the lines under them."""
        from alloy_kernel.text.verdicts import headline, remarks

        if self.report:
            return *self.report.headline(self.answer), self.report.remarks
        return *headline(self.answer), remarks(self.answer)

    def describe(self, instance: Instance | None, *, explains: bool = True) -> str:
        """The text form, with one of the instances."""
        verdict, subject, remarks = self.heading
        parts = ["\n".join([f"{verdict}: {subject}", *remarks])]
        shown = None if self.replay else instance  # a log is too long to print again
        parts += [self.explain(instance) if explains else "", str(shown or "")]
        parts.append(self.report.run_text if self.report else "")
        return "\n\n".join(filter(None, parts))

    @cached_property
    def explanation(self) -> Explanation | None:
        """Why a command found nothing, as data. None for any other result."""
        if self.outcome != "unsat" or self.report:
            return None
        from alloy_kernel.analysis.explanation import explain

        examined = self._examined
        with timing(self._later, "explaining"):
            return explain(examined)

    def explain(self, instance: Instance | None = None) -> str:
        """Why nothing was found, or why an instance is a counterexample. May be empty."""
        if report := self.replay or self.example:
            return report.explanation
        if self.outcome == "sat":
            shown = self.command.kind == "check" and (instance or self.instance)
            return shown.explain() if shown else ""
        from alloy_kernel.text.explanations import explanation_text

        return explanation_text(self.explanation) if self.explanation else ""

    def __str__(self) -> str:
        return self.describe(self.instance)


class Deepening:
    """What raising a command's scope showed."""

    def __init__(self, result: Result, cleared: Scope | None, reason: str | None) -> None:
        self.result = result  # in the last scope that was decided
        self.cleared = cleared  # the largest scope in which nothing was found
        self.reason = reason  # why it stopped before finding anything

    def __str__(self) -> str:
        from alloy_kernel.text.explanations import deepening_text

        return deepening_text(self.result._answer, self.cleared, self.reason)


@dataclass(frozen=True)
class Exploration:
    """A question about every reachable state, with the strategy that answers it."""

    command: Command
    strategy: Callable[[Options, int], Answer]
    report: Callable[[Answer], StateReport]
    model: Model | None = None  # None for an algorithm, which is translated to one of its own
    warnings: Sequence[Diagnostic] = ()  # about the request
    reads: Sequence[Path] = ()  # the other files of an algorithm

    @classmethod
    def of_model(cls, model: Model, request: Span) -> Exploration:
        from alloy_kernel.systems.invariants_check import check_machine
        from alloy_kernel.systems.states_request import read_machine
        from alloy_kernel.text.model_states import model_report

        warnings: list[Diagnostic] = []
        machine = read_machine(model.module, request, warnings)
        warnings.sort(key=lambda each: each.span.start)
        return cls(machine.command, partial(check_machine, machine), model_report, model, warnings)

    @classmethod
    def of_induction(cls, model: Model, request: Span) -> Exploration:
        from alloy_kernel.analysis.induction_vacuity import induct
        from alloy_kernel.systems.states_request import INDUCT, read_machine
        from alloy_kernel.text.induction_report import induction_report

        warnings: list[Diagnostic] = []
        machine = read_machine(model.module, request, warnings, INDUCT)
        warnings.sort(key=lambda each: each.span.start)

        def strategy(options: Options, most_states: int) -> Answer:
            return induct(machine, options)

        return cls(machine.command, strategy, induction_report, model, warnings)

    @classmethod
    def of_tests(
        cls,
        model: Model,
        request: Span,
        refusals: bool = False,
        counterexample: int | str | Command | None = None,
        limit: int | None = None,
    ) -> Exploration:
        from alloy_kernel.analysis.regression import find_check, with_regression
        from alloy_kernel.systems.states_request import read_system
        from alloy_kernel.systems.testgen.planning import TESTGEN, plan_tests
        from alloy_kernel.text.testgen_report import testgen_report

        warnings: list[Diagnostic] = []
        machine = read_system(model.module, request, warnings, TESTGEN)
        check = None if counterexample is None else find_check(model.module, counterexample)

        def strategy(options: Options, most_states: int) -> Answer:
            answer = plan_tests(machine, options, limit, refusals)
            return with_regression(answer, machine, check) if check else answer

        return cls(machine.command, strategy, testgen_report, model, warnings)

    @classmethod
    def of_log(cls, log: Source, model: Model, system: Span) -> Exploration:
        from alloy_kernel.systems.replay.log_check import check_log, read_question
        from alloy_kernel.text.log_report import log_report

        warnings: list[Diagnostic] = []
        question = read_question(model.module, log, system, warnings)

        def strategy(options: Options, most_states: int) -> Answer:
            return check_log(question, options)

        return cls(question.command, strategy, log_report, model, warnings)

    @classmethod
    def of_example(cls, model: Model, text: Span) -> Exploration:
        from alloy_kernel.analysis.examples.example_check import check_example
        from alloy_kernel.analysis.examples.example_reading import read_example
        from alloy_kernel.text.example_report import example_report

        example = read_example(model.module, text)

        def strategy(options: Options, most_states: int) -> Answer:
            return check_example(example, options)

        return cls(example.command, strategy, partial(example_report, example), model)

    @classmethod
    def of_algorithm(
        cls, arguments: Span, text: Span, folder: Path = Path(), config: Span | None = None
    ) -> Exploration:
        from alloy_kernel.pluscal.check import check_algorithm, command_of
        from alloy_kernel.pluscal.parse.algorithm import read_algorithm
        from alloy_kernel.text.algorithm_states import algorithm_report

        algorithm = read_algorithm(arguments, text, folder, config)
        strategy = partial(check_algorithm, algorithm)
        reads = [*algorithm.files, *filter(None, [config and config.source.path])]
        return cls(
            command_of(algorithm), strategy, algorithm_report, None, algorithm.warnings, reads
        )

    @classmethod
    def of_module(cls, path: Path, config: Path | None = None, arguments: str = "") -> Exploration:
        """A `.tla` file's algorithm, under `config` or else any `.cfg` beside it."""
        from alloy_kernel.pluscal.parse.tla_modules import whole_file

        text, beside = whole_file(path), path.with_suffix(".cfg")
        settings = whole_file(config or beside) if config or os.path.lexists(beside) else None
        given = Source("arguments", arguments).whole
        return cls.of_algorithm(given, text, path.parent, settings)

    def search(
        self,
        ints: Ints = "exact",
        timeout: float | None = None,
        limit: int | None = None,
        progress: Callable[[Progress], None] | None = None,
        memory: int | None = None,
    ) -> Result:
        """Past `limit` states (200,000) a proof takes over from the listing."""
        from alloy_kernel.systems.reachable import MOST_STATES

        answer = self.strategy(
            Options(ints, timeout, progress, memory=memory), limit or MOST_STATES
        )
        return Result(self.model or Model(answer.module), answer, report=self.report(answer))


class Instance:
    """An instance or a counterexample: a trace, of one state if the model is static."""

    def __init__(self, trace: Trace, command: Command) -> None:
        self.trace = trace
        self.command = command

    @property
    def length(self) -> int:
        return len(self.trace.states)

    @property
    def loop(self) -> int:
        return self.trace.loop

    @cached_property
    def actions(self) -> list[TraceStep]:
        """For each state, the step out of it. A static instance has none."""
        from alloy_kernel.systems.actions import step_actions
        from alloy_kernel.systems.steps import steps_of

        trace = self.trace
        return steps_of(trace, step_actions(trace, self.command)) if trace.scopes.steps else []

    def eval(self, text: str, state: int = 0) -> Tuples | bool | int:
        """The value of an expression or a formula, which may name atoms and witnesses."""
        from alloy_kernel.instances.query import evaluate_source

        return evaluate_source(self.trace, Source("expression", text), state)

    def why(self, formula: str | Source | None = None, state: int = 0) -> Reason:
        """The parts and the values that decide a formula here; by default, the command's."""
        from alloy_kernel.analysis.why import explain_source

        if formula is None:
            return self._reason
        source = Source("expression", formula) if isinstance(formula, str) else formula
        return explain_source(self.trace, source, state)

    @cached_property
    def _reason(self) -> Reason:
        from alloy_kernel.analysis.why import explain_formula

        return explain_formula(self.trace, self.command.formula)

    @cached_property
    def evidence(self) -> Evidence:
        """Of a counterexample: the states in which it fails, and the tuples at fault."""
        from alloy_kernel.analysis.evidence import Evidence, find_evidence

        return (
            find_evidence(self.trace, self._reason) if self.command.kind == "check" else Evidence()
        )

    def explain(self, formula: str | Source | None = None, state: int = 0) -> str:
        """What `why` gives, as text."""
        from alloy_kernel.text.explanations import reason_text

        return reason_text(self.why(formula, state), bool(self.trace.scopes.steps), formula is None)

    def to_xml(self) -> str:
        """The instance in the Alloy Analyzer's format."""
        from alloy_kernel.instances.xml import to_xml

        return to_xml(self.trace, self.command)

    def to_example(self) -> str:
        """The instance as an `%%example` cell."""
        from alloy_kernel.text.example_writing import example_cell

        return example_cell(self.trace)

    def to_svg(self, state: int | None = None, theme: str = "") -> str:
        """A picture of one state, by default the one that shows the bug, under a `%theme`."""
        from alloy_kernel.pictures.paint.svg import frame_svg

        return frame_svg(self._viewer(state, theme))

    def to_pyvis(self, state: int | None = None, theme: str = "") -> Network:
        from alloy_kernel.pictures.paint.network import frame_network

        return frame_network(self._viewer(state, theme))

    def _viewer(self, state: int | None, theme: str) -> Viewer:
        from alloy_kernel.pictures.theme.theme_language import read_theme
        from alloy_kernel.pictures.viewer import Viewer

        trace = self.trace
        chosen = read_theme(theme, trace.module)
        viewer = Viewer(trace, chosen, command=self.command, evidence=self.evidence, around=state)
        if state is not None:
            viewer.go_to(state - viewer.first if viewer.first else state)
        return viewer

    def __str__(self) -> str:
        from alloy_kernel.text.verdicts import trace_text

        return trace_text(self.trace, self.actions)
