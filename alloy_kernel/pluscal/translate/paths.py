"""Symbolic execution of a step: formulas on its first state for when it fails or is enabled."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from alloy_kernel.pluscal.parse.labels import Step
from alloy_kernel.pluscal.parse.pluscal_tree import mistake
from alloy_kernel.pluscal.parse.statements import Statement
from alloy_kernel.pluscal.translate import variables
from alloy_kernel.pluscal.translate.assignments import bind, new_values
from alloy_kernel.pluscal.translate.control import Control
from alloy_kernel.pluscal.translate.tla.tla_expressions import TlaTranslator
from alloy_kernel.pluscal.translate.translation_context import Env
from alloy_kernel.pluscal.translate.values import alloy
from alloy_kernel.pluscal.translate.values.alloy import AlloyText
from alloy_kernel.pluscal.translate.values.constants import FALSE
from alloy_kernel.pluscal.translate.values.scalars import connected, equality, negation
from alloy_kernel.pluscal.translate.values.tla_value import Check, TlaValue, demand
from alloy_kernel.semantics.typecheck.wording import quoted

_MOST_PATHS = 256


class Path(NamedTuple):
    """One path through a step. `scope` maps each assigned variable to its symbolic value."""

    conditions: tuple[AlloyText | str, ...]  # formulas, and declarations of what a `with` chooses
    scope: Env
    target: str = ""

    def given(self, *conditions: AlloyText | str) -> Path:
        return self._replace(conditions=(*self.conditions, *conditions))

    def where(self, test: TlaValue) -> list[Path]:
        if test.known is None:
            return [self.given(test.code)]
        return [] if test.known == FALSE else [self]

    def leading_to(self, *last: AlloyText) -> AlloyText:
        parts = list(last)
        for condition in reversed(self.conditions):
            if isinstance(condition, AlloyText):
                parts.insert(0, condition)
            else:
                parts = [alloy.quantified("some", [condition], alloy.joined("and", parts))]
        return alloy.joined("and", parts)


class Failures:
    """For each runtime check, the path conditions under which it fails."""

    def __init__(self) -> None:
        self.ways: dict[Check, dict[AlloyText, None]] = {}

    def passing(self, path: Path, checks: Iterable[Check]) -> Path:
        """Record how each check can fail on `path`, and return the path on which none does."""
        for check in checks:
            if check.formula not in path.conditions:
                ways = self.ways.setdefault(check._replace(formula=AlloyText("")), {})
                ways[path.leading_to(alloy.negated(check.formula))] = None
                path = path.given(check.formula)
        return path


class Paths:
    def __init__(
        self, expressions: TlaTranslator, control: Control, step: Step, given: Iterable[AlloyText]
    ) -> None:
        self._expressions, self._step = expressions, step
        self.failures = Failures()
        start = Path((*given, control.is_at(step.label.name)), control.scope)
        # What is assigned on a path makes types narrower, so a branch may be beyond its reach.
        expressions.atoms.is_lenient = True
        self._ends = self._block(step.body, [start])
        expressions.atoms.is_lenient = False

    @property
    def is_enabled(self) -> list[AlloyText]:
        """The conditions under which the step can be taken."""
        return list(dict.fromkeys(path.leading_to() for path in self._ends))

    @property
    def can_move(self) -> list[AlloyText]:
        """The conditions under which the step is enabled and does not merely stutter."""
        context, ways = self._expressions.context, []
        for path in self._ends:
            same = (
                equality(context.atoms, value, variables.own(context, variable, path.scope))
                for variable, value in path.scope.changed.items()
            )
            may_stay = path.target in ("", self._step.label.name)
            moves = [negation(connected("and", same)).code] if may_stay else []
            ways.append(path.leading_to(*moves))
        return list(dict.fromkeys(ways))

    def _block(self, block: list[Statement], paths: list[Path]) -> list[Path]:
        for statement in block:
            paths = [end for path in paths for end in self._statement(statement, path)]
            if len(paths) > _MOST_PATHS:
                message = f"There are over {_MOST_PATHS} ways through this step."
                raise mistake(self._step.label.span, message, "Split it with another label.")
        return paths

    def _statement(self, statement: Statement, path: Path) -> list[Path]:
        expressions, passing = self._expressions, self.failures.passing
        match statement.kind:
            case "assign" | "jump":
                values = new_values(expressions, statement, path.scope)
                path = passing(path, (check for each in values.values() for check in each.checks))
                changed = {each: new.bare for each, new in values.items()}
                return [path._replace(scope=path.scope.changing(changed))]
            case "goto":
                return [path._replace(target=statement.target)]
            case "either":
                return [end for block in statement.blocks for end in self._block(block, [path])]
            case "with":
                return self._with(statement, path)
            case "if" | "await" | "assert":
                return self._test(statement, path)
        return [path]

    def _test(self, statement: Statement, path: Path) -> list[Path]:
        [node] = statement.parts
        test = self._expressions.formula(node, path.scope)
        path = self.failures.passing(path, test.checks)
        if statement.kind == "assert":
            message = statement.message or f"the assertion {quoted(node.span)} fails"
            path = self.failures.passing(path, demand(test.bare, "assert", node.span, message))
            return [] if test.known == FALSE else [path]
        taken, otherwise = path.where(test), path.where(negation(test))
        if statement.kind == "await":
            return taken
        return self._block(statement.blocks[0], taken) + self._block(statement.blocks[1], otherwise)

    def _with(self, statement: Statement, path: Path) -> list[Path]:
        outer = path.scope
        for node in statement.parts:
            pick = bind(self._expressions, node, path.scope)
            path = self.failures.passing(path, pick.domain.checks).given(*pick.declarations)
            path = self.failures.passing(path._replace(scope=pick.scope), pick.condition.checks)
            if not (paths := path.where(pick.condition)):
                return []
            [path] = paths
        ends = self._block(statement.blocks[0], [path])
        return [end._replace(scope=replace(end.scope, names=outer.names)) for end in ends]
