"""Constants and defined operators. Each becomes a `fun` or a `pred` for the types it is used at."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from alloy_kernel.diagnostics import AlloyError, Span
from alloy_kernel.pluscal.parse.algorithm import Definition
from alloy_kernel.pluscal.parse.pluscal_tree import Node, mistake, unsupported
from alloy_kernel.pluscal.translate.tla.alloy import Text
from alloy_kernel.pluscal.translate.tla.casts import comparable
from alloy_kernel.pluscal.translate.tla.operands import Operands
from alloy_kernel.pluscal.translate.tla.value_types import INTEGER, Type, type_text
from alloy_kernel.pluscal.translate.tla.values import Value
from alloy_kernel.pluscal.translate.translation_context import Closure, Scope
from alloy_kernel.semantics.typecheck.wording import counted


class Written(NamedTuple):
    name: str
    heading: str
    body: Value
    span: Span


class Operators:
    def __init__(self, operands: Operands) -> None:
        self._operands = operands
        self._context = operands.context
        self._names = {name: self._context.global_name(name) for name in operands.definitions}
        self._active: list[Definition] = []
        self.written: dict[tuple[str, tuple[Type, ...]], Written | None] = {}

    @property
    def in_constant(self) -> bool:
        return bool(self._active) and self._active[-1].is_constant

    def is_itself(self, name: Node) -> bool:
        """Whether this is the second name of `NULL=NULL`."""
        return self.in_constant and self._active[-1].name.text == name.text

    def call(self, name: Node, arguments: Sequence[Value], scope: Scope) -> Value:
        """An operator reads the variables as they were when the step began, as in PlusCal."""
        definition = self._operands.definitions[name.text]
        inline = self.inline(Closure(definition, Scope()), name, arguments, scope)
        if arguments and inline.known is not None:
            return inline
        arguments = [comparable(each) for each in arguments]
        written = self._written(definition, tuple(each.type for each in arguments))
        if written is None or written.body.type != inline.type:
            return inline
        listed = f"[{', '.join(each.code.text for each in arguments)}]" if arguments else ""
        form = written.body.form
        if form == "number" != inline.form:
            form = inline.form  # it only hands on an atom that it was given
        return replace(inline, code=Text(written.name + listed), form=form)

    def inline(
        self, closure: Closure, name: Node, arguments: Sequence[Value], caller: Scope
    ) -> Value:
        definition = closure.definition
        if len(arguments) != len(definition.parameters):
            wanted = counted(len(definition.parameters), "argument")
            raise mistake(name.span, f"`{name.text}` takes {wanted}.")
        if any(each is definition for each in self._active):
            raise unsupported(name.span, "recursive definitions")
        scope = replace(closure.scope, in_use=caller.in_use | closure.scope.in_use)
        for parameter, argument in zip(definition.parameters, arguments, strict=True):
            scope = scope.naming(parameter.text, argument)
        self._active.append(definition)
        try:
            return self._operands.value(definition.body, scope)
        finally:
            self._active.pop()

    def _written(self, definition: Definition, types: tuple[Type, ...]) -> Written | None:
        """None if the body needs a constant where it has a parameter."""
        key = (definition.name.text, types)
        if key not in self.written:
            try:
                self.written[key] = self._write(definition, types)
            except AlloyError:
                self.written[key] = None
        return self.written[key]

    def _write(self, definition: Definition, types: tuple[Type, ...]) -> Written:
        scope, parameters, declarations = Scope(), [], []
        for parameter, type_ in zip(definition.parameters, types, strict=True):
            name, scope = self._context.bound_name(parameter.text, scope)
            value = Value(Text(name), type_, form="number" if type_ == INTEGER else "relation")
            parameters.append(value)
            declarations.append(f"{name}: {type_text(type_)}")
        body = self.inline(Closure(definition, scope), definition.name, parameters, scope)
        name = self._names[definition.name.text]
        if any(each and each.name == name for each in self.written.values()):
            name = self._context.global_name(name)
        heading = name + (f"[{', '.join(declarations)}]" if declarations else "")
        if body.form == "formula":
            return Written(name, f"pred {heading}", body, definition.name.span)
        return Written(name, f"fun {heading}: {type_text(body.type)}", body, definition.name.span)
