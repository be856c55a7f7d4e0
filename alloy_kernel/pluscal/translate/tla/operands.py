"""How the rule for an operator gets its operands translated, without importing the other rules."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, replace

from alloy_kernel.pluscal.parse.algorithm import Definition
from alloy_kernel.pluscal.parse.pluscal_tree import AstNode
from alloy_kernel.pluscal.translate.tla.casts import as_formula, as_number, as_relation, set_type
from alloy_kernel.pluscal.translate.tla.functions import Key
from alloy_kernel.pluscal.translate.tla.values import TlaValue
from alloy_kernel.pluscal.translate.translation_context import Closure, Env, TlaContext


@dataclass(eq=False)
class Operands(ABC):
    context: TlaContext
    definitions: Mapping[str, Definition]

    @abstractmethod
    def value(self, node: AstNode, scope: Env) -> TlaValue:
        """Any expression. The methods below also cast it to what an operator needs."""

    def formula(self, node: AstNode, scope: Env) -> TlaValue:
        return as_formula(self.value(node, scope), node.span)

    def number(self, node: AstNode, scope: Env) -> TlaValue:
        return as_number(self.value(node, scope), node.span)

    def set(self, node: AstNode, scope: Env) -> TlaValue:
        value = self.value(node, scope)
        set_type(value, node.span)
        return value

    def stored(self, node: AstNode, scope: Env) -> TlaValue:
        return as_relation(self.context, self.value(node, scope), node.span)

    def keys(self, nodes: tuple[AstNode, ...], scope: Env) -> list[Key]:
        return [(self.value(node, scope), node.span) for node in nodes]

    def is_declared(self, name: AstNode, scope: Env) -> bool:
        is_variable = any(each.name == name.text for each in self.context.variables)
        return is_variable or name.text in scope.names or name.text in self.definitions

    def unfolded(self, node: AstNode, scope: Env) -> tuple[AstNode, Env] | None:
        """The body of the definition that a name stands for, if it has no parameter."""
        meaning = scope.names.get(node.text) if node.kind == "NAME" else None
        definition = self.definitions.get(node.text) if node.kind == "NAME" else None
        if meaning is None and definition and not definition.is_constant:
            meaning = Closure(definition, Env())
        if not isinstance(meaning, Closure) or meaning.definition.parameters:
            return None
        return meaning.definition.body, replace(meaning.scope, in_use=scope.in_use)
