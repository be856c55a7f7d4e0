"""The entry to the translation: an algorithm as an Alloy module, and what to ask of that module."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from alloy_kernel.diagnostics import AlloyError, Span
from alloy_kernel.pluscal.parse.algorithm import Algorithm
from alloy_kernel.pluscal.parse.labels import Step
from alloy_kernel.pluscal.parse.pluscal_tree import mistake
from alloy_kernel.pluscal.parse.statements import DONE, StepLabel
from alloy_kernel.pluscal.translate.control import Control
from alloy_kernel.pluscal.translate.fairness import fairness_rules
from alloy_kernel.pluscal.translate.initial import Setup
from alloy_kernel.pluscal.translate.invariants import find_invariants, unchecked_formulas
from alloy_kernel.pluscal.translate.paths import Failures, Path, Paths
from alloy_kernel.pluscal.translate.step_predicates import Actions, Line, braced, conjunct, frame
from alloy_kernel.pluscal.translate.tla import alloy
from alloy_kernel.pluscal.translate.tla.alloy import AlloyText
from alloy_kernel.pluscal.translate.tla.tla_expressions import TlaTranslator
from alloy_kernel.pluscal.translate.tla.value_types import Constant
from alloy_kernel.pluscal.translate.tla.values import constant_text
from alloy_kernel.pluscal.translate.translation import Move, RunFailure, Thread, Translation
from alloy_kernel.pluscal.translate.translation_context import Env, TlaContext

_MOST_PASSES = 50


def translate(algorithm: Algorithm) -> Translation:
    return _Translator(algorithm).run()


class _Translator:
    def __init__(self, algorithm: Algorithm) -> None:
        self._algorithm = algorithm
        self._context = context = TlaContext()
        self._expressions = TlaTranslator(context, algorithm.definitions)
        self._setup = Setup(algorithm, self._expressions)
        self._controls = self._setup.controls
        self._names = {
            step.label: context.global_name(step.label.name)
            for control in self._controls
            for step in control.process.steps
        }
        self._result = Translation(algorithm, context)
        self._can_move: dict[StepLabel, list[AlloyText]] = {}

    def run(self) -> Translation:
        self._infer_types()
        self._write_start()
        choices = [self._write_process(control) for control in self._controls]
        self._write_step(choices)
        self._write_invariants()
        self._write_fairness()
        self._write_operators()
        return self._result

    def _infer_types(self) -> None:
        """Widen each variable's type by every value assigned to it, up to a fixed point."""
        declared = self._context.variables
        for _ in range(_MOST_PASSES):
            before = [each.type for each in declared]
            with suppress(AlloyError):
                list(self._setup.starts())
            self._context.unready.clear()
            for control in self._controls:
                for step in control.process.steps:
                    Actions(self._expressions, control, is_strict=False).lines(step, control.scope)
            self._expressions.start_again()
            if before == [each.type for each in declared]:
                return
        raise mistake(self._algorithm.name.span, "The variables' values nest ever deeper.")

    def _add(self, heading: str, lines: list[Line], span: Span, comment: str = "") -> None:
        above = [Line(f"// {' '.join(comment.split())}", span)] if comment else []
        self._result.lines += [Line("", span), *above, *braced(heading, lines, span)]

    def _write_start(self) -> None:
        starts = list(self._setup.starts())
        lines = [conjunct(each.formula, each.span) for each in starts]
        self._add("pred init", lines, self._algorithm.name.span)
        failures, path = Failures(), Path((), Env())
        for start in starts:
            path = failures.passing(path, start.checks).given(start.formula)
        self._result.failures_at_start += self._write_failures(failures, "init")
        for node in self._algorithm.assumptions:
            self._context.unready = set(self._context.variables)
            self._result.assumptions[node] = self._expressions.formula(node, Env()).code.text
            self._context.unready.clear()

    def _write_process(self, control: Control) -> AlloyText:
        """Write the steps' predicates. Returns the formula that one of these steps is taken."""
        result, process = self._result, control.process
        parameters = "".join(f"[{each}]" for each in control.declarations)
        for step in process.steps:
            name, span = self._names[step.label], step.label.span
            lines = Actions(self._expressions, control, is_strict=True).lines(step, control.scope)
            self._add(f"pred {name}{parameters}", lines, span, f"Line {span.line}")
            paths = Paths(self._expressions, control, step)
            self._can_move[step.label] = paths.can_move
            enabled = alloy.joined("or", paths.is_enabled)
            result.enabled.append(alloy.quantified("some", control.declarations, enabled).text)
            result.failures += self._write_failures(
                paths.failures, name, control.declarations, step
            )
        identities: list[Constant | None] = [*control.ids] or [None]
        for identity in identities:
            code = AlloyText("") if identity is None else constant_text(identity)
            for step in process.steps:
                formula = control.call(self._names[step.label], code).text
                result.moves.append(Move(len(result.threads), step, formula))
            result.threads.append(Thread(process.name.text, control, identity))
        steps = alloy.joined(
            "or", [control.call(self._names[step.label]) for step in process.steps]
        )
        return alloy.quantified("some", control.declarations, steps)

    def _write_failures(
        self, failures: Failures, owner: str, ids: Sequence[str] = (), step: Step | None = None
    ) -> Iterable[RunFailure]:
        for check, ways in failures.ways.items():
            verb = "overflows" if check.danger == "overflow" else "fails"
            name = self._context.global_name(f"{owner}_{verb}")
            body = alloy.quantified("some", ids, alloy.joined("or", list(ways)))
            what = f"{check.message} has no atom" if verb == "overflows" else check.message
            comment = f"Line {check.span.line}: {what}"
            self._add(f"pred {name}", [Line(body.text, check.span)], check.span, comment)
            yield RunFailure(check, name, step)

    def _write_step(self, choices: Sequence[AlloyText]) -> None:
        span = self._algorithm.name.span
        ends = [alloy.quantified("all", c.declarations, c.is_at(DONE)) for c in self._controls]
        self._add("pred finished", [conjunct(each, span) for each in ends], span)
        self._add("pred stutter", frame(self._context.variables, span), span)
        ways = [each.at(alloy.OR) for each in choices] + ["(finished and stutter)"]
        lines = [Line(f"{'or ' if index else ''}{way}", span) for index, way in enumerate(ways)]
        self._add("pred step", lines, span)

    def _write_invariants(self) -> None:
        for name, value in find_invariants(self._algorithm, self._expressions):
            failures = Failures()
            failures.passing(Path((), Env()), value.checks)
            written = self._write_failures(failures, name.text)
            self._result.failures += (each._replace(invariant=name.text) for each in written)
            self._result.invariants[name] = value.code.text
        self._result.unchecked = unchecked_formulas(self._algorithm, self._expressions)

    def _write_fairness(self) -> None:
        result, span = self._result, self._algorithm.name.span
        result.fairness = fairness_rules(result)
        if result.fairness is None:
            return
        enabled = {}
        for control in self._controls:
            parameters = "".join(f"[{each}]" for each in control.declarations)
            for step in control.process.steps:
                name = enabled[step.label] = self._context.global_name(f"{step.label.name}_enabled")
                body = alloy.joined("or", self._can_move[step.label])
                self._add(f"pred {name}{parameters}", [Line(body.text, span)], step.label.span)
        lines = []
        for rule in result.fairness:
            moves = [move for index, move in enumerate(result.moves) if rule.moves >> index & 1]
            can = alloy.joined(
                "or", [self._called(enabled[move.step.label], move) for move in moves]
            )
            does = alloy.joined("or", [AlloyText(move.formula) for move in moves])
            often = "always eventually" if rule.is_strong else "eventually always"
            taken = f"always eventually ({does.at(alloy.AND)} and not stutter)"
            lines.append(Line(f"({often} ({can.text})) implies {taken}", span))
        self._add("pred fairness", lines, span)

    def _called(self, name: str, move: Move) -> AlloyText:
        thread = self._result.threads[move.process]
        return thread.control.call(name, constant_text(thread.identity or 0))

    def _write_operators(self) -> None:
        written = filter(None, self._expressions.operators.written.values())
        lines = [Line(f"{each.heading} {{ {each.body.code.text} }}", each.span) for each in written]
        self._result.lines[:0] = [Line("", lines[0].span), *lines] if lines else []
