"""What comes before the first step: the processes' ids, the variables and their first values."""

from collections.abc import Iterator
from typing import NamedTuple

from alloy_kernel.diagnostics import Span
from alloy_kernel.pluscal.parse.algorithm import Algorithm, ProcessDecl
from alloy_kernel.pluscal.parse.pluscal_tree import AstNode, mistake
from alloy_kernel.pluscal.parse.statements import DONE
from alloy_kernel.pluscal.translate import variables
from alloy_kernel.pluscal.translate.control import Control, label_value
from alloy_kernel.pluscal.translate.tla.tla_expressions import TlaTranslator
from alloy_kernel.pluscal.translate.translation_context import Env, Variable
from alloy_kernel.pluscal.translate.values import alloy, sets
from alloy_kernel.pluscal.translate.values.alloy import AlloyText
from alloy_kernel.pluscal.translate.values.constants import UNSET, Constants
from alloy_kernel.pluscal.translate.values.scalars import equality
from alloy_kernel.pluscal.translate.values.tla_value import Check, constant, for_all
from alloy_kernel.pluscal.translate.values.value_types import MEMBERS, union

_MOST_PROCESSES = 100
_BUILT_IN = ("pc", "self", "ProcSet", "TRUE", "FALSE", "BOOLEAN")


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
        called = [self._declare(node, None) for node in algorithm.call_variables]
        for process in algorithm.processes:
            for node in process.variables:
                self._declare(node, process)
        context.unready = set(context.variables)
        for process in algorithm.processes:
            if process.identity:
                self._identify(process, process.identity)
        running = [each for each in algorithm.processes if context.identities.get(each, True)]
        if len(context.all_ids) > _MOST_PROCESSES or not running:
            message = f"An algorithm can have from 1 to {_MOST_PROCESSES} processes."
            raise mistake(algorithm.processes[0].name.span, message)
        labels = [DONE, *(step.label.name for each in running for step in each.steps)]
        self.pc = Variable(
            "pc", algorithm.name.span, type=union(label_value(n).type for n in labels)
        )
        context.variables = [each for each in context.variables if each.owner in (None, *running)]
        self._declared = {each: self._declared[each] for each in context.variables}
        context.variables.append(self.pc)
        for each in context.variables:
            if each in (*called, self.pc):
                each.ids = context.all_ids
            elif each.owner and each.owner.is_set:
                each.ids = context.identities[each.owner]
        self.controls = [Control(context, each, self.pc) for each in running]

    def _identify(self, process: ProcessDecl, node: AstNode) -> None:
        ids = self._ids(process, node)
        if any(not ids.isdisjoint(others) for others in self._context.identities.values()):
            raise mistake(process.name.span, "This process has the id of an earlier one.")
        self._context.identities[process] = ids

    def _declare(self, node: AstNode, owner: ProcessDecl | None) -> Variable:
        name, context = node.args[0], self._context
        _check_not_built_in(name)
        rivals = [each.name for each in context.variables if each.owner in (None, owner)]
        if name.text in (*rivals, *self._expressions.definitions, UNSET):
            raise mistake(name.span, f"The name `{name.text}` is already in use.")
        variable = Variable(name.text, name.span, owner)
        context.variables.append(variable)
        self._declared[variable] = node
        return variable

    def _ids(self, process: ProcessDecl, node: AstNode) -> Constants:
        expressions = self._expressions
        value = (expressions.set if process.is_set else expressions.value)(node, Env())
        if value.known is None or value.checks:
            fix = "Write them with constants, such as `1..N`."
            raise mistake(node.span, "The ids of processes must be known before they run.", fix)
        return sets.bounds(value).sure if process.is_set else frozenset([value.known])

    def starts(self) -> Iterator[Start]:
        """The conjuncts of `init`. An initial value may read the variables declared before it."""
        unready = self._context.unready = set(self._context.variables)
        for variable, node in self._declared.items():
            owners = [c for c in self.controls if variable.owner in (None, c.process)]
            for control in owners if variable.owner or variable.ids else [None]:
                scope, each = (control.scope, control.declarations) if control else (Env(), [])
                formula, checks, span = self._start(variable, node, scope)
                yield Start(alloy.quantified("all", each, formula), for_all(each, checks), span)
            unready.remove(variable)
            self._expressions.names.forget()
        unready.clear()
        for control in self.controls:
            label = control.process.steps[0].label
            formula = alloy.quantified("all", control.declarations, control.is_at(label.name))
            yield Start(formula, (), label.span)

    def _start(self, variable: Variable, node: AstNode, scope: Env) -> Start:
        expressions, context = self._expressions, self._context
        membership, atoms = expressions.membership, context.atoms
        if node.kind != "chosen_from":
            value = expressions.stored(node.args[1], scope) if node.args[1:] else constant(UNSET)
            variables.admit(variable, value.type, node.span)
            holds = equality(atoms, variables.own(context, variable, scope), value)
            return Start(holds.code, holds.checks, node.span)
        whole = node.args[1]
        variables.admit(variable, membership.any_member(whole, scope).type, node.span)
        own = variables.own(context, variable, scope)
        if variable.type.is_scalar and own.parts:
            domain = expressions.set(whole, scope)
            return Start(
                alloy.infix(own.code, "in", atoms.part(domain, MEMBERS)), domain.checks, node.span
            )
        holds = membership.member_with(own.parts, whole, scope)
        return Start(holds.code, holds.checks, node.span)


def _check_not_built_in(name: AstNode) -> None:
    if name.text in _BUILT_IN:
        raise mistake(name.span, f"`{name.text}` is built in, so it cannot be declared.")
