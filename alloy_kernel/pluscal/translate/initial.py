"""What comes before the first step: the processes' ids, the variables and their first values."""

from collections.abc import Iterator
from typing import NamedTuple

from alloy_kernel.diagnostics import Span
from alloy_kernel.pluscal.parse.algorithm import Algorithm, ProcessDecl
from alloy_kernel.pluscal.parse.pluscal_tree import AstNode, mistake
from alloy_kernel.pluscal.translate import variables
from alloy_kernel.pluscal.translate.control import Control
from alloy_kernel.pluscal.translate.tla import alloy
from alloy_kernel.pluscal.translate.tla.alloy import AlloyText
from alloy_kernel.pluscal.translate.tla.casts import as_element
from alloy_kernel.pluscal.translate.tla.tla_expressions import TlaTranslator
from alloy_kernel.pluscal.translate.tla.value_types import TEXT, Constant, FunctionType
from alloy_kernel.pluscal.translate.tla.values import Check, TlaValue, for_all
from alloy_kernel.pluscal.translate.translation_context import Env, Variable

_MOST_PROCESSES = 100
_BUILT_IN = ("pc", "self", "ProcSet", "TRUE", "FALSE", "BOOLEAN", "defaultInitValue")


class Start(NamedTuple):
    """One conjunct of the initial condition."""

    formula: AlloyText
    checks: tuple[Check, ...]
    span: Span


class Setup:
    def __init__(self, algorithm: Algorithm, expressions: TlaTranslator) -> None:
        self._expressions = expressions
        self._context = context = expressions.context
        self._declared: dict[Variable, AstNode] = {}
        for definition in algorithm.definitions.values():
            _check_not_built_in(definition.name)
        for node in algorithm.variables:
            self._declare(node, None)
        for process in algorithm.processes:
            for node in process.variables:
                self._declare(node, process)
        context.unready = set(context.variables)
        for process in algorithm.processes:
            if process.identity:
                self._identify(process, process.identity)
        running = [each for each in algorithm.processes if context.identities.get(each, True)]
        everyone = context.all_ids
        if len(everyone) > _MOST_PROCESSES or not running:
            message = f"An algorithm can have from 1 to {_MOST_PROCESSES} processes."
            raise mistake(algorithm.processes[0].name.span, message)
        self.pc = Variable("pc", algorithm.name.span, "pc", type=TEXT)
        if everyone:
            self.pc.type = FunctionType(context.kinds_of(everyone), everyone, TEXT)
        context.variables = [each for each in context.variables if each.owner in (None, *running)]
        self._declared = {each: self._declared[each] for each in context.variables}
        context.variables.append(self.pc)
        self.controls = [Control(context, each, self.pc) for each in running]

    def _identify(self, process: ProcessDecl, node: AstNode) -> None:
        ids = self._ids(process, node)
        if any(not ids.isdisjoint(others) for others in self._context.identities.values()):
            raise mistake(process.name.span, "This process has the id of an earlier one.")
        self._context.identities[process] = ids

    def _declare(self, node: AstNode, owner: ProcessDecl | None) -> None:
        name, context = node.args[0], self._context
        _check_not_built_in(name)
        rivals = [each.name for each in context.variables if each.owner in (None, owner)]
        if name.text in (*rivals, *self._expressions.definitions):
            raise mistake(name.span, f"The name `{name.text}` is already in use.")
        field = context.global_name(name.text)
        variable = Variable(name.text, name.span, field, owner, starts_unset=node.kind == "unset")
        context.variables.append(variable)
        self._declared[variable] = node

    def _ids(self, process: ProcessDecl, node: AstNode) -> frozenset[Constant]:
        if process.is_set:
            value = self._expressions.set(node, Env())
        else:
            value = as_element(self._context, self._expressions.value(node, Env()), node.span)
        if value.known is None or value.checks:
            fix = "Write them with constants, ranges and listed sets, such as `1..N`."
            raise mistake(node.span, "The ids of processes must be known before they run.", fix)
        return value.known if isinstance(value.known, frozenset) else frozenset([value.known])

    def starts(self) -> Iterator[Start]:
        """The conjuncts of `init`. An initial value may read the variables declared before it."""
        unready = self._context.unready = set(self._context.variables)
        for variable, node in self._declared.items():
            control = next((c for c in self.controls if c.process is variable.owner), None)
            formula, checks, span = self._start(variable, node, control.scope if control else Env())
            each = control.declarations if control else []
            yield Start(alloy.quantified("all", each, formula), for_all(each, checks), span)
            unready.remove(variable)
        unready.clear()
        for control in self.controls:
            label = control.process.steps[0].label
            formula = alloy.quantified("all", control.declarations, control.is_at(label.name))
            yield Start(formula, (), label.span)

    def _start(self, variable: Variable, node: AstNode, scope: Env) -> Start:
        own = variables.own(variable)
        if node.kind == "unset":
            return Start(alloy.infix(own, "=", variables.unset_text(variable)), (), node.span)
        if node.kind == "equal_to":
            value = self._expressions.stored(node.args[1], scope)
            variables.admit(variable, value, node.span)
            return Start(alloy.infix(own, "=", value.code), value.checks, node.span)
        choices = self._expressions.membership.choices(node.args[1], scope)
        variables.admit(variable, TlaValue(own, choices.type), node.span)
        return Start(alloy.infix(own, "in", choices.bound), choices.checks, node.span)


def _check_not_built_in(name: AstNode) -> None:
    if name.text in _BUILT_IN:
        raise mistake(name.span, f"`{name.text}` is built in, so it cannot be declared.")
