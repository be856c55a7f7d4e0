"""A step as the lines of an Alloy predicate on a state and the next."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from alloy_kernel.diagnostics import Span
from alloy_kernel.pluscal.parse.labels import Step
from alloy_kernel.pluscal.parse.statements import Statement
from alloy_kernel.pluscal.translate import variables
from alloy_kernel.pluscal.translate.assignments import bind, new_values
from alloy_kernel.pluscal.translate.control import Control, label_value
from alloy_kernel.pluscal.translate.tla.tla_expressions import TlaTranslator
from alloy_kernel.pluscal.translate.translation_context import Env, TlaContext, Variable
from alloy_kernel.pluscal.translate.values import alloy
from alloy_kernel.pluscal.translate.values.alloy import AlloyText
from alloy_kernel.pluscal.translate.values.constants import TRUE
from alloy_kernel.pluscal.translate.values.tla_value import Check, TlaValue, checks_of


class Line(NamedTuple):
    """A line of Alloy, with the PlusCal text that it comes from."""

    text: str
    span: Span


def indented(lines: Iterable[Line]) -> list[Line]:
    return [Line(f"  {line.text}", line.span) for line in lines]


def braced(heading: str, lines: list[Line], span: Span) -> list[Line]:
    return [Line(f"{heading} {{".lstrip(), span), *indented(lines), Line("}", span)]


def conjunct(code: AlloyText, span: Span) -> Line:
    """A formula as a line. One that could continue the line above gets parentheses."""
    return Line(f"({code.text})" if code.text.startswith("-") else code.text, span)


def guards(checks: Iterable[Check]) -> Iterator[Line]:
    """Disable the step if a check fails."""
    return (conjunct(check.formula, check.span) for check in dict.fromkeys(checks))


def demanded(test: TlaValue, span: Span) -> list[Line]:
    return [*guards(test.checks), *([] if test.known == TRUE else [conjunct(test.code, span)])]


def frame(context: TlaContext, unchanged: Iterable[Variable], span: Span) -> list[Line]:
    """The frame condition: each of these variables keeps its value."""
    fields = (field.text for each in unchanged for field in variables.fields(context, each))
    return [Line(f"{field}' = {field}", span) for field in fields]


class Actions:
    """Translates steps, and widens each variable's type by what they assign to it."""

    def __init__(self, expressions: TlaTranslator, control: Control) -> None:
        self._expressions, self._context, self._control = expressions, expressions.context, control

    def lines(self, step: Step) -> list[Line]:
        span, context = step.label.span, self._context
        body, after = self._block(step.body, self._control.scope)
        others = frame(context, (v for v in context.variables if v not in after.changed), span)
        return [Line(self._control.is_at(step.label.name).text, span), *body, *others]

    def _block(self, block: list[Statement], scope: Env) -> tuple[list[Line], Env]:
        lines: list[Line] = []
        for statement in block:
            own, scope = self._statement(statement, scope)
            lines += own
        return lines, scope

    def _statement(self, statement: Statement, scope: Env) -> tuple[list[Line], Env]:
        match statement.kind:
            case "assign" | "jump":
                values = new_values(self._expressions, statement, scope)
                return self._assigning(values, scope, statement.span)
            case "goto":
                values = {self._control.pc: label_value(statement.target)}
                return self._assigning(values, scope, statement.span)
            case "await" | "assert":
                test = self._expressions.formula(statement.parts[0], scope)
                return demanded(test, statement.span), scope
            case "with":
                return self._with(statement, scope)
            case "if" | "either":
                return self._branching(statement, scope)
        return [], scope

    def _assigning(
        self, values: Mapping[Variable, TlaValue], scope: Env, span: Span
    ) -> tuple[list[Line], Env]:
        """The rest of the step reads these variables primed."""
        context, lines = self._context, [*guards(checks_of(*values.values()))]
        for variable, new in values.items():
            variables.admit(variable, new.type, span)
            lines += (
                Line(each.text, span) for each in variables.becomes(context, variable, new, scope)
            )
        return lines, scope.changing({v: variables.own(context, v, scope, True) for v in values})

    def _with(self, statement: Statement, outer: Env) -> tuple[list[Line], Env]:
        scope, picks, span = outer, [], statement.span
        for node in statement.parts:
            picks.append(bind(self._expressions, node, scope))
            scope = picks[-1].scope
        lines, after = self._block(statement.blocks[0], scope)
        for pick in reversed(picks):
            lines = [*demanded(pick.condition, span), *lines]
            if pick.declarations:
                lines = braced(f"some {', '.join(pick.declarations)}", lines, span)
            lines = [*guards(pick.domain.checks), *lines]
        return lines, outer.changing(after.changed)

    def _branching(self, statement: Statement, scope: Env) -> tuple[list[Line], Env]:
        span, lines, opening = statement.span, list[Line](), "{"
        if statement.kind == "if":
            test = self._expressions.formula(statement.parts[0], scope)
            lines += guards(test.checks)
            if test.known is not None:
                own, scope = self._block(statement.blocks[test.known != TRUE], scope)
                return [*lines, *own], scope
            opening = f"{conjunct(AlloyText(test.code.at(alloy.AND)), span).text} implies {{"
        branches = [self._block(block, scope) for block in statement.blocks]
        changed = {each: value for _, after in branches for each, value in after.changed.items()}
        for own, after in branches:
            kept = frame(self._context, (v for v in changed if v not in after.changed), span)
            lines += [Line(opening, span), *indented([*own, *kept])]
            opening = "} else {" if statement.kind == "if" else "} or {"
        primed = {each: variables.own(self._context, each, scope, True) for each in changed}
        return [*lines, Line("}", span)], scope.changing(primed)
