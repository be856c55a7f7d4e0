"""A step as the lines of an Alloy predicate on a state and the next."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from alloy_kernel.diagnostics import AlloyError, Span
from alloy_kernel.pluscal.parse.labels import Step
from alloy_kernel.pluscal.parse.statements import Statement
from alloy_kernel.pluscal.translate import variables
from alloy_kernel.pluscal.translate.assignments import bind, new_values
from alloy_kernel.pluscal.translate.control import Control
from alloy_kernel.pluscal.translate.tla import alloy
from alloy_kernel.pluscal.translate.tla.alloy import AlloyText
from alloy_kernel.pluscal.translate.tla.tla_expressions import TlaTranslator
from alloy_kernel.pluscal.translate.tla.values import Check, TlaValue
from alloy_kernel.pluscal.translate.translation_context import Env, Variable


class Line(NamedTuple):
    """A line of Alloy, with the PlusCal text that it comes from."""

    text: str
    span: Span


def indented(lines: Iterable[Line]) -> list[Line]:
    return [Line(f"  {line.text}", line.span) for line in lines]


def braced(heading: str, lines: list[Line], span: Span) -> list[Line]:
    return [Line(f"{heading} {{".lstrip(), span), *indented(lines), Line("}", span)]


def conjunct(code: AlloyText, span: Span) -> Line:
    """A formula as a line. A leading `-` gets parentheses, or it would continue the line above."""
    return Line(f"({code.text})" if code.text.startswith("-") else code.text, span)


def guards(checks: Iterable[Check]) -> Iterator[Line]:
    """Disable the step if a check fails. An overflow needs no guard: it has no next state."""
    kept = dict.fromkeys(check for check in checks if check.danger != "overflow")
    return (conjunct(check.formula, check.span) for check in kept)


def frame(unchanged: Iterable[Variable], span: Span) -> list[Line]:
    """The frame condition: each of these variables keeps its value."""
    fields = (variables.whole(each).text for each in unchanged)
    return [Line(f"{field}' = {field}", span) for field in fields]


class Actions:
    """Translates steps. While types are inferred `is_strict` is off, and errors are skipped."""

    def __init__(self, expressions: TlaTranslator, control: Control, is_strict: bool) -> None:
        self._expressions = expressions
        self._control = control
        self._is_strict = is_strict

    def lines(self, step: Step, scope: Env) -> list[Line]:
        span = step.label.span
        body, after = self._block(step.body, scope)
        others = [each for each in self._expressions.context.variables if each not in after.changed]
        return [Line(self._control.is_at(step.label.name).text, span), *body, *frame(others, span)]

    def _block(self, block: list[Statement], scope: Env) -> tuple[list[Line], Env]:
        lines: list[Line] = []
        for statement in block:
            with suppress(*([] if self._is_strict else [AlloyError])):
                own, scope = self._statement(statement, scope)
                lines += own
        return lines, scope

    def _statement(self, statement: Statement, scope: Env) -> tuple[list[Line], Env]:
        span = statement.span
        match statement.kind:
            case "assign":
                values = new_values(self._expressions, statement, scope)
                lines = [*guards(check for value in values.values() for check in value.checks)]
                for variable, new in values.items():
                    lines.append(Line(variables.becomes(variable, new.code).text, span))
                return lines, _having_changed(scope, values)
            case "goto":
                line = Line(self._control.goes_to(statement.target).text, span)
                return [line], _having_changed(scope, [self._control.pc])
            case "await" | "assert":
                test = self._expressions.formula(statement.parts[0], scope)
                return [*guards(test.checks), conjunct(test.code, span)], scope
            case "with":
                return self._with(statement, scope)
            case "if" | "either":
                return self._branching(statement, scope)
        return [], scope

    def _with(self, statement: Statement, outer: Env) -> tuple[list[Line], Env]:
        scope, bindings = outer, []
        for node in statement.parts:
            bindings.append(bind(self._expressions, node, scope))
            scope = bindings[-1].scope
        lines, after = self._block(statement.blocks[0], scope)
        for binding in reversed(bindings):
            if binding.declaration:
                lines = braced(f"some {binding.declaration}", lines, statement.span)
            lines = [*guards(binding.checks), *lines]
        return lines, outer.changing(after.changed)

    def _branching(self, statement: Statement, scope: Env) -> tuple[list[Line], Env]:
        span = statement.span
        branches = [self._block(block, scope) for block in statement.blocks]
        changed = {each: value for _, after in branches for each, value in after.changed.items()}
        lines: list[Line] = []
        opening = "{"
        if statement.kind == "if":
            test = self._expressions.formula(statement.parts[0], scope)
            lines += guards(test.checks)
            opening = f"{conjunct(AlloyText(test.code.at(alloy.AND)), span).text} implies {{"
        for own, after in branches:
            kept = frame((each for each in changed if each not in after.changed), span)
            lines += [Line(opening, span), *indented([*own, *kept])]
            opening = "} else {" if statement.kind == "if" else "} or {"
        return [*lines, Line("}", span)], scope.changing(changed)


def _having_changed(scope: Env, changed: Iterable[Variable]) -> Env:
    """The scope in which the rest of the step reads these variables primed."""
    return scope.changing(
        {each: TlaValue(variables.own(each, True), variables.own_type(each)) for each in changed}
    )
