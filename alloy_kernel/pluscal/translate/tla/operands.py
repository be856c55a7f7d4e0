"""How the rule for an operator gets its operands translated, without importing the other rules."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from alloy_kernel.diagnostics import Span
from alloy_kernel.pluscal.parse.algorithm import Algorithm
from alloy_kernel.pluscal.parse.pluscal_tree import AstNode, mistake
from alloy_kernel.pluscal.translate.translation_context import Closure, Env, TlaContext
from alloy_kernel.pluscal.translate.values import casts, sequences
from alloy_kernel.pluscal.translate.values.tla_value import TlaValue
from alloy_kernel.semantics.typecheck.wording import counted

Named = tuple[AstNode, Env]


class Operands(ABC):
    def __init__(self, context: TlaContext, algorithm: Algorithm) -> None:
        self.context, self.atoms, self.algorithm = context, context.atoms, algorithm
        self.definitions: Mapping[str, Closure] = {
            name: Closure(name, each.parameters, each.body, Env(in_constant=each.is_constant))
            for name, each in algorithm.definitions.items()
        }

    @abstractmethod
    def value(self, node: AstNode, scope: Env) -> TlaValue:
        """Any expression. The methods below also cast it to what an operator needs."""

    def formula(self, node: AstNode, scope: Env) -> TlaValue:
        return casts.as_formula(self.atoms, self.value(node, scope), node.span)

    def number(self, node: AstNode, scope: Env) -> TlaValue:
        return casts.as_number(self.atoms, self.value(node, scope), node.span)

    def set(self, node: AstNode, scope: Env) -> TlaValue:
        return casts.as_set(self.atoms, self.value(node, scope), node.span)

    def function(self, node: AstNode, scope: Env) -> TlaValue:
        return casts.as_function(self.atoms, self.value(node, scope), node.span)

    def sequence(self, node: AstNode, scope: Env) -> TlaValue:
        return sequences.as_sequence(self.atoms, self.value(node, scope), node.span)

    def stored(self, node: AstNode, scope: Env) -> TlaValue:
        return casts.as_relation(self.atoms, self.value(node, scope), node.span)

    def shared(self, value: TlaValue, longest: int, wish: str, scope: Env, span: Span) -> TlaValue:
        """The value with a name for each longer text, so that using it twice doubles nothing."""

        share = partial(self.context.share, wish=wish, scope=scope, span=span)
        parts, member = dict(value.parts), value.member
        for slot, code in value.parts.items():
            if code.text[longest:]:
                result = {"formula": "", "number": "Int"}.get(value.form)
                parts[slot] = share(
                    code, self.atoms.signature(value.type, slot) if result is None else result
                )
        if member and member.code.text[longest:]:
            member = member._replace(code=share(member.code, self.atoms.typed([member.among])))
        return replace(value, parts=parts, member=member)

    def meaning(self, name: AstNode, scope: Env) -> TlaValue | Closure | None:
        """In `NULL=NULL`, the second is a model value and no use of the first."""
        meaning = scope.names.get(name.text) or self.definitions.get(name.text)
        if isinstance(meaning, Closure) and scope.in_constant and meaning.scope.in_constant:
            own, place = meaning.body.span, name.span
            if own.source is place.source and own.start <= place.start < own.end:
                return None
        return meaning

    def unfolded(self, node: AstNode, scope: Env) -> Named | None:
        """What a defined name, a call of one or a `LET` stands for."""
        if node.kind == "let":
            return node.args[-1], self.defining(node.args[:-1], scope)
        if node.kind not in ("NAME", "call"):
            return None
        name, *arguments = node.args or [node]
        closure = self.meaning(name, scope)
        if not isinstance(closure, Closure):
            return None
        passed = [self.passed(each, scope) for each in arguments]
        return closure.body, self.entered(closure, passed, scope, name.span)

    def passed(self, argument: AstNode, scope: Env) -> TlaValue | Closure:
        """An argument is translated where it is first used, since it may be an operator."""
        if argument.kind == "lambda":
            return Closure("", argument.args[0].args, argument.args[1], scope)
        meaning = self.meaning(argument, scope) if argument.kind == "NAME" else None
        return meaning or Closure("", (), argument, scope)

    def entered(
        self, closure: Closure, arguments: list[TlaValue | Closure], caller: Env, span: Span
    ) -> Env:
        """An operator reads the variables as they were when the step began, as in PlusCal."""
        if len(arguments) != len(closure.parameters):
            wanted = counted(len(closure.parameters), "argument")
            raise mistake(span, f"`{closure.name or span.text}` takes {wanted}.")
        if not arguments:
            return replace(closure.scope, in_use={**caller.in_use, **closure.scope.in_use})
        names = dict(zip((each.text for each in closure.parameters), arguments, strict=True))
        in_use = {**closure.scope.in_use, **caller.in_use}
        return replace(closure.scope, names={**closure.scope.names, **names}, in_use=in_use)

    def defining(self, definitions: tuple[AstNode, ...], scope: Env) -> Env:
        """Each definition sees them all, as a recursive one must."""
        names = dict(scope.names)
        inner = replace(scope, names=names)
        for name, parameters, body in (each.args for each in definitions):
            names[name.text] = Closure(name.text, parameters.args, body, inner)
        return inner
