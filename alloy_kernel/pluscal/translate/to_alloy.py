"""The entry to the translation: an algorithm as an Alloy module, and what to ask of that module."""

from collections.abc import Callable, Iterable, Sequence

from alloy_kernel.diagnostics import Span
from alloy_kernel.pluscal.parse.algorithm import TERMINATION, Algorithm
from alloy_kernel.pluscal.parse.labels import Step
from alloy_kernel.pluscal.parse.pluscal_tree import AstNode, mistake
from alloy_kernel.pluscal.parse.statements import DONE
from alloy_kernel.pluscal.translate import variables
from alloy_kernel.pluscal.translate.control import Control
from alloy_kernel.pluscal.translate.fairness import fairness_rules, why_termination_is_unchecked
from alloy_kernel.pluscal.translate.initial import Setup
from alloy_kernel.pluscal.translate.invariants import find_claims
from alloy_kernel.pluscal.translate.paths import Failures, Path, Paths
from alloy_kernel.pluscal.translate.step_predicates import Actions, Line, braced, conjunct, frame
from alloy_kernel.pluscal.translate.tla.tla_expressions import TlaTranslator
from alloy_kernel.pluscal.translate.tla.tla_temporal import Duty
from alloy_kernel.pluscal.translate.translation import (
    Move,
    Property,
    RunFailure,
    Thread,
    Translation,
)
from alloy_kernel.pluscal.translate.translation_context import WIDEST, Capacity, Env, TlaContext
from alloy_kernel.pluscal.translate.values import alloy
from alloy_kernel.pluscal.translate.values.alloy import AlloyText
from alloy_kernel.pluscal.translate.values.constants import Constant
from alloy_kernel.pluscal.translate.values.scalars import connected
from alloy_kernel.pluscal.translate.values.tla_value import Check
from alloy_kernel.pluscal.translate.values.value_types import ValueType, leapt

_MOST_PASSES = 500


def translate(algorithm: Algorithm, room: Capacity, tick: Callable[[], None]) -> Translation:
    """With at least this room, and more if its constants need it."""
    while True:
        types = _Translator(algorithm, room, tick).inferred_types()
        translation = _Translator(algorithm, room, tick).run(types)
        needed = translation.context.atoms.needed_bits
        if needed <= room.width:
            return translation
        if needed > WIDEST:
            message = f"A variable or a set can hold only integers of up to {WIDEST} bits."
            raise mistake(algorithm.name.span, message, "Small numbers show the same races.")
        room = room._replace(width=needed)


class _Translator:
    def __init__(self, algorithm: Algorithm, room: Capacity, tick: Callable[[], None]) -> None:
        self._algorithm = algorithm
        self._context = context = TlaContext(room, tick)
        self._expressions = TlaTranslator(context, algorithm)
        self._setup = Setup(algorithm, self._expressions)
        self._controls = self._setup.controls
        self._result = Translation(algorithm, context, room)
        self._can_move: dict[tuple[Control, int], list[AlloyText]] = {}
        self._allowed = [AlloyText("allowed")] * bool(algorithm.constraints)

    def inferred_types(self) -> list[ValueType]:
        """Widens each variable's type by every value assigned to it, up to a fixed point."""
        declared, atoms = self._context.variables, self._context.atoms
        atoms.is_lenient = True
        list(self._setup.starts())
        for _ in range(_MOST_PASSES):
            before = [each.type for each in declared]
            self._expressions.names.forget()
            list(self._setup.starts())  # a first value may read variables, whose types have grown
            for control in self._controls:
                for step in control.process.steps:
                    Actions(self._expressions, control).lines(step)
            if all(old is each.type for old, each in zip(before, declared, strict=True)):
                return before
            for old, each in zip(before, declared, strict=True):
                each.type = leapt(old, each.type, atoms.integers)
        raise mistake(self._algorithm.name.span, "The variables' values seem to grow without end.")

    def run(self, types: list[ValueType]) -> Translation:
        context, result = self._context, self._result
        for variable, type_ in zip(context.variables, types, strict=True):
            variable.type = type_
            result.fields += variables.declarations(context, variable)
        self._write_start()
        self._write_constraint()
        self._write_step([self._write_process(control) for control in self._controls])
        self._write_claims()
        self._write_fairness()
        assert types == [each.type for each in context.variables]
        shared = [
            Line(f"{s.heading} {{ {text} }}", s.span) for (text, _), s in context.shared.items()
        ]
        shared[:0] = (Line(text, self._algorithm.name.span) for text in context.atoms.tables())
        result.lines[:0] = [Line("", shared[0].span), *shared] if shared else []
        return result

    def _add(self, heading: str, lines: list[Line], span: Span, comment: str = "") -> None:
        above = [Line(f"// {' '.join(comment.split())}", span)] if comment else []
        self._result.lines += [Line("", span), *above, *braced(heading, lines, span)]

    def _write_start(self) -> None:
        for node in self._algorithm.assumptions:
            self._context.unready = set(self._context.variables)
            value = self._expressions.formula(node, Env())
            holds = alloy.joined("and", [*(each.formula for each in value.checks), value.code])
            if holds != alloy.IDENTITY["and"]:
                self._result.assumptions[node] = holds.text
        starts = list(self._setup.starts())
        lines = [conjunct(s.formula, s.span) for s in starts if s.formula != alloy.IDENTITY["and"]]
        self._add("pred init", lines, self._algorithm.name.span)
        failures, path = Failures(), Path((), Env())
        for start in starts:
            path = failures.passing(path, start.checks).given(start.formula)
        self._result.failures_at_start += self._write_failures(failures, "init")

    def _write_constraint(self) -> None:
        if names := self._algorithm.constraints:
            holds = connected("and", (self._expressions.formula(name, Env()) for name in names))
            self._add("pred allowed", [Line(holds.code.text, names[0].span)], names[0].span)
            self._write_own_failures(names[0], holds.checks)

    def _write_process(self, control: Control) -> AlloyText:
        """Write the steps' predicates. Returns the formula that one of these steps is taken."""
        result, process = self._result, control.process
        parameters = "".join(f"[{each}]" for each in control.declarations)
        names = [self._context.global_name(step.label.name) for step in process.steps]
        for name, step in zip(names, process.steps, strict=True):
            lines, span = Actions(self._expressions, control).lines(step), step.label.span
            self._add(f"pred {name}{parameters}", lines, span, f"Line {span.line}")
            paths = Paths(self._expressions, control, step, self._allowed)
            self._can_move[control, id(step)] = paths.can_move
            enabled = alloy.joined("or", paths.is_enabled)
            result.enabled.append(alloy.quantified("some", control.declarations, enabled).text)
            result.failures += self._write_failures(
                paths.failures, name, control.declarations, step
            )
        identities: list[Constant | None] = [*control.ids] or [None]
        for identity in identities:
            for name, step in zip(names, process.steps, strict=True):
                formula = control.call(name, identity).text
                result.moves.append(Move(len(result.threads), step, formula))
            result.threads.append(Thread(process.name.text, control, identity))
        steps = alloy.joined("or", [control.call(name) for name in names])
        return alloy.quantified("some", control.declarations, steps)

    def _write_failures(
        self, failures: Failures, owner: str, ids: Sequence[str] = (), step: Step | None = None
    ) -> Iterable[RunFailure]:
        for check, ways in failures.ways.items():
            name = self._context.global_name(
                f"{owner}_{'overflows' if check.is_limit else 'fails'}"
            )
            body = alloy.quantified("some", ids, alloy.joined("or", list(ways)))
            comment = (
                f"Line {check.span.line}: {check.message}{' needs more room' * check.is_limit}"
            )
            self._add(f"pred {name}", [Line(body.text, check.span)], check.span, comment)
            yield RunFailure(check, name, step)

    def _write_own_failures(self, name: AstNode, checks: Iterable[Check]) -> None:
        failures = Failures()
        failures.passing(Path((), Env()), checks)
        written = self._write_failures(failures, name.text)
        self._result.failures += (each._replace(invariant=name.text) for each in written)

    def _write_step(self, choices: Sequence[AlloyText]) -> None:
        span, context = self._algorithm.name.span, self._context
        ends = [alloy.quantified("all", c.declarations, c.is_at(DONE)) for c in self._controls]
        self._add("pred finished", [conjunct(each, span) for each in ends], span)
        self._add("pred stutter", frame(context, context.variables, span), span)
        ways = [each.at(alloy.OR) for each in choices] + ["(finished and stutter)"]
        lines = [Line(f"{'or ' if index else ''}{way}", span) for index, way in enumerate(ways)]
        self._add("pred step", [*(Line(e.text, span) for e in self._allowed), *lines], span)

    def _write_claims(self) -> None:
        result, claims = self._result, find_claims(self._algorithm, self._expressions)
        result.helpers, result.skipped = claims.helpers, claims.skipped
        for name, value in claims.invariants.items():
            self._write_own_failures(name, value.checks)
            result.invariants[name] = self._named(name, [value.code.text])
        if not why_termination_is_unchecked(result):
            ends = Duty("eventually finished", "run", within="not finished", at_start=True)
            result.properties[TERMINATION] = Property(ends.formula, [ends])
        for name, (duties, checks) in claims.properties.items():
            self._write_own_failures(name, checks)
            formula = self._named(name, [each.formula for each in duties])
            result.properties[name.text] = Property(formula, duties)

    def _named(self, name: AstNode, formulas: list[str]) -> str:
        if formulas == [name.text]:
            return name.text
        own = self._context.global_name(name.text)
        self._add(f"pred {own}", [Line(f"({each})", name.span) for each in formulas], name.span)
        return own

    def _write_fairness(self) -> None:
        result, span = self._result, self._algorithm.name.span
        if not result.properties:
            return
        result.fairness, enabled = fairness_rules(result), {}
        for control in self._controls:
            parameters = "".join(f"[{each}]" for each in control.declarations)
            for step in control.process.steps if result.fairness else ():
                name = self._context.global_name(f"{step.label.name}_enabled")
                enabled[control, id(step)] = name
                body = alloy.joined("or", self._can_move[control, id(step)])
                self._add(f"pred {name}{parameters}", [Line(body.text, span)], step.label.span)
        lines = [Line(f"always {each.text}", span) for each in self._allowed]
        for rule in result.fairness:
            moves = [move for index, move in enumerate(result.moves) if rule.moves >> index & 1]
            threads = [result.threads[move.process] for move in moves]
            calls = (
                thread.control.call(enabled[thread.control, id(move.step)], thread.identity)
                for move, thread in zip(moves, threads, strict=True)
            )
            can = alloy.joined("or", list(calls)).at(alloy.TIGHT)
            does = alloy.joined("or", [AlloyText(move.formula) for move in moves]).at(alloy.AND)
            weak = f"always eventually (not {can} or {does} and not stutter)"
            strong = f"(always eventually {can}) implies always eventually ({does} and not stutter)"
            lines.append(Line(f"({strong})" if rule.is_strong else weak, span))
        self._add("pred fairness", lines, span)
